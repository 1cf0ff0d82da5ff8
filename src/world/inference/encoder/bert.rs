//! The network that both models share, six BERT layers, and what each makes of its output.

use candle_core::{DType, Device, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};

const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
const WIDTH: usize = 384;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const INNER_WIDTH: usize = 1536;
const EPSILON: f64 = 1e-12;

/// One text, or a query followed by a text.
pub struct Input {
    pub tokens: Vec<u32>,
    pub second_part_from: usize,
}

pub struct Bert {
    words: Embedding,
    positions: Embedding,
    parts: Embedding,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(safetensors: &[u8]) -> Result<Self> {
        Self::with(&weights_in(safetensors)?)
    }

    fn with(weights: &VarBuilder) -> Result<Self> {
        let input = weights.pp("embeddings");
        Ok(Self {
            words: embedding(VOCABULARY, WIDTH, input.pp("word_embeddings"))?,
            positions: embedding(POSITIONS, WIDTH, input.pp("position_embeddings"))?,
            parts: embedding(2, WIDTH, input.pp("token_type_embeddings"))?,
            norm: layer_norm(WIDTH, EPSILON, input.pp("LayerNorm"))?,
            layers: (0..LAYERS)
                .map(|number| Layer::load(&weights.pp("encoder.layer").pp(number)))
                .collect::<Result<_>>()?,
        })
    }

    /// A unit vector for each input: the mean of its tokens' states.
    pub fn encode(&self, inputs: &[Input]) -> Result<Vec<Vec<f32>>> {
        let pooled = self.states(inputs)?.into_iter().map(|states| {
            let mean = states.mean(0)?;
            mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()
        });
        pooled.collect()
    }

    /// For each input, the last layer's state of each token.
    ///
    /// The inputs lie end to end in one matrix, and only attention takes them apart, so no work goes on padding.
    fn states(&self, inputs: &[Input]) -> Result<Vec<Tensor>> {
        let (mut words, mut positions, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for input in inputs {
            for (position, word) in input.tokens.iter().enumerate() {
                words.push(*word);
                positions.push(position as u32);
                parts.push(u32::from(position >= input.second_part_from));
            }
        }
        let look_up = |table: &Embedding, rows| table.forward(&Tensor::new(rows, &Device::Cpu)?);
        let place = (look_up(&self.positions, positions)? + look_up(&self.parts, parts)?)?;
        let mut states = self.norm.forward(&(look_up(&self.words, words)? + place)?)?;

        let lengths: Vec<_> = inputs.iter().map(|input| input.tokens.len()).collect();
        for layer in &self.layers {
            states = layer.forward(&states, &lengths)?;
        }
        spans(&lengths).map(|(start, length)| states.narrow(0, start, length)).collect()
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
        let weights = weights_in(safetensors)?;
        Ok(Self {
            bert: Bert::with(&weights.pp("bert"))?,
            pooler: linear(WIDTH, WIDTH, weights.pp("bert.pooler.dense"))?,
            classifier: linear(WIDTH, 1, weights.pp("classifier"))?,
        })
    }

    pub fn score(&self, pairs: &[Input]) -> Result<Vec<f32>> {
        let scores = self.bert.states(pairs)?.into_iter().map(|states| {
            let pooled = self.pooler.forward(&states.narrow(0, 0, 1)?)?.tanh()?;
            self.classifier.forward(&pooled)?.sum_all()?.to_scalar()
        });
        scores.collect()
    }
}

fn weights_in(safetensors: &[u8]) -> Result<VarBuilder<'_>> {
    VarBuilder::from_slice_safetensors(safetensors, DType::F32, &Device::Cpu)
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
    fn load(weights: &VarBuilder) -> Result<Self> {
        let square = |name| linear(WIDTH, WIDTH, weights.pp(name));
        let norm = |name| layer_norm(WIDTH, EPSILON, weights.pp(name));
        Ok(Self {
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            attended: square("attention.output.dense")?,
            attended_norm: norm("attention.output.LayerNorm")?,
            widen: linear(WIDTH, INNER_WIDTH, weights.pp("intermediate.dense"))?,
            narrow: linear(INNER_WIDTH, WIDTH, weights.pp("output.dense"))?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, input: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let attended = self.attended.forward(&self.attend(input, lengths)?)?;
        let attended = self.attended_norm.forward(&(attended + input)?)?;
        let output = self.narrow.forward(&self.widen.forward(&attended)?.gelu_erf()?)?;
        self.output_norm.forward(&(output + attended)?)
    }

    fn attend(&self, input: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let queries = (self.query.forward(input)? / (HEAD_WIDTH as f64).sqrt())?;
        let (keys, values) = (self.key.forward(input)?, self.value.forward(input)?);
        let each_text = spans(lengths).map(|(start, length)| {
            let by_head = |all: &Tensor| {
                let text = all.narrow(0, start, length)?.reshape((length, HEADS, HEAD_WIDTH))?;
                text.transpose(0, 1)?.contiguous()
            };
            let attention = softmax_last_dim(&by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?)?;
            attention.matmul(&by_head(&values)?)?.transpose(0, 1)?.reshape((length, WIDTH))
        });
        Tensor::cat(&each_text.collect::<Result<Vec<_>>>()?, 0)
    }
}

/// The start and length of each text.
fn spans(lengths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    lengths.iter().scan(0, |end, length| Some((std::mem::replace(end, *end + length), *length)))
}
