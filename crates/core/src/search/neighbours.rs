//! The entries whose words are most like a text's.
//!
//! Only a text's most telling terms are followed, and only so far. The work for one text therefore
//! does not grow with the store, and it can be done for every entry.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;

use super::index::Index;
use super::score::bm25;
use super::words::{self, Form};
use crate::corpus::{Corpus, Ix};
use crate::model::Text;

const MAX_TERMS: usize = 48;
const MAX_HOLDERS_OF_A_TERM: usize = 256;
const MAX_HOLDERS_VISITED: usize = 3_000;
/// As in the index.
const TITLE_WEIGHT: u32 = 3;
const LENGTH_PENALTY: f32 = 0.75;

/// A hash of a stem, which is cheaper to keep and compare.
pub type TermKey = u64;

pub struct Neighbours<'a> {
    index: &'a Index,
    /// By entry. Episodes are raw record, and would crowd out the claims.
    is_episode: Vec<bool>,
    /// Stemming a word and decoding its postings are slow, so each is done once.
    by_word: RwLock<HashMap<Text, Option<Arc<Term>>>>,
    by_stem: RwLock<HashMap<TermKey, Arc<Term>>>,
}

struct Term {
    key: TermKey,
    rarity: f32,
    stem: Text,
    /// Enough to tell whether any claim has it besides a given one.
    two_holders: [Option<Ix>; 2],
    /// The claims that are most about it, each with how much. Most terms are never followed.
    holders: OnceLock<Vec<(Ix, f32)>>,
}

/// A text as terms, and the entries that are like it.
#[derive(Default)]
pub struct Resemblance {
    /// In the order of the text.
    pub terms: Vec<TermKey>,
    /// How often each occurs, with those of the title counted several times.
    pub counts: HashMap<TermKey, u32>,
    /// From 0 to 1, for each entry that has a telling term of the text.
    pub similarities: HashMap<Ix, f32>,
}

/// The distinct terms of a title.
pub fn term_keys(title: &str) -> Vec<TermKey> {
    words::terms(title).iter().map(|stem| key_of(stem)).collect()
}

fn key_of(stem: &str) -> TermKey {
    xxhash_rust::xxh3::xxh3_64(stem.as_bytes())
}

impl<'a> Neighbours<'a> {
    pub fn new(corpus: &Corpus, index: &'a Index) -> Self {
        let is_episode = corpus.all().map(|ix| corpus[ix].is_episode()).collect();
        Self { index, is_episode, by_word: RwLock::default(), by_stem: RwLock::default() }
    }

    /// `itself` is the entry whose text this is, if it has been filed.
    pub fn of(&self, title: &str, body: &str, itself: Option<Ix>) -> Resemblance {
        let mut text = Resemblance::default();
        let mut telling = Vec::new();
        for (part, weight) in [(title, TITLE_WEIGHT), (body, 1)] {
            for term in self.terms_of(part) {
                text.terms.push(term.key);
                let count = text.counts.entry(term.key).or_default();
                let is_new = *count == 0;
                *count += weight;
                if is_new && term.two_holders.iter().flatten().any(|ix| Some(*ix) != itself) {
                    telling.push((0.0, term));
                }
            }
        }
        for (weight, term) in &mut telling {
            *weight = (1.0 + (text.counts[&term.key] as f32).ln()) * term.rarity;
        }
        telling.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let relative_length = text.terms.len() as f32 / self.index.mean_length();
        let (mut own_score, mut visited) = (0.0, 0);
        text.similarities.reserve(MAX_HOLDERS_VISITED.min(self.is_episode.len()));
        for (weight, term) in telling.iter().take(MAX_TERMS) {
            own_score +=
                weight * bm25(text.counts[&term.key] as f32, relative_length, LENGTH_PENALTY);
            if visited >= MAX_HOLDERS_VISITED {
                continue;
            }
            let holders = term.holders.get_or_init(|| self.holders_of(&term.stem));
            visited += holders.len();
            for (holder, strength) in holders {
                *text.similarities.entry(*holder).or_default() += weight * strength;
            }
        }
        if let Some(itself) = itself {
            text.similarities.remove(&itself);
        }
        for similarity in text.similarities.values_mut() {
            *similarity = (*similarity / own_score).min(1.0);
        }
        text
    }

    fn terms_of(&self, text: &str) -> Vec<Arc<Term>> {
        let mut text_words: Vec<Text> = Vec::new();
        words::each_word(text, &mut |word, form| {
            if form != Form::Character {
                text_words.push(word.into());
            }
        });
        let mut terms = Vec::with_capacity(text_words.len());
        let mut known = self.by_word.read().unwrap_or_else(PoisonError::into_inner);
        for word in text_words {
            if let Some(term) = known.get(&word) {
                terms.extend(term.clone());
                continue;
            }
            drop(known);
            let term = words::term(&word).map(|stem| self.term(&stem));
            terms.extend(term.clone());
            self.by_word.write().unwrap_or_else(PoisonError::into_inner).insert(word, term);
            known = self.by_word.read().unwrap_or_else(PoisonError::into_inner);
        }
        terms
    }

    fn term(&self, stem: &str) -> Arc<Term> {
        let key = key_of(stem);
        if let Some(known) = self.by_stem.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let occurrences = self.index.occurrences(stem);
        let rarity = self.index.rarity(occurrences.len());
        let mut claims =
            occurrences.iter().map(|found| found.entry).filter(|ix| !self.is_episode[ix.index()]);
        let two_holders = [claims.next(), claims.next()];
        let holders = OnceLock::new();
        let term = Arc::new(Term { key, stem: stem.into(), rarity, two_holders, holders });
        self.by_stem.write().unwrap_or_else(PoisonError::into_inner).insert(key, term.clone());
        term
    }

    fn holders_of(&self, stem: &str) -> Vec<(Ix, f32)> {
        let mut holders = Vec::new();
        for found in self.index.occurrences(stem) {
            if !self.is_episode[found.entry.index()] {
                let length = self.index.relative_length(found.entry);
                holders.push((found.entry, bm25(found.weight.into(), length, LENGTH_PENALTY)));
            }
        }
        keep_best(&mut holders, MAX_HOLDERS_OF_A_TERM);
        holders.shrink_to_fit();
        holders
    }
}

/// Keeps the `most` entries with the highest values, best first. Ties go by place in the corpus.
pub fn keep_best(entries: &mut Vec<(Ix, f32)>, most: usize) {
    super::keep_first(entries, most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
}
