//! Picks out the part of a store that bears on a few entries.
//!
//! Lint and the flags then run on that part as they would on the whole, and find the same for those
//! entries. A new rule that looks at other entries needs them gathered here.

use std::collections::BTreeMap;

use foldhash::HashMap;
use strata_core::corpus::{Corpus, Ix, Scope};
use strata_core::model::prose::nearest;
use strata_core::model::{Entry, Id, Key, Text};

/// Finding the id that a typo was meant to be compares it with every id. In a larger store that is
/// too slow for a keystroke, and waits until a fix is asked for.
const MAX_IDS_COMPARED: usize = 20_000;

/// The ways to an entry that a corpus has no quick answer for.
#[derive(Default)]
pub(super) struct Backlinks {
    by_path: HashMap<Text, Ix>,
    /// For an id, the entries that bury it, contradict it, once had it, or name it in their logs.
    naming: HashMap<Id, Vec<Ix>>,
    by_subject: HashMap<Id, Vec<Ix>>,
    /// The entries whose id is not their file's name. They answer to that name too.
    by_stem: HashMap<Id, Vec<Ix>>,
}

/// How much of a gathered entry must come out right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Standing,
    Flags,
}

impl Backlinks {
    pub(super) fn of(corpus: &Corpus) -> Self {
        let mut links = Self::default();
        for ix in corpus.all() {
            let entry = &corpus[ix];
            let mut named: Vec<&Id> = Vec::new();
            for key in [Key::Supersedes, Key::SupersededBy, Key::Contradicts] {
                named.extend(entry.ids(key));
            }
            for record in entry.log.iter().filter_map(|line| line.flags.as_deref()) {
                named.extend(record.left.iter().chain(&record.cleared));
            }
            for id in named {
                if let Ok(other) = corpus.resolve(ix, id)
                    && corpus[other].id != *id
                {
                    links.naming.entry(corpus[other].id.clone()).or_default().push(ix);
                }
                links.naming.entry(id.clone()).or_default().push(ix);
            }
            for id in &entry.former_ids {
                links.naming.entry(id.clone()).or_default().push(ix);
            }
            if entry.id.as_str() != entry.stem() {
                links.by_stem.entry(Id::new(entry.stem())).or_default().push(ix);
            }
            if corpus.is_own(ix) {
                links.by_path.insert(entry.path.clone(), ix);
                if let Some(subject) = entry.subject() {
                    links.by_subject.entry(Id::new(subject)).or_default().push(ix);
                }
            }
        }
        links
    }

    pub(super) fn at_path(&self, path: &str) -> Option<Ix> {
        self.by_path.get(path).copied()
    }

    /// The `open` entries in place of their saved versions, with all that bears on them.
    pub(super) fn around(&self, corpus: &Corpus, open: &[&Entry]) -> Vec<Scope> {
        let mut pending = Vec::new();
        let mut comparisons_left = MAX_IDS_COMPARED;
        for entry in open {
            self.start_from(corpus, entry, &mut pending, &mut comparisons_left);
        }
        let mut gathered: BTreeMap<Ix, Need> = BTreeMap::new();
        while let Some((ix, need)) = pending.pop() {
            if gathered.get(&ix).is_none_or(|known| *known < need) {
                gathered.insert(ix, need);
                self.go_on_from(corpus, ix, need, &mut pending);
            }
        }

        let empty_scope = |name: &str| Scope { name: name.into(), entries: Vec::new() };
        let mut scopes: Vec<Scope> = corpus.scope_names().map(empty_scope).collect();
        let mut unplaced: BTreeMap<&str, &Entry> =
            open.iter().map(|entry| (entry.path.as_str(), *entry)).collect();
        for (ix, need) in gathered {
            let saved = &corpus[ix];
            let edited =
                if corpus.is_own(ix) { unplaced.remove(saved.path.as_str()) } else { None };
            let entry = edited.cloned().unwrap_or_else(|| without_loose_ends(saved, need));
            scopes[corpus.scope_of(ix)].entries.push(entry);
        }
        scopes[0].entries.extend(unplaced.into_values().cloned());
        scopes
    }

    /// What an open entry leads to. The corpus knows only its saved version, if that.
    fn start_from(
        &self,
        corpus: &Corpus,
        entry: &Entry,
        pending: &mut Vec<(Ix, Need)>,
        comparisons_left: &mut usize,
    ) {
        let saved = self.at_path(&entry.path);
        let mut others: Vec<Ix> = Vec::new();
        pending.extend(saved.map(|ix| (ix, Need::Flags)));
        let stem = Id::new(entry.stem());
        for id in ids_of(entry).chain([&stem]) {
            others.extend(corpus.find(id));
            others.extend(listed(&self.naming, id));
        }
        others.extend(listed(&self.by_stem, &stem));
        // An id that the edit gives up may fall to another entry, with all the edges that use it.
        for old in saved.into_iter().flat_map(|ix| ids_of(&corpus[ix])) {
            if !ids_of(entry).any(|kept| kept == old) {
                let heirs = listed(&self.naming, old).iter().chain(listed(&self.by_stem, old));
                pending.extend(heirs.map(|heir| (*heir, Need::Flags)));
            }
        }
        if let Some(subject) = entry.subject() {
            others.extend(listed(&self.by_subject, &Id::new(subject)));
        }

        // A file that was never saved reads a name as any other does, but for a relative path.
        let from = saved.or(corpus.own().next());
        for id in references(entry) {
            let resolved = from.and_then(|from| corpus.resolve(from, id).ok());
            if let (Some(from), None) = (from, resolved) {
                others.extend(corpus.notes_named(from, id));
            }
            match resolved {
                Some(premise) if entry.depends_on.contains(id) => {
                    pending.push((premise, Need::Flags));
                }
                Some(other) => others.push(other),
                None if corpus.len() <= *comparisons_left => {
                    *comparisons_left -= corpus.len();
                    others.extend(probably_meant(corpus, id));
                }
                None => {}
            }
        }
        pending.extend(others.into_iter().map(|ix| (ix, Need::Standing)));
    }

    fn go_on_from(&self, corpus: &Corpus, ix: Ix, need: Need, pending: &mut Vec<(Ix, Need)>) {
        let entry = &corpus[ix];
        let mut others: Vec<Ix> = [corpus.successors(ix), corpus.predecessors(ix)].concat();
        others.extend(corpus.former_selves(ix));
        // Without those that have as good a right to its file's name, the name would lead to it.
        let stem = Id::new(entry.stem());
        others.extend(corpus.resolve(ix, &stem));
        if entry.is_linked_as_file {
            others.extend(listed(&self.by_stem, &stem));
        }
        // An id that several entries have may come to lead to any of them.
        pending.extend(corpus.namesakes(ix).iter().map(|namesake| (*namesake, need)));
        if need == Need::Flags {
            others.extend(listed(&self.naming, &entry.id));
            pending.extend(corpus.premises(ix).map(|premise| (premise, Need::Flags)));
        }
        pending.extend(others.into_iter().map(|other| (other, Need::Standing)));
    }
}

fn ids_of(entry: &Entry) -> impl Iterator<Item = &Id> {
    entry.former_ids.iter().chain([&entry.id])
}

/// Every id by which an entry refers to another.
pub(super) fn references(entry: &Entry) -> impl Iterator<Item = &Id> {
    let edges = Key::EDGES.into_iter().flat_map(|key| entry.ids(key));
    edges.chain(entry.relations.iter().map(|relation| &relation.target)).chain(&entry.links)
}

/// The entry whose id an unknown one is most likely a slip of.
pub(super) fn probably_meant(corpus: &Corpus, unknown: &Id) -> Option<Ix> {
    let meant = nearest(unknown.key(), corpus.own().map(|ix| corpus[ix].id.as_str()))?;
    corpus.find(&Id::new(meant)).ok()
}

fn listed<'m>(map: &'m HashMap<Id, Vec<Ix>>, key: &Id) -> &'m [Ix] {
    map.get(key).map_or(&[], Vec::as_slice)
}

/// A copy without the references that were not followed, which would look broken.
fn without_loose_ends(saved: &Entry, need: Need) -> Entry {
    let mut entry = saved.clone();
    entry.links.clear();
    entry.about.clear();
    entry.relations.clear();
    if need == Need::Standing {
        entry.depends_on.clear();
    }
    entry
}

#[cfg(test)]
mod tests;
