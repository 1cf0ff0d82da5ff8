//! A file or region of code that an entry describes, and what that code was when it was pinned.

use std::fmt;

use super::prose::excerpt;
use super::Config;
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

pub enum Part {}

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
