//! Telling from its shape whether a word is a path or a symbol.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Mention, Name};

const SOURCE_EXTENSIONS: &[&str] = &[
    "bash", "bat", "c", "cc", "cjs", "clj", "cpp", "cs", "cts", "dart", "erl", "ex", "exs", "go",
    "h", "hpp", "hs", "java", "jl", "js", "jsx", "kt", "lua", "m", "mjs", "ml", "mts", "php", "pl",
    "proto", "ps1", "py", "pyi", "rb", "rs", "scala", "sh", "svelte", "swift", "ts", "tsx", "vue",
    "zig", "zsh",
];

const OTHER_EXTENSIONS: &[&str] = &[
    "adoc", "cfg", "cmake", "conf", "css", "csv", "gif", "gradle", "graphql", "html", "ini",
    "ipynb", "jpeg", "jpg", "json", "jsonc", "jsonl", "lock", "md", "mdc", "mdx", "mk", "nix",
    "pdf", "png", "rst", "scss", "sql", "svg", "tf", "toml", "txt", "xml", "yaml", "yml",
];

const MAX_NAME: usize = 300;
/// Shorter identifiers, such as `id` or `run`, mean too many things.
const MIN_SYMBOL_LENGTH: usize = 4;

pub use strata_core::text::paths::extension;

/// Whether a file is written in a programming language.
pub fn is_source_file(path: &str) -> bool {
    extension(path).is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}

pub fn has_file_extension(path: &str) -> bool {
    is_source_file(path) || extension(path).is_some_and(|found| OTHER_EXTENSIONS.contains(&found))
}

/// The path in a word that starts at byte `at`, such as `src/pay.rs:12` or `./scripts/`.
pub fn path(word: &str, at: usize) -> Option<Mention> {
    let written = word.split([':', '#']).next()?;
    let is_address = word[written.len()..].starts_with("://");
    let is_path_character = |c: char| c.is_alphanumeric() || "/._-+@".contains(c);
    if is_address || written.len() > MAX_NAME || !written.chars().all(is_path_character) {
        return None;
    }
    if written.starts_with('-') || !(written.contains('/') || has_file_extension(written)) {
        return None;
    }
    // Agents' instruction files include another file by writing `@` before its path.
    let is_included = written.starts_with('@') && has_file_extension(written);
    let start = usize::from(is_included);
    let path = written[start..].trim_start_matches("./").trim_end_matches('/');
    if !path.contains(char::is_alphabetic) || path.contains("//") || path.contains("...") {
        return None;
    }
    Some(Mention::new(Name::Path(path.to_owned()), at + start..at + written.len()))
}

/// The symbols in a code span that holds just a name or a call, such as `Gateway::charge(amount)`.
pub fn symbols(code: &str, at: usize) -> Vec<Mention> {
    let unmarked = code.strip_prefix(['$', '@']).unwrap_or(code);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:#".contains(c);
    let (whole, rest) =
        unmarked.split_at(unmarked.find(|c| !is_in_name(c)).unwrap_or(unmarked.len()));
    let rest = rest.trim_start_matches('!').trim_end_matches(';');
    let is_call = rest.starts_with('(') && rest.ends_with(')');
    if code.len() > MAX_NAME || !(is_call || rest.is_empty()) {
        return Vec::new();
    }
    let parts: Vec<_> = whole.split(['.', ':', '#']).filter(|part| !part.is_empty()).collect();
    let is_member = parts.len() > 1 && (whole.contains("::") || is_distinctive(parts[0]));
    let start = at + code.len() - unmarked.len();

    let mut mentions = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let is_last = position + 1 == parts.len();
        let is_code = is_distinctive(part) || (is_last && (is_call || is_member));
        if is_code && part.len() >= MIN_SYMBOL_LENGTH && !part.starts_with(char::is_numeric) {
            let span = start..start + whole.len();
            mentions.push(Mention::new(Name::Symbol((*part).to_owned()), span));
        }
    }
    mentions
}

/// Whether a word looks like an identifier, and not like `daemon` or `JSON`.
fn is_distinctive(word: &str) -> bool {
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    has_both_cases || word.trim_matches('_').contains('_')
}

/// The file that a link leads to, unless it leads to a web page or within its own document.
pub fn link(destination: &str, span: Range<usize>) -> Option<Mention> {
    if destination.is_empty() || destination.contains(':') || destination.starts_with("//") {
        return None;
    }
    let target = percent_encoding::percent_decode_str(destination).decode_utf8_lossy();
    Some(Mention::new(Name::Link(target.trim_end_matches('/').to_owned()), span))
}

/// The decision records that a stretch of prose names by number.
pub fn records(prose: &str, at: usize) -> Vec<Mention> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u:\b)ADR[- ]?#?([0-9]{1,5})(?-u:\b)").expect("a valid pattern")
    });
    let mut mentions = Vec::new();
    if !prose.contains("ADR") {
        return mentions;
    }
    for found in NUMBERED.captures_iter(prose) {
        let whole = found.get_match();
        if let Ok(number) = found[1].parse() {
            let span = at + whole.start()..at + whole.end();
            mentions.push(Mention::new(Name::Record(number), span));
        }
    }
    mentions
}

/// Each word with the byte at which it starts, without the quotes and punctuation around it.
pub fn words(text: &str, at: usize) -> Vec<(&str, usize)> {
    let mut words = Vec::new();
    let mut next = at;
    for piece in text.split_inclusive(char::is_whitespace) {
        let opened = piece.trim_start_matches(['"', '\'', '(', '`']);
        let word = opened.trim_end().trim_end_matches(['"', '\'', ')', '`', ',', '.', ':']);
        if !word.is_empty() {
            words.push((word, next + piece.len() - opened.len()));
        }
        next += piece.len();
    }
    words
}
