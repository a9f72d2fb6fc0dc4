//! Telling that a file has changed without reading it.

use std::fs;
use std::hash::Hash;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::store::Store;
use crate::store::local::cache::key_of;

/// The coarsest clock of a common file system. Within it, a second write can leave the same stamp.
const TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Stamp {
    size: Option<u64>,
    modified: Option<SystemTime>,
    /// On Unix, no program can set this one back.
    changed: Option<SystemTime>,
    is_linked: bool,
}

#[cfg(unix)]
fn changed(metadata: &fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH
        .checked_add(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn changed(metadata: &fs::Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let Ok(direct) = fs::symlink_metadata(path) else { return Self::default() };
        let is_linked = direct.is_symlink();
        let own = if is_linked { fs::metadata(path).unwrap_or(direct) } else { direct };
        Self { size: Some(own.len()), modified: own.modified().ok(), changed: changed(&own), is_linked }
    }

    pub fn is_absent(self) -> bool {
        self.size.is_none()
    }

    /// For a cache. Nothing while a file is so new that its stamp proves nothing, or for a link: reading one gets it watched.
    pub fn key(about: impl Hash, stamps: &[Self]) -> Option<u64> {
        let latest = stamps.iter().filter_map(|stamp| stamp.modified.max(stamp.changed)).max();
        let is_settled = latest.is_none_or(|time| time.elapsed().is_ok_and(|age| age > TICK));
        (is_settled && !stamps.iter().any(|stamp| stamp.is_linked)).then(|| key_of((about, stamps)))
    }
}

impl Store {
    fn stamps(&self, files: &[impl AsRef<str>]) -> Vec<Stamp> {
        files.iter().map(|file| Stamp::of(&self.path(file.as_ref()))).collect()
    }

    /// Changes whenever one of the files does.
    pub fn stamp(&self, files: &[&str]) -> u64 {
        key_of(self.stamps(files))
    }

    /// See [`Stamp::key`].
    pub fn settled_stamp(&self, about: impl Hash, files: &[impl AsRef<str>]) -> Option<u64> {
        Stamp::key(about, &self.stamps(files))
    }
}
