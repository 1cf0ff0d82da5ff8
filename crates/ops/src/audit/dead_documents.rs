//! Live documents that rely on a superseded one.

use foldhash::{HashMap, HashSet};
use strata_code::audit::documents::Role;
use strata_code::audit::paths::{folder_of, meanings, stem};
use strata_code::audit::{Kind, status};
use strata_code::mentions::Name;
use strata_core::error::Result;

use super::checkout::Document;
use super::past::Past;
use super::{Fate, Suspect};

/// A document that names this many of a folder's documents, and most of them, is its table of contents.
const MIN_IN_CONTENTS: usize = 3;

/// Documents are given by their positions in `documents`.
pub struct Dead<'a> {
    documents: &'a [Document],
    by_path: HashMap<&'a str, usize>,
    /// By id and by file name, in lower case.
    by_name: HashMap<String, Vec<usize>>,
    /// Decision records, by the number that starts the file's name.
    by_number: HashMap<u32, Vec<usize>>,
    /// Each superseded document, with its successor if that is known.
    successors: HashMap<usize, Option<usize>>,
}

impl<'a> Dead<'a> {
    pub fn among(documents: &'a [Document]) -> Self {
        let _span = tracing::debug_span!("read statuses").entered();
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
            let id = status::id(&document.text).map(str::to_lowercase).filter(|id| *id != stem);
            for name in id.into_iter().chain([stem]) {
                dead.by_name.entry(name).or_default().push(position);
            }
            dead.by_path.insert(&document.path, position);
        }

        for (position, document) in documents.iter().enumerate() {
            if document.role == Role::Superseded {
                let named = status::successor(&document.text);
                dead.successors.insert(position, named.and_then(|name| dead.find(&name, document)));
            }
        }
        // A plan or a draft has not replaced anything yet.
        for (position, document) in
            documents.iter().enumerate().filter(|(_, d)| d.role != Role::Record)
        {
            for name in status::predecessors(&document.text) {
                if let Some(old) = dead.find(&name, document).filter(|old| *old != position) {
                    dead.successors.entry(old).or_default().get_or_insert(position);
                }
            }
        }
        dead
    }

    /// The document that a name in `from` stands for. Of several, only a lone neighbour will do.
    fn find(&self, name: &Name, from: &Document) -> Option<usize> {
        let namesakes = match name {
            Name::Record(number) => self.by_number.get(number)?,
            Name::Note(note) => self.by_name.get(&note.to_lowercase())?,
            _ => {
                let meanings = meanings(name, &from.path);
                return meanings.iter().find_map(|path| self.by_path.get(path.as_str()).copied());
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
    fn chain(&self, old: usize) -> Vec<usize> {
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

    /// The mentions of a superseded document by one that shows no sign of knowing.
    pub fn citations(&self) -> Vec<Suspect<'a>> {
        let mut suspects = Vec::new();
        if self.successors.is_empty() {
            return suspects;
        }
        for (position, document) in self.documents.iter().enumerate() {
            if self.successors.contains_key(&position) {
                continue;
            }
            let mentions = document.mentions.iter();
            let cited: Vec<_> = mentions
                .filter_map(|mention| Some((mention, self.find(&mention.name, document)?)))
                .collect();
            let all_cited: HashSet<_> = cited.iter().map(|(_, cited)| *cited).collect();
            for (mention, old) in
                cited.into_iter().filter(|(_, old)| self.successors.contains_key(old))
            {
                let knows =
                    self.chain(old).iter().any(|new| *new == position || all_cited.contains(new));
                if !knows && !self.lists_folder(document, &all_cited, old) {
                    suspects.push(Suspect { document, mention });
                }
            }
        }
        suspects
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

    /// `None` unless the suspect names a superseded document.
    pub fn fate(&self, past: &Past, suspect: Suspect<'_>) -> Result<Option<Fate>> {
        let cited = self.find(&suspect.mention.name, suspect.document);
        let Some(old) = cited.filter(|old| self.successors.contains_key(old)) else {
            return Ok(None);
        };
        let chain = self.chain(old);
        let live_end = chain.last().filter(|last| !self.successors.contains_key(last));

        // Either the document says that it was superseded, or its successor does.
        let says_itself = self.documents[old].role == Role::Superseded;
        let witness = chain.first().filter(|_| !says_itself).unwrap_or(&old);
        let says_so = |text: &str| match says_itself {
            true => status::stage(text) == Some(status::Stage::Superseded),
            false => !status::predecessors(text).is_empty(),
        };
        let mut commit = 0;
        for edit in past.log.edits_to(&self.documents[*witness].path) {
            if !says_so(&past.text(edit.new)?) {
                break;
            }
            commit = edit.commit;
        }
        Ok(Some(Fate {
            kind: Kind::CitesDead,
            target: self.documents[old].path.clone(),
            commit,
            now: live_end.map(|new| self.documents[*new].path.clone()),
            is_sure: true,
            replacement: None,
        }))
    }
}

/// The number of `0007-queue` or `adr-7-queue`. A date is no number.
fn record_number(stem: &str) -> Option<u32> {
    let name = stem.trim_start_matches("adr").trim_start_matches(['-', '_']);
    let number = name.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    (number < 1900).then_some(number)
}
