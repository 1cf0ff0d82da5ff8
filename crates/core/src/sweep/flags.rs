//! The one place where flags are derived. The death of a premise casts doubt on everything that
//! rests on it, while a change flags only the entry next to it.

use foldhash::HashMap;
use rayon::prelude::*;
use thin_vec::ThinVec;

use super::own_log::{self, Words};
use super::{Cause, CauseKind, Drift, Unjudged, unjudged};
use crate::corpus::{Corpus, Ix, Unresolved};
use crate::model::{Id, Pin, RootCause, Standing};

#[derive(Default)]
pub struct Flags {
    /// The causes of each entry's flag, with those that are doubt first.
    causes: Vec<ThinVec<Cause>>,
    unjudged: HashMap<Ix, Vec<Unjudged>>,
}

impl Flags {
    pub fn derive(corpus: &Corpus, drift: &Drift) -> Self {
        let of_itself = |ix: Ix| {
            let causes = own_causes(corpus, ix, drift);
            let is_in_doubt = !corpus.has_ended(ix) && corpus[ix].stamped
                || causes.iter().any(|cause| cause.kind.is_doubt());
            (causes, is_in_doubt)
        };
        let (mut causes, mut in_doubt): (Vec<_>, Vec<_>) = corpus.par_all().map(of_itself).unzip();

        let unjudged = unjudged::find(corpus);
        for (&ix, left) in unjudged.iter().filter(|(ix, _)| !corpus.has_ended(**ix)) {
            for Unjudged { cause: root, .. } in left {
                if root.kind.is_doubt() {
                    in_doubt[ix.index()] = true;
                } else {
                    ask_again(corpus, ix, root, &mut causes[ix.index()]);
                }
            }
        }

        let mut pending: Vec<_> = corpus.all().filter(|ix| in_doubt[ix.index()]).collect();
        while let Some(premise) = pending.pop() {
            for ix in heirs_of_doubt(corpus, premise) {
                causes[ix.index()].push(on_premise(corpus, CauseKind::Upstream, premise));
                if !std::mem::replace(&mut in_doubt[ix.index()], true) {
                    pending.push(ix);
                }
            }
        }

        for (ix, causes) in corpus.all().zip(&mut causes) {
            if in_doubt[ix.index()] && !causes.iter().any(|cause| cause.kind.is_doubt()) {
                let mut roots = unjudged.get(&ix).into_iter().flatten().map(|left| &left.cause);
                let set_off_by = roots.find(|root| root.kind.is_doubt()).cloned().map(Box::new);
                causes.push(Cause { set_off_by, ..Cause::of_itself(CauseKind::Stamped) });
            }
            causes.sort_by(|a, b| (a.kind, &a.premise).cmp(&(b.kind, &b.premise)));
        }
        Self { causes, unjudged }
    }

    /// The causes that an entry was left with and has not been judged against, oldest first.
    pub fn unjudged(&self, ix: Ix) -> &[Unjudged] {
        self.unjudged.get(&ix).map_or(&[], Vec::as_slice)
    }

    /// The root causes that only the log still shows.
    pub fn set_off_by(&self, ix: Ix) -> Vec<RootCause> {
        let left = if self.needs_review(ix) { self.unjudged(ix) } else { &[] };
        left.iter().map(|left| left.cause.clone()).collect()
    }

    pub fn causes(&self, ix: Ix) -> &[Cause] {
        &self.causes[ix.index()]
    }

    pub fn needs_review(&self, ix: Ix) -> bool {
        !self.causes(ix).is_empty()
    }

    pub fn in_doubt(&self, ix: Ix) -> bool {
        self.causes(ix).first().is_some_and(|cause| cause.kind.is_doubt())
    }

    /// The project's entries that need review. A mounted one is its owners' to judge.
    pub fn flagged(&self, corpus: &Corpus) -> impl Iterator<Item = Ix> {
        corpus.own().filter(|ix| self.needs_review(*ix))
    }

    /// The entries that are in doubt and have no stamp yet.
    pub fn unswept(&self, corpus: &Corpus) -> impl Iterator<Item = Ix> {
        corpus.own().filter(|ix| self.in_doubt(*ix) && !corpus[*ix].stamped)
    }
}

/// The entries to which doubt in a premise passes directly.
pub fn heirs_of_doubt(corpus: &Corpus, premise: Ix) -> impl Iterator<Item = Ix> {
    let is_in_its_scope = move |ix: Ix| corpus.scope_of(premise) == corpus.scope_of(ix);
    corpus.dependents(premise).filter(move |ix| !corpus.has_ended(*ix) && is_in_its_scope(*ix))
}

/// The premises that were there when the entry pinned them, and are gone.
pub(super) fn missing_premises(corpus: &Corpus, ix: Ix) -> impl Iterator<Item = &Id> {
    let unknown = corpus.dangling(ix).filter(|(_, why)| *why == Unresolved::Unknown);
    unknown.map(|(id, _)| id).filter(move |id| corpus[ix].pin(id).is_some())
}

/// Every cause but `upstream` and `stamped`, which depend on other entries' flags.
fn own_causes(corpus: &Corpus, ix: Ix, drift: &Drift) -> ThinVec<Cause> {
    let mut causes = ThinVec::new();
    if corpus.has_ended(ix) {
        return causes;
    }
    for (premise, written) in corpus.edges(ix) {
        let (standing, pin) = (corpus.standing(premise), corpus.pin(ix, premise, written));
        let death = match standing {
            _ if pin.is_some_and(|pin| pin.standing == standing) => None,
            Standing::Superseded if !corpus.replaces(ix, premise) => Some(CauseKind::Superseded),
            Standing::Disproven => Some(CauseKind::Disproven),
            Standing::Expired => Some(CauseKind::Expired),
            _ => None,
        };
        let is_edited = |pin: &Pin| {
            !corpus[premise].says(pin.fingerprint)
                || pin.standing.is_dead() && standing.is_live()
                || (pin.standing, standing) == (Standing::Settled, Standing::Assumed)
        };
        for kind in death.into_iter().chain(pin.is_some_and(is_edited).then_some(CauseKind::Edited))
        {
            causes.push(on_premise(corpus, kind, premise));
        }
    }
    for id in missing_premises(corpus, ix) {
        causes.push(Cause { premise: Some(id.clone()), ..Cause::of_itself(CauseKind::Missing) });
    }
    if own_log::overlooked_burial(&corpus[ix]).is_some() && corpus.standing(ix).is_live() {
        causes.push(Cause::of_itself(CauseKind::Revived));
    }
    if own_log::words(&corpus[ix]) == Words::Changed {
        causes.push(Cause::of_itself(CauseKind::Reworded));
    }
    if drift.flags(ix) {
        causes.push(Cause::of_itself(CauseKind::Code));
    }
    if corpus[ix].review_by.is_some_and(|day| day <= corpus.today()) {
        causes.push(Cause::of_itself(CauseKind::Overdue));
    }
    causes
}

fn on_premise(corpus: &Corpus, kind: CauseKind, premise: Ix) -> Cause {
    Cause { kind, premise: Some(corpus.name(premise)), entry: Some(premise), set_off_by: None }
}

/// Adds a question that an amendment took out of sight without judging the entry.
fn ask_again(corpus: &Corpus, ix: Ix, question: &RootCause, causes: &mut ThinVec<Cause>) {
    let (kind, premise) = (question.kind, question.premise.clone());
    if !causes.iter().any(|cause| cause.kind == kind && cause.premise == premise) {
        let entry = premise.as_ref().and_then(|id| corpus.resolve(ix, id).ok());
        causes.push(Cause { kind, premise, entry, set_off_by: Some(Box::new(question.clone())) });
    }
}
