//! An anchor on many files: a folder or a glob, or the lines in one that match a pattern.
//!
//! Its print is a sum over its files. A pattern's print leaves out where each line is, so matching
//! lines may move freely, and a pattern that matches nothing pins that there is no such line.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use regex::bytes::{Regex, RegexBuilder};
use strata_core::error::{Error, Result};
use strata_core::model::{Anchor, CodePrint, Hashing, Lines, Part, Run};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::readings::Readings;
use super::tokens::Tokens;

pub struct Area {
    pub anchor: Anchor,
    pub hashing: Hashing,
    glob: Option<GlobMatcher>,
    /// Compiled when a file first has to be read, which a cached read never does.
    regex: OnceLock<Option<Regex>>,
}

impl Area {
    pub fn new(anchor: &Anchor) -> Result<Self> {
        let mut glob = None;
        if anchor.is_glob() {
            let pattern = anchor.path.replace('[', "[[]");
            let built = GlobBuilder::new(&pattern).literal_separator(true).build();
            let built = built.map_err(|cause| Error::new(cause.kind().to_string()))?;
            glob = Some(built.compile_matcher());
        }
        Ok(Self { anchor: anchor.clone(), hashing: Hashing::Exact, glob, regex: OnceLock::new() })
    }

    /// The area as it is compared with pins that were made by this rule.
    pub fn hashed(anchor: &Anchor, hashing: Hashing) -> Result<Self> {
        Ok(Self { hashing, ..Self::new(anchor)? })
    }

    pub fn check_pattern(&self) -> Result<()> {
        let Part::Pattern(pattern) = &self.anchor.part else { return Ok(()) };
        compile(pattern).map(drop).map_err(|cause| {
            let cause = cause.to_string();
            let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::new(format!("its pattern is not a regular expression: {reason}"))
        })
    }

    /// Whether a project path is one of its files.
    pub fn holds(&self, path: &str) -> bool {
        let is_under_base = self.below_base(path).is_some();
        is_under_base && self.glob.as_ref().is_none_or(|glob| glob.is_match(path))
    }

    fn below_base<'p>(&self, path: &'p str) -> Option<&'p str> {
        let base = self.anchor.base();
        let rest = path.strip_prefix(base)?;
        if base.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// One file's share of the print.
    pub fn print_of(&self, path: &str, bytes: &[u8]) -> Run {
        self.share_of(&Readings::new(path, bytes))
    }

    pub(super) fn share_of(&self, file: &Readings<'_>) -> Run {
        if !matches!(self.anchor.part, Part::Pattern(_)) {
            let content = file.source(self.hashing).whole();
            let name = self.below_base(file.path).unwrap_or(file.path);
            // macOS may keep a name decomposed that Git gives to other clones composed.
            let name: String =
                if self.hashing == Hashing::Exact { name.nfc().collect() } else { name.into() };
            return Run::new(1, xxh3_64_with_seed(name.as_bytes(), content.hash));
        }
        let mut sum = Run::default();
        for (number, line) in self.matching_lines(file.bytes) {
            let tokens = match self.hashing {
                // Only the whole file tells whether a line is in a string.
                Hashing::Exact => {
                    let tokens = &file.source(Hashing::Exact).0;
                    let on_line = tokens.on(Lines { first: number, last: number });
                    tokens.run(on_line.unwrap_or_default(), CodePrint::CODE_BITS)
                }
                Hashing::Loose => {
                    let line = line.strip_suffix(b",").or(line.strip_suffix(b";")).unwrap_or(line);
                    let tokens = Tokens::of("", line, Hashing::Loose);
                    tokens.run(0..tokens.len(), CodePrint::CODE_BITS)
                }
            };
            // Hashed again, or two lines that swap a word would leave the sum as it was.
            sum = sum.plus(Run::new(1, xxh3_64_with_seed(b"", tokens.hash)));
        }
        sum
    }

    /// The number of each line of a file that the pattern matches, and that line as `shown` has it.
    pub fn quote_matches<'t>(&self, bytes: &[u8], shown: &'t str) -> Vec<(u32, &'t str)> {
        let lines: Vec<&str> = shown.lines().collect();
        let numbers = self.matching_lines(bytes).into_iter().map(|(number, _)| number);
        numbers
            .filter_map(|number| Some((number, lines.get(number as usize - 1)?.trim())))
            .collect()
    }

    /// Each line of a file that the pattern matches, with its number. A binary file has none.
    pub fn matching_lines<'b>(&self, bytes: &'b [u8]) -> Vec<(u32, &'b [u8])> {
        let Part::Pattern(pattern) = &self.anchor.part else { return Vec::new() };
        let Some(regex) = self.regex.get_or_init(|| compile(pattern).ok()) else {
            return Vec::new();
        };
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !regex.is_match(text) || memchr::memchr(0, text).is_some() {
            return Vec::new();
        }
        let mut matching = Vec::new();
        for (number, line) in (1..).zip(text.split(|byte| *byte == b'\n')) {
            if regex.is_match(line.strip_suffix(b"\r").unwrap_or(line)) {
                matching.push((number, line.trim_ascii()));
            }
        }
        matching
    }
}

fn compile(pattern: &str) -> std::result::Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(anchor: &str) -> Area {
        Area::new(&Anchor::parse(anchor).unwrap()).unwrap()
    }

    #[test]
    fn a_folder_or_a_glob_holds_only_its_own_files() {
        for (anchor, inside, outside) in [
            ("src", "src/a/b.rs", "src2/b.rs"),
            ("src/*.rs", "src/b.rs", "src/a/b.rs"),
            ("**/*.{ts,tsx}#/x/", "a/b.tsx", "a/b.js"),
            ("app/[id]/*.ts", "app/[id]/a.ts", "app/i/a.ts"),
            ("src/a.rs#/x/", "src/a.rs", "src/a.rs.bak"),
        ] {
            assert!(area(anchor).holds(inside) && !area(anchor).holds(outside), "{anchor}");
        }
    }

    #[test]
    fn a_pattern_pins_its_lines_wherever_they_stand() {
        let print = |text: &str| area(".#/^ *limit/").print_of("a.toml", text.as_bytes());
        let pinned = print("limit_a = 1\nlimit_b = 2\n");
        assert_eq!(print("\u{feff}limit_b=2\r\nother\r\n  limit_a = 1\r\n"), pinned);
        assert_ne!(print("limit_a = 2\nlimit_b = 1\n"), pinned);
        assert_eq!(print("no limit\n"), Run::default());
    }
}
