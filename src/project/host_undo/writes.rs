//! Putting back what a host's undo or redo wrote over in `.meridian/`.
//!
//! The host writes whole files from a snapshot, whoever changed them since, and says so afterwards. A first undo comes
//! with a snapshot of what it wrote over; for a redo or a further undo, [`Versions`] has it.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::merge::replay::replay;
use crate::merge::three::Side;
use crate::store::Store;
use crate::store::format::blob::Blob;
use crate::store::git::snapshots::HostSnapshot;
use crate::store::local::backups::Backup;
use crate::store::local::open_undos::OpenUndo;
use crate::store::local::versions::{Content, Versions, written_at};
use crate::store::names::STATE;
use crate::store::transaction::Transaction;

pub(super) struct HostWrites<'a> {
    pub undo: &'a OpenUndo,
    /// The files that an undo took from earlier snapshots.
    pub restored: &'a BTreeMap<String, HostSnapshot>,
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
        let backup = Backup::new(store, tx.now);
        for file in files {
            if file.starts_with(STATE) || store.path(&file).is_symlink() {
                continue;
            }
            let current = tx.read(&file)?.map(Blob::from);
            let before_undo = self.undo.snapshot.read(store.root(), &file)?;
            let Some(mut versions) = self.overwritten(store, &file, current, &before_undo)? else { continue };
            let content = replay(&versions, &before_undo, Side::Ours);
            if content != replay(&versions, &before_undo, Side::Theirs) {
                backup.copy(&file)?;
            }
            tx.write(&file, content.as_deref().map(<[u8]>::to_vec))?;
            versions.add_put_back(content);
            settled.push(versions);
        }
        tx.commit()?;
        for versions in settled {
            versions.save(store, tx.lock())?;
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
        let mut hosts_contents = Vec::new();
        if let Some(earlier) = self.restored.get(file) {
            hosts_contents.push(earlier.read(store.root(), file)?);
        }
        if self.is_first_undo {
            let mut versions = Versions::from_host(file, hosts_contents.pop().flatten());
            versions.add_found(current, written_at(store, file));
            return Ok(Some(versions));
        }
        // The host removes a file that the snapshot lacks only if an undo had brought that file back.
        if before_undo.is_some() || self.undo.files.contains(file) {
            hosts_contents.push(before_undo.clone());
        }
        let mut versions = Versions::read(store, file);
        versions.add_found(current, written_at(store, file));
        Ok(if versions.recognise_host(&hosts_contents) { Some(versions) } else { None })
    }
}
