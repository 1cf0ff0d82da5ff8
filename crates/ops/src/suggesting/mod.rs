//! `suggest`: the premises, replacements and anchors that nobody declared. Nothing here writes.

mod affected;
mod anchors;
mod judge;
mod sources;
mod suggestion;

use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::suggest::{Candidate, LIKELY, Offers, Ranker, Relation, Wanted};

pub use self::affected::{PossiblyAffected, possibly_affected};
pub use self::anchors::{AnchorOffer, AnchorSuggestion};
pub use self::suggestion::{Pair, Suggestion};
use crate::judging::{Choice, no_judge};
use crate::querying::search::Searcher;
use crate::{Context, View};

const LIMIT_FOR_AN_ENTRY: usize = 5;
const LIMIT_FOR_THE_STORE: usize = 20;
const UNASKED: Wanted = Wanted { limit: 3, min_score: LIKELY };
/// A command with another job must not take as long as ranking the whole store.
const MAX_STUDIED_UNASKED: usize = 200;
/// Ranking needs the search index, which a store that has just been adopted has yet to build.
const MAX_INDEXED_UNASKED: usize = 2_000;
/// Comparing every vector with every other takes time that grows as the square of the store.
const MAX_VECTOR_COMPARISONS: usize = 25_000_000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// With none, the whole store is ranked.
    pub ids: Vec<String>,
    pub limit: Option<usize>,
    pub min_score: Option<f32>,
    pub only: Option<Relation>,
    /// Let a judge sort the lists.
    pub judge: Option<Choice>,
    /// Give the signals behind each score.
    pub explain: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Suggestions {
    pub premises: Vec<Suggestion>,
    pub replacements: Vec<Suggestion>,
    pub anchors: Vec<AnchorSuggestion>,
    /// Why the judge gave no opinion on some.
    pub warnings: Vec<Error>,
}

impl Suggestions {
    pub fn is_empty(&self) -> bool {
        self.premises.is_empty() && self.replacements.is_empty() && self.anchors.is_empty()
    }
}

impl Request {
    fn wanted(&self, usual_limit: usize) -> Wanted {
        let usual_min_score = if self.limit.is_some() { 0.0 } else { LIKELY };
        Wanted {
            limit: self.limit.unwrap_or(usual_limit),
            min_score: self.min_score.unwrap_or(usual_min_score),
        }
    }
}

pub fn suggest(context: &Context, request: &Request) -> Result<Suggestions> {
    let judge = request.judge.as_ref().map(|it| it.of_store(context)?.ok_or_else(no_judge));
    let judge = judge.transpose()?;
    let view = context.view()?;
    let mut entries = Vec::new();
    for typed in &request.ids {
        let ix = view.corpus.lookup(typed)?;
        if !view.corpus.is_own(ix) {
            let scope = view.corpus.scope_name(ix);
            return Err(Error::new(format!("`{typed}` belongs to the scope {scope}"))
                .help(format!("ask in that store, with `--scope {scope}`")));
        }
        entries.push(ix);
    }
    let mut suggestions = match request.only {
        Some(Relation::Anchor) => Suggestions::default(),
        _ => Searcher::new(context, &view).suggest(&entries, request),
    };
    if request.only.is_none_or(|only| only == Relation::Anchor) {
        if entries.is_empty() {
            let wanted = request.wanted(LIMIT_FOR_THE_STORE);
            suggestions.anchors = view.suggest_anchors(&Vec::from_iter(view.corpus.own()), wanted);
            suggestions.anchors.truncate(wanted.limit);
        } else {
            suggestions.anchors =
                view.suggest_anchors(&entries, request.wanted(LIMIT_FOR_AN_ENTRY));
        }
    }
    if let Some(judge) = judge {
        judge::sort(&judge, &view, &mut suggestions);
    }
    Ok(suggestions)
}

impl Searcher<'_> {
    /// The premises and replacements for some entries, or for the whole store if none is given. The
    /// ids in `request` are not looked at, and no judge is asked.
    pub fn suggest(&self, entries: &[Ix], request: &Request) -> Suggestions {
        let corpus = &self.view.corpus;
        let (usual_limit, studied) = match entries.len() {
            0 => (LIMIT_FOR_THE_STORE, corpus.len()),
            some => (LIMIT_FOR_AN_ENTRY, some),
        };
        let wanted = request.wanted(usual_limit);
        let ranker = match studied.saturating_mul(corpus.len()) <= MAX_VECTOR_COMPARISONS {
            true => self.ranker_with_vectors(),
            false => self.ranker(),
        };
        let mut offers = match entries.is_empty() {
            true => ranker.for_store(wanted),
            false => ranker.for_entries(entries, wanted),
        };
        for (relation, list) in [
            (Relation::Premise, &mut offers.premises),
            (Relation::Replacement, &mut offers.replacements),
        ] {
            list.retain(|_| request.only.is_none_or(|only| only == relation));
        }
        in_words(self.view, &ranker, &offers, request.explain)
    }

    /// The best suggestions for those of `entries` that were recorded last, for somebody who did
    /// not ask: a premise where the ranker is confident, and likewise a replacement.
    pub fn suggest_for_latest(&self, entries: &[Ix]) -> Suggestions {
        let ranker = self.ranker();
        let mut offers = ranker.for_entries(&latest(self.view, entries.to_vec()), UNASKED);
        offers.premises.retain(|(_, candidate)| ranker.is_confident(candidate));
        offers.replacements.retain(|(_, candidate)| ranker.is_confident(candidate));
        in_words(self.view, &ranker, &offers, false)
    }
}

fn latest(view: &View, mut entries: Vec<Ix>) -> Vec<Ix> {
    entries.sort_by_key(|ix| std::cmp::Reverse(view.corpus[*ix].recorded));
    entries.truncate(MAX_STUDIED_UNASKED);
    entries
}

/// The few likeliest premises and anchors of a store that has just been adopted.
pub fn first_steps(context: &Context, view: &View) -> Suggestions {
    let claims =
        latest(view, view.corpus.own().filter(|ix| view.corpus.is_live_claim(*ix)).collect());
    let one_each = Wanted { limit: 1, ..UNASKED };
    let mut anchors = view.suggest_anchors(&claims, one_each);
    anchors.truncate(UNASKED.limit);
    if view.corpus.len() > MAX_INDEXED_UNASKED {
        return Suggestions { anchors, ..Suggestions::default() };
    }
    let searcher = Searcher::new(context, view);
    let ranker = searcher.ranker();
    let mut premises = ranker.for_entries(&claims, one_each).premises;
    premises.retain(|(_, candidate)| candidate.score.probability() >= LIKELY);
    premises.truncate(UNASKED.limit);
    let offers = Offers { premises, ..Offers::default() };
    Suggestions { anchors, ..in_words(view, &ranker, &offers, false) }
}

/// `suggest_for_latest`, for the claims in files that have just been written. The paths are sorted.
pub fn for_files(context: &Context, paths: &[String]) -> Result<Suggestions> {
    if paths.is_empty() {
        return Ok(Suggestions::default());
    }
    let view = context.view()?;
    let mut claims = Vec::new();
    for ix in view.corpus.own() {
        let entry = &view.corpus[ix];
        let was_written = paths.binary_search_by(|path| path.as_str().cmp(&entry.path)).is_ok();
        if was_written && !entry.is_episode() {
            claims.push(ix);
        }
    }
    if claims.is_empty() {
        return Ok(Suggestions::default());
    }
    Ok(Searcher::new(context, &view).suggest_for_latest(&claims))
}

fn in_words(view: &View, ranker: &Ranker<'_>, offers: &Offers, explain: bool) -> Suggestions {
    let list = |relation, offered: &[(Ix, Candidate)]| {
        let suggestion = |(entry, candidate): &(Ix, Candidate)| {
            Suggestion::new(view, ranker, relation, *entry, candidate, explain)
        };
        offered.par_iter().map(suggestion).collect()
    };
    Suggestions {
        premises: list(Relation::Premise, &offers.premises),
        replacements: list(Relation::Replacement, &offers.replacements),
        ..Suggestions::default()
    }
}
