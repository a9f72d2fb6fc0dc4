//! Keeping a cache from one process to the next. One that was made elsewhere is not used: it could say anything.
//!
//! The files are binary and belong to one build of the program, so they are no stored format.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::FixedState;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::model::time;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::local::cache::{Cache, Caches, Pass};
use crate::store::local::files::StateFile;
use crate::store::names::{IGNORE, STATE};

/// Fewer than this are worked out again sooner than the file is written.
pub const WORTH_SAVING: usize = 48;

/// What a cache's values depend on, beside the files: this program, and the zone that times without one are read in.
static READER: LazyLock<u64> = LazyLock::new(|| {
    let program = std::env::current_exe().map(|path| Stamp::of(&path)).unwrap_or_default();
    cache_key((program, ["2026-01-01", "2026-07-01"].map(time::parse)))
});

pub fn walk_cache<V: Serialize + DeserializeOwned, T>(
    store: &Store,
    choose: impl Fn(&Caches) -> &Cache<V>,
    walk: impl FnOnce(&mut Pass<V>) -> T,
) -> T {
    let cache = choose(&store.caches);
    let mut known = cache.known();
    let mut pass = Pass::after(known.take().or_else(|| read(store, cache.name)).unwrap_or_default());
    let outcome = walk(&mut pass);
    if pass.misses >= WORTH_SAVING {
        // A read-only folder does without.
        write(store, cache.name, &pass.new).ok();
    }
    *known = Some(pass.new);
    outcome
}

pub fn read<V: DeserializeOwned>(store: &Store, name: &str) -> Option<V> {
    let bytes = store.read(StateFile::Caches.entry(name)).ok()??;
    let (body, seal) = bytes.split_last_chunk()?;
    if Some(u64::from_le_bytes(*seal)) != seal_of(store, body) {
        return None;
    }
    postcard::from_bytes(body).ok()
}

pub fn write(store: &Store, name: &str, value: &impl Serialize) -> Result<()> {
    store.create_state()?;
    let Ok(mut bytes) = postcard::to_allocvec(value) else { return Ok(()) };
    let Some(seal) = seal_of(store, &bytes) else { return Ok(()) };
    bytes.extend(seal.to_le_bytes());
    disk::replace_quickly(&store.target(StateFile::Caches.entry(name))?, &bytes)
}

/// It holds only for these bytes in this very `.state/`, and so for no copy, archive or damaged file.
fn seal_of(store: &Store, body: &[u8]) -> Option<u64> {
    let ignore = store.source(STATE).ok()?.join(IGNORE);
    let stamp = Stamp::of(&ignore);
    if stamp.is_absent() || ignore.is_symlink() {
        return None;
    }
    Some(FixedState::with_seed(cache_key((stamp, *READER))).hash_one(body))
}
