//! The keys of a TOML, YAML or JSON file. A key is pinned by its value, however that is laid out.

use std::sync::LazyLock;

use strata_core::model::Run;
use strata_core::syntax::yaml::{self, Node, Pair, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Definition, MAX_DEPTH, qualified};

pub fn yaml_keys(text: &str) -> Vec<Definition> {
    let mut starts = vec![0];
    starts.extend(text.match_indices("\n---").map(|(at, _)| at + 1));
    starts.push(text.len());

    // A key that several documents of one file have is taken together, like an overload.
    let mut definitions = Vec::new();
    for bounds in starts.windows(2) {
        if let Ok(document) = yaml::parse(text, bounds[0]..bounds[1]) {
            add_keys(&document, "", 0, &mut definitions);
        }
    }
    definitions
}

/// JSON is YAML too, once the comments that files such as `tsconfig.json` allow are blanked out.
pub fn json_keys(text: &str) -> Vec<Definition> {
    static STRING_OR_COMMENT: LazyLock<regex::Regex> = LazyLock::new(|| {
        regex::Regex::new(r#""(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|\t"#)
            .expect("the regex is valid")
    });
    let plain = STRING_OR_COMMENT.replace_all(text, |found: &regex::Captures<'_>| {
        if found[0].starts_with('"') { found[0].to_owned() } else { " ".repeat(found[0].len()) }
    });
    yaml_keys(&plain)
}

pub fn toml_keys(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    if let Ok(table) = DeTable::parse(text) {
        let document = Node::inline(table.span(), toml_table(table.get_ref()));
        add_keys(&document, "", 0, &mut definitions);
    }
    definitions
}

fn toml_table<'a>(table: &DeTable<'a>) -> Value<'a> {
    let mut pairs = Vec::new();
    for (key, value) in table {
        pairs.push(Pair {
            key: key.get_ref().clone(),
            key_span: key.span(),
            value: toml_node(value),
        });
    }
    Value::Map(pairs)
}

fn toml_node<'a>(node: &Spanned<DeValue<'a>>) -> Node<'a> {
    let value = match node.get_ref() {
        DeValue::String(text) => Value::Text(text.clone()),
        DeValue::Integer(number) => Value::Text(number.to_string().into()),
        DeValue::Float(number) => Value::Text(number.to_string().into()),
        DeValue::Boolean(truth) => Value::Text(truth.to_string().into()),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Array(items) => Value::List(items.iter().map(toml_node).collect()),
        DeValue::Table(table) => toml_table(table),
    };
    Node::inline(node.span(), value)
}

/// Adds a definition for each key and item inside a node. Returns the node's value as a run, and
/// where its text ends.
fn add_keys(node: &Node<'_>, name: &str, depth: usize, all: &mut Vec<Definition>) -> (Run, usize) {
    let children: Vec<(String, usize, &Node<'_>)> = match &node.value {
        Value::Null => return (Run::new(1, 0), node.span.start),
        Value::Text(text) => {
            return (Run::new(1, xxh3_64_with_seed(text.trim_end().as_bytes(), 0)), node.span.end);
        }
        Value::List(items) => {
            let numbered = items.iter().enumerate();
            numbered.map(|(nth, item)| (nth.to_string(), item.span.start, item)).collect()
        }
        Value::Map(pairs) => pairs
            .iter()
            .map(|pair| (pair.key.to_string(), pair.key_span.start, &pair.value))
            .collect(),
    };

    // A sum does not depend on the order of the keys. Items keep theirs, since each has its number.
    let (mut whole, mut end) = (Run::new(1, u64::MAX), node.span.start);
    for (key, start, child) in children {
        let name = qualified(name, &key);
        let (value, child_end) = add_keys(child, &name, depth + 1, all);
        let span = start..child_end.max(start + 1);
        let hash = xxh3_64_with_seed(key.as_bytes(), value.hash);
        let code = Run::new(value.tokens as usize + 1, hash);
        whole = whole.plus(code);
        end = end.max(span.end);
        if depth < MAX_DEPTH {
            all.push(Definition { name, needs_whole_name: true, span, code });
        }
    }
    (whole, end)
}
