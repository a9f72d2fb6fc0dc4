//! A host's undos that can still be redone. While there is one, every change to a shared file leaves a version.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::time::Time;
use crate::store::format::blob::Blob;
use crate::store::fs::disk;
use crate::store::git::snapshots::HostSnapshot;
use crate::store::local::files::StateFile;
use crate::store::local::versions::{Content, Versions, written_at};
use crate::store::names::STATE;
use crate::store::{Lock, Store};

const LIFETIME: TimeDelta = TimeDelta::days(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenUndo {
    /// Of the moment before it.
    pub snapshot: HostSnapshot,
    pub since: Time,
    /// The files that it took from earlier snapshots.
    pub files: BTreeSet<String>,
}

fn record_of(session: &str) -> String {
    StateFile::OpenUndos.entry_for(session, ".json")
}

#[derive(Clone, Copy)]
pub struct OpenUndos<'a> {
    store: &'a Store,
}

impl<'a> OpenUndos<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn get(self, session: &str) -> Option<OpenUndo> {
        self.store.read_state(record_of(session))
    }

    pub fn keep(self, session: &str, undo: &OpenUndo) -> Result<()> {
        self.store.write_state(record_of(session), undo)
    }

    pub fn is_empty(self) -> bool {
        !self.store.exists(StateFile::OpenUndos)
    }

    pub fn close(self, session: &str) -> Result<()> {
        self.remove(&record_of(session))
    }

    /// A session that is left after an undo would otherwise have versions kept for ever.
    pub fn expire(self, now: Time) -> Result<()> {
        for file in self.store.files_in(StateFile::OpenUndos) {
            if self.store.read_state::<OpenUndo>(&file).is_some_and(|undo| now - undo.since > LIFETIME) {
                self.remove(&file)?;
            }
        }
        Ok(())
    }

    fn remove(self, record: &str) -> Result<()> {
        let _lock = self.store.lock()?;
        self.store.remove(record)?;
        disk::remove_if_empty(&self.store.path(StateFile::OpenUndos));
        if self.is_empty() {
            for file in self.store.files_in(StateFile::Versions) {
                self.store.remove(file)?;
            }
        }
        Ok(())
    }

    /// Keeps what editors, git and agents have written since an undo that is still open.
    pub fn keep_outside_versions(self) -> Result<()> {
        let mut files = self.files_changed_since_undo();
        let lock = self.store.lock()?;
        if self.is_empty() {
            return Ok(());
        }
        files.extend(Versions::files(self.store));
        self.keep_found_versions(&lock, &files)
    }

    fn keep_found_versions(self, lock: &Lock, files: &BTreeSet<String>) -> Result<()> {
        for file in files {
            let mut versions = Versions::read(self.store, file);
            if versions.add_found(self.content(file)?, written_at(self.store, file)) {
                versions.save(self.store, lock)?;
            }
        }
        Ok(())
    }

    /// Leaves only the files as they are now, so that nothing purged stays or comes back.
    pub(in crate::store) fn forget_earlier_versions(self, lock: &Lock) -> Result<()> {
        let mut files = self.files_changed_since_undo();
        files.extend(Versions::files(self.store));
        for file in files {
            let mut versions = Versions::empty(&file);
            versions.add_written(self.content(&file)?);
            versions.save(self.store, lock)?;
        }
        Ok(())
    }

    fn files_changed_since_undo(self) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for record in self.store.files_in(StateFile::OpenUndos) {
            let Some(undo) = self.store.read_state::<OpenUndo>(record) else { continue };
            // git fails on a snapshot that the host has cleared away, from which there is no redo, and on a file that
            // is replaced just then, which brings another look.
            files.extend(undo.snapshot.changed_files(&self.store.root).unwrap_or_default());
        }
        files
    }

    /// Runs Meridian's own write to these files or folders, and keeps their versions.
    ///
    /// `planned` gives a file's new content where that is known, since the host may write again before it is read back.
    pub(in crate::store) fn keeping_versions(
        self,
        lock: &Lock,
        paths: &[&str],
        planned: impl Fn(&str) -> Option<Content>,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if self.is_empty() {
            return write();
        }
        let mut files = self.files_at_or_under(paths);
        self.keep_found_versions(lock, &files)?;
        write()?;
        files.extend(self.files_at_or_under(paths));
        for file in &files {
            let mut versions = Versions::read(self.store, file);
            // The change is made, so a failure from here on must not read as a refusal.
            if let Some(content) = planned(file).or_else(|| self.content(file).ok()) {
                versions.add_written(content);
                versions.save(self.store, lock).ok();
            }
        }
        Ok(())
    }

    fn files_at_or_under(self, paths: &[&str]) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        let mut waiting: Vec<String> = paths.iter().map(|path| (*path).to_owned()).collect();
        while let Some(path) = waiting.pop() {
            let Ok(metadata) = self.store.path(&path).symlink_metadata() else { continue };
            if metadata.is_dir() {
                waiting.extend(self.store.files_in(&path));
            } else if metadata.is_file() && !path.starts_with(STATE) {
                files.insert(path);
            }
        }
        files
    }

    fn content(self, file: &str) -> Result<Content> {
        Ok(self.store.read(file)?.map(Blob::from))
    }
}
