//! Following doubt up to its roots, and down to all that it would reach.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{CauseKind, Flags, heirs_of_doubt};
use crate::corpus::{Corpus, Ix};
use crate::model::Standing;

/// An entry reached from another, `depth` edges from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reached {
    pub entry: Ix,
    pub via: Ix,
    pub depth: usize,
}

/// The entry, then each premise in doubt that its flag comes down through, nearest first.
pub fn chain(flags: &Flags, start: Ix) -> Vec<Reached> {
    let upstream = |ix| {
        let causes = flags.causes(ix).iter();
        causes.filter(|cause| cause.kind == CauseKind::Upstream).filter_map(|cause| cause.entry)
    };
    breadth_first(start, upstream).collect()
}

/// What would be flagged if an entry died, or was when it did, nearest first.
pub fn impact(corpus: &Corpus, start: Ix) -> Vec<Reached> {
    let reach = Reach::new(corpus);
    let below = |ix| {
        let mut next =
            if ix == start { reach.of_death(ix) } else { heirs_of_doubt(corpus, ix).collect() };
        next.sort_by_key(|ix| &corpus[*ix].id);
        next
    };
    breadth_first(start, below).skip(1).collect()
}

/// The first step that `impact` takes. The later ones are to the `heirs_of_doubt`.
pub struct Reach<'c> {
    corpus: &'c Corpus,
    /// For a premise, the entries whose edge a judgment has moved off it.
    moved_off: HashMap<Ix, Vec<Ix>>,
}

impl<'c> Reach<'c> {
    pub fn new(corpus: &'c Corpus) -> Self {
        let mut moved_off: HashMap<_, Vec<_>> = HashMap::default();
        for ix in corpus.all() {
            let former = corpus[ix].log.iter().flat_map(|line| &line.moved_from);
            for premise in former.filter_map(|id| corpus.resolve(ix, id).ok()) {
                moved_off.entry(premise).or_default().push(ix);
            }
        }
        Self { corpus, moved_off }
    }

    /// The entries that would be flagged directly if this one died.
    pub fn of_death(&self, dead: Ix) -> Vec<Ix> {
        let (corpus, standing) = (self.corpus, self.corpus.standing(dead));
        let is_successor = |ix| standing == Standing::Superseded && corpus.replaces(ix, dead);
        let judged_since = self.moved_off.get(&dead).filter(|_| standing.is_dead());
        let direct = corpus.dependents(dead).chain(judged_since.into_iter().flatten().copied());
        direct.filter(|ix| !corpus.has_ended(*ix) && !is_successor(*ix)).collect()
    }
}

/// Whether `from` is `target`, or leads to it at any depth.
pub fn leads_to(from: Ix, target: Ix, next: impl Fn(Ix) -> Vec<Ix>) -> bool {
    breadth_first(from, next).any(|reached| reached.entry == target)
}

/// `start`, then all that `next` leads to, once each and nearest first. It walks only as far as it is read.
pub fn breadth_first<I: IntoIterator<Item = Ix>>(
    start: Ix,
    next: impl Fn(Ix) -> I,
) -> impl Iterator<Item = Reached> {
    let mut pending = VecDeque::from([Reached { entry: start, via: start, depth: 0 }]);
    let mut seen = HashSet::from_iter([start]);
    std::iter::from_fn(move || {
        let reached = pending.pop_front()?;
        for entry in next(reached.entry).into_iter().filter(|ix| seen.insert(*ix)) {
            pending.push_back(Reached { entry, via: reached.entry, depth: reached.depth + 1 });
        }
        Some(reached)
    })
}
