//! The file of claims and the queue. It lies in the git folder that all worktrees share, or outside git in `.state/`.
//!
//! Its lock may be taken under the project's, never the other way round.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::id::TaskId;
use crate::model::plan::fingerprint;
use crate::model::roster::Roster;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::local::operation::Renumbering;

pub const SHARED_FOLDER: &str = "meridian";

/// Each project of a monorepo has its own.
fn in_repository(store: &Store) -> Option<PathBuf> {
    let repository = store.git().repository().filter(|repository| repository.has_head())?;
    let place = store.root().strip_prefix(&repository.top).unwrap_or(Path::new(""));
    let name = if place.as_os_str().is_empty() {
        "roster.json".to_owned()
    } else {
        format!("roster-{:.12}.json", fingerprint(place.as_os_str().as_encoded_bytes()))
    };
    Some(repository.common.join(SHARED_FOLDER).join(name))
}

fn path(store: &Store) -> Result<PathBuf> {
    in_repository(store).map_or_else(|| store.target(StateFile::Roster), Ok)
}

/// One that cannot be read counts as empty.
pub fn read(store: &Store) -> Roster {
    let content = path(store).and_then(|path| disk::read(&path)).ok().flatten();
    content.and_then(|content| serde_json::from_slice(&content).ok()).unwrap_or_default()
}

/// The claims and queued tasks of this worktree take their new ids. Another's mean whatever has the old one there.
pub(super) fn follow(store: &Store, renumberings: &[Renumbering]) -> Result<()> {
    if read(store) == Roster::default() {
        return Ok(());
    }
    let mut locked = LockedRoster::open(store)?;
    let Roster { claims, queue, plans: _, nudges: _ } = &mut locked.roster;
    for Renumbering { old, new } in renumberings.iter().rev() {
        if claims.get(old.as_str()).is_some_and(|claim| claim.worktree.root == store.root())
            && let Some(claim) = claims.remove(old.as_str())
        {
            claims.insert(TaskId::new(new), claim);
        }
        for entry in queue.entries.iter_mut().filter(|entry| entry.task == old.as_str() && entry.home == store.root()) {
            entry.task = TaskId::new(new);
        }
    }
    locked.save()
}

pub struct LockedRoster {
    pub roster: Roster,
    stored: Roster,
    path: PathBuf,
    _lock: File,
}

impl LockedRoster {
    /// Waits for the lock.
    pub fn open(store: &Store) -> Result<Self> {
        let lock_path = match in_repository(store) {
            Some(path) => path.with_extension("lock"),
            None => store.lock_path(StateFile::RosterLock)?,
        };
        let failure = |error| Error::io("lock", &lock_path, &error);
        fs::create_dir_all(lock_path.parent().unwrap_or(&lock_path)).map_err(failure)?;
        let lock = disk::open_lock(&lock_path).map_err(failure)?;
        lock.lock().map_err(failure)?;
        let roster = read(store);
        Ok(Self { stored: roster.clone(), roster, path: path(store)?, _lock: lock })
    }

    /// Every bridge and dashboard looks again after a write, so an unchanged roster is not written.
    pub fn save(&self) -> Result<()> {
        if self.roster == self.stored {
            return Ok(());
        }
        let content =
            serde_json::to_vec(&self.roster).map_err(|error| Error::new(format!("cannot save the queue: {error}")))?;
        disk::replace(&self.path, &content)
    }
}
