//! Finds the record that a link names.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::links::{Target, leading_code};
use super::record::Record;

pub struct Directory {
    by_name: HashMap<String, Vec<usize>>,
    by_number: HashMap<u64, Vec<usize>>,
}

impl Directory {
    pub fn of(records: &[Record]) -> Self {
        let mut directory = Self { by_name: HashMap::default(), by_number: HashMap::default() };
        for (at, record) in records.iter().enumerate() {
            let file = file_name(&record.item.name);
            let names = [file, &record.item.title].into_iter().chain(leading_code(file));
            for name in names.map(str::to_lowercase).collect::<BTreeSet<_>>() {
                directory.by_name.entry(name).or_default().push(at);
            }
            if let Some(number) = record.number {
                directory.by_number.entry(number).or_default().push(at);
            }
        }
        directory
    }

    /// The record that `target` names, as seen from the record at `from`. A name is tried before a number.
    pub fn find(&self, target: &Target, from: usize, records: &[Record]) -> Option<usize> {
        let address = target.name.to_lowercase();
        let mut path = address.split(['#', '?']).next().unwrap_or_default();
        for ending in [".md", ".rst", ".html", "/", "/readme", "/index"] {
            path = path.strip_suffix(ending).unwrap_or(path);
        }
        let named = match self.by_name.get(file_name(path)) {
            Some(named) => named,
            None if leads_to_other_folder(path, &records[from].item.source) => return None,
            None => self.by_number.get(&target.number?)?,
        };
        let mut candidates: Vec<_> = named.iter().copied().filter(|at| *at != from).collect();
        if candidates.len() > 1 {
            // A number was used twice. It is still clear if just one of those records is in the same folder.
            let folder =
                |at: usize| records[at].item.name.rsplit_once('/').map(|(folder, _)| folder);
            candidates.retain(|at| folder(*at) == folder(from));
        }
        if let [only] = candidates[..] { Some(only) } else { None }
    }
}

/// Whether a relative link leaves the folders of `source` for another, whose records are numbered separately.
fn leads_to_other_folder(path: &str, source: &str) -> bool {
    if !path.starts_with("../") {
        return false;
    }
    match path.trim_start_matches("../").rsplit_once('/') {
        Some((folders, _)) => {
            !format!("/{}", source.to_lowercase()).contains(&format!("/{folders}/"))
        }
        None => false,
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
