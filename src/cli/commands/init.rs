//! `strata init`

use include_dir::{Dir, include_dir};
use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, some_of};
use strata_core::model::{CONFIG_FILE, CommandLine, Config, ScopeName};
use strata_ops::audit::{Survey, survey};
use strata_ops::setup::hooks;
use strata_ops::setup::init::{self, Init, Initialised, SEEDING_SKILL};
use strata_ops::{Context, Written};

use crate::cli::render::terminal::{self, BOLD, COMMAND, PLAIN, Printout};
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

static EXAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/shop/knowledge");

/// Start a store in this project, and with `--agent` set up a coding agent
///
/// Running it again adds only what is missing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata init --store docs/knowledge")]
pub struct Args {
    /// The folder of entries, which may already have notes in it [default: knowledge]
    #[arg(long, value_name = "DIR")]
    store: Option<String>,
    /// Add the worked example: what a small online shop knows
    #[arg(long)]
    example: bool,
    /// Keep BRIEFING.md in Git, where it is otherwise ignored
    #[arg(long)]
    commit_briefing: bool,
    /// Leave Git's hooks alone
    #[arg(long)]
    no_hooks: bool,
    #[command(flatten)]
    wiring: super::init_agents::AgentOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.refuse_rev()?;
        if session.scope.as_ref().is_some_and(|scope| !ScopeName::same(scope, ScopeName::PROJECT)) {
            let ignored = Error::new("`init` sets up this folder, whatever `--scope` says");
            terminal::complain("warning", &ignored.help("to set up another, name it with `-C`"));
        }
        if self.wiring.undo {
            return self.wiring.unwire(session);
        }
        session.allow(&[])?;
        let request = Init {
            agents: self.wiring.agents,
            store: self.store,
            example: if self.example { strata_kit::files_in(&EXAMPLE) } else { Vec::new() },
            commit_briefing: self.commit_briefing,
        };
        let context = Context {
            dry_run: session.dry_run,
            ..init::context(&session.dir, &request, session.today)?
        };
        let written = init::init(&context, &request)?;
        let hooked = (!self.no_hooks).then(|| hooks::install_if_possible(&context));
        let hooked = hooked
            .and_then(|hooked| hooked.map_err(|error| terminal::complain("warning", &error)).ok());
        let is_first_run = written.changed.iter().any(|path| path == CONFIG_FILE);
        let wants_advice =
            is_first_run && written.result.entries == 0 && session.format == Format::Text;
        // The store is set up by now, so a repository that cannot be surveyed is no reason to fail.
        let surveyed = wants_advice
            .then(|| survey(&context.project.root, &context.project.config.store).ok())
            .flatten()
            .flatten();
        session.report_write(&written, |page, _| {
            render(page, &written, &context.project.config, self.example);
            hooked.iter().for_each(|hooked| super::hooks::render_installed(page, hooked));
            if wants_advice {
                render_next_steps(page, &surveyed.unwrap_or_default(), &context.project.config);
            }
        })
    }
}

fn render(page: &mut Printout, written: &Written<Initialised>, config: &Config, is_example: bool) {
    let (made, added) = (&written.result, &written.changed);
    let state = if added.is_empty() { "already set up" } else { "ready" };
    let store = if made.store.is_empty() { "." } else { &made.store };
    page.put(BOLD, format!("The store is {state} in {store}/"))
        .line(format!(", with {}.", count(made.entries, "entry")));
    let is_new = added.iter().any(|path| path == CONFIG_FILE);
    let guide = config.in_store("README.md");
    if added.contains(&guide) {
        page.put(COMMAND, guide).line(" teaches the loop: briefing, work, filing, consolidation.");
    } else if is_new {
        page.line("The store's README was kept as it is. A README is never an entry.");
    }
    if made.entries > 0 && !is_example && is_new {
        page.put(PLAIN, "Added the kit, in hidden folders there. Next, ");
        page.put(COMMAND, CommandLine::strata("adopt").operand(store));
        page.line(" works out how your notes give their status and dates.");
    }
}

/// What the repository has written down already, and three things to do with an empty store.
fn render_next_steps(page: &mut Printout, survey: &Survey, config: &Config) {
    let mut found = Vec::new();
    if !survey.instruction_files.is_empty() {
        found.push(format!("instructions for agents ({})", some_of(&survey.instruction_files, 2)));
    }
    if survey.decision_records > 0 {
        found.push(count(survey.decision_records, "decision record"));
    }
    if survey.documents > 0 {
        found.push(count(survey.documents, "document"));
    }
    page.end();
    if !found.is_empty() {
        page.put(PLAIN, format!("Found {}. ", found.join(", ")));
    }
    page.put(BOLD, "Next:").end();

    let mut steps = Vec::new();
    let audit = CommandLine::strata("audit");
    match survey.findings {
        None if !found.is_empty() => {
            steps.push((audit, "checks them against the code.".to_owned()))
        }
        None | Some(0) => {}
        Some(findings) => {
            let places = count(findings, "place");
            steps.push((audit, format!("shows {places} where they name something that is gone.")));
        }
    }
    if let Some(folder) = &survey.decision_folder {
        let ingest = CommandLine::strata("ingest adr").operand(folder).flag("--save");
        steps.push((ingest, "files the decision records, and saves the source.".to_owned()));
    }
    for (command, effect) in &steps {
        page.put(PLAIN, "  ").put(COMMAND, command).line(format!(" {effect}"));
    }
    page.put(PLAIN, "  Ask your agent to follow ").put(COMMAND, config.in_store(SEEDING_SKILL));
    page.line(". It proposes the first claims for you to confirm.");
    if steps.is_empty() {
        page.put(PLAIN, "  ")
            .put(COMMAND, "strata inbox")
            .line(" lists them, and accepts them as one batch.");
    }
    if steps.len() < 2 {
        page.put(PLAIN, "  ").put(COMMAND, "strata brief --stdout");
        page.line(" then shows what agents read before they work.");
    }
}
