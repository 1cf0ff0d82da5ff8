//! `strata export`

use std::path::PathBuf;

use strata_core::error::Result;
use strata_core::model::prose::{count, some_of};
use strata_ops::publishing::bundle::export_bundle;

use crate::cli::render::terminal::warn_of;
use crate::cli::{Outcome, Session};

/// Write the store as an Open Knowledge Format (OKF) bundle, for other tools to read
///
/// An entry is `stable` there only if it is settled, true today and not flagged. Exit status 1 means
/// that some entry could not be copied whole.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata export --out bundle")]
pub struct Args {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let exported = export_bundle(&session.context()?, &session.dir, &self.out)?;
        session.report(&exported, |page, exported| {
            page.line(format!(
                "Exported {} to {}.",
                count(exported.entries, "entry"),
                exported.path
            ));
            if !exported.not_copied.is_empty() {
                let files = count(exported.not_copied.len(), "file");
                let paths = some_of(&exported.not_copied, 10);
                page.line(format!("They link to {files} that the bundle does not hold: {paths}"));
            }
            page.dry_run(exported.dry_run);
        })?;
        Ok(warn_of("error", &exported.problems))
    }
}
