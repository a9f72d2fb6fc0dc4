//! Copies of the files that a repair or an installation is about to replace.

use crate::error::Result;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::names::{FOLDER, STATE};

/// One folder of copies. It is made with the first.
pub struct Backup<'a> {
    store: &'a Store,
    folder: String,
}

impl<'a> Backup<'a> {
    pub fn new(store: &'a Store, now: Time) -> Self {
        let stem = StateFile::Backups.entry(&now.format("%Y%m%d-%H%M%S").to_string());
        Self { store, folder: unused_name(store, &stem, "") }
    }

    /// From the project's root.
    pub fn location(&self) -> String {
        format!("{FOLDER}/{}", self.folder)
    }

    /// Keeps only the first copy of a file.
    pub fn copy(&self, file: &str) -> Result<()> {
        let copy = format!("{}/{file}", self.folder);
        if file.starts_with(STATE) || self.store.exists(&copy) {
            return Ok(());
        }
        match self.store.read(file)? {
            Some(content) => disk::replace(&self.store.target(&copy)?, &content),
            None => Ok(()),
        }
    }

    /// Of a file that is named from the project's root.
    pub fn copy_from_root(&self, file: &str) -> Result<()> {
        let content = disk::read(&self.store.root.join(file))?.unwrap_or_default();
        disk::replace(&self.store.target(format!("{}/{file}", self.folder))?, &content)
    }

    /// Moves in a file that is named from the project's root.
    pub fn take(&self, file: &str) -> Result<()> {
        disk::rename(&self.store.root.join(file), &self.store.target(format!("{}/{file}", self.folder))?)
    }
}

/// `stem` and `ending`, with a number between them if that name is taken.
pub(super) fn unused_name(store: &Store, stem: &str, ending: &str) -> String {
    let mut name = format!("{stem}{ending}");
    let mut number: u64 = 1;
    while store.exists(&name) {
        number += 1;
        name = format!("{stem}-{number}{ending}");
    }
    name
}
