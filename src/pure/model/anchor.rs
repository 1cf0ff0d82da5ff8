//! A file or region of code that an entry describes, and what that code was when it was pinned.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::prose::excerpt;
use super::{Config, Text};
use crate::pure::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    /// Inside the project, with `/`.
    pub path: String,
    pub lines: Option<Lines>,
}

/// Counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Anchor {
    /// Reads `src/pay.rs`, `src/pay.rs:10`, `src/pay.rs:10-24` or a forge's `src/pay.rs#L10-L24`.
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = |problem: &str| {
            Error::new(format!("the anchor `{}` {problem}", excerpt(text, 200)))
                .help("write it as PATH or PATH:FIRST-LAST, from the folder of strata.toml")
        };
        let number = |text: &str| text.trim().trim_start_matches('L').parse::<u32>().ok();
        let region = text.rsplit_once([':', '#']).and_then(|(path, range)| {
            let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
            Some((path, Some(Lines { first: number(first)?, last: number(last)? })))
        });
        let (path, lines) = region.unwrap_or((text, None));
        if lines.is_some_and(|lines| lines.first == 0 || lines.last < lines.first) {
            return Err(invalid("names no lines"));
        }
        let path =
            Config::inner_path(path.trim()).map_err(|_| invalid("is not inside the project"))?;
        if path.is_empty() {
            return Err(invalid("names no file"));
        }
        Ok(Self { path, lines })
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines {
            None => f.write_str(&self.path),
            Some(Lines { first, last }) if first == last => write!(f, "{}:{first}", self.path),
            Some(Lines { first, last }) => write!(f, "{}:{first}-{last}", self.path),
        }
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_an_anchor() {
        let read = |text| Anchor::parse(text).map(|anchor| anchor.to_string());
        for spelling in ["src/pay.rs:10-24", "./src/pay.rs#L10-L24", "src/pay.rs: 10 – 24"] {
            assert_eq!(read(spelling).unwrap(), "src/pay.rs:10-24");
        }
        assert_eq!(read("src/pay.rs:7-7").unwrap(), "src/pay.rs:7");
        for wrong in ["../x", "/etc/hosts", "a:0", "a:9-3", ":3"] {
            assert!(read(wrong).is_err(), "{wrong}");
        }
    }
}
