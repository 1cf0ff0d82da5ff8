//! `search`: what the store knows about something, with its doubts, or that it does not know.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::{Clock, Ix};
use strata_core::error::{Error, Result};
use strata_core::model::{Date, Id, Period, Text};
use strata_core::search::{
    self, CachedIndex, Index, Parts, Query, Ranked, Scored, Scoring, Verdict,
};
use strata_core::sweep::correction::{Correction, CorrectionSource};

use super::list::Filter;
use crate::reviewing::triage::{Corrector, Sources};
use crate::{Context, Summary, View};

const CACHE: &str = "words";
const MAX_OUTSIDE: usize = 3;
/// How many of the best hits are read to see whether one is an answer, whatever the limit.
const READ_FOR_AN_ANSWER: usize = 10;
const TASK_CLAIMS: usize = 12;
const TASK_EPISODES: usize = 3;
const NEAR_THE_TOP: f32 = 0.12;

#[derive(Clone, Debug)]
pub struct Request {
    pub query: Query,
    pub limit: usize,
    pub filter: Filter,
    /// Give each hit's score in its parts.
    pub explain: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Results {
    pub verdict: Verdict,
    pub searched: Vec<String>,
    pub hits: Vec<Hit>,
    /// How many entries matched, before the limit.
    pub total: usize,
    /// The best matches that the clock or a filter ruled out, where nothing else was found.
    pub outside: Vec<Hit>,
    /// What ruled out the best of those.
    pub ruled_out_by: Option<RuledOutBy>,
    /// How the search was widened.
    pub tried: Vec<String>,
    /// The query's words that no entry has.
    pub unknown_words: Vec<String>,
    pub clock: Option<Clock>,
    /// The time that the query's words ask about.
    pub period: Option<Period>,
    /// Why a signal was done without.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RuledOutBy {
    /// It did not hold on the day that was asked about.
    AsOf,
    /// It had not been recorded yet.
    KnownAt,
    /// Its type, status or tags.
    Filter,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub summary: Summary,
    /// What is so now, where it needs review or its code has changed.
    pub corrections: Vec<Correction>,
    pub score: f32,
    /// The share of the query that it has, from 0 to 1.
    pub coverage: f32,
    pub snippet: String,
    /// It was tried and failed, or was disproven.
    pub dead_end: bool,
    /// What it replaced, and why.
    pub replaces: Vec<Replaced>,
    /// The superseded entry whose wording matched better than its own.
    pub matched_via: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Parts>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Replaced {
    pub id: Id,
    pub title: Text,
    pub valid_to: Option<Date>,
    pub why: Option<String>,
}

/// A view with its index, for any number of searches.
pub struct Searcher<'v> {
    pub context: &'v Context,
    pub view: &'v View,
    pub index: Arc<Index>,
}

pub fn search(
    context: &Context,
    request: &Request,
    on_shown: impl FnOnce(&View, &[Scored]) -> Result<()>,
) -> Result<Results> {
    let (view, cached) = context.view_and(|| cached_index(context))?;
    Searcher::with(context, &view, cached).search(request, on_shown)
}

pub fn cached_index(context: &Context) -> Option<CachedIndex> {
    CachedIndex::decode(context.project.cache(CACHE)?.read()?)
}

impl<'v> Searcher<'v> {
    pub fn new(context: &'v Context, view: &'v View) -> Self {
        Self::with(context, view, cached_index(context))
    }

    /// For a caller that has read the cached index while it took the view.
    pub fn with(context: &'v Context, view: &'v View, cached: Option<CachedIndex>) -> Self {
        let index = Index::new(&view.corpus, cached, |ix| view.body(ix));
        if let Some(bytes) = index.to_cache()
            && let Some(writer) =
                context.project.cache(CACHE).and_then(|cache| cache.start_writing())
        {
            writer.finish(&[bytes]);
        }
        Self { context, view, index: index.into() }
    }

    /// Every entry that matches at all, before filters and ranking.
    pub fn score(&self, query: &Query) -> Scoring {
        search::score(&self.view.corpus, &self.index, query)
    }

    /// The best of those that are wanted.
    pub fn rank(&self, scoring: &Scoring, is_wanted: &dyn Fn(Ix) -> bool, limit: usize) -> Ranked {
        search::rank(&self.view.corpus, &scoring.scored, scoring.period, is_wanted, limit)
    }

    /// A task has many words that no entry needs, so there is no verdict: the best are those near the top.
    pub fn best_for_task(&self, scoring: &Scoring, is_wanted: &dyn Fn(Ix) -> bool) -> Vec<Scored> {
        let corpus = &self.view.corpus;
        // Sharing only a word such as "run" or "use" is no relation.
        let is_related = |hit: &&Scored| {
            hit.matched > 0 || hit.parts.words == 0.0 || hit.verdict() != Verdict::NotKnown
        };
        let related: Vec<_> = scoring
            .scored
            .iter()
            .filter(is_related)
            .map(|hit| Scored { coverage: 1.0, ..hit.clone() })
            .collect();
        let best = |are_episodes: bool, most| {
            let is_wanted = |ix| is_wanted(ix) && corpus[ix].is_episode() == are_episodes;
            search::rank(corpus, &related, scoring.period, &is_wanted, most).hits
        };
        let mut hits = [best(false, TASK_CLAIMS), best(true, TASK_EPISODES)].concat();
        let floor = NEAR_THE_TOP * hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
        hits.retain(|hit| hit.score >= floor);
        hits
    }

    /// `on_shown` is given every entry that the results show, so that the ledger can record them.
    pub fn search(
        &self,
        request: &Request,
        on_shown: impl FnOnce(&View, &[Scored]) -> Result<()>,
    ) -> Result<Results> {
        let (corpus, query) = (&self.view.corpus, &request.query);
        let mut filter = request.filter.clone();
        if filter.clock(corpus.today()).is_none() {
            filter.known_at = query.day_of_belief(corpus.today());
        }
        let (clock, passes) = (filter.clock(corpus.today()), filter.test(self.view)?);
        let (mut scoring, mut warnings) = self.recall(query);
        warnings.extend(self.rerank(query, &mut scoring, &passes).err());
        warnings.dedup();
        let Ranked { mut verdict, hits, total } =
            self.rank_and_read(&scoring, &passes, request.limit);

        let mut tried = scoring.widened.clone();
        let mut outside = Vec::new();
        if verdict != Verdict::Found {
            let wider = self.rank_and_read(&scoring, &|ix| !passes(ix), MAX_OUTSIDE);
            if wider.verdict > verdict {
                (verdict, outside) = (Verdict::Thin, wider.hits);
            }
            tried.extend(
                ["aliases and entity names", "near spellings", "buried entries", "all time"]
                    .map(String::from),
            );
        }
        let ruled_out_by = outside.first().map(|best| match clock {
            Some(clock) if corpus[best.entry].recorded > Some(clock.known_at) => {
                RuledOutBy::KnownAt
            }
            Some(clock) if !corpus.holds(best.entry, clock) => RuledOutBy::AsOf,
            _ => RuledOutBy::Filter,
        });
        let shown = [&hits[..], &outside].concat();
        on_shown(self.view, &shown)?;
        let corrections = Corrector { view: self.view, sources: Sources::All }
            .of(&Vec::from_iter(shown.iter().map(|hit| hit.entry)));
        let hit = |scored: &Scored| {
            let corrections = corrections.get(&scored.entry).cloned().unwrap_or_default();
            self.hit(scored, &scoring, corrections, request.explain)
        };
        let hits_of = |hits: Vec<Scored>| hits.par_iter().map(hit).collect();
        Ok(Results {
            verdict,
            searched: corpus.scope_names().map(Into::into).collect(),
            hits: hits_of(hits),
            total,
            outside: hits_of(outside),
            ruled_out_by,
            tried,
            unknown_words: scoring.absent.clone(),
            clock,
            period: scoring.period,
            warnings,
        })
    }

    /// `rank`, but the verdict is `found` only if one of the best has the query's words together.
    fn rank_and_read(
        &self,
        scoring: &Scoring,
        is_wanted: &dyn Fn(Ix) -> bool,
        limit: usize,
    ) -> Ranked {
        let mut ranked = self.rank(scoring, is_wanted, limit.max(READ_FOR_AN_ANSWER));
        let is_an_answer = |hit: &Scored| {
            let matched = hit.via.unwrap_or(hit.entry);
            let (entry, body) = (&self.view.corpus[matched], self.view.body(matched));
            search::answers_in_one_place(hit, entry, &body, scoring)
        };
        let best = ranked.hits.iter().take(READ_FOR_AN_ANSWER);
        if !best.filter(|hit| hit.verdict() == Verdict::Found).any(is_an_answer) {
            ranked.verdict = ranked.verdict.min(Verdict::Thin);
        }
        ranked.hits.truncate(limit);
        ranked
    }

    fn hit(
        &self,
        scored: &Scored,
        scoring: &Scoring,
        corrections: Vec<Correction>,
        explain: bool,
    ) -> Hit {
        let (view, corpus, ix) = (self.view, &self.view.corpus, scored.entry);
        let replaced = |old: Ix| Replaced {
            id: corpus.name(old),
            title: corpus[old].title.clone(),
            valid_to: corpus.dating(old).valid_to,
            why: corpus[old].why_buried().map(Into::into),
        };
        let direct = corpus.predecessors(ix).iter().copied().filter(|old| Some(*old) != scored.via);
        Hit {
            summary: view.summary(ix),
            corrections,
            score: scored.score,
            coverage: scored.coverage,
            snippet: search::snippet(&view.body(ix), &scoring.stems),
            dead_end: corpus.is_known_dead_end(ix),
            replaces: scored.via.into_iter().chain(direct).take(3).map(replaced).collect(),
            matched_via: scored.via.map(|old| corpus.name(old)),
            explain: explain.then_some(scored.parts),
        }
    }
}
