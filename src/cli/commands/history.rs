//! `strata history`

use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_ops::querying::history::history;

use crate::cli::render::terminal::{BOLD, DIM, DOUBT};
use crate::cli::{Outcome, Session};

/// Tell an entry's life from Git and from its log, across renames
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata history gateway-a")]
pub struct Args {
    /// The entry, by its id or a former one
    id: String,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report(&history(&session.context()?, &self.id)?, |page, history| {
            page.flagged_claim(&history.claim);
            for event in &history.events {
                page.end().put(BOLD, event.date.map(|date| format!("{date} ")).unwrap_or_default());
                match &event.commit {
                    Some(commit) => page
                        .put(DIM, format!("{:.8} ", commit.hash))
                        .line(format!("{}: {}", commit.author, commit.subject)),
                    None => page.put(DIM, "not committed").end(),
                };
                page.block("  ", &event.changes.join(", "));
                for line in &event.judgments {
                    page.line(format!(
                        "  {} {} by {}: {}",
                        some_of(line.date, 1),
                        line.act,
                        line.by,
                        line.why
                    ));
                }
            }
            if let Some(why) = &history.incomplete {
                page.end().put(DOUBT, "This may not be all: ").line(why);
            }
        })
    }
}
