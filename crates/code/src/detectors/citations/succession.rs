//! Which documents have replaced which.

use foldhash::{HashMap, HashSet};
use strata_core::text::paths::{folder_of, stem};

use crate::detectors::paths::meanings;
use crate::engine::status::Reference;
use crate::engine::{Document, Role};
use crate::mentions::Usage;

/// A document that names this many of a folder's documents, and most of them, is its table of contents.
const MIN_IN_CONTENTS: usize = 3;

/// Documents are given by their positions in `documents`.
pub struct Succession<'a> {
    documents: &'a [Document],
    by_path: HashMap<&'a str, usize>,
    /// By id and by file name, in lower case.
    by_name: HashMap<String, Vec<usize>>,
    /// Decision records, by the number that starts the file's name.
    by_number: HashMap<u32, Vec<usize>>,
    /// Each superseded document, with its successor if that is known.
    successors: HashMap<usize, Option<usize>>,
}

impl<'a> Succession<'a> {
    pub fn among(documents: &'a [Document]) -> Self {
        let mut dead = Self {
            documents,
            by_path: HashMap::default(),
            by_name: HashMap::default(),
            by_number: HashMap::default(),
            successors: HashMap::default(),
        };
        for (position, document) in documents.iter().enumerate() {
            let stem = stem(&document.path).to_lowercase();
            if let Some(number) = record_number(&stem).filter(|_| document.role != Role::Guide) {
                dead.by_number.entry(number).or_default().push(position);
            }
            let id = document.status.id.as_deref().map(str::to_lowercase).filter(|id| *id != stem);
            for name in id.into_iter().chain([stem]) {
                dead.by_name.entry(name).or_default().push(position);
            }
            dead.by_path.insert(&document.path, position);
        }

        for (position, document) in documents.iter().enumerate() {
            if document.role == Role::Superseded {
                let named = document.status.successor.as_ref();
                dead.successors.insert(position, named.and_then(|name| dead.find(name, document)));
            }
        }
        // A plan or a draft has not replaced anything yet.
        for (position, document) in
            documents.iter().enumerate().filter(|(_, d)| d.role != Role::Record)
        {
            for name in &document.status.predecessors {
                if let Some(old) = dead.find(name, document).filter(|old| *old != position) {
                    dead.successors.entry(old).or_default().get_or_insert(position);
                }
            }
        }
        dead
    }

    /// The document that a name in `from` stands for. Of several, only a lone neighbour will do.
    pub fn find(&self, name: &Reference, from: &Document) -> Option<usize> {
        let at_path = |path: &str, usage| {
            meanings(path, usage, &from.path)
                .iter()
                .find_map(|path| self.by_path.get(path.as_str()).copied())
        };
        let namesakes = match name {
            Reference::Record(number) => self.by_number.get(number)?,
            Reference::Note(note) => self.by_name.get(&note.to_lowercase())?,
            Reference::Path(path) => return at_path(path, Usage::Named),
            Reference::Link(path) => return at_path(path, Usage::Linked),
        };
        let is_neighbour =
            |at: &&usize| folder_of(&self.documents[**at].path) == folder_of(&from.path);
        let neighbours: Vec<_> = namesakes.iter().filter(is_neighbour).collect();
        match (&namesakes[..], &neighbours[..]) {
            ([only], _) | (_, &[only]) => Some(*only),
            _ => None,
        }
    }

    /// The documents that replaced one another, starting with the successor of `old`.
    pub fn chain(&self, old: usize) -> Vec<usize> {
        let mut chain = Vec::new();
        let mut last = old;
        while let Some(&Some(next)) = self.successors.get(&last) {
            if next == old || chain.contains(&next) {
                break;
            }
            chain.push(next);
            last = next;
        }
        chain
    }

    pub fn is_dead(&self, document: usize) -> bool {
        self.successors.contains_key(&document)
    }

    /// Whether `old` is superseded, and a live document that cites it shows no sign of knowing.
    pub fn is_relied_on(&self, old: usize, by: &Document, all_cited: &HashSet<usize>) -> bool {
        let own = self.by_path.get(by.path.as_str());
        let is_known = |new: &usize| own == Some(new) || all_cited.contains(new);
        self.is_dead(old)
            && !own.is_some_and(|own| self.is_dead(*own))
            && !self.chain(old).iter().any(is_known)
            && !self.lists_folder(by, all_cited, old)
    }

    /// Whether a document is the table of contents of the folder that holds `old`.
    fn lists_folder(&self, document: &Document, cited: &HashSet<usize>, old: usize) -> bool {
        let folder = folder_of(&self.documents[old].path);
        let is_inside = |other: &Document| folder_of(&other.path) == folder;
        let is_index = matches!(stem(&document.path).to_lowercase().as_str(), "readme" | "index");
        if is_index && is_inside(document) && self.documents[old].path.contains(char::is_numeric) {
            return true;
        }
        let listed = cited.iter().filter(|at| is_inside(&self.documents[**at])).count();
        listed >= MIN_IN_CONTENTS
            && 2 * listed > self.documents.iter().filter(|d| is_inside(d)).count()
    }
}

/// The number of `0007-queue` or `adr-7-queue`. A date is no number.
fn record_number(stem: &str) -> Option<u32> {
    let name = stem.trim_start_matches("adr").trim_start_matches(['-', '_']);
    let number = name.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    (number < 1900).then_some(number)
}
