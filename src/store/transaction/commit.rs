//! Writing a transaction so that a failure or a crash at any point loses nothing.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::Transaction;
use crate::{
    error::{Error, ErrorKind, Result},
    store::{
        FOLDER, MEMORY, STATE,
        disk::{self, Replacement},
    },
};

enum Write {
    Replace(Replacement),
    /// People follow `memory.jsonl` with `tail -f`, which a rename would cut off.
    Append(Vec<u8>),
    Remove,
}

impl Transaction<'_> {
    /// Keeps the lock, so that the caller can record the operation before another one starts, or go on with it.
    pub fn commit(&mut self) -> Result<()> {
        self.stage_lists()?;
        let folders = self.order.iter().flat_map(|file| Path::new(file).ancestors().skip(1));
        let new_folders: Vec<PathBuf> =
            folders.map(|folder| self.store.folder.join(folder)).filter(|folder| !folder.exists()).collect();
        let shared =
            self.order.iter().filter(|file| !file.starts_with(STATE)).filter_map(|file| Path::new(file).parent());
        shared.collect::<BTreeSet<_>>().into_iter().for_each(|folder| disk::sweep(&self.store.folder.join(folder)));
        // An empty folder that a refused change left behind would show as a task.
        self.write_all().inspect_err(|_| new_folders.iter().for_each(|folder| disk::remove_if_empty(folder)))?;
        self.files.values_mut().for_each(|staged| staged.original.clone_from(&staged.content));
        (self.records, self.moves) = Default::default();
        self.committed = (self.changes.len(), self.order.len());
        if self.proposals.is_empty() { Ok(()) } else { self.store.suggest(std::mem::take(&mut self.proposals)) }
    }

    /// Drops what has been staged since the last commit.
    pub fn abandon(&mut self) {
        self.changes.truncate(self.committed.0);
        self.order.truncate(self.committed.1);
        self.files.values_mut().for_each(|staged| staged.content.clone_from(&staged.original));
        (self.lists, self.records, self.moves, self.proposals) = Default::default();
    }

    fn write_all(&self) -> Result<()> {
        let mut writes: Vec<(&str, PathBuf, Write)> = Vec::new();
        for file in &self.order {
            let (path, staged) = (self.store.target(file)?, &self.files[file]);
            let write = match (&staged.original, &staged.content) {
                (old, new) if old == new => continue,
                (Some(old), Some(new)) if file == MEMORY && new.starts_with(old) => {
                    disk::check_writable(&path)?;
                    Write::Append(new[old.len()..].to_vec())
                }
                (_, Some(new)) => Write::Replace(Replacement::prepare(&path, new)?),
                (_, None) => disk::check_writable(&path).map(|()| Write::Remove)?,
            };
            writes.push((file, path, write));
        }
        let resolve = |(from, to): &(String, String)| Ok((self.store.path(from), self.store.target(to)?));
        let moves: Vec<(PathBuf, PathBuf)> = self.moves.iter().map(resolve).collect::<Result<_>>()?;
        for (file, _) in &self.records {
            disk::check_writable(&self.store.target(file)?)?;
        }
        for (file, ..) in &writes {
            self.check_unchanged(file).map_err(|error| error.kind(ErrorKind::Raced))?;
        }

        for group in self.records.chunk_by(|left, right| left.0 == right.0) {
            let lines: Vec<String> = group.iter().map(|(_, line)| line.clone()).collect();
            disk::append_lines(&self.store.target(&group[0].0)?, &lines)?;
        }
        for (file, path, write) in writes {
            match write {
                Write::Append(text) => disk::append(&path, &text)?,
                Write::Replace(replacement) => self.check_unchanged(file).and_then(|()| replacement.install())?,
                Write::Remove => {
                    self.check_unchanged(file).and_then(|()| disk::remove(&path))?;
                    disk::prune(&self.store.path(file), &self.store.folder);
                }
            }
        }
        for (from, to) in moves {
            disk::rename(&from, &to)?;
            disk::prune(&from, &self.store.folder);
        }
        Ok(())
    }

    /// Checks the edited lists and turns them back into whole files.
    pub(super) fn stage_lists(&mut self) -> Result<()> {
        for (list, open) in std::mem::take(&mut self.lists) {
            if !self.order.iter().any(|file| file == list.file()) {
                continue;
            }
            if let Some(checker) = &open.checker {
                checker.verify(&open.ledger)?;
            }
            let text = open.ledger.text();
            self.staged(list.file())?.content = (open.exists || !text.is_empty()).then_some(text);
        }
        Ok(())
    }

    /// Editors and agents do not take our lock.
    fn check_unchanged(&self, file: &str) -> Result<()> {
        if self.store.read(file)? == self.files[file].original {
            return Ok(());
        }
        Err(Error::new(format!("another program changed {FOLDER}/{file} at the same moment"))
            .hint("its change was kept; try again"))
    }
}
