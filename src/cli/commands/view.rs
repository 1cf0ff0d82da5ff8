//! `strata view`

use std::path::PathBuf;

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::publishing::web_page::publish;

use crate::cli::render::terminal::complain;
use crate::cli::{Outcome, Session};

/// Write the store as one HTML page: search, graph, review queue and timeline
///
/// The page works offline. It holds the text of every entry, and under each flag the diff of what
/// changed, but no secret and no code that Git does not track.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata view --out store.html")]
pub struct Args {
    /// The file to write
    #[arg(long, short, value_name = "FILE.html")]
    out: PathBuf,
    /// Include the entries of mounted scopes
    #[arg(long)]
    with_mounts: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let published =
            publish(&session.context()?, &session.dir.join(self.out), self.with_mounts)?;
        for warning in &published.warnings {
            complain("warning", warning);
        }
        session.report(&published, |page, published| {
            page.line(format!(
                "{} {}: {}, {} KB.",
                if published.dry_run { "Would write" } else { "Wrote" },
                published.path,
                count(published.entries, "entry"),
                published.bytes.div_ceil(1000),
            ));
        })
    }
}
