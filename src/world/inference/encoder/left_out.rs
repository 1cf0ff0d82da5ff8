//! The models of a build without the `embeddings` feature: types with no values.

use super::Vector;
use crate::pure::error::{Error, Result};

pub enum Encoder {}

impl Encoder {
    pub fn load() -> Result<Self> {
        Err(Error::new("this build cannot run the embedding model").help(super::remedy()))
    }

    pub fn embed(&self, _: &[&str]) -> Result<Vec<Vector>> {
        match *self {}
    }

    pub fn embed_chunks(&self, _: &str) -> Result<Vec<Vector>> {
        match *self {}
    }
}

pub enum Reranker {}

impl Reranker {
    pub fn load(encoder: &'static Encoder) -> Result<Self> {
        match *encoder {}
    }

    pub fn score(&self, _: &str, _: &[String]) -> Result<Vec<f32>> {
        match *self {}
    }
}
