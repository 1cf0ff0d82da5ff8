//! The manual, made from the argument parser so that the two cannot disagree.

#[cfg(test)]
mod examples;
#[cfg(test)]
mod generated;
mod man;
#[cfg(test)]
mod markdown;

use clap::{Command, CommandFactory};
pub use man::man_page;

/// `strata` and each command that its help lists, a group before its members.
pub fn commands() -> Vec<Command> {
    fn with_members(command: &Command) -> Vec<Command> {
        let members = command.get_subcommands().filter(|member| !member.is_hide_set());
        [command.clone()].into_iter().chain(members.flat_map(with_members)).collect()
    }
    let mut root = super::Cli::command().disable_help_subcommand(true);
    root.build();
    with_members(&root)
}

/// The end of a command's help: any notes, then its examples under `Example:` or `Examples:`.
struct AfterHelp {
    notes: String,
    examples: Vec<String>,
}

impl AfterHelp {
    fn of(command: &Command) -> Self {
        let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let mut lines = text.lines();
        let notes: Vec<_> =
            lines.by_ref().take_while(|line| !matches!(*line, "Example:" | "Examples:")).collect();
        Self {
            notes: notes.join("\n").trim().into(),
            examples: lines.map(|line| line.trim().into()).collect(),
        }
    }
}
