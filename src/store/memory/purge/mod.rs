//! Erasing memories from every place where Meridian may have copied them.
//!
//! Meridian's own records are scrubbed, and lose nothing else. What people and agents wrote, such as a plan or another
//! memory, is never changed: it is named.

mod leftovers;
mod records;
mod shape;
mod traces;

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::error::Result;
use crate::model::fields;
use crate::model::memory::{Memory, RecordKind};
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::local::journal::JOURNAL;
use crate::store::local::sessions::SESSIONS;
use crate::store::local::{BACKUPS, DRAFTS};
use crate::store::memory::memory_file;
pub use crate::store::memory::purge::leftovers::unseen_successors;
pub use crate::store::memory::purge::shape::{purged_shapes, shape};
use crate::store::memory::purge::traces::PURGED;
pub use crate::store::memory::purge::traces::Traces;
use crate::store::{FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, STATE, Store};

/// `memory.jsonl` is last, so that a purge that was cut short can be run again.
const MEMORY_FILES: [&str; 3] = [MEMORY_ARCHIVE, MEMORY_PENDING, MEMORY];
const CACHES: &str = ".state/cache";

fn is_task_log(file: &str) -> bool {
    file.ends_with("-context.md")
}

fn is_in(folder: &str, file: &str) -> bool {
    Path::new(file).starts_with(folder)
}

/// The line that stays in the archive. It keeps the id taken, and an import from bringing the memory back.
pub fn marker(id: &str, versions: &[&Memory], by: &str, timestamp: &str) -> String {
    let mut marker =
        json!({"id": id, "archived_at": timestamp, "archived_by": by, "kind": RecordKind::Purged.as_str()});
    let mut shapes = Vec::new();
    for version in versions.iter().filter(|version| version.id.eq_ignore_ascii_case(id)) {
        // It tells this memory from another clone's with the same plain id, which a merge must not erase.
        if let Some(saved_at) = fields::get(&version.fields, "timestamp") {
            marker["timestamp"] = saved_at.clone();
        }
        if version.source().as_deref() == Some("import") {
            shapes.push(shape(version.title.as_deref(), &version.summary));
        }
    }
    shapes.sort();
    shapes.dedup();
    if !shapes.is_empty() {
        marker[shape::SHAPES] = shapes.into();
    }
    marker.to_string()
}

impl Store {
    /// Gives the files, from the project's root, that may still hold some of it. The caller holds the lock.
    pub fn purge(&self, traces: &Traces, markers: &[String]) -> Result<Vec<String>> {
        for file in MEMORY_FILES {
            disk::check_writable(&self.target(file)?)?;
        }
        let markers = &self.with_known_successors(markers);
        let mut remaining = self.scrub_records(traces)?;
        disk::append_lines(&self.target(MEMORY_ARCHIVE)?, markers)?;
        for file in MEMORY_FILES {
            self.rewrite(file, |line| {
                let is_marker = markers.iter().any(|marker| line.trim_ascii() == marker.as_bytes());
                if traces.owns(line) && !is_marker { None } else { Some(line.to_vec()) }
            })?;
            remaining.extend(self.name_if_holding(file, traces));
        }
        self.finish_with_state(traces, &mut remaining);
        Ok(remaining)
    }

    /// Everything but the memory files. Gives the shared files that may still hold some of it.
    fn scrub_records(&self, traces: &Traces) -> Result<Vec<String>> {
        self.forget_proposals(|proposal| {
            let text = proposal.to_string();
            traces.is_named_in(&text) || traces.is_copied_in(&text)
        })?;
        let audit_files = self.audit_files();
        let files = self.every_file();
        let mut remaining = Vec::new();
        for file in &files {
            // One record that cannot be changed must not keep the secret in all the others.
            if let Err(error) = self.scrub(file, traces, audit_files.contains(file)) {
                remaining.push(format!("{FOLDER}/{file} ({})", error.cause));
            } else if !MEMORY_FILES.contains(&file.as_str()) && !is_in(STATE, file) {
                remaining.extend(self.name_if_holding(file, traces));
            }
        }
        Ok(remaining)
    }

    fn finish_with_state(&self, traces: &Traces, remaining: &mut Vec<String>) {
        // If this fails, what it leaves is named below.
        self.forget_earlier_versions().ok();
        // `.state/` is read as it lies, since it may hold files that are not this machine's to change.
        for path in [self.folder.join(STATE)].into_iter().chain(self.foreign_stores()) {
            self.name_below(&path, traces, remaining);
        }
    }

    /// Each once, however many links lead to its folder.
    fn every_file(&self) -> Vec<String> {
        let mut files = Vec::new();
        let mut seen = HashSet::from([self.folder.canonicalize().ok()]);
        let mut folders = vec![(String::new(), self.folder.clone())];
        while let Some((folder, path)) = folders.pop() {
            for (name, is_folder) in disk::list(&path) {
                let file = match folder.as_str() {
                    "" => name,
                    // The store finds a stand-in by the name of the foreign entry that it stands in for.
                    state if is_in(STATE, state) => format!("{state}/{}", name.trim_end_matches(".own")),
                    _ => format!("{folder}/{name}"),
                };
                if !is_folder {
                    files.push(file);
                } else if let Ok(path) = self.target(&file)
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

    fn name_if_holding(&self, file: &str, traces: &Traces) -> Option<String> {
        match self.read_or_empty(file) {
            Ok(content) => traces.may_be_in(&String::from_utf8_lossy(&content)).then(|| format!("{FOLDER}/{file}")),
            Err(error) => Some(format!("{FOLDER}/{file} ({})", error.cause)),
        }
    }

    /// The file, or those of the folder, that may hold some of it. No link is followed.
    fn name_below(&self, path: &Path, traces: &Traces, remaining: &mut Vec<String>) {
        if path.is_symlink() {
            return;
        }
        if path.is_dir() {
            for (name, _) in disk::list(path) {
                self.name_below(&path.join(name), traces, remaining);
            }
        } else if let Ok(Some(content)) = disk::read(path)
            && traces.may_be_in(&String::from_utf8_lossy(&content))
        {
            remaining.push(self.relative(path).display().to_string());
        }
    }

    /// Does nothing to a file that is not one of Meridian's records.
    fn scrub(&self, file: &str, traces: &Traces, is_audit: bool) -> Result<()> {
        if is_audit {
            return self.rewrite(file, |line| Some(records::audit_line(traces, line)));
        }
        if file == JOURNAL {
            return self.rewrite(file, |line| records::journal_line(traces, line));
        }
        if !is_in(STATE, file) && !is_task_log(file) {
            return Ok(());
        }
        let content = self.read_or_empty(file)?;
        let text = String::from_utf8_lossy(&content);
        let name = file.rsplit('/').next().unwrap_or(file);
        let is_session = is_in(SESSIONS, file);
        let is_worthless = (is_in(DRAFTS, file) && traces.owns_draft(name))
            || (is_in(CACHES, file) && traces.may_be_in(&text))
            || (is_session && name.ends_with(".block.json") && traces.is_named_in(&text));
        if is_worthless {
            return disk::remove(&self.target(file)?);
        }
        if is_session && name.ends_with(".state.json") && (traces.is_named_in(&text) || traces.may_be_in(&text)) {
            self.forget_what_was_said(file)?;
        }
        let is_memory_copy = (is_in(BACKUPS, file) && MEMORY_FILES.contains(&name))
            || (is_in(DRAFTS, file) && name.starts_with("memory") && name.ends_with(".jsonl"));
        if is_memory_copy && traces.is_named_in(&text) {
            // A copy is of a file that needed mending, where a memory may not be alone on its line.
            disk::replace(&self.target(file)?, &memory_file::repaired(&content))?;
            self.rewrite(file, |line| if traces.owns(line) { None } else { Some(line.to_vec()) })?;
        }
        if !traces.is_copied_in(&text) {
            return Ok(());
        }
        match name.rsplit('.').next() {
            Some("jsonl") => self.rewrite(file, |line| Some(records::scrubbed_json(traces, line))),
            Some("json") => self.rewrite_whole(file, |old| records::scrubbed_json(traces, old)),
            _ => self.rewrite_whole(file, |old| traces.scrub_bytes(old)),
        }
    }

    /// In a session that knew the memory, the secret may have come from a prompt or a command, in other words.
    fn forget_what_was_said(&self, file: &str) -> Result<()> {
        let Some(mut state) = self.read_state::<Value>(file) else { return Ok(()) };
        for (place, blank) in [("/topic", json!("")), ("/last_action/1", json!("")), ("/work/story", json!({}))] {
            if let Some(said) = state.pointer_mut(place) {
                *said = blank;
            }
        }
        for recalled in state.get_mut("recalled").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(why) = recalled.get_mut("why") {
                *why = PURGED.into();
            }
        }
        self.write_state(file, &state)
    }

    /// Replaces or drops each line.
    fn rewrite(&self, file: &str, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Result<()> {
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
        let path = self.target(file)?;
        while disk::size(&path)?.is_some() {
            let old = disk::read_from(&path, 0)?;
            let new = edit(&old);
            if new == old {
                break;
            }
            let replacement = disk::Replacement::prepare(&path, &new)?;
            if disk::read_from(&path, 0)? == old {
                return replacement.install();
            }
        }
        Ok(())
    }
}
