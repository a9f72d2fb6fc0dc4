//! The forward pass of all-MiniLM-L6-v2, for one text. candle-transformers has it too, among a hundred other models
//! that would all have to be compiled.

use candle_core::{DType, Device, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};

use crate::model::memory::vector::DIMENSIONS;

const LAYERS: usize = 6;
const HEADS: usize = 12;
const HEAD_SIZE: usize = DIMENSIONS / HEADS;
const INNER_SIZE: usize = 1536;
const VOCABULARY: usize = 30522;
const POSITIONS: usize = 512;
const SEGMENTS: usize = 2;
const EPSILON: f64 = 1e-12;

pub struct Bert {
    words: Embedding,
    positions: Tensor,
    first_segment: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(safetensors: &[u8]) -> Result<Self> {
        let all = VarBuilder::from_slice_safetensors(safetensors, DType::F32, &Device::Cpu)?;
        let embeddings = all.pp("embeddings");
        Ok(Self {
            words: embedding(VOCABULARY, DIMENSIONS, embeddings.pp("word_embeddings"))?,
            positions: embeddings.get((POSITIONS, DIMENSIONS), "position_embeddings.weight")?,
            first_segment: embeddings.get((SEGMENTS, DIMENSIONS), "token_type_embeddings.weight")?.get(0)?,
            norm: layer_norm(DIMENSIONS, EPSILON, embeddings.pp("LayerNorm"))?,
            layers: (0..LAYERS).map(|layer| Layer::load(&all.pp("encoder.layer").pp(layer))).collect::<Result<_>>()?,
        })
    }

    /// The mean of the tokens' final states.
    pub fn pooled(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let words = self.words.forward(&Tensor::new(tokens, &Device::Cpu)?)?;
        let placed = (words + self.positions.narrow(0, 0, tokens.len())?)?.broadcast_add(&self.first_segment)?;
        let mut states = self.norm.forward(&placed)?;
        for layer in &self.layers {
            states = layer.forward(&states)?;
        }
        states.mean(0)?.to_vec1()
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &VarBuilder<'_>) -> Result<Self> {
        let square = |name| linear(DIMENSIONS, DIMENSIONS, weights.pp(name));
        let norm = |name| layer_norm(DIMENSIONS, EPSILON, weights.pp(name));
        Ok(Self {
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            mix: square("attention.output.dense")?,
            attention_norm: norm("attention.output.LayerNorm")?,
            widen: linear(DIMENSIONS, INNER_SIZE, weights.pp("intermediate.dense"))?,
            narrow: linear(INNER_SIZE, DIMENSIONS, weights.pp("output.dense"))?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, states: &Tensor) -> Result<Tensor> {
        let attended = self.attention_norm.forward(&(self.attend(states)? + states)?)?;
        let widened = self.widen.forward(&attended)?.gelu_erf()?;
        let narrowed = self.narrow.forward(&widened)?;
        self.output_norm.forward(&(narrowed + attended)?)
    }

    fn attend(&self, states: &Tensor) -> Result<Tensor> {
        let length = states.dim(0)?;
        let by_head =
            |part: &Linear| part.forward(states)?.reshape((length, HEADS, HEAD_SIZE))?.transpose(0, 1)?.contiguous();
        let queries = by_head(&self.query)?;
        let keys = by_head(&self.key)?;
        let values = by_head(&self.value)?;
        let scores = (queries.matmul(&keys.t()?)? / (HEAD_SIZE as f64).sqrt())?;
        let heads = softmax_last_dim(&scores)?.matmul(&values)?;
        self.mix.forward(&heads.transpose(0, 1)?.reshape((length, DIMENSIONS))?)
    }
}
