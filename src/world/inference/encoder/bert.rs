//! The network of all-MiniLM-L6-v2: six BERT layers, and the mean of their output.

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

pub struct Bert {
    words: Embedding,
    /// With the embedding of the first segment added, since no text here has a second.
    positions: Embedding,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(safetensors: &[u8]) -> Result<Self> {
        let weights = VarBuilder::from_slice_safetensors(safetensors, DType::F32, &Device::Cpu)?;
        let input = weights.pp("embeddings");
        let segment = input.get((2, WIDTH), "token_type_embeddings.weight")?.get(0)?;
        let positions = input.get((POSITIONS, WIDTH), "position_embeddings.weight")?;
        Ok(Self {
            words: embedding(VOCABULARY, WIDTH, input.pp("word_embeddings"))?,
            positions: Embedding::new(positions.broadcast_add(&segment)?, WIDTH),
            norm: layer_norm(WIDTH, EPSILON, input.pp("LayerNorm"))?,
            layers: (0..LAYERS)
                .map(|number| Layer::load(&weights.pp("encoder.layer").pp(number)))
                .collect::<Result<_>>()?,
        })
    }

    /// A unit vector for each text of tokens.
    ///
    /// The texts lie end to end in one matrix, and only attention takes them apart, so no work goes on padding.
    pub fn encode(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<_> = texts.iter().map(Vec::len).collect();
        let words = Tensor::new(texts.concat(), &Device::Cpu)?;
        let positions = texts.iter().flat_map(|text| 0..text.len() as u32);
        let positions = Tensor::from_iter(positions, &Device::Cpu)?;
        let input = (self.words.forward(&words)? + self.positions.forward(&positions)?)?;
        let mut states = self.norm.forward(&input)?;
        for layer in &self.layers {
            states = layer.forward(&states, &lengths)?;
        }
        let pooled = spans(&lengths).map(|(start, length)| {
            let mean = states.narrow(0, start, length)?.mean(0)?;
            mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()
        });
        pooled.collect()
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
