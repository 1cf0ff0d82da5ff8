//! From scores to hits and a verdict. Whatever has moved the scores, the dead rank below their heirs.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use super::score::{Parts, Scored, held_during};
use crate::corpus::{Corpus, Ix};
use crate::model::Period;

/// The share of the query that an answer has. Two words of three are not enough, since the third is
/// often the very thing that was asked.
pub(super) const FOUND: f32 = 0.75;
/// With one word in common an entry must have this much of the query to be worth a look...
pub(super) const THIN: f32 = 0.3;
/// ...and with several, this much.
const THIN_WITH_SEVERAL: f32 = 0.1;
/// Below this share of the best score, an entry with one word in common is noise.
const NOISE: f32 = 0.4;
const BELOW_SUCCESSOR: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    NotKnown,
    /// Something is related, but nothing has most of the query.
    Thin,
    Found,
}

pub struct Ranked {
    pub verdict: Verdict,
    /// Best first.
    pub hits: Vec<Scored>,
    /// How many there were before the limit.
    pub total: usize,
}

impl Scored {
    /// An entry that has none of the query's words.
    pub(super) fn unmatched(entry: Ix, parts: Parts) -> Self {
        Self { entry, score: 0.0, parts, coverage: 0.0, matched: 0, via: None }
    }

    pub fn verdict(&self) -> Verdict {
        match self.coverage {
            FOUND.. => Verdict::Found,
            THIN.. => Verdict::Thin,
            THIN_WITH_SEVERAL.. if self.matched > 1 => Verdict::Thin,
            _ => Verdict::NotKnown,
        }
    }
}

/// `scored` is in the corpus's order.
/// `period` is the time that the query asks about, in which an old entry may be the right answer.
pub fn rank(
    corpus: &Corpus,
    scored: &[Scored],
    period: Option<Period>,
    is_wanted: &dyn Fn(Ix) -> bool,
    limit: usize,
) -> Ranked {
    let mut hits: Vec<_> = scored.iter().filter(|hit| is_wanted(hit.entry)).cloned().collect();
    lift_successors(corpus, scored, period, is_wanted, &mut hits);
    let verdict = hits.iter().map(Scored::verdict).max().unwrap_or(Verdict::NotKnown);
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
    hits.retain(|hit| {
        verdict != Verdict::NotKnown
            && (hit.verdict() != Verdict::NotKnown || hit.score >= NOISE * best)
    });

    let order = |a: &Scored, b: &Scored| {
        let name = |hit: &Scored| {
            (corpus.scope_of(hit.entry), &corpus[hit.entry].id, &corpus[hit.entry].path)
        };
        b.score.total_cmp(&a.score).then_with(|| name(a).cmp(&name(b)))
    };
    let total = hits.len();
    keep_first(&mut hits, limit, order);
    Ranked { verdict, hits, total }
}

/// Keeps the first `most` in an order, without sorting the rest.
pub fn keep_first<T>(items: &mut Vec<T>, most: usize, order: impl Fn(&T, &T) -> Ordering) {
    if items.len() > most {
        items.select_nth_unstable_by(most, &order);
        items.truncate(most);
    }
    items.sort_unstable_by(order);
}

/// A match on an old wording is a match on what replaced it, under any name or filter.
fn lift_successors(
    corpus: &Corpus,
    scored: &[Scored],
    period: Option<Period>,
    is_wanted: &dyn Fn(Ix) -> bool,
    hits: &mut Vec<Scored>,
) {
    let heirs = |old: Ix| {
        let is_past =
            corpus.has_ended(old) && !period.is_some_and(|period| held_during(corpus, old, period));
        let ends = if is_past { corpus.live_ends(old) } else { &[] };
        ends.iter().copied().filter(move |new| is_wanted(*new))
    };
    // Heirs that did not match are kept apart until the end, so that `hits` stays sorted.
    let mut unmatched = BTreeMap::new();
    for old in scored {
        for new in heirs(old.entry) {
            let hit = match hits.binary_search_by_key(&new, |hit| hit.entry) {
                Ok(place) => &mut hits[place],
                Err(_) => unmatched.entry(new).or_insert(Scored::unmatched(new, Parts::default())),
            };
            if hit.score * BELOW_SUCCESSOR < old.score {
                (hit.score, hit.via) = (old.score / BELOW_SUCCESSOR, Some(old.entry));
            }
            (hit.coverage, hit.matched) =
                (hit.coverage.max(old.coverage), hit.matched.max(old.matched));
        }
    }
    hits.extend(unmatched.into_values());
}
