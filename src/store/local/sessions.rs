//! What is kept of an agent's session between requests. It can all be made again, so none of it waits for the disk.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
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
    /// What passes from one hook to the next, in a host that starts a process for each.
    Run,
    /// When a person went from it to another session, unless they have come back.
    Left,
}

impl SessionFile {
    pub(in crate::store) fn ending(self) -> &'static str {
        match self {
            Self::State => ".state.json",
            Self::Block => ".block.json",
            Self::Run => ".run.json",
            Self::Left => ".left.json",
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

    /// Waits for it. A host runs the hooks of one session's calls side by side.
    pub fn lock(self, session: &str) -> Result<File> {
        self.store.create_state()?;
        let folder = self.store.target(StateFile::SessionLocks)?;
        let path = self.store.target(StateFile::SessionLocks.entry_for(session, ""))?;
        let failure = |error| Error::io("lock", &path, &error);
        fs::create_dir_all(folder).map_err(failure)?;
        let file = disk::open_lock(&path).map_err(failure)?;
        file.lock().map_err(failure)?;
        Ok(file)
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
        for lock in self.store.list(StateFile::SessionLocks) {
            let file = StateFile::SessionLocks.entry(&lock.name);
            let age = disk::modified(&self.store.path(&file)).and_then(|time| time.elapsed().ok());
            if age > Some(LIFETIME) && !self.store.exists(SessionFile::Run.of(&lock.name)) {
                self.store.remove(file)?;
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
