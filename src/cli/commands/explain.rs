//! `strata why` and `strata impact`

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::ledger::report::{Followers, impact_on_work};
use strata_ops::reviewing::explain;

use crate::cli::render::terminal::{BOLD, DIM, DOUBT, GOOD, PLAIN, Printout};
use crate::cli::{Outcome, Session};

/// JSON always has everything.
const MAX_SHOWN: usize = 200;

/// Trace an entry's flag up to its root causes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata why release-stuck-order")]
pub struct Why {
    /// The flagged entry
    id: String,
}

impl Why {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report(&explain::why(&session.view()?, &self.id)?, render_why)
    }
}

fn render_why(page: &mut Printout, why: &explain::Why) {
    if why.chain.is_empty() {
        page.claim(&why.claim).end().put(GOOD, "  It is not flagged.").end();
    }
    // Of a long chain, the two ends say the most.
    let skipped = MAX_SHOWN / 2..why.chain.len().saturating_sub(MAX_SHOWN / 2);
    for (at, link) in why.chain.iter().enumerate() {
        let indent = "  ".repeat(link.depth.min(12));
        if !skipped.contains(&at) {
            // A premise in doubt is a link of its own.
            let mut others = link.premises.clone();
            others.retain(|premise| !premise.claim.needs_review);
            page.put(PLAIN, &indent).claim(&link.claim).end();
            page.causes(&format!("{indent}  "), &link.because, &others);
        } else if at == skipped.start {
            page.put(DIM, format!("{indent}… {} between", count(skipped.len(), "entry"))).end();
        }
    }
}

/// Show what would be flagged if an entry died, or was when it did
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata impact gateway-b\n  strata impact --since main --format markdown"
)]
pub struct Impact {
    /// The premise
    #[arg(required_unless_present = "since")]
    id: Option<String>,
    /// Show what the changes since this branch left REV put up for review; also `--format markdown`
    #[arg(long, value_name = "REV", conflicts_with = "id")]
    since: Option<String>,
    /// Exit 1 if those changes raised a flag that still stands
    #[arg(long, requires = "since", conflicts_with = "id")]
    check: bool,
}

impl Impact {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if let Some(rev) = &self.since {
            return crate::cli::render::branch_impact::run(session, rev, self.check);
        }
        let reached = impact_on_work(&session.context()?, &self.id.unwrap_or_default())?;
        session.report(&reached, render_impact)
    }
}

fn render_impact(page: &mut Printout, reached: &Followers) {
    let Followers { impact, followed_by, possibly_affected } = reached;
    let affected = count(impact.affected.len(), "entry");
    page.flagged_claim(&impact.claim).line(match impact.claim.standing.is_dead() {
        true => format!("Its end reached {affected}."),
        false => format!("If it died, {affected} would be flagged."),
    });
    let (shown, rest) = impact.affected.split_at(impact.affected.len().min(MAX_SHOWN));
    for level in shown.chunk_by(|a, b| a.depth == b.depth) {
        page.end().put(BOLD, format!("Depth {}", level[0].depth)).end();
        for entry in level {
            page.put(PLAIN, "  ").flagged_claim(&entry.claim);
            if entry.filed_while_untrue {
                let warning = format!("    filed while {} was already untrue", impact.claim.id);
                page.put(DOUBT, warning).end();
            }
        }
    }
    if !rest.is_empty() {
        page.end().line(format!("{} more: `--format json` gives them all.", rest.len()));
    }
    page.possibly_affected(possibly_affected);
    page.followers(followed_by);
}
