//! Where in a record people put a value, and which places speak of the record itself.

mod edges;
mod status_lines;

use super::labels::is_among;
use super::lines::{Line, TextLine, all_labelled, as_label, lines};
use super::names::plain;
use super::phrases::{after_any, is_placeholder, past_marks, words};
use super::references::Definitions;
use super::scan::{Said, scan};
use super::statements::{Claim, Statement, Subject, Zone};
use super::{Found, TextField, tables};
use crate::model::prose::excerpt;
use crate::model::{Config, Date, Ending, Key};
use crate::text::place;
use crate::text::sentences::sentences;

/// Paragraphs that may come before the keys. Further down, `Status:` is about something else.
const MAX_BEFORE_KEYS: usize = 2;
/// Paragraphs that may come before a banner.
const MAX_BEFORE_BANNER: usize = 5;
const MAX_DOUBTS: usize = 3;

/// Headings that do not end a record's opening.
const OF_THE_OPENING: &str = "metadata, meta, preamble, header, history, changelog, authors, note, \
    notice, update, warning, important, contents, table of contents";
const ABOUT_ITSELF: &str = "summary, abstract, decision, decision outcome, links, related, related decisions, \
    related adrs, related records, relations, relationships, references, more information, see also, \
    metadata, notes, update, updates";

pub struct Finder<'a, 'c> {
    config: &'c Config,
    definitions: Definitions<'a>,
    found: Found<'a>,
    zone: Zone,
    /// How many paragraphs of prose have gone by.
    paragraphs: usize,
    has_title: bool,
    /// How many headings have opened a section of the body. The first may be only a subtitle.
    sections: usize,
    /// A label whose value is on the lines below.
    awaited: Option<&'a str>,
    /// What the section that holds the status is called, while that is being read.
    status_label: &'a str,
    has_status: bool,
    /// The day of the latest status, where they are listed as a history.
    status_day: Option<Date>,
    struck_status: bool,
}

/// Whether a label stands for a key that is read from the text.
pub fn is_read(label: &str, config: &Config) -> bool {
    use Key::{DependsOn, Recorded, Status, SupersededBy, Supersedes, ValidFrom};
    config.keys_named(label).any(|key| {
        matches!(key, Status | ValidFrom | Recorded | DependsOn | Supersedes | SupersededBy)
    })
}

impl<'a, 'c> Finder<'a, 'c> {
    pub fn new(text: &'a str, config: &'c Config) -> Self {
        Self {
            config,
            definitions: Definitions::of(text),
            found: Found::default(),
            zone: Zone::Opening,
            paragraphs: 0,
            has_title: false,
            sections: 0,
            awaited: None,
            status_label: &text[..0],
            has_status: false,
            status_day: None,
            struck_status: false,
        }
    }

    pub fn finish(mut self) -> Found<'a> {
        if self.struck_status && !self.has_status {
            self.found.doubts.push((Ending::Perhaps, "its status is struck out".into()));
        }
        self.found
    }

    pub fn body(&mut self, body: &'a str) {
        for line in lines(body) {
            match line {
                Line::Heading { level, text } => self.heading(level, text),
                Line::Table(rows) if self.takes_keys() => {
                    self.awaited = None;
                    for (label, value) in
                        tables::labelled_cells(&rows, self.zone == Zone::Status, self.config)
                    {
                        self.labelled(label, value);
                    }
                }
                Line::Table(_) => {}
                Line::Text(line) => self.text(line),
            }
        }
        self.status_out_of_place(body);
    }

    fn takes_keys(&self) -> bool {
        match self.zone {
            Zone::Opening => self.paragraphs <= MAX_BEFORE_KEYS,
            Zone::Status | Zone::AboutItself => true,
            Zone::Body => false,
        }
    }

    fn names(&self, label: &str, wanted: fn(Key) -> bool) -> bool {
        self.config.keys_named(label).any(wanted)
    }

    fn heading(&mut self, level: usize, text: &'a str) {
        let is_near_the_top = matches!(self.zone, Zone::Opening | Zone::Status);
        let is_title = !self.has_title
            && is_near_the_top
            && (level == 1 || self.paragraphs == 0 && self.found.others.is_empty());
        let (label, value) = all_labelled(text)
            .first()
            .copied()
            .unwrap_or((as_label(text).unwrap_or(&text[..0]), &text[..0]));
        self.awaited = None;
        // A record may have these sections last, but one at a lower level is about a detail.
        let is_own = is_near_the_top || level <= 2;
        if self.names(label, |key| key == Key::Status) && is_own && !self.has_status {
            (self.zone, self.status_label) = (Zone::Status, label);
            self.status(label, value);
        } else if is_read(label, self.config)
            && (is_near_the_top || is_own && self.names(label, Key::is_edge))
            && !self.names(label, |key| key == Key::Status)
        {
            self.zone = if is_near_the_top { Zone::Opening } else { Zone::Body };
            self.labelled(label, value);
        } else if is_title && !is_among(label, ABOUT_ITSELF) {
            (self.has_title, self.zone) = (true, Zone::Opening);
            self.title(text);
        } else if is_near_the_top && is_among(label, OF_THE_OPENING) {
            (self.zone, self.awaited) = (Zone::Opening, Some(label));
        } else if is_near_the_top && self.banner_in_heading(text) {
            self.zone = Zone::Opening;
        } else {
            self.sections += 1;
            self.zone = if is_among(label, ABOUT_ITSELF) && is_own {
                Zone::AboutItself
            } else {
                Zone::Body
            };
        }
    }

    /// "Use cron (deprecated)", "[Superseded] Use cron" and "Deprecated: Use cron".
    pub fn title(&mut self, title: &'a str) {
        for bracketed in title.split(['[', ']', '(', ')']).skip(1).step_by(2) {
            self.sentences(bracketed, Zone::Opening, false);
        }
        for part in title.split([':', '—', '–']).flat_map(|part| part.split(" - ")) {
            self.banner_in_heading(part.split(['[', '(']).next().unwrap_or(part));
        }
    }

    /// A bare "Deprecated" may head a list of what is deprecated. Returns whether the heading is a banner.
    fn banner_in_heading(&mut self, heading: &'a str) -> bool {
        let mut said = scan(heading, Zone::Opening, false, &self.definitions);
        said.retain(|said| matches!(said.statement.claim, Claim::HasEnded(..)));
        let is_banner = !said.is_empty();
        for Said { mut statement, sentence, .. } in said {
            if statement.subject == Subject::Omitted && statement.references.is_empty() {
                statement = statement.at_most(Ending::Perhaps);
            }
            self.take(statement, sentence, Zone::Body);
        }
        is_banner
    }

    fn text(&mut self, TextLine { text, is_item, is_nested, opens_paragraph }: TextLine<'a>) {
        // An unticked box is a choice that was not made.
        if text.starts_with("[ ]") && !text.contains("[x]") && !text.contains("[X]") {
            return;
        }
        if self.takes_keys() || self.sections == 1 && self.paragraphs == 0 {
            self.badges(text);
        }
        let pairs = if self.takes_keys() && !is_nested { all_labelled(text) } else { Vec::new() };
        // In a list of keys, the one after an empty one is not its value.
        let is_next_key =
            |label: &&str| is_item && !pairs.is_empty() && self.names(label, Key::is_edge);
        let awaited = self.awaited.filter(|label| !is_next_key(label));
        self.awaited = None;
        if pairs.iter().any(|(label, _)| is_read(label, self.config)) {
            return pairs.into_iter().for_each(|(label, value)| self.labelled(label, value));
        }
        if let Some(label) = awaited {
            let read = self.found.fields.len() + self.found.doubted.len();
            self.labelled(label, text);
            // A list of notes goes on for as long as its lines open with one.
            let is_list = self.names(label, Key::is_edge)
                && self.found.fields.len() + self.found.doubted.len() > read;
            self.awaited = is_list.then_some(label);
            if is_list || is_read(label, self.config) && !self.names(label, Key::is_edge) {
                return;
            }
        }
        if let Some(label) = as_label(text)
            .filter(|label| self.takes_keys() && !is_item && is_read(label, self.config))
        {
            self.awaited = Some(label);
        } else if self.zone == Zone::Status && !(is_nested && self.has_status) {
            self.status(self.status_label, text);
        } else {
            let is_far = self.zone == Zone::Opening && self.paragraphs > MAX_BEFORE_BANNER;
            // A list of single words is no banner.
            let is_about_other = is_nested || is_item && words(text).nth(1).is_none();
            self.sentences(text, if is_far { Zone::Body } else { self.zone }, is_about_other);
            let is_prose = pairs.is_empty()
                && !text.starts_with(['!', '<'])
                && !text.starts_with("[![")
                && !text.starts_with("import ");
            self.paragraphs += usize::from(opens_paragraph && is_prose && !is_nested);
            pairs.into_iter().for_each(|(label, value)| self.other(label, value));
        }
    }

    fn other(&mut self, label: &str, value: &str) {
        if self.zone != Zone::AboutItself {
            self.found.others.push((label.into(), excerpt(value, 400).into()));
        }
    }

    fn labelled(&mut self, label: &'a str, value: &'a str) {
        if !is_read(label, self.config) {
            return self.other(label, value);
        }
        if !value.contains(|c: char| !c.is_whitespace() && c != ':') {
            self.awaited = Some(label);
            return;
        }
        let config = self.config;
        for key in config.keys_named(label) {
            match key {
                Key::Status if self.zone == Zone::AboutItself && self.has_status => {}
                Key::Status if self.zone == Zone::Status => self.status(label, value),
                Key::Status => self.first_status(label, value),
                Key::ValidFrom | Key::Recorded if self.zone != Zone::AboutItself => {
                    // What is no date is passed on whole, so that it can be reported.
                    let date = Date::first_in(value).unwrap_or(value.trim());
                    self.found.fields.push(TextField::new(key, label, date));
                }
                Key::DependsOn | Key::Supersedes | Key::SupersededBy if !is_placeholder(value) => {
                    self.edges(key, label, value)
                }
                _ => {}
            }
        }
    }

    fn sentences(&mut self, line: &'a str, zone: Zone, is_nested: bool) {
        for Said { statement, sentence, .. } in scan(line, zone, is_nested, &self.definitions) {
            self.take(statement, sentence, zone);
        }
    }

    fn take(&mut self, statement: Statement<'a>, sentence: &'a str, zone: Zone) {
        let Statement { claim, subject, verb, references, rest } = statement;
        let is_key = zone != Zone::Body
            && (subject == Subject::Omitted
                || zone == Zone::Status && subject == Subject::OmittedInClause);
        let field =
            |key, value| TextField { is_prose: !is_key, ..TextField::new(key, verb, value) };
        match claim {
            Claim::HasEnded(Ending::Whole, word) => {
                let is_status = zone == Zone::Status && is_key;
                if is_status {
                    self.add_status(TextField::new(Key::Status, self.status_label, word));
                }
                let has_successor =
                    self.add_references(field(Key::SupersededBy, word), &references);
                if !is_status && !has_successor {
                    self.found.fields.push(TextField {
                        is_prose: true,
                        ..TextField::new(Key::Status, &word[..0], word)
                    });
                }
                let title = after_any(past_marks(&sentence[place(sentence, word).end..]), "by");
                if let Some(title) = title
                    .filter(|_| is_status && references.is_empty() && verb.starts_with(['S', 's']))
                {
                    self.add_title(field(Key::SupersededBy, title));
                }
            }
            Claim::HasEnded(ending, _) => {
                let end = place(sentence, rest).start;
                let length = sentences(&sentence[..sentence.floor_char_boundary(end + 200)])
                    .map(|it| it.end)
                    .find(|it| *it >= end);
                self.doubt(ending, &sentence[..length.unwrap_or(end)]);
            }
            Claim::Replaces(ending) => {
                self.add_predecessors(field(Key::Supersedes, verb), &references, ending)
            }
            Claim::BuildsOn => {
                let is_prose = !is_key || !verb.to_lowercase().starts_with("depends on");
                self.add_references(
                    TextField { is_prose, ..field(Key::DependsOn, verb) },
                    &references,
                );
            }
        }
    }

    fn doubt(&mut self, ending: Ending, words: &str) {
        if self.found.doubts.len() < MAX_DOUBTS {
            self.found.doubts.push((ending, excerpt(&plain(words), 100).into()));
        }
    }
}
