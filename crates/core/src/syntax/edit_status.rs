//! Writing a status wherever a note keeps it: under one key or several, or in a line of its text.

use super::Document;
use super::decode::status_in;
use super::edit::{Editor, applied};
use super::lists::only_text;
use super::splice::Splice;
use crate::error::Result;
use crate::model::{Key, Status};
use crate::record::TextField;
use crate::text::place;

impl Editor<'_> {
    pub fn set_status(&mut self, status: Status) -> Result<()> {
        self.set_status_naming(status, None)
    }

    /// Where the status stands in the text, it becomes "Superseded by" and the link to a `successor`.
    pub fn set_status_naming(&mut self, status: Status, successor: Option<&str>) -> Result<()> {
        let (document, config) = (self.document(), self.config);
        let keys: Vec<_> = document.fields_for(Key::Status, config).collect();
        // Several of a store's own words may mean one status, and the one in the file says more.
        let is_right = |word: &str| status_in(word, config) == Some(status);
        let has_right_keys = keys.iter().all(|field| only_text(&field.value).is_some_and(is_right));
        let has_keys = !keys.is_empty();

        let (in_prose, in_lines): (Vec<_>, Vec<_>) = self
            .statuses_in_text(&document, has_keys)
            .into_iter()
            .partition(|field| field.is_prose);
        if let Some(field) =
            in_prose.iter().find(|field| config.meaning(field.value) > Some(status))
        {
            let why = format!("its text says `{}` in a sentence or a badge", field.value);
            return Err(self
                .refusal(place(document.text, field.value).start, &why)
                .help("reword that line by hand"));
        }
        let has_line = !in_lines.is_empty();
        let mut successor = successor
            .filter(|_| document.in_text.fields.iter().all(|field| field.key != Key::SupersededBy));
        let mut splices = Vec::new();
        if self.gravest(&in_lines) != Some(status) {
            for field in in_lines.into_iter().filter(|field| !is_right(field.value)) {
                splices.push(self.reworded(&document, field, status, successor.take()));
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
            !has_line || self.gravest(&self.statuses_in_text(document, has_keys)) == Some(status)
        })
    }

    fn gravest(&self, statuses: &[&TextField<'_>]) -> Option<Status> {
        statuses.iter().filter_map(|field| self.config.meaning(field.value)).max()
    }

    /// Beside a key, a `Status:` line with an unknown word is about something else.
    fn statuses_in_text<'d, 'a>(
        &self,
        document: &'d Document<'a>,
        has_keys: bool,
    ) -> Vec<&'d TextField<'a>> {
        let fields = document.in_text.fields.iter().filter(|field| field.key == Key::Status);
        fields.filter(|field| !has_keys || self.config.meaning(field.value).is_some()).collect()
    }

    fn reworded(
        &self,
        document: &Document<'_>,
        field: &TextField<'_>,
        status: Status,
        successor: Option<&str>,
    ) -> Splice {
        let mut span = place(document.text, field.value);
        // A link to the old word's meaning goes with it.
        let address =
            document.text[span.end..].lines().next().and_then(|rest| rest.strip_prefix("]("));
        if document.text[..span.start].ends_with('[')
            && let Some((address, _)) = address.and_then(|address| address.split_once(')'))
        {
            span = span.start - "[".len()..place(document.text, address).end + ")".len();
        }
        let mut word = match successor {
            Some(link) => format!("superseded by {link}"),
            None => self.config.word(status).to_owned(),
        };
        if field.value.starts_with(char::is_uppercase)
            && let Some(first) = word.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        let is_its_successor = |other: &&TextField<'_>| {
            other.key == Key::SupersededBy && other.label.as_ptr() == field.value.as_ptr()
        };
        let remark =
            document.text[span.end..].split(['\n', '|', '·', '<']).next().unwrap_or_default();
        match document.in_text.fields.iter().rfind(is_its_successor) {
            // "Superseded by X" goes as a whole, or stays after the new word.
            Some(last) if status.is_live() => span.end = place(document.text, last.value).end,
            Some(_) => return (span.start..span.start, format!("{word}; ")),
            // "Accepted by the board" must not become "Superseded by the board".
            None if !status.is_live() && remark.contains(char::is_alphanumeric) => {
                return (span.start..span.start, format!("{word}; was "));
            }
            None => {}
        }
        (span, word)
    }
}
