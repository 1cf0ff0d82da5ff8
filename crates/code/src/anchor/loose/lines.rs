//! The tokens of a whole file, with no white space and one kind of quotation mark.

use xxhash_rust::xxh3::xxh3_64;

use crate::anchor::lexer::{Kind, Token, is_word, words_and_marks};
use crate::languages::Language;

const INDENT: u8 = b'\t';
const DEDENT: u8 = b'\n';

pub fn tokens_in(path: &str, bytes: &[u8]) -> Vec<Token> {
    if memchr::memchr(0, bytes).is_some() {
        return vec![token(1, bytes)];
    }
    let mut tokens: Vec<Token> = Vec::new();
    let mut blocks = Blocks::of(path);
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let newline = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    for (number, line) in (1..).zip(text.split(|byte| *byte == newline)) {
        if let Some(blocks) = &mut blocks {
            blocks.enter(line, |mark| tokens.push(token(number, &[mark])));
        }
        for piece in words_and_marks(line).filter(|piece| !piece[0].is_ascii_whitespace()) {
            if b")]}".contains(&piece[0]) {
                tokens.pop_if(|last| last.mark == b',');
            }
            tokens.push(token(number, if piece == b"'" { b"\"" } else { piece }));
        }
    }
    tokens
}

fn token(line: u32, text: &[u8]) -> Token {
    let (kind, mark) = match *text {
        [b','] => (Kind::Comma, b','),
        [INDENT | DEDENT] => (Kind::Break, text[0]),
        [mark] if !is_word(mark) => (Kind::Code, mark),
        _ => (Kind::Code, 0),
    };
    Token { hash: xxh3_64(text), start: 0, end: 0, line, kind, mark }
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
