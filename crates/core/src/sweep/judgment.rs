//! What a judgment does to the graph: the edges it moves, the pins it writes, how far it cascades.

use foldhash::HashSet;

use super::flags::missing_premises;
use super::moves::Moves;
use super::{CauseKind, Flags, Unjudged};
use crate::corpus::{Corpus, Ix};
use crate::model::{Id, Pin, Standing};

/// How `--holds` changes one entry's `depends_on`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Rewiring {
    /// A superseded premise, and the successor that takes its place.
    pub moved: Vec<(Ix, Ix)>,
    /// Pinned premises that are gone.
    pub dropped: Vec<Id>,
}

/// The successor that an edge could move to, if there is exactly one that is live. It does not
/// check for cycles.
pub(super) fn replacement(corpus: &Corpus, ix: Ix, premise: Ix) -> Option<Ix> {
    // To move an edge that a sentence gives would put words into its author's mouth.
    let is_in_a_sentence = || {
        corpus[ix].as_record().loose_edges.iter().any(|id| corpus.resolve(ix, id) == Ok(premise))
    };
    let is_movable = corpus.standing(premise) == Standing::Superseded
        && !corpus.replaces(ix, premise)
        && !is_in_a_sentence();
    match corpus.live_ends(premise) {
        [end] if is_movable => Some(*end),
        _ => None,
    }
}

/// Plans for entries judged together, in their order. No move makes a cycle, even with the others.
pub fn rewirings(corpus: &Corpus, judged: &[Ix]) -> Vec<Rewiring> {
    let mut wanted = Vec::new();
    for &ix in judged {
        let successors = corpus.premises(ix).filter_map(|old| replacement(corpus, ix, old));
        wanted.extend(successors.map(|new| (ix, new)));
    }
    let mut moves = Moves::new(corpus, &wanted);
    let mut plans = Vec::new();
    for &ix in judged {
        let mut moved = Vec::new();
        for old in corpus.premises(ix) {
            if let Some(new) = replacement(corpus, ix, old)
                && moves.allow(ix, old, new)
            {
                moved.push((old, new));
            }
        }
        plans.push(Rewiring { moved, dropped: missing_premises(corpus, ix).cloned().collect() });
    }
    plans
}

/// What a premise says now, under the id by which an entry names it.
pub fn pin_now(corpus: &Corpus, premise: Ix, written: &Id) -> Pin {
    Pin {
        premise: written.clone(),
        standing: corpus.standing(premise),
        fingerprint: corpus[premise].wording,
    }
}

/// An entry's pins, with those that `renew` picks (given the premise and its pin) set to the present.
/// A pin on a premise that cannot be seen stays: it is all that tells `missing` from a typo.
pub fn pins(corpus: &Corpus, ix: Ix, renew: impl Fn(Ix, Option<&Pin>) -> bool) -> Vec<Pin> {
    let on_edges =
        corpus.edges(ix).filter_map(|(premise, written)| match corpus.pin(ix, premise, written) {
            old if renew(premise, old) => Some(pin_now(corpus, premise, written)),
            old => old.map(|pin| Pin { premise: written.clone(), ..pin.clone() }),
        });
    on_edges.chain(corpus.dangling(ix).filter_map(|(id, _)| corpus[ix].pin(id).cloned())).collect()
}

/// The dependents that are cleared along with `judged`: at any depth, each with no cause of its
/// own and no premise left in doubt. `flags` are as they stand once `judged` have been cleared.
pub fn cascade(corpus: &Corpus, flags: &Flags, judged: &[Ix]) -> Vec<Ix> {
    let has_only_inherited_doubt = |ix: Ix| {
        let is_inherited = |kind| matches!(kind, CauseKind::Upstream | CauseKind::Stamped);
        corpus.is_own(ix)
            && flags.in_doubt(ix)
            && flags.causes(ix).iter().all(|cause| is_inherited(cause.kind))
            && !flags.unjudged(ix).iter().any(Unjudged::is_its_own)
    };
    let (mut cleared, mut pending) = (HashSet::default(), judged.to_vec());
    while let Some(premise) = pending.pop() {
        pending.extend(
            corpus
                .dependents(premise)
                .filter(|ix| has_only_inherited_doubt(*ix) && cleared.insert(*ix)),
        );
    }
    // All candidates are taken first, and those with a premise still in doubt are then struck out.
    // Adding them one at a time could never clear a cycle.
    let has_doubt_left = |ix: &Ix| {
        flags
            .causes(*ix)
            .iter()
            .filter_map(|cause| cause.entry)
            .any(|premise| !cleared.contains(&premise))
    };
    pending.extend(cleared.iter().copied().filter(has_doubt_left));
    while let Some(ix) = pending.pop() {
        if cleared.remove(&ix) {
            pending.extend(corpus.dependents(ix));
        }
    }
    corpus.own().filter(|ix| cleared.contains(ix)).collect()
}
