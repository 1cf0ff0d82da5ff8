//! The tokens of some code, line by line and without its comments. This serves to weigh a change or
//! to compare two pieces of code, never to tell whether code has changed.

use foldhash::HashSet;
use strata_core::model::Lines;

use super::{Kind, tokens_in};

/// A word or a mark.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece<'t> {
    pub text: &'t str,
    /// The same for all the ways to write it.
    pub hash: u64,
}

/// Each line's pieces. A line with no code is there, and empty.
pub struct Wording<'t>(pub Vec<Vec<Piece<'t>>>);

impl<'t> Wording<'t> {
    /// It leaves out commas too, so that a line reads the same whether or not it is a list's last.
    pub fn of(path: &str, text: &'t str) -> Self {
        let mut lines: Vec<Vec<Piece<'t>>> = Vec::new();
        for token in tokens_in(path, text.as_bytes()) {
            let text = text.get(token.start as usize..token.end as usize).unwrap_or_default();
            if matches!(token.kind, Kind::Code | Kind::Literal) && !text.is_empty() {
                lines.resize_with(lines.len().max(token.line as usize), Vec::new);
                lines[token.line as usize - 1].push(Piece { text, hash: token.hash });
            }
        }
        Self(lines)
    }

    /// Only some runs of its lines, or all of them if none is given.
    pub fn on(&self, parts: &[Lines]) -> Self {
        let of_part =
            |part: &Lines| self.0.iter().take(part.last as usize).skip(part.first as usize - 1);
        Self(if parts.is_empty() {
            self.0.clone()
        } else {
            parts.iter().flat_map(of_part).cloned().collect()
        })
    }

    /// Without the white space in strings.
    pub fn tokens(&self) -> impl Iterator<Item = &'t str> {
        self.0.iter().flatten().map(|piece| piece.text).filter(|text| !text.trim().is_empty())
    }

    pub fn words(&self) -> impl Iterator<Item = &'t str> {
        self.tokens().filter(|token| token.starts_with(is_in_word))
    }

    /// The words that stand before an opening parenthesis.
    pub fn calls(&self) -> impl Iterator<Item = &'t str> {
        let pairs = self.tokens().zip(self.tokens().skip(1));
        pairs.filter(|(name, next)| *next == "(" && name.starts_with(is_in_word)).map(|it| it.0)
    }

    /// A hash of each three tokens in a row. Code that is alike shares many of them, wherever it
    /// stands. Its `own_name` counts as no name in particular.
    pub fn phrases(&self, own_name: &str) -> HashSet<u64> {
        let hash = |piece: &Piece<'_>| if piece.text == own_name { 0 } else { piece.hash };
        let hashes: Vec<u64> = self.0.iter().flatten().map(hash).collect();
        hashes.windows(3).map(|it| it[0] ^ it[1].rotate_left(21) ^ it[2].rotate_left(42)).collect()
    }

    /// In such code a line says nothing of where a symbol starts and ends.
    pub fn is_minified(&self) -> bool {
        self.0.iter().any(|line| line.len() > 2000)
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
