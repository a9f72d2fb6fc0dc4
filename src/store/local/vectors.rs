//! The embeddings in `.state/`: records of one size, each a key and its vector in little-endian floats.

use std::collections::HashSet;
use std::fs::File;

use crate::error::{Error, Result};
use crate::model::memory::vector::{DIMENSIONS, KEY_BYTES, Key, Vector, Vectors};
use crate::store::Store;
use crate::store::fs::disk;

/// Named for the model, because another one's vectors could not be compared with these.
const VECTORS: &str = ".state/vectors-minilm-l6-v2";
const RECORD_BYTES: usize = KEY_BYTES + DIMENSIONS * size_of::<f32>();

fn parse(record: &[u8]) -> Option<(Key, Vector)> {
    let (key, numbers) = record.split_first_chunk()?;
    Some((*key, Vector::towards(numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())?))
}

impl Store {
    fn vector_bytes(&self) -> Result<Vec<u8>> {
        let path = self.source(VECTORS)?;
        disk::size(&path)?.map_or(Ok(Vec::new()), |_| disk::read_from(&path, 0))
    }

    pub fn vectors(&self) -> Result<Vectors> {
        Ok(self.vector_bytes()?.chunks_exact(RECORD_BYTES).filter_map(parse).collect())
    }

    /// The caller holds the lock.
    pub fn add_vector(&self, key: Key, vector: &Vector) -> Result<()> {
        let path = self.target(VECTORS)?;
        let size = disk::size(&path)?.unwrap_or(0);
        // A writer that was killed may have left part of a record, which would shift all that follow.
        let torn = size % RECORD_BYTES as u64;
        if torn > 0 {
            let cut = File::options().write(true).open(&path).and_then(|file| file.set_len(size - torn));
            cut.map_err(|error| Error::io("write", &path, &error))?;
        }
        let numbers = vector.numbers().iter().flat_map(|number| number.to_le_bytes());
        disk::append(&path, &key.into_iter().chain(numbers).collect::<Vec<_>>())
    }

    /// Erases every other vector. The caller holds the lock.
    pub fn keep_vectors(&self, keys: &HashSet<Key>) -> Result<()> {
        let old = self.vector_bytes()?;
        let kept = old.chunks_exact(RECORD_BYTES).filter(|record| keys.contains(&record[..KEY_BYTES]));
        let new = kept.collect::<Vec<_>>().concat();
        if new == old { Ok(()) } else { disk::replace(&self.target(VECTORS)?, &new) }
    }
}
