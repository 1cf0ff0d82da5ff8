//! The code that an entry describes: a file or a folder, and which part of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Config;
use super::prose::excerpt;
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor {
    /// A file, a folder or a glob inside the project, with `/`. It is empty for the whole project.
    pub path: String,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    Whole,
    Lines(Lines),
    /// A definition in code, a key of a data file, or a heading.
    Symbol(String),
    /// The lines that match this regular expression, which may be none.
    Pattern(String),
}

/// Counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Anchor {
    pub const FORMS: &str = "PATH, PATH#SYMBOL, PATH:FIRST-LAST or PATH#/REGEX/";

    /// Reads `src/pay.rs`, `src/pay.rs:10-24`, a forge's `src/pay.rs#L10-L24`,
    /// `src/pay.rs#Gateway.charge` or `src/**/*.rs#/unsafe/`.
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = |problem: &str| {
            Error::new(format!("the anchor `{}` {problem}", excerpt(text, 200)))
                .help(format!("write it as {}", Self::FORMS))
        };
        let (path, part) = Self::split(text);
        let path = Config::inner_path(path).map_err(|_| invalid("is not inside the project"))?;
        match &part {
            Part::Lines(lines) if lines.first == 0 || lines.last < lines.first => {
                Err(invalid("names no lines"))
            }
            Part::Symbol(name) if name.is_empty() => Err(invalid("names no symbol")),
            Part::Pattern(pattern) if pattern.is_empty() => Err(invalid("has an empty pattern")),
            Part::Pattern(_) => Ok(Self { path, part }),
            _ if path.is_empty() => Err(invalid("names no file")),
            _ => Ok(Self { path, part }),
        }
    }

    /// Parts the path, which is not checked, from what follows it.
    pub fn split(text: &str) -> (&str, Part) {
        let text = text.trim();
        // A path may have a `#` of its own, as `C#/notes.md` does.
        for (at, _) in text.match_indices('#') {
            let (path, rest) = (&text[..at], &text[at + 1..]);
            if let Some(pattern) = rest.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                return (path, Part::Pattern(pattern.into()));
            }
            if has_extension(path) && !rest.starts_with('/') && Lines::parse(rest).is_none() {
                return (path, Part::Symbol(rest.trim().into()));
            }
        }
        if let Some((path, range)) = text.rsplit_once([':', '#'])
            && let Some(lines) = Lines::parse(range)
        {
            return (path.trim(), Part::Lines(lines));
        }
        (text, Part::Whole)
    }

    pub fn whole(path: &str) -> Self {
        Self { path: path.into(), part: Part::Whole }
    }

    pub fn lines(&self) -> Option<Lines> {
        if let Part::Lines(lines) = self.part { Some(lines) } else { None }
    }

    pub fn symbol(&self) -> Option<&str> {
        if let Part::Symbol(name) = &self.part { Some(name) } else { None }
    }

    /// Square brackets make no glob, since web frameworks name real folders `[id]`.
    pub fn is_glob(&self) -> bool {
        self.path.contains(['*', '?', '{'])
    }

    /// The path up to its first wildcard: the one file or folder that holds all that it names.
    pub fn base(&self) -> &str {
        match self.path.find(['*', '?', '{']) {
            Some(wildcard) => &self.path[..self.path[..wildcard].rfind('/').unwrap_or(0)],
            None => &self.path,
        }
    }
}

fn has_extension(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl Lines {
    fn parse(range: &str) -> Option<Self> {
        let number = |text: &str| text.trim().trim_start_matches('L').parse::<u32>().ok();
        let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
        Some(Self { first: number(first)?, last: number(last)? })
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "." } else { &self.path };
        match &self.part {
            Part::Whole => f.write_str(path),
            Part::Lines(Lines { first, last }) if first == last => write!(f, "{path}:{first}"),
            Part::Lines(Lines { first, last }) => write!(f, "{path}:{first}-{last}"),
            Part::Symbol(name) => write!(f, "{path}#{name}"),
            Part::Pattern(pattern) => write!(f, "{path}#/{pattern}/"),
        }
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
        for wrong in ["../x", "/etc/hosts", "a:0", "a:9-3", ":3", "a.rs#", "src#//", "../#/x/"] {
            assert!(read(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_hash_parts_a_path_from_a_symbol_or_a_pattern_only_where_it_can() {
        assert_eq!(Anchor::split("a.md#Step: 3"), ("a.md", Part::Symbol("Step: 3".into())));
        assert_eq!(Anchor::split("C#/a.ts#A.#b"), ("C#/a.ts", Part::Symbol("A.#b".into())));
        assert_eq!(Anchor::split("src#/a.b#c:1/"), ("src", Part::Pattern("a.b#c:1".into())));
        assert_eq!(Anchor::split("docs/c#.md"), ("docs/c#.md", Part::Whole));
        assert_eq!(Anchor::parse("src/a*/**/b.rs").unwrap().base(), "src");
    }
}
