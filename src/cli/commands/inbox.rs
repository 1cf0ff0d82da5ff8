//! `strata inbox`

use std::path::PathBuf;

use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, excerpt, some_of};
use strata_ops::proposals::inbox::{self, Accepted, Chosen, IfStale, Inbox, Listed};

use crate::cli::options::read_text;
use crate::cli::render::terminal::{BOLD, COMMAND, DIM, GOOD, PLAIN, Printout, warn_of};
use crate::cli::walk::{Proposals, walk};
use crate::cli::{Outcome, Session};

const MAX_BATCH_BYTES: usize = 2 << 20;

/// List, accept or dismiss the writes that agents proposed while nobody was there
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata inbox\n  strata inbox accept --all")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// In a terminal, accept or dismiss each proposal in turn, with one key
    #[arg(long, short = 'i')]
    interactive: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Carry out proposals, oldest first, and all of them or none
    #[command(after_help = "Example:\n  strata inbox accept --all")]
    Accept {
        #[command(flatten)]
        which: ProposalOptions,
        /// Even if an entry or some code that a proposal concerns has changed since it was made
        #[arg(long)]
        stale: bool,
    },
    /// Delete proposals
    #[command(after_help = "Example:\n  strata inbox dismiss --all")]
    Dismiss {
        #[command(flatten)]
        which: ProposalOptions,
    },
    /// Check a batch of writes, and put them in the inbox
    ///
    /// The batch is a JSON list, or one object on each line. An object has the arguments of the MCP
    /// tool `remember`, or a `verb` that names another tool, such as `amend`, and that tool's.
    #[command(after_help = "Example:\n  strata inbox propose claims.json --by claude")]
    Propose {
        /// The batch, or `-` for standard input
        file: PathBuf,
        /// The agent that proposes them
        #[arg(long, value_name = "NAME", default_value = "cli")]
        by: String,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct ProposalOptions {
    /// Proposals, by the ids that `strata inbox` gives
    #[arg(value_name = "PROPOSAL")]
    ids: Vec<String>,
    /// Every proposal
    #[arg(long)]
    all: bool,
}

impl From<ProposalOptions> for Chosen {
    fn from(which: ProposalOptions) -> Self {
        if which.all { Self::All } else { Self::Ids(which.ids) }
    }
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        match self.action {
            None if self.interactive => walk(session, Proposals { session, context: &context }),
            Some(_) if self.interactive => {
                Err(Error::new("`--interactive` takes no other command")
                    .help("run `strata inbox --interactive` by itself"))
            }
            None => {
                let waiting = inbox::list(&context)?;
                session.report(&waiting, render_waiting)?;
                Ok(warn_of("error", &waiting.problems))
            }
            Some(Action::Accept { which, stale }) => {
                let if_stale = if stale { IfStale::Accept } else { IfStale::Refuse };
                let written = inbox::accept(&context, &which.into(), if_stale)?;
                session.report_write(&written, render_accepted)
            }
            Some(Action::Dismiss { which }) => {
                let dismissed = inbox::dismiss(&context, &which.into())?;
                warn_of("warning", &dismissed.problems);
                session.report(&dismissed, |page, dismissed| {
                    render_summaries(page, dismissed);
                    page.line(format!(
                        "Dismissed {}.",
                        count(dismissed.proposals.len(), "proposal")
                    ))
                    .dry_run(dismissed.dry_run);
                })
            }
            Some(Action::Propose { file, by }) => {
                let writes = inbox::parse_batch(&read_text(session, &file, MAX_BATCH_BYTES)?)?;
                let added = inbox::add(&context, &writes, &excerpt(&by, 60))?;
                session.report(&added, |page, added| {
                    render_summaries(page, added);
                    let proposals = count(added.proposals.len(), "proposal");
                    page.put(
                        PLAIN,
                        format!("Put {proposals} in the inbox, for a person to review: "),
                    );
                    page.put(COMMAND, "strata inbox").end().dry_run(added.dry_run);
                })
            }
        }
    }
}

fn render_summaries(page: &mut Printout, inbox: &Inbox) {
    for proposal in &inbox.proposals {
        page.put(BOLD, &proposal.id).line(format!("  {}", proposal.summary));
    }
}

fn render_waiting(page: &mut Printout, inbox: &Inbox) {
    if inbox.proposals.is_empty() {
        page.put(GOOD, "No proposal is waiting.").end();
        return;
    }
    for proposal in &inbox.proposals {
        render_proposal(page, proposal);
        page.end();
    }
    page.put(PLAIN, format!("{} to decide: ", count(inbox.proposals.len(), "proposal")));
    page.put(COMMAND, "strata inbox accept").put(PLAIN, " or ");
    page.put(COMMAND, "strata inbox dismiss").line(", with their ids or --all.");
}

pub fn render_proposal(page: &mut Printout, proposal: &Listed) {
    page.put(BOLD, &proposal.id).line(format!("  {}", proposal.summary));
    let day = proposal.at.split('T').next().unwrap_or_default();
    page.put(DIM, "  proposed    ").line(format!("by {} on {day}", proposal.by));
    for (key, value) in proposal.write.details() {
        page.put(DIM, format!("  {key:<11} ")).line(value);
    }
    if let Some(body) = proposal.write.filing().and_then(|filing| filing.body.as_ref()) {
        page.block("  | ", body);
    }
}

pub fn render_accepted(page: &mut Printout, Accepted { accepted, remaining }: &Accepted) {
    for proposal in accepted {
        page.put(BOLD, &proposal.id).line(format!("  {}", proposal.summary));
        if !proposal.stale.is_empty() {
            page.put(DIM, "  accepted despite a change in ").line(some_of(&proposal.stale, 10));
        }
        let duplicates = proposal.result["near_duplicates"].as_array().into_iter().flatten();
        let duplicates = some_of(duplicates.filter_map(|claim| claim["id"].as_str()), 3);
        if !duplicates.is_empty() {
            page.put(DIM, "  it may be a duplicate of ").line(duplicates);
        }
    }
    page.line(format!("Accepted {}; {remaining} left.", count(accepted.len(), "proposal")));
}
