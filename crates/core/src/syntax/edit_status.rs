//! Writing a status wherever a note keeps it: under one key or several, or in a line of its text.

use super::Document;
use super::decode::status_in;
use super::edit::{Editor, applied};
use super::splice::Splice;
use super::text_fields::{TextField, place};
use crate::error::Result;
use crate::model::{Key, Status};

impl Editor<'_> {
    pub fn set_status(&mut self, status: Status) -> Result<()> {
        let (document, config) = (self.document(), self.config);
        let is_set = |word: &str| status_in(word, config) == Ok(status);
        let keys: Vec<_> = document.fields_for(Key::Status, config).collect();
        // Several of a store's own words may mean one status, and the one in the file says more.
        let has_right_keys = keys.iter().all(|field| field.value.text().is_some_and(is_set));
        let has_keys = !keys.is_empty();

        let in_text = self.statuses_in_text(&document, has_keys);
        let has_line = !in_text.is_empty();
        let mut splices = Vec::new();
        if in_text.iter().map(|field| config.status(field.value).ok()).max() != Some(Some(status)) {
            for field in in_text.into_iter().filter(|field| !is_set(field.value)) {
                splices.push(self.reworded(&document, field, status));
                // One burial among them is enough, and the rest are the note's history.
                if status == Status::Disproven {
                    break;
                }
            }
        }
        self.text =
            applied(document.text, splices).ok_or_else(|| self.too_intricate(Key::Status))?;
        if !has_right_keys || !has_keys && !has_line {
            self.overwrite(Key::Status, config.word(status).into())?;
        }
        self.expect(Key::Status, |document| {
            let words = self.statuses_in_text(document, has_keys).into_iter();
            !has_line
                || words.map(|field| config.status(field.value).ok()).max() == Some(Some(status))
        })
    }

    /// Beside a key, a `Status:` line with an unknown word is about something else.
    fn statuses_in_text<'d, 'a>(
        &self,
        document: &'d Document<'a>,
        has_keys: bool,
    ) -> Vec<&'d TextField<'a>> {
        let fields = document.text_fields.iter().filter(|field| field.key == Key::Status);
        fields.filter(|field| !has_keys || self.config.status(field.value).is_ok()).collect()
    }

    fn reworded(&self, document: &Document<'_>, field: &TextField<'_>, status: Status) -> Splice {
        let mut span = place(document.text, field.value);
        let mut word = self.config.word(status).to_owned();
        if field.value.starts_with(char::is_uppercase)
            && let Some(first) = word.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        let is_its_successor = |other: &&TextField<'_>| {
            other.key == Key::SupersededBy && std::ptr::eq(other.line, field.line)
        };
        let is_burial = self.config.status(field.value) == Ok(Status::Superseded);
        match document.text_fields.iter().rfind(is_its_successor).filter(|_| is_burial) {
            // "Superseded by X" goes as a whole, or stays after the new word.
            Some(last) if status.is_live() => span.end = place(document.text, last.value).end,
            Some(_) => return (span.start..span.start, format!("{word}; ")),
            None => {}
        }
        (span, word)
    }
}
