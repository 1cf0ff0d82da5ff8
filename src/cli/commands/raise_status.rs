//! `strata settle` and `strata reopen`

use strata_core::error::Result;
use strata_ops::editing::raise_status::{Raised, reopen, settle};

use crate::cli::options::JudgmentOptions;
use crate::cli::render::terminal::{BOLD, Printout};
use crate::cli::{Outcome, Session};

/// Raise an assumed entry to settled
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata settle typical-basket --why 'We weighed 500 parcels'")]
pub struct Settle {
    /// The assumed entry
    id: String,
    #[command(flatten)]
    judgment: JudgmentOptions,
}

impl Settle {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report_write(&settle(&session.context()?, &self.id, &self.judgment.into())?, render)
    }
}

/// Bring a buried entry back, as assumed
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata reopen cache-stock-in-cdn --why 'The CDN can now purge within a second'"
)]
pub struct Reopen {
    /// The superseded or disproven entry
    id: String,
    #[command(flatten)]
    judgment: JudgmentOptions,
}

impl Reopen {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report_write(&reopen(&session.context()?, &self.id, &self.judgment.into())?, render)
    }
}

fn render(page: &mut Printout, raised: &Raised) {
    page.put(BOLD, &raised.id).line(format!(" is now {}", raised.status));
}
