//! Writing values as YAML that every parser, of version 1.1 or 1.2, reads back as the same text.

use std::fmt::Write;

use super::yaml::{Node, Pair, Value};
use super::{properties, toml_front};
use crate::error::{Error, Result};
use crate::model::{CodePin, Config, Date, Form, Id, Key, Pin, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Text(String),
    Date(Date),
    True,
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// The value of a key whose items are read as ids.
    pub fn ids<'a>(ids: impl IntoIterator<Item = &'a Id>) -> Self {
        Self::list(ids.into_iter().map(super::lists::item_for))
    }

    pub fn pins(pins: &[Pin]) -> Self {
        Self::Map(pins.iter().map(|pin| (pin.premise.to_string(), pin.value().into())).collect())
    }

    pub fn code_pins(pins: &[CodePin]) -> Self {
        let pair = |pin: &CodePin| (pin.anchor.to_string(), pin.print.to_string().into());
        Self::Map(pins.iter().map(pair).collect())
    }

    /// A map without the keys that have no value.
    pub fn map<K: Into<String>>(pairs: impl IntoIterator<Item = (K, Option<Self>)>) -> Self {
        Self::Map(pairs.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
    }

    /// A value that was read, with each piece of text in it as `scalar` gives it.
    pub fn of(node: &Node<'_>, scalar: fn(&str) -> Self) -> Self {
        let of_pair = |pair: &Pair<'_>| (pair.key.to_string(), Self::of(&pair.value, scalar));
        match &node.value {
            Value::Null => "".into(),
            Value::Text(text) => scalar(text),
            Value::List(items) => Self::list(items.iter().map(|item| Self::of(item, scalar))),
            Value::Map(pairs) => Self::Map(pairs.iter().map(of_pair).collect()),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(pairs) => pairs.is_empty(),
            Self::Date(_) | Self::True => false,
        }
    }

    pub(super) fn inline(&self, in_brackets: bool) -> String {
        match self {
            Self::Text(text) => scalar(text, in_brackets),
            Self::Date(date) => date.to_string(),
            Self::True => "true".into(),
            Self::List(items) => format!(
                "[{}]",
                items.iter().map(|item| item.inline(true)).collect::<Vec<_>>().join(", ")
            ),
            Self::Map(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, value)| format!("{}: {}", scalar(key, true), value.inline(true)));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The lines of a top-level field. Maps, and lists of them, get a line each so that they merge.
    pub(crate) fn field_lines(&self, written_key: &str) -> Vec<String> {
        let below: Vec<_> = match self {
            Self::Map(pairs) => pairs
                .iter()
                .map(|(key, value)| format!("  {}: {}", scalar(key, false), value.inline(false)))
                .collect(),
            Self::List(items) if matches!(items.first(), Some(Self::Map(_))) => {
                items.iter().map(|item| format!("  - {}", item.inline(false))).collect()
            }
            _ => return vec![format!("{written_key}: {}", self.inline(false))],
        };
        [format!("{written_key}:")].into_iter().chain(below).collect()
    }
}

macro_rules! data_from_text {
    ($($text:ty),*) => {$(
        impl From<$text> for Data {
            fn from(text: $text) -> Self {
                Self::Text(text.to_string())
            }
        }
    )*};
}

data_from_text!(&str, String, &String, &Text, &Id);

impl From<Date> for Data {
    fn from(date: Date) -> Self {
        Self::Date(date)
    }
}

/// A new entry: the known keys in their usual order and the store's words, then `extra` ones.
pub fn compose(
    mut fields: Vec<(Key, Data)>,
    extra: &[(&str, Data)],
    body: &str,
    config: &Config,
) -> Result<String> {
    fields.retain(|(_, data)| !data.is_empty());
    fields.sort_by_key(|(key, _)| *key);
    let field = |name: &str, key: Option<Key>, data: &Data| match config.notes.metadata {
        Form::Yaml => data.field_lines(&scalar(name, false)).join("\n") + "\n",
        Form::Toml => toml_front::field(name, data, "\n"),
        Form::Properties => properties::field(name, key, data, "\n"),
    };
    let fence = fence(config.notes.metadata, "\n");
    let mut text = fence.clone();
    for (at, (key, data)) in fields.iter().enumerate() {
        let name = config.field(*key);
        match fields[..at].iter().find(|(other, _)| config.field(*other) == name) {
            None => text.push_str(&field(name, Some(*key), data)),
            Some((_, earlier)) if earlier == data => {}
            Some((other, _)) => {
                let clash = format!(
                    "this store keeps both `{other}` and `{key}` in `{name}`, so they cannot differ"
                );
                return Err(Error::new(clash).help(
                    "give both the same value, or map them to two keys under [fields] in strata.toml",
                ));
            }
        }
    }
    text.extend(extra.iter().map(|(name, data)| field(name, None, data)));
    Ok(text + &fence + &laid_out_body(body, "\n"))
}

/// The line above and below the keys, if the form has one.
pub(super) fn fence(form: Form, newline: &str) -> String {
    match form {
        Form::Yaml => format!("---{newline}"),
        Form::Toml => format!("+++{newline}"),
        Form::Properties => String::new(),
    }
}

/// A body as it follows the closing fence: after one blank line, and ending its last line.
pub(super) fn laid_out_body(body: &str, newline: &str) -> String {
    let body = body.trim_start_matches(['\r', '\n']).trim_end();
    if body.is_empty() {
        String::new()
    } else {
        format!("\n{}\n", body.replace("\r\n", "\n")).replace('\n', newline)
    }
}

pub(super) fn scalar(text: &str, in_brackets: bool) -> String {
    let is_keyword =
        ["true", "false", "yes", "no", "on", "off", "y", "n", "null", "inf", "infinity", "nan"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text));
    let is_numeral = |c: char| c.is_ascii_hexdigit() || "_.:+- xXoOtTzZ".contains(c);
    let may_be_number_or_date =
        text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(is_numeral);
    let is_bare = text.starts_with(char::is_alphanumeric)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !(in_brackets
            && (text.contains([',', '[', ']', '{', '}', '?', ':']) || text.contains(" -")));
    if is_bare && !is_keyword && !may_be_number_or_date { text.into() } else { quoted(text) }
}

pub(super) fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(out, "\\{c}"),
            '\n' => write!(out, "\\n"),
            c if needs_escape(c) => write!(out, "\\u{:04x}", u32::from(c)),
            c => write!(out, "{c}"),
        };
    }
    out + "\""
}
