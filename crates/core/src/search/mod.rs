//! Ranked recall that is current, and honest about doubt and about not knowing.
//!
//! `Query::parse` -> `score` -> (outside signals) -> `rank`, over an `Index` of the corpus.

mod bearing;
mod bump;
mod conversation;
mod credit;
mod english;
mod index;
mod matching;
mod meaning;
pub mod neighbours;
mod passages;
mod query;
mod rank;
mod rerank;
mod score;
mod segment;
mod similar;
mod snippet;
#[cfg(test)]
mod tests;
mod when;
pub mod words;

pub use bearing::bearing_on;
pub use credit::add_credit;
pub use index::{CachedIndex, Index};
pub use meaning::{add_meaning, gist};
pub use passages::answers_in_one_place;
pub use query::Query;
pub use rank::{Ranked, Verdict, keep_first, rank};
pub use rerank::{add_relevance, best_matches};
pub use score::{Parts, Scored, Scoring, score};
pub use similar::{Likeness, likeness, near_duplicates};
pub use snippet::snippet;
pub use when::When;
