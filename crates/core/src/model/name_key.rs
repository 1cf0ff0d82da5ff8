//! The form in which a name in prose is compared with an id.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A hash of a name's letters and numbers alone, so that `ADR 4`, `adr-0004` and `ADR4` are one name.
/// Every entry keeps one for each name in its text, which is why it is not the name itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameKey(#[serde(with = "postcard::fixint::le")] u64);

impl NameKey {
    pub fn of(name: &str) -> Self {
        let folded = match name.is_ascii() {
            true => name.to_ascii_lowercase(),
            false => name.to_lowercase().nfc().collect(),
        };
        let mut hash = 0;
        for mut word in folded.split(|c: char| !c.is_alphanumeric()) {
            while !word.is_empty() {
                let is_number = word.starts_with(|c: char| c.is_ascii_digit());
                let end = word.find(|c: char| c.is_ascii_digit() != is_number);
                let (part, rest) = word.split_at(end.unwrap_or(word.len()));
                let part = if is_number { part.trim_start_matches('0') } else { part };
                hash = xxhash_rust::xxh3::xxh3_64_with_seed(part.as_bytes(), hash);
                word = rest;
            }
        }
        Self(hash)
    }

    /// The start of a name such as `adr-4-dns` or `0004-dns`, up to the end of its number.
    /// `req-1-2` has no such start, because `req-1` is another thing.
    pub fn numbered_start(name: &str) -> Option<&str> {
        let after_label = name.trim_start_matches(char::is_alphabetic);
        let number = after_label.strip_prefix(['-', '_', ' ']).unwrap_or(after_label);
        let after_number = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let words = after_number.strip_prefix(['-', '_', '.', ' '])?;
        let has_number = after_number.len() < number.len();
        (has_number && words.starts_with(char::is_alphabetic))
            .then(|| &name[..name.len() - after_number.len()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_leading_zeros_make_no_difference() {
        for spelling in ["ADR 4", "adr-0004", "ADR4", "adr:`4"] {
            assert_eq!(NameKey::of(spelling), NameKey::of("adr-4"), "{spelling}");
        }
        assert_eq!(NameKey::of("Cafe\u{301}-a"), NameKey::of("café_A"));
        assert_ne!(NameKey::of("req-1-2"), NameKey::of("req-12"));
        assert_ne!(NameKey::of("req-1-0"), NameKey::of("req-1"));
    }

    #[test]
    fn a_number_starts_a_name_only_where_words_follow_it() {
        assert_eq!(NameKey::numbered_start("adr-4-dns"), Some("adr-4"));
        assert_eq!(NameKey::numbered_start("0004-dns"), Some("0004"));
        for name in ["req-1-2", "2026-03-01-outage", "adr-4", "gateway-a"] {
            assert_eq!(NameKey::numbered_start(name), None, "{name}");
        }
    }
}
