//! `strata skill`

use strata_core::error::Result;
use strata_core::model::CommandLine;
use strata_core::model::prose::count;
use strata_ops::skills::{build, prove};

use crate::cli::render::terminal::{BOLD, COMMAND, PLAIN};
use crate::cli::{Outcome, Session};

/// Prove a procedure twice, then build it into an Agent Skill
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata skill prove rehearse-a-sale --evidence 'CI run 4812'\n  strata skill build"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Record a successful use of a procedure, as it now reads
    #[command(
        after_help = "Example:\n  strata skill prove rehearse-a-sale --evidence 'CI run 4812'"
    )]
    Prove {
        /// The procedure
        id: String,
        /// What showed that it worked, such as a CI run or a commit; each proof needs its own
        #[arg(long, allow_hyphen_values = true)]
        evidence: String,
        /// Who used it [default: Git's user]
        #[arg(long, value_name = "NAME")]
        by: Option<String>,
    },
    /// Write a SKILL.md for procedures with two proofs; one that was edited by hand is left alone
    #[command(after_help = "Example:\n  strata skill build rehearse-a-sale")]
    Build {
        /// Only these [default: each that is ready]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
    },
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        match self.action {
            Action::Prove { id, evidence, by } => {
                session.report_write(&prove(&context, &id, &evidence, by)?, |page, proved| {
                    let proofs = count(proved.proofs, "proof");
                    page.put(BOLD, &proved.id)
                        .line(format!(" has {proofs}; a skill needs {}.", proved.needed));
                    if proved.ready {
                        page.put(COMMAND, CommandLine::strata("skill build").operand(&proved.id))
                            .end();
                    }
                })
            }
            Action::Build { ids } => {
                let written = build(&context, &ids)?;
                session.report_write(&written, |page, skills| {
                    for skill in &skills.built {
                        page.put(PLAIN, "Built ").put(BOLD, &skill.id).line(format!(" as {}", skill.path));
                    }
                    if skills.built.is_empty() && written.skipped.is_empty() {
                        page.line("No procedure is ready: each needs two proofs of its present text, and no flag.");
                    }
                })
            }
        }
    }
}
