//! What a text means, as a direction, and the key under which that is kept.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::model::memory::entry::Memory;

pub const DIMENSIONS: usize = 384;
pub const KEY_BYTES: usize = 16;

/// A hash of the text, so that an edit needs a new vector and a new id or a move to the archive does not.
pub type Key = [u8; KEY_BYTES];
pub type Vectors = HashMap<Key, Vector>;

/// Of length one.
#[derive(Clone, Debug)]
pub struct Vector(Vec<f32>);

impl Vector {
    /// Absent for numbers that point nowhere, such as the zeros that a power cut leaves in a file.
    pub fn towards(mut numbers: Vec<f32>) -> Option<Self> {
        let length = numbers.iter().map(|number| number * number).sum::<f32>().sqrt();
        if numbers.len() != DIMENSIONS || !length.is_normal() {
            return None;
        }
        for number in &mut numbers {
            *number /= length;
        }
        Some(Self(numbers))
    }

    pub fn numbers(&self) -> &[f32] {
        &self.0
    }
}

/// What the model reads of a memory. Title and tags come first, because it reads only so far.
pub fn text_of(memory: &Memory) -> String {
    let parts = memory.title.iter().chain(&memory.tags).chain([&memory.summary]);
    parts.map(String::as_str).collect::<Vec<_>>().join("\n")
}

pub fn key_of(memory: &Memory) -> Key {
    let hash = Sha256::digest(text_of(memory));
    std::array::from_fn(|byte| hash[byte])
}
