//! Turns a text into a vector.

use std::fmt::Display;

use tokenizers::{Tokenizer, TruncationParams};

use crate::error::{Error, Result};
use crate::model::memory::vector::Vector;
use crate::search::semantic::bert::Bert;

/// What sentence-transformers reads. `tokenizer.json` says 128, which would drop much of a long memory.
const MAX_TOKENS: usize = 256;

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Encoder {
    pub fn load(tokenizer: &str, weights: &[u8]) -> Result<Self> {
        let mut tokenizer: Tokenizer = tokenizer.parse().map_err(failure)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(failure)?;
        Ok(Self { tokenizer, bert: Bert::load(weights).map_err(failure)? })
    }

    pub fn embed(&self, text: &str) -> Result<Vector> {
        let tokens = self.tokenizer.encode_fast(text, true).map_err(failure)?;
        let pooled = self.bert.pooled(tokens.get_ids()).map_err(failure)?;
        Vector::towards(pooled).ok_or_else(|| failure("it gives no numbers"))
    }
}

fn failure(cause: impl Display) -> Error {
    Error::new(format!("the model is damaged ({cause})")).hint("`meridian-tui embed` replaces it")
}
