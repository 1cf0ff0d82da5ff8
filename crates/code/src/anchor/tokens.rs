//! A source file as its tokens, without what a formatter is free to change.

use std::ops::Range;

use strata_core::model::{Lines, Run};
use xxhash_rust::xxh3::xxh3_64;

use crate::languages::Language;

// Hashes made from these are stored in users' files: they must never change.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const WORD: u8 = b'w';
const EDGE: u8 = 0;
const INDENT: u8 = b'\t';
const DEDENT: u8 = b'\n';

#[derive(Clone, Copy)]
struct Token {
    line: u32,
    /// The punctuation mark that it is, or one of the constants above.
    shape: u8,
}

/// The first and last tokens stand for the edges of the file.
pub struct Tokens {
    tokens: Vec<Token>,
    /// The polynomial hash of each prefix, from which that of any run follows at once.
    prefixes: Vec<u64>,
}

impl Tokens {
    pub fn of(path: &str, bytes: &[u8]) -> Self {
        let mut all = Self { tokens: Vec::new(), prefixes: vec![0] };
        all.push(0, EDGE, &[EDGE]);
        if memchr::memchr(0, bytes).is_some() {
            all.push(1, WORD, bytes);
        } else {
            let mut blocks = Blocks::of(path);
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let newline = if text.contains(&b'\n') { b'\n' } else { b'\r' };
            for (number, line) in (1..).zip(text.split(|byte| *byte == newline)) {
                if let Some(blocks) = &mut blocks {
                    blocks.enter(line, |shape| all.push(number, shape, &[shape]));
                }
                all.push_line(number, line);
            }
        }
        all.push(u32::MAX, EDGE, &[EDGE]);
        all
    }

    fn push_line(&mut self, number: u32, line: &[u8]) {
        for piece in words_and_marks(line) {
            match piece[0] {
                byte if is_word(byte) => self.push(number, WORD, piece),
                byte if byte.is_ascii_whitespace() => {}
                b'\'' => self.push(number, b'"', b"\""),
                byte => {
                    if b")]}".contains(&byte) && self.shape(self.len() - 1) == b',' {
                        self.tokens.pop();
                        self.prefixes.pop();
                    }
                    self.push(number, byte, piece);
                }
            }
        }
    }

    fn push(&mut self, line: u32, shape: u8, text: &[u8]) {
        let so_far = self.prefixes[self.len()];
        self.prefixes.push(so_far.wrapping_mul(BASE).wrapping_add(xxh3_64(text)));
        self.tokens.push(Token { line, shape });
    }

    fn shape(&self, at: usize) -> u8 {
        self.tokens[at].shape
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn run(&self, range: Range<usize>, bits: u32) -> Run {
        let tokens = range.len() as u32;
        Run { tokens, hash: self.hash(range, BASE.wrapping_pow(tokens), bits) }
    }

    fn hash(&self, range: Range<usize>, power: u64, bits: u32) -> u64 {
        let earlier = self.prefixes[range.start].wrapping_mul(power);
        self.prefixes[range.end].wrapping_sub(earlier) >> (64 - bits)
    }

    /// The hash of every run of this many tokens, in the order of their starts.
    pub fn windows(&self, tokens: u32, bits: u32) -> impl Iterator<Item = u64> {
        let (len, power) = (tokens as usize, BASE.wrapping_pow(tokens));
        let starts = if len == 0 { 0 } else { (self.len() + 1).saturating_sub(len) };
        (0..starts).map(move |start| self.hash(start..start + len, power, bits))
    }

    pub fn occurrences(&self, run: Run, bits: u32) -> impl Iterator<Item = Range<usize>> {
        let hashes = self.windows(run.tokens, bits).enumerate();
        let matches = hashes.filter(move |(_, hash)| *hash == run.hash);
        matches.map(move |(start, _)| start..start + run.tokens as usize)
    }

    /// The tokens on some lines, if there are any.
    pub fn on(&self, lines: Lines) -> Option<Range<usize>> {
        let start = self.tokens.partition_point(|token| token.line < lines.first);
        self.trimmed(start..self.tokens.partition_point(|token| token.line <= lines.last))
    }

    /// Without the tokens at either end that belong as much to the neighbours.
    pub fn trimmed(&self, mut range: Range<usize>) -> Option<Range<usize>> {
        let is_code = |at: &usize| !matches!(self.shape(*at), EDGE | INDENT | DEDENT | b',');
        let start = range.find(is_code)?;
        Some(start..range.rfind(is_code).unwrap_or(start) + 1)
    }

    pub fn lines(&self, range: &Range<usize>) -> Lines {
        Lines { first: self.tokens[range.start].line, last: self.tokens[range.end - 1].line }
    }

    /// Whether a formatter might break the line before the token `at`. In `limit = 30 * 2` it
    /// would not after `30`, so `limit = 30` is not found there.
    pub fn may_break_at(&self, at: usize) -> bool {
        let (Some(left), Some(right)) = (self.tokens.get(at.wrapping_sub(1)), self.tokens.get(at))
        else {
            return false;
        };
        left.line != right.line
            || matches!(left.shape, b'(' | b'[' | b'{' | b'}' | b',' | b';' | INDENT | DEDENT)
            || matches!(right.shape, b')' | b']' | b'{' | b'}' | b',' | b';' | b'#')
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Cuts text into whole words, and single bytes for all else.
pub fn words_and_marks(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_word(*a) && is_word(*b))
}

/// The open blocks of a language in which indentation has meaning. Its width has none.
struct Blocks {
    widths: Vec<usize>,
    open_brackets: usize,
}

impl Blocks {
    fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let is_indented = matches!(extension, "yaml" | "yml")
            || Language::with_extension(extension).is_some_and(|it| it.has_indented_blocks);
        is_indented.then(|| Self { widths: Vec::new(), open_brackets: 0 })
    }

    fn enter(&mut self, line: &[u8], mut emit: impl FnMut(u8)) {
        let code = line.trim_ascii();
        if code.first().is_none_or(|first| *first == b'#') {
            return;
        }
        // A YAML list may stand level with its key, so the dash counts as indentation.
        let width =
            line.len() - line.trim_ascii_start().len() + usize::from(code.starts_with(b"- "));
        if width == 0 && code[0].is_ascii_alphabetic() {
            self.open_brackets = 0;
        }
        if self.open_brackets == 0 {
            while self.widths.pop_if(|open| *open > width).is_some() {
                emit(DEDENT);
            }
            match self.widths.last() {
                Some(open) if *open < width => emit(INDENT),
                // The first line sets the file's margin.
                _ => {}
            }
            self.widths.push(width);
            self.widths.dedup();
        }
        let mut quote = None;
        for &byte in code {
            match (quote, byte) {
                (Some(open), _) => quote = quote.filter(|_| open != byte),
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, b'(' | b'[' | b'{') => self.open_brackets += 1,
                (None, b')' | b']' | b'}') => {
                    self.open_brackets = self.open_brackets.saturating_sub(1)
                }
                (None, b'#') => break,
                (None, _) => {}
            }
        }
    }
}
