//! The scripts, targets and files that a line of shell uses.

use super::names::{has_file_extension, path, words};
use super::{Mention, Name, Runner, Usage};

/// The arguments of these programs are about to be made or removed, or belong to another machine.
const NOT_READING: &[&str] =
    &["curl", "echo", "ln", "mkdir", "mv", "rm", "rmdir", "scp", "ssh", "tee", "touch", "wget"];

/// Options of make, just and the package managers that are followed by a value.
const OPTIONS_WITH_VALUE: &[&str] =
    &["-C", "-F", "-f", "--cwd", "--dir", "--filter", "--prefix", "--workspace"];

/// Commands of pnpm, Yarn and Bun themselves, which work whether or not a script has the name.
const BUILT_IN: &[&str] = &[
    "add", "audit", "create", "dlx", "exec", "info", "init", "install", "link", "list", "outdated",
    "pack", "patch", "publish", "remove", "setup", "update", "upgrade", "version",
];

type Word<'a> = (&'a str, usize);

/// What one line names. The line starts at byte `at` of the document.
pub fn read_line(line: &str, at: usize) -> Vec<Mention> {
    let words = words(line, at);
    let comment = words.iter().position(|(word, _)| word.starts_with('#'));
    let is_separator = |(word, _): &Word<'_>| matches!(*word, "&&" | "||" | "|" | ";");

    let mut mentions = Vec::new();
    for command in words[..comment.unwrap_or(words.len())].split(is_separator) {
        // A prompt and settings of the environment may come before the program.
        let is_program =
            |(word, _): &Word<'_>| !matches!(*word, "$" | "sudo") && !word.contains('=');
        let Some(start) = command.iter().position(is_program) else { continue };
        let command = &command[start..];
        if command.iter().take(2).any(|(word, _)| NOT_READING.contains(word)) {
            continue;
        }
        mentions.extend(script(command));
        // The last argument of `cp` is the copy that it makes.
        let is_copy = command[0].0 == "cp";
        mentions.extend(files(&command[..command.len() - usize::from(is_copy)]));
    }
    if changes_folder(line) {
        for mention in mentions.iter_mut().filter(|it| matches!(it.name, Name::Path(_))) {
            mention.usage = Usage::Relative;
        }
    }
    mentions
}

/// Whether a line goes to another folder, or has a program run in one.
pub fn changes_folder(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "(;&=".contains(c));
    words.any(|word| matches!(word, "cd" | "pushd" | "-C" | "--cwd" | "--prefix" | "--filter"))
}

/// Whether a line of a block belongs to a drawing of folders, and so is no command.
pub fn is_drawing(line: &str) -> bool {
    let is_a_folder = line.split_whitespace().next().is_some_and(|first| first.ends_with('/'));
    is_a_folder || line.contains(['├', '└', '│']) || line.contains("|--") || line.contains("`--")
}

fn files(command: &[Word<'_>]) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut is_output = false;
    for &(word, at) in command {
        let word = word.trim_end_matches(';');
        let is_plainly_a_path = word.contains('/') || is_run_by_interpreter(command, word);
        if is_plainly_a_path && !is_output {
            let usage = if at == command[0].1 { Usage::Run } else { Usage::Passed };
            mentions.extend(path(word, at).map(|path| Mention { usage, ..path }));
        }
        is_output = matches!(word, ">" | ">>" | "-o" | "--out" | "--output");
    }
    mentions
}

/// As `manage.py` is in `python manage.py`.
fn is_run_by_interpreter(command: &[Word<'_>], word: &str) -> bool {
    let [(program, _), (argument, _), ..] = command else { return false };
    let is_interpreter = matches!(*program, "python" | "python3" | "node" | "bash" | "sh" | "ruby");
    is_interpreter && *argument == word && has_file_extension(word)
}

/// The script or target that a command runs.
fn script(command: &[Word<'_>]) -> Option<Mention> {
    let (&(program, start), rest) = command.split_first()?;
    let mut operands = Vec::new();
    let mut is_value = false;
    for &(word, at) in rest {
        if !is_value && !word.starts_with('-') && !word.contains('=') {
            operands.push((word.trim_end_matches(';'), at));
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
        ("bun", [("test" | "build", _), ..]) => return None,
        ("pnpm" | "yarn" | "bun", [script, ..]) if !BUILT_IN.contains(&script.0) => {
            (Runner::Package, *script)
        }
        _ => return None,
    };
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
    if name.is_empty() || !is_name || has_file_extension(name) {
        return None;
    }
    Some(Mention::new(Name::Command(runner, name.to_owned()), start..at + name.len()))
}
