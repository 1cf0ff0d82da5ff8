//! `strata completions`

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use strata_core::error::Result;

use crate::cli::session::Format;
use crate::cli::{Cli, Outcome, Session, id_completion};

/// Print a script that completes commands, options and ids in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  strata completions bash > ~/.local/share/bash-completion/completions/strata
  strata completions fish > ~/.config/fish/completions/strata.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
    /// For the script: print the ids that the last of the words may be completed to
    #[arg(long, hide = true)]
    ids: bool,
    #[arg(last = true, hide = true, requires = "ids")]
    words: Vec<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        if self.ids {
            let ids = id_completion::candidates(self.shell, &self.words, &Cli::command());
            return session.print(&String::from_iter(ids.into_iter().map(|id| id + "\n")));
        }
        // The generator panics on a closed pipe, so it is given none.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "strata", &mut script);
        let script = String::from_utf8_lossy(&script);
        let script = id_completion::add_to_script(self.shell, &script, &Cli::command());
        match session.format {
            Format::Json => session
                .report(&json!({ "shell": self.shell.to_string(), "script": script }), |_, _| {}),
            _ => session.print(&script),
        }
    }
}
