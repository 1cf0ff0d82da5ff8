//! What a path in a document may mean.
//!
//! Paths here are from the top of the repository, with forward slashes. The top itself is "".

use foldhash::{HashMap, HashSet};

use crate::pure::mentions::Name;

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name up to its first dot, not counting one that it starts with.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default()
}

/// The folders that hold a path, from the nearest to the top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

/// Whether `path` is `ending`, or ends with a slash and then `ending`.
pub fn has_ending(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Where `relative` leads from `folder`, unless that is the top or outside the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = path.split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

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
