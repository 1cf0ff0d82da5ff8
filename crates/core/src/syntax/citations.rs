//! The places where a text may name another entry.
//!
//! A file is read alone, with no knowledge of which ids exist. So this finds all that has the shape
//! of a name, and the corpus later keeps those that are one. A plain word never counts: an entry
//! with the id `retry` is not named by every sentence about retrying.

use std::ops::Range;

use super::fences::lines;
use crate::model::prose::is_unspaced_script;
use crate::model::{Id, NameKey};
use crate::text::blocks::CodeFences;

const MAX_NAME_BYTES: usize = 256;

#[derive(Clone, Debug)]
pub struct Citation {
    pub name: NameKey,
    pub span: Range<usize>,
}

/// Every possible name outside fenced code, in the order of the text.
pub fn citations(text: &str) -> Vec<Citation> {
    let mut found = Vec::new();
    let mut fences = CodeFences::default();
    let mut previous_word = 0..0;
    for (start, line) in lines(text, 0) {
        if !fences.is_code(line) {
            read_line(text, start..start + line.len(), &mut previous_word, &mut found);
        }
    }
    found
}

/// The distinct names in a title and a body, sorted.
pub fn cited_names(title: &str, body: &str) -> Vec<NameKey> {
    let all = citations(title).into_iter().chain(citations(body));
    let mut names: Vec<_> = all.map(|citation| citation.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn read_line(
    text: &str,
    line: Range<usize>,
    previous_word: &mut Range<usize>,
    found: &mut Vec<Citation>,
) {
    let mut at = line.start;
    let (mut backticks, mut counted_to) = (0, line.start);
    while let Some(offset) = text[at..line.end].find(|c| c == '[' || is_word_char(c)) {
        at += offset;
        let rest = &text[at..line.end];
        if rest.starts_with('[') {
            let link = wiki_link(rest);
            if let Some(link) = link.filter(|_| !text[..at].ends_with('`')) {
                let name = NameKey::of(Id::from_reference(link).as_str());
                found.push(Citation { name, span: at..at + link.len() });
            }
            at += link.map_or(1, str::len);
            continue;
        }
        let (length, is_plain) = measure_word(rest);
        let word = at..at + length;
        at = word.end;
        if text[..word.start].ends_with("](") {
            backticks += text[counted_to..word.start].matches('`').count();
            counted_to = word.start;
            // A link that is written as code is an example of how to link, and leads nowhere.
            if backticks % 2 == 1 {
                continue;
            }
        }
        let is_in_backticks = text[at..].starts_with('`') && text[..word.start].ends_with('`');
        if (!is_plain || is_in_backticks || length == 1) && length <= MAX_NAME_BYTES {
            let mut cite = |span: Range<usize>| {
                found.push(Citation { name: NameKey::of(&text[span.clone()]), span });
            };
            if let Some(label) = word_with_label(text, previous_word, &word) {
                cite(label);
            }
            if !is_plain || is_in_backticks {
                names_in_word(&text[word.clone()], |end| cite(word.start..word.start + end));
            }
        }
        *previous_word = word;
    }
}

fn wiki_link(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("[[")?;
    let length = inner.find(['[', ']']).filter(|length| *length <= MAX_NAME_BYTES)?;
    inner[length..].starts_with("]]").then(|| &text[..length + "[[]]".len()])
}

fn is_word_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    let is_part_of_a_letter = unicode_normalization::char::is_combining_mark(c);
    (c.is_alphanumeric() || is_part_of_a_letter) && !is_unspaced_script(c)
}

/// The length of the word that `text` starts with, such as `gateway-a` or `fleet:tls`, and whether
/// it is made of letters alone.
fn measure_word(text: &str) -> (usize, bool) {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let mut is_plain = true;
    for (offset, c) in text[letters..].char_indices() {
        let at = letters + offset;
        let joins_two_parts =
            matches!(c, '-' | '_' | '.' | ':') && text[at + 1..].starts_with(is_word_char);
        if !is_word_char(c) && !joins_two_parts {
            return (at, is_plain);
        }
        is_plain &= !joins_two_parts && !c.is_ascii_digit();
    }
    (text.len(), is_plain)
}

/// Gives the length of each start of `word` that may be a name.
fn names_in_word(word: &str, mut found: impl FnMut(usize)) {
    let stem = word.strip_suffix(".md").unwrap_or(word);
    // A bare number is far more often a quantity than an id.
    if stem.len() < word.len() || stem.contains(char::is_alphabetic) {
        found(stem.len());
    }
    if let Some(start) = NameKey::numbered_start(stem)
        && start.starts_with(char::is_alphabetic)
    {
        found(start.len());
    }
}

/// The span of `RFC 12`, `issue #12` or `Gateway A`, where `word` is the number or the letter.
fn word_with_label(text: &str, before: &Range<usize>, word: &Range<usize>) -> Option<Range<usize>> {
    let label = NameKey::numbered_start(&text[word.clone()]).unwrap_or(&text[word.clone()]);
    let gap = &text[before.end..word.start];
    let is_number = label.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = matches!(label.as_bytes(), [b'A'..=b'Z']);
    if !is_number && !is_letter || gap.len() > 16 || before.len() > MAX_NAME_BYTES {
        return None;
    }
    let is_joined = match gap.trim() {
        "" => gap.matches('\n').count() <= 1,
        "#" | ":`" => is_number,
        _ => false,
    };
    let follows_a_word =
        !before.is_empty() && text[before.clone()].chars().all(char::is_alphabetic);
    (is_joined && follows_a_word).then(|| before.start..word.start + label.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded;

    fn names(text: &str, id: &str) -> bool {
        cited_names("", text).contains(&NameKey::of(id))
    }

    #[test]
    fn an_entry_is_named_in_the_ways_that_people_write() {
        for (text, id) in [
            ("As [[Card fees|the fees]] say", "card-fees"),
            ("See `ovens`.", "ovens"),
            ("See [this](../facts/ovens.md#heat).", "ovens"),
            ("Use `x`, as [this](ovens.md) says", "ovens"),
            ("It needs gateway-a.", "gateway-a"),
            ("Gateway A's fees", "gateway-a"),
            ("依据gateway-a的规定", "gateway-a"),
            ("It follows fleet:tls-only", "fleet:tls-only"),
            ("Under ADR\r\n  0004, we", "adr-4"),
            ("An RFC-12-style header", "rfc-12"),
            ("Heading\n~~~~~~~\n\nAs in :rfc:`12`", "rfc-12"),
            ("```\ncode\n```\nAfter issue #7", "issue-7"),
        ] {
            assert!(names(text, id), "{text}");
        }
    }

    #[test]
    fn plain_words_code_and_longer_names_are_not_its_name() {
        for (text, id) in [
            ("The ovens are hot", "ovens"),
            ("Write `[[ovens]]` to link", "ovens"),
            ("Write `[Ovens](ovens.md)` to link", "ovens"),
            ("~~~\ngateway-a\n~~~", "gateway-a"),
            ("````\n```\ngateway-a\n```\n````", "gateway-a"),
            ("It needs gateway-ab", "gateway-a"),
            ("Give the gateway a minute", "gateway-a"),
            ("See req-1-2 and req 1.5", "req-1"),
            ("It returns `404`", "404"),
            ("The RFC\n\n12 others", "rfc-12"),
        ] {
            assert!(!names(text, id), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn every_span_lies_in_the_text(text in "[aA1é語`~#:._\\[\\] \r\n-]{0,40}") {
            for citation in citations(&text) {
                prop_assert!(text.get(citation.span).is_some());
            }
        }
    }
}
