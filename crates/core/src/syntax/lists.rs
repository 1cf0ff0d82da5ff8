//! The many ways of writing a list: YAML's own, a single value, commas and links.

use super::yaml::{Node, Style, Value};
use crate::model::Id;

/// Calls `found` with each item and the scalar that holds it. Returns whether all were text.
pub fn each_item<'n, 'a>(node: &'n Node<'a>, found: &mut impl FnMut(&str, &'n Node<'a>)) -> bool {
    match &node.value {
        Value::Null => true,
        Value::Map(_) => false,
        Value::Text(text) => {
            split(text).for_each(|item| found(item, node));
            true
        }
        Value::List(items) => items.iter().fold(true, |all_text, item| {
            let is_text = match &item.value {
                // To YAML, a wiki link with no quotes is a list in a list.
                Value::List(inner) if inner.len() == 1 && inner[0].text().is_some() => {
                    found(&format!("[[{}]]", inner[0].text().unwrap_or_default()), &inner[0]);
                    true
                }
                _ => each_item(item, found),
            };
            all_text && is_text
        }),
    }
}

/// The one text in a value, which may be a list of one or, to YAML, a `[[link]]` with no quotes, or a
/// map because it kept a template's braces.
pub fn only_text<'n>(node: &'n Node<'_>) -> Option<&'n str> {
    match &node.value {
        Value::Text(text) => Some(text.trim()),
        Value::List(items) if items.len() == 1 => only_text(&items[0]),
        Value::Map(pairs)
            if pairs.len() == 1
                && pairs[0].value.value == Value::Null
                && node.style == Style::Inline =>
        {
            Some(pairs[0].key.trim())
        }
        _ => None,
    }
}

/// The page that a value such as `[[Tool]], [[Shape]]` or `#tool` names first.
pub fn first_page(text: &str) -> &str {
    let first = if text.starts_with("[[") { split(text).next().unwrap_or(text) } else { text };
    first.trim_matches(['[', ']', '#'])
}

/// An id as an item of a list. One that would be split, such as `Hello, world`, becomes a link.
pub fn item_for(id: &Id) -> String {
    if split(id.as_str()).eq([id.as_str()]) { id.to_string() } else { format!("[[{id}]]") }
}

/// An id as a reference in a line of text, where only a number or a link can be told from prose.
pub fn link_to(id: &Id) -> String {
    format!("[[{id}]]")
}

/// The length of the wiki link or Markdown link that a text opens with.
fn link_length(text: &str) -> Option<usize> {
    if text.starts_with("[[") {
        return Some(text.find("]]").map_or(text.len(), |at| at + 2));
    }
    let label_end = text.strip_prefix('[')?.find([']', '['])? + 1;
    let address = text[label_end..].strip_prefix("](")?;
    let end = address.find([')', '[']).filter(|end| address[*end..].starts_with(')'))?;
    Some(label_end + "](".len() + end + 1)
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        if rest.is_empty() {
            return None;
        }
        let link_end = link_length(rest);
        let (item, after) =
            rest.split_at(link_end.or_else(|| rest.find([',', '\n'])).unwrap_or(rest.len()));
        rest = after;
        // Brackets and quotes are left on the items of a list that had to be salvaged.
        Some(if link_end.is_some() {
            item
        } else {
            item.trim_matches(|c: char| c.is_whitespace() || "[]\"".contains(c))
        })
    })
    .filter(|item| !item.is_empty())
}
