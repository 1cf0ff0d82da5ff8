//! `strata supersede` and `strata disprove`

use strata_core::error::Result;
use strata_core::model::Status;
use strata_ops::editing::bury::{Buried, Successor, disprove, supersede};

use crate::cli::options::{FilingOptions, JudgmentOptions};
use crate::cli::render::terminal::{BOLD, PLAIN, Printout};
use crate::cli::{Outcome, Session};

/// End an entry that was true, and flag all that rests on it
///
/// `--valid-to` is the old entry's end. The other options describe a new successor, which takes
/// over the old entry's type, subject and live premises unless they say otherwise.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata supersede gateway-b --title 'Gateway C takes cards' --source Contract --why 'Fees rose'"
)]
pub struct Supersede {
    /// The entry that has ended
    old: String,
    #[command(flatten)]
    judgment: JudgmentOptions,
    /// The entry, already filed, that replaces it
    #[arg(long, value_name = "ID", conflicts_with = "title")]
    with: Option<String>,
    /// File a successor with this claim
    #[arg(long)]
    title: Option<String>,
    /// The successor's type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    #[command(flatten)]
    options: FilingOptions,
}

impl Supersede {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        let filing = self.options.filing(self.kind, self.title, session)?;
        let (valid_to, successor) = Successor::described_by(self.with, filing)?;
        session.report_write(
            &supersede(&context, &self.old, valid_to, &successor, &self.judgment.into())?,
            render,
        )
    }
}

/// Record that an entry never was true, and flag all that rests on it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata disprove peak-orders --why 'The June sale peaked at 140 a minute'"
)]
pub struct Disprove {
    /// The entry that was wrong
    id: String,
    #[command(flatten)]
    judgment: JudgmentOptions,
}

impl Disprove {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session
            .report_write(&disprove(&session.context()?, &self.id, &self.judgment.into())?, render)
    }
}

pub fn render(page: &mut Printout, buried: &Buried) {
    page.put(BOLD, &buried.id).put(PLAIN, format!(" is {}", buried.status));
    if let Some(end) = buried.valid_to.filter(|_| buried.status == Status::Superseded) {
        page.put(PLAIN, format!(" from {end}"));
    }
    if let Some(successor) = &buried.successor {
        page.put(PLAIN, " by ").put(BOLD, successor);
    }
    page.end().possibly_affected(&buried.possibly_affected);
}
