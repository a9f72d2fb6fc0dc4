//! Writing a transaction so that a failure or a crash at any point loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::transaction::change::Blob;
use crate::store::transaction::writes::{Method, Write};
use crate::store::transaction::{Transaction, writes};
use crate::store::{FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, STATE};

/// A memory's line grows by its archive record, and has to be readable then too.
const MAX_MEMORY_BYTES: usize = json_line::MAX_LINE_BYTES - (8 << 10);

/// A line that is too long already is carried along, but none is added.
fn check_lines(file: &str, before: &[u8], after: &[u8]) -> Result<()> {
    let limit = match file {
        MEMORY | MEMORY_PENDING => MAX_MEMORY_BYTES,
        MEMORY_ARCHIVE => json_line::MAX_LINE_BYTES,
        _ => return Ok(()),
    };
    for line in json_line::lines(after).filter(|line| line.bytes.len() > limit) {
        if !json_line::lines(before).any(|old| old.bytes.trim_ascii_end() == line.bytes.trim_ascii_end()) {
            let cause = format!("nothing was changed: a memory would take {} KB", line.bytes.len() >> 10);
            return Err(Error::new(format!("{cause}, and the limit is {} KB", limit >> 10))
                .hint("give it fewer links and tags, or a shorter text"));
        }
    }
    Ok(())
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
        let planned = |file: &str| {
            let staged = self.files.get(file).filter(|staged| staged.content != staged.original)?;
            Some(staged.content.clone().map(Blob::from))
        };
        let written = self.store.keeping_versions(&self.paths(), planned, || self.write_all());
        // An empty folder that a refused change left behind would show as a task.
        if let Err(error) = written {
            for folder in &new_folders {
                disk::remove_if_empty(folder);
            }
            return Err(error);
        }
        self.files.values_mut().for_each(|staged| staged.original.clone_from(&staged.content));
        (self.records, self.moves) = Default::default();
        self.committed = (self.changes.len(), self.order.len());
        // The change is made, and the files hold its numbers, so a failure here must not read as a refusal.
        self.store.keep_numbers(self.given).ok();
        if self.proposals.is_empty() { Ok(()) } else { self.store.suggest(std::mem::take(&mut self.proposals)) }
    }

    /// Every file and folder that the commit writes, moves or removes.
    fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<&str> = self.changed_files().collect();
        paths.extend(self.records.iter().map(|(file, _)| file.as_str()));
        for (from, to) in &self.moves {
            paths.extend([from.as_str(), to.as_str()]);
        }
        paths
    }

    /// Drops what has been staged since the last commit.
    pub fn abandon(&mut self) {
        self.changes.truncate(self.committed.0);
        self.order.truncate(self.committed.1);
        self.files.values_mut().for_each(|staged| staged.content.clone_from(&staged.original));
        (self.lists, self.records, self.moves, self.proposals) = Default::default();
    }

    fn write_all(&self) -> Result<()> {
        // Each log as it is, and with its new lines.
        let mut logs: BTreeMap<&str, (Option<Vec<u8>>, Vec<u8>)> = BTreeMap::new();
        for file in self.records.iter().map(|(file, _)| file.as_str()).collect::<BTreeSet<_>>() {
            let records = self.records.iter().filter(|(log, _)| log == file);
            let lines: Vec<String> = records.map(|(_, line)| line.clone()).collect();
            let path = self.store.target(file)?;
            disk::check_writable(&path)?;
            let before = self.store.read(file)?;
            let after =
                [before.as_deref().unwrap_or_default(), disk::as_next_lines(&path, &lines)?.as_bytes()].concat();
            logs.insert(file, (before, after));
        }
        let mut prepared = Vec::new();
        for (file, (before, after)) in &logs {
            prepared.push(self.prepare(file, before.as_deref(), Some(after), true)?);
        }
        for file in &self.order {
            let staged = &self.files[file];
            if staged.original != staged.content {
                let (before, after) = (staged.original.as_deref(), staged.content.as_deref());
                prepared.push(self.prepare(file, before, after, file == MEMORY && before.is_some())?);
            }
        }
        let resolve = |(from, to): &(String, String)| Ok((self.store.path(from), self.store.target(to)?));
        let moves: Vec<(PathBuf, PathBuf)> = self.moves.iter().map(resolve).collect::<Result<_>>()?;

        writes::make_all(self.store, prepared)?;
        for (from, to) in moves {
            disk::rename(&from, &to)?;
            disk::prune(&from, &self.store.folder);
        }
        Ok(())
    }

    /// Does all that can fail before anything is changed.
    fn prepare<'a>(
        &self,
        file: &'a str,
        before: Option<&'a [u8]>,
        after: Option<&'a [u8]>,
        may_append: bool,
    ) -> Result<(Write<'a>, Method)> {
        let path = self.store.target(file)?;
        let (old, new) = (before.unwrap_or_default(), after.unwrap_or_default());
        if new.len() > old.len() {
            check_readable(file, new)?;
        }
        check_lines(file, old, new)?;
        disk::check_writable(&path)?;
        let method = match after {
            None => Method::Remove,
            Some(_) if may_append && new.starts_with(old) => Method::Append(new[old.len()..].to_vec()),
            Some(_) => Method::Replace(Replacement::prepare(&path, new)?),
        };
        Ok((Write { file, path, before, after }, method))
    }

    /// Checks the edited lists and turns them back into whole files.
    pub fn stage_lists(&mut self) -> Result<()> {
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
}
