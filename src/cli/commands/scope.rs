//! `strata scope`

use std::path::PathBuf;

use strata_core::error::Result;
use strata_ops::setup::scope::{self, Listed, Readers};

use crate::cli::render::terminal::{BAD, BOLD, DIM, PLAIN, Printout};
use crate::cli::{Outcome, Session};

/// Mount shared stores, such as the host's and the fleet's, beside the project's own
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata scope add fleet ~/fleet-knowledge\n  strata --scope fleet list"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Mount a store: `host` and `fleet` for every project, any other name for this project alone
    #[command(after_help = "Example:\n  strata scope add fleet ~/fleet-knowledge")]
    Add {
        /// The name in `depends_on: [NAME:id]`
        name: String,
        /// The folder of the store's strata.toml
        path: PathBuf,
        /// For this project alone, whatever its name
        #[arg(long, conflicts_with = "everywhere")]
        here: bool,
        /// For every project on this machine, whatever its name
        #[arg(long)]
        everywhere: bool,
    },
    /// Show the scopes that this project reads, or outside a project all; exit 1 if one is gone
    #[command(after_help = "Example:\n  strata scope list")]
    List,
    /// Unmount a store for every project; its files stay
    #[command(after_help = "Example:\n  strata scope remove fleet")]
    Remove {
        /// The scope's name
        name: String,
    },
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        let verb = |done, planned| if session.dry_run { planned } else { done };
        match self.action {
            Action::Add { name, path, here, everywhere } => {
                let readers = match (here, everywhere) {
                    (true, _) => Readers::ThisProject,
                    (_, true) => Readers::EveryProject,
                    _ => Readers::Usual,
                };
                let added = scope::add(&session.dir, &name, &path, readers, session.dry_run)?;
                refresh_briefing(session);
                session.report(&added, |page, added| {
                    render(page.put(PLAIN, verb("Mounted ", "Would mount ")), added);
                    if !added.every_project {
                        page.line(
                            "Run this in each project that should read it, or add `--everywhere`.",
                        );
                    }
                })
            }
            Action::Remove { name } => {
                let removed = scope::remove(&name, session.dry_run)?;
                refresh_briefing(session);
                session.report(&removed, |page, removed| {
                    page.put(PLAIN, verb("Unmounted ", "Would unmount "))
                        .put(BOLD, &removed.name)
                        .end();
                })
            }
            Action::List => {
                let listing = scope::list(&session.dir)?;
                session.report(&listing, |page, listing| {
                    listing.scopes.iter().for_each(|listed| render(page, listed));
                    if listing.scopes.is_empty() {
                        page.line(
                            "No scope is mounted here: `strata scope add NAME PATH` mounts one.",
                        );
                    }
                })?;
                Ok(Outcome::found_if(listing.scopes.iter().any(|listed| listed.error.is_some())))
            }
        }
    }
}

/// A briefing shows the mounted stores too. These commands also work outside any project.
fn refresh_briefing(session: &Session) {
    if let Ok(context) = session.context_without_warnings(&[]) {
        context.refresh_briefing();
    }
}

fn render(page: &mut Printout, listed: &Listed) {
    let readers = if listed.every_project { "every project" } else { "chosen projects" };
    page.put(BOLD, &listed.name)
        .put(PLAIN, format!("  {}  ", listed.path.display()))
        .put(DIM, readers)
        .end();
    if let Some(error) = &listed.error {
        page.put(BAD, "  error: ").line(error);
    }
}
