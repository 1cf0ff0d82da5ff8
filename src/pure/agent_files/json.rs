//! Adds one value to somebody else's JSON file, or takes it out, and leaves every other byte alone.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json, ser::PrettyFormatter};

use super::block::line_ending;
use crate::pure::error::{Error, Result};

/// Where a value goes in its container.
#[derive(Clone, Copy)]
pub enum Slot {
    /// Under this key of an object.
    Key(&'static str),
    /// In an array, unless an item already holds this text.
    Item(&'static str),
}

/// One member of an object, or one item of an array.
struct Child {
    key: Option<String>,
    value: Value,
    start: usize,
    value_span: Range<usize>,
}

impl Slot {
    fn holds(self, child: &Child) -> bool {
        match self {
            Slot::Key(key) => child.key.as_deref() == Some(key),
            Slot::Item(text) => child.value.to_string().contains(text),
        }
    }
}

/// Puts `value` at `path`, making containers on the way. A value that is already there is the user's, and stays.
pub fn insert(text: &str, path: &[Slot], value: &Value) -> Result<String> {
    let mut container = root(text)?;
    for (depth, slot) in path.iter().enumerate() {
        let children = children(text, &container, *slot)?;
        if let Some(child) = children.iter().rfind(|child| slot.holds(child)) {
            container = child.value_span.clone();
            continue;
        }
        let nested = path[depth + 1..].iter().rfold(value.clone(), |inner, slot| match slot {
            Slot::Key(key) => json!({ *key: inner }),
            Slot::Item(_) => json!([inner]),
        });
        let outer = indent_at(text, container.start);
        let unit = text
            .lines()
            .map(|line| indent_at(line, 0))
            .find(|indent| !indent.is_empty())
            .unwrap_or("  ");
        let eol = line_ending(text);
        let line = format!("{eol}{outer}{unit}");
        let mut child = pretty(&nested, unit).replace('\n', &line);
        if let Slot::Key(key) = slot {
            child = format!("\"{key}\": {child}");
        }
        return Ok(match children.last().map(|last| last.value_span.end) {
            Some(end) => splice(text, end..end, &format!(",{line}{child}")),
            None => splice(text, inside(&container), &format!("{line}{child}{eol}{outer}")),
        });
    }
    Ok(text.to_owned())
}

/// Takes `value` out of `path`, with the containers that held nothing else. A value that was changed since stays.
pub fn remove(text: &str, path: &[Slot], value: &Value) -> Result<String> {
    let mut container = root(text)?;
    let mut cut = inside(&container);
    for (depth, slot) in path.iter().enumerate() {
        let children = children(text, &container, *slot)?;
        let last = depth + 1 == path.len();
        let ours = |child: &Child| slot.holds(child) && (!last || child.value == *value);
        let Some(index) = children.iter().rposition(ours) else {
            return Ok(text.to_owned());
        };
        let child = &children[index];
        if index > 0 {
            cut = children[index - 1].value_span.end..child.value_span.end;
        } else if let Some(next) = children.get(1) {
            cut = child.start..next.start;
        }
        container = child.value_span.clone();
    }
    Ok(splice(text, cut, ""))
}

fn root(text: &str) -> Result<Range<usize>> {
    serde_json::from_str::<Value>(text).map_err(|error| {
        Error::new(format!("it is not JSON: {error}"))
            .help("mend it; JSON has no comments and no trailing commas")
    })?;
    Ok(text.len() - text.trim_start().len()..text.trim_end().len())
}

/// The children of a container in text that is known to be JSON.
fn children(text: &str, container: &Range<usize>, slot: Slot) -> Result<Vec<Child>> {
    let (opener, kind) = match slot {
        Slot::Key(_) => ('{', "an object"),
        Slot::Item(_) => ('[', "a list"),
    };
    if !text[container.start..].starts_with(opener) {
        let line = text[..container.start].matches('\n').count() + 1;
        return Err(Error::new(format!("the value on line {line} is not {kind}"))
            .help(format!("make it {kind}")));
    }
    let Range { start: mut at, end } = inside(container);
    let mut next = || {
        let rest = text[at..end].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let value = values.next()?.ok()?;
        let start = end - rest.len();
        at = start + values.byte_offset();
        Some((value, start..at))
    };
    let child = || {
        let (first, span) = next()?;
        let (key, start) = (first.as_str().map(str::to_owned), span.start);
        Some(match slot {
            Slot::Key(_) => {
                next().map(|(value, value_span)| Child { key, value, start, value_span })?
            }
            Slot::Item(_) => Child { key: None, value: first, start, value_span: span },
        })
    };
    Ok(std::iter::from_fn(child).collect())
}

fn inside(container: &Range<usize>) -> Range<usize> {
    container.start + 1..container.end.saturating_sub(1)
}

fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn pretty(value: &Value, indent: &str) -> String {
    let mut out = serde_json::Serializer::with_formatter(
        Vec::new(),
        PrettyFormatter::with_indent(indent.as_bytes()),
    );
    value.serialize(&mut out).expect("a JSON value can be written to memory");
    String::from_utf8_lossy(&out.into_inner()).into_owned()
}

fn splice(text: &str, span: Range<usize>, with: &str) -> String {
    format!("{}{with}{}", &text[..span.start], &text[span.end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOOK: &[Slot] = &[Slot::Key("hooks"), Slot::Key("start"), Slot::Item("strata")];

    #[test]
    fn removal_gives_back_every_byte() {
        let hook = json!({"run": "strata"});
        for text in [
            "{}",
            "{\"n\":1.10,\"s\":\"\\u00e9,}\"}\n",
            "{\r\n\t\"hooks\": {\r\n\t\t\"stop\": [ 1 ]\r\n\t}\r\n}\r\n",
            " {\"hooks\": {\"start\": [{\"run\": \"mine\"} , null ]}, \"z\": true}",
        ] {
            let wired = insert(text, HOOK, &hook).unwrap();
            let parsed: Value = serde_json::from_str(&wired).unwrap();
            assert_eq!(parsed["hooks"]["start"].as_array().unwrap().last(), Some(&hook));
            assert_eq!(insert(&wired, HOOK, &hook).unwrap(), wired);
            assert_eq!(remove(&wired, HOOK, &hook).unwrap(), text);
            assert_eq!(remove(text, HOOK, &hook).unwrap(), text);
        }
    }

    #[test]
    fn follows_the_files_indentation() {
        let wired = insert("{\r\n\t\"a\": 1\r\n}", &[Slot::Key("b")], &json!([2])).unwrap();
        assert_eq!(wired, "{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}");
    }

    #[test]
    fn the_users_own_values_stay() {
        let (text, ours) = (r#"{"ours": 1, "theirs": 2}"#, [Slot::Key("ours")]);
        assert_eq!(insert(text, &ours, &json!(9)).unwrap(), text);
        assert_eq!(remove(text, &ours, &json!(9)).unwrap(), text);
        assert_eq!(remove(text, &ours, &json!(1)).unwrap(), r#"{"theirs": 2}"#);
    }

    #[test]
    fn a_file_of_another_shape_is_refused_by_line() {
        for text in ["{\n// note\n}", "{\n\"hooks\": []}", "\n7"] {
            assert!(
                insert(text, HOOK, &json!(1)).unwrap_err().to_string().contains("line 2"),
                "{text}"
            );
        }
    }
}
