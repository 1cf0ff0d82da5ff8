//! `strata sweep`

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::reviewing::sweep::{check, sweep};

use crate::cli::render::terminal::DOUBT;
use crate::cli::{Outcome, Session};

/// Stamp `needs_review: true` on every entry in doubt; it never clears one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata sweep --check")]
pub struct Args {
    /// Write nothing, and exit 1 if a stamp is missing
    #[arg(long)]
    check: bool,
    /// Also pin edges typed by hand, so that an edit to their premise is noticed
    #[arg(long, conflicts_with = "check")]
    pin: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if self.check {
            let checked = check(&session.view()?);
            session.report(&checked, |page, checked| {
                page.counted(DOUBT, "No stamp on", &checked.unswept, 25);
                page.line(if checked.unswept.is_empty() {
                    "Every entry in doubt is stamped."
                } else {
                    "Run `strata sweep`."
                });
            })?;
            return Ok(Outcome::found_if(!checked.unswept.is_empty()));
        }
        let written = sweep(&session.context()?, self.pin)?;
        session.report_write(&written, |page, swept| {
            page.counted(DOUBT, "Stamped", &written.stamped, 25);
            page.counted(DOUBT, "Pinned the edges of", &swept.pinned, 25);
            page.line(match swept.flagged.len() {
                0 => "Nothing needs review.".into(),
                flagged => format!("{} to review: `strata review`", count(flagged, "entry")),
            });
        })
    }
}
