//! Scripts of a `package.json`, make targets and just recipes. A name is its runner and the script,
//! as in "make lint".

pub(super) mod scripts;

use std::collections::BTreeSet;

use strata_core::syntax::text_of;
use strata_core::text::blocks::CodeFences;
use strata_core::text::paths::{file_name, folder_of, folders_above};

use self::scripts::Runner;
use super::paths::has_file_extension;
use super::{Detector, Ending, Example, Presence};
use crate::engine::{Claim, Declares, Engine};
use crate::history::certainty::File;
use crate::mentions::{Mention, Piece, Usage, Word, in_code};

/// Options of make, just and the package managers that are followed by a value.
const OPTIONS_WITH_VALUE: &[&str] =
    &["-C", "-F", "-f", "--cwd", "--dir", "--filter", "--prefix", "--workspace"];

/// Options of the package managers that run a script in other packages than the nearest.
const ELSEWHERE: &[&str] =
    &["-F", "-f", "-r", "-w", "-ws", "--dir", "--recursive", "--workspace", "--workspaces"];

/// Commands of pnpm, Yarn and Bun themselves, which work whether or not a script has the name.
const BUILT_IN: &[&str] = &[
    "add", "audit", "create", "dlx", "exec", "info", "init", "install", "link", "list", "outdated",
    "pack", "patch", "publish", "remove", "setup", "update", "upgrade", "version",
];

pub struct GoneCommand;

impl Detector for GoneCommand {
    fn kind(&self) -> &'static str {
        "gone-command"
    }

    fn summary(&self) -> &'static str {
        "A document runs a script or target that has since been removed."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "Run `npm run seed` and `make lint`, then `make test-unit` and `make love`.",
                before: &[
                    ("package.json", r#"{"scripts": {"seed": "x"}}"#),
                    ("Makefile", "lint test-unit:\n"),
                ],
                after: &[("package.json", "{}"), ("Makefile", "test-%:\n")],
                found: &["npm run seed", "make lint"],
            },
            Example {
                text: "Run `yarn shop` and `npm run shop`, then `yarn seed`.",
                before: &[("package.json", r#"{"scripts": {"shop": "a", "seed": "c"}}"#)],
                after: &[("package.json", r#"{"bin": {"shop": "a.js"}}"#)],
                found: &["npm run shop", "yarn seed"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        let Piece::Command(command) = piece else { return Vec::new() };
        let is_elsewhere =
            |(word, _): &Word<'_>| ELSEWHERE.contains(&word.split('=').next().unwrap_or_default());
        let usage = if command.iter().any(is_elsewhere) { Usage::Relative } else { Usage::Named };
        scripts_of(command).into_iter().map(|script| Mention { usage, ..script }).collect()
    }

    fn declarations(&self) -> Option<&dyn Declares> {
        Some(self)
    }

    /// A script of any package will do, unless the document's own package has lost it.
    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let mut offered = Vec::new();
        for file in engine.history.codebase.all_files() {
            let Some(runner) = Runner::of(&file.path) else { continue };
            let read = |bytes: &[u8]| scripts::runnable(runner, &text_of(bytes));
            offered.push((runner, file.path.as_str(), engine.history.learn(file, "scripts", read)));
        }
        let look_for = |claim: &Claim<'_>| {
            let (runner, script) = parts(claim.name());
            let files = offered.iter().filter(|(its_runner, ..)| *its_runner == runner);
            let has_it = |(_, _, all): &&(_, _, Vec<String>)| {
                all.iter().any(|one| scripts::fits(one, script))
            };
            let offering = Vec::from_iter(files.clone().filter(has_it).map(|(_, path, _)| *path));
            let Some(first) = offering.first() else { return Presence::Absent };
            let document = &claim.document.path;
            let is_above = |path: &str| folders_above(document).any(|it| it == folder_of(path));
            if let Some(path) = offering.iter().find(|path| is_above(path) || is_included(path)) {
                return Presence::In(path);
            }
            let above = files.map(|(_, path, _)| *path).filter(|path| is_above(path));
            let own = above.max_by_key(|path| (folder_of(path).len(), !is_included(path)));
            match own.filter(|_| claim.mention.usage != Usage::Relative) {
                Some(own) if ever_offered(engine, runner, own).contains(script) => {
                    Presence::AbsentFrom(own)
                }
                _ => Presence::In(first),
            }
        };
        claims.iter().map(look_for).collect()
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let mut fates = engine.follow(absent);
        for (claim, fate) in absent.iter().zip(&mut fates) {
            let (runner, script) = parts(claim.name());
            // Where no script has the name, Yarn, pnpm and Bun run a package's program that has it.
            let may_run_one = runner == Runner::Package && !claim.mention.text.starts_with("npm");
            fate.take_if(|_| may_run_one && engine.programs().contains(script));
            fate.take_if(|_| is_the_readers(runner, script, engine.text_of(claim.document)));
        }
        fates
    }
}

impl Declares for GoneCommand {
    fn word<'n>(&self, name: &'n str) -> &'n str {
        parts(name).1
    }

    fn can_be_handed_over(&self) -> bool {
        false
    }

    fn may_declare(&self, name: &str, path: &str) -> bool {
        Runner::of(path) == Some(parts(name).0)
    }

    fn declares(&self, name: &str, text: &str) -> bool {
        let (runner, script) = parts(name);
        text.contains(script) && scripts::scripts(runner, text).contains_key(script)
    }

    fn new_name(&self, name: &str, old: &str, new: &str) -> Option<String> {
        let (runner, script) = parts(name);
        Some(name_of(runner, &scripts::new_name(runner, script, old, new)?))
    }

    fn is_sure(
        &self,
        names: [&str; 2],
        [(old_path, old), (new_path, new)]: [File<'_>; 2],
        _: &dyn Fn() -> bool,
    ) -> bool {
        let [(runner, old_script), (_, new_script)] = names.map(parts);
        old_path == new_path && scripts::runs_the_same(runner, old_script, old, new_script, new)
    }

    /// A script may have been given another job since it was renamed.
    fn is_same_sort(&self, names: [&str; 2], [then, today]: [&str; 2]) -> bool {
        let [(runner, old_script), (_, new_script)] = names.map(parts);
        scripts::runs_the_same(runner, old_script, then, new_script, today)
    }

    fn respell(&self, mention: &Mention, new_name: &str) -> Option<String> {
        let (runner, new) = parts(new_name);
        let start = mention.text.strip_suffix(self.word(&mention.name))?;
        if start.is_empty() {
            return is_a_name(new).then(|| new.into());
        }
        let has_run = start.split_whitespace().any(|word| word.starts_with("run"));
        // Without `run`, a package manager takes a name for one of its own commands if it can. None
        // of those has a colon, but npm takes no other name at all.
        let is_safe_bare = new.contains(':') && !start.starts_with("npm");
        let run = if runner != Runner::Package || has_run || is_safe_bare { "" } else { "run " };
        let spelled = format!("{start}{run}{new}");
        let means_it = |read: &Mention| read.name == new_name && read.span == (0..spelled.len());
        in_code(&spelled, 0).iter().any(means_it).then_some(spelled)
    }
}

/// Whether a document gives the script in a sample, for the reader's own `package.json` or Makefile.
fn is_the_readers(runner: Runner, script: &str, document: &str) -> bool {
    let key =
        if runner == Runner::Package { format!("\"{script}\":") } else { format!("{script}:") };
    let mut fences = CodeFences::default();
    document.lines().any(|line| fences.is_code(line) && line.trim_start().starts_with(&key))
}

/// Whether a file of scripts is one that others include, so that its place says nothing.
fn is_included(path: &str) -> bool {
    file_name(path).rfind('.').is_some_and(|dot| dot > 0) && !path.ends_with(".json")
}

/// The scripts that any commit has had in one file.
fn ever_offered(engine: &Engine<'_>, runner: Runner, path: &str) -> BTreeSet<String> {
    let history = engine.history;
    let mut edits = Vec::from_iter(history.committed_edits_to(path));
    edits.reverse();
    history.fact_of_edits(&edits, ("ever offered", path), |known: &mut BTreeSet<_>, seen| {
        for edit in &edits[seen..] {
            known.extend(scripts::scripts(runner, &history.text(path, edit.new)).into_keys());
        }
        false
    })
}

fn name_of(runner: Runner, script: &str) -> String {
    match runner {
        Runner::Package => format!("npm {script}"),
        Runner::Make => format!("make {script}"),
        Runner::Just => format!("just {script}"),
    }
}

fn parts(name: &str) -> (Runner, &str) {
    match name.split_once(' ').unwrap_or_default() {
        ("make", target) => (Runner::Make, target),
        ("just", recipe) => (Runner::Just, recipe),
        (_, script) => (Runner::Package, script),
    }
}

/// The script that a command runs, or each of make's targets. Only the first has the program in its text.
fn scripts_of(command: &[Word<'_>]) -> Vec<Mention> {
    let Some((&(program, start), rest)) = command.split_first() else { return Vec::new() };
    let mut operands = Vec::new();
    let mut is_value = false;
    for &(word, at) in rest {
        if !is_value && !word.starts_with('-') && !word.contains('=') {
            operands.push((word, at));
        }
        is_value = OPTIONS_WITH_VALUE.contains(&word);
    }
    let (runner, (name, at)) = match (program, &operands[..]) {
        ("make", [target, ..]) => (Runner::Make, *target),
        ("just", [recipe, ..]) => (Runner::Just, *recipe),
        ("npm" | "pnpm" | "yarn" | "bun", [("run" | "run-script", _), script, ..]) => {
            (Runner::Package, *script)
        }
        ("npm", [script @ ("test" | "start", _), ..]) => (Runner::Package, *script),
        ("bun", [("test" | "build", _), ..]) => return Vec::new(),
        ("pnpm" | "yarn" | "bun", [script, ..]) if !BUILT_IN.contains(&script.0) => {
            (Runner::Package, *script)
        }
        _ => return Vec::new(),
    };
    let mut scripts = Vec::new();
    if is_a_name(name) {
        scripts.push(Mention::new(&name_of(runner, name), start..at + name.len()));
    }
    if runner == Runner::Make {
        let later = operands[1..].iter().take_while(|(name, _)| is_a_name(name));
        scripts
            .extend(later.map(|&(it, at)| Mention::new(&name_of(runner, it), at..at + it.len())));
    }
    scripts
}

fn is_a_name(word: &str) -> bool {
    let is_in_a_name = |c: char| c.is_alphanumeric() || "-_:.".contains(c);
    !word.is_empty() && word.chars().all(is_in_a_name) && !has_file_extension(word)
}
