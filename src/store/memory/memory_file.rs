//! `memory.jsonl` and its archive.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use regex::bytes::Regex;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind, conflicts, hide_entries, is_conflict_marker};
use crate::model::memory::{ARCHIVE_KEYS, ArchiveRecord, Content, Memories, Memory, MemoryState, RecordKind};
use crate::model::text::BOM;
use crate::model::time::Time;
use crate::model::{fields, id, time};
use crate::store::Store;
use crate::store::format::json_line;
use crate::store::format::json_line::Line;
use crate::store::format::ledger::Ledger;
use crate::store::fs::disk;
use crate::store::fs::disk::NOTHING_CHANGED;
use crate::store::local::cache::Pass;
use crate::store::local::saved_caches::walk_cache;
use crate::store::names::{FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING};

/// Each try reads ahead, so a file of nothing but broken lines would take very long.
const MAX_REJOINED: usize = 1000;

#[derive(Debug, Default)]
pub struct LoadedMemories {
    pub memories: Memories,
    pub faults: Vec<Fault>,
    /// Counts the ids on damaged lines too, so that none is given out twice.
    pub highest_number: u64,
}

/// Live, pending and archived. A file that cannot be read is one more fault, so that the others still show.
pub fn load_memories(store: &Store) -> LoadedMemories {
    let mut reader = Reader::new(store);
    let Lines { mut live, mut pending, history } = reader.read_all();
    live.append(&mut pending);
    reader.finish(live, history)
}

/// As if those that are pending had never been written.
pub fn load_without_pending(store: &Store) -> LoadedMemories {
    let mut reader = Reader::new(store);
    let Lines { live, pending, mut history } = reader.read_all();
    history.retain(|old| !pending.iter().any(|waiting| waiting.id == old.id));
    reader.finish(live, history)
}

struct Lines {
    live: Vec<Memory>,
    pending: Vec<Memory>,
    history: Vec<Memory>,
}

/// What reading the files turns up beside their memories.
struct Reader<'a> {
    store: &'a Store,
    faults: Vec<Fault>,
    highest_number: u64,
}

impl<'a> Reader<'a> {
    fn new(store: &'a Store) -> Self {
        Self { store, faults: Vec::from_iter(store.absence()), highest_number: 0 }
    }

    fn read_all(&mut self) -> Lines {
        let mut lines = walk_cache(
            self.store,
            |caches| &caches.memory_lines,
            |pass| Lines {
                live: self.read_file(MEMORY, pass),
                pending: self.read_file(MEMORY_PENDING, pass),
                history: self.read_file(MEMORY_ARCHIVE, pass),
            },
        );
        for old in &mut lines.history {
            old.state = MemoryState::Archived(ArchiveRecord::read(&old.fields));
        }
        // A crash while one was being kept leaves it in both files.
        lines
            .pending
            .retain(|waiting| !lines.live.iter().any(|kept| kept.id == waiting.id && kept.summary == waiting.summary));
        for waiting in &mut lines.pending {
            waiting.state = MemoryState::Pending;
        }
        lines
    }

    fn read_file(&mut self, file: &str, pass: &mut Pass<Arc<Content>>) -> Vec<Memory> {
        let bytes = match self.store.read_or_empty(file) {
            Ok(bytes) => Arc::new(bytes),
            Err(error) => {
                self.faults.push(Fault::from_error(file, error));
                return Vec::new();
            }
        };
        if let Err(cause) = json_line::check_count(&bytes) {
            self.faults.push(Fault::new(FaultKind::Unreadable, file, None, cause).hint(disk::TOO_LARGE));
            return Vec::new();
        }
        let memories = self.read_lines(file, &bytes, pass);
        self.count_ids(memories.iter().map(|memory| memory.id.as_str()));
        self.faults.extend(conflicts(file, &bytes));
        memories
    }

    fn read_lines(&mut self, file: &str, bytes: &Arc<Vec<u8>>, pass: &mut Pass<Arc<Content>>) -> Vec<Memory> {
        let mut memories = Vec::new();
        let known_faults = self.faults.len();
        let mut read_to = 0;
        let mut has_utf16 = false;
        for line in json_line::lines(bytes) {
            if is_conflict_marker(line.bytes) || line.range.start < read_to {
                continue;
            }
            if let Some(content) = pass.by_text(line.bytes, || parse_memory(line.bytes)) {
                let bytes = Arc::clone(bytes);
                content.parse_later(move || json_line::parse(&bytes[line.range]).unwrap_or_default());
                memories.push(Memory::new(content, line.number));
                continue;
            }
            let fault = |message: &str| Fault::new(FaultKind::Unreadable, file, Some(line.number), message);
            let Err(cause) = json_line::parse(line.bytes) else {
                self.faults.push(fault("this memory has no id").hint("give it an \"id\" of its own"));
                continue;
            };
            // One fault says it for all such lines.
            if has_utf16 && line.bytes.contains(&0) {
                continue;
            }
            let may_rejoin = file == MEMORY && self.faults.len() - known_faults < MAX_REJOINED;
            if json_line::is_utf16(line.bytes) {
                has_utf16 = true;
                self.faults.push(fault(&cause));
            } else if may_rejoin && let Some(Misaligned { objects, end }) = misaligned(bytes, &line) {
                let parsed = objects.iter().filter_map(|object| parse_memory(object.as_bytes()));
                memories.extend(parsed.map(|content| Memory::new(content, line.number)));
                self.faults.push(fault("not one memory on one line").fixed_by("gives each its own line"));
                read_to = end;
            } else {
                self.count_ids(damaged_id(line.bytes));
                self.faults.push(fault(&cause));
            }
        }
        memories
    }

    fn count_ids<'i>(&mut self, ids: impl IntoIterator<Item = &'i str>) {
        self.highest_number = self.highest_number.max(id::highest(ids, id::MEMORY_PREFIX));
    }

    fn finish(self, current: Vec<Memory>, history: Vec<Memory>) -> LoadedMemories {
        let Self { mut faults, highest_number, .. } = self;
        let mut memories = Memories::new(current, history);
        memories.is_partial = hide_entries(&faults);
        for (position, memory) in memories.live().enumerate() {
            if let Some(fault) = live_fault(&memories, position, memory) {
                faults.push(fault);
            }
        }
        LoadedMemories { memories, faults, highest_number }
    }
}

fn parse_memory(line: &[u8]) -> Option<Arc<Content>> {
    Content::read(json_line::parse(line).ok()?).map(Arc::new)
}

fn live_fault(memories: &Memories, position: usize, memory: &Memory) -> Option<Fault> {
    let first = if memories.is_duplicate(position) { memories.candidates(&memory.id)[0] } else { position };
    let first = &memories.all[first];
    if !std::ptr::eq(first, memory) {
        let message = format!("{} is also on line {}", memory.id, first.line);
        let fault = Fault::new(FaultKind::DuplicateId, MEMORY, Some(memory.line), message);
        return Some(if first.stored() == memory.stored() { fault.fixed_by("drops the exact copy") } else { fault });
    }
    if !memory.has_bad_time {
        return None;
    }
    let written = fields::text(&memory.fields, "timestamp")?;
    let message = format!("\"{written}\" is not a date that can be read only one way");
    Some(Fault::new(FaultKind::Lint, MEMORY, Some(memory.line), message).hint("write it as 2026-01-31"))
}

/// A line of the archive as it stood in `memory.jsonl`, without its line ending.
pub fn archived_line(store: &Store, memory: &Memory) -> Result<String> {
    let archive = store.read_or_empty(MEMORY_ARCHIVE)?;
    let line = json_line::lines(&archive).find(|line| line.number == memory.line).map_or(&[][..], |line| line.bytes);
    Ok(as_live(String::from_utf8_lossy(line).trim_end_matches(['\r', '\n'])))
}

/// A memory's line as the archive holds it.
pub fn as_record(line: &str, at: Time, by: &str, reason: &str, kind: RecordKind) -> String {
    let mut record = line.trim_end_matches(['\r', '\n']).to_owned();
    let values = [&time::stamp(at), by, reason, kind.as_str()];
    for (key, value) in ARCHIVE_KEYS.into_iter().zip(values) {
        json_line::push(&mut record, key, &value.into());
    }
    record
}

/// The inverse of [`as_record`].
pub fn as_live(record: &str) -> String {
    let mut line = record.to_owned();
    for key in ARCHIVE_KEYS {
        json_line::remove(&mut line, key);
    }
    line
}

/// The id on a line that does not parse.
pub fn damaged_id(line: &[u8]) -> Option<&str> {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?i-u)["']id["'] *: *["']([a-z0-9_-]+)"#).expect("it is valid"));
    str::from_utf8(ID.captures(line)?.get(1)?.as_bytes()).ok()
}

/// Whole memories that share a line, or spread over several.
struct Misaligned {
    /// Each on one line.
    objects: Vec<String>,
    /// Of the last one's line.
    end: usize,
}

fn misaligned(bytes: &[u8], line: &Line<'_>) -> Option<Misaligned> {
    let rest = &bytes[line.range.start..bytes.len().min(line.range.start + json_line::MAX_LINE_BYTES / 4)];
    let mut stream = serde_json::Deserializer::from_slice(rest).into_iter::<&RawValue>();
    let mut objects = Vec::new();
    loop {
        let object: String = stream.next()?.ok()?.get().lines().map(str::trim).collect();
        fields::text(&json_line::parse(object.as_bytes()).ok()?, "id")?;
        objects.push(object);
        let after = rest[stream.byte_offset()..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        if after.trim_ascii().is_empty() && (after.ends_with(b"\n") || line.range.start + rest.len() == bytes.len()) {
            return Some(Misaligned { objects, end: line.range.start + stream.byte_offset() + after.len() });
        }
    }
}

/// The file with one memory a line and no exact copies. Every other line stays as it is.
pub fn repaired(bytes: &[u8]) -> Vec<u8> {
    if json_line::check_count(bytes).is_err() {
        return bytes.to_vec();
    }
    let newline = disk::newline(bytes);
    let mut text = Vec::new();
    let mut copied_to = 0;
    let mut seen = HashSet::new();
    for line in json_line::lines(bytes) {
        if line.range.start < copied_to {
            continue;
        }
        if let Ok(fields) = json_line::parse(line.bytes) {
            let is_copy = fields::text(&fields, "id").is_some() && !seen.insert(fields);
            if is_copy {
                text.extend_from_slice(&bytes[copied_to..line.range.start]);
                copied_to = line.range.end;
            }
        } else if let Some(Misaligned { objects, end }) = misaligned(bytes, &line) {
            text.extend_from_slice(&bytes[copied_to..line.range.start]);
            for object in objects {
                if seen.insert(json_line::parse(object.as_bytes()).unwrap_or_default()) {
                    text.extend((object + newline).into_bytes());
                }
            }
            copied_to = end;
        }
    }
    text.extend_from_slice(&bytes[copied_to..]);
    text
}

pub fn check_length(file: &str, bytes: &[u8]) -> Result<()> {
    json_line::check_count(bytes)
        .map_err(|cause| Error::new(format!("{NOTHING_CHANGED}: {FOLDER}/{file} is {cause}")).hint(disk::TOO_LARGE))
}

/// A line that does not parse is an entry without an id, which nothing can address and every write carries along.
///
/// With a store, the lines that it has read before are not parsed again.
pub fn open(file: &str, bytes: &Bytes, store: Option<&Store>) -> Result<Ledger> {
    check_length(file, bytes)?;
    let start = if bytes.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    let is_open = bytes.len() > start && !bytes.ends_with(b"\n");
    let text = if is_open { [bytes, disk::newline(bytes).as_bytes()].concat().into() } else { bytes.clone() };
    let cache = store.map(|store| store.caches.memory_lines.known());
    let known = cache.as_ref().and_then(|cache| cache.as_ref());
    let id = |line: &Line<'_>| match known.and_then(|known| known.by_text(line.bytes)) {
        Some(content) => Some(content.id.to_string()),
        None => fields::text(&json_line::parse(line.bytes).ok()?, "id"),
    };
    let entries: Vec<_> = json_line::lines(&text).map(|line| (line.range.clone(), id(&line))).collect();
    // With no id to go by, a new line would repeat one, and leave a file in two encodings.
    if json_line::is_utf16(bytes) || (entries.iter().all(|(_, id)| id.is_none()) && str::from_utf8(bytes).is_err()) {
        return Err(
            Error::new(format!("{NOTHING_CHANGED}: {FOLDER}/{file} is not UTF-8 text")).hint("save it as UTF-8")
        );
    }
    Ok(Ledger::new(&text, is_open, start, entries))
}
