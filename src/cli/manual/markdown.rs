//! The reference pages under `docs/`: commands, and lint rules.

use clap::{Arg, ArgAction, Command};
use strata_core::model::prose::one_line;
use strata_core::model::{Level, Rule};

use super::generated::REGENERATE;
use super::{AfterHelp, commands};

pub fn rules_page() -> String {
    let row = |rule: &Rule| {
        let level = match rule.default_level() {
            Level::Warn => "warn",
            level => level.name(),
        };
        format!("| `{}` | {level} | {} |\n", rule.name(), cell(rule.doc()))
    };
    let rows: String = Rule::ALL.iter().map(row).collect();
    page([
        title("Lint rules"),
        "`strata lint` exits 1 on an error, and with `--strict` on a warning too. \
         `strata.toml` can set any rule to `error`, `warn` or `off`:"
            .into(),
        "```toml\n[lint]\ndependency-cycle = \"warn\"\n```".into(),
        format!("| Rule | Default | What it finds |\n| --- | --- | --- |\n{rows}"),
    ])
}

pub fn commands_page() -> String {
    let all = commands();
    let (root, leaves) = (&all[0], all.iter().filter(|command| !command.has_subcommands()));
    let leaves: Vec<_> = leaves.collect();
    let shared = Shared::among(&leaves);
    let index: Vec<_> = leaves.iter().map(|command| link(name(command))).collect();
    let globals: Vec<_> = root.get_arguments().filter(|arg| arg.is_global_set()).map(row).collect();

    let mut blocks = vec![title("Commands"), index.join(" · ")];
    blocks.extend(AfterHelp::of(root).notes.lines().map(String::from));
    blocks.extend(["Every command takes these, and `--help`:".into(), table(&globals)]);
    blocks.extend(leaves.iter().flat_map(|command| section(command, &shared)));
    blocks.push("## Shared options".into());
    for group in &shared {
        blocks.extend([format!("### {}", group.heading()), table(&group.rows)]);
    }
    page(blocks)
}

/// Options that mean the same in each of several commands, and are told once.
struct Shared<'c> {
    commands: Vec<&'c str>,
    rows: Vec<String>,
}

impl<'c> Shared<'c> {
    fn among(commands: &[&'c Command]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let options = commands.iter().flat_map(|command| arguments(command));
        for option in options.filter(|arg| !arg.is_positional()).map(row) {
            let takers = commands.iter().filter(|it| arguments(it).any(|arg| row(arg) == option));
            let commands: Vec<_> = takers.map(|command| name(command)).collect();
            match groups.iter_mut().find(|group| group.commands == commands) {
                Some(group) if group.rows.contains(&option) => {}
                Some(group) => group.rows.push(option),
                None => groups.push(Self { commands, rows: vec![option] }),
            }
        }
        // A row or two is quicker to read in place than to look up.
        groups.retain(|group| group.commands.len() > 1 && group.rows.len() > 2);
        groups
    }

    fn heading(&self) -> String {
        format!("Options of {}", self.commands.join(", "))
    }
}

fn section(command: &Command, shared: &[Shared<'_>]) -> Vec<String> {
    let AfterHelp { notes, examples } = AfterHelp::of(command);
    let usage = command.clone().render_usage().to_string();
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
    let mut blocks = vec![
        format!("## {}", name(command)),
        format!("`{}`", one_line(usage.trim_start_matches("Usage:"))),
        Vec::from_iter(about.split("\n\n").chain([notes.as_str()]).filter_map(sentence)).join(" "),
    ];

    let mut own: Vec<_> = arguments(command).map(row).collect();
    for group in shared.iter().filter(|group| group.commands.contains(&name(command))) {
        own.retain(|row| !group.rows.contains(row));
        let options = arguments(command).filter(|arg| group.rows.contains(&row(arg)));
        let options = options.filter_map(Arg::get_long).map(|long| format!("`--{long}`"));
        let options = Vec::from_iter(options).join(" ");
        own.push(format!("| [Shared](#{}) | {options} |", anchor(&group.heading())));
    }
    blocks.extend((!own.is_empty()).then(|| table(&own)));
    blocks.push(format!("```sh\n{}\n```", examples.join("\n")));
    blocks
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    let is_help = |arg: &Arg| matches!(arg.get_action(), ArgAction::Help);
    command
        .get_arguments()
        .filter(move |it| !(it.is_global_set() || it.is_hide_set() || is_help(it)))
}

fn row(arg: &Arg) -> String {
    let mut meaning = one_line(&arg.get_help().unwrap_or_default().to_string());
    if arg.get_action().takes_values() {
        let values = arg.get_possible_values();
        if !values.is_empty() && !arg.is_hide_possible_values_set() {
            let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
            meaning += &format!(" [one of: {}]", names.join(", "));
        }
        if let ([default], false) = (arg.get_default_values(), arg.is_hide_default_value_set()) {
            meaning += &format!(" [default: {}]", default.display());
        }
    }
    if let Some(variable) = arg.get_env() {
        meaning += &format!(" [env: {}]", variable.display());
    }
    format!("| `{}` | {} |", cell(&arg.to_string()), cell(meaning.trim()))
}

/// Without `strata`.
fn name(command: &Command) -> &str {
    command.get_bin_name().unwrap_or_default().trim_start_matches("strata ")
}

fn sentence(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{}.", one_line(text).trim_end_matches('.')))
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn table(rows: &[String]) -> String {
    format!("| Argument | Meaning |\n| --- | --- |\n{}", rows.join("\n"))
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(',', "").replace(' ', "-")
}

fn link(heading: &str) -> String {
    format!("[{heading}](#{})", anchor(heading))
}

fn title(title: &str) -> String {
    format!("# {title}\n\n<!-- Generated from the code by `{REGENERATE}`. -->")
}

fn page(blocks: impl IntoIterator<Item = String>) -> String {
    format!("{}\n", Vec::from_iter(blocks).join("\n\n").trim_end())
}
