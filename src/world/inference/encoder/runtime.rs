//! Text to tokens, and tokens to vectors or to points.

use tokenizers::Tokenizer;

use super::bert::{Bert, CrossEncoder, Input};
use super::{Vector, files};
use crate::pure::error::{Error, Result};

/// sentence-transformers reads 256 tokens with this model, of which two mark the start and the end.
const TEXT_TOKENS: usize = 254;
const START: u32 = 101;
const END: u32 = 102;
/// Tokens that two neighbouring chunks share, so that no sentence is seen only in halves.
const OVERLAP: usize = 32;
/// The most of a query that the reranker reads, so that there is room left for the entry.
const QUERY_TOKENS: usize = 64;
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
        let inputs = texts.iter().map(|text| Ok(input(&self.first_tokens(text)?)));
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

    fn first_tokens(&self, text: &str) -> Result<Vec<u32>> {
        self.tokens(&text[..text.floor_char_boundary(TEXT_BYTES)])
    }

    fn encode(&self, inputs: &[Input]) -> Result<Vec<Vector>> {
        in_batches(inputs, |batch| self.bert.encode(batch))
    }
}

pub struct Reranker {
    /// For its tokenizer.
    encoder: &'static Encoder,
    network: CrossEncoder,
}

impl Reranker {
    pub fn load(encoder: &'static Encoder) -> Result<Self> {
        let network = CrossEncoder::load(&files::RERANKER.read()?).map_err(failed)?;
        Ok(Self { encoder, network })
    }

    /// How well each text answers the query, in points from about -11 to 11.
    pub fn score(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        let mut query = self.encoder.first_tokens(query)?;
        query.truncate(QUERY_TOKENS);
        let mut pairs = Vec::new();
        for text in texts {
            let both = [&query[..], &[END], &self.encoder.first_tokens(text)?].concat();
            // The query's part includes the marks before and after it.
            pairs.push(Input { second_part_from: query.len() + 2, ..input(&both) });
        }
        in_batches(&pairs, |batch| self.network.score(batch))
    }
}

fn input(tokens: &[u32]) -> Input {
    let tokens = [&[START], &tokens[..tokens.len().min(TEXT_TOKENS)], &[END]].concat();
    Input { second_part_from: tokens.len(), tokens }
}

fn in_batches<T>(
    mut inputs: &[Input],
    run: impl Fn(&[Input]) -> candle_core::Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut outputs = Vec::with_capacity(inputs.len());
    while !inputs.is_empty() {
        let mut tokens = 0;
        let fitting = inputs.iter().take_while(|input| {
            tokens += input.tokens.len();
            tokens <= BATCH_TOKENS
        });
        let (batch, rest) = inputs.split_at(fitting.count());
        outputs.extend(run(batch).map_err(failed)?);
        inputs = rest;
    }
    Ok(outputs)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the embedding model failed: {cause}"))
}
