//! Turning results into text, where that is too long for a command's own file or several commands share it.

pub mod annotations;
pub mod branch_impact;
mod comment;
pub mod diagnostics;
pub mod json;
pub mod judgments;
pub mod suggestions;
pub mod terminal;
pub mod triage;
