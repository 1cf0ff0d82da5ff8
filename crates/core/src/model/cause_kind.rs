//! Every kind of cause that can flag an entry. A new one is a row of the table below and a rule in
//! `sweep/flags.rs`. The compiler then names the two matches in `triage` that give it an age.

use serde::{Deserialize, Serialize};

/// What a cause does, besides flagging the entry that has it.
#[derive(PartialEq)]
enum Effect {
    /// It spreads to everything that rests on the entry, and a sweep stamps it.
    Doubt,
    /// It stays with the entry.
    Question,
}

macro_rules! causes {
    ($($variant:ident $name:literal $effect:ident $heading:literal $clause:literal,)*) => {
        /// An entry's causes are listed in this order, so every kind of doubt must come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum CauseKind { $(#[serde(rename = $name)] $variant,)* }

        impl CauseKind {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            /// Whether it spreads to what rests on the entry. The other kinds are questions.
            pub fn is_doubt(self) -> bool {
                match self { $(Self::$variant => Effect::$effect == Effect::Doubt,)* }
            }

            /// The cause in general words, to stand above a link to the premise.
            pub fn heading(self) -> &'static str {
                match self { $(Self::$variant => $heading,)* }
            }

            /// The cause as part of a sentence about the flagged entry.
            pub fn clause(self, premise: &str) -> String {
                match self { $(Self::$variant => $clause,)* }.replace("{premise}", premise)
            }
        }
    };
}

causes! {
    Superseded "superseded" Doubt
        "A premise was superseded"
        "premise {premise} was superseded",
    Disproven "disproven" Doubt
        "A premise was disproven"
        "premise {premise} was disproven",
    Expired "expired" Doubt
        "A premise has expired"
        "premise {premise} has expired",
    Missing "missing" Doubt
        "A premise is gone from the store"
        "premise {premise} is missing",
    Revived "revived" Doubt
        "It was buried, and not reopened since"
        "its log has a burial that nobody took back",
    Upstream "upstream" Doubt
        "A premise is in doubt"
        "upstream premise {premise} is in doubt",
    Stamped "stamped" Doubt
        "Stamped for review, and not judged since"
        "stamped by a sweep and not yet judged",
    Edited "edited" Question
        "A premise has changed"
        "premise {premise} was edited",
    Reworded "reworded" Question
        "Its words are not the ones that were judged"
        "its words have changed since it was judged to hold",
    Code "code" Question
        "The code that it describes has changed"
        "the code it describes has changed",
    Overdue "overdue" Question
        "Its review date has come"
        "its review is overdue",
}
