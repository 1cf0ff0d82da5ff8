//! Where source code declares a symbol, and where it still uses one.
//!
//! An audit reads thousands of old versions of files, in any language. Parsing them would be far too
//! slow, so a declaration is recognised by the shape of its line.

use std::ops::Range;

use memchr::memmem;
use strata_core::text::paths::{file_name, folder_of, stem};

use crate::engine::{is_foreign, is_in_word, is_whole_word};
use crate::languages::is_source_file;

/// A longer line is minified or generated.
const MAX_LINE: usize = 400;
/// How many lines of a declaration are compared to tell that it was renamed.
const LINES_COMPARED: usize = 6;

const KEYWORDS: &[&str] = &[
    "#define",
    "class",
    "def",
    "defmodule",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "function*",
    "interface",
    "macro_rules!",
    "module",
    "protocol",
    "record",
    "struct",
    "trait",
    "type",
];
const VARIABLE_KEYWORDS: &[&str] = &["const", "let", "static", "val", "var"];
/// A line that starts with one of these uses a name that is declared elsewhere.
const STATEMENTS: &[&str] = &[
    "await", "case", "defer", "else", "for", "from", "go", "if", "impl", "import", "match", "new",
    "return", "switch", "throw", "use", "while", "yield",
];

/// Whether a file is the project's own code, and not a test of it or a copy of somebody else's.
pub fn is_own_code(path: &str) -> bool {
    is_source_file(path) && !is_test(path) && !is_foreign(path)
}

/// Whether a variable of the environment is one that another program or a library reads. It goes on
/// working after the project's own code has stopped naming it.
pub fn is_read_by_others(variable: &str) -> bool {
    let owners = "ANTHROPIC, AWS, AZURE, CARGO, DOCKER, GEMINI, GIT, GOOGLE, GROQ, JAVA, LD, MISE, NODE, \
        NPM, OPENAI, OTEL, PIP, PYTHON, RUST, SSH, SSL, UV, XDG";
    let owner = variable.split_once('_').map(|(owner, _)| owner);
    owners.split(", ").any(|listed| Some(listed) == owner)
}

pub fn is_test(path: &str) -> bool {
    let is_test_folder = |folder: &str| matches!(folder, "test" | "tests" | "__tests__" | "e2e");
    let name = file_name(path);
    name.starts_with("test_")
        || name.split('.').skip(1).any(|part| matches!(part, "test" | "spec" | "min"))
        || stem(path).ends_with("_test")
        || folder_of(path).split('/').any(is_test_folder)
}

/// What stands before and after `span` on its line, unless the line is very long.
pub fn line_around(text: &str, span: Range<usize>) -> Option<(&str, &str)> {
    let first = text.floor_char_boundary(span.start.saturating_sub(MAX_LINE));
    let last = text.floor_char_boundary(span.end + MAX_LINE);
    let before = text[first..span.start].rsplit('\n').next()?;
    let after = text[span.end..last].split('\n').next()?;
    (before.len() + after.len() < MAX_LINE - 4).then_some((before, after.trim_end()))
}

/// Whether `span` is on a line that holds only a comment.
pub fn is_in_comment(text: &str, span: Range<usize>) -> bool {
    line_around(text, span).is_some_and(|(before, _)| is_comment(before))
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    ["//", "/*", "*/", "* ", "# ", "-- "].iter().any(|opening| line.starts_with(opening))
        || matches!(line, "#" | "*")
}

/// Whether the word at `span` is being declared.
pub fn is_declaration(text: &str, span: Range<usize>) -> bool {
    let name = &text[span.clone()];
    let Some((indented, after)) = line_around(text, span.clone()) else { return false };
    let before = indented.trim();
    let first_word = before.split_whitespace().next().unwrap_or_default();
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    let is_constant = !name.contains(char::is_lowercase);
    let is_at_top_level = !indented.starts_with([' ', '\t']);

    if is_in_comment(text, span) {
        return false;
    }
    if is_constant && reads_environment(before) {
        return true;
    }
    if STATEMENTS.contains(&first_word) || before.contains(['"', '\'', '`', '=', '{']) {
        return false;
    }
    if KEYWORDS.contains(&last_word) {
        // In a list of imports that runs over several lines, TypeScript writes `type Name,`.
        return last_word != "type" || !(after.is_empty() || after.starts_with(','));
    }
    if after.starts_with(['(', '<']) {
        let is_go_method = before.starts_with("func (") && before.ends_with(')');
        return is_go_method || is_method(before, after);
    }
    let is_assigned = after.trim_start().starts_with(['=', ':']);
    if VARIABLE_KEYWORDS.contains(&last_word) {
        return is_at_top_level || is_constant;
    }
    is_assigned
        && ((before.is_empty() && is_at_top_level) || (is_constant && after.starts_with(" = ")))
}

/// As in `os.Getenv("NAME")`, `os.environ["NAME"]`, `get_env_bool("NAME")` or `process.env.NAME`.
fn reads_environment(before: &str) -> bool {
    let call = before.trim_end_matches(['"', '\'', '(', '[', '.']).to_lowercase();
    let function = call.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
    let is_helper = before.ends_with(['"', '\'']) && function.contains("env");
    is_helper
        || ["env", "environ.get", "env::var", "env::var_os"].iter().any(|it| call.ends_with(it))
}

/// A function that no keyword announces, as in Java, C or a TypeScript class.
fn is_method(before: &str, after: &str) -> bool {
    let is_in_type = |c: char| is_in_word(c) || " <>[],*&:?".contains(c);
    let is_call =
        after.contains(['"', '\'', '`']) || after.contains("=>") || after.contains("func");
    let has_modifier = ["public ", "private ", "protected ", "async ", "static "]
        .iter()
        .any(|modifier| before.starts_with(modifier.trim_end()));
    let opens_body = after.ends_with('{') && after.contains(')') && !after.ends_with(", {");
    before.chars().all(is_in_type) && !is_call && (opens_body || has_modifier)
}

/// Where `text` declares `name`.
pub fn declaration_of(name: &str, text: &str) -> Option<Range<usize>> {
    declarations_of(name, text).next()
}

fn declarations_of(name: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    places_of(name, text).filter(|span| is_declaration(text, span.clone()))
}

/// Where `text` has `name` as a whole word.
pub fn places_of(name: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let places = memmem::find_iter(text.as_bytes(), name).map(|at| at..at + name.len());
    places.filter(|span| is_whole_word(text, span.clone()))
}

/// Whether `span` is the whole of a string, outside a comment.
pub fn is_quoted(text: &str, span: Range<usize>) -> bool {
    line_around(text, span).is_some_and(|(before, after)| {
        before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']) && !is_comment(before)
    })
}

/// The whole of a declaration, without its indentation. `None` unless `text` has just one of `name`.
pub fn only_declaration(name: &str, text: &str) -> Option<String> {
    let [span] = &declarations_of(name, text).collect::<Vec<_>>()[..] else { return None };
    let (before, after) = line_around(text, span.clone())?;
    let first = format!("{}{name}{after}", before.trim_start());
    let above = text[..span.start - before.len()].lines().rev().map(str::trim);
    let decorators = above.take_while(|line| line.starts_with('@') || line.starts_with("#["));
    let lines = [&*first].into_iter().chain(body(&text[span.end..], before)).chain(decorators);
    Some(lines.collect::<Vec<_>>().join("\n"))
}

/// Whether `text` reads `name` from the environment.
pub fn is_setting(name: &str, text: &str) -> bool {
    let mut lines = declarations_of(name, text).filter_map(|span| line_around(text, span));
    lines.any(|(before, _)| reads_environment(before.trim()))
}

/// What `name`, declared in `old`, is called in `new`: the only new name whose declaration opens
/// with the same lines.
pub fn new_name(name: &str, old: &str, new: &str) -> Option<String> {
    let span = declaration_of(name, old)?;
    let (before, after) = line_around(old, span.clone())?;
    let body = opening_lines(&old[span.end..], before);

    let mut candidates = Vec::new();
    let mut line_start = 0;
    for line in new.split_inclusive('\n') {
        let other = line.trim_end().strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        if let Some(other) =
            other.filter(|other| !other.is_empty() && other.chars().all(is_in_word))
        {
            let rest = &new[line_start + before.len() + other.len()..];
            let other_body = opening_lines(rest, before).replace(other, name);
            if other_body == body && declaration_of(other, old).is_none() {
                candidates.push(other);
            }
        }
        line_start += line.len();
    }
    match candidates[..] {
        [only] => Some(only.to_owned()),
        _ => None,
    }
}

fn opening_lines(rest: &str, declaration: &str) -> String {
    body(rest, declaration).take(LINES_COMPARED).collect()
}

/// The lines after a declaration's own that are indented further, or that close its parameters.
fn body<'t>(rest: &'t str, declaration: &'t str) -> impl Iterator<Item = &'t str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = rest.lines().skip(1).filter(|line| !matches!(line.trim(), "" | "{"));
    let is_inside =
        move |line: &&str| indent(line) > indent(declaration) || line.trim_start().starts_with(')');
    lines.take_while(is_inside).map(str::trim)
}
