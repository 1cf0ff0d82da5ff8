//! Whether an entry has a query's words in one place.
//!
//! A procedure may mention a retry in its first step and an email in its last, and say nothing about
//! retrying an email. Such an entry is worth showing, but is no answer.

use super::rank::FOUND;
use super::score::{Scored, Scoring};
use super::segment::labels;
use super::words;
use crate::model::Entry;
use crate::text::blocks::{Block, blocks};

/// Whether a hit still has most of the query when only its title, its labels and its best passage count.
pub fn answers_in_one_place(hit: &Scored, entry: &Entry, body: &str, scoring: &Scoring) -> bool {
    let labelled: Vec<String> = labels(entry).flat_map(|(text, _)| words::terms(text)).collect();
    let passages: Vec<Vec<String>> = blocks(body).iter().map(terms_with_heading).collect();
    let share_in = |passages: &[Vec<String>]| -> f32 {
        let is_only_in_body = |stem: &String| {
            !labelled.contains(stem) && passages.iter().any(|terms| terms.contains(stem))
        };
        scoring
            .shares
            .iter()
            .filter(|(stem, _)| is_only_in_body(stem))
            .map(|(_, share)| share)
            .sum()
    };
    let in_best_passage = passages.chunks(1).map(share_in).fold(0.0, f32::max);
    let scattered = share_in(&passages) - in_best_passage;
    hit.coverage - scattered >= FOUND
}

/// A passage is a block together with the heading that it stands right under.
fn terms_with_heading(block: &Block) -> Vec<String> {
    block
        .headings
        .last()
        .into_iter()
        .chain([&block.text])
        .flat_map(|text| words::terms(text))
        .collect()
}
