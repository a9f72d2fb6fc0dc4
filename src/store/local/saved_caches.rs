//! Keeping a cache from one process to the next. One that was made elsewhere is not used: it could say anything.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::Store;
use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::local::cache::{Cache, Caches, Pass};
use crate::store::local::files::StateFile;
use crate::store::names::{IGNORE, STATE};

/// Fewer than this are worked out again sooner than the file is written.
const WORTH_SAVING: usize = 48;

pub fn walk_cache<V: Serialize + DeserializeOwned, T>(
    store: &Store,
    choose: impl Fn(&Caches) -> &Cache<V>,
    walk: impl FnOnce(&mut Pass<V>) -> T,
) -> T {
    let cache = choose(&store.caches);
    let file = StateFile::Caches.entry(&format!("{}.json", cache.name));
    let mut known = cache.known();
    let mut pass = Pass::after(known.take().or_else(|| read_saved(store, &file)).unwrap_or_default());
    let outcome = walk(&mut pass);
    // A read-only folder does without.
    if pass.misses >= WORTH_SAVING && store.create_state().is_ok() {
        store.write_state(&file, &(folder_identity(store), &pass.new)).ok();
    }
    *known = Some(pass.new);
    outcome
}

fn read_saved<V: DeserializeOwned>(store: &Store, file: &str) -> Option<HashMap<u64, V>> {
    let (made_in, values): (u64, _) = store.read_state(file)?;
    if Some(made_in) == folder_identity(store) { Some(values) } else { None }
}

/// A number that holds only for this very `.state/`, and so for no copy or archive of it.
fn folder_identity(store: &Store) -> Option<u64> {
    let ignore = store.source(STATE).ok()?.join(IGNORE);
    let stamp = Stamp::of(&ignore);
    if stamp.is_absent() || ignore.is_symlink() {
        return None;
    }
    Some(cache_key(stamp))
}
