//! TOML frontmatter, as Hugo and Zola have it: read into the same tree as YAML, and edited in place.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::emit::{Data, quoted};
use super::splice::{Splice, Splicing, lines_around};
use super::yaml::{Node, Pair, Style, Value};
use super::{Document, fences};
use crate::model::{Config, Fault, Key, Rule};

/// The keys, or those that can be read a line at a time and the reason why the rest cannot.
pub fn parse(text: &str, front: Range<usize>) -> (Vec<Pair<'_>>, Option<Fault>) {
    let error = match DeTable::parse(&text[front.clone()]) {
        Ok(table) => return (pairs(text, front.start, table.get_ref()), None),
        Err(error) => error,
    };
    let mut salvaged = Vec::new();
    for (at, line) in fences::lines(&text[..front.end], front.start) {
        if line.starts_with('[') {
            break;
        }
        if let Ok(table) = DeTable::parse(line) {
            salvaged.extend(pairs(text, at, table.get_ref()));
        }
    }
    let span = error.span().unwrap_or_default();
    let fault = Fault::new(
        Rule::InvalidFrontmatter,
        front.start + span.start..front.start + span.end,
        format!("the frontmatter is not valid TOML: {}", error.message().trim()),
        "write each line as `key = \"value\"`",
    );
    (salvaged, Some(fault))
}

fn pairs<'a>(text: &'a str, offset: usize, table: &DeTable<'_>) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for (key, value) in table.iter() {
        pairs.push(Pair {
            key: key.get_ref().to_string().into(),
            key_span: offset + key.span().start..offset + key.span().end,
            value: node(text, offset, value),
        });
    }
    pairs.sort_by_key(|pair| pair.key_span.start);
    pairs
}

fn node<'a>(text: &'a str, offset: usize, value: &Spanned<DeValue<'_>>) -> Node<'a> {
    let span = offset + value.span().start..offset + value.span().end;
    let written = text.get(span.clone()).unwrap_or_default();
    let (value, is_inline) = match value.get_ref() {
        DeValue::String(string) => (Value::Text(string.to_string().into()), true),
        DeValue::Table(table) => (Value::Map(pairs(text, offset, table)), written.starts_with('{')),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| node(text, offset, item)).collect();
            let is_inline = items.iter().all(|item| item.style == Style::Inline);
            (Value::List(items), is_inline)
        }
        // As in YAML, a number or a date stays the text that was typed.
        _ => (Value::Text(written.into()), true),
    };
    if is_inline { Node::inline(span, value) } else { Node::block(span, value) }
}

/// The line of a key, or the lines where its value is a log.
pub fn field(name: &str, data: &Data, newline: &str) -> String {
    format!("{} = {}{newline}", key(name), laid_out(data, newline))
}

/// A list of maps gets a line for each, so that it can be read and merged.
fn laid_out(data: &Data, newline: &str) -> String {
    match data {
        Data::List(items) if matches!(items.first(), Some(Data::Map(_))) => {
            let lines: String =
                items.iter().map(|item| format!("  {},{newline}", inline(item))).collect();
            format!("[{newline}{lines}]")
        }
        _ => inline(data),
    }
}

fn inline(data: &Data) -> String {
    match data {
        Data::Text(text) => quoted(text),
        Data::Date(date) => date.to_string(),
        Data::True => "true".into(),
        Data::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Data::Map(pairs) => {
            let pairs =
                pairs.iter().map(|(name, data)| format!("{} = {}", key(name), inline(data)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare && !name.is_empty() { name.into() } else { quoted(name) }
}

/// A value under a `[table]` header is left as it is, and the edit is then refused when read back.
pub struct TomlSplicer<'d, 'a> {
    pub document: &'d Document<'a>,
    pub newline: &'static str,
}

impl TomlSplicer<'_, '_> {
    fn extent(&self, field: &Pair<'_>) -> Range<usize> {
        lines_around(self.document.text, field.key_span.start..field.value.span.end)
    }

    /// The comments among some lines of a field, each on a line of its own.
    fn comments(&self, lines: Range<usize>, field: &Pair<'_>) -> String {
        let comments = super::splice::comments(self.document.text, lines, &field.value);
        comments.iter().map(|comment| format!("{comment}{}", self.newline)).collect()
    }
}

impl Splicing for TomlSplicer<'_, '_> {
    fn insert(&self, key: Key, data: &Data, config: &Config) -> Vec<Splice> {
        let document = self.document;
        // Below a header, a key would belong to that table.
        let last = document.fields.iter().rfind(|field| field.value.style == Style::Inline);
        let at = match last {
            Some(last) if key != Key::NeedsReview => self.extent(last).end,
            _ => document.split.front.start,
        };
        vec![(at..at, field(config.field(key), data, self.newline))]
    }

    fn replace(&self, field: &Pair<'_>, data: &Data) -> Vec<Splice> {
        if field.value.style != Style::Inline {
            return Vec::new();
        }
        let (span, start) = (field.value.span.clone(), self.extent(field).start);
        vec![
            (start..start, self.comments(span.clone(), field)),
            (span, laid_out(data, self.newline)),
        ]
    }

    fn remove(&self, field: &Pair<'_>) -> Vec<Splice> {
        if field.value.style != Style::Inline {
            return Vec::new();
        }
        vec![(self.extent(field), self.comments(self.extent(field), field))]
    }
}
