//! `strata trust`

use strata_core::error::Result;
use strata_core::model::Permission;
use strata_ops::common::trust::{revoke, trust};

use crate::cli::render::terminal::{DOUBT, Printout};
use crate::cli::walk::prompt::ask;
use crate::cli::{Outcome, Session};

/// Allow the commands and endpoints that this strata.toml names, as they are now
///
/// Until then, no setting runs a command, sends anything anywhere, or reads what did not come with
/// the clone. A setting that changes needs trust again. STRATA_TRUST=1 does the same for one process,
/// except in a CI job for a pull request.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata trust --dry-run\n  strata trust\n  strata trust --revoke"
)]
pub struct Args {
    /// Take back all trust in this project
    #[arg(long)]
    revoke: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.refuse_rev()?;
        let context = session.context()?;
        let trusted = if self.revoke { revoke(&context) } else { trust(&context) }?;
        session.report(&trusted, |page, trusted| {
            page.line(match trusted.allowed.is_empty() {
                true if self.revoke => "No setting of this project is trusted.",
                true => "No setting of this project needs trust.",
                false if trusted.dry_run => "This would allow:",
                false => "Allowed, for as long as each stays as it is:",
            });
            list(page, &trusted.allowed);
            page.dry_run(trusted.dry_run);
        })
    }
}

fn list(page: &mut Printout, permissions: &[Permission]) {
    for permission in permissions {
        page.line(format!("  {permission}"));
    }
}

/// Asks the person at the terminal about the settings that a command is about to use.
pub fn ask_for_trust(permissions: &[Permission]) -> bool {
    let mut page = Printout::default();
    page.put(DOUBT, "You have not trusted these settings of strata.toml:").end();
    list(&mut page, permissions);
    page.print_aside();
    let answer = ask("Allow them from now on [y/N]").unwrap_or_default();
    matches!(answer.to_lowercase().as_str(), "y" | "yes")
}
