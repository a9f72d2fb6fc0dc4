//! When upkeep is due, and the lock that lets only one process do it.

use std::fs::{File, TryLockError};

use crate::error::{Error, Result};
use crate::model::time::Time;
use crate::store::Store;
use crate::store::fs::disk;

const DUE: &str = ".state/upkeep-due";

impl Store {
    pub fn upkeep_due(&self) -> Option<Time> {
        self.read_state(DUE)
    }

    /// Takes the place of any earlier request.
    pub fn request_upkeep(&self, due: Time) -> Result<()> {
        let _lock = self.lock()?;
        self.write_state(DUE, &due)
    }

    /// Spares a request that came while the work was being done.
    pub fn finish_upkeep(&self, due: Time) -> Result<()> {
        let _lock = self.lock()?;
        if self.upkeep_due() == Some(due) { disk::remove(&self.target(DUE)?) } else { Ok(()) }
    }

    /// Nothing while another process has it. The system frees it when its holder ends, however that happens.
    pub fn try_upkeep_lock(&self) -> Result<Option<File>> {
        let path = self.lock_file("upkeep-lock")?;
        let failure = |error| Error::io("lock", &path, &error);
        let file = disk::open_lock(&path).map_err(failure)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failure(error)),
        }
    }
}
