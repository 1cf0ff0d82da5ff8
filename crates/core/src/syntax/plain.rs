//! A fast reader for the plain YAML that nearly all frontmatter is: one key a line, with a scalar,
//! a bracketed collection or one level of block. It declines anything else, and a property test
//! holds what it accepts to the full parser's reading.

use std::ops::Range;

use super::emit::needs_escape;
use super::yaml::{Node, Pair, Value};

/// Deep enough for a log line with its `was`.
const MAX_BRACKETS: usize = 3;
/// YAML's own limit on a key with no `?` is 1,024 characters.
const MAX_KEY_BYTES: usize = 256;

pub fn parse(text: &str, within: Range<usize>) -> Option<Vec<Pair<'_>>> {
    let front = &text[within.clone()];
    let is_odd = |c: char| needs_escape(c) && !matches!(c, '\n' | '\r');
    let is_simple =
        front.bytes().fold(true, |simple, b| simple & (matches!(b, b' '..=b'~') | (b == b'\n')));
    if !is_simple && front.chars().any(is_odd) {
        return None;
    }
    let mut cursor = Cursor { text: &text[..within.end], at: within.start };
    let mut pairs = Vec::with_capacity(16);
    while !cursor.rest().is_empty() {
        let (key, key_span) = cursor.key()?;
        let value =
            if cursor.line_end() { cursor.block(key_span.end)? } else { cursor.line_value()? };
        pairs.push(Pair { key: key.into(), key_span, value });
    }
    Some(pairs)
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected.as_bytes());
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn line_end(&mut self) -> bool {
        self.eat("\n") || self.eat("\r\n")
    }

    fn key(&mut self) -> Option<(&'a str, Range<usize>)> {
        let len = self
            .rest()
            .iter()
            .position(|b| !(b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'.')))?;
        let span = self.at..self.at + len;
        let is_key = self.rest()[0].is_ascii_alphanumeric() && len <= MAX_KEY_BYTES;
        self.at = span.end;
        (is_key && self.eat(":")).then(|| (&self.text[span.clone()], span))
    }

    /// What follows `key:` or `-` on its line.
    fn line_value(&mut self) -> Option<Node<'a>> {
        let value = self.spaced_value(0)?;
        self.line_end().then_some(value)
    }

    fn spaced_value(&mut self, brackets: usize) -> Option<Node<'a>> {
        if self.eat(" ") { self.value(brackets) } else { None }
    }

    /// The indented lines under a key that has no value on its own line.
    fn block(&mut self, key_end: usize) -> Option<Node<'a>> {
        let start = self.at + 2;
        let (mut items, mut pairs) = (Vec::new(), Vec::new());
        while pairs.is_empty() && self.eat("  -") {
            items.push(self.line_value()?);
        }
        while items.is_empty() && self.eat("  ") {
            let (key, key_span) = self.key()?;
            pairs.push(Pair { key: key.into(), key_span, value: self.line_value()? });
        }
        let (end, value) = match (items.last(), pairs.last()) {
            (Some(last), _) => (last.span.end, Value::List(items)),
            (_, Some(last)) => (last.value.span.end, Value::Map(pairs)),
            _ => return Some(Node::inline(key_end..key_end, Value::Null)),
        };
        Some(Node::block(start..end, value))
    }

    fn value(&mut self, brackets: usize) -> Option<Node<'a>> {
        let start = self.at;
        let value = if brackets < MAX_BRACKETS && self.eat("[") {
            Value::List(self.until("]", |cursor| cursor.value(brackets + 1))?)
        } else if brackets < MAX_BRACKETS && self.eat("{") {
            Value::Map(self.until("}", |cursor| {
                let (key, key_span) = cursor.key()?;
                Some(Pair { key: key.into(), key_span, value: cursor.spaced_value(brackets + 1)? })
            })?)
        } else if self.eat("\"") {
            self.at +=
                self.rest().iter().position(|b| matches!(b, b'"' | b'\\' | b'\n' | b'\r'))?;
            let text = &self.text[start + 1..self.at];
            self.eat("\"").then_some(Value::Text(text.into()))?
        } else {
            return self.bare(brackets > 0);
        };
        Some(Node::inline(start..self.at, value))
    }

    fn until<T>(&mut self, closing: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            if !items.is_empty() && !self.eat(", ") {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn bare(&mut self, in_brackets: bool) -> Option<Node<'a>> {
        let (start, rest) = (self.at, self.rest());
        let mut len = 0;
        loop {
            match rest.get(len)? {
                b'\n' | b'\r' => break,
                b',' | b'[' | b']' | b'{' | b'}' if in_brackets => break,
                b':' if rest.get(len + 1).is_none_or(|next| b" \r\n,[]{}".contains(next)) => {
                    return None;
                }
                b'#' | b'-' if len == 0 || rest[len - 1] == b' ' => return None,
                _ => len += 1,
            }
        }
        self.at += len;
        let text = &self.text[start..self.at];
        (text.starts_with(char::is_alphanumeric) && !text.ends_with(' '))
            .then(|| Node::bare(start..self.at, text.into()))
    }
}
