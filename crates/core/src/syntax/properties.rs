//! Logseq's page properties: lines of `key:: value` at the top of a file, read and edited in place.

use std::ops::Range;

use super::emit::Data;
use super::splice::{Splice, Splicing, lines_around};
use super::yaml::{self, Node, Pair, Value};
use super::{Document, fences};
use crate::model::{Config, Key, Shape};

/// Where in a line its key is, if the line is a property. The first may follow a bullet.
pub fn key_in(line: &str) -> Option<Range<usize>> {
    let text = line.strip_prefix("- ").unwrap_or(line).trim_start_matches(' ');
    let is_in_key = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/' | '?');
    let after_key = text.trim_start_matches(is_in_key);
    let value = after_key.strip_prefix("::")?;
    let is_property =
        after_key.len() < text.len() && value.chars().take(1).all(char::is_whitespace);
    is_property.then_some(line.len() - text.len()..line.len() - after_key.len())
}

pub fn parse(text: &str, front: Range<usize>) -> Vec<Pair<'_>> {
    let mut pairs = Vec::new();
    for (at, line) in fences::lines(&text[..front.end], front.start) {
        let Some(key) = key_in(line) else { continue };
        let typed = line[key.end + "::".len()..].trim();
        let end = at + line.trim_end().len();
        pairs.push(Pair {
            key: line[key.clone()].into(),
            key_span: at + key.start..at + key.end,
            value: value(text, end - typed.len()..end),
        });
    }
    pairs
}

/// A value is text as typed. Logseq has no maps, so Strata writes its pins and log as inline YAML.
fn value(text: &str, span: Range<usize>) -> Node<'_> {
    let typed = &text[span.clone()];
    if looks_like_yaml(typed)
        && let Ok(node) = yaml::parse(text, span.clone())
        && node.span == span
    {
        return node;
    }
    Node::inline(span, if typed.is_empty() { Value::Null } else { Value::Text(typed.into()) })
}

fn looks_like_yaml(typed: &str) -> bool {
    typed.starts_with(['{', '[', '"']) && !typed.starts_with("[[")
}

/// The line of a key. Logseq writes `-` where Strata's keys have `_`.
pub fn field(name: &str, key: Option<Key>, data: &Data, newline: &str) -> String {
    format!("{}:: {}{newline}", name.replace(['_', ' '], "-"), written(key, data))
}

/// A value as Logseq would have it: ids as links, and lists with commas.
pub fn written(key: Option<Key>, data: &Data) -> String {
    let is_bare = |text: &str| {
        !looks_like_yaml(text) && text.trim() == text && !text.contains(char::is_control)
    };
    let item = |item: &Data| match (item, key?.shape()) {
        (Data::Text(text), Shape::Ids) if is_bare(text) && text.starts_with("[[") => {
            Some(text.clone())
        }
        (Data::Text(text), Shape::Ids) if is_bare(text) && !text.contains(['[', ']', '|', '#']) => {
            Some(format!("[[{text}]]"))
        }
        (Data::Text(text), Shape::Words)
            if is_bare(text) && !text.contains([',', '[', ']', '"']) =>
        {
            Some(text.clone())
        }
        _ => None,
    };
    let plain = match data {
        Data::Text(text) if is_bare(text) => Some(text.clone()),
        Data::Text(text) => Some(super::emit::quoted(text)),
        Data::List(items) => {
            items.iter().map(item).collect::<Option<Vec<_>>>().map(|items| items.join(", "))
        }
        _ => None,
    };
    plain.unwrap_or_else(|| data.inline(false))
}

pub struct PropertySplicer<'d, 'a> {
    pub document: &'d Document<'a>,
    pub newline: &'static str,
    /// The key that is being changed.
    pub key: Key,
}

impl Splicing for PropertySplicer<'_, '_> {
    fn insert(&self, key: Key, data: &Data, config: &Config) -> Vec<Splice> {
        let (text, front) = (self.document.text, self.document.split.front.clone());
        let (line, newline) =
            (field(config.field(key), Some(key), data, self.newline), self.newline);
        let is_under_bullet = text[front.clone()].starts_with("- ");
        let (at, inserted) = if front.is_empty() {
            (0, format!("{line}{newline}"))
        } else if key == Key::NeedsReview && !is_under_bullet {
            (front.start, line)
        } else {
            let indent = if is_under_bullet { "  " } else { "" };
            let unended = if text[front.clone()].ends_with('\n') { "" } else { newline };
            (front.end, format!("{unended}{indent}{line}"))
        };
        vec![(at..at, inserted)]
    }

    fn replace(&self, field: &Pair<'_>, data: &Data) -> Vec<Splice> {
        let space = if field.value.span.is_empty() { " " } else { "" };
        vec![(field.value.span.clone(), format!("{space}{}", written(Some(self.key), data)))]
    }

    fn remove(&self, field: &Pair<'_>) -> Vec<Splice> {
        let split = &self.document.split;
        let line = lines_around(self.document.text, field.key_span.clone());
        let removed = match self.document.fields.get(1) {
            // The blank line below the last property goes with it.
            None => split.front.start..split.body,
            // The bullet stays, for the next property.
            Some(second) if line.start == split.front.start => {
                field.key_span.start..second.key_span.start
            }
            Some(_) => line,
        };
        vec![(removed, String::new())]
    }
}
