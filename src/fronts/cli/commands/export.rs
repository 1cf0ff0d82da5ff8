//! `strata export`

use std::path::PathBuf;

use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::Result;
use crate::pure::model::prose::count;
use crate::world::ops::publishing::bundle::export_bundle;

/// Write the store as an Open Knowledge Format (OKF) bundle, for other tools to read
///
/// An entry is `stable` there only if it is settled, true today and not flagged.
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
            page.dry_run(exported.dry_run);
        })
    }
}
