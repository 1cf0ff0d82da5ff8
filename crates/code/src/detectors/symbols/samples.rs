//! The symbols that a sample of code uses, and leaves to the project to declare.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::shapes;
use crate::engine::is_in_word;
use crate::languages::{LANGUAGES, Language};
use crate::mentions::{Mention, Usage, Word, wording};

/// A comment, a string, or else a word.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"//.*|#[ \t].*|/\*(?s:.*?)\*/";
    let string = r#""""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"#;
    Regex::new(&format!("{comment}|{string}|[A-Za-z0-9_]+")).expect("a valid pattern")
});

pub fn symbols_in(language: &str, (code, at): Word<'_>) -> Vec<Mention> {
    if !is_for_programs(language) {
        return Vec::new();
    }
    let (mut used, mut own) = (Vec::new(), HashSet::default());
    for token in TOKEN.find_iter(code) {
        let word = token.as_str();
        if word.starts_with(['/', '#']) && wording::is_past_or_planned(word) {
            // A sample that compares an old way with a new one names what is gone on purpose.
            return Vec::new();
        }
        if !is_compound(word) {
            continue;
        }
        let after = code[token.end()..].trim_start_matches([' ', '?']);
        let is_bound = after.starts_with(['=', ':']) && !after.starts_with("::");
        if is_bound || shapes::is_declaration(code, token.range()) {
            own.insert(word);
        }
        used.push(token);
    }
    let mention = |token: regex::Match<'_>| {
        let start = start_of_owner(&code[..token.start()]).unwrap_or(token.start());
        Mention {
            usage: Usage::Sampled,
            ..Mention::new(token.as_str(), at + start..at + token.end())
        }
    };
    used.into_iter().filter(|token| !own.contains(token.as_str())).map(mention).collect()
}

/// Where the type starts, if the code before a name ends in one, as `Event::` does. A rename is right
/// only if it is that type's member which was renamed.
fn start_of_owner(before: &str) -> Option<usize> {
    let before = before.strip_suffix("::").or(before.strip_suffix('.'))?;
    let start = before.trim_end_matches(is_in_word).len();
    before[start..].starts_with(char::is_uppercase).then_some(start)
}

/// Whether a block's label names a programming language. A shell's commands are read as commands.
fn is_for_programs(label: &str) -> bool {
    let named = || LANGUAGES.iter().find(|language| language.name.eq_ignore_ascii_case(label));
    let language = Language::with_extension(label).or_else(named);
    language.is_some_and(|it| !matches!(it.name, "Shell" | "PowerShell" | "Batch"))
}

/// Whether a name is made of several words. One such as `Client` may be any library's.
fn is_compound(word: &str) -> bool {
    let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && (word.trim_end_matches('_').contains('_') || word.as_bytes().windows(2).any(has_hump))
}
