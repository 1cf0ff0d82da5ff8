//! What `impact` and every burial say of the entries that no edge leads to.

use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::model::CommandLine;
use strata_core::suggest::Candidate;

use super::Pair;
use super::suggestion::as_arguments;
use crate::Claim;
use crate::querying::search::Searcher;
use crate::{Context, View};

#[derive(Clone, Debug, Serialize)]
pub struct PossiblyAffected {
    #[serde(flatten)]
    pub claim: Claim,
    pub score: f32,
    pub evidence: String,
    #[serde(serialize_with = "as_arguments")]
    pub accept: CommandLine,
    #[serde(serialize_with = "as_arguments")]
    pub dismiss: CommandLine,
}

/// The live entries that name `premise` or are likely to rest on it, and do not say so. Best first.
pub fn possibly_affected(context: &Context, view: &View, premise: Ix) -> Vec<PossiblyAffected> {
    let searcher = Searcher::new(context, view);
    let ranker = searcher.ranker();
    let in_words = |(ix, candidate): (Ix, Candidate)| {
        let pair = Pair::Premise { id: view.corpus.name(ix), premise: view.corpus.name(premise) };
        PossiblyAffected {
            claim: view.claim(ix),
            score: candidate.score.probability(),
            evidence: ranker.evidence(ix, &candidate),
            accept: pair.accept(),
            dismiss: pair.dismiss(),
        }
    };
    ranker.possibly_affected(premise).into_par_iter().map(in_words).collect()
}
