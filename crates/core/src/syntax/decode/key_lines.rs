//! The lines of a note's text that are no part of its claim, because they give a status, a date or
//! an edge.
//!
//! Pins in users' files are hashes of what is left, so these rules must never change. That is why they
//! are not those of `record`, which may learn any number of new ways to write a status.

use crate::model::{Date, Key};
use crate::syntax::fences::lines;
use crate::text::place;

const MAX_PROSE_LINES: usize = 2;
const MAX_LABEL: usize = 24;
const MAX_STATUS_WORDS: usize = 4;
/// A longer remark on a status or a date is part of the claim.
const MAX_REMARK_WORDS: usize = 3;

const USUAL_LABELS: [(Key, &str); 3] = [
    (Key::Status, "status, state, stage, lifecycle, adr status, decision status"),
    (
        Key::Recorded,
        "recorded, created, created at, created on, created date, date created, creation date, date, \
         decided, decided on, decision date, published, pub date, timestamp, valid from, effective, \
         effective date, effective from",
    ),
    (
        Key::DependsOn,
        "depends on, requires, dependencies, depends, depends upon, builds on, built on, based on, \
         premises, prerequisites, assumes, relies on, rests on, derived from, supersedes, supercedes, \
         replaces, obsoletes, deprecates, superseded by, superceded by, replaced by, obsoleted by, \
         deprecated by, successor",
    ),
];

/// A key of the sort that one of the usual labels gives.
pub fn usual_key(label: &str) -> Option<Key> {
    let has_it = |list: &str| list.split(", ").any(|usual| Key::same_name(usual, label));
    USUAL_LABELS.iter().find(|(_, list)| has_it(list)).map(|(key, _)| *key)
}

pub struct KeyLine<'a> {
    line: &'a str,
    /// What follows its value, where that is a claim of its own.
    remark: &'a str,
    is_in_columns: bool,
}

/// The body without its keys.
pub fn claim(body: &str, found: &[KeyLine<'_>]) -> String {
    without(body, found.iter().map(|it| (it.line, it.remark)))
}

/// The same as the release before had it, which left out whole lines and knew no columns.
pub fn former_claim(body: &str, found: &[KeyLine<'_>]) -> String {
    without(body, found.iter().filter(|it| !it.is_in_columns).map(|it| (it.line, "")))
}

fn without<'a>(body: &str, lines: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let (mut kept, mut from) = (String::with_capacity(body.len()), 0);
    for (line, remark) in lines {
        let line = place(body, line);
        kept.extend([&body[from..line.start], remark]);
        from = line.end;
    }
    kept + &body[from..]
}

pub fn find<'a>(body: &'a str, key_of: &dyn Fn(&str) -> Option<Key>) -> Vec<KeyLine<'a>> {
    let mut finder = Finder { key_of, found: Vec::new(), section: None, prose_lines: 0 };
    let (mut is_in_code, mut has_title) = (false, false);
    let mut remaining = lines(body, 0).map(|(_, line)| line).peekable();
    while let Some(line) = remaining.next() {
        let text = line.trim();
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        is_in_code ^= is_fence;
        if is_in_code || is_fence || text.is_empty() || text.starts_with("<!--") {
            continue;
        }
        let is_underlined = remaining.next_if(|next| is_underline(next)).is_some();
        let is_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
        if is_heading || is_underlined && labelled(line).is_none() {
            finder.heading(line, has_title);
            has_title = true;
        } else if finder.prose_lines <= MAX_PROSE_LINES {
            finder.line(line);
            finder.row_under(line, remaining.clone());
        }
    }
    finder.found.sort_by_key(|it| it.line.as_ptr());
    finder.found
}

struct Finder<'a, 'k> {
    key_of: &'k dyn Fn(&str) -> Option<Key>,
    found: Vec<KeyLine<'a>>,
    /// The key of a heading whose value is on the lines below, and whether that has been passed.
    section: Option<(Key, bool)>,
    prose_lines: usize,
}

impl<'a> Finder<'a, '_> {
    fn heading(&mut self, line: &'a str, has_title: bool) {
        self.section = None;
        let (label, value) = labelled(line).unwrap_or((unmarked(line), ""));
        let key = (label.len() <= MAX_LABEL).then(|| (self.key_of)(label)).flatten();
        if let Some(key) =
            key.filter(|key| self.prose_lines <= MAX_PROSE_LINES || *key == Key::Status)
        {
            self.prose_lines = 0;
            self.value(key, value, line);
        } else if has_title && !label.eq_ignore_ascii_case("metadata") {
            self.prose_lines = MAX_PROSE_LINES + 1;
        }
    }

    fn line(&mut self, line: &'a str) {
        let text = unmarked(line);
        let is_nested = line.starts_with('\t') || line.starts_with("  ");
        if is_nested || text.starts_with("[ ]") || !text.contains(char::is_alphanumeric) {
            return;
        }
        let pair = labelled(line);
        if let Some((key, value)) =
            pair.and_then(|(label, value)| Some(((self.key_of)(label)?, value)))
        {
            return self.value(key, value, line);
        }
        let openings = [
            "superseded by",
            "superceded by",
            "replaced by",
            "supersedes",
            "supercedes",
            "depends on",
        ];
        let after_opening = openings.iter().find_map(|words| after_words(text, words));
        match (self.section, after_opening) {
            (Some((key, false)), _) if !text.to_lowercase().starts_with("supersedes") => {
                self.value(key, text, line);
                self.section = Some((key, true));
            }
            (Some((Key::Status, true)), _) if is_ending(text) => {
                self.value(Key::Status, text, line)
            }
            (Some((key, true)), _) if key.is_edge() && after_references(text).is_some() => {
                self.value(key, text, line)
            }
            (_, Some(rest)) if is_partial(rest) => {}
            (_, Some(rest)) => self.leave_out(line, after_references(rest), 0),
            _ if pair.is_some() => {}
            _ if text.len() <= MAX_LABEL && (self.key_of)(text) == Some(Key::Status) => {
                self.section = Some((Key::Status, false))
            }
            (Some((Key::Status, _) | (_, false)), _) => {}
            _ => (self.section, self.prose_lines) = (None, self.prose_lines + 1),
        }
    }

    /// The one row of a table with a column for the status.
    fn row_under(&mut self, head: &str, mut below: impl Iterator<Item = &'a str>) {
        let is_row = |line: &&str| line.trim_start().starts_with('|');
        let keys = head.split('|').filter_map(|cell| (self.key_of)(unmarked(cell)));
        if is_row(&head)
            && keys.into_iter().any(|key| key == Key::Status)
            && below
                .next()
                .is_some_and(|rule| !rule.contains(char::is_alphanumeric) && is_row(&rule))
            && let Some(line) = below
                .next()
                .filter(is_row)
                .filter(|row| labelled(row).is_none_or(|(label, _)| (self.key_of)(label).is_none()))
            && !below.next().is_some_and(|next| is_row(&next))
        {
            self.found.push(KeyLine { line, remark: "", is_in_columns: true });
        }
    }

    fn value(&mut self, key: Key, value: &'a str, line: &'a str) {
        match key {
            _ if value.is_empty() => self.section = Some((key, false)),
            Key::Status => self.leave_out(line, after_status(value), MAX_REMARK_WORDS),
            Key::ValidFrom | Key::Recorded => {
                let rest = Date::opening(value).map(|(_, date)| &value[date.len()..]);
                self.leave_out(line, rest, MAX_REMARK_WORDS);
            }
            _ => self.leave_out(line, after_references(value), 0),
        }
    }

    /// `rest` is what follows the value, or `None` if the line has no value.
    fn leave_out(&mut self, line: &'a str, rest: Option<&'a str>, most_words: usize) {
        let Some(rest) =
            rest.filter(|_| self.found.last().is_none_or(|last| !std::ptr::eq(last.line, line)))
        else {
            return;
        };
        let words = rest.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
        let remark = if words.count() > most_words { &line[place(line, rest).start..] } else { "" };
        self.found.push(KeyLine { line, remark, is_in_columns: false });
    }
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 2 && (line.bytes().all(|b| b == b'=') || line.bytes().all(|b| b == b'-'))
}

fn unmarked(line: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '*' | '_' | '|');
    line.trim_start_matches(|c| is_mark(c) || matches!(c, '>' | '-' | '+' | '#'))
        .trim_end_matches(is_mark)
}

fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) =
        unmarked(line).split_once(if line.starts_with('|') { '|' } else { ':' })?;
    let label = label.trim_end_matches([' ', '*', '_', ':']);
    let is_label = (1..=MAX_LABEL).contains(&label.len())
        && label.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-' | '_'));
    is_label.then(|| (label, value.trim_start_matches([':', '*', '_', ' ', '\t'])))
}

/// What follows the status in a value, and any successors that it names.
fn after_status(value: &str) -> Option<&str> {
    let own = |text: &str| text.find('[').unwrap_or(text.len());
    let mut rest = value.strip_prefix("[x]").or(value.strip_prefix("[X]")).unwrap_or(value);
    for arrow in ["→", "->"] {
        rest = rest[..own(rest)].rfind(arrow).map_or(rest, |at| &rest[at + arrow.len()..]);
    }
    let first = from_first_letter(rest);
    let before_any_note = first[..own(first)].find(" by ").unwrap_or(own(first));
    let later =
        first[..before_any_note].match_indices([',', ';', '(', '—', '.']).take(8).map(|(at, _)| {
            let clause = from_first_letter(&first[at..]);
            after_words(clause, "now").or(after_words(clause, "later")).unwrap_or(clause)
        });
    let endings = later.filter(|clause| is_ending(clause) && !is_partial(value));
    let words = [first].into_iter().chain(endings).find_map(status_words)?;
    let rest = &value[place(value, words).end..];
    Some(after_words(rest.trim_start(), "by").and_then(after_references).unwrap_or(rest))
}

fn is_ending(text: &str) -> bool {
    let is_one = |words: &str| {
        ["superseded", "superceded", "deprecated"].iter().any(|it| words.eq_ignore_ascii_case(it))
    };
    status_words(text).is_some_and(is_one)
}

fn is_partial(text: &str) -> bool {
    let own_words = text.split('[').map(|part| part.rsplit(']').next().unwrap_or(part));
    own_words.map(str::to_lowercase).any(|words| {
        ["in part", "partly", "partial", " only)"].iter().any(|word| words.contains(word))
    })
}

fn from_first_letter(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let skipped = &text[..text.len() - rest.len()];
    let is_in_link = skipped.ends_with('[') && !skipped.ends_with("[[") && rest.contains("](");
    if is_in_link { &text[text.len()..] } else { rest }
}

fn status_words(clause: &str) -> Option<&str> {
    let remarks = [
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
    let clause = from_first_letter(clause);
    let is_in_words = |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '\'' | '’');
    let words = &clause[..clause.find(|c| !is_in_words(c)).unwrap_or(clause.len())];
    let lower = words.to_ascii_lowercase() + " ";
    let end = remarks.iter().filter_map(|remark| lower.find(remark)).min().unwrap_or(words.len());
    let words = words[..end].trim_end_matches([' ', '-', '_']);
    (1..=MAX_STATUS_WORDS).contains(&words.split_whitespace().count()).then_some(words)
}

fn after_words<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    words.split(' ').try_fold(text, |text, word| {
        let (start, after) = text.split_at_checked(word.len())?;
        let is_it = start.eq_ignore_ascii_case(word) && !after.starts_with(char::is_alphanumeric);
        is_it.then(|| after.trim_start_matches([' ', '*', '_', ':']))
    })
}

/// What follows the references that a text opens with, if one of them is no web address.
fn after_references(text: &str) -> Option<&str> {
    let (mut has_one, mut rest) = (false, text);
    loop {
        let mut next = rest.trim_start_matches([' ', ',', '&', '*', '`']);
        for filler in ["and", "the"] {
            next = after_words(next, filler).unwrap_or(next);
        }
        let Some(length) = reference_length(next) else { return has_one.then_some(rest) };
        has_one |= !next[..length].contains("://");
        rest = &next[length..];
    }
}

fn reference_length(text: &str) -> Option<usize> {
    if text.starts_with("[[") {
        return Some(text.find("]]")? + "]]".len());
    }
    if text.starts_with('[') {
        let label_end = text.find(']')? + 1;
        if !text[label_end..].starts_with('(') {
            return number(&text[1..label_end - 1])
                .filter(|(_, length)| *length == label_end - 2)
                .map(|_| label_end);
        }
        return Some(label_end + text[label_end..].find(')')? + 1);
    }
    let word = text.split([' ', ',', ')', '`', '*', '\r', '\n']).next()?.trim_end_matches('.');
    if let Some((series, length)) = number(text) {
        let of_records = ["", "adr", "dr", "decision", "record", "proposal", "note", "task"];
        if length <= word.len() || of_records.iter().any(|it| it.eq_ignore_ascii_case(series)) {
            return Some(length.max(word.len()));
        }
    }
    let is_all = text[word.len()..].trim_matches(['.', '`', '*']).trim().is_empty();
    let is_slug = is_all && word.contains('-') && word.contains(char::is_alphabetic);
    (word.ends_with(".md") || is_slug).then_some(word.len())
}

/// The letters before a number such as `ADR-7.1`, and its length.
fn number(text: &str) -> Option<(&str, usize)> {
    fn digits(text: &str) -> Option<(u32, &str)> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((text[..text.len() - rest.len()].parse().ok()?, rest))
    }
    let after_series = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (whole, rest) = digits(after_series.trim_start_matches(['-', '_', ' ', '#']))?;
    let rest = rest.strip_prefix('.').and_then(digits).map_or(rest, |(_, after)| after);
    let is_date = rest.strip_prefix(['-', '/', '_', '.']).and_then(digits).is_some()
        && (1900..2200).contains(&whole);
    (!is_date && !rest.starts_with(char::is_alphanumeric))
        .then(|| (&text[..text.len() - after_series.len()], text.len() - rest.len()))
}
