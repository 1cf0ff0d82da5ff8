//! The network that both models share, six BERT layers, and what each makes of its output.

use std::ops::Range;

use strata_core::error::Result;

use super::Vector;
use super::arithmetic::{LayerNorm, Linear, WIDTH, add, attention, gelu};
use super::weights::Weights;

const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
const LAYERS: usize = 6;
const INNER_WIDTH: usize = 1536;

/// One text, or a query followed by a text.
pub struct Input {
    pub tokens: Vec<u32>,
    pub second_part_from: usize,
}

pub struct Bert {
    // A token's first state is the sum of one row from each of these three tables.
    words: Vec<f32>,
    positions: Vec<f32>,
    parts: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(safetensors: &[u8]) -> Result<Self> {
        Self::with(&Weights::read(safetensors)?, "")
    }

    /// The names of the network's tensors all start with `prefix`.
    fn with(weights: &Weights, prefix: &str) -> Result<Self> {
        let table = |name: &str, rows: usize| {
            weights.tensor(&format!("{prefix}embeddings.{name}.weight"), rows * WIDTH)
        };
        let mut layers = Vec::new();
        for number in 0..LAYERS {
            layers.push(Layer::load(weights, &format!("{prefix}encoder.layer.{number}"))?);
        }
        Ok(Self {
            words: table("word_embeddings", VOCABULARY)?,
            positions: table("position_embeddings", POSITIONS)?,
            parts: table("token_type_embeddings", 2)?,
            norm: LayerNorm::load(weights, &format!("{prefix}embeddings.LayerNorm"))?,
            layers,
        })
    }

    /// A unit vector for each input, in the direction of the mean of its tokens' states.
    pub fn encode(&self, inputs: &[Input]) -> Vec<Vector> {
        let states = self.states(inputs);
        let mut vectors = Vec::new();
        for span in spans(inputs) {
            let mut sum = vec![0.0; WIDTH];
            for state in states[span].chunks_exact(WIDTH) {
                add(&mut sum, state);
            }
            let length = sum.iter().map(|number| number * number).sum::<f32>().sqrt();
            vectors.push(sum.iter().map(|number| number / length).collect());
        }
        vectors
    }

    /// The last layer's state of each token.
    ///
    /// The inputs lie end to end in one matrix, and only attention takes them apart, so no work goes on padding.
    fn states(&self, inputs: &[Input]) -> Vec<f32> {
        let mut states = Vec::new();
        for input in inputs {
            for (position, word) in input.tokens.iter().enumerate() {
                let part = usize::from(position >= input.second_part_from);
                let mut state = row(&self.positions, position).to_vec();
                add(&mut state, row(&self.parts, part));
                add(&mut state, row(&self.words, *word as usize));
                states.append(&mut state);
            }
        }
        self.norm.apply(&mut states);
        for layer in &self.layers {
            states = layer.apply(&states, inputs);
        }
        states
    }
}

/// Scores a query and a text together, from the state of their first token.
pub struct CrossEncoder {
    bert: Bert,
    pooler: Linear,
    classifier: Linear,
}

impl CrossEncoder {
    pub fn load(safetensors: &[u8]) -> Result<Self> {
        let weights = Weights::read(safetensors)?;
        Ok(Self {
            bert: Bert::with(&weights, "bert.")?,
            pooler: Linear::load(&weights, "bert.pooler.dense", WIDTH, WIDTH)?,
            classifier: Linear::load(&weights, "classifier", WIDTH, 1)?,
        })
    }

    pub fn score(&self, pairs: &[Input]) -> Vec<f32> {
        let states = self.bert.states(pairs);
        let mut first_states = Vec::new();
        for span in spans(pairs) {
            first_states.extend_from_slice(row(&states[span], 0));
        }
        let mut pooled = self.pooler.apply(&first_states);
        for number in &mut pooled {
            *number = number.tanh();
        }
        self.classifier.apply(&pooled)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &Weights, layer: &str) -> Result<Self> {
        let linear = |name: &str, inputs, outputs| {
            Linear::load(weights, &format!("{layer}.{name}"), inputs, outputs)
        };
        let norm = |name: &str| LayerNorm::load(weights, &format!("{layer}.{name}"));
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            attended: linear("attention.output.dense", WIDTH, WIDTH)?,
            attended_norm: norm("attention.output.LayerNorm")?,
            widen: linear("intermediate.dense", WIDTH, INNER_WIDTH)?,
            narrow: linear("output.dense", INNER_WIDTH, WIDTH)?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn apply(&self, states: &[f32], inputs: &[Input]) -> Vec<f32> {
        let queries = self.query.apply(states);
        let keys = self.key.apply(states);
        let values = self.value.apply(states);
        let mut mixed = Vec::with_capacity(states.len());
        for span in spans(inputs) {
            mixed.extend(attention(&queries[span.clone()], &keys[span.clone()], &values[span]));
        }
        let mut attended = self.attended.apply(&mixed);
        add(&mut attended, states);
        self.attended_norm.apply(&mut attended);

        let mut wide = self.widen.apply(&attended);
        gelu(&mut wide);
        let mut output = self.narrow.apply(&wide);
        add(&mut output, &attended);
        self.output_norm.apply(&mut output);
        output
    }
}

fn row(matrix: &[f32], number: usize) -> &[f32] {
    &matrix[number * WIDTH..(number + 1) * WIDTH]
}

/// Where the numbers of each input lie among the states of them all.
fn spans(inputs: &[Input]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for input in inputs {
        let end = start + input.tokens.len() * WIDTH;
        spans.push(start..end);
        start = end;
    }
    spans
}
