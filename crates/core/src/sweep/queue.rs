//! The order in which flags can be judged: premises first, and then what most rests on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::Direction::Incoming;
use petgraph::graph::DiGraph;

use super::Flags;
use super::judgment::replacement;
use crate::corpus::{Corpus, Ix};

/// Counting all that rests on each entry is quadratic, so the whole queue shares this many steps.
const COUNTING_STEPS: usize = 1 << 20;
const MIN_STEPS_EACH: usize = 16;

/// Entries to judge together: one, or several that rest on each other.
pub type Step = Vec<Ix>;

pub fn queue(corpus: &Corpus, flags: &Flags) -> Vec<Step> {
    in_steps(corpus, flags.flagged(corpus))
}

/// Any entries, in the order of the queue.
pub fn in_steps(corpus: &Corpus, entries: impl Iterator<Item = Ix>) -> Vec<Step> {
    let mut waits_for = DiGraph::<Ix, ()>::new();
    let mut node_of = vec![None; corpus.len()];
    for ix in entries {
        node_of[ix.index()] = Some(waits_for.add_node(ix));
    }
    for node in waits_for.node_indices() {
        let ix = waits_for[node];
        // A judgment may move an edge to a successor, so that successor has to be judged first.
        let awaited = corpus
            .premises(ix)
            .flat_map(|premise| [Some(premise), replacement(corpus, ix, premise)]);
        for premise in awaited.flatten().filter_map(|premise| node_of[premise.index()]) {
            waits_for.add_edge(node, premise, ());
        }
    }
    let sets = petgraph::algo::kosaraju_scc(&waits_for);
    let mut set_of = vec![0; waits_for.node_count()];
    for (at, set) in sets.iter().enumerate() {
        set.iter().for_each(|node| set_of[node.index()] = at);
    }
    let mut unjudged_premises = vec![0usize; sets.len()];
    for edge in waits_for.raw_edges() {
        let (dependent, premise) = (set_of[edge.source().index()], set_of[edge.target().index()]);
        unjudged_premises[dependent] += usize::from(dependent != premise);
    }

    let mut counter = Counter {
        corpus,
        steps: (COUNTING_STEPS / sets.len().max(1)).max(MIN_STEPS_EACH),
        visitor: vec![Ix::end(); corpus.len()],
    };
    let mut ranked = |at: usize| {
        let first = sets[at]
            .iter()
            .map(|node| waits_for[*node])
            .min_by_key(|ix| &corpus[*ix].id)
            .unwrap_or_default();
        (counter.resting_on(first), Reverse(&corpus[first].id), at)
    };
    let mut ready: BinaryHeap<_> =
        (0..sets.len()).filter(|at| unjudged_premises[*at] == 0).map(&mut ranked).collect();
    let mut steps = Vec::with_capacity(sets.len());
    while let Some((_, _, at)) = ready.pop() {
        steps.push(premises_first(corpus, sets[at].iter().map(|node| waits_for[*node]).collect()));
        let dependents =
            sets[at].iter().flat_map(|node| waits_for.neighbors_directed(*node, Incoming));
        for dependent in dependents.map(|node| set_of[node.index()]).filter(|set| *set != at) {
            unjudged_premises[dependent] -= 1;
            if unjudged_premises[dependent] == 0 {
                ready.push(ranked(dependent));
            }
        }
    }
    steps
}

/// Orders a step as far as its present edges allow.
fn premises_first(corpus: &Corpus, mut step: Step) -> Step {
    if step.len() == 1 {
        return step;
    }
    step.sort_by_key(|ix| &corpus[*ix].id);
    let mut unplaced: foldhash::HashSet<_> = step.iter().copied().collect();
    let mut pending: Vec<_> = step.drain(..).rev().map(|ix| (ix, false)).collect();
    while let Some((ix, has_premises_placed)) = pending.pop() {
        if has_premises_placed {
            step.push(ix);
        } else if unplaced.remove(&ix) {
            pending.push((ix, true));
            pending.extend(corpus.premises(ix).map(|premise| (premise, false)));
        }
    }
    step
}

struct Counter<'c> {
    corpus: &'c Corpus,
    steps: usize,
    /// The start of the last count that reached each entry.
    visitor: Vec<Ix>,
}

impl Counter<'_> {
    fn resting_on(&mut self, start: Ix) -> usize {
        let (mut pending, mut count, mut steps) = (vec![start], 0, self.steps);
        while let Some(premise) = pending.pop() {
            for ix in self.corpus.dependents(premise).take(steps) {
                steps -= 1;
                if !self.corpus.has_ended(ix)
                    && std::mem::replace(&mut self.visitor[ix.index()], start) != start
                {
                    count += 1;
                    pending.push(ix);
                }
            }
        }
        count
    }
}
