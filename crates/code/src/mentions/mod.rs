//! The paths, symbols and commands that a piece of Markdown says exist.
//!
//! This module judges by the text alone, so `origin/main` counts as a path. A caller must check that
//! a name once stood for something in the repository before it reports that the name is gone.

mod markdown;
mod names;
mod shell;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::Range;

pub use names::{extension, is_source_file};
pub use wording::pattern;

/// One place where the text names something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: Name,
    /// The bytes that name it, such as `make test`, `Gateway.charge` or `../setup.md`.
    pub span: Range<usize>,
    pub usage: Usage,
}

/// What the text does with a name, which decides what may be written in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It is named for a reader.
    Named,
    /// It is the program of a command.
    Run,
    /// It is an argument of a command.
    Passed,
    /// Its meaning hangs on the lines around it, as after a `cd` or in a drawing of a tree.
    Relative,
}

impl Mention {
    fn new(name: Name, span: Range<usize>) -> Self {
        Self { name, span, usage: Usage::Named }
    }
}

/// The names in a command, or in a code span that holds one name.
pub fn in_code(code: &str) -> Vec<Mention> {
    names::path(code, 0).map_or_else(|| shell::read_line(code, 0), |path| vec![path])
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// A file or folder, with no line number, leading `./` or trailing slash. It may be meant from
    /// the top of the repository, from the document's folder, or from a folder that goes unsaid.
    Path(String),
    /// The target of a Markdown link or image. It is relative to the document, unless it starts with `/`.
    Link(String),
    /// One identifier. `Gateway.charge` gives two mentions with the same span.
    Symbol(String),
    /// A script of `package.json`, a make target or a just recipe.
    Command(Runner, String),
    /// A decision record named by its number, as in "ADR-7".
    Record(u32),
    /// The target of a `[[wiki link]]`.
    Note(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, pnpm, Yarn or Bun.
    Package,
    Make,
    Just,
}

/// What `markdown` presents as existing today, in the order of the text.
///
/// It leaves out what a sentence, a list's lead-in or a heading gives as removed, planned or made at
/// run time, and what a `strata-ignore` comment waives. Frontmatter is skipped.
pub fn asserted(markdown: &str) -> Vec<Mention> {
    asserted_among(markdown, &|_| true)
}

/// `asserted`, for just the names that `is_wanted` picks. Reading a sentence costs far more than
/// finding a name, so this is much faster when few are wanted.
pub fn asserted_among(markdown: &str, is_wanted: &dyn Fn(&Name) -> bool) -> Vec<Mention> {
    markdown::read(markdown, is_wanted)
}
