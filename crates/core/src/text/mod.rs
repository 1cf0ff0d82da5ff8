//! Reading plain text, whatever it is about.

pub mod blocks;
pub mod paths;
pub mod sentences;

use regex::Regex;

/// Compiles a pattern that ignores letter case. Word boundaries are ASCII, which is much faster.
pub fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){}", text.replace(r"\b", r"(?-u:\b)"))).expect("a valid pattern")
}
