//! A source file as its tokens, without what a formatter is free to change.

use std::ops::Range;

use strata_core::model::{CodePrint, Hashing, Lines, Run};

use super::lexer::{self, Kind, Token};
use super::loose;

// Hashes made from this are stored in users' files: it must never change.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The first and last tokens stand for the edges of the file.
pub struct Tokens {
    tokens: Vec<Token>,
    /// The polynomial hash of each prefix, from which that of any run follows at once.
    prefixes: Vec<u64>,
}

impl Tokens {
    pub fn of(path: &str, bytes: &[u8], hashing: Hashing) -> Self {
        match hashing {
            Hashing::Loose => Self::between_edges(loose::tokens_in(path, bytes), [0, 0]),
            Hashing::Exact => Self::new(lexer::tokens_in(path, bytes)),
        }
    }

    pub fn new(tokens: Vec<Token>) -> Self {
        // Edges that differ can each be a landmark.
        Self::between_edges(tokens, [0, 1])
    }

    fn between_edges(mut tokens: Vec<Token>, edges: [u8; 2]) -> Self {
        let [first, last] = edges.map(|edge| Token::unwritten(Kind::Edge, &[edge], 0));
        tokens.insert(0, first);
        tokens.push(Token { start: u32::MAX, line: u32::MAX, ..last });
        let mut prefixes = Vec::with_capacity(tokens.len() + 1);
        let mut so_far = 0_u64;
        prefixes.push(so_far);
        for token in &tokens {
            so_far = so_far.wrapping_mul(BASE).wrapping_add(token.hash);
            prefixes.push(so_far);
        }
        Self { tokens, prefixes }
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

    /// The tokens that start within a span of the text, taken together.
    pub fn within(&self, span: &Range<usize>) -> Run {
        let first_at = |at: usize| self.tokens.partition_point(|token| (token.start as usize) < at);
        let range = self.trimmed(first_at(span.start)..first_at(span.end));
        range.map_or(Run::default(), |range| self.run(range, CodePrint::CODE_BITS))
    }

    /// Without the tokens at either end that belong as much to the neighbours.
    pub fn trimmed(&self, mut range: Range<usize>) -> Option<Range<usize>> {
        let is_code =
            |at: &usize| !matches!(self.tokens[*at].kind, Kind::Edge | Kind::Break | Kind::Comma);
        let start = range.find(is_code)?;
        Some(start..range.rfind(is_code).unwrap_or(start) + 1)
    }

    /// Where the code starts that follows a run, whose own statement may end there with no mark.
    pub fn after(&self, end: usize) -> usize {
        let ends_statement = |token: &Token| token.kind == Kind::Break && token.mark == b';';
        end + usize::from(self.tokens.get(end).is_some_and(ends_statement))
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
            || left.kind == Kind::Break
            || (left.kind != Kind::Comment && right.kind == Kind::Comment)
            || matches!(left.mark, b'(' | b'[' | b'{' | b'}' | b',' | b';')
            || matches!(right.mark, b')' | b']' | b'{' | b'}' | b',' | b';' | b'#')
    }
}
