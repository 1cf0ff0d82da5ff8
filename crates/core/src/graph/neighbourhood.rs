//! The entries that are drawn around one.

use foldhash::HashSet;

use super::edges::sideways;
use crate::corpus::{Corpus, Ix};

/// Returns the focus, its premises and its dependents up to `depth` steps away, and whatever is
/// linked directly to the focus in another way. Other dependents of its premises are left out,
/// because a premise that many share would bring in the whole store.
pub fn neighbourhood(corpus: &Corpus, focus: Ix, depth: usize) -> Vec<Ix> {
    let mut members = vec![focus];
    members.extend(within(depth, focus, |ix| corpus.premises(ix)));
    members.extend(within(depth, focus, |ix| corpus.dependents(ix)));
    if depth > 0 {
        members.extend(sideways(corpus, focus).map(|edge| edge.to));
        members
            .extend(corpus.all().filter(|ix| sideways(corpus, *ix).any(|edge| edge.to == focus)));
    }
    let mut seen = HashSet::default();
    members.retain(|ix| seen.insert(*ix));
    members
}

fn within<I: Iterator<Item = Ix>>(depth: usize, start: Ix, step: impl Fn(Ix) -> I) -> Vec<Ix> {
    let mut seen = HashSet::from_iter([start]);
    let layers = std::iter::successors(Some(vec![start]), |layer| {
        let next: Vec<_> =
            layer.iter().flat_map(|ix| step(*ix)).filter(|ix| seen.insert(*ix)).collect();
        (!next.is_empty()).then_some(next)
    });
    layers.skip(1).take(depth).flatten().collect()
}
