//! The smallest changes of text that give a field a new value, keeping its style and its comments.

use std::ops::Range;

use super::emit::{self, Data};
use super::yaml::{Node, Pair, Style, Value};
use super::{Document, lists};
use crate::model::{Config, Date, Id, Key};

pub type Splice = (Range<usize>, String);

/// How one form of frontmatter is changed. The editor reads every result back.
pub trait Splicing {
    /// Adds a field. The stamp goes first, so that two branches that stamp one entry make the same
    /// change.
    fn insert(&self, key: Key, data: &Data, config: &Config) -> Vec<Splice>;

    fn replace(&self, field: &Pair<'_>, data: &Data) -> Vec<Splice>;

    fn remove(&self, field: &Pair<'_>) -> Vec<Splice>;

    /// Adds items to the end of a list, or makes a list of a single value and them.
    fn append(&self, field: &Pair<'_>, added: &[Data]) -> Vec<Splice> {
        self.replace(field, &extended(&field.value, added))
    }

    /// Gives each id of a list its fate (kept, replaced or dropped), then adds more.
    fn map_ids(&self, field: &Pair<'_>, fates: &[(Id, Option<Id>)], added: &[Id]) -> Vec<Splice> {
        self.replace(field, &Data::list(mapped_ids(&field.value, fates, added)))
    }
}

/// The whole lines that `span` touches.
pub fn lines_around(text: &str, span: Range<usize>) -> Range<usize> {
    let last = span.start + text.get(span.clone()).map_or(0, |within| within.trim_end().len());
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[last..].find('\n').map_or(text.len(), |at| last + at + 1)
}

/// The comments in `lines` that are not inside a scalar of `node`.
pub fn comments(text: &str, lines: Range<usize>, node: &Node<'_>) -> Vec<String> {
    let mut scalars = Vec::new();
    scalar_spans(node, &mut scalars);
    scalars.push(lines.end..lines.end);
    let (mut comments, mut from) = (Vec::new(), lines.start);
    for scalar in scalars {
        for line in text.get(from..scalar.start).unwrap_or_default().lines() {
            comments.extend(line.find('#').map(|at| line[at..].to_owned()));
        }
        from = scalar.end;
    }
    comments
}

fn extended(node: &Node<'_>, added: &[Data]) -> Data {
    Data::List(node.items().iter().map(as_data).chain(added.iter().cloned()).collect())
}

/// The items of a list of ids once each has met its fate, spelt as they were.
fn mapped_ids(node: &Node<'_>, fates: &[(Id, Option<Id>)], added: &[Id]) -> Vec<String> {
    let (mut items, mut fates) = (Vec::new(), fates.iter());
    lists::each_item(node, &mut |typed, _| {
        if let Some((_, Some(id))) = fates.next() {
            items.push(respelled(typed, id));
        }
    });
    items.extend(added.iter().map(lists::item_for));
    items
}

pub struct YamlSplicer<'d, 'a> {
    pub document: &'d Document<'a>,
    pub newline: &'static str,
}

impl YamlSplicer<'_, '_> {
    fn text(&self) -> &str {
        self.document.text
    }

    fn lines_of(&self, span: Range<usize>) -> Range<usize> {
        lines_around(self.text(), span)
    }

    fn extent(&self, field: &Pair<'_>) -> Range<usize> {
        self.lines_of(field.key_span.start..field.value.span.end.max(field.key_span.end))
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text()[self.lines_of(offset..offset)];
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    fn joined(&self, indent: &str, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| format!("{indent}{line}{}", self.newline)).collect()
    }

    fn comments(&self, lines: Range<usize>, node: &Node<'_>) -> Vec<String> {
        comments(self.text(), lines, node)
    }

    /// Puts `new` in the place of some lines, whose comments stay on lines of their own.
    fn replace_lines(&self, lines: Range<usize>, node: &Node<'_>, new: Vec<String>) -> Splice {
        let kept = self.comments(lines.clone(), node).into_iter().chain(new);
        (lines.clone(), self.joined(self.indent_at(lines.start), kept))
    }

    /// New text in the quotes that the old text had.
    fn restyled(&self, old: &Node<'_>, data: &Data, in_brackets: bool) -> String {
        match (data, self.text()[old.span.clone()].chars().next()) {
            (Data::Text(text), Some('"')) => emit::quoted(text),
            (Data::Text(text), Some('\'')) if emit::quoted(text).len() == text.len() + 2 => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => data.inline(in_brackets),
        }
    }

    fn dash_indent(&self, field: &Pair<'_>) -> &str {
        let mut lines = super::fences::lines(self.text(), field.key_span.end).skip(1);
        lines
            .find(|(_, line)| line.trim_start().starts_with('-'))
            .map_or("", |(at, _)| self.indent_at(at))
    }
}

impl Splicing for YamlSplicer<'_, '_> {
    fn remove(&self, field: &Pair<'_>) -> Vec<Splice> {
        vec![self.replace_lines(self.extent(field), &field.value, Vec::new())]
    }

    fn replace(&self, field: &Pair<'_>, data: &Data) -> Vec<Splice> {
        let lines = data.field_lines(&self.text()[field.key_span.clone()]);
        let node = &field.value;
        let is_in_place = lines.len() == 1 && node.style != Style::Block && !node.span.is_empty();
        if is_in_place && self.comments(node.span.clone(), node).is_empty() {
            vec![(node.span.clone(), self.restyled(node, data, false))]
        } else {
            vec![self.replace_lines(self.extent(field), node, lines)]
        }
    }

    /// A field goes beside its usual neighbour.
    fn insert(&self, key: Key, data: &Data, config: &Config) -> Vec<Splice> {
        let (document, front) = (self.document, &self.document.split.front);
        let extent_of = |key: &Key| {
            let is_it =
                |field: &&Pair<'_>| config.keys_named(&field.key).any(|named| named == *key);
            document.fields.iter().find(is_it).map(|field| self.extent(field))
        };
        let at = match key {
            Key::NeedsReview => front.start,
            Key::Log => front.end,
            Key::Pins => extent_of(&Key::Log).map_or(front.end, |log| log.start),
            _ => Key::ALL
                .iter()
                .rev()
                .filter(|other| **other < key)
                .find_map(extent_of)
                .map_or(front.start, |lines| lines.end),
        };
        let indent =
            document.fields.first().map_or("", |first| self.indent_at(first.key_span.start));
        let lines = data.field_lines(&emit::scalar(config.field(key), false));
        vec![(at..at, self.joined(indent, lines))]
    }

    fn append(&self, field: &Pair<'_>, added: &[Data]) -> Vec<Splice> {
        let node = &field.value;
        let bracketed: String =
            added.iter().map(|data| format!(", {}", data.inline(true))).collect();
        vec![match (&node.value, node.style, node.items().last()) {
            _ if added.is_empty() => return Vec::new(),
            (Value::List(_), Style::Block, _) => {
                let end = self.extent(field).end;
                let lines = added.iter().map(|data| format!("- {}", data.inline(false)));
                (end..end, self.joined(self.dash_indent(field), lines))
            }
            (Value::List(_), Style::Inline, Some(last)) => {
                (last.span.end..last.span.end, bracketed)
            }
            _ => return self.replace(field, &extended(node, added)),
        }]
    }

    fn map_ids(&self, field: &Pair<'_>, fates: &[(Id, Option<Id>)], added: &[Id]) -> Vec<Splice> {
        let node = &field.value;
        let added_data: Vec<Data> = added.iter().map(|id| lists::item_for(id).into()).collect();
        let remaining = || fates.iter().filter_map(|(_, fate)| fate.as_ref()).chain(added);
        let rewritten = || mapped_ids(node, fates, added);
        let holds_one_id =
            |item: &Node<'_>| item.text().is_some_and(|text| lists::split(text).count() == 1);
        let items = match &node.value {
            Value::List(items) if node.style != Style::Alias && items.iter().all(holds_one_id) => {
                items
            }
            Value::Text(text) if text.contains(',') || remaining().count() == 1 => {
                return self.replace(field, &rewritten().join(", ").into());
            }
            _ => return self.replace(field, &Data::list(rewritten())),
        };
        let in_brackets = node.style == Style::Inline;
        let last_kept = fates.iter().rposition(|(_, fate)| fate.is_some());
        let drops_comment = || {
            fates.iter().any(|(_, fate)| fate.is_none())
                && !self.comments(node.span.clone(), node).is_empty()
        };
        if in_brackets && (last_kept.is_none() || drops_comment()) {
            return self.replace(field, &Data::list(rewritten()));
        }
        let mut splices = Vec::new();
        for (at, (item, (old, fate))) in items.iter().zip(fates).enumerate() {
            splices.push(match fate {
                Some(new) if new.as_str() == old.as_str() => continue,
                Some(new) => {
                    let text = respelled(item.text().unwrap_or_default(), new);
                    (item.span.clone(), self.restyled(item, &text.into(), in_brackets))
                }
                None if !in_brackets => {
                    self.replace_lines(self.lines_of(item.span.clone()), item, Vec::new())
                }
                None if Some(at) < last_kept => {
                    (item.span.start..items[at + 1].span.start, String::new())
                }
                None => (items[at - 1].span.end..item.span.end, String::new()),
            });
        }
        splices.extend(self.append(field, &added_data));
        splices
    }
}

/// Writes a reference to `id` in the same style as `typed`, such as a wiki link.
fn respelled(typed: &str, id: &Id) -> String {
    match typed {
        _ if Id::from_link(typed).as_str() == id.as_str() => typed.to_owned(),
        _ if typed.starts_with("[[") => format!("[[{id}]]"),
        _ => lists::item_for(id),
    }
}

fn scalar_spans(node: &Node<'_>, spans: &mut Vec<Range<usize>>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| scalar_spans(item, spans)),
        Value::Map(pairs) => {
            for pair in pairs {
                spans.push(pair.key_span.clone());
                scalar_spans(&pair.value, spans);
            }
        }
        Value::Text(_) => spans.push(node.span.clone()),
        Value::Null => {}
    }
}

fn as_data(node: &Node<'_>) -> Data {
    Data::of(node, |text| match Date::parse(text) {
        Ok(date) if date.to_string() == text => date.into(),
        _ => text.into(),
    })
}
