//! `strata channel`

use std::io::IsTerminal;

use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, some_of};
use strata_ops::Context;
use strata_ops::ingest::channel::{Wiped, list, wipe};

use super::ingest::progress_printer;
use crate::cli::render::terminal::{BOLD, DIM, PLAIN, Printout};
use crate::cli::{Outcome, Session};

/// List what each source has brought in, or undo one
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  strata channel list")]
pub enum Args {
    /// Each channel, with what it has filed
    #[command(after_help = "Example:\n  strata channel list")]
    List,
    /// Remove what a channel made, and flag what was built on it
    #[command(after_help = "Example:\n  strata channel wipe chat --yes")]
    Wipe {
        /// The channel
        name: String,
        /// Do not stop to show the plan
        #[arg(long, short)]
        yes: bool,
    },
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let Self::Wipe { name, yes } = self else { return show(session) };
        let context = session.context()?;
        if !yes && !context.dry_run {
            let plan =
                wipe(&Context { dry_run: true, ..context.clone() }, &name, &progress_printer())?;
            session.report(&plan, |page, plan| {
                tell(page, &plan.result, true);
                page.counted(BOLD, "Would flag", &plan.newly_flagged, 10);
            })?;
            if !is_confirmed() {
                return Err(
                    Error::new("nothing was wiped").help("to carry out this plan, add --yes")
                );
            }
        }
        let written = wipe(&context, &name, &progress_printer())?;
        session.report_write(&written, |page, wiped| tell(page, wiped, context.dry_run))
    }
}

fn show(session: &Session) -> Result<Outcome> {
    session.report(&list(&session.view()?), |page, listed| {
        for channel in &listed.channels {
            let types =
                some_of(channel.types.iter().map(|(kind, number)| count(*number, kind)), 10);
            page.put(BOLD, &channel.name)
                .put(PLAIN, format!(": {}", if types.is_empty() { "nothing yet" } else { &types }));
            page.put(
                DIM,
                channel.last_filed.map(|day| format!("; last filed {day}")).unwrap_or_default(),
            );
            page.put(DIM, if channel.kind.is_some() { "" } else { "; not in strata.toml" }).end();
        }
        if listed.channels.is_empty() {
            page.line("No channels. Start one with `strata ingest`.");
        }
    })
}

fn is_confirmed() -> bool {
    if !std::io::stdin().is_terminal() {
        return false;
    }
    Printout::default().put(BOLD, "Wipe it? [y/N] ").print_aside();
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).is_ok()
        && matches!(&*answer.trim().to_lowercase(), "y" | "yes")
}

fn tell(page: &mut Printout, wiped: &Wiped, is_plan: bool) {
    let verbs = if is_plan {
        ["Would remove", "Would keep", "Would restore"]
    } else {
        ["Removed", "Kept", "Restored"]
    };
    for (verb, ids) in verbs.into_iter().zip([&wiped.removed, &wiped.kept, &wiped.restored]) {
        page.counted(BOLD, verb, ids, 10);
    }
    if wiped.removed.is_empty() {
        page.line(format!("The channel {} has nothing to remove.", wiped.channel));
    }
}
