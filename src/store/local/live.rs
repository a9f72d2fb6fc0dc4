//! Which bridges are alive. Each holds a lock on a file, which the system frees however the process ends.
//!
//! The file names the project's root, since bridges in several worktrees can share one `.state/`.

use std::fs;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveBridge {
    pub name: String,
    pub since: SystemTime,
    /// The project's, in the worktree that it serves.
    pub root: PathBuf,
}

struct Sign {
    bridge: LiveBridge,
    is_locked: bool,
}

#[derive(Clone, Copy)]
pub struct Bridges<'a> {
    store: &'a Store,
}

impl<'a> Bridges<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Also clears away the signs of bridges that were killed.
    pub fn give_sign_of_life(self, name: &str) -> Result<SignOfLife> {
        self.store.create_state()?;
        for Sign { bridge, is_locked } in self.signs() {
            if !is_locked && bridge.since.elapsed().is_ok_and(|age| age > SETTLED) {
                self.store.remove(StateFile::LiveBridges.entry(&bridge.name))?;
            }
        }
        let folder = self.store.target(StateFile::LiveBridges)?;
        let path = self.store.target(StateFile::LiveBridges.entry(name))?;
        let failure = |error| Error::io("lock", &path, &error);
        fs::create_dir_all(folder).map_err(failure)?;
        let mut file = File::create(&path).map_err(failure)?;
        file.write_all(self.store.root().to_str().unwrap_or_default().as_bytes()).map_err(failure)?;
        file.lock().map_err(failure)?;
        Ok(SignOfLife { path, _lock: file })
    }

    /// Gives the sign unless it is there, and says whether it was not: at first, and once `git clean` has removed it.
    pub fn renew_sign_of_life(self, name: &str, sign: &mut Option<SignOfLife>) -> bool {
        if sign.as_ref().is_some_and(SignOfLife::is_visible) {
            return false;
        }
        // Dropping the old one removes the file of that name, so it has to go first.
        *sign = None;
        *sign = self.give_sign_of_life(name).ok();
        true
    }

    pub fn is_live(self, name: &str) -> bool {
        self.read_sign(name.to_owned()).is_some_and(|sign| sign.is_locked)
    }

    /// For a run that another process gives the sign for.
    pub fn end(self, name: &str) -> Result<()> {
        self.store.remove(StateFile::LiveBridges.entry(name))
    }

    pub fn live(self) -> Vec<LiveBridge> {
        self.signs().filter(|sign| sign.is_locked).map(|sign| sign.bridge).collect()
    }

    fn signs(self) -> impl Iterator<Item = Sign> {
        self.store.list(StateFile::LiveBridges).into_iter().filter_map(move |entry| self.read_sign(entry.name))
    }

    fn read_sign(self, name: String) -> Option<Sign> {
        let path = self.store.source(StateFile::LiveBridges.entry(&name)).ok()?;
        let mut file = File::open(path).ok()?;
        let since = file.metadata().ok()?.modified().ok()?;
        let is_locked = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let mut named = String::new();
        file.read_to_string(&mut named).ok();
        let root = if named.is_empty() { self.store.root().to_owned() } else { named.into() };
        Some(Sign { bridge: LiveBridge { name, since, root }, is_locked })
    }
}
