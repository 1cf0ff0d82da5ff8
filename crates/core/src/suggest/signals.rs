//! What counts for and against a suggestion, and how much.
//!
//! A score is a logistic regression: each signal's value times its weight, summed, and turned into
//! a number between 0 and 1. docs/measurements.md says which weights were fitted, and on what.

use serde::Serialize;

macro_rules! signals {
    ($($(#[$doc:meta])* $variant:ident $weight:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Signal { $($(#[$doc])* $variant,)* }

        impl Signal {
            pub fn weight(self) -> f32 {
                match self { $(Self::$variant => $weight,)* }
            }
        }
    };
}

signals! {
    // For a premise that the entry names.
    Named 0.7,
    NamedOften 0.5,
    NamedFirst 0.8,
    NamedLate -0.3,
    NamedAsGround 0.3,
    NamedAsNeeded 1.0,
    NamedInPassing -1.6,
    NamedAsReplaced -2.0,
    /// It came later, so its name was added afterwards, as a pointer to what followed.
    NamedAfterwards -1.5,
    NamedAmongMany -0.2,
    NamedAndTitleUsed 0.5,
    NamedByOthers 0.1,
    /// Others that name it declare it too.
    DeclaredByOthers 0.3,

    // For a premise that the entry does not name.
    Unnamed -5.7,
    /// The entry names other entries, so its author would probably have named this one.
    OthersNamed -0.6,
    Similar 1.1,
    /// It is far more similar than the rest.
    StandsOut 0.5,
    TitleUsed 0.9,
    /// A short title is a general claim, and particular claims rest on general ones.
    GeneralTitle 4.2,
    PremiseOfSimilar 4.8,
    NamedBySimilar 0.7,
    MuchRestsOnIt 0.2,
    /// It has premises of its own, so it is more likely a sibling than a foundation.
    HasPremises -1.6,

    // For any premise.
    Later -0.2,
    ClaimRepeated 2.2,
    SharedAnchor 2.0,
    SharedTopic 1.0,
    JustRead 3.0,

    // For a replacement.
    Replacement -8.9,
    SaysReplaces 7.5,
    HintsAtReplacing 1.4,
    NamesOld 2.6,
    OldOpensWithNew 0.2,
    SpokenOfAsPast 0.8,
    MostSimilar 1.5,
    SimilarText 1.3,
    SimilarTitle 3.6,
    OldIsMuchNamed -0.8,
    YearsApart 0.6,
    SameSubject 6.5,
    OpposedTitle 2.5,
}

/// The signals that were found for one pair, each with its value.
#[derive(Clone, Debug, Default)]
pub struct Score {
    values: Vec<(Signal, f32)>,
    log_odds: f32,
}

impl Score {
    pub(super) fn add(&mut self, signal: Signal, value: impl Into<f32>) {
        let value = value.into();
        if value != 0.0 {
            self.values.push((signal, value));
            self.log_odds += signal.weight() * value;
        }
    }

    pub fn has(&self, signal: Signal) -> bool {
        self.values.iter().any(|(found, _)| *found == signal)
    }

    pub fn values(&self) -> &[(Signal, f32)] {
        &self.values
    }

    pub(super) fn log_odds(&self) -> f32 {
        self.log_odds
    }

    pub fn probability(&self) -> f32 {
        1.0 / (1.0 + (-self.log_odds).exp())
    }
}

/// For a count, where the first few tell the most.
pub(super) fn diminishing(count: usize) -> f32 {
    (count as f32).ln_1p()
}
