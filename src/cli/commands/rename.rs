//! `strata rename`

use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_ops::editing::rename::rename;

use crate::cli::render::terminal::{BOLD, PLAIN};
use crate::cli::{Outcome, Session};

/// Give an entry a new id; the old one keeps working
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata rename uk-only ships-to-uk")]
pub struct Args {
    /// Its id, or its path where two entries share the id
    old: String,
    /// Its new id
    new: String,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report_write(
            &rename(&session.context()?, &self.old, &self.new)?,
            |page, renamed| {
                page.put(PLAIN, format!("Renamed {} to ", renamed.former_id))
                    .put(BOLD, &renamed.id)
                    .line(format!(" in {}", renamed.path));
                if !renamed.updated.is_empty() {
                    page.line(format!("Updated the edges of {}", some_of(&renamed.updated, 10)));
                }
            },
        )
    }
}
