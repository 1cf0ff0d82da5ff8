//! Picking the status words and the references out of a line that a person wrote.

use crate::model::Numbering;

const MAX_STATUS_WORDS: usize = 4;
/// What follows one of these is a remark on the status, as in "Rejected because it is slow".
const REMARKS: [&str; 11] = [
    " by ",
    " on ",
    " as ",
    " at ",
    " since ",
    " because ",
    " with ",
    " see ",
    " after ",
    " in favo",
    " - ",
];
const REPLACED: [&str; 3] = ["superseded", "superceded", "replaced"];

/// The status that a value opens with, and each later one that ends it, as in "Accepted, now
/// deprecated". Of "Proposed → Accepted" only the last counts.
pub fn statuses(value: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (at, clause) in clauses(value).into_iter().enumerate() {
        // "Superseded in part" must not be read as "Superseded", so it is kept whole.
        if is_ending(clause) && is_partial(value) {
            found.extend((at == 0).then(|| value.trim()));
        } else if at == 0 || is_ending(clause) {
            found.extend(status_words(clause));
        }
    }
    found
}

/// The references in "Superseded by …", wherever in a status that stands.
pub fn successors(value: &str) -> Vec<&str> {
    if is_partial(value) {
        return Vec::new();
    }
    for clause in clauses(value) {
        for word in REPLACED {
            if let Some(rest) = after_words(clause, word).and_then(|rest| after_words(rest, "by")) {
                return references(rest).0;
            }
        }
    }
    Vec::new()
}

/// Whether a text opens by saying that the note itself has ended.
pub fn is_ending(text: &str) -> bool {
    let Some(words) = status_words(text) else { return false };
    let is = |word: &str| words.eq_ignore_ascii_case(word);
    is("superseded") || is("superceded") || is("deprecated")
}

pub fn is_partial(text: &str) -> bool {
    // The label of a link is the other note's title, and says nothing of this one.
    let own_words = text.split('[').map(|part| part.rsplit(']').next().unwrap_or(part));
    own_words.map(str::to_lowercase).any(|words| {
        ["in part", "partly", "partial", " only)"].iter().any(|word| words.contains(word))
    })
}

/// The rest of a value from the start of each clause, up to the first link. What follows a link,
/// as in "Amended by [4](4.md) (superseded)", may be about the other note.
fn clauses(value: &str) -> Vec<&str> {
    let value = value.strip_prefix("[x]").or(value.strip_prefix("[X]")).unwrap_or(value);
    let own = |text: &str| text.find('[').unwrap_or(text.len());
    let mut value = value;
    for arrow in ["→", "->"] {
        if let Some(at) = value[..own(value)].rfind(arrow) {
            value = &value[at + arrow.len()..];
        }
    }
    let mut clauses = vec![from_first_letter(value)];
    let first = clauses[0];
    let before_any_note = first[..own(first)].find(" by ").unwrap_or(own(first));
    for (at, _) in first[..before_any_note].match_indices([',', ';', '(', '—', '.']).take(8) {
        let clause = from_first_letter(&first[at..]);
        clauses.push(after_words(clause, "now").or(after_words(clause, "later")).unwrap_or(clause));
    }
    clauses
}

/// Passes over a date, an emoji or a mark of emphasis, but not into a Markdown link.
fn from_first_letter(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let skipped = &text[..text.len() - rest.len()];
    let is_in_link = skipped.ends_with('[') && !skipped.ends_with("[[") && rest.contains("](");
    if is_in_link { &text[text.len()..] } else { rest }
}

fn status_words(clause: &str) -> Option<&str> {
    let clause = from_first_letter(clause);
    let is_in_words = |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '\'' | '’');
    let words = &clause[..clause.find(|c| !is_in_words(c)).unwrap_or(clause.len())];
    let lower = words.to_ascii_lowercase() + " ";
    let end = REMARKS.iter().filter_map(|remark| lower.find(remark)).min().unwrap_or(words.len());
    let words = words[..end].trim_end_matches([' ', '-', '_']);
    (1..=MAX_STATUS_WORDS).contains(&words.split_whitespace().count()).then_some(words)
}

/// What follows some words at the start of a text, whatever their case and emphasis.
pub fn after_words<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let mut rest = text;
    for word in words.split(' ') {
        let (start, after) = rest.split_at_checked(word.len())?;
        if !start.eq_ignore_ascii_case(word) || after.starts_with(char::is_alphanumeric) {
            return None;
        }
        rest = after.trim_start_matches([' ', '*', '_', ':']);
    }
    Some(rest)
}

/// The links, numbers and file names that a text opens with, and the text after the last.
pub fn references(text: &str) -> (Vec<&str>, &str) {
    let (mut found, mut rest) = (Vec::new(), text);
    loop {
        let mut next = rest.trim_start_matches([' ', ',', '&', '*', '`']);
        for filler in ["and", "the"] {
            next = after_words(next, filler).unwrap_or(next);
        }
        let Some(length) = reference_length(next) else { return (found, rest) };
        let (reference, after) = next.split_at(length);
        if !reference.contains("://") {
            found.push(reference);
        }
        rest = after;
    }
}

fn reference_length(text: &str) -> Option<usize> {
    if text.starts_with("[[") {
        return Some(text.find("]]")? + "]]".len());
    }
    if text.starts_with('[') {
        let label_end = text.find(']')? + 1;
        if !text[label_end..].starts_with('(') {
            return Numbering::of(&text[1..label_end - 1]).map(|_| label_end);
        }
        return Some(label_end + text[label_end..].find(')')? + 1);
    }
    let word = text.split([' ', ',', ')', '`', '*', '\r', '\n']).next()?.trim_end_matches('.');
    if let Some((numbering, length)) = Numbering::opening(text) {
        // "Postgres 15" is no record, but `RFC-15` may be.
        if numbering.names_no_series() || length <= word.len() {
            return Some(length.max(word.len()));
        }
    }
    let is_all = text[word.len()..].trim_matches(['.', '`', '*']).trim().is_empty();
    let is_slug = is_all && word.contains('-') && word.contains(char::is_alphabetic);
    (word.ends_with(".md") || is_slug).then_some(word.len())
}
