//! `strata doctor`

use strata_core::error::Result;
use strata_ops::setup::doctor::{Health, doctor};

use crate::cli::render::terminal::{BAD, BOLD, COMMAND, DOUBT, GOOD};
use crate::cli::{Outcome, Session};

/// Check the store and its set-up, and give the remedy for each problem
///
/// It checks the config, the store, its anchors, the cache, Git's hooks, the merge driver and the
/// agents' files, and exits 1 if something does not work.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata doctor")]
pub struct Args {}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        session.refuse_rev()?;
        let examined = doctor(&session.dir, session.today);
        session.report(&examined, |page, examined| {
            for check in &examined.checks {
                match check.status {
                    Health::Ok => page.put(GOOD, "ok       "),
                    Health::Warning => page.put(DOUBT, "warning  "),
                    Health::Error => page.put(BAD, "error    "),
                };
                page.put(BOLD, format!("{:<10}", check.check)).line(&check.message);
                if let Some(help) = &check.help {
                    page.put(COMMAND, format!("{:19}{help}", "")).end();
                }
            }
        })?;
        Ok(Outcome::found_if(examined.checks.iter().any(|check| check.status == Health::Error)))
    }
}
