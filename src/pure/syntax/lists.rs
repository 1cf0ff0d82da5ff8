//! The many ways of writing a list: YAML's own, a single value, commas and `[[wiki links]]`.

use super::yaml::{Node, Value};
use crate::pure::model::Id;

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

/// An id as an item of a list. One that would be split, such as `Hello, world`, becomes a link.
pub fn item_for(id: &Id) -> String {
    if split(id.as_str()).eq([id.as_str()]) { id.to_string() } else { format!("[[{id}]]") }
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        if rest.is_empty() {
            return None;
        }
        let link_end =
            rest.starts_with("[[").then(|| rest.find("]]").map_or(rest.len(), |at| at + 2));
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
