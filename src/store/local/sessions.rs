//! What is kept of an agent's session between requests. It can all be made again, so none of it waits for the disk.

use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::local::review_flag::ReviewFlag;

const LIFETIME: Duration = Duration::from_secs(30 * 86_400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionFile {
    State,
    /// The context that the session was last given.
    Block,
}

impl SessionFile {
    pub(in crate::store) fn ending(self) -> &'static str {
        match self {
            Self::State => ".state.json",
            Self::Block => ".block.json",
        }
    }

    fn of(self, session: &str) -> String {
        StateFile::Sessions.entry_for(session, self.ending())
    }
}

#[derive(Clone, Copy)]
pub struct Sessions<'a> {
    store: &'a Store,
}

impl<'a> Sessions<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn read<T: DeserializeOwned>(self, session: &str, file: SessionFile) -> Option<T> {
        self.store.read_state(file.of(session))
    }

    pub fn write(self, session: &str, file: SessionFile, value: &impl Serialize) -> Result<()> {
        self.store.write_state(file.of(session), value)
    }

    pub fn forget(self, session: &str, file: SessionFile) -> Result<()> {
        self.store.remove(file.of(session))
    }

    /// That file of each session, where it was written since `time`.
    pub fn written_since<T: DeserializeOwned>(self, kind: SessionFile, time: SystemTime) -> Vec<T> {
        let mut values = Vec::new();
        for file in self.store.files_in(StateFile::Sessions) {
            if file.ends_with(kind.ending())
                && disk::modified(&self.store.path(&file)) >= Some(time)
                && let Some(value) = self.store.read_state(&file)
            {
                values.push(value);
            }
        }
        values
    }

    /// Removes the files that have long been left alone, and takes their sessions off the review flag.
    pub fn expire(self) -> Result<()> {
        for file in self.store.files_in(StateFile::Sessions) {
            let path = self.store.target(file)?;
            let age = disk::modified(&path).and_then(|time| time.elapsed().ok());
            if age > Some(LIFETIME) {
                disk::remove(&path)?;
            }
        }
        let flag = ReviewFlag::of(self.store);
        for session in flag.sessions() {
            if !self.store.exists(SessionFile::State.of(&session)) {
                flag.remove(&session)?;
            }
        }
        Ok(())
    }
}
