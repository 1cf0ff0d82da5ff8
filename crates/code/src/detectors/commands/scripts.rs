//! The scripts and targets that a `package.json`, a Makefile or a justfile offers.

use std::collections::BTreeMap;

use strata_core::text::paths::file_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runner {
    /// npm, pnpm, Yarn or Bun.
    Package,
    Make,
    Just,
}

impl Runner {
    /// What runs the scripts of the file at `path`, if it is a file of scripts.
    pub fn of(path: &str) -> Option<Self> {
        match file_name(path) {
            "package.json" => Some(Self::Package),
            "Makefile" | "makefile" | "GNUmakefile" => Some(Self::Make),
            "justfile" | "Justfile" | ".justfile" => Some(Self::Just),
            name if name.ends_with(".mk") || name.starts_with("Makefile.") => Some(Self::Make),
            name if name.ends_with(".just") => Some(Self::Just),
            _ => None,
        }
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
    // A rule for `%` that does not pass the name on is only there to swallow arguments.
    let passes_it_on = |runs: &str| ["%", "$@", "$*"].iter().any(|it| runs.contains(it));
    table
        .into_iter()
        .filter(|(name, runs)| name != "%" || passes_it_on(runs))
        .map(|it| it.0)
        .collect()
}

/// Whether `name` is `offered`, or fits it as `test-unit` fits make's pattern `test-%`.
pub fn fits(offered: &str, name: &str) -> bool {
    match offered.split_once('%') {
        None => offered == name,
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
    }
}

/// The script of `new` that is the only newcomer to run just what `name` ran in `old`.
pub fn new_name(runner: Runner, name: &str, old: &str, new: &str) -> Option<String> {
    let (before, after) = (scripts(runner, old), scripts(runner, new));
    let commands = before.get(name).filter(|commands| !commands.trim().is_empty())?;
    let mut newcomers =
        after.iter().filter(|(other, runs)| *runs == commands && !before.contains_key(*other));
    let (only, _) = newcomers.next()?;
    newcomers.next().is_none().then(|| only.clone())
}

/// Whether running `new_name` in `new` does all that running `name` did in `old`, and no more.
pub fn runs_the_same(runner: Runner, name: &str, old: &str, new_name: &str, new: &str) -> bool {
    let (before, after) = (scripts(runner, old), scripts(runner, new));
    // A package manager also runs the scripts that are named after this one.
    let is_same =
        |part| before.get(&format!("{part}{name}")) == after.get(&format!("{part}{new_name}"));
    let uses_its_name = |runs: &String| runs.contains("$@") || runs.contains("npm_lifecycle_event");
    ["pre", "", "post"].into_iter().all(is_same)
        && !before.get(name).is_some_and(uses_its_name)
        && (runner == Runner::Package || variables(old).eq(variables(new)))
}

/// The lines of a Makefile or a justfile that set something which its recipes may use.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| line.contains('=') && !line.starts_with([' ', '\t', '#']))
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
                rules.entry(String::from(*name)).or_default().extend(["\n", line.trim()]);
            }
        } else if !line.is_empty() && !line.starts_with('#') {
            open = targets(runner, line);
            // What it needs first is part of what it runs, and so are a recipe's parameters.
            let after_names = match runner {
                Runner::Just => line.split_at(line.find([' ', ':']).unwrap_or(0)).1,
                _ => line.split_once(':').map_or("", |(_, needs)| needs),
            };
            let needs = after_names.split('#').next().unwrap_or_default().trim_matches([' ', ':']);
            for name in &open {
                rules.entry(String::from(*name)).or_default().push_str(needs);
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
