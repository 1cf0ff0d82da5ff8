//! A set of files by their paths, and the folders that hold them.

use std::sync::OnceLock;

use foldhash::HashMap;
use strata_core::text::paths::{file_name, has_ending};

pub struct Paths<'a> {
    sorted: Vec<&'a str>,
    by_name: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'a> Paths<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<&str> = files.into_iter().collect();
        sorted.sort_unstable();
        Self { sorted, by_name: OnceLock::new() }
    }

    /// The file at `path`, or the first one in that folder.
    pub fn find(&self, path: &str) -> Option<&'a str> {
        let first_from =
            |start: &str| self.sorted.get(self.sorted.partition_point(|it| *it < start));
        let first = first_from(path).filter(|first| first.starts_with(path))?;
        if *first == path || path.is_empty() {
            return Some(first);
        }
        let folder = format!("{path}/");
        first_from(&folder).copied().filter(|first| first.starts_with(&folder))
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
