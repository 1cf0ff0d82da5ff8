//! Bytes to an entry and its faults, and lossless edits back to bytes. Reading never fails.

mod body;
pub mod citations;
mod decode;
mod document;
mod edit;
mod edit_ids;
mod edit_status;
mod emit;
mod encoding;
mod fences;
pub mod lists;
pub mod merge;
mod near_miss;
#[cfg(test)]
mod note_tests;
mod plain;
mod properties;
mod restyle;
mod salvage;
pub mod secret;
mod splice;
#[cfg(test)]
mod tests;
mod toml_front;
pub mod yaml;

pub use body::{first_heading, top_heading};
pub use decode::{oversized, read, read_keys, read_keys_file, unreadable};
pub use document::Document;
pub use edit::Editor;
pub use emit::{Data, compose, quoted};
pub use encoding::{is_text, text_of, with_text};
pub use fences::as_frontmatter;
pub use near_miss::of as key_meant_by;

pub const MAX_ENTRY_BYTES: usize = 4 << 20;
pub const MAX_FRONTMATTER_BYTES: usize = 256 << 10;

/// The text below the frontmatter as it is shown: with no blank lines around it, and no secret.
pub fn body_of(bytes: &[u8]) -> String {
    let text = text_of(bytes);
    let body = text[fences::split(&text).body..].trim_start_matches(['\r', '\n']).trim_end();
    secret::mask(body).replace("\r\n", "\n")
}
