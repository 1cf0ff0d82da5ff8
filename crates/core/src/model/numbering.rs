//! The number of a record in a series, such as the 15 of `ADR-15` or of `0015-use-dns`.

use crate::text::{is_one_of, place};

/// Words that people put before a record's number, whatever the files are called.
const RECORD_WORDS: &str = "adr, dr, dec, decision, record, proposal, note, task";
/// A code such as `SHOP-ADR-UI-7` has no more words than this.
const MAX_WORDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numbering {
    /// The letters before the number, in lower case and without a project's own, so `adr-ui` for
    /// `SHOP-ADR-UI-7`.
    pub series: String,
    /// The number and that of a part, as in `24.1`.
    pub number: (u32, Option<u32>),
}

impl Numbering {
    /// The numbering that a text opens with, and how many bytes it takes.
    pub fn opening(text: &str) -> Option<(Self, usize)> {
        let after_series = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
        let words = text[..text.len() - after_series.len()].trim_end_matches('-');
        let mut series = words;
        if words.contains('-') {
            let kind = words.split('-').find(|word| Self::is_kind_of_record(word))?;
            series = &words[place(words, kind).start..];
        }
        if words.split('-').nth(MAX_WORDS).is_some() {
            return None;
        }
        let (whole, mut rest) = digits(after_series.trim_start_matches(['_', ' ', '#', '-']))?;
        let mut part = None;
        if let Some((number, after)) = rest.strip_prefix('.').and_then(digits) {
            (part, rest) = (Some(number), after);
        }
        let is_date = rest.strip_prefix(['-', '/', '_', '.']).and_then(digits).is_some()
            && (1900..2200).contains(&whole);
        if is_date || rest.starts_with(char::is_alphanumeric) {
            return None;
        }
        let numbering = Self { series: series.to_ascii_lowercase(), number: (whole, part) };
        Some((numbering, text.len() - rest.len()))
    }

    /// The numbering that is all of a text.
    pub fn of(text: &str) -> Option<Self> {
        let (numbering, length) = Self::opening(text)?;
        (length == text.len()).then_some(numbering)
    }

    /// The numbering of a record with a name or a title such as `0015-use-dns`. In `20260302-use-dns`
    /// that is a day, which many records may share.
    pub fn of_name(name: &str) -> Option<Self> {
        Some(Self::opening(name)?.0).filter(|numbering| numbering.number.0 < 1_000_000)
    }

    /// Whether it is written as `15` or `ADR-15` is, and so means a record of the reader's own series.
    pub fn names_no_series(&self) -> bool {
        self.series.is_empty() || is_one_of(&self.series, RECORD_WORDS)
    }

    /// Whether a word is short for a kind of record, as ADR, RFC, KEP and EIP are.
    pub fn is_kind_of_record(word: &str) -> bool {
        let has_ending = |ending| {
            word.ends_with(ending) && !is_one_of(word, "zip, tip, wip, ship, step, keep, deep")
        };
        is_one_of(word, "adr, madr, dr, rfc, rfd, kep, pep, eip")
            || (3..=5).contains(&word.len()) && ["DR", "EP", "IP"].into_iter().any(has_ending)
    }
}

fn digits(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_punctuation_and_a_project_s_name_are_no_part_of_a_number() {
        assert_eq!(Numbering::of("ADR-0015"), Numbering::of("adr 15"));
        assert_eq!(Numbering::of("SHOP-ADR-15"), Numbering::of("adr 15"));
        assert_eq!(Numbering::of("SHOP-ADR-UI-15").unwrap().series, "adr-ui");
        assert_eq!(Numbering::of("task-24.01").unwrap().number, (24, Some(1)));
        assert_eq!(Numbering::opening("0015-use-dns").unwrap().0, Numbering::of("#15").unwrap());
        for text in ["2026-03-02-retry", "20260302-retry", "retry", "3rd-party", "use-python-3"] {
            assert_eq!(Numbering::of_name(text), None, "{text}");
        }
    }
}
