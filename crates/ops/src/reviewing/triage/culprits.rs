//! The commit that raised each flag.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use strata_code::git::Commit;
use strata_core::corpus::Ix;
use strata_core::sweep::{Cause, CauseKind};

use super::past::Past;
use super::question::{Question, questions};
use crate::View;

/// The questions whose answer is the commit that brought a cause about.
pub fn who_caused<'v>(view: &'v View, ix: Ix, cause: &Cause) -> Vec<Question<'v>> {
    let corpus = &view.corpus;
    match (cause.kind, cause.entry.filter(|premise| corpus.is_own(*premise))) {
        (CauseKind::Superseded | CauseKind::Disproven, Some(premise)) => {
            // A premise whose own file still calls it live was buried when its successor was filed.
            let is_live_on_file = corpus[premise].status.is_some_and(|status| status.is_live());
            match corpus.successors(premise).first().filter(|_| is_live_on_file) {
                Some(&successor) if corpus.is_own(successor) => vec![Question::Status(successor)],
                Some(_) => Vec::new(),
                None => vec![Question::Status(premise)],
            }
        }
        _ => questions(view, ix, cause),
    }
}

/// For each entry, the earliest commit behind one of its own causes. An entry that has none takes
/// the commit of the nearest premise that put it in doubt.
pub fn culprits<'p, 'v>(
    view: &'v View,
    past: &'p Past<'v>,
    entries: &[Ix],
) -> HashMap<Ix, &'p Commit> {
    let mut culprits = HashMap::default();
    let mut pending = VecDeque::new();
    for ix in view.by_id(entries.iter().copied()) {
        let asked = view.flags.causes(ix).iter().flat_map(|cause| who_caused(view, ix, cause));
        let commits = asked.filter_map(|question| past.culprit(&question));
        if let Some(earliest) = commits.min_by_key(|commit| commit.date) {
            culprits.insert(ix, earliest);
            pending.push_back((ix, earliest));
        }
    }
    let entries: HashSet<Ix> = entries.iter().copied().collect();
    while let Some((premise, commit)) = pending.pop_front() {
        if !view.flags.in_doubt(premise) {
            continue;
        }
        for ix in view.corpus.dependents(premise) {
            if entries.contains(&ix) && view.flags.in_doubt(ix) && !culprits.contains_key(&ix) {
                culprits.insert(ix, commit);
                pending.push_back((ix, commit));
            }
        }
    }
    culprits
}
