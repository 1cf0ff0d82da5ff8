//! As much of one note as the inference needs, so that no text is held in memory.

use thin_vec::ThinVec;

use super::{edges, fields, statuses};
use crate::model::{Config, Form, Key, Text};
use crate::syntax::yaml::{Node, Value};
use crate::syntax::{Document, lists, text_of, top_heading};

/// A longer value is prose, and only its start is kept.
const MAX_VALUE: usize = 240;

pub struct Note {
    /// From the store's folder.
    pub path: Text,
    pub form: Option<Form>,
    pub fields: Vec<Field>,
    pub has_heading: bool,
    pub has_decision_section: bool,
    /// Whether it has a blank to fill in, such as `{{title}}`.
    pub has_placeholder: bool,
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

/// Settings under which every label that adoption knows is read from a note's text.
pub fn probe() -> Config {
    let mut settings = String::from("[fields]\n");
    for (key, names) in [
        (Key::Status, statuses::KEYS),
        (Key::Recorded, fields::RECORDED),
        (Key::DependsOn, edges::PREMISES),
        (Key::Supersedes, edges::PREDECESSORS),
        (Key::SupersededBy, edges::SUCCESSORS),
    ] {
        settings += &format!("{key} = {:?}\n", names.split(", ").collect::<Vec<_>>());
    }
    Config::parse(&settings).expect("valid settings")
}

impl Note {
    pub fn read(path: &str, bytes: &[u8], probe: &Config) -> Self {
        let text = text_of(bytes);
        let document = Document::parse(&text);
        let mut fields = Vec::with_capacity(document.fields.len());
        for pair in document.fields.iter().filter(|pair| !pair.value.is_blank()) {
            fields.push(Field::of(pair.key.as_ref().into(), &pair.value));
            for inner in pair.value.pairs().iter().filter(|_| pair.key != Key::Pins.name()) {
                fields.push(Field::of(format!("{}.{}", pair.key, inner.key).into(), &inner.value));
            }
        }
        let body = document.body();
        for field in crate::syntax::text_fields::find(body, probe) {
            // A successor in a status line has that line's label.
            let is_named = probe.keys_named(field.label).any(|key| key == field.key);
            let name = if is_named { field.label } else { field.key.name() };
            let text = Some(shortened(field.value));
            fields.push(Field { name: name.into(), text, items: ThinVec::new(), is_in_text: true });
        }
        let has_title = fields.iter().any(|field| Key::same_name(&field.name, "title"));
        let opening = &text[..text.floor_char_boundary(600)];
        Self {
            path: path.into(),
            form: document.form(),
            fields,
            has_heading: has_title || top_heading(body).is_some(),
            has_decision_section: body.contains("# Decision"),
            has_placeholder: ["{{", "<%", "YYYY", "{short", "[short", "<title"]
                .iter()
                .any(|mark| opening.contains(mark)),
        }
    }

    /// Its file's name without `.md`.
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or(&self.path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Each folder that it lies in, outermost first, as its path and its name.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &str)> {
        self.path.match_indices('/').map(|(slash, _)| {
            let path = &self.path[..slash];
            (path, path.rsplit('/').next().unwrap_or(path))
        })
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
