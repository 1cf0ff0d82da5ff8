//! A Markdown file as its top-level keys and its body.

use std::ops::Range;

use super::fences::{self, Split};
use super::yaml::{self, Invalid, Node, Pair, Value};
use super::{
    MAX_FRONTMATTER_BYTES, body, emit, lists, plain, properties, restyle, salvage, secret,
    toml_front,
};
use crate::model::{Config, Fault, Form, Id, Key, Rule};
use crate::record::{self, Found};
use crate::text::place;

pub struct Document<'a> {
    pub text: &'a str,
    pub(super) split: Split,
    pub fields: Vec<Pair<'a>>,
    /// Whether the store reads keys from its text.
    pub(super) reads_text: bool,
    /// What the text says, if so.
    pub in_text: Found<'a>,
    /// The fault in the frontmatter, if it could not be parsed. The fields are then only those that
    /// could be salvaged.
    pub broken: Option<Fault>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let split = fences::split(text);
        let (fields, broken) = match &split.opening {
            None => (Vec::new(), None),
            Some(opening) => read_front(text, &split, opening),
        };
        Self { text, split, fields, reads_text: false, in_text: Found::default(), broken }
    }

    /// `parse`, with the keys in the text where the settings ask for them.
    pub fn read(text: &'a str, config: &Config) -> Self {
        let mut document = Self::parse(text);
        // The body of an ingested page is somebody else's text.
        if config.notes.text_fields && document.fields_for(Key::Ingested, config).next().is_none() {
            (document.reads_text, document.in_text) =
                (true, document.find_in_text(usize::MAX, config));
        }
        document
    }

    /// What its title says of it as a record, and so many bytes of its body.
    pub(super) fn find_in_text(&self, bytes: usize, config: &Config) -> Found<'a> {
        let title = self.fields_for(Key::Title, config).next();
        let title = title.and_then(|field| self.text.get(field.value.span.clone()));
        record::find(title, &self.body()[..self.body().floor_char_boundary(bytes)], config)
    }

    pub fn has_frontmatter(&self) -> bool {
        self.split.opening.is_some()
    }

    pub fn form(&self) -> Option<Form> {
        self.has_frontmatter().then_some(self.split.form)
    }

    pub fn is_yaml(&self) -> bool {
        self.form() == Some(Form::Yaml)
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.split.body..]
    }

    /// The fields that stand for a key, in the order of its names in the settings.
    pub fn fields_for(&self, key: Key, config: &Config) -> std::vec::IntoIter<&Pair<'a>> {
        let mut found: Vec<&Pair<'a>> = Vec::new();
        if !config.has_several_names(key) {
            let is_it = |field: &&Pair<'a>| config.keys_named(&field.key).any(|named| named == key);
            found.extend(self.fields.iter().filter(is_it));
            return found.into_iter();
        }
        for name in config.names(key) {
            for field in &self.fields {
                if Key::same_name(&field.key, name) {
                    found.push(field);
                } else if let Some((outer, inner)) = name.split_once('.')
                    && Key::same_name(&field.key, outer)
                {
                    let pairs = field.value.pairs().iter();
                    found.extend(pairs.filter(|pair| Key::same_name(&pair.key, inner)));
                }
            }
        }
        found.into_iter()
    }

    /// Where to point for a fault of the whole entry.
    pub fn start(&self) -> Range<usize> {
        self.split.opening.clone().unwrap_or_default()
    }

    /// Where to point for a fault in a key's value.
    pub fn span_of(&self, key: Key, config: &Config) -> Range<usize> {
        let in_key = self.fields_for(key, config).next().map(|field| field.value.span.clone());
        let in_text = self.in_text.fields.iter().find(|field| field.key == key);
        in_key.or(in_text.map(|field| place(self.text, field.value))).unwrap_or(self.start())
    }

    /// Each id under a key, and where it is written.
    pub fn references(&self, key: Key, config: &Config) -> Vec<(Id, Range<usize>)> {
        let mut found = Vec::new();
        for field in self.fields_for(key, config) {
            found.extend(self.references_in(field));
        }
        for field in self.in_text.fields.iter().filter(|field| field.key == key) {
            found.push((field.id(), place(self.text, field.value)));
        }
        found
    }

    pub(super) fn references_in(&self, field: &Pair<'_>) -> Vec<(Id, Range<usize>)> {
        let mut found = Vec::new();
        let relations = field.value.pairs().iter().map(|pair| &pair.value);
        for node in relations.chain([&field.value]) {
            // The items of one scalar are found in order, each search starting where the last ended.
            let (mut scalar, mut rest) = (None, 0..0);
            lists::each_item(node, &mut |item, holder| {
                if scalar.replace(&holder.span) != Some(&holder.span) {
                    rest = holder.span.clone();
                }
                let within = self.text.get(rest.clone()).and_then(|raw| raw.find(item));
                let span = within.map(|at| rest.start + at..rest.start + at + item.len());
                rest.start = span.as_ref().map_or(rest.end, |span| span.end);
                found.push((Id::from_link(item), span.unwrap_or(holder.span.clone())));
            });
        }
        found
    }

    /// Each `[[link]]` of the body, and where it is written.
    pub fn links(&self, config: &Config) -> Vec<(Id, Range<usize>)> {
        let (offset, mut found) = (self.split.body, Vec::new());
        restyle::restyled(self.body(), |span| {
            let span = offset + span.start..offset + span.end;
            found.extend(body::link(&self.text[span.clone()], config).map(|id| (id, span)));
        });
        found
    }
}

fn read_front<'a>(
    text: &'a str,
    split: &Split,
    opening: &Range<usize>,
) -> (Vec<Pair<'a>>, Option<Fault>) {
    let front = split.front.clone();
    if front.len() > MAX_FRONTMATTER_BYTES {
        let fault = Fault::new(
            Rule::Unreadable,
            opening.clone(),
            "the frontmatter is larger than 256 KiB",
            "move the bulk of it into the body",
        );
        return (Vec::new(), Some(fault));
    }
    let fault = if !split.is_closed {
        Fault::new(
            Rule::InvalidFrontmatter,
            opening.clone(),
            "the frontmatter is never closed",
            format!("end it with a line of `{}`", text[opening.clone()].trim()),
        )
    } else if split.form == Form::Toml {
        return toml_front::parse(text, front);
    } else if split.form == Form::Properties {
        return (properties::parse(text, front), None);
    } else if let Some(fields) = plain::parse(text, front.clone()) {
        return (fields, None);
    } else {
        match yaml::parse(text, front.clone()) {
            Ok(Node { value: Value::Map(fields), .. }) => return (fields, None),
            Ok(Node { value: Value::Null, .. }) => return (Vec::new(), None),
            Ok(other) => not_yaml(
                text,
                &front,
                Invalid { at: other.span.start, message: "it has no keys".into() },
            ),
            Err(invalid) => not_yaml(text, &front, invalid),
        }
    };
    if split.form == Form::Toml {
        return (toml_front::parse(text, front).0, Some(fault));
    }
    (salvage::parse(text, front), Some(fault))
}

fn not_yaml(text: &str, front: &Range<usize>, invalid: Invalid) -> Fault {
    // A no-break space looks like a space, and the parser would only report an error on the next
    // line.
    if let Some(colon) = text[front.clone()].find(":\u{a0}") {
        let at = front.start + colon + 1;
        return Fault::new(
            Rule::InvalidFrontmatter,
            at..at + '\u{a0}'.len_utf8(),
            "the frontmatter is not valid YAML: this is a no-break space",
            "type an ordinary space in its place",
        );
    }
    let last = front.start + text[front.clone()].trim_end().len();
    let at = text.floor_char_boundary(invalid.at.min(last));
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let can_be_shown = line.len() < 200 && secret::find(line).is_empty();
    let help = match line.split_once(": ") {
        _ if line.starts_with('\t') => "indent with spaces, not tabs".into(),
        _ if invalid.message.contains("32 levels") || invalid.message.contains("aliases") => {
            "flatten it".into()
        }
        Some((key, value)) if can_be_shown && !value.trim().is_empty() => {
            format!(
                "if the value is text, quote it: {}: {}",
                key.trim(),
                emit::quoted(value.trim())
            )
        }
        _ => {
            "write each line as `key: value`, and put quotes around a value with punctuation".into()
        }
    };
    let message = format!("the frontmatter is not valid YAML: {}", invalid.message);
    Fault::new(Rule::InvalidFrontmatter, at..text.ceil_char_boundary(at + 1), message, help)
}
