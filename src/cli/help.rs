//! The lists of commands in `strata -h` and `strata --help`. Clap can only list them all under one heading.

use std::fmt::Write;

use clap::Command;

/// A heading with its commands.
type Group = (&'static str, &'static [&'static str]);

/// What `-h` and a bare `strata` show: the README's three jobs.
const JOBS: [Group; 3] = [
    ("Check my docs", &["audit"]),
    ("Keep my agent right", &["init", "brief", "inbox", "doctor"]),
    ("Keep what we know", &["adopt", "add", "search", "show", "suggest", "supersede", "review"]),
];

/// What `--help` adds. A test checks that no command is left out.
const THE_REST: [Group; 6] = [
    (
        "Change what is known",
        &["disprove", "amend", "settle", "reopen", "rename", "ingest", "channel"],
    ),
    ("Keep it true", &["why", "impact", "consolidate", "sweep", "lint", "watch"]),
    ("Look around", &["list", "history", "graph", "view", "export"]),
    ("Do more with agents", &["mcp", "skill", "attempt", "dream", "ledger", "selftest"]),
    ("Look after the store", &["hooks", "trust", "scope", "backup", "restore", "model", "embed"]),
    ("Editors and shells", &["lsp", "completions", "man", "schema"]),
];

/// Gives `strata` a short and a long help page, each with its commands in groups.
pub fn with_grouped_commands(strata: Command) -> Command {
    let (jobs, the_rest) = (listing(&strata, &JOBS), listing(&strata, &THE_REST));
    let header = strata.get_styles().get_header();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n\
         {{before-help}}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    // A template is the same for both pages, so the lists go in the slot that can differ.
    strata
        .help_template(template)
        .before_help(format!("{jobs}\n`strata --help` lists the other commands."))
        .before_long_help(format!("{jobs}\n{}", the_rest.trim_end()))
}

fn listing(strata: &Command, groups: &[Group]) -> String {
    let styles = strata.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let sections = groups.iter().map(|(heading, names)| {
        let mut section = format!("{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| strata.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(section, "  {literal}{name:<12}{literal:#} {about}");
        }
        section
    });
    Vec::from_iter(sections).join("\n")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let strata = crate::cli::Cli::command();
        let visible = strata.get_subcommands().filter(|command| !command.is_hide_set());
        for name in visible.map(Command::get_name) {
            let groups = JOBS.iter().chain(&THE_REST).filter(|(_, names)| names.contains(&name));
            assert_eq!(groups.count(), 1, "add `{name}` to one of the groups in help.rs");
        }
    }
}
