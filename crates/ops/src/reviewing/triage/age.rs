//! How long each flag has stood.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, hash_map};

use foldhash::HashMap;
use strata_core::corpus::Ix;
use strata_core::model::{Act, Date};
use strata_core::sweep::own_log::overlooked_burial;
use strata_core::sweep::{Cause, CauseKind};

use super::past::Past;
use super::question::questions;
use crate::View;

/// The day from which each entry has been flagged. Doubt is as old downstream as it is upstream,
/// but no flag is older than its entry, or than the judgment that last cleared it.
pub fn beginnings(view: &View, past: &Past<'_>, entries: &[Ix]) -> HashMap<Ix, Date> {
    let corpus = &view.corpus;
    let floor = |ix: Ix| {
        let judged = corpus[ix]
            .log
            .iter()
            .filter(|line| line.act == Act::Holds)
            .filter_map(|line| line.date)
            .max();
        judged.max(corpus[ix].recorded)
    };
    let arose = |ix: Ix, cause: &Cause| {
        let told = match (cause.kind, cause.entry) {
            (CauseKind::Overdue, _) => corpus[ix].review_by,
            (CauseKind::Edited, Some(premise)) => {
                let edits = corpus[premise]
                    .log
                    .iter()
                    .filter(|line| line.act == Act::Amend || line.act == Act::Reopen);
                edits.filter_map(|line| line.date).max().filter(|day| Some(*day) >= floor(ix))
            }
            (CauseKind::Edited, None) | (CauseKind::Reworded, _) => None,
            (CauseKind::Revived, _) => overlooked_burial(&corpus[ix]),
            (CauseKind::Expired, premise) => premise.and_then(|ix| corpus.dating(ix).valid_to),
            (CauseKind::Superseded | CauseKind::Disproven, premise) => {
                premise.and_then(|ix| corpus.dating(ix).closed)
            }
            (
                CauseKind::Missing | CauseKind::Upstream | CauseKind::Stamped | CauseKind::Code,
                _,
            ) => None,
        };
        let committed = questions(view, ix, cause)
            .into_iter()
            .filter_map(|question| past.commit(&question)?.date);
        committed.chain(told).min().map(|day| floor(ix).map_or(day, |floor| floor.max(day)))
    };
    let earliest = |ix: Ix, is_doubt: bool| {
        let causes = view.flags.causes(ix).iter().filter(|cause| cause.kind.is_doubt() == is_doubt);
        // A judgment that did not see these causes does not make them any younger.
        let left =
            view.flags.set_off_by(ix).into_iter().filter(|root| root.kind.is_doubt() == is_doubt);
        let left_since = left
            .filter_map(|root| root.since.map(|day| day.max(corpus[ix].recorded.unwrap_or(day))));
        Some((causes.filter_map(|cause| arose(ix, cause)).chain(left_since).min()?, ix))
    };
    let mut pending: BinaryHeap<_> =
        entries.iter().filter_map(|ix| earliest(*ix, true)).map(Reverse).collect();
    let mut began = HashMap::default();
    while let Some(Reverse((day, premise))) = pending.pop() {
        if let hash_map::Entry::Vacant(unset) = began.entry(premise) {
            unset.insert(day);
            let below = corpus.dependents(premise).filter(|ix| view.flags.in_doubt(*ix));
            pending.extend(
                below.map(|ix| Reverse((floor(ix).map_or(day, |floor| floor.max(day)), ix))),
            );
        }
    }
    for (day, ix) in entries.iter().filter_map(|ix| earliest(*ix, false)) {
        began.entry(ix).and_modify(|known| *known = day.min(*known)).or_insert(day);
    }
    began
}
