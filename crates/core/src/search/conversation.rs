//! Treats episodes as a conversation. An answer rarely repeats the words of its question, so a
//! match also counts for the episodes around it.

use super::index::Index;
use crate::corpus::{Corpus, Ix};
use crate::model::Entry;

/// Each pair is a distance forwards or backwards, and the share of a match that the episode at that
/// distance gets.
const REACH: [(isize, f32); 4] = [(1, 0.4), (2, 0.4), (-1, 0.4), (-2, 0.25)];
const TO_AN_ANSWER: f32 = 0.8;

pub struct Conversations {
    /// A sitting is the episodes of one scope, channel and day, in the order of their ids.
    pub sittings: Vec<Vec<Ix>>,
}

impl Conversations {
    pub fn of(corpus: &Corpus) -> Self {
        let sitting =
            |ix: &Ix| (corpus.scope_of(*ix), &corpus[*ix].channel, corpus[*ix].valid_from);
        // The pages of an adopted archive are no turns in a talk, and must not lift each other.
        let is_turn = |entry: &Entry| {
            entry.is_episode() && (entry.channel.is_some() || !entry.is_linked_as_file)
        };
        let mut order: Vec<_> = corpus.all().filter(|ix| is_turn(&corpus[*ix])).collect();
        order.sort_by_cached_key(|ix| (sitting(ix), &corpus[*ix].id));
        Self {
            sittings: order.chunk_by(|a, b| sitting(a) == sitting(b)).map(<[Ix]>::to_vec).collect(),
        }
    }

    /// Shares out the scores of one term. For each episode of a sitting that has the term, `found`
    /// is given the episode, the best score that it gets from a neighbour, and the best score in
    /// the sitting.
    pub fn spread(&self, index: &Index, scores: &[f32], mut found: impl FnMut(Ix, f32, f32)) {
        for episodes in &self.sittings {
            let best = episodes.iter().map(|ix| scores[ix.index()]).fold(0.0, f32::max);
            for (at, ix) in episodes.iter().enumerate().filter(|_| best > 0.0) {
                let lent = REACH.iter().filter_map(|&(distance, share)| {
                    let lender = *episodes.get(at.checked_add_signed(-distance)?)?;
                    let is_answer = distance == 1 && index.asks(lender);
                    Some(scores[lender.index()] * if is_answer { TO_AN_ANSWER } else { share })
                });
                found(*ix, lent.fold(0.0, f32::max), best);
            }
        }
    }
}
