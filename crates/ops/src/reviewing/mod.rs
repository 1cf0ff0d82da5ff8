//! Finding what needs review and why, and judging that it still holds.

pub mod branch_impact;
pub mod cascade;
pub mod explain;
pub mod holds;
pub mod judged;
pub mod queue;
pub mod sweep;
pub mod triage;
mod verdict;
