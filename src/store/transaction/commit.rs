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
        json_line,
    },
};

enum Write {
    Replace(Replacement),
    /// People follow `memory.jsonl` with `tail -f`, which a rename would cut off.
    Append(Vec<u8>),
    Remove,
}

/// One more entry must not take a file past a limit, where none of it could be read.
fn check_readable(file: &str, content: &[u8]) -> Result<()> {
    let verdict = match file.rsplit('.').next() {
        _ if content.len() as u64 > disk::MAX_FILE_BYTES => Err(disk::over_the_limit()),
        Some("jsonl") => json_line::check_count(content),
        _ => Ok(()),
    };
    let hint = if file == MEMORY { "`meridian-tui memory archive` makes room" } else { disk::TOO_LARGE };
    verdict.map_err(|cause| Error::new(format!("nothing was changed: {FOLDER}/{file} would be {cause}")).hint(hint))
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
        // The change is made, and the files hold its numbers, so a failure here must not read as a refusal.
        self.store.keep_numbers(self.given).ok();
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
            if staged.content.as_ref().map(Vec::len) > staged.original.as_ref().map(Vec::len) {
                check_readable(file, staged.content.as_deref().unwrap_or_default())?;
            }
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
        let mut logs: Vec<(PathBuf, Vec<String>)> = Vec::new();
        for group in self.records.chunk_by(|left, right| left.0 == right.0) {
            let (file, lines): (_, Vec<String>) = (&group[0].0, group.iter().map(|(_, line)| line.clone()).collect());
            let path = self.store.target(file)?;
            disk::check_writable(&path)?;
            let mut grown = self.store.read_or_empty(file)?;
            grown.extend(disk::as_next_lines(&path, &lines)?.bytes());
            check_readable(file, &grown)?;
            logs.push((path, lines));
        }
        for (file, ..) in &writes {
            self.check_unchanged(file).map_err(|error| error.kind(ErrorKind::Raced))?;
        }

        for (path, lines) in logs {
            disk::append_lines(&path, &lines)?;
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
