//! `strata hooks`, and the commands that Git itself calls

use std::path::PathBuf;

use strata_core::agent_files::Agent;
use strata_core::error::Result;
use strata_core::model::prose::{count, some_of};
use strata_ops::setup::hooks::{self, Hooked, driver};
use strata_ops::store::hooks::REFRESHES;

use super::agent_hook;
use crate::cli::render::terminal::{self, BOLD, COMMAND, DOUBT, Printout};
use crate::cli::{Outcome, Session};

/// Have Git check each commit, rebuild the briefing and merge judgments
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata hooks install")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add Strata's lines to the hooks, and set up the merge driver
    #[command(after_help = "Example:\n  strata hooks install")]
    Install,
    /// Take them out again, and leave every other line
    #[command(after_help = "Example:\n  strata hooks uninstall")]
    Uninstall,
    /// Answer one event of a coding agent, given as JSON on standard input; it never fails
    ///
    /// `strata init --agent CLIENT` has the agent run this. `[agents.hooks]` in strata.toml switches each part off.
    #[command(after_help = "Example:\n  strata hooks agent claude")]
    Agent {
        /// The agent that is calling
        #[arg(ignore_case = true)]
        #[arg(value_parser = super::init_agents::agent_parser())]
        client: Agent,
    },
    /// Audit the documents for an agent's hooks, which start this in the background
    #[command(hide = true)]
    Audit,
    /// Do what follows a commit, merge, checkout or rebase; it never fails
    #[command(after_help = "Example:\n  strata hooks run post-merge")]
    Run {
        /// The hook that is calling
        #[arg(value_parser = REFRESHES)]
        hook: String,
    },
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.refuse_rev()?;
        match self.action {
            Action::Install => {
                session.report(&hooks::install(&session.context()?)?, render_installed)
            }
            Action::Uninstall => {
                session.report(&hooks::uninstall(&session.context()?)?, |page, hooked| {
                    let verb = if hooked.dry_run { "Would take" } else { "Took" };
                    page.line(format!(
                        "{verb} Strata's lines out of {}.",
                        count(hooked.hooks.len(), "hook")
                    ));
                    render_shared(page, hooked);
                })
            }
            Action::Agent { client } => Ok(agent_hook::run(client, session)),
            Action::Audit => {
                strata_ops::audit::background::run(&session.dir).map(|()| Outcome::Fine)
            }
            Action::Run { hook } => {
                if let Err(error) = run_hook(session, &hook) {
                    terminal::complain("warning", &error);
                }
                Ok(Outcome::Fine)
            }
        }
    }
}

fn run_hook(session: &Session, hook: &str) -> Result<()> {
    let aftermath = hooks::after(&session.dir, hook, session.today, session.dry_run)?;
    if let Some(note) = &aftermath.typed_text {
        Printout::default().line(format!("strata: {note}.")).print_aside();
    }
    for note in &aftermath.skills {
        let mut page = Printout::default();
        page.line(format!("strata: {note}. Commit that too.")).print_aside();
    }
    if !aftermath.unswept.is_empty() {
        let ids = some_of(aftermath.unswept, 5);
        let mut page = Printout::default();
        page.put(DOUBT, format!("strata: in doubt and not stamped: {ids}. "));
        page.put(COMMAND, "strata review").line(" says why.").print_aside();
    }
    aftermath.warning.map_or(Ok(()), Err)
}

fn render_shared(page: &mut Printout, hooked: &Hooked) {
    if hooked.shared && !hooked.hooks.is_empty() {
        page.put(DOUBT, "That folder of hooks is shared with other repositories.").end();
    }
}

pub fn render_installed(page: &mut Printout, hooked: &Hooked) {
    if let Some(folder) = hooked.hooks.first().and_then(|hook| hook.parent()) {
        let here = std::env::current_dir().unwrap_or_default();
        let folder = folder.strip_prefix(here).unwrap_or(folder);
        let verb = if hooked.dry_run { "Would install" } else { "Installed" };
        page.line(format!(
            "{verb} {} in {}.",
            count(hooked.hooks.len(), "Git hook"),
            folder.display()
        ));
    } else if hooked.advice.is_empty() {
        page.line("The Git hooks are in place.");
    }
    render_shared(page, hooked);
    for (file, lines) in &hooked.advice {
        page.put(DOUBT, "Strata does not edit this hook or its manager's settings. Add to ")
            .put(BOLD, file)
            .line(":")
            .block("  ", &lines.join("\n"));
    }
}

/// Merge two versions of an entry into OURS; exit 1 on a conflict
#[derive(clap::Args)]
#[command(hide = true)]
pub struct MergeDriver {
    base: PathBuf,
    ours: PathBuf,
    theirs: PathBuf,
    /// The entry's own path, which says whose config applies
    #[arg(allow_hyphen_values = true)]
    path: PathBuf,
}

impl MergeDriver {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        driver::merge_entry(&session.dir, [&self.base, &self.ours, &self.theirs], &self.path)
            .map(Outcome::found_if)
    }
}
