//! A walk of the graph that stops early, since a chain or a fan-out may be any size.

use std::cell::Cell;

use crate::corpus::Ix;
use crate::sweep::{self, Reached};

/// The walk stops after this many entries, because each one may have to be read from disk.
const MAX_REACHED: usize = 100;

/// An entry and the nearest of those that `next` leads to.
pub fn spread<I: IntoIterator<Item = Ix>>(start: Ix, next: impl Fn(Ix) -> I) -> Vec<Reached> {
    let visits = Cell::new(0);
    let mut reached = sweep::breadth_first(start, |ix| {
        let is_spent = visits.replace(visits.get() + 1) >= MAX_REACHED;
        if is_spent { Vec::new() } else { next(ix).into_iter().take(MAX_REACHED).collect() }
    });
    reached.truncate(MAX_REACHED);
    reached
}
