//! What a path in a document may mean.
//!
//! Paths here are from the top of the repository, with forward slashes. The top itself is "".

use foldhash::{HashMap, HashSet};
pub use strata_core::text::paths::*;

use crate::mentions::Name;

/// The paths that a name may mean when it stands in `document`, the nearest first.
pub fn meanings(name: &Name, document: &str) -> Vec<String> {
    match name {
        Name::Path(path) | Name::Link(path) if path.starts_with('/') => {
            join("", path).into_iter().collect()
        }
        Name::Link(target) => join(folder_of(document), target).into_iter().collect(),
        Name::Path(path) => {
            folders_above(document).filter_map(|folder| join(folder, path)).collect()
        }
        _ => Vec::new(),
    }
}

/// A set of files, and the folders that hold them.
#[derive(Default)]
pub struct Listing<'a> {
    files: HashSet<&'a str>,
    folders: HashSet<&'a str>,
    by_name: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Listing<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut listing = Self::default();
        for file in files {
            listing.files.insert(file);
            listing.by_name.entry(file_name(file)).or_default().push(file);
            for folder in folders_above(file) {
                if !listing.folders.insert(folder) {
                    break;
                }
            }
        }
        listing
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.contains(path) || self.folders.contains(path)
    }

    /// Git lists a submodule or a symbolic link as a file, and says nothing of what is beyond it.
    pub fn may_contain(&self, path: &str) -> bool {
        self.contains(path) || folders_above(path).any(|folder| self.files.contains(folder))
    }

    pub fn files_ending_in(&self, ending: &str) -> impl Iterator<Item = &'a str> {
        let namesakes = self.by_name.get(file_name(ending)).into_iter().flatten();
        namesakes.copied().filter(move |path| has_ending(path, ending))
    }
}
