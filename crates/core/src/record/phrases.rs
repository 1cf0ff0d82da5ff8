//! Small steps through a line that a person wrote.

use super::visible::STRUCK;
use crate::model::{Config, Status};
use crate::text::is_one_of;

pub const MAX_STATUS_WORDS: usize = 4;

/// What may follow a status. In "Deprecated fields stay", the word is only an adjective.
const AFTER_A_STATUS: &str = "after, and, as, at, because, but, by, due, following, for, from, in, \
    now, on, per, since, to, via, when, with, par, por, pelo, pela, durch";

/// Passes over white space and marks of emphasis, and over what is struck out.
pub fn past_marks(text: &str) -> &str {
    text.trim_start_matches(|c: char| {
        c.is_whitespace() || matches!(c, '*' | '_' | ':' | '>' | '`' | STRUCK)
    })
}

/// The word that a text opens with, and what follows that and its marks.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    (word, past_marks(rest))
}

/// What follows the first phrase of a list such as `"by, in favour of"` that a text opens with.
pub fn after_any<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    phrases.split(", ").find_map(|phrase| {
        phrase.split(' ').try_fold(text, |text, wanted| {
            let start =
                text.get(..wanted.len()).filter(|start| start.eq_ignore_ascii_case(wanted))?;
            let rest = &text[start.len()..];
            (!rest.starts_with(char::is_alphanumeric)).then(|| past_marks(rest))
        })
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words that a text opens with, up to any punctuation.
pub fn opening_phrase(text: &str) -> &str {
    let is_in_phrase = |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '\'' | '’');
    let phrase = &text[..text.find(|c| !is_in_phrase(c)).unwrap_or(text.len())];
    phrase.split(" - ").next().unwrap_or(phrase).trim_end_matches([' ', '-', '_', '\'', '’'])
}

/// The longest status that a text opens with, and how it is written.
pub fn known_opening<'a>(text: &'a str, config: &Config) -> Option<(Status, &'a str)> {
    let phrase = opening_phrase(&text[..text.floor_char_boundary(100)]);
    let ends = phrase.match_indices(' ').map(|(at, _)| at).chain([phrase.len()]);
    let starts = ends.take(MAX_STATUS_WORDS).map(|end| phrase[..end].trim_end_matches([' ', '_']));
    starts.filter_map(|start| Some((config.meaning(start)?, start))).last()
}

/// Whether the text after a word lets that be a status.
pub fn may_follow_status(text: &str) -> bool {
    let rest = text.trim_start_matches([' ', '*', '_', '`']);
    let (word, _) = first_word(rest);
    !word.starts_with(char::is_alphabetic)
        || is_one_of(word, AFTER_A_STATUS)
        || word.ends_with("ly")
}

/// Whether a value is a way of saying "none", or a template's blank.
pub fn is_placeholder(value: &str) -> bool {
    let start = value.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '{' | '<'));
    let is_blank_to_fill = |word: &str| {
        word.len() >= 3 && word.bytes().all(|byte| matches!(byte, b'x' | b'X' | b'n' | b'N'))
    };
    let opens_as_none = after_any(
        start,
        "none, nothing, nil, null, n/a, n.a, na, tbd, tba, todo, no, not, false, fill, leave, put",
    )
    .is_some_and(|rest| !rest.starts_with('-') || rest.starts_with("- "));
    start.is_empty()
        || start.starts_with('{') && !start.contains(char::is_numeric)
        || start.starts_with('<') && !start.contains("://")
        || value.trim_start_matches(['-', '—', '–', ' ']).starts_with('(')
            && value.starts_with(['-', '—', '–'])
        || opens_as_none
        || words(value).take(MAX_STATUS_WORDS).any(is_blank_to_fill)
}
