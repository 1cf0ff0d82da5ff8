//! `strata mcp`

use strata_code::workdir::canonical;
use strata_core::error::Result;
use strata_core::model::CONFIG_FILE;

use crate::cli::{Outcome, Session};
use crate::mcp::{Options, Root, serve};

/// Serve the store to a coding agent: MCP over standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "`strata init --agent claude` tells an agent to start this.\n\nExample:\n  strata mcp --read-only"
)]
pub struct Args {
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
    /// Start even where there is no store yet, as a server for every project must
    #[arg(long)]
    anywhere: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if strata_ops::judging::is_inside_a_model() {
            return Ok(Outcome::Fine);
        }
        serve(Options {
            root: self.root(session)?,
            today: session.today,
            read_only: self.read_only,
            dry_run: session.dry_run,
        })?;
        Ok(Outcome::Fine)
    }

    /// A broken `strata.toml` does not stop the server. Each call names the fault until it is mended.
    fn root(&self, session: &Session) -> Result<Root> {
        session.allow(&[])?;
        let refusal = match session.context() {
            Ok(context) => return Ok(Root::Found(context.project.workdir.root)),
            Err(refusal) => refusal,
        };
        let Ok(here) = canonical(&session.dir) else { return Err(refusal) };
        match here.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file()) {
            _ if session.scope.is_some() || session.rev.is_some() => Err(refusal),
            Some(root) => Ok(Root::Found(root.to_owned())),
            None if self.anywhere => Ok(Root::Above(here)),
            None => Err(refusal),
        }
    }
}
