//! Lets a cross-encoder, which reads the query and an entry together, reorder the best matches.
//!
//! Alone it recalls less than the order that it is given, which also knows of dates, standing and
//! neighbouring episodes. So it only nudges that order.

use super::score::Scored;
use crate::corpus::Ix;

/// Each one costs a run of the model, and those further down seldom rise into the first ten.
const CANDIDATES: usize = 15;
/// How much a score grows for each point of the model's. Its points span about twenty.
const PER_POINT: f32 = 0.02;

/// The matches that are worth the model's time.
pub fn best_matches<'s>(
    scored: &'s mut [Scored],
    is_wanted: &dyn Fn(Ix) -> bool,
) -> Vec<&'s mut Scored> {
    let mut best: Vec<_> = scored.iter_mut().filter(|hit| is_wanted(hit.entry)).collect();
    best.sort_by(|a, b| b.score.total_cmp(&a.score));
    best.truncate(CANDIDATES);
    best
}

/// `points` has the model's score for each of `best`. No score falls, so none of them drops below a
/// match that the model has not read.
pub fn add_relevance(best: Vec<&mut Scored>, points: &[f32]) {
    let lowest = points.iter().copied().fold(f32::INFINITY, f32::min);
    for (hit, points) in best.into_iter().zip(points) {
        hit.parts.relevance = (PER_POINT * (points - lowest)).exp_m1();
        hit.score *= 1.0 + hit.parts.relevance;
    }
}
