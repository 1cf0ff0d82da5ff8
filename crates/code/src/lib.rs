//! What became of the code that documents and entries speak of.

pub mod anchor;
pub mod audit;
pub mod git;
pub mod languages;
pub mod mentions;
pub mod workdir;
