//! `strata amend`

use strata_core::error::Result;
use strata_ops::editing::amend::{Amendment, amend};

use super::review;
use crate::cli::options::{FilingOptions, JudgmentOptions};
use crate::cli::render::terminal::{BOLD, PLAIN};
use crate::cli::{Outcome, Session};

/// Edit an entry on the record; a list that is given replaces the entry's own
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata amend charges-are-idempotent --title 'A keyed charge bills once' --holds --why Retested"
)]
pub struct Args {
    /// The entry to edit
    #[arg(value_name = "ID")]
    entry: String,
    #[command(flatten)]
    judgment: JudgmentOptions,
    /// Also judge that it holds as edited, which clears its flag
    #[arg(long)]
    holds: bool,
    /// Also clear what was in doubt only through it
    #[arg(long, requires = "holds")]
    cascade: bool,
    /// Its new claim
    #[arg(long)]
    title: Option<String>,
    /// Its new type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Optional keys to remove, such as valid_to
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    unset: Vec<String>,
    #[command(flatten)]
    options: FilingOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        let filing = self.options.filing(self.kind, self.title, session)?;
        let amendment =
            Amendment { filing, unset: self.unset, holds: self.holds, cascade: self.cascade };
        session.report_write(
            &amend(&context, &self.entry, &amendment, &self.judgment.into())?,
            |page, done| {
                if !done.amended.is_empty() {
                    page.put(PLAIN, "Amended ")
                        .put(BOLD, &done.held.id)
                        .line(format!(": {}", done.amended.join(", ")));
                }
                if amendment.holds {
                    review::render_held(page, &done.held);
                }
            },
        )
    }
}
