//! How well each entry matches a query: BM25, and what time, context and standing add to it.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::bearing::is_everyday;
use super::conversation::Conversations;
use super::index::{Index, Occurrence};
use super::matching::{self, Matches, Matching};
use super::query::{Query, Term};
use super::rank::THIN;
use super::words;
use crate::corpus::{Corpus, Ix};
use crate::model::{Date, Period};

const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.5;
/// Frequency saturates, so without this a long body that repeats a word would tie with a title.
const IN_TITLE: f32 = 0.5;
/// The share of a sitting's best match that each of its episodes gets.
const SITTING: f32 = 0.4;
const DATE: f32 = 2.0;
/// What happened is often told a few days later.
const TOLD_WITHIN_DAYS: i64 = 7;
/// The query has the entry's whole title, such as an entity's name or an episode's speaker.
const NAMED: f32 = 1.6;
const MAX_NAME: usize = 40;
/// An entity that the query names along with something else is what is asked about, not the answer.
const MERELY_THE_SUBJECT: f32 = 0.4;
const HELD_THEN: f32 = 1.5;
/// Whoever names a past time is most likely asking about something that has since changed.
const HELD_ONLY_THEN: f32 = 2.0;
pub(super) const ENDED: f32 = 0.7;
/// Episodes are raw records, so they rank below the claims that were concluded from them.
const EPISODE: f32 = 0.6;
/// A word that no entry has says more about the query than the rarest that one has.
const ABSENT: f32 = 1.25;
/// A word is rare if a single entry has it, and one more for each this many in the store.
const ENTRIES_PER_RARE_USE: usize = 100;

/// A score is `(words + context + date + meaning) * weight * (1 + credit) * (1 + relevance)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Parts {
    /// The BM25 score of the entry's own text.
    pub words: f32,
    /// What it gets from matches in the episodes around it.
    pub context: f32,
    /// What it gets for having happened at the time that the query names.
    pub date: f32,
    /// A factor for its standing, its type, and whether the query names it.
    pub weight: f32,
    /// What it gets for being near the query under the embedding model.
    pub meaning: f32,
    /// What the ledger adds or takes away.
    pub credit: f32,
    /// What the reranker adds.
    pub relevance: f32,
}

#[derive(Clone, Debug)]
pub struct Scored {
    pub entry: Ix,
    pub score: f32,
    pub parts: Parts,
    /// The share of the query that it has, from 0 to 1, counting rare words for more.
    pub coverage: f32,
    /// How many of the query's needed words it has.
    pub matched: usize,
    /// The superseded entry whose match this is.
    pub via: Option<Ix>,
}

pub struct Scoring {
    /// Every entry that matches at all, in the corpus's order.
    pub scored: Vec<Scored>,
    /// The time that the query asks about.
    pub period: Option<Period>,
    /// Roughly what an entry would score if it had every word of the query.
    pub asked: f32,
    /// Each term of the query, and its share of `asked`.
    pub(super) shares: Vec<(String, f32)>,
    /// The query's words that no entry has in any form.
    pub absent: Vec<String>,
    pub widened: Vec<String>,
    /// Every term that was looked up, for snippets.
    pub stems: HashSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    words: f32,
    near: f32,
    sitting: f32,
    date: f32,
    covered: f32,
    matched: u8,
    in_name: bool,
    has_rare_word_in_name: bool,
}

/// All that a query's words, and its time, earn each entry.
struct Tallies {
    by_entry: Vec<Tally>,
    /// How much each of the query's terms counts towards coverage.
    needs: Vec<f32>,
    absent: Vec<String>,
}

pub fn score(corpus: &Corpus, index: &Index, query: &Query) -> Scoring {
    let (matching, conversations) =
        rayon::join(|| matching::find(corpus, index, query), || Conversations::of(corpus));
    let Tallies { mut by_entry, needs, absent } =
        tally(corpus, index, query, &matching, &conversations);
    let asked: f32 = needs.iter().sum();
    let share_of = |(term, need): (&Term, f32)| (term.stem.clone(), need / asked.max(f32::EPSILON));
    add_dates(corpus, index, query, &mut by_entry);
    let asked_time = query.when.as_ref().filter(|when| when.is_asked);
    let period = asked_time.and_then(|when| when.period(corpus.today()));
    let needed_words = query.terms.iter().filter(|term| term.need == 1.0).count();
    let stems = &matching.stems;
    let scales = ScoreFactors { corpus, index, query, stems, period, asked, needed_words };
    let scored = corpus.par_all().zip(&by_entry).filter_map(|(ix, tally)| scales.weigh(ix, tally));
    Scoring {
        scored: scored.collect(),
        period,
        asked,
        shares: query.terms.iter().zip(needs).map(share_of).collect(),
        absent,
        widened: matching.widened,
        stems: matching.stems,
    }
}

fn tally(
    corpus: &Corpus,
    index: &Index,
    query: &Query,
    matching: &Matching,
    conversations: &Conversations,
) -> Tallies {
    let (mut tallies, mut needs, mut absent) =
        (vec![Tally::default(); corpus.len()], Vec::new(), Vec::new());
    // For one term at a time, each entry's best way of matching it.
    let (mut scores, mut trusts) = (vec![0f32; corpus.len()], vec![0f32; corpus.len()]);
    for (term, ways) in query.terms.iter().zip(&matching.by_term) {
        let count = ways[0].occurrences.len();
        let need =
            term.need * if count == 0 { ABSENT * index.rarity(1) } else { index.rarity(count) };
        needs.push(need);
        if ways.iter().all(|way| way.occurrences.is_empty()) {
            absent.extend((term.need == 1.0).then(|| term.word.clone()));
            continue;
        }
        let is_rare = count <= 1 + corpus.len() / ENTRIES_PER_RARE_USE;
        if is_rare && term.need == 1.0 && !is_everyday(&term.stem) {
            for found in &ways[0].occurrences {
                tallies[found.entry.index()].has_rare_word_in_name |= found.in_name;
            }
        }
        for Matches { trust, occurrences } in ways {
            let rarity = index.rarity(occurrences.len().max(count));
            for found in occurrences {
                let at = found.entry.index();
                scores[at] = scores[at].max(trust * rarity * strength(corpus, index, found));
                trusts[at] = trusts[at].max(*trust);
                tallies[at].in_name |= found.in_name;
            }
        }
        conversations.spread(index, &scores, |ix, lent, best| {
            let (tally, own) = (&mut tallies[ix.index()], scores[ix.index()]);
            tally.near += (lent - own).max(0.0);
            tally.sitting += SITTING * best;
            trusts[ix.index()] = trusts[ix.index()].max((lent / best).min(0.5));
        });
        for ((tally, score), trust) in
            tallies.iter_mut().zip(&mut scores).zip(&mut trusts).filter(|(_, trust)| **trust > 0.0)
        {
            tally.words += std::mem::take(score);
            tally.covered += need * std::mem::take(trust);
            tally.matched = tally.matched.saturating_add(u8::from(term.need == 1.0));
        }
    }
    Tallies { by_entry: tallies, needs, absent }
}

/// BM25's measure of how much a text is about a term that it has.
pub(super) fn bm25(count: f32, relative_length: f32, length_penalty: f32) -> f32 {
    let damping = SATURATION * (1.0 - length_penalty + length_penalty * relative_length);
    count * (SATURATION + 1.0) / (count + damping)
}

fn strength(corpus: &Corpus, index: &Index, found: &Occurrence) -> f32 {
    let is_titled = found.in_name && !corpus[found.entry].is_episode();
    bm25(found.weight.into(), index.relative_length(found.entry), LENGTH_PENALTY)
        + if is_titled { IN_TITLE } else { 0.0 }
}

/// What turns a tally into a score.
struct ScoreFactors<'a> {
    corpus: &'a Corpus,
    index: &'a Index,
    query: &'a Query,
    stems: &'a HashSet<String>,
    period: Option<Period>,
    asked: f32,
    needed_words: usize,
}

impl ScoreFactors<'_> {
    /// `None` for an entry that does not match at all.
    fn weigh(&self, ix: Ix, tally: &Tally) -> Option<Scored> {
        let Self { corpus, query, period, asked, .. } = *self;
        let held_then = period.is_some_and(|period| held_during(corpus, ix, period));
        let asks_only_for_a_time = period.is_some() && !query.has_topic();
        let is_of_that_time = || held_then || query.day_of_belief(corpus.today()).is_some();
        let date = tally.date + f32::from(asks_only_for_a_time && is_of_that_time());
        if tally.words + tally.near + date == 0.0 {
            return None;
        }
        let coverage = match asked {
            _ if asks_only_for_a_time => 0.5,
            0.0 => 1.0,
            _ => (tally.covered / asked).min(1.0),
        };
        let weight = self.weight(ix, tally, coverage, held_then);
        // In "payment provider" the rare word may be only the asker's way of putting it. So a claim
        // that has half of the words, and one of them in its title, is still worth a look.
        // So is the one claim whose title has a rare word of the query, whatever else was asked.
        let has_half = tally.matched > 0 && 2 * usize::from(tally.matched) >= self.needed_words;
        let is_worth_a_look =
            (has_half && tally.in_name || tally.has_rare_word_in_name) && !corpus[ix].is_episode();
        let coverage = if is_worth_a_look { coverage.max(THIN) } else { coverage };
        let context = tally.near + tally.sitting;
        Some(Scored {
            entry: ix,
            score: (tally.words + context + date) * weight,
            parts: Parts { words: tally.words, context, date, weight, ..Parts::default() },
            coverage,
            matched: usize::from(tally.matched) + usize::from(tally.date > 0.0),
            via: None,
        })
    }

    fn weight(&self, ix: Ix, tally: &Tally, coverage: f32, held_then: bool) -> f32 {
        let (entry, has_ended) = (&self.corpus[ix], self.corpus.has_ended(ix));
        let is_named = || {
            tally.in_name
                && entry.title.len() <= MAX_NAME
                && words::terms(&entry.title).iter().all(|term| self.stems.contains(term))
        };
        let factor = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
        let of_type = if entry.is_episode() {
            // A longer episode has more to tell than "thanks, Sam", which BM25 would put first.
            EPISODE
                * self.index.relative_length(ix).clamp(0.1, 4.0).powf(0.15)
                * factor(is_named(), NAMED)
        } else {
            // A claim that has all of the query should beat one that only repeats a part of it.
            (0.5 + coverage * coverage)
                * factor(coverage > 0.9 && is_named(), NAMED)
                * factor(held_then, if has_ended { HELD_ONLY_THEN } else { HELD_THEN })
                * factor(coverage <= 0.9 && entry.is_entity(), MERELY_THE_SUBJECT)
        };
        of_type * factor(has_ended && !held_then, ENDED)
    }
}

/// An event matches the time that the query names as it would a word, the more so the fewer do.
fn add_dates(corpus: &Corpus, index: &Index, query: &Query, tallies: &mut [Tally]) {
    let Some(when) = &query.when else { return };
    let is_then = |day: Date| {
        let period = when.period(day).map(|period| Period {
            to: period.to.map(|end| end.plus_days(TOLD_WITHIN_DAYS)),
            ..period
        });
        period.is_some_and(|period| period.contains(day))
    };
    // A whole year is too long to single out an incident, unless nothing else was asked.
    let takes_incidents = when.is_within_a_year() || !query.has_topic();
    let is_event =
        |ix: &Ix| corpus[*ix].is_episode() || takes_incidents && corpus[*ix].is_incident();
    let events: Vec<_> = corpus
        .all()
        .filter(is_event)
        .filter(|ix| corpus[*ix].valid_from.is_some_and(is_then))
        .collect();
    let score = DATE * index.rarity(events.len());
    for ix in events {
        let tally = &mut tallies[ix.index()];
        if tally.words + tally.near > 0.0 || !query.has_topic() {
            tally.date = score;
        }
    }
}

pub(super) fn held_during(corpus: &Corpus, ix: Ix, period: Period) -> bool {
    corpus.believed(ix, corpus.today()).is_some_and(|held| held.overlaps(period))
}
