//! Going through a project's files with the traces of purged memories. `local::files` says how each of `.state/` is treated.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::error::Result;
use crate::store::activity::audit_log::AuditLog;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::fs::disk::{Listed, Replacement};
use crate::store::local::files::{Scrub, StateFile};
use crate::store::local::foreign::STAND_IN_ENDING;
use crate::store::local::open_undos::OpenUndos;
use crate::store::local::proposals::Proposals;
use crate::store::local::sessions::SessionFile;
use crate::store::memory::import::usual_sources;
use crate::store::memory::memory_file;
use crate::store::memory::purge::records;
use crate::store::memory::purge::traces::{PURGED, Traces};
use crate::store::names::{FOLDER, LOG_ENDING, MEMORY_ARCHIVE, MEMORY_FILES, STATE};
use crate::store::{Lock, Store};

/// Names files from the project's root.
pub struct Scrubber<'a> {
    store: &'a Store,
    lock: &'a Lock,
    traces: &'a Traces,
}

impl<'a> Scrubber<'a> {
    pub fn new(store: &'a Store, lock: &'a Lock, traces: &'a Traces) -> Self {
        Self { store, lock, traces }
    }

    /// The task logs that a purge changes.
    pub fn logs_with_copies(&self) -> Vec<String> {
        let mut logs = Vec::new();
        for file in self.every_file() {
            if file.ends_with(LOG_ENDING)
                && !file.starts_with(STATE)
                && let Ok(content) = self.store.read_or_empty(&file)
                && self.traces.is_copied_in(&String::from_utf8_lossy(&content))
            {
                logs.push(format!("{FOLDER}/{file}"));
            }
        }
        logs
    }

    /// Leaves `markers` in the memories' place. Gives the files that may still hold some of the text.
    pub fn purge(&self, markers: &[String]) -> Result<Vec<String>> {
        for file in MEMORY_FILES {
            self.rewrite_lines(file, |line| Some(records::without_versions(self.traces, line)))?;
        }
        for file in MEMORY_FILES {
            disk::check_writable(&self.store.target(file)?)?;
        }
        let mut remaining = self.scrub_records()?;
        disk::append_lines(&self.store.target(MEMORY_ARCHIVE)?, markers)?;
        for file in MEMORY_FILES {
            self.rewrite_lines(file, |line| {
                let is_marker = markers.iter().any(|marker| line.trim_ascii() == marker.as_bytes());
                if self.traces.owns(line) && !is_marker { None } else { Some(line.to_vec()) }
            })?;
        }
        self.finish(&mut remaining);
        Ok(remaining)
    }

    /// As [`Self::purge`], for memories that another clone has taken out of the shared files.
    pub(super) fn follow(&self) -> Result<Vec<String>> {
        let mut remaining = self.scrub_records()?;
        self.finish(&mut remaining);
        Ok(remaining)
    }

    /// Everything but the memory files. Gives the shared files that may still hold some of it.
    fn scrub_records(&self) -> Result<Vec<String>> {
        Proposals::of(self.store)
            .forget(self.lock, |proposal| self.traces.is_named_in(proposal) || self.traces.is_copied_in(proposal))?;
        let audit_files = AuditLog::of(self.store).files();
        let mut remaining = Vec::new();
        for file in self.every_file() {
            let scrubbed = if audit_files.contains(&file) {
                self.rewrite_lines(&file, |line| Some(records::audit_line(self.traces, line)))
            } else {
                self.scrub(&file)
            };
            // One record that cannot be changed must not keep the secret in all the others.
            if let Err(error) = scrubbed {
                remaining.push(format!("{FOLDER}/{file} ({})", error.cause));
            } else if !MEMORY_FILES.contains(&file.as_str()) && !is_in_state(&file) {
                self.name_if_holding(&file, &mut remaining);
            }
        }
        Ok(remaining)
    }

    fn finish(&self, remaining: &mut Vec<String>) {
        for file in MEMORY_FILES {
            self.name_if_holding(file, remaining);
        }
        // If this fails, what it leaves is named below.
        OpenUndos::of(self.store).forget_earlier_versions(self.lock).ok();
        // `.state/` is read as it lies, since it may hold files that are not this machine's to change.
        self.name_below(&self.store.folder.join(STATE), remaining);
        for path in usual_sources(self.store) {
            self.name_below(&path, remaining);
        }
    }

    /// Each once, however many links lead to its folder.
    fn every_file(&self) -> Vec<String> {
        let mut files = Vec::new();
        let mut seen = HashSet::from([self.store.folder.canonicalize().ok()]);
        let mut folders = vec![(String::new(), self.store.folder.clone())];
        while let Some((folder, path)) = folders.pop() {
            for Listed { name, is_folder, .. } in disk::entries(&path) {
                let file = if folder.is_empty() {
                    name
                } else if is_in_state(&folder) {
                    // The store finds a stand-in by the name of the foreign entry that it stands in for.
                    format!("{folder}/{}", name.trim_end_matches(STAND_IN_ENDING))
                } else {
                    format!("{folder}/{name}")
                };
                if !is_folder {
                    files.push(file);
                } else if let Ok(path) = self.store.target(&file)
                    && seen.insert(path.canonicalize().ok())
                {
                    folders.push((file, path));
                }
            }
        }
        files.sort();
        files.dedup();
        files
    }

    fn name_if_holding(&self, file: &str, remaining: &mut Vec<String>) {
        match self.store.read_or_empty(file) {
            Ok(content) if self.traces.may_be_in(&String::from_utf8_lossy(&content)) => {
                remaining.push(format!("{FOLDER}/{file}"))
            }
            Ok(_) => {}
            Err(error) => remaining.push(format!("{FOLDER}/{file} ({})", error.cause)),
        }
    }

    /// The file, or those of the folder, that may hold some of it. No link is followed.
    fn name_below(&self, path: &Path, remaining: &mut Vec<String>) {
        if path.is_symlink() {
            return;
        }
        if path.is_dir() {
            for entry in disk::entries(path) {
                self.name_below(&path.join(entry.name), remaining);
            }
        } else if let Ok(Some(content)) = disk::read(path)
            && self.traces.may_be_in(&String::from_utf8_lossy(&content))
        {
            remaining.push(self.store.relative(path).display().to_string());
        }
    }

    /// Does nothing to a file that is not one of Meridian's records.
    fn scrub(&self, file: &str) -> Result<()> {
        if !is_in_state(file) && !file.ends_with(LOG_ENDING) {
            return Ok(());
        }
        let traces = self.traces;
        let name = file.rsplit('/').next().unwrap_or(file);
        let read = || self.store.read_or_empty(file).map(|content| String::from_utf8_lossy(&content).into_owned());
        match StateFile::holding(file).map_or(Scrub::CopiesOnly, StateFile::scrub) {
            Scrub::Never => return Ok(()),
            Scrub::AsJournal => return self.rewrite_lines(file, |line| records::journal_line(traces, line)),
            Scrub::AsDraft if traces.owns_draft(name) => return self.store.remove(file),
            Scrub::AsDraft if name.starts_with("memory") && name.ends_with(".jsonl") => self.take_out_of_copy(file)?,
            Scrub::AsBackup if MEMORY_FILES.contains(&name) => self.take_out_of_copy(file)?,
            Scrub::Always => return self.store.remove(file),
            Scrub::AsSession if name.ends_with(SessionFile::Block.ending()) && traces.is_named_in(&read()?) => {
                return self.store.remove(file);
            }
            Scrub::AsSession if name.ends_with(SessionFile::State.ending()) => {
                let text = read()?;
                if traces.is_named_in(&text) || traces.may_be_in(&text) {
                    self.forget_what_was_said(file)?;
                }
            }
            Scrub::CopiesOnly | Scrub::AsDraft | Scrub::AsBackup | Scrub::AsSession => {}
        }
        if !traces.is_copied_in(&read()?) {
            return Ok(());
        }
        match name.rsplit('.').next() {
            Some("jsonl") => self.rewrite_lines(file, |line| Some(records::scrubbed_json(traces, line))),
            Some("json") => self.rewrite_whole(file, |old| records::scrubbed_json(traces, old)),
            _ => self.rewrite_whole(file, |old| traces.scrub_bytes(old)),
        }
    }

    /// For a copy of one of the memory files.
    fn take_out_of_copy(&self, file: &str) -> Result<()> {
        let content = self.store.read_or_empty(file)?;
        if !self.traces.is_named_in(&String::from_utf8_lossy(&content)) {
            return Ok(());
        }
        // A copy is of a file that needed mending, where a memory may not be alone on its line.
        disk::replace(&self.store.target(file)?, &memory_file::repaired(&content))?;
        self.rewrite_whole(file, |old| json_line::without_lines(old, |line| self.traces.owns(line.bytes)))
    }

    /// In a session that knew the memory, the secret may have come from a prompt or a command, in other words.
    fn forget_what_was_said(&self, file: &str) -> Result<()> {
        let Some(mut state) = self.store.read_state::<Value>(file) else { return Ok(()) };
        for (place, blank) in [("/topic", json!("")), ("/last_action/1", json!("")), ("/work/story", json!({}))] {
            if let Some(said) = state.pointer_mut(place) {
                *said = blank;
            }
        }
        if let Some(Value::Array(prompts)) = state.pointer_mut("/open_prompts/prompts") {
            for prompt in prompts.iter_mut().filter_map(Value::as_object_mut) {
                prompt.retain(|key, _| !matches!(key.as_str(), "questions" | "subjects"));
            }
        }
        if let Some(Value::Array(recalled)) = state.get_mut("recalled") {
            for why in recalled.iter_mut().filter_map(|recall| recall.get_mut("why")) {
                *why = PURGED.into();
            }
        }
        self.store.write_state(file, &state)
    }

    /// Replaces or drops each line.
    fn rewrite_lines(&self, file: &str, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Result<()> {
        self.rewrite_whole(file, |old| {
            let mut new = Vec::new();
            let mut copied_to = 0;
            for line in json_line::lines(old) {
                new.extend(&old[copied_to..line.range.start]);
                new.extend(edit(line.bytes).unwrap_or_default());
                copied_to = line.range.end;
            }
            new.extend(&old[copied_to..]);
            new
        })
    }

    /// Starts again if another program wrote meanwhile.
    fn rewrite_whole(&self, file: &str, edit: impl Fn(&[u8]) -> Vec<u8>) -> Result<()> {
        let path = self.store.target(file)?;
        while disk::size(&path)?.is_some() {
            let old = disk::read_from(&path, 0)?;
            let new = edit(&old);
            if new == old {
                break;
            }
            let replacement = Replacement::prepare(&path, &new)?;
            if disk::read_from(&path, 0)? == old {
                return replacement.install();
            }
        }
        Ok(())
    }
}

fn is_in_state(file: &str) -> bool {
    Path::new(file).starts_with(STATE)
}
