//! Claims that say the same thing twice, or nearly the same thing with a telling difference.

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::words::{self, Form};
use crate::corpus::{Corpus, Ix};
use crate::text::counts;

const ALIKE: f32 = 0.8;
const NEGATIONS: [&str; 6] = ["not", "no", "never", "cannot", "without", "longer"];
const NUMBERS: [(&str, &str); 12] = [
    ("once", "1"),
    ("twice", "2"),
    ("one", "1"),
    ("two", "2"),
    ("three", "3"),
    ("four", "4"),
    ("five", "5"),
    ("six", "6"),
    ("seven", "7"),
    ("eight", "8"),
    ("nine", "9"),
    ("ten", "10"),
];
/// Each claim is compared with at most this many that share a rare word with it.
const MAX_COMPARED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// The words are the same except for a number, a letter or a "not".
    Opposed,
    /// The claims differ, and this is the percentage of their words that they share.
    Apart(u8),
}

struct Claim {
    /// The hashes of the title's terms, sorted.
    topic: Vec<u64>,
    values: Vec<String>,
    is_negated: bool,
}

impl Claim {
    fn of(title: &str) -> Self {
        let mut claim = Self { topic: Vec::new(), values: Vec::new(), is_negated: false };
        let mut last_len = 0;
        words::each_word(title, &mut |word, form| {
            let word =
                NUMBERS.iter().find(|(name, _)| *name == word).map_or(word, |(_, digits)| digits);
            match form {
                Form::Compound if last_len == 1 => claim.values.push(word.into()),
                Form::Compound | Form::Character => {}
                _ if NEGATIONS.contains(&word) => claim.is_negated = true,
                _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    claim.values.push(word.into())
                }
                _ if word.len() > 1 => {
                    claim.topic.extend(words::term(word).map(|term| xxh3_64(term.as_bytes())))
                }
                _ => {}
            }
            last_len = word.len();
        });
        claim.topic.sort_unstable();
        claim.topic.dedup();
        claim.values.sort_unstable();
        claim
    }

    fn likeness(&self, other: &Self) -> Likeness {
        let shared =
            self.topic.iter().filter(|term| other.topic.binary_search(term).is_ok()).count();
        let share = 2.0 * shared as f32 / (self.topic.len() + other.topic.len()).max(1) as f32;
        let has_other_values =
            || self.values != other.values && !self.values.is_empty() && !other.values.is_empty();
        match share {
            ..ALIKE => Likeness::Apart((share * 100.0) as u8),
            _ if has_other_values() || self.is_negated != other.is_negated => Likeness::Opposed,
            _ => Likeness::Same,
        }
    }
}

pub fn likeness(title: &str, other: &str) -> Likeness {
    Claim::of(title).likeness(&Claim::of(other))
}

/// Pairs of the project's current claims whose titles say the same thing. Each entry is paired with
/// at most one earlier entry, so the list is never longer than the store.
pub fn near_duplicates(corpus: &Corpus) -> Vec<(Ix, Ix)> {
    let is_claim = |ix: &Ix| corpus.is_own(*ix) && corpus.is_live_claim(*ix);
    let claims: Vec<_> =
        corpus.par_all().filter(is_claim).map(|ix| (ix, Claim::of(&corpus[ix].title))).collect();
    let counts = counts(claims.iter().flat_map(|(_, claim)| &claim.topic).copied());

    let (mut earlier_with, mut pairs) = (HashMap::<u64, Vec<usize>>::default(), Vec::new());
    for (at, (ix, claim)) in claims.iter().enumerate() {
        // Two titles that are alike must share a word from the rarer half of their words, so only
        // those are looked up.
        let mut rarest = claim.topic.clone();
        rarest.sort_by_key(|term| counts[term]);
        rarest.truncate(claim.topic.len() / 2 + 1);
        let mut candidates = rarest
            .iter()
            .filter_map(|term| earlier_with.get(term))
            .flat_map(|earlier| earlier.iter().rev().take(MAX_COMPARED));
        let twin = candidates.find(|other| {
            claim.likeness(&claims[**other].1) == Likeness::Same
                && !corpus.rivals(*ix).contains(&claims[**other].0)
        });
        pairs.extend(twin.map(|other| (claims[*other].0, *ix)));
        rarest.into_iter().for_each(|term| earlier_with.entry(term).or_default().push(at));
    }
    pairs
}
