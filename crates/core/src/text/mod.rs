//! Reading plain text, whatever it is about.

pub mod blocks;
pub mod paths;
pub mod rst;
pub mod sentences;

use std::hash::Hash;

use foldhash::HashMap;
use regex::Regex;

/// Compiles a pattern that ignores letter case. Word boundaries are ASCII, which is much faster.
pub fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){}", text.replace(r"\b", r"(?-u:\b)"))).expect("a valid pattern")
}

/// Whether a word is in a list such as `"created, created at"`, whatever its case.
pub fn is_one_of(word: &str, list: &str) -> bool {
    let mut list = list.as_bytes().split(|byte| *byte == b',');
    list.any(|listed| listed.trim_ascii_start().eq_ignore_ascii_case(word.as_bytes()))
}

/// Where in `text` a part of it lies.
pub fn place(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// How often each item occurs.
pub fn counts<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
