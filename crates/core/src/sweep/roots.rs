//! The root causes of each flag, which is what a judgment records that it judged.

use foldhash::HashMap;

use super::own_log::overlooked_burial;
use super::{Cause, CauseKind, Flags, heirs_of_doubt};
use crate::corpus::{Corpus, Ix};
use crate::model::RootCause;

/// The most root causes that a line of the log lists. Without a limit, a long chain in which each
/// entry has a dead premise of its own would take time and space as the square of its length.
pub const MAX_ROOT_CAUSES: usize = 32;

/// The root causes of the doubt in every entry.
pub struct Roots {
    /// Each cause with the entry at which its doubt starts, oldest first.
    sources: Vec<(RootCause, Ix)>,
    /// Places in `sources`. One more than the most is kept, to tell that some were left out.
    reaching: HashMap<Ix, Vec<usize>>,
}

impl Roots {
    pub fn trace(corpus: &Corpus, flags: &Flags) -> Self {
        let mut sources = Vec::new();
        for ix in corpus.own() {
            if flags.in_doubt(ix) || !flags.unjudged(ix).is_empty() {
                sources.extend(doubts_that_start_at(corpus, flags, ix).map(|cause| (cause, ix)));
            }
        }
        sources.sort();

        let mut reaching: HashMap<Ix, Vec<usize>> = HashMap::default();
        let mut place = 0;
        for of_one_cause in sources.chunk_by(|a, b| a.0 == b.0) {
            let mut pending: Vec<Ix> = of_one_cause.iter().map(|(_, ix)| *ix).collect();
            while let Some(ix) = pending.pop() {
                let known = reaching.entry(ix).or_default();
                if known.last() == Some(&place) || known.len() > MAX_ROOT_CAUSES {
                    continue;
                }
                known.push(place);
                if flags.in_doubt(ix) {
                    pending.extend(heirs_of_doubt(corpus, ix));
                }
            }
            place += of_one_cause.len();
        }
        Self { sources, reaching }
    }

    /// Oldest first.
    pub fn of(&self, ix: Ix) -> Vec<RootCause> {
        let places = self.reaching.get(&ix).map_or(&[][..], Vec::as_slice);
        places.iter().map(|place| self.sources[*place].0.clone()).collect()
    }
}

fn doubts_that_start_at(corpus: &Corpus, flags: &Flags, ix: Ix) -> impl Iterator<Item = RootCause> {
    let mut roots: Vec<RootCause> =
        flags.unjudged(ix).iter().map(|left| left.cause.clone()).collect();
    for cause in flags.causes(ix) {
        let is_explained = cause.kind == CauseKind::Upstream || cause.set_off_by.is_some();
        if !is_explained {
            roots.push(root_cause(corpus, ix, cause));
        }
    }
    roots.into_iter().filter(|root| root.kind.is_doubt())
}

/// One of an entry's own causes, as the log records it.
pub fn root_cause(corpus: &Corpus, ix: Ix, cause: &Cause) -> RootCause {
    let dating = cause.entry.map(|premise| corpus.dating(premise)).unwrap_or_default();
    let (since, premise) = match cause.kind {
        CauseKind::Superseded | CauseKind::Disproven => (dating.closed, cause.premise.clone()),
        CauseKind::Expired => (dating.valid_to, cause.premise.clone()),
        CauseKind::Revived => (overlooked_burial(&corpus[ix]), Some(corpus.name(ix))),
        CauseKind::Stamped => (None, Some(corpus.name(ix))),
        _ => (None, cause.premise.clone()),
    };
    RootCause { since, kind: cause.kind, premise }
}

/// The questions that flag an entry, as the log records them.
pub fn questions(corpus: &Corpus, flags: &Flags, ix: Ix) -> Vec<RootCause> {
    let mut asked = Vec::new();
    for cause in flags.causes(ix) {
        if !cause.kind.is_doubt() && cause.set_off_by.is_none() {
            asked.push(root_cause(corpus, ix, cause));
        }
    }
    let unjudged = flags.unjudged(ix).iter().map(|left| &left.cause);
    asked.extend(unjudged.filter(|cause| !cause.kind.is_doubt()).cloned());
    asked
}

/// The entries that are in doubt because `premise` is.
pub fn doubted_through(corpus: &Corpus, flags: &Flags, premise: Ix) -> Vec<Ix> {
    if !flags.in_doubt(premise) {
        return Vec::new();
    }
    heirs_of_doubt(corpus, premise).collect()
}

/// The end of a dead premise as a root cause, and the entries that it flags directly.
pub fn flagged_by_death(corpus: &Corpus, flags: &Flags, dead: Ix) -> (Vec<RootCause>, Vec<Ix>) {
    let is_its_death = |cause: &&Cause| {
        cause.entry == Some(dead) && cause.kind.is_doubt() && cause.kind != CauseKind::Upstream
    };
    let (mut death, mut flagged) = (Vec::new(), Vec::new());
    for ix in corpus.dependents(dead).filter(|ix| corpus.is_own(*ix)) {
        if let Some(cause) = flags.causes(ix).iter().find(is_its_death) {
            death = vec![root_cause(corpus, ix, cause)];
            flagged.push(ix);
        }
    }
    (death, flagged)
}
