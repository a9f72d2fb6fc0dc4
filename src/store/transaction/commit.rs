//! Writing a transaction so that a failure or a crash at any point loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::store::format::blob::Blob;
use crate::store::fs::disk;
use crate::store::local::open_undos::OpenUndos;
use crate::store::local::proposals::Proposals;
use crate::store::names::{MEMORY, STATE};
use crate::store::transaction::writes::Write;
use crate::store::transaction::{Committed, Move, Record, Transaction, code, writes};
use crate::store::{Store, numbers};

/// An append-only log as it is, and with its new lines.
struct GrownLog<'a> {
    file: &'a str,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

impl Transaction<'_> {
    /// Keeps the lock, so that the caller can record the operation before another one starts, or go on with it.
    pub fn commit(&mut self) -> Result<()> {
        self.are_tasks_current.set(false);
        self.stage_lists()?;
        let new_folders = self.new_folders();
        self.sweep_shared_folders();
        let planned = |file: &str| {
            let staged = self.files.get(file).filter(|staged| staged.content != staged.original)?;
            Some(staged.content.as_ref().map(|content| Blob::from(content.to_vec())))
        };
        let written =
            OpenUndos::of(self.store).keeping_versions(&self.lock, &self.paths(), planned, || self.write_all());
        // An empty folder that a refused change left behind would show as a task.
        if let Err(error) = written {
            for folder in &new_folders {
                disk::remove_if_empty(folder);
            }
            return Err(error);
        }
        if let Some(roster) = self.roster.take() {
            roster.save()?;
        }
        for staged in self.files.values_mut() {
            staged.original.clone_from(&staged.content);
        }
        self.records.clear();
        self.moves.clear();
        self.committed = Committed { changes: self.changes.len(), files: self.order.len() };
        // The change is made, and the files hold its numbers, so a failure here must not read as a refusal.
        numbers::keep_taken(self.store, &self.lock, self.new_ids.highest_given).ok();
        if self.proposals.is_empty() {
            return Ok(());
        }
        Proposals::of(self.store).suggest(&self.lock, std::mem::take(&mut self.proposals))
    }

    /// Drops what has been staged since the last commit.
    pub fn abandon(&mut self) {
        self.are_tasks_current.set(false);
        self.changes.truncate(self.committed.changes);
        self.order.truncate(self.committed.files);
        for staged in self.files.values_mut() {
            staged.content.clone_from(&staged.original);
        }
        self.roster = None;
        self.lists.clear();
        self.records.clear();
        self.moves.clear();
        self.proposals.clear();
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
            self.staged(list.file())?.content = if open.exists || !text.is_empty() { Some(text.into()) } else { None };
        }
        Ok(())
    }

    /// Those that writing the files will make, the innermost first.
    fn new_folders(&self) -> Vec<PathBuf> {
        let folders = self.order.iter().flat_map(|file| Path::new(file).ancestors().skip(1));
        folders.map(|folder| self.store.folder.join(folder)).filter(|folder| !folder.exists()).collect()
    }

    fn sweep_shared_folders(&self) {
        let shared = self.order.iter().filter(|file| !file.starts_with(STATE));
        let folders: BTreeSet<&Path> = shared.filter_map(|file| Path::new(file).parent()).collect();
        for folder in folders {
            disk::sweep(&self.store.folder.join(folder));
        }
    }

    /// Every file and folder that the commit writes, moves or removes.
    fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<&str> = self.changed_files().collect();
        paths.extend(self.records.iter().map(|record| record.file.as_str()));
        for Move { from, to } in &self.moves {
            paths.extend([from.as_str(), to.as_str()]);
        }
        paths
    }

    fn write_all(&self) -> Result<()> {
        let logs = grown_logs(self.store, &self.records)?;
        let mut prepared = Vec::new();
        for log in &logs {
            prepared
                .push(Write::new(self.store, log.file, log.before.as_deref(), Some(&log.after))?.prepare_appending()?);
        }
        for file in &self.order {
            let staged = &self.files[file];
            if staged.original == staged.content {
                continue;
            }
            let write = Write::new(self.store, file, staged.original.as_deref(), staged.content.as_deref())?;
            // People follow `memory.jsonl` with `tail -f`, which a rename would cut off.
            let is_followed = file == MEMORY && staged.original.is_some();
            prepared.push(if is_followed { write.prepare_appending()? } else { write.prepare()? });
        }
        let mut renames = Vec::new();
        for Move { from, to } in &self.moves {
            renames.push((self.store.path(from), self.store.target(to)?));
        }

        let code = code::prepare(self.store, &self.changes[self.committed.changes..])?;

        writes::make_all(self.store, prepared)?;
        for write in code {
            write.make()?;
        }
        for (from, to) in renames {
            disk::rename(&from, &to)?;
            disk::prune(&from, &self.store.folder);
        }
        Ok(())
    }
}

fn grown_logs<'a>(store: &Store, records: &'a [Record]) -> Result<Vec<GrownLog<'a>>> {
    let mut lines_by_file: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for record in records {
        lines_by_file.entry(&record.file).or_default().push(record.line.clone());
    }
    let mut logs = Vec::new();
    for (file, lines) in lines_by_file {
        let path = store.target(file)?;
        disk::check_writable(&path)?;
        let before = store.read(file)?;
        let added = disk::as_next_lines(&path, &lines)?;
        let after = [before.as_deref().unwrap_or_default(), added.as_bytes()].concat();
        logs.push(GrownLog { file, before, after });
    }
    Ok(logs)
}
