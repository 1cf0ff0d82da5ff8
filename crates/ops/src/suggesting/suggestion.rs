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
    Premise { id: Id, premise: Id },
    Replacement { old: Id, new: Id },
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
        let pair = match relation {
            Relation::Premise => Pair::Premise { id, premise: other },
            Relation::Replacement => Pair::Replacement { old: other, new: id },
        };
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
    pub fn relation(&self) -> Relation {
        match self {
            Self::Premise { .. } => Relation::Premise,
            Self::Replacement { .. } => Relation::Replacement,
        }
    }

    pub fn accept(&self) -> CommandLine {
        self.command("--accept")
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
        }
    }
}

pub(super) fn as_arguments<S: Serializer>(
    command: &CommandLine,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    command.arguments().serialize(serializer)
}
