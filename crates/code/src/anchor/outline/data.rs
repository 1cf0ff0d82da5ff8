//! The keys of a TOML, YAML or JSON file. A key is pinned by its value, however that is laid out.

use std::sync::LazyLock;

use strata_core::model::{Hashing, Run};
use strata_core::syntax::yaml::{self, Node, Pair, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Definition, MAX_DEPTH, MAX_SCOPE_LENGTH, qualified};

pub fn yaml_keys(text: &str, hashing: Hashing) -> Vec<Definition> {
    let mut starts = vec![0];
    starts.extend(text.match_indices("\n---").map(|(at, _)| at + 1));
    starts.push(text.len());

    // A key that several documents of one file have is taken together, like an overload.
    let mut keys = Keys { hashing, document: 0, all: Vec::new() };
    for bounds in starts.windows(2) {
        if let Ok(document) = yaml::parse(text, bounds[0]..bounds[1]) {
            keys.add(&document, Some(""), 0);
            keys.document += u64::from(hashing == Hashing::Exact && document.value != Value::Null);
        }
    }
    keys.all
}

/// JSON is YAML too, once the comments that files such as `tsconfig.json` allow are blanked out.
pub fn json_keys(text: &str, hashing: Hashing) -> Vec<Definition> {
    static STRING_OR_COMMENT: LazyLock<regex::Regex> = LazyLock::new(|| {
        regex::Regex::new(r#""(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|\t"#)
            .expect("the regex is valid")
    });
    let plain = STRING_OR_COMMENT.replace_all(text, |found: &regex::Captures<'_>| {
        if found[0].starts_with('"') { found[0].to_owned() } else { " ".repeat(found[0].len()) }
    });
    yaml_keys(&plain, hashing)
}

pub fn toml_keys(text: &str, hashing: Hashing) -> Vec<Definition> {
    let mut keys = Keys { hashing, document: 0, all: Vec::new() };
    if let Ok(table) = DeTable::parse(text) {
        let document = Node::inline(table.span(), toml_table(table.get_ref()));
        keys.add(&document, Some(""), 0);
    }
    keys.all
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
    Node { is_bare: !node.get_ref().is_str(), ..Node::inline(node.span(), value) }
}

struct Keys {
    hashing: Hashing,
    /// How many documents of the file came before this one.
    document: u64,
    all: Vec<Definition>,
}

impl Keys {
    /// Adds a definition for each key and item inside a node, unless it has no `name` to give them.
    /// Returns the node's value as a run, and where its text ends.
    fn add(&mut self, node: &Node<'_>, name: Option<&str>, depth: usize) -> (Run, usize) {
        let is_exact = self.hashing == Hashing::Exact;
        let seed = if is_exact { type_of(node) } else { 0 };
        let children: Vec<(String, usize, &Node<'_>)> = match &node.value {
            Value::Null => return (Run::new(1, seed), node.span.start),
            Value::Text(text) => {
                let text = if is_exact { text } else { text.trim_end() };
                return (Run::new(1, xxh3_64_with_seed(text.as_bytes(), seed)), node.span.end);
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
        let (mut whole, mut end) = (Run::new(1, !seed), node.span.start);
        let scope = name.filter(|name| depth < MAX_DEPTH && name.len() <= MAX_SCOPE_LENGTH);
        for (key, start, child) in children {
            let name = scope.map(|scope| qualified(scope, &key));
            let (value, child_end) = self.add(child, name.as_deref(), depth + 1);
            let span = start..child_end.max(start + 1);
            let hash = xxh3_64_with_seed(key.as_bytes(), value.hash.wrapping_add(self.document));
            let code = Run::new(value.tokens as usize + 1, hash);
            whole = whole.plus(code);
            end = end.max(span.end);
            self.all.extend(name.map(|name| Definition::new(name, span, code)));
        }
        (whole, end)
    }
}

/// A number that tells `false` from `"false"`, `[]` from `{}`, and one tag from another.
fn type_of(node: &Node<'_>) -> u64 {
    // What some version of YAML, or TOML, takes for a truth, a number or a time.
    static NO_STRING: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        let truth = "true|false|yes|no|on|off|y|n";
        let number = r"[-+]?(\.?(inf|nan)|0[xob][\da-f_]+|\d[\d_:]*(\.[\d_]*)?(e[-+]?[\d_]+)?|\.\d+(e[-+]?\d+)?)";
        let time = r"\d{4}-\d\d?-\d\d?([t ][-+:.\dz ]+)?";
        regex::bytes::Regex::new(&format!("(?i-u)^({truth}|{number}|{time})$"))
            .expect("the regex is valid")
    });
    let shape = match &node.value {
        Value::Text(text) if node.is_bare && NO_STRING.is_match(text.as_bytes()) => 1,
        Value::List(_) => 2,
        _ => 0,
    };
    u64::from(node.tag) << 2 | shape
}
