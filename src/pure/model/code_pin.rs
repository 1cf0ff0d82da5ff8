//! What an anchor's code was when it was pinned. These forms are stored in users' files.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Text;

/// One line under `code_pins`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodePin {
    /// As it is written under `anchors`.
    pub anchor: Text,
    pub print: CodePrint,
}

/// Enough about some code to recognise it wherever it has moved. It is stored in users' files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodePrint {
    pub code: Run,
    /// Absent for a whole file.
    pub place: Option<Place>,
}

/// A run of tokens, known by its length and the first bits of its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub tokens: u32,
    pub hash: u64,
}

/// What tells a region from its copies, and finds it again once it has been edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// How often its code occurred in the file.
    pub copies: u32,
    pub before: Run,
    pub head: Run,
    pub tail: Run,
    pub after: Run,
}

impl CodePrint {
    pub const CODE_BITS: u32 = 48;
    pub const LANDMARK_BITS: u32 = 24;

    /// Reads `TOKENS@HASH`, which for a region goes on with `/COPIES/` and four landmarks.
    pub fn parse(text: &str) -> Option<Self> {
        let hex = |text: &str| u64::from_str_radix(text, 16).ok();
        let mut parts = text.trim().splitn(3, '/');
        let (tokens, hash) = parts.next()?.split_once('@')?;
        let code = Run { tokens: tokens.parse().ok()?, hash: hex(hash)? };
        let Some(copies) = parts.next() else { return Some(Self { code, place: None }) };
        let marks = parts.next().filter(|marks| marks.len() == 32)?;
        let mark = |nth: usize| {
            let (tokens, hash) = marks.get(nth * 8..nth * 8 + 8)?.split_at_checked(2)?;
            Some(Run { tokens: hex(tokens)? as u32, hash: hex(hash)? })
        };
        let (before, head, tail, after) = (mark(0)?, mark(1)?, mark(2)?, mark(3)?);
        let place = Place { copies: copies.parse().ok()?, before, head, tail, after };
        Some(Self { code, place: Some(place) })
    }
}

impl fmt::Display for CodePrint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{:012x}", self.code.tokens, self.code.hash)?;
        let Some(Place { copies, before, head, tail, after }) = self.place else { return Ok(()) };
        write!(f, "/{copies}/")?;
        [before, head, tail, after]
            .iter()
            .try_for_each(|run| write!(f, "{:02x}{:06x}", run.tokens, run.hash))
    }
}
