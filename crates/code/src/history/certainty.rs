//! When a rename is certain. A new name that is only likely is shown as a guess, and never written.
//!
//! Two things can look alike by sharing a licence, a value such as `False` or an empty body. So a
//! rename needs what is particular to the old thing to have come along, or needs the change to have
//! put the new name in the very places that used the old one.

use foldhash::HashSet;
use strata_core::text::paths::{extension, file_name, folder_of, stem};

use super::likeness::{Lines, RENAMED};
use crate::detectors::symbols::shapes::{is_comment, is_declaration};
use crate::engine::{Finder, is_document};

/// A file with one of these names is known by its folder.
const COMMON_STEMS: &[&str] = &[
    "__init__",
    "__main__",
    "agents",
    "build",
    "cargo",
    "claude",
    "config",
    "constants",
    "dockerfile",
    "helpers",
    "index",
    "layout",
    "lib",
    "main",
    "makefile",
    "mod",
    "package",
    "page",
    "readme",
    "route",
    "run",
    "setup",
    "skill",
    "start",
    "types",
    "util",
    "utils",
];
/// Words that say nothing of what a piece of code does.
const COMMON_WORDS: &[&str] = &[
    "__init__",
    "args",
    "async",
    "await",
    "bool",
    "boolean",
    "class",
    "const",
    "constructor",
    "def",
    "default",
    "else",
    "enum",
    "env",
    "environ",
    "err",
    "error",
    "exception",
    "export",
    "extends",
    "false",
    "for",
    "func",
    "function",
    "get",
    "getenv",
    "int",
    "interface",
    "kwargs",
    "let",
    "message",
    "msg",
    "name",
    "new",
    "nil",
    "none",
    "not",
    "notimplementederror",
    "null",
    "number",
    "pass",
    "private",
    "process",
    "pub",
    "public",
    "raise",
    "return",
    "self",
    "static",
    "str",
    "string",
    "struct",
    "super",
    "this",
    "throw",
    "todo",
    "true",
    "type",
    "unimplemented",
    "value",
    "var",
    "void",
];
/// How many words of its own a declaration needs, to be known by its text alone.
const TELLING_DECLARATION: usize = 3;
/// The same for a use of a name, with the lines beside it.
const TELLING_USE: usize = 2;

/// A file's path and its text.
pub type File<'a> = (&'a str, &'a str);

/// Whether a file that one change deleted is surely the file that it added. `is_run` says whether a
/// document has it in a command, and `uses_were_renamed` whether the change also put the new name
/// where the old one was used.
pub fn is_same_file(
    old: File<'_>,
    new: File<'_>,
    is_run: bool,
    uses_were_renamed: impl Fn() -> bool,
) -> bool {
    let [old_code, new_code] = [old, new].map(particular_lines);
    let keeps_its_name = keeps_its_name(old.0, new.0);
    if old_code.is_empty() {
        return keeps_its_name && new_code.is_empty();
    }
    // One changed word can point a script at another database.
    if is_run || is_script(old) {
        return old_code == new_code;
    }
    let likeness = Lines::of(&old_code.join("\n")).likeness(&Lines::of(&new_code.join("\n")));
    let kept: HashSet<&String> = new_code.iter().collect();
    let was_only_added_to = likeness >= 0.8 && old_code.iter().all(|line| kept.contains(line));
    was_only_added_to || likeness >= RENAMED && (keeps_its_name || uses_were_renamed())
}

fn is_script((path, text): File<'_>) -> bool {
    text.starts_with("#!") || matches!(extension(path), Some("sh" | "bash" | "bat" | "ps1" | "sql"))
}

fn keeps_its_name(old: &str, new: &str) -> bool {
    let name = |path| file_name(path).rsplit_once('.').map_or(file_name(path), |(name, _)| name);
    let is_common = COMMON_STEMS.contains(&stem(old).to_lowercase().as_str());
    name(old).eq_ignore_ascii_case(name(new))
        && (!is_common || file_name(folder_of(old)) == file_name(folder_of(new)))
}

/// A file's lines, without the comments that many files share, or the steps of a path that a move changes.
fn particular_lines((path, text): File<'_>) -> Vec<String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let particular = lines.filter(|line| is_document(path) || !is_comment(line));
    particular.map(|line| line.replace("../", "").replace("./", "")).collect()
}

fn is_import(line: &str) -> bool {
    ["#!", "#include", "export {", "from ", "import ", "package ", "pub use ", "use "]
        .iter()
        .any(|opening| line.trim_start().starts_with(opening))
}

/// Whether a declaration says enough to be known under another name. A constant never does, since
/// many have the same value.
pub fn is_telling(name: &str, declaration: &str) -> bool {
    let is_a_value = declaration.lines().count() == 1 && !declaration.contains(['{', '>']);
    let is_a_constant = !name.contains(char::is_lowercase);
    !is_a_value && !is_a_constant && telling_words(declaration, name) >= TELLING_DECLARATION
}

/// Whether some line of `before` that uses `old` is in `after` with `new` in its place, between the
/// same two lines.
pub fn is_use_renamed(old: &str, new: &str, before: &str, after: &str) -> bool {
    if !before.contains(old) || !after.contains(new) {
        return false;
    }
    let [lines_before, lines_after] = [before, after].map(|text| {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        [""].into_iter().chain(lines).chain([""]).collect::<Vec<_>>()
    });
    let windows_after: HashSet<String> = lines_after
        .windows(3)
        .filter(|lines| lines[1].contains(new))
        .map(|it| it.join("\n"))
        .collect();
    let finder = Finder::new([old]);
    lines_before.windows(3).any(|lines| {
        let line = lines[1];
        let is_a_use = |(_, span): (usize, std::ops::Range<usize>)| {
            // A variable of the environment is declared by the line that reads it.
            !is_declaration(line, span.clone()) || line[..span.start].to_lowercase().contains("env")
        };
        let is_only_listed = line.replace(old, "").chars().all(|c| !c.is_alphabetic());
        let window = lines.join("\n");
        finder.find(line).into_iter().any(is_a_use)
            && !(is_comment(line) || is_import(line) || is_only_listed)
            && telling_words(&window, old) >= TELLING_USE
            && windows_after.contains(&finder.replace(&window, new))
    })
}

fn telling_words(code: &str, name: &str) -> usize {
    let code = code.replace(name, " ").to_lowercase();
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let telling = words.filter(|word| word.len() > 2 && !COMMON_WORDS.contains(word));
    telling.collect::<HashSet<_>>().len()
}
