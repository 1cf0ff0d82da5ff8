//! Which entry replaced which. It is enough that either of the two files says so.

use foldhash::HashSet;
use petgraph::graph::DiGraph;

use super::{Corpus, Ix, Links, cycles_of, linked};
use crate::model::{Dating, Ending, Id, Numbering, Status};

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
    /// For an entry, those that say that they replace it, and fall short of burying it.
    doubted_by: foldhash::HashMap<Ix, Vec<(Ending, Ix)>>,
}

impl Succession {
    pub(super) fn of(corpus: &Corpus) -> Self {
        let mut succession = Self::default();
        for ix in corpus.all() {
            let entry = &corpus[ix];
            // A number that two records share buries neither.
            let resolved = |id: &Id| {
                let other = corpus.resolve(ix, id).ok()?;
                let is_idle = other == ix && entry.as_record().loose_edges.contains(id);
                (!is_idle && corpus.equally_meant(ix, id).is_empty()).then_some(other)
            };
            let mut older = Vec::new();
            let claims = entry.supersedes.iter().map(|id| (Ending::Whole, id));
            for (ending, id) in
                claims.chain(entry.as_record().doubted.iter().map(|(ending, id)| (*ending, id)))
            {
                let Some(old) = resolved(id) else {
                    // "RFC 29" may be the record here whose name has only that number.
                    let number = Numbering::of(id.as_str()).filter(|_| entry.is_linked_as_file);
                    let by_number =
                        number.and_then(|it| resolved(&Id::new(&it.number.0.to_string())));
                    let may_be_meant = corpus
                        .equally_meant(ix, id)
                        .into_iter()
                        .chain(by_number.filter(|it| *it != ix));
                    may_be_meant.for_each(|old| succession.doubt(corpus, old, Ending::Perhaps, ix));
                    continue;
                };
                let says_so_itself = corpus[old].status == Some(Status::Superseded)
                    && entry.status != Some(Status::Disproven);
                let stands_in_part = corpus[old].as_record().has_ended_in_part();
                match ending {
                    // A project may bury its own entry in favour of a shared one, but not the reverse.
                    _ if corpus.scope_of(old) != corpus.scope_of(ix) => {}
                    Ending::Whole | Ending::Perhaps if says_so_itself => older.push(old),
                    Ending::Whole if !entry.has_been_in_force() => {
                        succession.doubt(corpus, old, Ending::Perhaps, ix)
                    }
                    // What the old record says of itself counts for more than the wording of the link.
                    Ending::Whole
                        if entry.is_linked_as_file
                            && stands_in_part
                            && corpus[old].superseded_by.is_empty() =>
                    {
                        succession.doubt(corpus, old, Ending::InPart, ix);
                    }
                    Ending::Whole => older.push(old),
                    _ if (entry.has_been_in_force() || stands_in_part) && old != ix => {
                        succession.doubt(corpus, old, ending, ix)
                    }
                    _ => {}
                }
            }
            let (older, newer) =
                (older.into_iter(), entry.superseded_by.iter().filter_map(resolved));
            for (old, new) in older.map(|old| (old, ix)).chain(newer.map(|new| (ix, new))) {
                if succession.pairs.insert((old, new)) {
                    succession.successors.entry(old).or_default().push(new);
                    succession.predecessors.entry(new).or_default().push(old);
                }
            }
        }
        succession
    }

    fn doubt(&mut self, corpus: &Corpus, old: Ix, ending: Ending, new: Ix) {
        if corpus[new].status != Some(Status::Disproven) {
            self.doubted_by.entry(old).or_default().push((ending, new));
        }
    }
}

impl Corpus {
    /// The entries that say that they replace this one, in part or with too little right to bury it.
    pub fn doubted_by(&self, ix: Ix) -> &[(Ending, Ix)] {
        self.succession.doubted_by.get(&ix).map_or(&[], Vec::as_slice)
    }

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
