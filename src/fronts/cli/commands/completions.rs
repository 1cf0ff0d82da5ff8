//! `strata completions`

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::fronts::cli::session::Format;
use crate::fronts::cli::{Cli, Outcome, Session};
use crate::pure::error::Result;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  strata completions bash > ~/.local/share/bash-completion/completions/strata
  strata completions fish > ~/.config/fish/completions/strata.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        // The generator panics on a closed pipe, so it is given none.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "strata", &mut script);
        let script = String::from_utf8_lossy(&script);
        match session.format {
            Format::Json => session
                .report(&json!({ "shell": self.shell.to_string(), "script": script }), |_, _| {}),
            _ => session.print(&script),
        }
    }
}
