//! The command line: parse a request, call `ops`, render the result. A file for each command.

mod commands;
mod help;
mod id_completion;
mod logging;
mod manual;
mod options;
mod render;
mod session;
mod walk;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use strata_core::error::Result;

use self::commands::{
    add, adopt, amend, attempt, audit, backup, brief, bury, channel, completions, consolidate,
    doctor, dream, embed, explain, export, graph, history, hooks, inbox, ingest, init, ledger,
    lint, list, lsp, man, mcp, raise_status, rename, review, schema, scope, search, selftest, show,
    skill, suggest, sweep, trust, view, watch,
};
use self::render::terminal;
use self::session::{Outcome, Session};

/// Tells you when your docs, your agent's instructions or your team's notes have stopped being true
#[derive(Parser)]
#[command(name = "strata", bin_name = "strata", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    session: Session,
}

const AFTER_HELP: &str = "\
The loop: `brief` before work, `add` what you learn, `supersede` what has changed, `review` what that put in doubt.
Exit status: 0 fine, 1 it found something, 2 it could not do what was asked and changed nothing.

Examples:
  strata audit
  strata init --example
  strata review";

#[derive(Subcommand)]
enum Command {
    Audit(audit::Args),
    Init(init::Args),
    Adopt(adopt::Args),
    Add(add::Args),
    Supersede(bury::Supersede),
    Disprove(bury::Disprove),
    Settle(raise_status::Settle),
    Reopen(raise_status::Reopen),
    Amend(amend::Args),
    Rename(rename::Args),

    Review(review::Args),
    Why(explain::Why),
    Impact(explain::Impact),
    Suggest(suggest::Args),
    Sweep(sweep::Args),
    Lint(lint::Args),

    Consolidate(consolidate::Args),
    Inbox(inbox::Args),
    Mcp(mcp::Args),
    Scope(scope::Args),
    Skill(skill::Args),

    Brief(brief::Args),
    Search(search::Args),
    List(list::Args),
    Show(show::Args),
    History(history::Args),
    Watch(watch::Args),
    Hooks(hooks::Args),
    MergeDriver(hooks::MergeDriver),
    Doctor(doctor::Args),
    Selftest(selftest::Args),

    Attempt(attempt::Args),
    Dream(dream::Args),
    Ledger(ledger::Args),
    Model(embed::Model),
    Embed(embed::Embed),
    Graph(graph::Args),
    View(view::Args),
    Export(export::Args),

    Ingest(ingest::Args),
    #[command(subcommand)]
    Channel(channel::Args),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Trust(trust::Args),

    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(subcommand)]
    Schema(schema::Args),
}

impl Command {
    fn run(self, session: &Session) -> Result<Outcome> {
        match self {
            Self::Audit(args) => args.run(session),
            Self::Init(args) => args.run(session),
            Self::Adopt(args) => args.run(session),
            Self::Add(args) => args.run(session),
            Self::Supersede(args) => args.run(session),
            Self::Disprove(args) => args.run(session),
            Self::Settle(args) => args.run(session),
            Self::Reopen(args) => args.run(session),
            Self::Amend(args) => args.run(session),
            Self::Rename(args) => args.run(session),

            Self::Review(args) => args.run(session),
            Self::Why(args) => args.run(session),
            Self::Impact(args) => args.run(session),
            Self::Suggest(args) => args.run(session),
            Self::Sweep(args) => args.run(session),
            Self::Lint(args) => args.run(session),

            Self::Consolidate(args) => args.run(session),
            Self::Inbox(args) => args.run(session),
            Self::Mcp(args) => args.run(session),
            Self::Scope(args) => args.run(session),
            Self::Skill(args) => args.run(session),

            Self::Brief(args) => args.run(session),
            Self::Search(args) => args.run(session),
            Self::List(args) => args.run(session),
            Self::Show(args) => args.run(session),
            Self::History(args) => args.run(session),
            Self::Watch(args) => args.run(session),
            Self::Hooks(args) => args.run(session),
            Self::MergeDriver(args) => args.run(session),
            Self::Doctor(args) => args.run(session),
            Self::Selftest(args) => args.run(session),

            Self::Attempt(args) => args.run(session),
            Self::Dream(args) => args.run(session),
            Self::Ledger(args) => args.run(session),
            Self::Model(args) => args.run(session),
            Self::Embed(args) => args.run(session),
            Self::Graph(args) => args.run(session),
            Self::View(args) => args.run(session),
            Self::Export(args) => args.run(session),

            Self::Ingest(args) => args.run(session),
            Self::Channel(args) => args.run(session),
            Self::Backup(args) => args.run(session),
            Self::Restore(args) => args.run(session),
            Self::Trust(args) => args.run(session),

            Self::Lsp(args) => args.run(session),
            Self::Completions(args) => args.run(session),
            Self::Man(args) => args.run(session),
            Self::Schema(args) => args.run(session),
        }
    }
}

/// Runs the `strata` command with these arguments, the program's name first.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let matches = help::with_grouped_commands(Cli::command()).try_get_matches_from(arguments);
    let parsed = matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    let Cli { command, session } = match parsed {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    if let Err(error) = logging::start(session.verbose) {
        terminal::complain("warning", &error);
    }
    match command.run(&session) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Found) => ExitCode::from(1),
        Err(error) => {
            terminal::complain("error", &error);
            ExitCode::from(2)
        }
    }
}
