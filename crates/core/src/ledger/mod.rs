//! The retrieval ledger: which entries an attempt was shown, which it followed, and what that earns them.

mod attempt;
mod credit;
pub mod event;
pub mod judge;
mod retrievals;
#[cfg(test)]
mod simulation;
mod tally;

pub use attempt::{Attempt, Followed, Row};
pub use credit::{Digest, credits};
pub use retrievals::{Line, Proofs, Retrievals, tallies};
pub use tally::{Eviction, Evidence, Tally};
