//! The places where a piece of Markdown says that something exists.
//!
//! This module judges by the text alone, so `origin/main` counts as a path. The engine checks that a
//! name once stood for something in the repository before it reports that the name is gone.

mod links;
mod markdown;
mod passage;
pub mod rst;
pub mod shell;
#[cfg(test)]
mod tests;
pub mod wording;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strata_core::model::Text;

pub(crate) use self::markdown::{WAIVER, comment_in};
pub use self::markdown::{asserted, is_waived, links_found_by_their_text};
pub use self::passage::Passage;
use crate::detectors::DETECTORS;
use crate::workdir::key_of;

/// Some text, and the byte of the document at which it starts.
pub type Word<'a> = (&'a str, usize);

/// What a detector is given to read.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Prose(Word<'a>),
    /// What stands between backticks.
    Code(Word<'a>),
    /// A line outside any block of code, with its markup.
    Line(Word<'a>),
    /// The language of a block of code, in lower case, and its text.
    Block(&'a str, Word<'a>),
    /// A program and its arguments, from a block of shell or from between backticks.
    Command(&'a [Word<'a>]),
    /// The target of a link or an image, with any fragment.
    Link(Word<'a>),
    /// A block of plain text, which may be a drawing of folders.
    Drawing(Word<'a>),
    Frontmatter(Word<'a>),
    /// The target of a `[[wiki link]]`, and the whole link.
    WikiLink(&'a str, Word<'a>),
}

impl Piece<'_> {
    /// What all the detectors find here, in the order of the text.
    pub fn mentions(self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (detector, reader) in DETECTORS.iter().enumerate() {
            mentions.extend(reader.read(self).into_iter().map(|it| Mention { detector, ..it }));
        }
        mentions.sort_by_key(|mention| mention.span.start);
        mentions
    }
}

/// One place where the text names something.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// The place in `DETECTORS` of the one that read it.
    pub detector: usize,
    /// What it names, in the form that its detector chose.
    pub name: Text,
    /// The bytes that name it, and their text, such as `make test`, `Gateway.charge` or `../setup.md`.
    pub span: Range<usize>,
    pub text: Text,
    pub usage: Usage,
    pub form: Form,
    /// Whether it stands in a list or a table, or opens its line, as in a table of contents.
    pub is_listed: bool,
    /// A hash of its `Passage`.
    pub passage: u64,
}

/// What the text does with a name, which decides what it means and what may be written in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    /// It is named for a reader.
    #[default]
    Named,
    /// It is the target of a link.
    Linked,
    /// It is the program of a command.
    Run,
    /// It is an argument of a command.
    Passed,
    /// Its meaning hangs on the lines around it, as after a `cd` or in a drawing of a tree.
    Relative,
    /// It stands in a sample of code.
    Sampled,
}

/// How a path is written, where that decides how it is looked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    #[default]
    Plain,
    /// It ends a full address on a forge, of this `owner/name/branch`.
    Address(Text),
    /// It is an entry of the tree that is drawn from this byte on.
    Drawn(usize),
    /// It is the folder of a `cd`.
    Entered,
    /// It says which files an agent's rule is for.
    Glob,
}

impl Mention {
    pub fn new(name: &str, span: Range<usize>) -> Self {
        Self { name: name.into(), span, ..Self::default() }
    }

    /// Whether its document still has it, in the same place and between the same words.
    pub fn is_still_in(&self, text: &str) -> bool {
        key_of(Passage::around(text, self.span.clone())) == self.passage
    }

    /// The same mention at a place in a document, with the text and the passage that it has there.
    pub fn placed(self, document: &str, span: Range<usize>) -> Self {
        let passage = key_of(Passage::around(document, span.clone()));
        Self { text: document[span.clone()].into(), passage, span, ..self }
    }

    pub fn kind(&self) -> &'static str {
        DETECTORS[self.detector].kind()
    }
}

/// The names in a code span, which holds either one name or a command.
pub fn in_code(code: &str, at: usize) -> Vec<Mention> {
    let names = Piece::Code((code, at)).mentions();
    if names.is_empty() && code.contains(' ') { shell::read_line(code, at, false) } else { names }
}
