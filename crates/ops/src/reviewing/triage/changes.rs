//! All that has changed under some entries, uncut, for a judge that is a model.

use foldhash::HashSet;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::sweep::CauseKind;

use super::diff::{Diff, Differ};
use super::past::Past;
use super::question::{Question, questions};
use crate::View;
use crate::store::Disclosure;

/// The diffs of each entry. A verdict renews every pin, so those that gave only a caution are among them.
pub fn changes(view: &View, entries: &[Ix]) -> Result<Vec<Vec<Diff>>> {
    let of_entry = |ix: &Ix| -> Vec<Question<'_>> {
        let causes = view.flags.causes(*ix).iter().filter(|cause| cause.kind != CauseKind::Code);
        let code = view.drift.of(*ix).iter().filter(|it| it.fate.change(&it.pin).is_some());
        causes
            .flat_map(|cause| questions(view, *ix, cause))
            .chain(code.map(Question::Code))
            .collect()
    };
    let asked: Vec<_> = entries.iter().map(of_entry).collect();
    let all: HashSet<_> = asked.iter().flatten().copied().collect();
    let codebase = view.codebase();
    let past = Past::ask(&codebase, view, all.iter().copied())?;
    let disclosure = Disclosure::local(view.project());
    let differ = Differ { codebase: &codebase, view, past: &past, disclosure };
    let diffs = differ.diffs(&Vec::from_iter(all), usize::MAX);
    let found = |asked: &Vec<_>| asked.iter().filter_map(|it| diffs.get(it).cloned()).collect();
    Ok(asked.iter().map(found).collect())
}
