//! The lines that give a record's status, of which there may be several.

use super::Finder;
use crate::model::prose::excerpt;
use crate::model::{Date, Ending, Key, Status};
use crate::record::lines::labelled;
use crate::record::names::plain;
use crate::record::phrases::{MAX_STATUS_WORDS, words};
use crate::record::scan::{Said, scan};
use crate::record::statements::{Claim, Zone};
use crate::record::visible::STRUCK;
use crate::record::{TextField, status};

/// A word that is read twice is among this many of the last fields.
const RECENT_FIELDS: usize = 10;
const TOP_LINES: usize = 20;

impl<'a> Finder<'a, '_> {
    /// One line of the status. After the first, a line counts if it ends the record, or is the next in
    /// a history.
    pub fn status(&mut self, label: &'a str, value: &'a str) {
        // A first line that is no known status may be a template's advice, or its blank.
        let is_unknown = |field: &mut TextField<'_>| {
            field.key == Key::Status && self.config.meaning(field.value).is_none()
        };
        let word = status::opening_word(value, self.config);
        if word.is_some_and(|word| self.config.meaning(word).is_some())
            && words(value).count() <= MAX_STATUS_WORDS
            && self.found.fields.extract_if(.., is_unknown).count() > 0
        {
            self.has_status = false;
        }
        if !self.has_status {
            return self.first_status(label, value);
        }
        let day = Date::first_in(value).and_then(|date| Date::parse(date).ok());
        if status::is_list_of_choices(value, self.config) || day.is_some() && day < self.status_day
        {
            return;
        }
        let is_status = |field: &TextField<'_>| field.key == Key::Status;
        let meaning = |field: &TextField<'_>| self.config.meaning(field.value);
        let word = word.filter(|word| !value.contains(&format!("{word} by")));
        let is_brief =
            words(value).filter(|word| word.starts_with(char::is_alphabetic)).count() <= 4;
        if let Some(word) = word.filter(|_| is_brief && !value.contains('['))
            && let Some(next) = self.config.meaning(word).filter(|status| status.is_live())
        {
            let earlier = self.found.fields.iter().filter(|field| is_status(field));
            let is_accepted = next == Status::Settled
                && earlier.map(meaning).all(|it| it == Some(Status::Assumed));
            if is_accepted || self.status_day.is_some() && day > self.status_day {
                let outdated = self.found.fields.extract_if(.., |field| is_status(field)).count();
                // The earlier day may be the only word of when the record was written.
                if let Some(day) = self.status_day.filter(|_| outdated > 0) {
                    self.found.others.push(("changelog".into(), day.to_string().into()));
                }
                self.found.fields.push(TextField::new(Key::Status, label, word));
            }
        }
        self.status_day = day.or(self.status_day);
        self.sentences(value, Zone::Status, false);
    }

    pub(super) fn first_status(&mut self, label: &'a str, value: &'a str) {
        self.struck_status |= value.matches(STRUCK).count() > "~~~~".len();
        if status::is_list_of_choices(value, self.config) {
            self.found.has_choices = true;
            return;
        }
        let value = status::present_part(value, self.config);
        self.status_day = Date::first_in(value).and_then(|date| Date::parse(date).ok());
        let said = scan(value, Zone::Status, false, &self.definitions);
        let word = status::opening_word(value, self.config);
        let opening = said.first().filter(|said| said.is_first).map(|said| &said.statement.claim);
        let field = word.map(|word| TextField {
            is_prose: value.contains("!["),
            ..TextField::new(Key::Status, label, word)
        });
        match opening {
            Some(Claim::HasEnded(Ending::InPart, _)) => {
                (self.found.stands_in_part, self.has_status) = (true, true)
            }
            Some(Claim::Replaces(_) | Claim::BuildsOn) => {}
            Some(Claim::HasEnded(..))
                if word.is_none_or(|word| self.config.meaning(word).is_none()) => {}
            _ => field.into_iter().for_each(|field| self.add_status(field)),
        }
        for Said { statement, sentence, is_first } in said {
            // The word that a status opens with is meant as one, whatever follows it.
            let is_read = is_first
                && self.has_status
                && matches!(statement.claim, Claim::HasEnded(Ending::Perhaps, _));
            if !is_read {
                self.take(statement, sentence, Zone::Status);
            }
        }
    }

    pub(super) fn badges(&mut self, line: &'a str) {
        for (label, text) in status::badges(line) {
            if !self.has_status
                && self.names(label, |key| key == Key::Status)
                && let Some(word) = status::opening_word(text, self.config)
            {
                let field = TextField::new(Key::Status, label, word);
                self.add_status(TextField { is_prose: true, ..field });
            }
        }
    }

    /// People find ever new places for a status. Where none was read, one near the top that tells of an
    /// end is likely to be the record's own.
    pub(super) fn status_out_of_place(&mut self, body: &'a str) {
        if self.has_status || !self.found.doubts.is_empty() {
            return;
        }
        let tells_of_an_end = |line: &&str| {
            labelled(line).is_some_and(|(label, value)| {
                let word = status::opening_word(value, self.config);
                let status = word.and_then(|word| self.config.meaning(word));
                self.names(label, |key| key == Key::Status)
                    && status.is_some_and(|status| !status.is_live())
                    && !status::is_list_of_choices(value, self.config)
            })
        };
        let mut unindented = body.lines().take(TOP_LINES).filter(|line| !line.starts_with("  "));
        self.found.stray_ending =
            unindented.find(tells_of_an_end).map(|it| excerpt(&plain(it), 100).into());
    }

    pub(super) fn add_status(&mut self, field: TextField<'a>) {
        let is_same = |other: &TextField<'_>| {
            other.key == Key::Status && other.value.as_ptr() == field.value.as_ptr()
        };
        if !self.found.fields.iter().rev().take(RECENT_FIELDS).any(is_same) {
            self.found.fields.push(field);
        }
        self.has_status = true;
    }
}
