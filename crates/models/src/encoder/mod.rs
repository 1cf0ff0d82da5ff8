//! The sentence encoder, all-MiniLM-L6-v2, and the reranker, ms-marco-MiniLM-L6-v2, run in this process.

mod arithmetic;
mod bert;
mod download;
pub mod files;
mod runtime;
#[cfg(test)]
mod tests;
mod tokenizer;
mod weights;

use std::sync::OnceLock;

pub use runtime::{Encoder, Reranker};
use strata_core::error::Result;

/// The meaning of a text, as a vector of unit length.
pub type Vector = Vec<f32>;

/// How to get an encoder where there is none.
pub const REMEDY: &str = "run `strata model fetch`";

/// The encoder, or none where it has not been set up. A server loads it only once.
pub fn installed() -> Result<Option<&'static Encoder>> {
    static LOADED: OnceLock<Encoder> = OnceLock::new();
    if LOADED.get().is_none() && files::are_set_up() {
        let encoder = Encoder::load()?;
        LOADED.get_or_init(|| encoder);
    }
    Ok(LOADED.get())
}

/// The reranker, or none where it has not been fetched. A server loads it only once.
pub fn installed_reranker() -> Result<Option<&'static Reranker>> {
    static LOADED: OnceLock<Reranker> = OnceLock::new();
    if !files::RERANKER.exists() {
        return Ok(None);
    }
    if LOADED.get().is_none()
        && let Some(encoder) = installed()?
    {
        let reranker = Reranker::load(encoder)?;
        LOADED.get_or_init(|| reranker);
    }
    Ok(LOADED.get())
}

/// How near the nearest of `chunks` is to `text`.
pub fn best_cosine(text: &Vector, chunks: &[Vector]) -> f32 {
    let cosines = chunks.iter().map(|chunk| text.iter().zip(chunk).map(|(a, b)| a * b).sum());
    cosines.fold(-1.0, f32::max)
}
