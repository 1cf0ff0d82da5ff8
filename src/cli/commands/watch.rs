//! `strata watch`

use strata_core::error::{Error, Result};
use strata_core::model::prose::count;
use strata_ops::Context;
use strata_ops::querying::brief;
use strata_ops::store::Project;

use crate::cli::render::terminal::{self, Printout};
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};
use crate::watch::{DATE_CHECK, Interest, Wake, Watcher};

/// Rebuild BRIEFING.md on each commit, checkout and saved entry, until interrupted
#[derive(clap::Args)]
#[command(
    after_help = "With `--format json`, each rebuild is one line.\n\nExample:\n  strata watch"
)]
pub struct Args {}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.refuse_rev()?;
        let first = session.context()?;
        let (mut watcher, mut interest) = (Watcher::new(), Interest::of(&first.project, &[]));
        ctrlc::set_handler(watcher.stopper())
            .map_err(|cause| Error::new(format!("cannot catch Ctrl-C: {cause}")))?;
        Printout::default()
            .line(format!("Watching {}. Ctrl-C stops.", interest.store.display()))
            .print_aside();
        let today = || Context::new(first.project.clone(), session.today).today;
        loop {
            watcher.arm(&interest)?;
            let day = today();
            // A branch may lack the store, or a save may break the config for a moment.
            match rebuild(session, &first) {
                Ok(now) if now != interest => {
                    interest = now;
                    continue;
                }
                Ok(_) => {}
                Err(error) => terminal::complain("warning", &error),
            }
            loop {
                match watcher.wait(&interest, DATE_CHECK) {
                    Wake::Stopped => return Ok(Outcome::Fine),
                    Wake::TimedOut if today() == day => {}
                    _ => break,
                }
            }
        }
    }
}

/// Returns what the briefing now depends on.
fn rebuild(session: &Session, first: &Context) -> Result<Interest> {
    let context = Context::new(Project::open(&first.project.root)?, session.today);
    let context = Context { dry_run: session.dry_run, ..context };
    let filed = brief::file(&context, None)?;
    Printout::default().notes(&filed.note).print_aside();
    if !filed.up_to_date {
        let (entries, omitted) = (filed.briefing.entries.len(), filed.briefing.omitted);
        session.print(&match session.format {
            Format::Json => format!(
                "{}\n",
                serde_json::json!({"path": filed.path, "entries": entries, "omitted": omitted})
            ),
            _ => format!(
                "{} Rebuilt the briefing: {}.\n",
                chrono::Local::now().format("%T"),
                count(entries, "entry")
            ),
        })?;
    }
    let view = context.view()?;
    let anchored: Vec<String> = view.anchored_paths().chain(view.area_files()).collect();
    Ok(Interest::of(&context.project, &anchored))
}
