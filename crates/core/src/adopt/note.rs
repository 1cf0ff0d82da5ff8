//! As much of one note as the inference needs, so that no text is held in memory.

use thin_vec::ThinVec;

use crate::model::{Date, Form, Key, Shape, Text};
use crate::record::labels::{self, usual_settings};
use crate::record::{self, TextField};
use crate::syntax::yaml::{Node, Value};
use crate::syntax::{Document, as_frontmatter, lists, text_of, top_heading};
use crate::text::paths::{file_name, note_path};

/// A longer value is prose, and only its start is kept.
const MAX_VALUE: usize = 240;

pub struct Note {
    /// From the store's folder.
    pub path: Text,
    pub form: Option<Form>,
    pub fields: Vec<Field>,
    pub has_heading: bool,
    pub has_decision_section: bool,
    pub is_template: bool,
    /// Whether a sentence or a banner tells of its status or its edges.
    pub tells_in_prose: bool,
    /// Whether its text has a date in which the day or the month may come first.
    pub has_ambiguous_date: bool,
}

pub struct Field {
    /// With a dot for a key inside another, as in `generated.at`.
    pub name: Text,
    /// The value, where it is one piece of text.
    pub text: Option<Text>,
    /// The items, where it is a list.
    pub items: ThinVec<Text>,
    pub is_in_text: bool,
}

impl Note {
    pub fn read(path: &str, bytes: &[u8]) -> Self {
        let text = text_of(bytes);
        let document = Document::read(&text, usual_settings());
        let mut fields = Vec::with_capacity(document.fields.len());
        for pair in document.fields.iter().filter(|pair| !pair.value.is_blank()) {
            fields.push(Field::of(pair.key.as_ref().into(), &pair.value));
            for inner in pair.value.pairs().iter().filter(|_| pair.key != Key::Pins.name()) {
                fields.push(Field::of(format!("{}.{}", pair.key, inner.key).into(), &inner.value));
            }
        }
        let title = fields.iter().find(|field| Key::same_name(&field.name, "title"));
        let title = title.map(|field| field.text.as_deref().unwrap_or_default().to_owned());
        let title = title.or_else(|| top_heading(document.body()));

        let found = &document.in_text;
        let is_bad_date = |field: &TextField<'_>| {
            field.key.shape() == Shape::Date && Date::parse(field.value).is_err()
        };
        let is_badge = |field: &TextField<'_>| field.key == Key::Status && !field.label.is_empty();
        let is_labelled =
            |field: &TextField<'_>| !field.is_prose && !field.is_loose || is_badge(field);
        let in_lines = found.fields.iter().filter(|it| is_labelled(it) && !is_bad_date(it));
        fields.extend(in_lines.map(Field::in_text));
        Self {
            path: path.into(),
            form: document.form(),
            fields,
            has_heading: title.is_some(),
            has_decision_section: document.body().contains("# Decision"),
            is_template: record::is_template(
                file_name(note_path(path)),
                &title.unwrap_or_default(),
                &document,
            ),
            tells_in_prose: found.fields.iter().any(|field| field.is_prose || field.is_loose)
                || !found.doubts.is_empty()
                || !found.doubted.is_empty(),
            has_ambiguous_date: found
                .fields
                .iter()
                .any(|field| is_bad_date(field) && Date::unordered(field.value).is_some()),
        }
    }

    /// Takes the status and the date from a file of YAML beside it. Returns whether that has a status.
    pub fn take_keys_from(&mut self, bytes: &[u8]) -> bool {
        let text = as_frontmatter(&text_of(bytes));
        let mut has_status = false;
        for pair in Document::parse(&text).fields {
            let is_status = Key::named(&pair.key) == Some(Key::Status);
            has_status |= is_status;
            if is_status
                || labels::is_among(&pair.key, labels::RECORDED) && pair.value.date().is_some()
            {
                self.fields.push(Field::of(pair.key.as_ref().into(), &pair.value));
            }
        }
        has_status
    }

    /// Its file's name without `.md`, or the name of the folder whose README it is.
    pub fn stem(&self) -> &str {
        file_name(note_path(&self.path))
    }

    /// Each folder that it lies in, outermost first, as its path and its name. One that it has to
    /// itself does not count.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &str)> {
        let path = note_path(&self.path);
        path.match_indices('/').map(move |(slash, _)| (&path[..slash], file_name(&path[..slash])))
    }

    /// The value of a key in its frontmatter.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| !field.is_in_text && Key::same_name(&field.name, name))
    }
}

impl Field {
    fn of(name: Text, node: &Node<'_>) -> Self {
        let mut items = ThinVec::new();
        if matches!(node.value, Value::List(_)) {
            lists::each_item(node, &mut |item, _| items.push(shortened(item)));
        }
        Self { name, text: lists::only_text(node).map(shortened), items, is_in_text: false }
    }

    fn in_text(field: &TextField<'_>) -> Self {
        // A successor in a status line has no label of its own.
        let label = field.label.trim_end_matches(|c: char| !c.is_alphabetic());
        let is_named = usual_settings().keys_named(label).any(|key| key == field.key);
        let text = if field.key.is_edge() {
            shortened(field.id().as_str())
        } else {
            shortened(field.value)
        };
        let name = if is_named { label } else { field.key.name() };
        Self { name: name.into(), text: Some(text), items: ThinVec::new(), is_in_text: true }
    }

    /// The value as a list, as it would be read under a key for ids.
    pub fn list(&self) -> Vec<&str> {
        match &self.text {
            Some(text) if self.is_in_text => vec![text.as_str()],
            Some(text) if self.items.is_empty() => lists::split(text).collect(),
            _ => self.items.iter().map(Text::as_str).collect(),
        }
    }
}

fn shortened(text: &str) -> Text {
    text[..text.floor_char_boundary(MAX_VALUE)].into()
}
