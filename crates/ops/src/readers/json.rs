//! JSON objects of a bounded size, one at a time.

use std::io::{self, BufRead};

use serde_json::Value;

use super::stream::MAX_RECORD_BYTES;

/// Once parsed, a value takes up to a hundred times the room of its text.
const MAX_VALUES: usize = 500_000;

/// Parses one record, or says what is wrong with it. `remedy` is for one that is no object.
pub fn object(text: &str, remedy: &str) -> Result<Value, String> {
    if text.len() > MAX_VALUES {
        let mut scan = Scan::default();
        text.bytes().for_each(|byte| scan.step(byte));
        if scan.values > MAX_VALUES {
            return Err(
                "it holds more than 500,000 values; leave out the fields that are not read".into(),
            );
        }
    }
    serde_json::from_str(text)
        .map(Value::Object)
        .map_err(|error| format!("not a JSON object (column {}); {remedy}", error.column()))
}

/// Reads the objects of a JSON list one at a time. Several lists in a row, or objects with no list, read the same.
pub struct Objects<'a> {
    input: &'a mut dyn BufRead,
    open_lists: i64,
}

pub enum Next {
    Object(Vec<u8>),
    /// An object past the limit, which was skipped.
    TooLarge,
    CutShort,
    NotAnObject,
    End,
}

impl<'a> Objects<'a> {
    pub fn of(input: &'a mut dyn BufRead) -> Self {
        Self { input, open_lists: 0 }
    }

    pub fn advance(&mut self) -> io::Result<Next> {
        while let Some(&byte) = self.input.fill_buf()?.first() {
            match byte {
                b'{' => return self.object(),
                b'[' => self.open_lists += 1,
                b']' => self.open_lists -= 1,
                b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
                _ => return Ok(Next::NotAnObject),
            }
            self.input.consume(1);
        }
        Ok(if self.open_lists > 0 { Next::CutShort } else { Next::End })
    }

    fn object(&mut self) -> io::Result<Next> {
        let (mut scan, mut text) = (Scan::default(), Vec::new());
        loop {
            let chunk = self.input.fill_buf()?;
            if chunk.is_empty() {
                return Ok(Next::CutShort);
            }
            let last = chunk.iter().position(|byte| {
                scan.step(*byte);
                scan.depth == 0
            });
            let length = last.map_or(chunk.len(), |last| last + 1);
            text.extend(&chunk[..length.min(MAX_RECORD_BYTES - text.len())]);
            self.input.consume(length);
            if last.is_some() {
                let is_whole = text.len() < MAX_RECORD_BYTES;
                return Ok(if is_whole { Next::Object(text) } else { Next::TooLarge });
            }
        }
    }
}

/// Follows the brackets and strings of JSON without keeping any of it.
#[derive(Default)]
struct Scan {
    depth: isize,
    values: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Scan {
    fn step(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.is_escaped = byte == b'\\',
            b'{' | b'[' => (self.depth, self.values) = (self.depth + 1, self.values + 1),
            b'}' | b']' => self.depth -= 1,
            b',' => self.values += 1,
            _ => {}
        }
    }
}
