//! How the memories have been used on this machine.

use crate::error::Result;
use crate::model::memory::usage::Usage;
use crate::store::Store;
use crate::store::local::files::StateFile;

pub fn read(store: &Store) -> Usage {
    store.read_state(StateFile::Usage).unwrap_or_default()
}

pub fn update(store: &Store, change: impl FnOnce(&mut Usage)) -> Result<()> {
    let _lock = store.lock()?;
    let mut usage = read(store);
    change(&mut usage);
    store.write_state(StateFile::Usage, &usage)
}
