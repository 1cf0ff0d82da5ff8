//! A set of files by their paths, and the folders that hold them.

use std::sync::OnceLock;

use foldhash::HashMap;
use strata_core::text::paths::{file_name, folder_of, folders_above, has_ending};

pub struct Paths<'a> {
    sorted: Vec<&'a str>,
    /// Each file by its own path, and the first in each folder by the folder's.
    by_path: OnceLock<HashMap<&'a str, &'a str>>,
    by_name: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'a> Paths<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<&str> = files.into_iter().collect();
        sorted.sort_unstable();
        Self { sorted, by_path: OnceLock::new(), by_name: OnceLock::new() }
    }

    /// The file at `path`, or the first one in that folder.
    pub fn find(&self, path: &str) -> Option<&'a str> {
        let by_path = self.by_path.get_or_init(|| {
            let mut by_path = HashMap::from_iter(self.sorted.iter().map(|file| (*file, *file)));
            for in_folder in self.sorted.chunk_by(|one, other| folder_of(one) == folder_of(other)) {
                for folder in folders_above(in_folder[0]) {
                    by_path.entry(folder).or_insert(in_folder[0]);
                }
            }
            by_path
        });
        by_path.get(path).copied()
    }

    /// The files whose paths start in some way, in order.
    pub fn starting_with(&self, start: &str) -> &[&'a str] {
        let from_first = &self.sorted[self.sorted.partition_point(|it| *it < start)..];
        &from_first[..from_first.partition_point(|it| it.starts_with(start))]
    }

    pub fn contains(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    pub fn files_ending_in(&self, ending: &str) -> impl Iterator<Item = &'a str> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for path in &self.sorted {
                by_name.entry(file_name(path)).or_default().push(*path);
            }
            by_name
        });
        let namesakes = by_name.get(file_name(ending)).into_iter().flatten();
        namesakes.copied().filter(move |path| has_ending(path, ending))
    }
}
