//! `strata man`

use std::path::PathBuf;

use serde_json::json;
use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::store::export;

use crate::cli::{Outcome, Session, manual};

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The folder to write them in
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        let (folder, mut pages) = (session.absolute(&self.out), Vec::new());
        for command in manual::commands() {
            let (name, roff) = manual::man_page(&command)?;
            if !session.dry_run {
                export(&folder.join(&name), &roff)?;
            }
            pages.push(name);
        }
        let result =
            json!({ "path": folder.to_string_lossy(), "pages": pages, "dry_run": session.dry_run });
        session.report(&result, |page, _| {
            let verb = if session.dry_run { "Would write" } else { "Wrote" };
            page.line(format!("{verb} {} in {}.", count(pages.len(), "page"), folder.display()));
        })
    }
}
