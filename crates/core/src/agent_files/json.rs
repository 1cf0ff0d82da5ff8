//! Adds one value to somebody else's JSON file, or takes it out, and leaves every other byte alone.
//!
//! jsonc-parser reads the file, comments included. Its own editor is not used, because it spreads a
//! one-line object over several lines, and undoing must give back the very bytes that were there.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde::Serialize;
use serde_json::{Value, json, ser::PrettyFormatter};

use super::block::line_ending;
use crate::error::{Error, Result};

/// Where a value goes in its container.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    /// Under this key of an object.
    Key(&'a str),
    /// In an array, unless an item already holds this text.
    Item(&'a str),
}

/// One member of an object, or one item of an array.
struct Child<'n> {
    span: Range<usize>,
    node: &'n ast::Value<'n>,
    fills_the_slot: bool,
}

/// The value at `path`, if there is one.
pub fn get(text: &str, path: &[Slot<'_>]) -> Result<Option<Value>> {
    let root = parse(text)?;
    let mut node = &root;
    for slot in path {
        match children(text, node, *slot)?.iter().rfind(|child| child.fills_the_slot) {
            Some(child) => node = child.node,
            None => return Ok(None),
        }
    }
    Ok(Some(node.clone().into()))
}

/// Puts `value` at `path`, making containers on the way. A value that is already there is the user's, and stays.
pub fn insert(text: &str, path: &[Slot<'_>], value: &Value) -> Result<String> {
    let root = parse(text)?;
    let mut container = &root;
    for (depth, slot) in path.iter().enumerate() {
        let children = children(text, container, *slot)?;
        if let Some(child) = children.iter().rfind(|child| child.fills_the_slot) {
            container = child.node;
            continue;
        }
        let nested = path[depth + 1..].iter().rfold(value.clone(), |inner, slot| match slot {
            Slot::Key(key) => json!({ *key: inner }),
            Slot::Item(_) => json!([inner]),
        });
        let (outer, eol) = (indent_at(text, container.start()), line_ending(text));
        let mut indents = text.lines().map(|line| indent_at(line, 0));
        let unit = indents.find(|indent| !indent.is_empty()).unwrap_or("  ");
        let new_line = format!("{eol}{outer}{unit}");
        let key = if let Slot::Key(key) = slot { format!("\"{key}\": ") } else { String::new() };
        let child = format!("{new_line}{key}{}", pretty(&nested, unit).replace('\n', &new_line));

        let mut edited = text.to_owned();
        match children.last() {
            // A comment that ends the last child's line stays on that line.
            Some(last) => {
                let rest_of_line = text[last.span.end..].lines().next().unwrap_or_default();
                let is_comment = rest_of_line.trim_start().starts_with("//");
                edited.insert_str(
                    last.span.end + if is_comment { rest_of_line.len() } else { 0 },
                    &child,
                );
                edited.insert(last.span.end, ',');
            }
            None if text[inside(container)].contains('\n') => {
                edited.insert_str(
                    container.start()
                        + text[container.start()..container.end() - 1].trim_end().len(),
                    &child,
                );
            }
            None => edited.insert_str(container.end() - 1, &format!("{child}{eol}{outer}")),
        }
        return Ok(edited);
    }
    Ok(text.to_owned())
}

/// Takes `value` out of `path`, with the containers that held nothing else. A value that was changed since stays.
pub fn remove(text: &str, path: &[Slot<'_>], value: &Value) -> Result<String> {
    let root = parse(text)?;
    let mut container = &root;
    // What to cut, last first: the innermost child whose container has something else in it.
    let mut cuts = vec![inside(container)];
    for (depth, slot) in path.iter().enumerate() {
        let children = children(text, container, *slot)?;
        let is_ours = |child: &Child<'_>| {
            child.fills_the_slot
                && (depth + 1 < path.len() || Value::from(child.node.clone()) == *value)
        };
        let Some(index) = children.iter().rposition(is_ours) else { return Ok(text.to_owned()) };
        let span = children[index].span.clone();
        let with_indent = text[..span.start].trim_end().len()..span.end;
        if index > 0 && index + 1 < children.len() {
            cuts = vec![comma_after(text, span.end), with_indent];
        } else if index > 0 {
            cuts = vec![with_indent, comma_after(text, children[index - 1].span.end)];
        } else if children.len() > 1 {
            let comma = comma_after(text, span.end);
            let next_start = text.len() - text[comma.end..].trim_start().len();
            cuts = vec![comma.start..next_start, span];
        } else if text[inside(container)].trim().len() > span.len() {
            // The container holds a comment too.
            cuts = vec![with_indent];
        }
        container = children[index].node;
    }
    let mut edited = text.to_owned();
    cuts.into_iter().for_each(|cut| edited.replace_range(cut, ""));
    // A comment may now run over what followed the value on its line.
    parse(&edited).map_err(|_| {
        Error::new("Strata's setting cannot be taken out safely").help("delete it by hand")
    })?;
    Ok(edited)
}

/// JSON, with comments as its one liberty: some agents allow those, and none allows more.
fn parse(text: &str) -> Result<ast::Value<'_>> {
    let options = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let refuse = |problem: String| {
        Error::new(format!("it is not JSON: {problem}")).help("mend it, then try again")
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options);
    let value = parsed.map_err(|problem| refuse(problem.to_string()))?.value;
    value.ok_or_else(|| refuse("it has no value".into()))
}

fn children<'n>(text: &str, node: &'n ast::Value<'n>, slot: Slot<'_>) -> Result<Vec<Child<'n>>> {
    match (node, slot) {
        (ast::Value::Object(object), Slot::Key(key)) => {
            let child = |member: &'n ast::ObjectProp<'n>| Child {
                span: member.start()..member.end(),
                node: &member.value,
                fills_the_slot: member.name.as_str() == key,
            };
            Ok(object.properties.iter().map(child).collect())
        }
        (ast::Value::Array(array), Slot::Item(wanted)) => {
            let child = |item: &'n ast::Value<'n>| Child {
                span: item.start()..item.end(),
                node: item,
                fills_the_slot: Value::from(item.clone()).to_string().contains(wanted),
            };
            Ok(array.elements.iter().map(child).collect())
        }
        _ => {
            let kind = if let Slot::Key(_) = slot { "an object" } else { "a list" };
            let line = text[..node.start()].matches('\n').count() + 1;
            Err(Error::new(format!("the value on line {line} is not {kind}"))
                .help(format!("make it {kind}")))
        }
    }
}

/// The comma that follows a child, past any comments.
fn comma_after(text: &str, end: usize) -> Range<usize> {
    let mut scanner = jsonc_parser::Scanner::new(&text[end..], &Default::default());
    while let Ok(Some(token)) = scanner.scan()
        && token != jsonc_parser::tokens::Token::Comma
    {}
    end + scanner.token_start()..end + scanner.token_end()
}

fn inside(container: &ast::Value<'_>) -> Range<usize> {
    container.start() + 1..container.end().saturating_sub(1)
}

fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn pretty(value: &Value, indent: &str) -> String {
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    let mut out = serde_json::Serializer::with_formatter(Vec::new(), formatter);
    value.serialize(&mut out).expect("a JSON value can be written to memory");
    String::from_utf8_lossy(&out.into_inner()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOOK: &[Slot<'_>] = &[Slot::Key("hooks"), Slot::Key("start"), Slot::Item("strata")];

    #[test]
    fn removal_gives_back_every_byte() {
        let hook = json!({"run": "strata"});
        for text in [
            "{}",
            "{\"n\":1.10,\"s\":\"\\u00e9,}\"}\n",
            "{\r\n\t\"hooks\": {\r\n\t\t\"stop\": [ 1 ]\r\n\t}\r\n}\r\n",
            " {\"hooks\": {\"start\": [{\"run\": \"mine\"} , null ]}, \"z\": true}",
            "// mine\n{\r\n  \"a\": 1 // why, }\r\n}",
            "{\"hooks\": {\n  // none yet\n}, \"b\": 2 /* , */}",
        ] {
            let wired = insert(text, HOOK, &hook).unwrap();
            let parsed = get(&wired, &[]).unwrap().unwrap();
            assert_eq!(parsed["hooks"]["start"].as_array().unwrap().last(), Some(&hook));
            assert_eq!(insert(&wired, HOOK, &hook).unwrap(), wired);
            assert_eq!(remove(&wired, HOOK, &hook).unwrap(), text);
            assert_eq!(remove(text, HOOK, &hook).unwrap(), text);
        }
    }

    #[test]
    fn values_come_out_in_either_order() {
        let text = "{\n  \"a\": 1 // mine\n}";
        let both =
            insert(&insert(text, &[Slot::Key("b")], &json!(2)).unwrap(), HOOK, &json!("strata"));
        let rest = remove(&both.unwrap(), &[Slot::Key("b")], &json!(2)).unwrap();
        assert_eq!(remove(&rest, HOOK, &json!("strata")).unwrap(), text);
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
        for text in ["{\n\"a\" 1}", "{\n\"hooks\": []}", "\n7"] {
            assert!(
                insert(text, HOOK, &json!(1)).unwrap_err().to_string().contains("line 2"),
                "{text}"
            );
        }
    }
}
