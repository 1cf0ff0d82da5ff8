//! Reading what can be read of frontmatter that is not YAML, one key at a time.

use std::ops::Range;

use super::fences::lines;
use super::yaml::{self, Node, Pair, Value};

pub fn parse(text: &str, within: Range<usize>) -> Vec<Pair<'_>> {
    let text = &text[..within.end];
    let starts_block = |line: &str| !line.starts_with([' ', '\t', '-', '#', ']', '}', '\r', '\n']);
    let starts =
        lines(text, within.start).filter(|(at, line)| *at == within.start || starts_block(line));
    let bounds: Vec<_> = starts.map(|(at, _)| at).chain([within.end]).collect();
    let mut pairs: Vec<Pair<'_>> = Vec::new();
    // Each block could otherwise spend the whole allowance for aliases again.
    let has_alias = |block: &Range<usize>| {
        text[block.clone()].contains('&') && text[block.clone()].contains('*')
    };
    for block in bounds.windows(2).map(|bounds| bounds[0]..bounds[1]) {
        match (!has_alias(&block)).then(|| yaml::parse(text, block.clone())) {
            Some(Ok(Node { value: Value::Map(found), .. })) => pairs.extend(found),
            _ => read_lines(text, block, &mut pairs),
        }
    }
    pairs
}

/// Takes each line as `key: anything` or as `- anything` under the key before it.
fn read_lines<'a>(text: &'a str, block: Range<usize>, pairs: &mut Vec<Pair<'a>>) {
    for (at, line) in lines(&text[..block.end], block.start) {
        let end = at + line.len();
        if let (Some(item), Some(pair)) = (line.trim_start().strip_prefix("- "), pairs.last_mut()) {
            let item = as_typed(text, end - item.len()..end);
            match &mut pair.value.value {
                Value::List(items) => items.push(item),
                value @ Value::Null => *value = Value::List(vec![item]),
                _ => {}
            }
        } else if let Some((key, _)) =
            line.split_once(':').filter(|(key, _)| !key.trim_start().starts_with('#'))
        {
            // An indented line is a key only where it cannot belong to the one above.
            let is_nested = line.starts_with([' ', '\t'])
                && pairs.last().is_some_and(|pair| {
                    pair.value.text().is_none_or(|text| text.starts_with(['|', '>']))
                });
            if !is_nested {
                let value = as_typed(text, at + key.len() + 1..end);
                pairs.push(Pair { key: key.trim().into(), key_span: at..at + key.len(), value });
            }
        }
    }
}

fn as_typed(text: &str, span: Range<usize>) -> Node<'_> {
    let raw = &text[span.clone()];
    let value = raw.split(" #").next().unwrap_or(raw).trim();
    let start = span.start + raw.find(value).unwrap_or(0);
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Node::bare(start..start + value.len(), unquoted.unwrap_or(value).into())
}
