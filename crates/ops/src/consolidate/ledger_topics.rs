//! The ledger's topics on the consolidation agenda.

use strata_core::ledger::{Followed, Line};

use super::{Item, Survey};
use crate::ledger::report::{Proposal, Row, proposals};

pub(super) fn evictions(survey: &Survey<'_>) -> Vec<Item> {
    let item = |proposal: Proposal| Item {
        command: proposal.command,
        ..survey.item(proposal.entry, proposal.evidence, "")
    };
    proposals(survey.view, survey.retrievals).into_iter().map(item).collect()
}

/// The newest come first, because somebody may still remember those attempts.
pub(super) fn disputes(survey: &Survey<'_>) -> Vec<Item> {
    let item = |line: &Line<'_>| {
        let row = Row::of(survey.view, line);
        Some(Item {
            command: row.verdict_command(),
            ..survey.item(line.entry?, row.dispute()?, "")
        })
    };
    let lines = survey.retrievals.lines().iter().rev();
    lines.filter(|line| line.followed == Followed::Disputed).filter_map(item).collect()
}
