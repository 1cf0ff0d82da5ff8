//! A Markdown file as its top-level keys and its body.

use std::ops::Range;

use super::fences::{self, Split};
use super::yaml::{self, Invalid, Node, Pair, Value};
use super::{MAX_FRONTMATTER_BYTES, emit, lists, plain, salvage, secret};
use crate::pure::model::{Config, Fault, Id, Key, Rule};

pub struct Document<'a> {
    pub text: &'a str,
    pub(super) split: Split,
    pub fields: Vec<Pair<'a>>,
    /// Why the fields are only what could be salvaged.
    pub broken: Option<Fault>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let split = fences::split(text);
        let (fields, broken) = match &split.opening {
            None => (Vec::new(), None),
            Some(opening) => read_front(text, &split, opening),
        };
        Self { text, split, fields, broken }
    }

    pub fn has_frontmatter(&self) -> bool {
        self.split.opening.is_some()
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.split.body..]
    }

    /// The fields that stand for a key: one, unless the file repeats it.
    pub fn fields_for(&self, key: Key, config: &Config) -> impl Iterator<Item = &Pair<'a>> {
        self.fields
            .iter()
            .filter(move |field| config.keys_named(&field.key).any(|named| named == key))
    }

    /// Where to point for a fault of the whole entry.
    pub fn start(&self) -> Range<usize> {
        self.split.opening.clone().unwrap_or_default()
    }

    /// Where to point for a fault in a key's value.
    pub fn span_of(&self, key: Key, config: &Config) -> Range<usize> {
        self.fields_for(key, config).next().map_or(self.start(), |field| field.value.span.clone())
    }

    /// Each id under a key, and where it is written.
    pub fn references(&self, key: Key, config: &Config) -> Vec<(Id, Range<usize>)> {
        let mut found = Vec::new();
        for field in self.fields_for(key, config) {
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
                    found.push((Id::from_reference(item), span.unwrap_or(holder.span.clone())));
                });
            }
        }
        found
    }

    /// Each `[[link]]` of the body, and where it is written.
    pub fn links(&self) -> Vec<(Id, Range<usize>)> {
        let offset = self.split.body;
        let links = super::body::links(self.body()).into_iter();
        links.map(|(id, span)| (id, offset + span.start..offset + span.end)).collect()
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
            "end it with a line of `---`",
        )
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
    (salvage::parse(text, front), Some(fault))
}

fn not_yaml(text: &str, front: &Range<usize>, invalid: Invalid) -> Fault {
    // It looks like a space, and the parser only stumbles a line later.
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
