//! Telling that a file has changed without reading it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::{Duration, SystemTime};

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
    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn changed(metadata: &fs::Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

/// When the file last changed, or for one that is gone the nearest folder above it.
pub fn changed_at(path: &Path) -> Option<SystemTime> {
    let metadata = path.ancestors().find_map(|part| fs::symlink_metadata(part).ok())?;
    if cfg!(unix) { changed(&metadata) } else { metadata.modified().ok().max(changed(&metadata)) }
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let Ok(direct) = fs::symlink_metadata(path) else { return Self::default() };
        let is_linked = direct.is_symlink();
        let metadata = if is_linked { fs::metadata(path).unwrap_or(direct) } else { direct };
        Self { size: Some(metadata.len()), modified: metadata.modified().ok(), changed: changed(&metadata), is_linked }
    }

    pub fn is_absent(self) -> bool {
        self.size.is_none()
    }

    /// For a cache. Nothing while a file is so new that its stamp proves nothing, or for a link: reading one gets it watched.
    pub fn key(about: impl Hash, stamps: &[Self]) -> Option<u64> {
        let latest = stamps.iter().filter_map(|stamp| stamp.modified.max(stamp.changed)).max();
        let is_settled = latest.is_none_or(|time| time.elapsed().is_ok_and(|age| age > TICK));
        if !is_settled || stamps.iter().any(|stamp| stamp.is_linked) {
            return None;
        }
        Some(cache_key((about, stamps)))
    }
}

/// Another version may work things out differently, so it gets other keys.
pub fn cache_key(source: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), source).hash(&mut hasher);
    hasher.finish()
}
