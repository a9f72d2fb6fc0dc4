//! The runs of checks for whatever task, and the commands that a person has let run on this machine.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::plan::fingerprint;
use crate::model::task::results::Results;
use crate::store::Store;
use crate::store::local::files::StateFile;

#[derive(Clone, Copy)]
pub struct CheckRecords<'a> {
    store: &'a Store,
}

impl<'a> CheckRecords<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn results(self) -> Results {
        self.store.read_state(StateFile::CheckResults).unwrap_or_default()
    }

    pub fn update_results(self, update: impl FnOnce(&mut Results)) -> Result<()> {
        let _lock = self.store.lock()?;
        let old = self.results();
        let mut new = old.clone();
        update(&mut new);
        if new == old { Ok(()) } else { self.store.write_state(StateFile::CheckResults, &new) }
    }

    pub fn is_allowed(self, command: &str) -> bool {
        self.allowed().contains(&self.permit(command))
    }

    pub fn allow(self, command: &str) -> Result<()> {
        let _lock = self.store.lock()?;
        let mut allowed = self.allowed();
        allowed.insert(self.permit(command));
        self.store.write_state(StateFile::AllowedCommands, &allowed)
    }

    fn allowed(self) -> BTreeSet<String> {
        self.store.read_state(StateFile::AllowedCommands).unwrap_or_default()
    }

    /// Holds for this very `.state/` only, so that a copy from elsewhere allows nothing.
    fn permit(self, command: &str) -> String {
        let made_at = self.store.path(StateFile::Lock).metadata().and_then(|lock| lock.created()).ok();
        fingerprint(format!("{made_at:?} {} {command:?}", self.store.root().display()).as_bytes())
    }
}
