//! The memories' embeddings: records of one size, each a key and its vector in little-endian floats.

use std::collections::HashSet;
use std::fs::File;

use crate::error::{Error, Result};
use crate::model::memory::vector::{DIMENSIONS, KEY_BYTES, Key, Vector, Vectors};
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::{Lock, Store};

const RECORD_BYTES: usize = KEY_BYTES + DIMENSIONS * size_of::<f32>();

pub fn read(store: &Store) -> Result<Vectors> {
    Ok(records(store)?.chunks_exact(RECORD_BYTES).filter_map(parse).collect())
}

fn records(store: &Store) -> Result<Vec<u8>> {
    disk::read_any_size(&store.source(StateFile::Vectors)?)
}

fn parse(record: &[u8]) -> Option<(Key, Vector)> {
    let (key, numbers) = record.split_first_chunk()?;
    let (numbers, _) = numbers.as_chunks();
    let vector = Vector::towards(numbers.iter().copied().map(f32::from_le_bytes).collect())?;
    Some((*key, vector))
}

pub fn add(store: &Store, _lock: &Lock, key: Key, vector: &Vector) -> Result<()> {
    let path = store.target(StateFile::Vectors)?;
    let size = disk::size(&path)?.unwrap_or(0);
    // A writer that was killed may have left part of a record, which would shift all that follow.
    let torn = size % RECORD_BYTES as u64;
    if torn > 0 {
        let cut = File::options().write(true).open(&path).and_then(|file| file.set_len(size - torn));
        cut.map_err(|error| Error::io("write", &path, &error))?;
    }
    let mut record = key.to_vec();
    for number in vector.numbers() {
        record.extend(number.to_le_bytes());
    }
    disk::append(&path, &record)
}

pub fn keep_only(store: &Store, _lock: &Lock, keys: &HashSet<Key>) -> Result<()> {
    let old = records(store)?;
    let mut new = Vec::new();
    for record in old.chunks_exact(RECORD_BYTES) {
        if keys.contains(&record[..KEY_BYTES]) {
            new.extend_from_slice(record);
        }
    }
    if new == old {
        return Ok(());
    }
    disk::replace(&store.target(StateFile::Vectors)?, &new)
}
