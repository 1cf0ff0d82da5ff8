//! Readers of outside formats. Each streams what it finds to a sink, and knows nothing of the store.

pub mod adr;
pub mod extract;
pub mod filter;
pub mod folder;
pub mod git;
pub mod github;
mod item;
mod json;
pub mod jsonl;
mod mail;
pub mod markdown;
mod markdown_file;
pub mod mbox;
pub mod names;
mod pipe;
mod reply;
mod source;
pub mod stream;

pub use item::{Found, Item, Noise, Remark, Sink};
pub use source::read;

/// Compiles a pattern that is written in the source, and so is known to be valid.
fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("a valid pattern")
}
