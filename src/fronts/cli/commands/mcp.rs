//! `strata mcp`

use crate::fronts::cli::{Outcome, Session};
use crate::fronts::mcp::{Options, serve};
use crate::pure::error::Result;

/// Serve the store to a coding agent: MCP over standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "`strata init --agent claude` tells an agent to start this.\n\nExample:\n  strata mcp --read-only"
)]
pub struct Args {
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let root = session.context()?.project.root;
        serve(Options {
            root,
            today: session.today,
            read_only: self.read_only,
            dry_run: session.dry_run,
        })?;
        Ok(Outcome::Fine)
    }
}
