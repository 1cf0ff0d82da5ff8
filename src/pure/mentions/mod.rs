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
