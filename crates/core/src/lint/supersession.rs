//! Burials that a reader of one file would miss, or that have no dates.

use foldhash::HashSet;

use super::{Fix, Place, Report};
use crate::corpus::Ix;
use crate::model::prose::some_of;
use crate::model::{Id, Key, Rule, Status};

const RUN_FIX: &str = "`strata lint --fix` writes it";

pub(super) fn check(report: &mut Report<'_>) {
    let corpus = report.corpus;
    for ix in corpus.own() {
        let (entry, dating) = (&corpus[ix], corpus.dating(ix));
        if dating.status != Some(Status::Superseded) && corpus.predecessors(ix).is_empty() {
            continue;
        }
        let unlisted = |related: &[Ix], listed: &[Id]| {
            let listed: HashSet<_> =
                listed.iter().filter_map(|id| corpus.resolve(ix, id).ok()).collect();
            corpus.names(related.iter().copied().filter(|other| !listed.contains(other)))
        };
        for old in unlisted(corpus.predecessors(ix), &entry.supersedes) {
            let message = format!(
                "`{old}` names this entry as its successor, but `supersedes` does not list it"
            );
            report
                .add(
                    ix,
                    Rule::OneSidedSupersession,
                    Place::Value(Key::Supersedes),
                    message,
                    RUN_FIX,
                )
                .fix = Some(Fix::MarkSuccessor(old));
        }
        if dating.status != Some(Status::Superseded) {
            continue;
        }
        let successors = unlisted(corpus.successors(ix), &entry.superseded_by);
        // "Superseded by …" says all, in a note that gives no other status.
        let has_only_default = entry.is_linked_as_file && entry.as_record().status_word.is_empty();
        if !successors.is_empty() || entry.status != dating.status && !has_only_default {
            let by = some_of(
                entry.superseded_by.iter().chain(&successors).map(|id| format!("`{id}`")),
                3,
            );
            let message = format!(
                "`{}` is superseded by {by}, but its file does not say all of that",
                entry.id
            );
            let finding = report.add(
                ix,
                Rule::OneSidedSupersession,
                Place::Value(Key::Status),
                message,
                RUN_FIX,
            );
            finding.fix = Some(Fix::MarkSuperseded(successors));
        }
        if corpus.successors(ix).is_empty() && dating.valid_to.is_none() && dating.closed.is_none()
        {
            let help = "add `valid_to` and `closed`, or name a successor under `superseded_by`";
            report.add(
                ix,
                Rule::UndatedBurial,
                Place::Value(Key::Status),
                "this entry is superseded, but nothing says when",
                help,
            );
        }
    }
}
