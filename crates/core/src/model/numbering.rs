//! The number of a record in a series, such as the 15 of `ADR-15` or of `0015-use-dns`.

/// Words that people put before a record's number, whatever the files are called.
const RECORD_WORDS: [&str; 8] = ["", "adr", "dr", "decision", "record", "proposal", "note", "task"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numbering {
    /// The letters before the number, in lower case.
    pub series: String,
    /// The number and that of a part, as in `24.1`.
    pub number: (u32, Option<u32>),
}

impl Numbering {
    /// The numbering that a text opens with, and how many bytes it takes.
    pub fn opening(text: &str) -> Option<(Self, usize)> {
        let after_series = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let series = text[..text.len() - after_series.len()].to_ascii_lowercase();
        let (whole, mut rest) = digits(after_series.trim_start_matches(['-', '_', ' ', '#']))?;
        let mut part = None;
        if let Some((number, after)) = rest.strip_prefix('.').and_then(digits) {
            (part, rest) = (Some(number), after);
        }
        let is_date = rest.strip_prefix(['-', '/', '_', '.']).and_then(digits).is_some()
            && (1900..2200).contains(&whole);
        if is_date || rest.starts_with(char::is_alphanumeric) {
            return None;
        }
        Some((Self { series, number: (whole, part) }, text.len() - rest.len()))
    }

    /// The numbering that is all of a text.
    pub fn of(text: &str) -> Option<Self> {
        let (numbering, length) = Self::opening(text)?;
        (length == text.len()).then_some(numbering)
    }

    /// Whether it is written as `15` or `ADR-15` is, and so means a record of the reader's own series.
    pub fn names_no_series(&self) -> bool {
        RECORD_WORDS.contains(&self.series.as_str())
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
    fn padding_and_punctuation_are_no_part_of_a_number() {
        assert_eq!(Numbering::of("ADR-0015"), Numbering::of("adr 15"));
        assert_eq!(Numbering::of("task-24.01").unwrap().number, (24, Some(1)));
        assert_eq!(Numbering::opening("0015-use-dns").unwrap().0, Numbering::of("#15").unwrap());
        for text in ["2026-03-02-retry", "retry", "3rd-party"] {
            assert_eq!(Numbering::opening(text), None, "{text}");
        }
    }
}
