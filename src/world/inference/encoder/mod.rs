//! The sentence encoder, all-MiniLM-L6-v2, and the reranker, ms-marco-MiniLM-L6-v2, run in this process.

#[cfg(feature = "embeddings")]
mod arithmetic;
#[cfg(feature = "embeddings")]
mod bert;
mod download;
pub mod files;
#[cfg_attr(not(feature = "embeddings"), path = "left_out.rs")]
mod runtime;
#[cfg(all(test, feature = "embeddings"))]
mod tests;
#[cfg(feature = "embeddings")]
mod tokenizer;
#[cfg(feature = "embeddings")]
mod weights;

use std::sync::OnceLock;

pub use runtime::{Encoder, Reranker};

use crate::pure::error::Result;

/// The meaning of a text, as a vector of unit length.
pub type Vector = Vec<f32>;

pub const IS_BUILT_IN: bool = cfg!(feature = "embeddings");

/// The encoder, or none where it has not been set up. A server loads it only once.
pub fn installed() -> Result<Option<&'static Encoder>> {
    static LOADED: OnceLock<Encoder> = OnceLock::new();
    if LOADED.get().is_none() && IS_BUILT_IN && files::are_set_up() {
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

/// How to get an encoder where there is none.
pub fn remedy() -> &'static str {
    if IS_BUILT_IN {
        "run `strata model fetch`"
    } else {
        "install a strata that is built with the `embeddings` feature"
    }
}

/// How near the nearest of `chunks` is to `text`.
pub fn best_cosine(text: &Vector, chunks: &[Vector]) -> f32 {
    let cosines = chunks.iter().map(|chunk| text.iter().zip(chunk).map(|(a, b)| a * b).sum());
    cosines.fold(-1.0, f32::max)
}
