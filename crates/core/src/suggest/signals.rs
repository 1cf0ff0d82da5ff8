//! What counts for and against a suggestion, and how much.
//!
//! A score is a logistic regression: each signal's value times its weight, summed, and turned into
//! a number between 0 and 1. docs/measurements.md says which weights were fitted, and on what.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    // For a premise that the entry names.
    Named,
    NamedOften,
    NamedFirst,
    NamedLate,
    NamedAsGround,
    NamedAsNeeded,
    NamedInPassing,
    NamedAsReplaced,
    NamedAmongMany,
    NamedAndTitleUsed,
    NamedByOthers,
    /// Others that name it declare it too.
    DeclaredByOthers,

    // For a premise that the entry does not name.
    Unnamed,
    /// The entry names other entries, so its author would probably have named this one.
    OthersNamed,
    Similar,
    /// It is far more similar than the rest.
    StandsOut,
    TitleUsed,
    /// A short title is a general claim, and particular claims rest on general ones.
    GeneralTitle,
    PremiseOfSimilar,
    NamedBySimilar,
    MuchRestsOnIt,
    /// It has premises of its own, so it is more likely a sibling than a foundation.
    HasPremises,

    // For any premise.
    Later,
    ClaimRepeated,
    SharedAnchor,
    SharedTopic,
    JustRead,

    // For a replacement.
    Replacement,
    SaysReplaces,
    HintsAtReplacing,
    NamesOld,
    OldOpensWithNew,
    SpokenOfAsPast,
    MostSimilar,
    SimilarText,
    SimilarTitle,
    OldIsMuchNamed,
    YearsApart,
    SameSubject,
    OpposedTitle,
}

impl Signal {
    pub fn weight(self) -> f32 {
        match self {
            Self::Named => 0.7,
            Self::NamedOften => 0.5,
            Self::NamedFirst => 0.8,
            Self::NamedLate => -0.3,
            Self::NamedAsGround => 0.3,
            Self::NamedAsNeeded => 1.0,
            Self::NamedInPassing => -1.6,
            Self::NamedAsReplaced => -2.0,
            Self::NamedAmongMany => -0.2,
            Self::NamedAndTitleUsed => 0.5,
            Self::NamedByOthers => 0.1,
            Self::DeclaredByOthers => 0.3,

            Self::Unnamed => -5.7,
            Self::OthersNamed => -0.6,
            Self::Similar => 1.1,
            Self::StandsOut => 0.5,
            Self::TitleUsed => 0.9,
            Self::GeneralTitle => 4.2,
            Self::PremiseOfSimilar => 4.8,
            Self::NamedBySimilar => 0.7,
            Self::MuchRestsOnIt => 0.2,
            Self::HasPremises => -1.6,

            Self::Later => -0.2,
            Self::ClaimRepeated => 2.2,
            Self::SharedAnchor => 2.0,
            Self::SharedTopic => 1.0,
            Self::JustRead => 3.0,

            Self::Replacement => -8.9,
            Self::SaysReplaces => 7.5,
            Self::HintsAtReplacing => 1.4,
            Self::NamesOld => 2.6,
            Self::OldOpensWithNew => 0.2,
            Self::SpokenOfAsPast => 0.8,
            Self::MostSimilar => 1.5,
            Self::SimilarText => 1.3,
            Self::SimilarTitle => 3.6,
            Self::OldIsMuchNamed => -0.8,
            Self::YearsApart => 0.6,
            Self::SameSubject => 6.5,
            Self::OpposedTitle => 2.5,
        }
    }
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
