//! What an anchor's code was when it was pinned. These forms are stored in users' files.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Focus, Text};

/// One line under `code_pins`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodePin {
    /// As it is written under `anchors`.
    pub anchor: Text,
    pub print: CodePrint,
}

/// Enough to know some code again, wherever it has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodePrint {
    pub hashing: Hashing,
    pub code: Run,
    /// Only a symbol has one: a hash of its `pub` or `export`, which a move to another file may change.
    pub visibility: Option<u16>,
    /// Only a range of lines has one.
    pub place: Option<Place>,
    /// Only a key has one: a hash of the first value in its file.
    pub opening: Option<u32>,
    /// Whether it is of a folder, a glob or a pattern, and so a sum over many files or lines.
    pub is_area: bool,
    /// Whether another file had the very same symbol. Only stored pins say so, since history now tells.
    pub has_twin: bool,
    /// Only a wide anchor has one, and only if its claim points at some of its lines.
    pub focus: Option<Focus>,
}

/// The rule that made a print. Code is compared with a pin by the pin's own rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Hashing {
    /// The first release's, which overlooks white space, quotes and last commas wherever they stand.
    Loose,
    /// It overlooks only what the file's language does. Every new pin is made by it.
    Exact,
}

/// A run of tokens, known by its length and the first bits of its hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub tokens: u32,
    pub hash: u64,
}

/// What tells a range of lines from its copies, and finds it again once it has been edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// How often its code occurred in the file.
    pub copies: u32,
    pub before: Run,
    pub head: Run,
    pub tail: Run,
    pub after: Run,
}

impl Run {
    const MASK: u64 = (1 << CodePrint::CODE_BITS) - 1;

    pub fn new(tokens: usize, hash: u64) -> Self {
        Self { tokens: tokens as u32, hash: hash & Self::MASK }
    }

    /// Two runs taken together, in either order. The print of a folder is the sum over its files,
    /// so it can be brought up to date by reading only those that changed.
    pub fn plus(self, other: Self) -> Self {
        Self::new(
            self.tokens.wrapping_add(other.tokens) as usize,
            self.hash.wrapping_add(other.hash),
        )
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(
            self.tokens.wrapping_sub(other.tokens) as usize,
            self.hash.wrapping_sub(other.hash),
        )
    }
}

impl CodePrint {
    pub const CODE_BITS: u32 = 48;
    pub const LANDMARK_BITS: u32 = 24;

    pub fn of(code: Run) -> Self {
        Self {
            hashing: Hashing::Exact,
            code,
            visibility: None,
            place: None,
            opening: None,
            is_area: false,
            has_twin: false,
            focus: None,
        }
    }

    /// Reads `TOKENS@HASH`. For a key that goes on with `/OPENING`, for an area with `/area`, and
    /// for a range of lines with `/COPIES/` and four landmarks. A symbol may end in `/VISIBILITY`
    /// or `/twin`. An exact print starts with `v2/`. Last of all may come `+FOCUS`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((print, focus)) = text.trim().split_once('+') {
            return Some(Self { focus: Some(Focus::parse(focus)?), ..Self::parse(print)? });
        }
        let (hashing, text) = match text.trim().strip_prefix("v2/") {
            Some(rest) => (Hashing::Exact, rest),
            None => (Hashing::Loose, text.trim()),
        };
        let mut parts: Vec<&str> = text.split('/').collect();
        let has_twin = parts.pop_if(|last| *last == "twin").is_some();
        let (tokens, hash) = parts.first()?.split_once('@')?;
        let mut print = Self::of(Run { tokens: tokens.parse().ok()?, hash: hex(hash)? });
        (print.hashing, print.has_twin) = (hashing, has_twin);
        match parts[1..] {
            [] => {}
            ["area"] => print.is_area = true,
            [visibility] if visibility.len() == 4 => {
                print.visibility = Some(hex(visibility)? as u16)
            }
            [opening] if opening.len() == 6 => print.opening = Some(hex(opening)? as u32),
            [copies, landmarks] if landmarks.len() == 32 => {
                let landmark = |nth: usize| {
                    let (tokens, hash) =
                        landmarks.get(nth * 8..nth * 8 + 8)?.split_at_checked(2)?;
                    Some(Run { tokens: hex(tokens)? as u32, hash: hex(hash)? })
                };
                print.place = Some(Place {
                    copies: copies.parse().ok()?,
                    before: landmark(0)?,
                    head: landmark(1)?,
                    tail: landmark(2)?,
                    after: landmark(3)?,
                });
            }
            _ => return None,
        }
        Some(print)
    }
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok()
}

impl fmt::Display for CodePrint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.hashing == Hashing::Exact {
            f.write_str("v2/")?;
        }
        write!(f, "{}@{:012x}", self.code.tokens, self.code.hash)?;
        if let Some(visibility) = self.visibility {
            write!(f, "/{visibility:04x}")?;
        }
        if self.is_area {
            f.write_str("/area")?;
        }
        if let Some(opening) = self.opening {
            write!(f, "/{opening:06x}")?;
        }
        if self.has_twin {
            f.write_str("/twin")?;
        }
        if let Some(Place { copies, before, head, tail, after }) = self.place {
            write!(f, "/{copies}/")?;
            for landmark in [before, head, tail, after] {
                write!(f, "{:02x}{:06x}", landmark.tokens, landmark.hash)?;
            }
        }
        self.focus.map_or(Ok(()), |focus| write!(f, "+{focus}"))
    }
}
