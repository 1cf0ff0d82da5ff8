//! Which documents have replaced which.

use foldhash::{HashMap, HashSet};
use strata_core::model::{Id, Numbering};
use strata_core::text::paths::{file_name, folder_of, note_path, stem};

use crate::detectors::paths::meanings;
use crate::engine::{Claim, Document, Role};
use crate::mentions::Usage;

/// A document that names this many of a folder's documents, and most of them, is its table of contents.
const MIN_IN_CONTENTS: usize = 3;

/// A way to name a document.
pub enum Reference<'r> {
    Path(&'r str, Usage),
    /// The number of a decision record, as in "ADR-7".
    Record(u32),
    /// An id, or a file's name.
    Note(&'r str),
}

/// Documents are given by their positions in `documents`.
pub struct Succession<'a> {
    documents: &'a [Document],
    /// By their paths without `.md`.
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
            let stem = file_name(note_path(&document.path)).to_lowercase();
            let numbering =
                Numbering::of_name(&stem).filter(|it| it.names_no_series() && it.number.0 < 1900);
            if let Some(numbering) = numbering.filter(|_| document.role != Role::Guide) {
                dead.by_number.entry(numbering.number.0).or_default().push(position);
            }
            let id =
                document.status.id.as_ref().map(|id| id.key().to_owned()).filter(|id| *id != stem);
            for name in id.into_iter().chain([stem]) {
                dead.by_name.entry(name).or_default().push(position);
            }
            dead.by_path.insert(note_path(&document.path), position);
        }

        for (position, document) in documents.iter().enumerate() {
            if document.role == Role::Superseded {
                let mut named = document.status.successors.iter();
                dead.successors.insert(position, named.find_map(|id| dead.with_id(id, document)));
            }
        }
        // A plan has not replaced anything yet.
        let is_plan =
            |document: &Document| document.role == Role::Record && document.status.word.is_empty();
        for (position, document) in documents.iter().enumerate().filter(|(_, it)| !is_plan(it)) {
            for name in &document.status.predecessors {
                if let Some(old) = dead
                    .with_id(name, document)
                    .filter(|old| *old != position && !documents[*old].status.has_ended_in_part)
                {
                    dead.successors.entry(old).or_default().get_or_insert(position);
                }
            }
        }
        dead
    }

    /// The document that an edge of `from` leads to.
    fn with_id(&self, id: &Id, from: &Document) -> Option<usize> {
        let number = Numbering::of(id.as_str()).filter(Numbering::names_no_series);
        let by_path =
            [Usage::Linked, Usage::Named].map(|usage| Reference::Path(id.as_str(), usage));
        let others = [Reference::Note(id.as_str())]
            .into_iter()
            .chain(number.map(|it| Reference::Record(it.number.0)));
        by_path.into_iter().chain(others).find_map(|name| self.find(&name, from))
    }

    /// The document that a name in `from` stands for. Of several, only a lone neighbour will do.
    pub fn find(&self, name: &Reference<'_>, from: &Document) -> Option<usize> {
        let namesakes = match *name {
            Reference::Record(number) => self.by_number.get(&number)?,
            Reference::Note(note) => self.by_name.get(&note.to_lowercase())?,
            Reference::Path(path, usage) => {
                return meanings(path, usage, &from.path)
                    .iter()
                    .find_map(|path| self.by_path.get(note_path(path)).copied());
            }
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
    pub fn is_relied_on(&self, old: usize, claim: &Claim<'_>, all_cited: &HashSet<usize>) -> bool {
        let by = claim.document;
        let own = self.by_path.get(note_path(&by.path));
        let is_known = |new: &usize| own == Some(new) || all_cited.contains(new);
        self.is_dead(old)
            && !own.is_some_and(|own| self.is_dead(*own))
            && !self.chain(old).iter().any(is_known)
            && !self.lists_folder(claim, all_cited, old)
    }

    /// Whether a claim is a line in the table of contents of the folder that holds `old`.
    fn lists_folder(&self, claim: &Claim<'_>, cited: &HashSet<usize>, old: usize) -> bool {
        let document = claim.document;
        let folder = folder_of(&self.documents[old].path);
        let is_inside = |other: &Document| folder_of(&other.path) == folder;
        let is_index = matches!(stem(&document.path).to_lowercase().as_str(), "readme" | "index");
        if is_index && is_inside(document) && self.documents[old].path.contains(char::is_numeric) {
            return true;
        }
        let listed = cited.iter().filter(|at| is_inside(&self.documents[**at])).count();
        claim.mention.is_listed
            && listed >= MIN_IN_CONTENTS
            && 2 * listed > self.documents.iter().filter(|d| is_inside(d)).count()
    }
}
