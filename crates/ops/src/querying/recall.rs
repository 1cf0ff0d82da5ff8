//! Scoring with all that is known: full text, meaning where the store is embedded, and the ledger's credit.

use rayon::prelude::*;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::ledger::credits;
use strata_core::model::prose::count;
use strata_core::search::{self, Query, Scoring};
use strata_models::encoder;

use super::search::Searcher;

impl Searcher<'_> {
    /// A signal that cannot be had is done without, and gives a warning.
    pub fn recall(&self, query: &Query) -> (Scoring, Vec<Error>) {
        let (corpus, mut warnings) = (&self.view.corpus, Vec::new());
        let credits = || {
            corpus.find_conflicts_now();
            Ok(credits(corpus, &self.context.project.digests()?))
        };
        let ((mut scoring, credits), cosines): ((_, Result<_>), _) = rayon::join(
            || rayon::join(|| self.score(query), credits),
            || self.cosines(&query.text),
        );
        match cosines {
            Ok(Some(cosines)) => {
                search::add_meaning(corpus, &mut scoring, &cosines);
                let lacking = cosines.iter().filter(|cosine| cosine.is_none()).count();
                // The next few searches will make up for a small lack.
                warnings.extend((lacking > 32.max(cosines.len() / 10)).then(|| {
                    let lacking = count(lacking, "entry");
                    Error::new(format!("{lacking} can be found only by their words"))
                        .help("run `strata embed`")
                }));
            }
            Ok(None) => {}
            Err(error) => warnings.push(error),
        }
        match credits {
            Ok(credits) => search::add_credit(corpus, &mut scoring.scored, &credits),
            Err(error) => warnings.push(error),
        }
        (scoring, warnings)
    }

    /// Lets the reranker, if it is installed, reorder the best of the wanted matches in an embedded store.
    pub(super) fn rerank(
        &self,
        query: &Query,
        scoring: &mut Scoring,
        is_wanted: &dyn Fn(Ix) -> bool,
    ) -> Result<()> {
        if !self.context.project.is_embedded() {
            return Ok(());
        }
        let Some(reranker) = encoder::installed_reranker()? else { return Ok(()) };
        let best = search::best_matches(&mut scoring.scored, is_wanted);
        let text_of = |ix: Ix| format!("{}: {}", self.view.corpus[ix].title, self.view.body(ix));
        let texts: Vec<String> = best.iter().map(|hit| text_of(hit.entry)).collect();
        search::add_relevance(best, &reranker.score(&query.text, &texts));
        Ok(())
    }

    /// Each entry's cosine with `text`. The model is loaded only for a store that has been embedded.
    fn cosines(&self, text: &str) -> Result<Option<Vec<Option<f32>>>> {
        if !self.context.project.is_embedded() {
            return Ok(None);
        }
        // The project keeps the vectors that it has read, so reading them now is not wasted.
        let (_, encoder) = rayon::join(|| self.context.project.vectors(), encoder::installed);
        let Some((encoder, vectors)) = encoder?.zip(self.vectors()?) else { return Ok(None) };
        let corpus = &self.view.corpus;
        let asked = encoder.embed(&[&search::gist(corpus, &self.index, text)]).concat();
        let cosine = |ix: Ix| vectors.cosine(corpus[ix].fingerprint, &asked);
        Ok(Some(corpus.par_all().map(cosine).collect()))
    }
}
