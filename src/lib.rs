//! Strata: a Git-native Markdown knowledge store that flags what rests on a dead premise.
//!
//! The stable interfaces are the command line, its JSON and the files. `ARCHITECTURE.md` maps the code.

// This lint is for a public interface, and what the `fuzzing` feature exports is not one.
#![cfg_attr(feature = "fuzzing", allow(clippy::len_without_is_empty))]

#[cfg(test)]
mod fixture;
mod fronts;
mod pure;
mod world;

pub use fronts::cli::run;

/// What the targets in `fuzz/` call. Any of it may change in any release.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod internals {
    pub use crate::pure::*;
    pub use crate::world::readers;
}
