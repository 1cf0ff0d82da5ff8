//! The word that gives a status, out of all that people write around it.

use super::phrases::{MAX_STATUS_WORDS, known_opening, may_follow_status, opening_phrase, words};
use super::{labels, visible};
use crate::model::{Config, Date, Status};
use crate::text::{is_one_of, place};

/// What follows one of these is a remark on the status, as in "Parked because it is slow".
const REMARKS: &str = "by, on, as, at, since, because, with, see, after";

/// The part of a value that gives its status today: the box that is ticked, or the end of
/// "Proposed → Accepted".
pub fn present_part<'a>(value: &'a str, config: &Config) -> &'a str {
    let ticked = value.rfind("[x]").or(value.rfind("[X]")).map(|at| &value[at + "[x]".len()..]);
    let value = ticked.map_or(value, |rest| rest.split("[ ]").next().unwrap_or(rest));
    let own = &value[..value.find("](").unwrap_or(value.len())];
    let arrows = own.rmatch_indices(['→', '>', '⇒']).map(|(at, arrow)| &value[at + arrow.len()..]);
    arrows
        .take(MAX_STATUS_WORDS)
        .find(|rest| known_opening(from_first_word(rest), config).is_some())
        .unwrap_or(value)
}

/// Passes over a date, an emoji, a brace or a mark of emphasis.
fn from_first_word(value: &str) -> &str {
    let start = value.trim_start_matches(|c: char| !c.is_alphanumeric());
    let date = Date::first_in(start).filter(|date| place(start, date).start == 0);
    start[date.map_or(0, str::len)..].trim_start_matches(|c: char| !c.is_alphabetic())
}

/// The status that a value opens with. It may be a word that the settings do not know.
pub fn opening_word<'a>(value: &'a str, config: &Config) -> Option<&'a str> {
    let start = from_first_word(value);
    let phrase = opening_phrase(start);
    let remark = words(phrase).skip(1).find(|word| {
        is_one_of(word, REMARKS) && phrase[..place(phrase, word).start].ends_with(' ')
    });
    let phrase = remark.map_or(phrase, |word| phrase[..place(phrase, word).start].trim_end());
    if config.listed_as(phrase).is_some() {
        return Some(phrase);
    }
    let is_short = (1..=MAX_STATUS_WORDS).contains(&phrase.split_whitespace().count());
    if let Some((status, word)) = known_opening(start, config)
        && (may_follow_status(&start[word.len()..]) || is_short && status.is_live())
    {
        return Some(word);
    }
    // A link of several words is most often another record's title, and a link of one leads to a legend.
    let is_in_link = value[..value.len() - start.len()].ends_with('[')
        && start.contains("](")
        && (phrase.contains(' ') || !start[phrase.len()..].starts_with(']'));
    (is_short && !is_in_link && !labels::is_usual(phrase)).then_some(phrase)
}

/// Whether a value is a template's "proposed | accepted | rejected", from which nobody chose.
pub fn is_list_of_choices(value: &str, config: &Config) -> bool {
    let pieces = value.split(['|', '/', ',']).flat_map(|piece| piece.split(" or ")).take(20);
    let status_of = |piece: &str| {
        let start =
            piece.trim_start_matches(|c: char| !c.is_alphanumeric() && c != visible::STRUCK);
        let (status, word) = known_opening(start, config)?;
        let rest = &start[word.len()..];
        (!rest.contains(char::is_alphanumeric) || rest.starts_with(" by")).then_some(status)
    };
    let statuses: Vec<Option<Status>> = pieces.map(status_of).collect();
    let has = |wanted: Status| statuses.contains(&Some(wanted));
    let is_either_or =
        value.contains(['|', '/']) && !value.contains("](") || value.contains(" or ");
    match statuses.iter().flatten().count() {
        0 | 1 => false,
        2 => {
            is_either_or
                && statuses.len() == 2
                && has(Status::Disproven)
                && (has(Status::Settled) || has(Status::Assumed))
        }
        _ => is_either_or || has(Status::Disproven) && has(Status::Settled),
    }
}

/// The label and the word of each badge such as `https://img.shields.io/badge/status-accepted-green`.
pub fn badges(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let in_path = line.split("/badge/").skip(1).filter_map(|rest| {
        let mut parts = rest.split(['-', ')', '"']);
        Some((parts.next()?.rsplit("%20").next()?, parts.next()?))
    });
    let in_label =
        line.split("![").skip(1).filter_map(|rest| super::lines::labelled(rest.split(']').next()?));
    in_path.chain(in_label)
}
