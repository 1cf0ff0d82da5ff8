//! `strata attempt`

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use strata_core::error::Result;
use strata_core::ledger::event::Share;
use strata_core::model::prose::{count, excerpt};
use strata_ops::ledger::attempt::{self, Ending, Overview, Task};
use strata_ops::ledger::session::judge;
use strata_ops::store::MAX_TRACE_BYTES;

use crate::cli::options::{JudgmentOptions, read_text};
use crate::cli::render::terminal::{BOLD, COMMAND, DIM, PLAIN, Printout, warn_of};
use crate::cli::{Outcome, Session};

/// Record a try at a task: what was retrieved for it, and how it ended
#[derive(clap::Args)]
#[command(after_help = "Example:
  strata attempt start --task 'Release a stuck order' --skill scripts
  strata attempt finish ATTEMPT --outcome 1 --trace fix.sh")]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Get a briefing for a task, and a ledger row for each entry in it
    #[command(after_help = "Example:\n  strata attempt start --task 'Release a stuck order'")]
    Start {
        /// What is to be done
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        task: String,
        /// The kind of work, which chooses the judge's prompt: scripts, code-review, support or your own
        #[arg(long, value_name = "NAME")]
        skill: Option<String>,
        /// The most characters that the briefing may take
        #[arg(long, value_name = "CHARS")]
        budget: Option<usize>,
    },
    /// Record the outcome, and the trace of what was done
    #[command(after_help = "Example:\n  strata attempt finish ATTEMPT --outcome 1 --trace fix.sh")]
    Finish {
        /// The id that `start` gave
        attempt: String,
        /// From 0, a failure, to 1, a success
        #[arg(long, value_name = "0..1", allow_negative_numbers = true)]
        outcome: Share,
        /// How sure the outcome is [default: 1]
        #[arg(long, value_name = "0..1", allow_negative_numbers = true)]
        confidence: Option<Share>,
        /// A script, a diff or a transcript; `-` is standard input. It stays out of Git
        #[arg(long, value_name = "FILE")]
        trace: Option<PathBuf>,
    },
    /// As the agent that made an attempt, say which entries it followed; the rest count as ignored
    #[command(after_help = "Example:\n  strata attempt judge ATTEMPT --followed retry-three-times")]
    Judge {
        /// The attempt, which need not be over
        attempt: String,
        /// The entries whose advice was acted on; leave it out if there were none
        #[arg(long, value_name = "IDS", value_delimiter = ',')]
        followed: Vec<String>,
        /// The agent's name
        #[arg(long, value_name = "NAME", default_value = "cli")]
        by: String,
    },
    /// Say whether an attempt followed an entry, whatever the models said
    #[command(
        after_help = "Example:\n  strata attempt verdict ATTEMPT retry-three-times --followed no --why 'It never retried'"
    )]
    Verdict {
        /// A finished attempt
        attempt: String,
        /// An entry that it retrieved
        entry: String,
        /// Whether it did what the entry says
        #[arg(long, required = true, value_name = "yes|no", action = clap::ArgAction::Set)]
        #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        followed: bool,
        #[command(flatten)]
        judgment: JudgmentOptions,
    },
    /// List the attempts, oldest first
    #[command(after_help = "Example:\n  strata attempt list")]
    List,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        match self.verb {
            Verb::Start { task, skill, budget } => {
                let task = Task { text: task, skill, budget };
                session.report(
                    &attempt::start(&context, &context.view()?, &task)?,
                    |page, started| {
                        let id = &started.attempt;
                        page.block("", &started.briefing)
                            .end()
                            .put(BOLD, format!("Attempt {id}"))
                            .end();
                        page.put(PLAIN, "  to search within it: ");
                        page.put(COMMAND, format!("strata search QUERY --attempt {id}")).end();
                        page.put(PLAIN, "  when it is over:     ");
                        let finish =
                            format!("strata attempt finish {id} --outcome 0..1 --trace FILE");
                        page.put(COMMAND, finish).end().dry_run(started.dry_run);
                    },
                )
            }
            Verb::Finish { attempt, outcome, confidence, trace } => {
                let trace = trace.map(|file| read_text(session, &file, MAX_TRACE_BYTES));
                let ending = Ending { outcome, confidence, trace: trace.transpose()? };
                let recorded = attempt::finish(&context, &attempt, &ending)?;
                warn_of("warning", &recorded.problems);
                session.report(&recorded, |page, recorded| {
                    page.attempt(&recorded.overview).line(if recorded.overview.has_trace {
                        "`strata dream` will find out which entries it followed."
                    } else {
                        "With no trace, only `strata attempt verdict` can say what it followed."
                    });
                    page.dry_run(recorded.dry_run);
                })
            }
            Verb::Judge { attempt, followed, by } => {
                let judged = judge(&context, &attempt, &followed, &by)?;
                session.report(&judged, |page, judged| {
                    let followed = count(judged.followed.len(), "entry");
                    page.line(format!("Attempt {} followed {followed}.", judged.attempt));
                    page.dry_run(judged.dry_run);
                })
            }
            Verb::Verdict { attempt, entry, followed, judgment } => {
                let recorded =
                    attempt::verdict(&context, &attempt, &entry, followed, &judgment.into())?;
                warn_of("warning", &recorded.problems);
                session.report(&recorded, |page, recorded| {
                    let did = if followed { "followed" } else { "did not follow" };
                    page.line(format!("Attempt {} {did} {entry}.", recorded.overview.attempt));
                    page.dry_run(recorded.dry_run);
                })
            }
            Verb::List => {
                let listing = attempt::list(&context)?;
                session.report(&listing, |page, listing| {
                    listing.attempts.iter().fold(page, Printout::attempt);
                })?;
                Ok(warn_of("error", &listing.problems))
            }
        }
    }
}

impl Printout {
    pub fn attempt(&mut self, attempt: &Overview) -> &mut Self {
        let state = match (attempt.outcome, attempt.ended) {
            (Some(outcome), _) => format!("outcome {outcome}"),
            (None, Some(_)) => "outcome unknown".into(),
            (None, None) => "open".into(),
        };
        self.put(BOLD, &attempt.attempt)
            .put(DIM, format!(" [{state}, {}] ", count(attempt.rows, "row")))
            .line(excerpt(attempt.task.as_deref().unwrap_or_default(), 100))
    }

    /// The latest of the attempts that followed an entry.
    pub fn followers(&mut self, attempts: &[Overview]) {
        if !attempts.is_empty() {
            self.end().put(BOLD, format!("Followed by {}", count(attempts.len(), "attempt"))).end();
        }
        for attempt in attempts.iter().rev().take(50) {
            self.put(PLAIN, "  ").attempt(attempt);
        }
    }
}
