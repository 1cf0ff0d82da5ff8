//! `strata brief`

use std::path::PathBuf;

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::Context;
use strata_ops::querying::brief::{self, Request};

use crate::cli::options::ClockOptions;
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// Write BRIEFING.md, which an agent reads before work
///
/// A briefing for a task, a path or another day is printed, and never written to the file.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata brief\n  strata brief --task 'retry failed charges' --for src/pay.rs --budget 4000"
)]
pub struct Args {
    /// Print it, and write no file
    #[arg(long)]
    stdout: bool,
    /// Write nothing, and exit 1 if the file is out of date
    #[arg(long, conflicts_with_all = ["stdout", "as_of", "known_at", "task", "paths"])]
    check: bool,
    /// Only what bears on this work, with its premises and its dead ends
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// Only what bears on this file or folder; repeat for several
    #[arg(long = "for", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// At most this many characters [default: 9500]
    #[arg(long, value_name = "CHARS")]
    budget: Option<usize>,
    #[command(flatten)]
    clock: ClockOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context_with(&[Format::Markdown])?;
        let paths = self
            .paths
            .iter()
            .map(|path| context.project.path_of(&session.dir, path))
            .collect::<Result<_>>()?;
        let request = Request {
            budget: self.budget,
            task: self.task,
            paths,
            as_of: self.clock.as_of,
            known_at: self.clock.known_at,
            ..Request::default()
        };
        let is_particular = request.as_of.or(request.known_at).is_some()
            || session.rev.is_some() && !self.check
            || request.task.is_some()
            || !request.paths.is_empty();
        if self.stdout || is_particular {
            let briefing = brief::brief(&context, &context.view()?, &request)?;
            return if session.format == Format::Json {
                session.report(&briefing, |_, _| {})
            } else {
                session.print(&briefing.text)
            };
        }
        session.refuse_rev()?;
        let context = Context { dry_run: context.dry_run || self.check, ..context };
        let filed = brief::file(&context, self.budget)?;
        session.report(&filed, |page, filed| {
            let (path, briefing) = (&filed.path, &filed.briefing);
            page.line(match filed.up_to_date {
                true => format!("{path} is up to date."),
                false if context.dry_run => {
                    format!("{path} is out of date: `strata brief` writes it.")
                }
                false => format!(
                    "Wrote {path}: {}, {} left out.",
                    count(briefing.entries.len(), "entry"),
                    briefing.omitted
                ),
            });
            page.notes(&filed.note);
        })?;
        Ok(Outcome::found_if(self.check && !filed.up_to_date))
    }
}
