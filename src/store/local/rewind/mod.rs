//! Keeping `.meridian/` out of a host's undo and redo.
//!
//! OpenCode's `/undo` writes whole files from a snapshot, whoever changed them since, and says so afterwards. This puts
//! back what it wrote over. A first undo comes with a snapshot of that; for a redo or a further undo, [`Versions`] has it.

mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::merge::Side;
use crate::model::time::Time;
use crate::store::fs::disk;
use crate::store::git::snapshots::Snapshot;
use crate::store::local::file_stem;
pub use crate::store::local::rewind::versions::Content;
use crate::store::local::rewind::versions::{VERSIONS, Versions};
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Blob;
use crate::store::{STATE, Store};

const OPEN_UNDOS: &str = ".state/rewind/sessions";
const LIFETIME: TimeDelta = TimeDelta::days(30);

/// An undo that can still be redone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenUndo {
    /// Of the moment before it.
    pub snapshot: Snapshot,
    pub since: Time,
    /// The files that it took from earlier snapshots.
    pub files: BTreeSet<String>,
}

fn record_of(session: &str) -> String {
    format!("{OPEN_UNDOS}/{}.json", file_stem(session))
}

impl Store {
    pub fn open_undo(&self, session: &str) -> Option<OpenUndo> {
        self.read_state(&record_of(session))
    }

    pub fn keep_open_undo(&self, session: &str, undo: &OpenUndo) -> Result<()> {
        self.write_state(&record_of(session), undo)
    }

    pub fn has_open_undos(&self) -> bool {
        self.exists(OPEN_UNDOS)
    }

    /// With the file that holds each.
    fn open_undos(&self) -> Vec<(String, OpenUndo)> {
        let mut undos = Vec::new();
        for (name, _) in disk::list(&self.path(OPEN_UNDOS)) {
            let file = format!("{OPEN_UNDOS}/{name}");
            if let Some(undo) = self.read_state(&file) {
                undos.push((file, undo));
            }
        }
        undos
    }

    pub fn close_undo(&self, session: &str) -> Result<()> {
        self.remove_open_undo(&record_of(session))
    }

    /// A session that is left after an undo would otherwise have versions kept for ever.
    pub fn expire_open_undos(&self, now: Time) -> Result<()> {
        for (file, undo) in self.open_undos() {
            if now - undo.since > LIFETIME {
                self.remove_open_undo(&file)?;
            }
        }
        Ok(())
    }

    fn remove_open_undo(&self, file: &str) -> Result<()> {
        let _lock = self.lock()?;
        disk::remove(&self.target(file)?)?;
        disk::remove_if_empty(&self.path(OPEN_UNDOS));
        if self.has_open_undos() {
            return Ok(());
        }
        for (name, _) in disk::list(&self.path(VERSIONS)) {
            disk::remove(&self.target(&format!("{VERSIONS}/{name}"))?)?;
        }
        Ok(())
    }

    /// Keeps what editors, git and agents have written since an undo that is still open.
    pub fn keep_outside_versions(&self) -> Result<()> {
        let mut files = self.files_changed_since_undo();
        let _lock = self.lock()?;
        if !self.has_open_undos() {
            return Ok(());
        }
        files.extend(Versions::files(self));
        for file in files {
            let mut versions = Versions::read(self, &file);
            if versions.add_found(self.content(&file)?, self.written_at(&file)) {
                versions.save(self)?;
            }
        }
        Ok(())
    }

    /// Leaves only the files as they are now, so that nothing purged stays or comes back. The caller holds the lock.
    pub fn forget_earlier_versions(&self) -> Result<()> {
        for file in self.files_changed_since_undo().into_iter().chain(Versions::files(self)) {
            let mut versions = Versions::empty(&file);
            versions.add_written(self.content(&file)?);
            versions.save(self)?;
        }
        Ok(())
    }

    fn files_changed_since_undo(&self) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for (_, undo) in self.open_undos() {
            // git fails on a snapshot that the host has cleared away, from which there is no redo, and on a file that
            // is replaced just then, which brings another look.
            files.extend(undo.snapshot.changed_files(self).unwrap_or_default());
        }
        files
    }

    /// Runs Meridian's own write to these files or folders, and keeps their versions. The caller holds the lock.
    ///
    /// `planned` gives a file's new content where that is known, since the host may write again before it is read back.
    pub fn keeping_versions(
        &self,
        paths: &[&str],
        planned: impl Fn(&str) -> Option<Content>,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if !self.has_open_undos() {
            return write();
        }
        let mut files = self.files_at_or_under(paths);
        for file in &files {
            let mut versions = Versions::read(self, file);
            if versions.add_found(self.content(file)?, self.written_at(file)) {
                versions.save(self)?;
            }
        }
        write()?;
        files.extend(self.files_at_or_under(paths));
        for file in &files {
            let mut versions = Versions::read(self, file);
            // The change is made, so a failure from here on must not read as a refusal.
            if let Some(content) = planned(file).or_else(|| self.content(file).ok()) {
                versions.add_written(content);
                versions.save(self).ok();
            }
        }
        Ok(())
    }

    fn files_at_or_under(&self, paths: &[&str]) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        let mut waiting: Vec<String> = paths.iter().map(|path| (*path).to_owned()).collect();
        while let Some(path) = waiting.pop() {
            let Ok(metadata) = self.path(&path).symlink_metadata() else { continue };
            if metadata.is_dir() {
                waiting.extend(disk::list(&self.path(&path)).into_iter().map(|(name, _)| format!("{path}/{name}")));
            } else if metadata.is_file() && !path.starts_with(STATE) {
                files.insert(path);
            }
        }
        files
    }

    fn content(&self, file: &str) -> Result<Content> {
        Ok(self.read(file)?.map(Blob::from))
    }

    fn written_at(&self, file: &str) -> SystemTime {
        self.path(file).metadata().and_then(|metadata| metadata.modified()).unwrap_or_else(|_| SystemTime::now())
    }
}

/// What a host's undo or redo wrote.
pub struct HostWrites<'a> {
    pub undo: &'a OpenUndo,
    /// The files that an undo took from earlier snapshots.
    pub restored: &'a BTreeMap<String, Snapshot>,
    /// Otherwise the host began by writing the snapshot from before the first undo.
    pub is_first_undo: bool,
}

impl HostWrites<'_> {
    /// Takes them back, and commits. What another writer has changed since the host wrote stays changed.
    pub fn take_back(&self, tx: &mut Transaction<'_>) -> Result<()> {
        let store = tx.store;
        let mut files: BTreeSet<String> = self.restored.keys().cloned().collect();
        if !self.is_first_undo {
            files.extend(Versions::files(store));
        }
        let mut settled = Vec::new();
        let backups = store.new_backup_folder(tx.now);
        for file in files {
            if file.starts_with(STATE) || store.path(&file).is_symlink() {
                continue;
            }
            let current = tx.read(&file)?.map(Blob::from);
            let before_undo = self.undo.snapshot.read(store, &file)?;
            let Some(mut versions) = self.overwritten(store, &file, current, &before_undo)? else { continue };
            let content = versions.replay(&before_undo, Side::Ours);
            if content != versions.replay(&before_undo, Side::Theirs) {
                store.back_up(&backups, [file.as_str()])?;
            }
            tx.write(&file, content.as_deref().map(<[u8]>::to_vec), false)?;
            versions.add_put_back(content);
            settled.push(versions);
        }
        tx.commit()?;
        for versions in settled {
            versions.save(store)?;
        }
        Ok(())
    }

    /// The file's versions up to `current`, if the host wrote one of them.
    fn overwritten(
        &self,
        store: &Store,
        file: &str,
        current: Content,
        before_undo: &Content,
    ) -> Result<Option<Versions>> {
        let restored = self.restored.get(file).map(|earlier| earlier.read(store, file)).transpose()?;
        if self.is_first_undo {
            let mut versions = Versions::from_host(file, restored.flatten());
            versions.add_found(current, store.written_at(file));
            return Ok(Some(versions));
        }
        let mut hosts_contents = Vec::from_iter(restored);
        // The host removes a file that the snapshot lacks only if an undo had brought that file back.
        if before_undo.is_some() || self.undo.files.contains(file) {
            hosts_contents.push(before_undo.clone());
        }
        let mut versions = Versions::read(store, file);
        versions.add_found(current, store.written_at(file));
        Ok(versions.recognise_host(&hosts_contents).then_some(versions))
    }
}
