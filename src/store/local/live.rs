//! Which bridges are alive. Each holds a lock on a file, which the system frees however the process ends.

use std::fs;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::fs::disk;

pub const LIVE: &str = ".state/live";
/// A younger file may belong to a bridge that is about to lock it.
const SETTLED: Duration = Duration::from_secs(60);

/// Shows that a bridge is alive, until it is dropped.
pub struct SignOfLife {
    path: PathBuf,
    _lock: File,
}

impl SignOfLife {
    /// `git clean` takes `.state/` away with it.
    pub fn is_visible(&self) -> bool {
        self.path.exists()
    }
}

impl Drop for SignOfLife {
    fn drop(&mut self) {
        disk::remove(&self.path).ok();
    }
}

fn is_locked(file: &File) -> bool {
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
}

impl Store {
    /// Also clears away the signs of bridges that were killed.
    pub fn give_sign_of_life(&self, bridge: &str) -> Result<SignOfLife> {
        self.create_state()?;
        for (name, since, is_alive) in self.bridges() {
            if !is_alive && since.elapsed().is_ok_and(|age| age > SETTLED) {
                disk::remove(&self.target(&format!("{LIVE}/{name}"))?)?;
            }
        }
        let (folder, path) = (self.target(LIVE)?, self.target(&format!("{LIVE}/{bridge}"))?);
        let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        let lock =
            file.and_then(|file| file.lock().map(|()| file)).map_err(|error| Error::io("lock", &path, &error))?;
        Ok(SignOfLife { path, _lock: lock })
    }

    /// Each one's name, and when it began.
    pub fn live_bridges(&self) -> Vec<(String, SystemTime)> {
        self.bridges().filter(|(.., is_alive)| *is_alive).map(|(name, since, _)| (name, since)).collect()
    }

    fn bridges(&self) -> impl Iterator<Item = (String, SystemTime, bool)> {
        disk::list(&self.path(LIVE)).into_iter().filter_map(|(name, _)| {
            let file = File::open(self.source(&format!("{LIVE}/{name}")).ok()?).ok()?;
            Some((name, file.metadata().ok()?.modified().ok()?, is_locked(&file)))
        })
    }
}
