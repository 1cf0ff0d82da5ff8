//! `strata dream`

use std::io::IsTerminal;

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::judging::DEFAULT_BUDGET;
use strata_ops::ledger::dream::{Dream, Dreamt, dream};

use crate::cli::options::choice_of_judge;
use crate::cli::render::terminal::{DOUBT, Printout, progress, warn_of};
use crate::cli::{Outcome, Session};

/// Ask the models which retrieved entries each finished attempt followed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata dream --judge ./ask-model.sh")]
pub struct Args {
    /// Only these attempts
    attempts: Vec<String>,
    /// `claude`, `codex`, or a command that reads a prompt and prints {"followed": true|false, "why":
    /// "…"} [default: STRATA_JUDGE, else the [judge] of strata.toml]
    #[arg(long, value_name = "WHO", num_args = 0..=1)]
    judge: Option<String>,
    /// The most tokens to send to the judge
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    budget: usize,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let judge = choice_of_judge(self.judge, self.budget, session);
        let request = Dream { attempts: self.attempts, judge };
        let dreamt = dream(&session.context()?, &request, |attempt| {
            if std::io::stderr().is_terminal() {
                progress(attempt);
            }
        })?;
        Printout::default().notes(&dreamt.notes).print_aside();
        session.report(&dreamt, render)?;
        Ok(warn_of("error", &dreamt.problems))
    }
}

fn render(page: &mut Printout, dreamt: &Dreamt) {
    if dreamt.judge.is_none() && dreamt.encoder.is_none() {
        page.put(DOUBT, "With no judge and no embedding model, nothing can be computed.").end();
    }
    if let Some(judge) = &dreamt.judge {
        page.line(format!("Judged {} with {judge}.", count(dreamt.judged, "row")));
    }
    if dreamt.encoder.is_some() {
        page.line(format!("Took the cosine of {}.", count(dreamt.embedded, "row")));
    }
    let left = [
        (dreamt.pending, "still to do"),
        (dreamt.unfinished, "of attempts that are not finished"),
        (dreamt.without_trace, "with no trace on this machine"),
        (dreamt.entry_changed, "whose entry has changed since it was retrieved"),
        (dreamt.disputed, "where the signals disagree: `strata ledger` lists them"),
    ];
    for (rows, which) in left.into_iter().filter(|(rows, _)| *rows > 0) {
        page.line(format!("  {} {which}", count(rows, "row")));
    }
    page.dry_run(dreamt.dry_run);
}
