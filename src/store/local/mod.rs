//! `.state/`: what belongs to this machine only. The lock, backups and drafts.

pub mod authorship;
pub mod cache;
mod foreign;
pub mod journal;
pub mod live;
pub mod marks;
pub mod proposals;
pub mod rewind;
pub mod schedule;
pub mod sessions;
pub mod usage;
pub mod vectors;

use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::plan::fingerprint;
use crate::model::time::Time;
use crate::store::fs::disk;
use crate::store::fs::stamp::Stamp;
use crate::store::local::cache::key_of;
use crate::store::{FOLDER, STATE, Store};

pub const BACKUPS: &str = ".state/backups";
pub const DRAFTS: &str = ".state/drafts";
const DRAFTS_TOLD: &str = ".state/drafts-told";

/// What a task's or a session's files are called, whatever its id holds.
pub fn file_stem(id: &str) -> String {
    if id::is_file_name(id) { id.to_owned() } else { fingerprint(id.as_bytes()) }
}

impl Store {
    pub fn create_state(&self) -> Result<()> {
        let state = self.target(STATE)?;
        fs::create_dir_all(&state).map_err(|error| Error::io("create", &state, &error))?;
        let ignore = state.join(".gitignore");
        if ignore.symlink_metadata().is_err() {
            disk::replace(&ignore, b"*\n")?;
        }
        Ok(())
    }

    /// A number that holds only for this very folder, and so for no copy or archive of it.
    pub fn state_identity(&self) -> Option<u64> {
        let ignore = self.source(STATE).ok()?.join(".gitignore");
        let stamp = Stamp::of(&ignore);
        (!stamp.is_absent() && !ignore.is_symlink()).then(|| key_of(stamp))
    }

    pub fn read_state<T: DeserializeOwned>(&self, file: &str) -> Option<T> {
        serde_json::from_slice(&self.read(file).ok()??).ok()
    }

    pub fn write_state(&self, file: &str, value: &impl Serialize) -> Result<()> {
        self.create_state()?;
        disk::replace_quickly(&self.target(file)?, &serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn lock_file(&self, name: &str) -> Result<PathBuf> {
        self.create_state().and_then(|()| self.source(&format!("{STATE}/{name}")))
    }

    /// Waits for the project's one lock. The system releases it with the file, also when its holder is killed.
    pub fn lock(&self) -> Result<File> {
        let path = self.lock_file("lock")?;
        let file = disk::open_lock(&path);
        file.and_then(|file| file.lock().map(|()| file)).map_err(|error| Error::io("lock", &path, &error))
    }

    pub fn new_backup_folder(&self, now: Time) -> String {
        self.unused(|suffix| format!("{BACKUPS}/{}{suffix}", now.format("%Y%m%d-%H%M%S")))
    }

    /// Copies files to a backup folder, which keeps the first copy of each.
    pub fn back_up<'a>(&self, folder: &str, files: impl IntoIterator<Item = &'a str>) -> Result<()> {
        for file in
            files.into_iter().filter(|file| !file.starts_with(STATE) && !self.exists(&format!("{folder}/{file}")))
        {
            if let Some(content) = self.read(file)? {
                disk::replace(&self.target(&format!("{folder}/{file}"))?, &content)?;
            }
        }
        Ok(())
    }

    /// A copy to edit. It outlives a crash, and never overwrites an earlier one.
    pub fn write_draft(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        self.create_state()?;
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
        let path = self.target(&self.unused(|suffix| format!("{DRAFTS}/{stem}{suffix}.{extension}")))?;
        disk::replace(&path, content).map(|()| path)
    }

    /// The drafts that have been written since the last call, from the project's root.
    pub fn newly_left_drafts(&self) -> Vec<String> {
        let told: Option<SystemTime> = self.read_state(DRAFTS_TOLD);
        let dated = disk::list(&self.path(DRAFTS)).into_iter().filter_map(|(name, _)| {
            let file = format!("{DRAFTS}/{name}");
            Some((self.path(&file).metadata().ok()?.modified().ok()?, format!("{FOLDER}/{file}")))
        });
        let (times, files): (Vec<_>, Vec<_>) = dated.filter(|(time, _)| Some(*time) > told).unzip();
        if let Some(latest) = times.iter().max() {
            // A read-only folder names them again.
            self.write_state(DRAFTS_TOLD, latest).ok();
        }
        files
    }

    /// A draft's path as a person would type it from the project's root.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    fn unused(&self, name: impl Fn(&str) -> String) -> String {
        let numbered = (2..).map(|number: u64| name(&format!("-{number}")));
        std::iter::once(name("")).chain(numbered).find(|file| !self.exists(file)).unwrap_or_default()
    }
}
