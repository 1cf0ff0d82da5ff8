//! Telling whether an edge can move to a successor without making a cycle.

use foldhash::{HashMap, HashSet};
use petgraph::graph::DiGraph;

use super::breadth_first;
use crate::corpus::{Corpus, Ix};

/// The moves that entries judged together have been allowed so far.
pub(super) struct Moves<'c> {
    corpus: &'c Corpus,
    /// For an entry and its old premise, the new premise.
    allowed: HashMap<(Ix, Ix), Ix>,
    /// A number for each entry, shared by those that could end up in a cycle together.
    group: Vec<usize>,
    /// For a successor, the entries of its group that it rests on at any depth.
    ancestors: HashMap<Ix, HashSet<Ix>>,
}

impl<'c> Moves<'c> {
    /// `wanted` has every new edge that may be asked for.
    ///
    /// Searching all of a successor's ancestors for each move would take quadratic time. A cycle
    /// lies within one strongly connected component of the graph with all those edges added, and
    /// nearly always a component is a single entry.
    pub(super) fn new(corpus: &'c Corpus, wanted: &[(Ix, Ix)]) -> Self {
        let mut group = Vec::new();
        if !wanted.is_empty() {
            let present = corpus.all().flat_map(|ix| corpus.premises(ix).map(move |on| (ix, on)));
            let graph = DiGraph::<(), ()>::from_edges(present.chain(wanted.iter().copied()));
            group = vec![0; graph.node_count()];
            for (number, members) in petgraph::algo::kosaraju_scc(&graph).iter().enumerate() {
                members.iter().for_each(|ix| group[ix.index()] = number);
            }
        }
        Self { corpus, allowed: HashMap::default(), group, ancestors: HashMap::default() }
    }

    /// Moves the edge of `ix` from `old` to `new`, unless that makes a cycle. Says whether it did.
    pub(super) fn allow(&mut self, ix: Ix, old: Ix, new: Ix) -> bool {
        if self.group[ix.index()] == self.group[new.index()] {
            if !self.ancestors.contains_key(&new) {
                self.ancestors.insert(new, self.ancestors_in_group(new));
            }
            if self.ancestors[&new].contains(&ix) {
                return false;
            }
        }
        self.allowed.insert((ix, old), new);
        self.ancestors.retain(|_, known| !known.contains(&ix));
        true
    }

    fn ancestors_in_group(&self, start: Ix) -> HashSet<Ix> {
        let premises_now = |ix: Ix| {
            let premises = self.corpus.premises(ix);
            let moved = premises.map(move |old| *self.allowed.get(&(ix, old)).unwrap_or(&old));
            moved.filter(move |on| self.group[on.index()] == self.group[start.index()])
        };
        breadth_first(start, premises_now).map(|reached| reached.entry).collect()
    }
}
