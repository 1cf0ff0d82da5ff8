//! Keys that a note gives in its text, as decision records do: `Status: Accepted`, a `## Status`
//! section, a row of a table, or an opening line such as "Superseded by [the next one](next.md)".

mod phrases;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use self::phrases::{statuses, successors};
use super::fences::lines;
use crate::model::{Config, Date, Key};

/// Lines of prose that may come before the fields. Further down, `Status:` is about something else.
const MAX_PROSE_LINES: usize = 2;
const MAX_LABEL: usize = 24;
/// Openings of a line that name other notes with no colon.
const OPENINGS: [(&str, Key); 6] = [
    ("superseded by", Key::SupersededBy),
    ("superceded by", Key::SupersededBy),
    ("replaced by", Key::SupersededBy),
    ("supersedes", Key::Supersedes),
    ("supercedes", Key::Supersedes),
    ("depends on", Key::DependsOn),
];

/// One status, date or reference. All of its text is borrowed from the note.
#[derive(Clone, Debug, PartialEq)]
pub struct TextField<'a> {
    pub key: Key,
    /// What the note calls the key, such as `Date`.
    pub label: &'a str,
    pub value: &'a str,
    /// The whole line that holds the value, with its ending.
    pub line: &'a str,
}

/// Where in `text` a part of it lies.
pub fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub fn find<'a>(body: &'a str, config: &Config) -> Vec<TextField<'a>> {
    let mut finder = Finder { config, found: Vec::new(), section: None, prose_lines: 0 };
    let (mut is_in_code, mut has_title) = (false, false);
    let mut remaining = lines(body, 0).map(|(_, line)| line).peekable();
    while let Some(line) = remaining.next() {
        let text = line.trim();
        // Any fence closes any other here, unlike in `CodeFences`. Stored pins depend on that.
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
        }
    }
    finder.found
}

/// The body without the lines that hold its fields, since a change to those is no change of claim.
pub fn without_fields(body: &str, fields: &[TextField<'_>]) -> String {
    let (mut kept, mut from) = (String::with_capacity(body.len()), 0);
    for field in fields {
        let line = place(body, field.line);
        kept.push_str(body.get(from..line.start).unwrap_or_default());
        from = line.end;
    }
    kept + &body[from..]
}

struct Finder<'a, 'c> {
    config: &'c Config,
    found: Vec<TextField<'a>>,
    /// The label of a heading whose value is on the lines below, and whether that has been read.
    section: Option<(&'a str, bool)>,
    prose_lines: usize,
}

impl<'a> Finder<'a, '_> {
    fn is_status(&self, label: &str) -> bool {
        self.config.keys_named(label).any(|key| key == Key::Status)
    }

    fn heading(&mut self, line: &'a str, has_title: bool) {
        self.section = None;
        let (label, value) = labelled(line).unwrap_or((unmarked(line), ""));
        let is_near_the_top = self.prose_lines <= MAX_PROSE_LINES;
        let is_field = label.len() <= MAX_LABEL && self.config.keys_named(label).any(is_read);
        // A record may have its status section last.
        if is_field && (is_near_the_top || self.is_status(label)) {
            self.prose_lines = 0;
            self.field(label, value, line);
        } else if has_title && !label.eq_ignore_ascii_case("metadata") {
            self.prose_lines = MAX_PROSE_LINES + 1;
        }
    }

    fn line(&mut self, line: &'a str) {
        let text = unmarked(line);
        // A nested item is about its parent, and an unticked box is a choice that was not made.
        let is_nested = line.starts_with('\t') || line.starts_with("  ");
        if is_nested || text.starts_with("[ ]") || !text.contains(char::is_alphanumeric) {
            return;
        }
        let as_field = labelled(line);
        let is_known = |label: &str| self.config.keys_named(label).any(is_read);
        match (as_field, self.section) {
            (Some((label, value)), _) if is_known(label) => self.field(label, value, line),
            (_, Some((label, false))) if !text.to_lowercase().starts_with("supersedes") => {
                self.field(label, text, line);
                self.section = Some((label, true));
            }
            (_, Some((label, true))) if self.is_status(label) && phrases::is_ending(text) => {
                self.field(label, text, line)
            }
            // A list of notes goes on for as long as its lines open with one.
            (_, Some((label, true)))
                if self.config.keys_named(label).any(Key::is_edge)
                    && !phrases::references(text).0.is_empty() =>
            {
                self.field(label, text, line)
            }
            _ if self.opening(text, line) => {}
            (None, _) if text.len() <= MAX_LABEL && self.is_status(text) => {
                self.section = Some((text, false))
            }
            (None, Some((label, true))) if !self.is_status(label) => {
                self.section = None;
                self.prose_lines += 1;
            }
            (None, None) => self.prose_lines += 1,
            _ => {}
        }
    }

    fn field(&mut self, label: &'a str, value: &'a str, line: &'a str) {
        if value.is_empty() {
            self.section = Some((label, false));
            return;
        }
        let config = self.config;
        for key in config.keys_named(label).filter(|key| is_read(*key)) {
            match key {
                Key::Status => {
                    self.add(key, label, statuses(value), line);
                    self.add(Key::SupersededBy, label, successors(value), line);
                }
                Key::ValidFrom | Key::Recorded => {
                    let date = Date::opening(value).map(|(_, written)| written);
                    self.add(key, label, Vec::from_iter(date), line);
                }
                _ => self.add(key, label, phrases::references(value).0, line),
            }
        }
    }

    /// Reads a line that opens with words such as "Supersedes", and says whether it did.
    fn opening(&mut self, text: &'a str, line: &'a str) -> bool {
        for (words, key) in OPENINGS {
            if let Some(rest) = phrases::after_words(text, words) {
                let label = &text[..text.len() - rest.len()];
                if !phrases::is_partial(rest) {
                    self.add(key, label, phrases::references(rest).0, line);
                }
                return true;
            }
        }
        false
    }

    fn add(&mut self, key: Key, label: &'a str, values: Vec<&'a str>, line: &'a str) {
        self.found.extend(values.into_iter().map(|value| TextField { key, label, value, line }));
    }
}

fn is_read(key: Key) -> bool {
    use Key::{DependsOn, Recorded, Status, SupersededBy, Supersedes, ValidFrom};
    matches!(key, Status | ValidFrom | Recorded | DependsOn | Supersedes | SupersededBy)
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 2 && (line.bytes().all(|b| b == b'=') || line.bytes().all(|b| b == b'-'))
}

/// A line without the bullets, bars and emphasis around it.
fn unmarked(line: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '*' | '_' | '|');
    line.trim_start_matches(|c| is_mark(c) || matches!(c, '>' | '-' | '+' | '#'))
        .trim_end_matches(is_mark)
}

/// The two halves of `Label: value`, however it is emphasised, or of a table's row.
fn labelled(line: &str) -> Option<(&str, &str)> {
    let text = unmarked(line);
    let separator = if line.starts_with('|') { '|' } else { ':' };
    let (label, value) = text.split_once(separator)?;
    let label = label.trim_end_matches([' ', '*', '_', ':']);
    let is_label = (1..=MAX_LABEL).contains(&label.len())
        && label.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-' | '_'));
    is_label.then(|| (label, value.trim_start_matches([':', '*', '_', ' ', '\t'])))
}

impl<'a> TextField<'a> {
    /// The text to delete with a reference, where `kept` others stay on its line. `None` where the
    /// line is a sentence, which only its author can reword.
    pub fn removable(&self, kept: usize) -> Option<&'a str> {
        let value = place(self.line, self.value);
        if kept > 0 {
            let after = &self.line[value.end..];
            let separator = after.len() - after.trim_start_matches([',', ' ']).len();
            return Some(&self.line[value.start..value.end + separator]);
        }
        let (_, rest) = phrases::references(&self.line[value.start..]);
        (!rest.contains(char::is_alphanumeric)).then_some(self.line)
    }
}
