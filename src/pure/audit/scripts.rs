//! The scripts and targets that a `package.json`, a Makefile or a justfile offers.

use std::collections::BTreeMap;

use super::paths::file_name;
use crate::pure::mentions::Runner;

/// What runs the scripts of the file at `path`, if it is a file of scripts.
pub fn runner_of(path: &str) -> Option<Runner> {
    match file_name(path) {
        "package.json" => Some(Runner::Package),
        "Makefile" | "makefile" | "GNUmakefile" => Some(Runner::Make),
        "justfile" | "Justfile" | ".justfile" => Some(Runner::Just),
        name if name.ends_with(".mk") || name.starts_with("Makefile.") => Some(Runner::Make),
        name if name.ends_with(".just") => Some(Runner::Just),
        _ => None,
    }
}

/// Each script's name, and the commands that it runs.
pub fn scripts(runner: Runner, text: &str) -> BTreeMap<String, String> {
    match runner {
        Runner::Package => package_table(text, &["scripts"]),
        Runner::Make | Runner::Just => rules(runner, text),
    }
}

/// All the names that the runner accepts. Besides scripts, pnpm, Yarn and Bun run a dependency's program.
pub fn runnable(runner: Runner, text: &str) -> Vec<String> {
    let table = match runner {
        Runner::Package => package_table(text, &["scripts", "dependencies", "devDependencies"]),
        Runner::Make | Runner::Just => rules(runner, text),
    };
    table.into_keys().collect()
}

/// Whether `name` is `offered`, or fits it as `test-unit` fits make's pattern `test-%`.
pub fn fits(offered: &str, name: &str) -> bool {
    match offered.split_once('%') {
        Some(("", "")) | None => offered == name,
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
    }
}

/// The script of `new` that is the only newcomer to run just what `name` ran in `old`.
pub fn new_name(runner: Runner, name: &str, old: &str, new: &str) -> Option<String> {
    let (before, after) = (scripts(runner, old), scripts(runner, new));
    let commands = before.get(name).filter(|commands| !commands.is_empty())?;
    let mut newcomers =
        after.iter().filter(|(other, runs)| *runs == commands && !before.contains_key(*other));
    let (only, _) = newcomers.next()?;
    newcomers.next().is_none().then(|| only.clone())
}

fn package_table(text: &str, keys: &[&str]) -> BTreeMap<String, String> {
    let package: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let mut table = BTreeMap::new();
    for key in keys {
        for (name, value) in package[key].as_object().into_iter().flatten() {
            table.insert(name.clone(), value.as_str().unwrap_or_default().to_owned());
        }
    }
    table
}

fn rules(runner: Runner, text: &str) -> BTreeMap<String, String> {
    let mut rules: BTreeMap<String, String> = BTreeMap::new();
    let mut open = Vec::new();
    for line in text.lines() {
        if line.starts_with([' ', '\t']) {
            for name in &open {
                rules.entry(String::from(*name)).or_default().push_str(line.trim());
            }
        } else if !line.is_empty() && !line.starts_with('#') {
            open = targets(runner, line);
            for name in &open {
                rules.entry(String::from(*name)).or_default();
            }
        }
    }
    rules
}

/// The targets that an unindented line starts a rule for.
fn targets(runner: Runner, line: &str) -> Vec<&str> {
    let Some((left, right)) = line.split_once(':') else { return Vec::new() };
    let is_assignment = right.trim_start_matches(':').starts_with('=');
    let mut words = left.trim_start_matches('@').split_whitespace();
    match runner {
        Runner::Just if left.starts_with("alias ") => words.nth(1).into_iter().collect(),
        _ if is_assignment => Vec::new(),
        // The other words are the recipe's parameters.
        Runner::Just => words.next().into_iter().collect(),
        _ if left.contains('=') => Vec::new(),
        _ => words.collect(),
    }
}
