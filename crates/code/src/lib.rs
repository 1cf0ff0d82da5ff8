//! What became of the code that documents and entries speak of.
//!
//! A `codebase` is one version of a project's files, and `history` says how it came to be. On those
//! two stand `anchor`, for code that an entry has pinned, and `engine`, for what any Markdown names.
//! `locate` uses both to find the anchors that a claim could have.
//! Where no name is gone, `suspects` ranks the passages that a change may still have made false.

pub mod anchor;
pub mod codebase;
pub mod detectors;
pub mod engine;
pub mod git;
pub mod history;
pub mod languages;
pub mod locate;
pub mod mentions;
pub mod suspects;
pub mod workdir;
