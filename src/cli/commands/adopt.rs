//! `strata adopt`

use std::path::PathBuf;

use strata_core::agent_files::Agent;
use strata_core::error::{Error, Result};
use strata_core::model::CONFIG_FILE;
use strata_core::model::prose::{count, excerpt};
use strata_ops::setup::adopt::{Adopted, Request, adopt};
use strata_ops::setup::hooks;

use crate::cli::render::terminal::{self, BOLD, COMMAND, DIM, DOUBT, Printout};
use crate::cli::{Outcome, Session};

const MAX_UNSURE: usize = 40;

/// Use a folder of notes as the store, just as it is
///
/// This works out their conventions, and writes those to strata.toml. No note is changed. Running
/// it again adds what is new, and keeps the settings that you changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata adopt knowledge --dry-run")]
pub struct Args {
    /// The folder of notes, which may be `.`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also set up this coding agent, as `init --agent` does; repeat for several
    #[arg(long = "agent", value_name = "CLIENT", ignore_case = true, value_delimiter = ',')]
    #[arg(value_parser = super::init_agents::agent_parser())]
    agents: Vec<Agent>,
    /// Leave Git's hooks alone
    #[arg(long)]
    no_hooks: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.refuse_rev()?;
        session.allow(&[])?;
        if session.scope.is_some() {
            return Err(Error::new("`adopt` sets up this folder, and no mounted store")
                .help("name another folder with `-C`"));
        }
        let (written, context) = adopt(&Request {
            dir: &session.dir,
            folder: &self.folder,
            agents: &self.agents,
            today: session.today,
            dry_run: session.dry_run,
        })?;
        let mut hooked = None;
        if !self.no_hooks {
            match hooks::install_if_possible(&context) {
                Ok(installed) => hooked = Some(installed),
                Err(error) => terminal::complain("warning", &error),
            }
        }
        session.report_write(&written, |page, adopted| {
            render(page, adopted);
            hooked.iter().for_each(|hooked| super::hooks::render_installed(page, hooked));
            next_steps(page, adopted);
        })
    }
}

fn render(page: &mut Printout, adopted: &Adopted) {
    page.put(BOLD, format!("Read {} in {}/", count(adopted.entries, "note"), adopted.store));
    page.line(", and changed none.").end();
    page.put(BOLD, format!("Settings in {CONFIG_FILE}")).end();
    for inferred in &adopted.inference.inferred {
        let value = excerpt(&inferred.value.to_string().replace("\",\"", "\", \""), 80);
        page.line(format!("  {} = {value}", inferred.setting));
        page.put(DIM, format!("      {}", inferred.evidence)).end();
    }
    if !adopted.inference.unsure.is_empty() {
        page.end().put(DOUBT.bold(), "Unsure, so check these").end();
    }
    for unsure in adopted.inference.unsure.iter().take(MAX_UNSURE) {
        page.put(DOUBT, format!("  {}: ", unsure.setting)).line(&unsure.why);
    }
    if let Some(more @ 1..) = adopted.inference.unsure.len().checked_sub(MAX_UNSURE) {
        page.line(format!("  and {more} more, which `--format json` gives"));
    }
    page.end().unread(&adopted.unread);
}

fn next_steps(page: &mut Printout, adopted: &Adopted) {
    if adopted.with_errors > 0 {
        page.put(COMMAND, "`strata lint`");
        page.line(format!(" shows the errors in {}.", count(adopted.with_errors, "note")));
    }
    if adopted.flagged > 0 {
        page.put(COMMAND, "`strata review`");
        page.line(format!(" shows {} in need of review.", count(adopted.flagged, "note")));
    }
    page.put(COMMAND, "`strata brief --stdout`").line(" shows what an agent will read.");
    page.first_steps(&adopted.suggestions);
}
