//! The premises and the replacements that nobody declared, ranked, each with its evidence.
//!
//! A [`Ranker`] studies one entry's text, and then weighs [`Signal`]s for every other entry that
//! the text names or resembles. `offer` takes the best pairs that may be put to a person.

mod affected;
mod dismissal;
mod evidence;
pub mod judge;
mod offer;
mod premises;
mod ranker;
mod replacements;
mod signals;
#[cfg(test)]
mod tests;
mod wording;

pub use affected::unjudged_dead_names;
pub use dismissal::Dismissal;
pub use offer::{NewEdges, Offers, Wanted};
pub use ranker::{Candidate, Ranker, Sources};
use serde::{Deserialize, Serialize};
pub use signals::Signal;

/// The least score of a suggestion that is shown to somebody who did not ask for a number of them.
pub const LIKELY: f32 = 0.5;

/// What an entry may be to another, or to some code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// The entry rests on the other.
    Premise,
    /// The entry replaces the other.
    Replacement,
    /// The entry describes the code that an anchor names.
    Anchor,
}

impl Relation {
    /// The words that stand between the two sides in a sentence.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Premise => "rests on",
            Self::Replacement => "replaces",
            Self::Anchor => "describes",
        }
    }
}
