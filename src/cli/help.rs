//! The list of commands in `strata --help`. Clap can only list them all under one heading.

use std::fmt::Write;

use clap::Command;

/// Each heading with its commands. A test checks that none is left out.
const GROUPS: [(&str, &[&str]); 8] = [
    ("Every day", &["brief", "search", "add", "supersede", "review", "show"]),
    ("Start", &["audit", "init", "adopt", "hooks", "doctor"]),
    (
        "Change what is known",
        &["disprove", "amend", "settle", "reopen", "rename", "ingest", "channel"],
    ),
    ("Keep it true", &["why", "impact", "suggest", "consolidate", "sweep", "lint", "watch"]),
    ("Look around", &["list", "history", "graph", "view", "export"]),
    ("Work with agents", &["mcp", "inbox", "skill", "attempt", "dream", "ledger", "selftest"]),
    ("Look after the store", &["trust", "scope", "backup", "restore", "model", "embed"]),
    ("Editors and shells", &["lsp", "completions", "man", "schema"]),
];

/// Gives `strata` a help page with its commands in groups.
pub fn with_grouped_commands(strata: Command) -> Command {
    let styles = strata.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| strata.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:<12}{literal:#} {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    strata.help_template(template)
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
            let groups = GROUPS.iter().filter(|(_, names)| names.contains(&name)).count();
            assert_eq!(groups, 1, "add `{name}` to one of the groups in help.rs");
        }
    }
}
