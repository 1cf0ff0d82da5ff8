//! Scores passages by the terms that they share with a change.

use foldhash::{HashMap, HashSet};

use super::change::Change;
use super::passages::Passage;
use super::terms::{Term, is_several_words};

/// Only a passage's best terms count, each less than the one before, so that length earns little.
const BEST_TERMS: usize = 6;
const DECAY: f32 = 0.7;
/// A factor for a pair of words, each of which has counted by itself too.
const PAIR: f32 = 0.7;
/// A term says nothing if more than this share of the passages have it, and more than a few.
const MAX_SHARE: f32 = 0.06;
const A_FEW: f32 = 5.0;
/// No more matches of one change are kept, which bounds the memory for a long range.
const MAX_MATCHES: usize = 200;

/// The passages that have each term of some changes.
pub struct Index {
    by_term: HashMap<Term, Holders>,
    /// Here and in `Holders`, the copies of a passage count as one.
    distinct: usize,
}

#[derive(Default)]
struct Holders {
    passages: Vec<usize>,
    distinct: usize,
}

pub struct Match {
    /// Its place among those that the index was given.
    pub passage: usize,
    pub score: f32,
    /// The best first.
    pub terms: Vec<(Term, f32)>,
}

impl Index {
    pub fn new<'p>(passages: impl Iterator<Item = &'p Passage>, changes: &[Change<'_>]) -> Self {
        let wanted: HashSet<Term> =
            changes.iter().flat_map(|change| change.terms.keys().copied()).collect();
        let (mut by_term, mut prints) = (HashMap::<Term, Holders>::default(), HashSet::default());
        for (place, passage) in passages.enumerate() {
            let is_first_copy = prints.insert(passage.print);
            for term in passage.terms.iter().filter(|term| wanted.contains(term)) {
                let holders = by_term.entry(*term).or_default();
                holders.passages.push(place);
                holders.distinct += usize::from(is_first_copy);
            }
        }
        Self { by_term, distinct: prints.len() }
    }

    /// From 1 for a term that one passage has, towards 0 for one that all have.
    fn rarity(&self, holders: &Holders) -> Option<f32> {
        let (all, with_term) = (self.distinct as f32 + 1.0, holders.distinct as f32);
        (with_term <= A_FEW.max(all * MAX_SHARE)).then(|| (all / with_term).ln() / all.ln())
    }

    /// The passages that score at least `least`, best first.
    pub fn matches(&self, change: &Change<'_>, least: f32) -> Vec<Match> {
        let mut weighted = Vec::new();
        for (term, touch) in &change.terms {
            if let Some(holders) = self.by_term.get(term)
                && let Some(rarity) = self.rarity(holders)
            {
                let weight =
                    touch.weight * rarity * if is_several_words(*term) { PAIR } else { 1.0 };
                weighted.push((*term, weight, &holders.passages));
            }
        }
        weighted.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));

        let mut by_passage: HashMap<usize, Match> = HashMap::default();
        for (term, weight, passages) in weighted {
            // Terms come best first, so a passage that has had none yet can score no more than this.
            let can_be_enough = weight / (1.0 - DECAY) >= least;
            for &passage in passages {
                if can_be_enough {
                    let unscored = Match { passage, score: 0.0, terms: Vec::new() };
                    by_passage.entry(passage).or_insert(unscored);
                }
                if let Some(found) = by_passage.get_mut(&passage)
                    && found.terms.len() < BEST_TERMS
                {
                    found.score += weight * DECAY.powi(found.terms.len() as i32);
                    found.terms.push((term, weight));
                }
            }
        }
        let mut matches: Vec<Match> = by_passage.into_values().collect();
        matches.retain(|found| {
            found.score >= least && found.terms.iter().any(|it| change.edit_with(it.0).is_some())
        });
        matches.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.passage.cmp(&b.passage)));
        matches.truncate(MAX_MATCHES);
        matches
    }
}
