//! The kinds of thing that a text can name and the code can outlive.
//!
//! To add one, write a module with a type that implements `Detector`, and give it a row in
//! `DETECTORS`. It then serves `strata audit` and the cautions of entries alike, and a test runs its
//! examples through both. Name it in `docs/audit.md` too.
//!
//! The engine dates each line, and honours waivers and `--since`. For a name that files declare, as
//! in `symbols`, `Engine::search` serves as `look_for`. `Engine::follow` serves as `fates`, given the
//! `declarations`, which need two methods. Both keep their own caches.

mod citations;
mod commands;
mod headings;
mod keys;
mod options;
pub(crate) mod paths;
pub(crate) mod symbols;
#[cfg(test)]
mod tests;
mod values;

use crate::engine::{Claim, Declares, Engine};
use crate::mentions::{Mention, Piece};

/// Symbols come first, since they can be looked for while the history is still being read.
pub const DETECTORS: &[&dyn Detector] = &[
    &symbols::GoneSymbol,
    &keys::GoneKey,
    &options::GoneOption,
    &values::ChangedValue,
    &paths::GonePath,
    &headings::GoneHeading,
    &commands::GoneCommand,
    &citations::CitesDead,
];

/// The same for `--dry-run` as for `dryRun`, and for a heading as for a link to it.
pub fn folded(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

pub trait Detector: Sync {
    /// The `kind` of its findings, such as "gone-path".
    fn kind(&self) -> &'static str;

    /// One sentence that says what such a finding means.
    fn summary(&self) -> &'static str;

    fn examples(&self) -> &'static [Example];

    /// What a piece of Markdown names, by its text alone.
    fn read(&self, piece: Piece<'_>) -> Vec<Mention>;

    /// Whether the words of its sentence, before and after it, show that a name is not said to exist.
    fn is_imagined(&self, _mention: &Mention, _before: &str, _after: &str) -> bool {
        false
    }

    /// A decision record's context tells of the past, so most detectors read only its decision.
    fn reads_all_of_a_decision(&self) -> bool {
        false
    }

    /// Whether its mentions are the values of things, and not their names.
    fn reads_values(&self) -> bool {
        false
    }

    /// What the declaration of one of its names looks like, if files declare them.
    fn declarations(&self) -> Option<&dyn Declares> {
        None
    }

    /// Whether today's files have what each claim names. The detectors do this side by side.
    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>>;

    /// What became of each absent thing. It is `None` for one that did not exist when its claim was
    /// written, which is then some other project's, or was never meant as a name.
    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence<'a> {
    /// This file shows that it exists. An entry is checked again when the file changes.
    In(&'a str),
    Absent,
    /// Another package has it, but not this file or folder, which is the document's own.
    AbsentFrom(&'a str),
    /// No file shows it, but there is reason not to call it gone.
    Excused,
    /// It stands until some file, which may be any, says otherwise.
    Uncontested,
}

/// What became of the thing that a claim names.
#[derive(Clone)]
pub struct Ending {
    /// The thing itself, so that a link and its text count as one finding.
    pub target: String,
    /// The commit that ended it, as `History` counts them: 1 is the newest.
    pub commit: usize,
    pub outcome: Became,
}

#[derive(Clone)]
pub enum Became {
    Gone,
    /// There are signs both ways. That is no finding, and makes its passage a suspect.
    Doubtful,
    /// It may now have this name.
    PerhapsRenamed(String),
    /// `spelling` is what the document should say instead, where that is certain too.
    Renamed {
        now: String,
        spelling: Option<String>,
    },
    /// It is still there, but no longer holds.
    Superseded {
        by: Option<String>,
    },
}

/// Some text is committed with the files `before`, and a second commit writes the files `after`.
pub struct Example {
    pub text: &'static str,
    /// Each file's path and content. A file with no content is deleted.
    pub before: &'static [(&'static str, &'static str)],
    pub after: &'static [(&'static str, &'static str)],
    /// The parts of `text` that are then findings, in order and each once.
    pub found: &'static [&'static str],
}
