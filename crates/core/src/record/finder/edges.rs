//! The records that one names as its premises, its predecessors or its successors.

use super::Finder;
use crate::model::prose::excerpt;
use crate::model::{Ending, Key};
use crate::record::TextField;
use crate::record::labels::usual_settings;
use crate::record::phrases::{is_placeholder, known_opening, words};
use crate::record::references::{Kind, Reference, id_of, is_narrowed};
use crate::record::statements::{Sentence, Subject, Zone};

const MAX_TITLE_WORDS: usize = 10;

impl<'a> Finder<'a, '_> {
    pub(super) fn edges(&mut self, key: Key, label: &'a str, value: &'a str) {
        let (mut references, rest) = self.definitions.list(value.trim_start_matches(['(', '{']));
        let is_far = self.zone == Zone::Body;
        references.retain(|reference| !is_far || reference.kind != Kind::Bare);
        let mut ending = if is_narrowed(rest) { Ending::InPart } else { Ending::Whole };
        let sentence =
            Sentence { subject: Subject::Omitted, zone: self.zone, definitions: &self.definitions };
        if references.is_empty()
            && key == Key::Supersedes
            && let Some((_, reference)) = sentence.record_after_preposition(value, 8)
        {
            (references, ending) = (vec![reference], Ending::InPart);
        }
        let template = TextField { is_prose: is_far, ..TextField::new(key, label, value) };
        match key {
            Key::Supersedes if references.is_empty() && !is_far => self.add_title(template),
            Key::Supersedes => self.add_predecessors(template, &references, ending),
            Key::SupersededBy => {
                let word = known_opening(label, usual_settings()).map(|(_, word)| word);
                let said = format!("{label} {}", excerpt(value, 100));
                match word {
                    _ if references.is_empty() => self.doubt(Ending::Perhaps, &said),
                    _ if ending != Ending::Whole => self.doubt(ending, &said),
                    _ if self.add_references(template.clone(), &references) => {}
                    Some(word) => self.add_status(TextField {
                        is_prose: true,
                        ..TextField::new(Key::Status, label, word)
                    }),
                    None => self.doubt(Ending::Perhaps, &said),
                }
            }
            _ => _ = self.add_references(template, &references),
        }
    }

    pub(super) fn add_predecessors(
        &mut self,
        like: TextField<'a>,
        references: &[Reference<'a>],
        ending: Ending,
    ) {
        for reference in references.iter().filter(|reference| reference.kind != Kind::Outside) {
            // `#12` is as often a pull request.
            let is_unsure = reference.kind == Kind::Bare && reference.text.starts_with('#');
            match if is_unsure { Ending::Perhaps } else { ending } {
                Ending::Whole => _ = self.add_references(like.clone(), &[*reference]),
                ending => {
                    self.found.doubted.push((ending, id_of(reference.text, reference.target)))
                }
            }
        }
    }

    /// Returns whether any of them may be a note.
    pub(super) fn add_references(
        &mut self,
        like: TextField<'a>,
        references: &[Reference<'a>],
    ) -> bool {
        let before = self.found.fields.len();
        for &Reference { text, target, kind } in references {
            let is_loose = like.is_prose || target.contains("://");
            if kind != Kind::Outside {
                self.found.fields.push(TextField { value: text, target, is_loose, ..like.clone() });
            }
        }
        self.found.fields.len() > before
    }

    /// A few words in the place of a reference may be another record's title.
    pub(super) fn add_title(&mut self, field: TextField<'a>) {
        let title = field.value.trim_matches([' ', '.', '"', '*', '_', '\r']);
        let is_plain = !title.contains(['[', '(', '\n', ',', ':', ';'])
            && (title.starts_with(char::is_uppercase) || !title.contains(' '));
        if is_plain && words(title).count() <= MAX_TITLE_WORDS && !is_placeholder(title) {
            self.found.fields.push(TextField {
                value: title,
                target: title,
                is_loose: true,
                ..field
            });
        }
    }
}
