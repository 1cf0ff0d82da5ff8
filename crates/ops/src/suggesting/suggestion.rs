//! One suggestion, as every front reports it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use strata_core::corpus::Ix;
use strata_core::model::{CommandLine, Id};
use strata_core::suggest::judge::Opinion;
use strata_core::suggest::{Candidate, Ranker, Relation, Signal};

use crate::Claim;
use crate::View;

#[derive(Clone, Debug, Serialize)]
pub struct Suggestion {
    #[serde(flatten)]
    pub pair: Pair,
    /// From 0 to 1.
    pub score: f32,
    pub evidence: String,
    #[serde(serialize_with = "as_arguments")]
    pub accept: CommandLine,
    #[serde(serialize_with = "as_arguments")]
    pub dismiss: CommandLine,
    /// The entry that would rest on the other, or replace it.
    pub entry: Claim,
    /// The premise, or the old entry.
    pub other: Claim,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<Opinion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signals: Option<BTreeMap<Signal, Weighed>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Pair {
    Premise {
        id: Id,
        premise: Id,
    },
    Replacement {
        old: Id,
        new: Id,
    },
    Anchor {
        id: Id,
        anchor: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        in_place_of: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Weighed {
    pub value: f32,
    pub weight: f32,
}

impl Suggestion {
    pub(super) fn new(
        view: &View,
        ranker: &Ranker<'_>,
        relation: Relation,
        entry: Ix,
        candidate: &Candidate,
        explain: bool,
    ) -> Self {
        let (id, other) = (view.corpus.name(entry), view.corpus.name(candidate.other));
        let pair = Pair::of_entries(id, relation, other);
        let mut signals = BTreeMap::new();
        for &(signal, value) in candidate.score.values() {
            signals.insert(signal, Weighed { value, weight: signal.weight() });
        }
        Self {
            score: candidate.score.probability(),
            evidence: ranker.evidence(entry, candidate),
            accept: pair.accept(),
            dismiss: pair.dismiss(),
            entry: view.claim(entry),
            other: view.claim(candidate.other),
            judge: None,
            signals: explain.then_some(signals),
            pair,
        }
    }
}

impl Pair {
    pub fn of_entries(id: Id, relation: Relation, other: Id) -> Self {
        if relation == Relation::Replacement {
            Self::Replacement { old: other, new: id }
        } else {
            Self::Premise { id, premise: other }
        }
    }

    /// The entry, and what it rests on, replaces or describes.
    pub fn sides(&self) -> (&Id, &str) {
        match self {
            Self::Premise { id, premise: other } | Self::Replacement { new: id, old: other } => {
                (id, other.as_str())
            }
            Self::Anchor { id, anchor, .. } => (id, anchor),
        }
    }

    pub fn in_place_of(&self) -> Option<&String> {
        if let Self::Anchor { in_place_of, .. } = self { in_place_of.as_ref() } else { None }
    }

    pub fn relation(&self) -> Relation {
        match self {
            Self::Premise { .. } => Relation::Premise,
            Self::Replacement { .. } => Relation::Replacement,
            Self::Anchor { .. } => Relation::Anchor,
        }
    }

    pub fn accept(&self) -> CommandLine {
        let accept = self.command("--accept");
        match self.in_place_of() {
            Some(wide) => accept.option("--in-place-of", wide),
            None => accept,
        }
    }

    pub fn dismiss(&self) -> CommandLine {
        self.command("--dismiss")
    }

    fn command(&self, option: &str) -> CommandLine {
        let suggest = CommandLine::strata("suggest");
        match self {
            Self::Premise { id, premise } => suggest.operand(id).option(option, premise),
            Self::Replacement { old, new } => {
                suggest.operand(new).option(&format!("{option}-replacement"), old)
            }
            Self::Anchor { id, anchor, .. } => {
                suggest.operand(id).option(&format!("{option}-anchor"), anchor)
            }
        }
    }
}

pub(super) fn as_arguments<S: Serializer>(
    command: &CommandLine,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    command.arguments().serialize(serializer)
}
