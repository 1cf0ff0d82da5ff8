//! `strata init`

use crate::fronts::cli::render::terminal::{self, BOLD, COMMAND, Printout};
use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::count;
use crate::pure::model::{CONFIG_FILE, Config, ScopeName};
use crate::world::ops::setup::hooks;
use crate::world::ops::setup::init::{self, Init, Initialised};
use crate::world::ops::{Context, Written};

/// Start a store in this project; running it again adds only what is missing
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
            example: self.example,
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
        session.report_write(&written, |page, _| {
            render(page, &written, &context.project.config, request.example);
            hooked.iter().for_each(|hooked| super::hooks::render_installed(page, hooked));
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
        page.line(
            "Added the kit, in hidden folders there. \
             Next, map your notes' words in strata.toml and run `strata lint`.",
        );
    }
}
