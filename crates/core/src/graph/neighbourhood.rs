//! The entries that are drawn around one.

use foldhash::HashSet;

use super::edges::sideways;
use crate::corpus::{Corpus, Ix};
use crate::sweep::{Reached, breadth_first};

/// Returns the focus, its premises and its dependents up to `depth` steps away, and whatever is
/// linked directly to the focus in another way. Other dependents of its premises are left out,
/// because a premise that many share would bring in the whole store.
pub fn neighbourhood(corpus: &Corpus, focus: Ix, depth: usize) -> Vec<Ix> {
    let is_near = |reached: &Reached| reached.depth <= depth;
    let above = breadth_first(focus, |ix| corpus.premises(ix)).take_while(is_near);
    let below = breadth_first(focus, |ix| corpus.dependents(ix)).take_while(is_near);
    let mut members: Vec<_> = above.chain(below).map(|reached| reached.entry).collect();
    if depth > 0 {
        members.extend(sideways(corpus, focus).map(|edge| edge.to));
        members
            .extend(corpus.all().filter(|ix| sideways(corpus, *ix).any(|edge| edge.to == focus)));
    }
    let mut seen = HashSet::default();
    members.retain(|ix| seen.insert(*ix));
    members
}
