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

    /// A name settles it. A number may have been used twice: then only a lone neighbour will do.
    pub fn find(&self, target: &Target, from: usize, records: &[Record]) -> Option<usize> {
        let address = target.name.to_lowercase();
        let mut path = address.split(['#', '?']).next().unwrap_or_default();
        for end in [".md", ".html", "/", "/readme", "/index"] {
            path = path.strip_suffix(end).unwrap_or(path);
        }
        let number = target.number.filter(|_| !leads_away(path, &records[from].item.source));
        let named = self.by_name.get(file_name(path)).or_else(|| self.by_number.get(&number?))?;
        let others: Vec<_> = named.iter().copied().filter(|at| *at != from).collect();
        let folder = |at: usize| records[at].item.name.rsplit_once('/').map(|(folder, _)| folder);
        let neighbours: Vec<_> =
            others.iter().copied().filter(|at| folder(*at) == folder(from)).collect();
        match (&others[..], &neighbours[..]) {
            ([only], _) | (_, [only]) => Some(*only),
            _ => None,
        }
    }
}

/// Whether a relative link ends in another folder than `source`'s, where the numbers are not ours.
fn leads_away(path: &str, source: &str) -> bool {
    let way_down =
        path.trim_start_matches("../").rsplit_once('/').filter(|_| path.starts_with("../"));
    let own = format!("/{}", source.to_lowercase());
    way_down.is_some_and(|(folders, _)| !own.contains(&format!("/{folders}/")))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
