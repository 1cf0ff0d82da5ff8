//! Where sentences end. White space after a full stop belongs to the next sentence.

use std::ops::Range;

const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", "cf", "vs"];

/// The place of each sentence. Together they cover the text.
pub fn sentences(prose: &str) -> impl Iterator<Item = Range<usize>> {
    let ends = sentence_ends(prose, 0..prose.len()).chain([prose.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
        .filter(|sentence| !sentence.is_empty())
}

/// The end of each sentence whose last mark is `within` a part of the text. Only that part is
/// searched, from either side, so finding the sentence round a word is cheap in a huge paragraph.
pub fn sentence_ends(prose: &str, within: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
    within.filter_map(|at| {
        let (before, rest) = prose.split_at_checked(at)?;
        let mark = rest.chars().next()?;
        let after = &rest[mark.len_utf8()..];
        let is_end = match mark {
            '.' => after.starts_with(char::is_whitespace) && !is_abbreviation(before, after),
            '!' | '?' => after.starts_with(char::is_whitespace),
            '。' => true,
            // A heading or an item of a list needs no full stop.
            '\n' => starts_a_block(after),
            _ => false,
        };
        is_end.then_some(at + mark.len_utf8())
    })
}

/// Whether the full stop between two texts only shortens a word.
fn is_abbreviation(before: &str, after: &str) -> bool {
    let word = before.rsplit(|c: char| !c.is_ascii_alphabetic() && c != '.').next().unwrap_or("");
    if word == "etc" {
        // It is often the last word of its sentence too.
        return !after.trim_start().starts_with(char::is_uppercase);
    }
    ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
}

fn starts_a_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '\r']);
    ["\n", "- ", "* ", "|", "#"].iter().any(|mark| line.starts_with(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_ends_at_a_stop_that_shortens_no_word() {
        let expected =
            ["E.g. a.rs vs. b.rs, etc. and so on, etc.", " Why?", " 好。", "No\n", "- Yes"];
        let text = expected.concat();
        assert_eq!(Vec::from_iter(sentences(&text).map(|place| &text[place])), expected);
    }
}
