//! Cuts a file into tokens, and leaves out only what its language ignores.
//!
//! `lexicon` says how each language is written, and `code` reads by that. It is many times quicker
//! than a parser, which matters for a folder or a long history. Where it is unsure, it keeps what it
//! sees. Pins in users' files are hashes of these tokens, so a change here needs a new `Hashing`.

mod brackets;
mod code;
mod jsx;
mod lexicon;
mod literals;
mod markdown;
mod strings;
mod yaml;

use std::borrow::Cow;
use std::ops::Range;

use code::Lexer;
use lexicon::Lexicon;
pub use markdown::OPTIONS as MARKDOWN_OPTIONS;
use strata_core::text::paths::{extension, is_markdown};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::languages::is_source_file;

const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Code,
    /// A piece of a string or of other text in which every character counts.
    Literal,
    Comment,
    /// A word of a Python docstring, whose layout is a formatter's to change.
    Docstring,
    /// A comma between items, which the last item may lack.
    Comma,
    /// The end of a statement, a line or a block, where no mark stands for it.
    Break,
    /// How deeply a line is nested, where its indentation says so.
    Depth,
    /// The start or the end of the file.
    Edge,
}

/// A word or a mark. Strings and comments are cut into those too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Of all that it means: its text, whether it is in a string, and a space before it that counts.
    pub hash: u64,
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub kind: Kind,
    /// The punctuation mark that it is, or 0.
    pub(super) mark: u8,
}

impl Token {
    /// `meaning` is the same for all the ways to write it.
    fn new(kind: Kind, meaning: &[u8], span: Range<usize>, is_spaced: bool) -> Self {
        let setting = match kind {
            Kind::Literal => 2,
            Kind::Comment | Kind::Docstring => 4,
            Kind::Depth => 6,
            Kind::Code | Kind::Comma | Kind::Break | Kind::Edge => 0,
        };
        let mark = match (kind, meaning) {
            (Kind::Literal | Kind::Comment | Kind::Depth, _) => 0,
            (Kind::Break, _) => b';',
            (_, [mark]) if !is_word(*mark) => *mark,
            _ => 0,
        };
        let hash = xxh3_64_with_seed(meaning, setting + u64::from(is_spaced));
        Self { hash, start: span.start as u32, end: span.end as u32, line: 0, kind, mark }
    }

    /// A token that has no text of its own.
    pub(super) fn unwritten(kind: Kind, meaning: &[u8], at: usize) -> Self {
        Self::new(kind, meaning, at..at, false)
    }

    /// Its text, given that of its file.
    pub fn text<'t>(&self, file: &'t [u8]) -> &'t [u8] {
        file.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// The tokens of a file, in order. A binary file is one token.
pub fn tokens_in(path: &str, bytes: &[u8]) -> Vec<Token> {
    if memchr::memchr(0, bytes).is_some() {
        return vec![Token { line: 1, ..Token::new(Kind::Literal, bytes, 0..bytes.len(), false) }];
    }
    let mut text = Cow::Borrowed(bytes);
    if !bytes.contains(&b'\n') {
        text.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let document = is_markdown(path).then(|| str::from_utf8(&text).ok()).flatten();
    let mut tokens = match (document, Lexicon::of(path, &text[start..])) {
        (Some(document), _) => markdown::tokens(document, start),
        (None, Some(lexicon)) => Lexer::new(lexicon, &text, start).read(),
        (None, None) => plain_tokens(&text, start),
    };
    let mut line_ends = memchr::memchr_iter(b'\n', &text).peekable();
    let mut line = 1;
    for token in &mut tokens {
        while line_ends.next_if(|end| *end < token.start as usize).is_some() {
            line += 1;
        }
        token.line = line;
    }
    tokens
}

/// Whether a file's name says that it holds text, for one that is too large to look into.
pub(super) fn is_known_text(path: &str) -> bool {
    let is_data =
        |found| matches!(found, "csv" | "html" | "jsonl" | "lock" | "log" | "tsv" | "txt" | "xml");
    Lexicon::of(path, b"").is_some()
        || is_source_file(path)
        || is_markdown(path)
        || extension(path).is_some_and(is_data)
}

/// In a language that is not known, everything counts but blank lines and how a line is ended.
fn plain_tokens(text: &[u8], mut at: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    for line in text[at..].split(|byte| *byte == b'\n') {
        if !line.trim_ascii().is_empty() {
            push_pieces(&mut tokens, Kind::Literal, text, at..at + line.len());
            tokens.push(Token::unwritten(Kind::Break, b"\n", at + line.len()));
        }
        at += line.len() + 1;
    }
    tokens
}

/// Adds the words and marks of some text. White space is kept only in a literal.
fn push_pieces(tokens: &mut Vec<Token>, kind: Kind, text: &[u8], span: Range<usize>) {
    let mut at = span.start;
    for piece in words_and_marks(&text[span]) {
        let end = at + piece.len();
        let ends_a_line = piece == b"\r" && text.get(end).is_none_or(|next| *next == b'\n');
        if !piece[0].is_ascii_whitespace() || (kind == Kind::Literal && !ends_a_line) {
            tokens.push(Token::new(kind, piece, at..end, false));
        }
        at = end;
    }
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Cuts text into whole words, and single bytes for all else.
pub(super) fn words_and_marks(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_word(*a) && is_word(*b))
}

/// How many bytes at the start of a text pass a test.
fn length_of(text: &[u8], passes: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|byte| !passes(*byte)).unwrap_or(text.len())
}

fn is_among(text: &[u8], list: &[&str]) -> bool {
    list.iter().any(|known| known.as_bytes() == text)
}
