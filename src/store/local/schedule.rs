//! When upkeep is due, and the lock that lets only one process do it.

use std::fs::{File, TryLockError};

use crate::error::{Error, Result};
use crate::model::time::Time;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;

#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    store: &'a Store,
}

impl<'a> Schedule<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn due(self) -> Option<Time> {
        self.store.read_state(StateFile::UpkeepDue)
    }

    /// Takes the place of any earlier request.
    pub fn request(self, due: Time) -> Result<()> {
        let _lock = self.store.lock()?;
        self.store.write_state(StateFile::UpkeepDue, &due)
    }

    /// Spares a request that came while the work was being done.
    pub fn finish(self, due: Time) -> Result<()> {
        let _lock = self.store.lock()?;
        if self.due() == Some(due) {
            self.store.remove(StateFile::UpkeepDue)?;
        }
        Ok(())
    }

    /// Whether a process is doing it, or waiting to.
    pub fn is_running(self) -> Result<bool> {
        Ok(self.try_lock()?.is_none())
    }

    /// Nothing while another process has it. The system frees it when its holder ends, however that happens.
    pub fn try_lock(self) -> Result<Option<File>> {
        let path = self.store.lock_path(StateFile::UpkeepLock)?;
        let failure = |error| Error::io("lock", &path, &error);
        let file = disk::open_lock(&path).map_err(failure)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failure(error)),
        }
    }
}
