//! Text to tokens to vectors.

use tokenizers::Tokenizer;

use super::bert::Bert;
use super::{Vector, files};
use crate::pure::error::{Error, Result};

/// sentence-transformers reads 256 tokens with this model, of which two mark the start and the end.
const TEXT_TOKENS: usize = 254;
const START: u32 = 101;
const END: u32 = 102;
/// Tokens that two neighbouring chunks share, so that no sentence is seen only in halves.
const OVERLAP: usize = 32;
/// Far more than can fill the model, and spares tokenising all of a long entry.
const TEXT_BYTES: usize = 16 << 10;
/// Enough to keep matrix products efficient, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 512;

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Encoder {
    pub fn load() -> Result<Self> {
        let (tokenizer, bert) = rayon::join(
            || {
                let mut tokenizer =
                    Tokenizer::from_bytes(files::TOKENIZER.read()?).map_err(failed)?;
                tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
                Ok(tokenizer)
            },
            || Bert::load(&files::WEIGHTS.read()?).map_err(failed),
        );
        Ok(Self { tokenizer: tokenizer?, bert: bert? })
    }

    /// A vector for each text, of as much as the model reads.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        let starts = texts.iter().map(|text| &text[..text.floor_char_boundary(TEXT_BYTES)]);
        let inputs = starts.map(|text| Ok(input(&self.tokens(text)?)));
        self.encode(&inputs.collect::<Result<Vec<_>>>()?)
    }

    /// Vectors for overlapping chunks that cover all of `text`.
    pub fn embed_chunks(&self, text: &str) -> Result<Vec<Vector>> {
        let tokens = self.tokens(text)?;
        let starts = 0..tokens.len().saturating_sub(OVERLAP).max(1);
        let chunks = starts.step_by(TEXT_TOKENS - OVERLAP).map(|start| input(&tokens[start..]));
        self.encode(&chunks.collect::<Vec<_>>())
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(failed)?.get_ids().to_vec())
    }

    fn encode(&self, mut inputs: &[Vec<u32>]) -> Result<Vec<Vector>> {
        let mut vectors = Vec::with_capacity(inputs.len());
        while !inputs.is_empty() {
            let mut tokens = 0;
            let fitting = inputs.iter().take_while(|input| {
                tokens += input.len();
                tokens <= BATCH_TOKENS
            });
            let (batch, rest) = inputs.split_at(fitting.count());
            vectors.extend(self.bert.encode(batch).map_err(failed)?);
            inputs = rest;
        }
        Ok(vectors)
    }
}

fn input(tokens: &[u32]) -> Vec<u32> {
    [&[START], &tokens[..tokens.len().min(TEXT_TOKENS)], &[END]].concat()
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the embedding model failed: {cause}"))
}
