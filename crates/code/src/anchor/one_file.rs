//! Pinning and quoting the code that an anchor names in a single file.

use std::cell::LazyCell;

use strata_core::error::{Error, Result};
use strata_core::model::prose::{excerpt, nearest, some_of};
use strata_core::model::{Anchor, CodePrint, Lines, Part};

use super::outline::Symbol;
use super::{Format, Outline, Source};

/// The print of each anchor, or why it names no code. All are in one file, which is parsed once.
pub fn prints_in(anchors: &[&Anchor], path: &str, bytes: &[u8]) -> Vec<Result<CodePrint>> {
    let source = LazyCell::new(|| Source::new(path, bytes));
    let outline = LazyCell::new(|| Format::of(path).map(|format| Outline::new(format, bytes)));
    let length = bytes.split_inclusive(|byte| *byte == b'\n').count();

    let print = |anchor: &&Anchor| match (&anchor.part, anchor.lines()) {
        (Part::Symbol(name), _) => {
            let outline = outline.as_ref().ok_or_else(|| {
                Error::new(format!("symbols are read only in {}", Format::supported()))
                    .help(format!("name its lines, or a pattern as in {path}#/REGEX/"))
            })?;
            Ok(outline.print(&only_symbol(outline, name)?))
        }
        (_, Some(lines)) if lines.last as usize > length => {
            Err(Error::new(format!("the file ends at line {length}")))
        }
        (_, lines) => {
            source.print(lines).ok_or_else(|| Error::new("there is no code on those lines"))
        }
    };
    anchors.iter().map(print).collect()
}

fn only_symbol(outline: &Outline, name: &str) -> Result<Symbol> {
    let mut symbols = outline.find(name);
    let typed = excerpt(name, 100);
    if symbols.len() > 1 {
        let names = some_of(symbols.iter().map(|symbol| &symbol.name), 6);
        return Err(Error::new(format!("the file has more than one `{typed}`"))
            .help(format!("name one of {names}")));
    }
    symbols.pop().ok_or_else(|| {
        let ending = format!(".{name}");
        let meant = outline.names().find(|known| known.ends_with(&ending));
        let help = match meant.or_else(|| nearest(name, outline.names())) {
            Some(meant) => format!("did you mean `{}`?", excerpt(meant, 100)),
            None if outline.names().next().is_none() => {
                "no name could be read in it: check its syntax, or name its lines".into()
            }
            None => format!("it has {}", some_of(outline.names(), 8)),
        };
        Error::new(format!("the file has no `{typed}`")).help(help)
    })
}

/// The lines that an anchor names in one version of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// `None` for a whole file.
    pub lines: Option<Lines>,
    /// Those of the lines that it watches. A function's prototype may stand far from its body.
    pub(super) parts: Vec<Lines>,
}

impl Excerpt {
    /// One for each of some anchors in one file, or `None` for a symbol that is not there.
    pub fn each(anchors: &[&Anchor], path: &str, bytes: &[u8]) -> Vec<Option<Self>> {
        let outline = LazyCell::new(|| Format::of(path).map(|format| Outline::new(format, bytes)));
        let find = |anchor: &&Anchor| match &anchor.part {
            Part::Symbol(name) => {
                let symbol = outline.as_ref()?.find(name).into_iter().next()?;
                Some(Self { lines: Some(symbol.lines), parts: symbol.parts })
            }
            _ => Some(Self { lines: anchor.lines(), parts: Vec::from_iter(anchor.lines()) }),
        };
        anchors.iter().map(find).collect()
    }

    /// Its text, given the lines of the whole file.
    pub fn quote(&self, file: &[&str]) -> String {
        let first = self.lines.map_or(0, |lines| lines.first as usize - 1);
        let end = self.lines.map_or(file.len(), |lines| lines.last as usize);
        let is_watched = |number: u32| {
            let has_it = |part: &Lines| (part.first..=part.last).contains(&number);
            self.parts.is_empty() || self.parts.iter().any(has_it)
        };
        let numbered = (1..).zip(file).take(end).skip(first);
        numbered
            .filter(|(number, _)| is_watched(*number))
            .flat_map(|(_, line)| [*line, "\n"])
            .collect()
    }
}
