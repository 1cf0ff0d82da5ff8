//! Which entry replaced which. It is enough that either of the two files says so.

use foldhash::HashSet;
use petgraph::graph::DiGraph;

use super::{Corpus, Ix, Links, cycles_of, linked};
use crate::model::{Dating, Status};

/// An entry may have been split into many. Only "one" and "more than one" change what happens, so
/// just a few are kept.
const MAX_LIVE_ENDS: usize = 4;

#[derive(Default)]
pub(super) struct Succession {
    /// Each pair is the old entry and then its successor.
    pairs: HashSet<(Ix, Ix)>,
    successors: Links,
    predecessors: Links,
    live_ends: std::sync::OnceLock<Links>,
}

impl Succession {
    pub(super) fn of(corpus: &Corpus) -> Self {
        let mut succession = Self::default();
        for ix in corpus.all() {
            let resolved = |id| corpus.resolve(ix, id).ok();
            // A project may bury its own entry in favour of a shared one, but not the reverse.
            let older = corpus[ix]
                .supersedes
                .iter()
                .filter_map(resolved)
                .filter(|old| corpus.scope_of(*old) == corpus.scope_of(ix));
            let newer = corpus[ix].superseded_by.iter().filter_map(resolved);
            for (old, new) in older.map(|old| (old, ix)).chain(newer.map(|new| (ix, new))) {
                if succession.pairs.insert((old, new)) {
                    succession.successors.entry(old).or_default().push(new);
                    succession.predecessors.entry(new).or_default().push(old);
                }
            }
        }
        succession
    }
}

impl Corpus {
    pub fn successors(&self, ix: Ix) -> &[Ix] {
        linked(&self.succession.successors, ix)
    }

    pub fn predecessors(&self, ix: Ix) -> &[Ix] {
        linked(&self.succession.predecessors, ix)
    }

    pub fn replaces(&self, new: Ix, old: Ix) -> bool {
        self.succession.pairs.contains(&(old, new))
    }

    /// Follows a buried entry's successors, and theirs in turn, and returns the live entries at the
    /// end.
    pub fn live_ends(&self, ix: Ix) -> &[Ix] {
        linked(self.succession.live_ends.get_or_init(|| self.trace_live_ends()), ix)
    }

    fn trace_live_ends(&self) -> Links {
        let mut ends = Links::default();
        let mut heirs: Vec<Ix> = self.succession.predecessors.keys().copied().collect();
        heirs.sort_unstable();
        for end in heirs.into_iter().filter(|ix| self.standing(*ix).is_live()) {
            let mut pending = self.predecessors(end).to_vec();
            while let Some(old) = pending.pop() {
                let known = ends.entry(old).or_default();
                if known.len() < MAX_LIVE_ENDS && !known.contains(&end) {
                    known.push(end);
                    pending.extend(self.predecessors(old));
                }
            }
        }
        ends
    }

    /// Finds each group of entries that replace one another.
    pub fn supersession_cycles(&self) -> Vec<Vec<Ix>> {
        // Only an entry that was replaced can be in such a cycle, and those are few, so only they
        // are searched.
        let mut replaced: Vec<_> = self.succession.successors.keys().copied().collect();
        replaced.sort_unstable();
        let node = |ix: &Ix| replaced.binary_search(ix).ok().map(Ix::new);
        let edges = replaced.iter().flat_map(|old| {
            self.successors(*old).iter().filter_map(move |new| node(old).zip(node(new)))
        });
        let cycles = cycles_of(&DiGraph::<(), ()>::from_edges(edges));
        cycles.iter().map(|cycle| cycle.iter().map(|at| replaced[at.index()]).collect()).collect()
    }

    pub(super) fn derive_dating(&self, ix: Ix) -> Dating {
        let (entry, successors) = (&self[ix], self.successors(ix));
        let own = Dating {
            status: entry.status,
            valid_from: entry.valid_from,
            valid_to: entry.valid_to,
            closed: entry.closed,
        };
        if entry.status == Some(Status::Disproven)
            || successors.is_empty() && entry.superseded_by.is_empty()
        {
            return own;
        }
        let start = successors.iter().filter_map(|new| self[*new].valid_from).min();
        Dating {
            status: Some(Status::Superseded),
            valid_to: own.valid_to.or(start),
            closed: own
                .closed
                .or_else(|| successors.iter().filter_map(|new| self[*new].recorded).min()),
            ..own
        }
    }
}
