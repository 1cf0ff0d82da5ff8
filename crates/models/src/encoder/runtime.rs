//! Text to tokens, and tokens to vectors or to points.

use rayon::prelude::*;
use strata_core::error::{Error, Result};

use super::bert::{Bert, CrossEncoder, Input};
use super::tokenizer::{END, START, Tokenizer};
use super::{Vector, files};

/// sentence-transformers reads 256 tokens with this model, of which two mark the start and the end.
const TEXT_TOKENS: usize = 254;
/// Tokens that two neighbouring chunks share, so that no sentence is seen only in halves.
const OVERLAP: usize = 32;
/// The most of a query that the reranker reads, so that there is room left for the entry.
const QUERY_TOKENS: usize = 64;
/// Far more than can fill the model, and spares tokenising all of a long entry.
const TEXT_BYTES: usize = 16 << 10;
/// Enough to keep matrix products efficient, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Encoder {
    pub fn load() -> Result<Self> {
        let (tokenizer, bert) = rayon::join(load_tokenizer, || Bert::load(&files::WEIGHTS.read()?));
        Ok(Self { tokenizer: tokenizer?, bert: bert? })
    }

    /// A vector for each text, of as much as the model reads.
    pub fn embed(&self, texts: &[&str]) -> Vec<Vector> {
        let inputs: Vec<_> = texts.iter().map(|text| input(&self.first_tokens(text))).collect();
        self.encode(&inputs)
    }

    /// Vectors for overlapping chunks that cover all of `text`.
    pub fn embed_chunks(&self, text: &str) -> Vec<Vector> {
        let tokens = self.tokenizer.tokens(text);
        let starts = 0..tokens.len().saturating_sub(OVERLAP).max(1);
        let chunks = starts.step_by(TEXT_TOKENS - OVERLAP).map(|start| input(&tokens[start..]));
        self.encode(&chunks.collect::<Vec<_>>())
    }

    fn first_tokens(&self, text: &str) -> Vec<u32> {
        self.tokenizer.tokens(&text[..text.floor_char_boundary(TEXT_BYTES)])
    }

    fn encode(&self, inputs: &[Input]) -> Vec<Vector> {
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
        let network = CrossEncoder::load(&files::RERANKER.read()?)?;
        Ok(Self { encoder, network })
    }

    /// How well each text answers the query, in points from about -11 to 11.
    pub fn score(&self, query: &str, texts: &[String]) -> Vec<f32> {
        let mut query = self.encoder.first_tokens(query);
        query.truncate(QUERY_TOKENS);
        let mut pairs = Vec::new();
        for text in texts {
            let both = [&query[..], &[END], &self.encoder.first_tokens(text)].concat();
            // The query's part includes the marks before and after it.
            pairs.push(Input { second_part_from: query.len() + 2, ..input(&both) });
        }
        in_batches(&pairs, |batch| self.network.score(batch))
    }
}

pub(super) fn load_tokenizer() -> Result<Tokenizer> {
    Tokenizer::from_json(&files::TOKENIZER.read()?)
        .map_err(|cause| Error::new(format!("the model's vocabulary cannot be read: {cause}")))
}

fn input(tokens: &[u32]) -> Input {
    let tokens = [&[START], &tokens[..tokens.len().min(TEXT_TOKENS)], &[END]].concat();
    Input { second_part_from: tokens.len(), tokens }
}

/// Runs the batches side by side, each on one thread, and keeps the order of the inputs.
fn in_batches<T: Send>(inputs: &[Input], run: impl Fn(&[Input]) -> Vec<T> + Sync) -> Vec<T> {
    let outputs: Vec<Vec<T>> = batches(inputs).into_par_iter().map(&run).collect();
    outputs.into_iter().flatten().collect()
}

/// Where there are few inputs the batches are smaller, so that every thread gets one.
fn batches(inputs: &[Input]) -> Vec<&[Input]> {
    let all_tokens: usize = inputs.iter().map(|input| input.tokens.len()).sum();
    let enough_tokens = BATCH_TOKENS.min(all_tokens / rayon::current_num_threads());
    let mut batches = Vec::new();
    let (mut first, mut tokens) = (0, 0);
    for (last, input) in inputs.iter().enumerate() {
        tokens += input.tokens.len();
        if tokens >= enough_tokens || last + 1 == inputs.len() {
            batches.push(&inputs[first..=last]);
            (first, tokens) = (last + 1, 0);
        }
    }
    batches
}
