//! Reads strings and here-documents. All that is in them counts, but not which quotes are around them.

use std::borrow::Cow;

use super::brackets::Bracket;
use super::code::{Lexer, Open};
use super::{Kind, is_word, length_of};

/// One way to write a string.
#[derive(Clone)]
pub struct Quote {
    pub closer: Cow<'static, [u8]>,
    /// What both ends are hashed as. Quotes that mean the same share it.
    pub meaning: &'static [u8],
    pub backslash: Backslash,
    /// What starts code inside it, such as `${`.
    pub code_starts: &'static [&'static str],
    /// Other characters that do not stand for themselves in it, such as `$`.
    pub special: &'static [u8],
    pub spans_lines: bool,
    /// Whether two closing quotes stand for one.
    pub has_doubled_quotes: bool,
    /// Whether a backslash at the end of a line also removes the indentation of the next.
    pub skips_continued_margin: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backslash {
    Escapes,
    /// It stands for itself, but a quote after it does not end the string.
    Shields,
    IsPlain,
}

impl Quote {
    /// A string on one line, in which a backslash escapes.
    pub fn new(closer: &'static str) -> Self {
        Self {
            closer: closer.as_bytes().into(),
            meaning: closer.as_bytes(),
            backslash: Backslash::Escapes,
            code_starts: &[],
            special: &[],
            spans_lines: false,
            has_doubled_quotes: false,
            skips_continued_margin: false,
            kind: Kind::Literal,
        }
    }

    pub fn long(closer: &'static str) -> Self {
        Self { spans_lines: true, ..Self::new(closer) }
    }

    pub fn raw(closer: &[u8]) -> Self {
        Self { closer: closer.to_vec().into(), backslash: Backslash::IsPlain, ..Self::long("\"") }
    }

    /// For a language in which `'a'` is `"a"`.
    pub fn like_double(self) -> Self {
        Self { meaning: b"\"", ..self }
    }
}

pub struct HereDocument<'t> {
    pub last_line: &'t [u8],
    /// Whether the language removes the indentation that all its lines share.
    pub is_dedented: bool,
    /// Whether code may follow the word that ends it, as in PHP.
    pub ends_in_code: bool,
}

impl Lexer<'_> {
    /// Starts a string, whose opening quote has this length.
    pub fn open_string(&mut self, length: usize, quote: Quote) -> bool {
        self.take(Kind::Code, length, quote.meaning);
        self.open.push(Open::String(quote));
        true
    }

    /// Starts a string if one of these comes next. Each opens as it closes.
    pub fn open_one_of<const N: usize>(&mut self, quotes: [Quote; N]) -> bool {
        let found = quotes.into_iter().find(|quote| self.rest().starts_with(&quote.closer));
        found.is_some_and(|quote| self.open_string(quote.closer.len(), quote))
    }

    /// Reads to the end of the innermost string, or to the next code in it.
    pub fn read_in_string(&mut self) {
        let Some(Open::String(quote)) = self.open.pop() else { return };
        while let rest @ [byte, ..] = self.rest() {
            if rest.starts_with(&quote.closer) {
                if quote.has_doubled_quotes && rest.get(1) == Some(byte) {
                    self.at += 1;
                    self.take_pieces(quote.kind, 1);
                    continue;
                }
                self.take(Kind::Code, quote.closer.len(), quote.meaning);
                self.follows_value = true;
                return;
            }
            // A string that is left open spoils no more than its own line.
            if *byte == b'\n' && !quote.spans_lines {
                return;
            }
            match (rest, quote.code_starts.iter().find(|start| self.sees(start))) {
                ([b'{', b'{', ..], Some(_)) => self.take_pieces(quote.kind, 2),
                (_, Some(start)) => return self.open_code_in(quote.clone(), start),
                ([b'\\', _, ..], _) if quote.backslash != Backslash::IsPlain => {
                    self.read_escape(&quote);
                }
                _ if quote.special.contains(byte) => self.take_mark(1),
                _ => self.take_pieces(quote.kind, length_of(rest, is_word).max(1)),
            }
        }
    }

    fn read_escape(&mut self, quote: &Quote) {
        let escaped = &self.rest()[1..];
        if quote.skips_continued_margin && matches!(escaped[0], b'\r' | b'\n') {
            self.at += 1 + length_of(escaped, |byte| byte.is_ascii_whitespace());
            return;
        }
        match quote.backslash {
            Backslash::Escapes
                if matches!(escaped[0], b'"' | b'\'') && quote.special.is_empty() =>
            {
                self.at += 1;
            }
            Backslash::Escapes => self.take_mark(1),
            _ => self.take_pieces(quote.kind, 1),
        }
        let length = if escaped.starts_with(b"\r\n") { 2 } else { length_of(escaped, is_word) };
        self.take_pieces(quote.kind, length.max(1));
    }

    fn open_code_in(&mut self, quote: Quote, start: &str) {
        self.take_mark(start.len());
        let mut bracket = Bracket::closed_by(if start.ends_with('(') { b')' } else { b'}' });
        bracket.may_have_format = start == "{";
        self.open.extend([Open::String(quote), Open::Bracket(bracket)]);
    }

    /// Reads the format at the end of code in a string, if that comes next.
    pub fn read_format(&mut self) -> bool {
        let is_in_string =
            matches!(self.open.last(), Some(Open::Bracket(it)) if it.may_have_format);
        // Python's `{total = }` prints its own text, spaces and all.
        let prints_itself = self.sees("=")
            && !matches!(self.last, b"=" | b"<" | b">")
            && matches!(self.rest()[1..].trim_ascii_start(), [b'}' | b':' | b'!', ..]);
        if is_in_string && prints_itself {
            self.at = self.text[..self.at].trim_ascii_end().len();
        } else if !is_in_string || !self.sees(":") {
            return false;
        }
        let mut depth = 0;
        let is_its_end = |byte: &u8| {
            depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
            depth < 0
        };
        let length = self.rest().iter().position(is_its_end).unwrap_or(self.rest().len());
        self.take_pieces(Kind::Literal, length);
        true
    }

    pub fn read_here_documents(&mut self) {
        for document in std::mem::take(&mut self.here_documents) {
            let is_last = |line: &[u8]| match line.trim_ascii().strip_prefix(document.last_line) {
                Some([next, ..]) => document.ends_in_code && !is_word(*next),
                after => after.is_some(),
            };
            let all = self.rest().split_inclusive(|byte| *byte == b'\n');
            let lines: Vec<&[u8]> = all.take_while(|line| !is_last(line)).collect();
            let margin = if document.is_dedented { shared_margin(&lines) } else { 0 };
            if document.ends_in_code {
                // PHP removes the indentation of the last line, and refuses a line that has less.
                let length = lines.iter().map(|line| line.len()).sum();
                let stated = indentation(&self.rest()[length..]);
                self.take_lines(&lines, margin.min(stated));
                self.take_pieces(Kind::Literal, stated.saturating_sub(margin));
            } else {
                self.take_lines(&lines, margin);
                self.at += indentation(self.rest());
                self.take_pieces(Kind::Code, (self.rest_of_line() + 1).min(self.rest().len()));
            }
        }
    }

    /// Takes the next lines as a literal, without their margin.
    pub fn take_lines(&mut self, lines: &[&[u8]], margin: usize) {
        for line in lines {
            let skipped = margin.min(indentation(line));
            self.at += skipped;
            self.take_pieces(Kind::Literal, line.len() - skipped);
        }
    }
}

pub fn indentation(line: &[u8]) -> usize {
    length_of(line, |byte| byte == b' ' || byte == b'\t')
}

pub fn shared_margin(lines: &[&[u8]]) -> usize {
    let written = lines.iter().filter(|line| !line.trim_ascii().is_empty());
    written.map(|line| indentation(line)).min().unwrap_or(0)
}
