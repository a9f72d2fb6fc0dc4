//! The inbox items that a person has put off. Only a transaction writes them, so that it can be undone.

use std::collections::BTreeMap;

use crate::model::time::Time;
use crate::store::Store;
use crate::store::local::files::StateFile;

/// Until when each item is put off, by its key.
pub type Later = BTreeMap<String, Time>;

/// Those whose time has not come.
pub fn read(store: &Store, now: Time) -> Later {
    let mut later: Later = store.read_state(StateFile::Later).unwrap_or_default();
    later.retain(|_, until| *until > now);
    later
}
