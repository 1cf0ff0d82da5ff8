//! `strata lsp`

use strata_core::error::Result;

use crate::cli::{Outcome, Session};
use crate::lsp::serve;

/// Serve an editor: the Language Server Protocol over standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this. Each file is served from the store at or above its folder.

Example:
  strata lsp"
)]
pub struct Args {
    /// Changes nothing. Many editors pass it to every server.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        session.refuse_rev()?;
        serve(&session.dir, session.today)?;
        Ok(Outcome::Fine)
    }
}
