//! `memory.jsonl` and its archive.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind, conflicts, hide_entries, is_conflict_marker};
use crate::model::memory::{ARCHIVE_KEYS, ArchiveRecord, Content, Memories, Memory, MemoryState, RecordKind};
use crate::model::text::BOM;
use crate::model::time::Time;
use crate::model::{fields, id, time};
use crate::store::format::json_line;
use crate::store::format::json_line::Line;
use crate::store::format::ledger::Ledger;
use crate::store::fs::disk;
use crate::store::local::cache::{Pass, key_of};
use crate::store::{FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, Store};

/// Each try reads ahead, so a file of nothing but broken lines would take very long.
const MAX_REJOINED: usize = 1000;

#[derive(Debug, Default)]
pub struct LoadedMemories {
    pub memories: Memories,
    pub faults: Vec<Fault>,
    /// Counts the ids on damaged lines too, so that none is given out twice.
    pub highest_number: u64,
}

impl Store {
    pub fn load_memories(&self) -> LoadedMemories {
        self.load_memories_with(true)
    }

    /// A file that cannot be read is one more fault, so that the others still show.
    pub fn load_memories_with(&self, pending: bool) -> LoadedMemories {
        let mut loaded = LoadedMemories { faults: Vec::from_iter(self.absence()), ..LoadedMemories::default() };
        let [mut live, mut waiting, mut history] = self.caches.memory_lines(|pass| {
            [MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE].map(|file| match self.read_or_empty(file) {
                Ok(bytes) => read(file, &bytes, pass, &mut loaded),
                Err(error) => {
                    loaded.faults.push(Fault::from_error(file, error));
                    Vec::new()
                }
            })
        });
        for old in &mut history {
            old.state = MemoryState::Archived(ArchiveRecord::read(&old.fields));
        }
        // A crash while one was being kept leaves it in both files.
        waiting.retain(|own| !live.iter().any(|kept| kept.id == own.id && kept.summary == own.summary));
        if pending {
            for memory in &mut waiting {
                memory.state = MemoryState::Pending;
            }
            live.append(&mut waiting);
        } else {
            history.retain(|old| !waiting.iter().any(|own| own.id == old.id));
        }
        loaded.memories = Memories::new(live, history);
        loaded.memories.is_partial = hide_entries(&loaded.faults);
        for (position, memory) in loaded.memories.live().enumerate() {
            let namesake = loaded.memories.is_duplicate(position).then(|| loaded.memories.candidates(&memory.id)[0]);
            let first = &loaded.memories.all[namesake.unwrap_or(position)];
            let fault = |kind, message: String| Fault::new(kind, MEMORY, Some(memory.line), message);
            if !std::ptr::eq(first, memory) {
                let fault = fault(FaultKind::DuplicateId, format!("{} is also on line {}", memory.id, first.line));
                loaded.faults.push(if first.stored() == memory.stored() {
                    fault.fixed_by("drops the exact copy")
                } else {
                    fault
                });
            } else if let (None, Some(written)) = (memory.time, fields::text(&memory.fields, "timestamp")) {
                let message = format!("\"{written}\" is not a date that can be read only one way");
                loaded.faults.push(fault(FaultKind::Lint, message).hint("write it as 2026-01-31"));
            }
        }
        loaded
    }

    /// A line of the archive as it stood in `memory.jsonl`, without its line ending.
    pub fn archived_line(&self, memory: &Memory) -> Result<String> {
        let archive = self.read_or_empty(MEMORY_ARCHIVE)?;
        let line =
            json_line::lines(&archive).find(|line| line.number == memory.line).map_or(&[][..], |line| line.bytes);
        Ok(as_live(String::from_utf8_lossy(line).trim_end_matches(['\r', '\n'])))
    }
}

/// A memory's line as the archive holds it.
pub fn as_record(line: &str, at: Time, by: &str, reason: &str, kind: RecordKind) -> String {
    let mut record = line.trim_end_matches(['\r', '\n']).to_owned();
    let values = [&time::stamp(at), by, reason, kind.as_str()];
    ARCHIVE_KEYS.into_iter().zip(values).for_each(|(key, value)| json_line::push(&mut record, key, &value.into()));
    record
}

/// The inverse of [`as_record`].
pub fn as_live(record: &str) -> String {
    let mut line = record.to_owned();
    ARCHIVE_KEYS.iter().for_each(|key| json_line::remove(&mut line, key));
    line
}

fn read(file: &str, bytes: &[u8], pass: &mut Pass<Arc<Content>>, loaded: &mut LoadedMemories) -> Vec<Memory> {
    let mut memories = Vec::new();
    if let Err(cause) = json_line::check_count(bytes) {
        loaded.faults.push(Fault::new(FaultKind::Unreadable, file, None, cause).hint(disk::TOO_LARGE));
        return memories;
    }
    let (mut read_to, known_faults) = (0, loaded.faults.len());
    let mut has_utf16 = false;
    for line in json_line::lines(bytes).filter(|line| !is_conflict_marker(line.bytes)) {
        if line.range.start < read_to {
            continue;
        }
        let fault = |message: &str| Fault::new(FaultKind::Unreadable, file, Some(line.number), message);
        let parse = |text: &[u8]| Content::read(json_line::parse(text).ok()?).map(Arc::new);
        if let Some(content) = pass.get(Some(key_of(line.bytes)), || parse(line.bytes)) {
            memories.push(Memory::new(content, line.number));
            continue;
        }
        match json_line::parse(line.bytes) {
            // One fault says it for all such lines.
            Err(_) if has_utf16 && line.bytes.contains(&0) => {}
            Err(cause) if json_line::is_utf16(line.bytes) => {
                has_utf16 = true;
                loaded.faults.push(fault(&cause));
            }
            Ok(_) => loaded.faults.push(fault("this memory has no id").hint("give it an \"id\" of its own")),
            Err(cause) => match (file == MEMORY && loaded.faults.len() - known_faults < MAX_REJOINED)
                .then(|| misaligned(bytes, &line))
                .flatten()
            {
                Some((objects, end)) => {
                    let parsed = objects.iter().filter_map(|object| parse(object.as_bytes()));
                    memories.extend(parsed.map(|content| Memory::new(content, line.number)));
                    loaded.faults.push(fault("not one memory on one line").fixed_by("gives each its own line"));
                    read_to = end;
                }
                None => {
                    let number = id::highest(damaged_id(line.bytes), id::MEMORY_PREFIX);
                    loaded.highest_number = loaded.highest_number.max(number);
                    loaded.faults.push(fault(&cause));
                }
            },
        }
    }
    let number = id::highest(memories.iter().map(|memory| memory.id.as_str()), id::MEMORY_PREFIX);
    loaded.highest_number = loaded.highest_number.max(number);
    loaded.faults.extend(conflicts(file, bytes));
    memories
}

/// The id on a line that does not parse.
pub fn damaged_id(line: &[u8]) -> Option<&str> {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?i-u)["']id["'] *: *["']([a-z0-9_-]+)"#).expect("it is valid"));
    str::from_utf8(ID.captures(line)?.get(1)?.as_bytes()).ok()
}

/// Whole memories that share a line or spread over several, each on one line, and where the last one's line ends.
fn misaligned(bytes: &[u8], line: &Line<'_>) -> Option<(Vec<String>, usize)> {
    let rest = &bytes[line.range.start..bytes.len().min(line.range.start + json_line::MAX_LINE_BYTES / 4)];
    let mut stream = serde_json::Deserializer::from_slice(rest).into_iter::<&RawValue>();
    let mut objects = Vec::new();
    loop {
        let object: String = stream.next()?.ok()?.get().lines().map(str::trim).collect();
        fields::text(&json_line::parse(object.as_bytes()).ok()?, "id")?;
        objects.push(object);
        let after = rest[stream.byte_offset()..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        if after.trim_ascii().is_empty() && (after.ends_with(b"\n") || line.range.start + rest.len() == bytes.len()) {
            return Some((objects, line.range.start + stream.byte_offset() + after.len()));
        }
    }
}

/// The file with one memory a line and no exact copies. Every other line stays as it is.
pub fn repaired(bytes: &[u8]) -> Vec<u8> {
    if json_line::check_count(bytes).is_err() {
        return bytes.to_vec();
    }
    let newline = disk::newline(bytes);
    let (mut text, mut copied_to) = (Vec::new(), 0);
    let mut seen = HashSet::new();
    for line in json_line::lines(bytes) {
        if line.range.start < copied_to {
            continue;
        }
        let (replacement, end) = match json_line::parse(line.bytes) {
            Ok(fields) if fields::text(&fields, "id").is_none() => continue,
            Ok(fields) => {
                if seen.insert(fields) {
                    continue;
                }
                (String::new(), line.range.end)
            }
            Err(_) => match misaligned(bytes, &line) {
                Some((mut objects, end)) => {
                    objects.retain(|object| seen.insert(json_line::parse(object.as_bytes()).unwrap_or_default()));
                    (objects.into_iter().map(|object| object + newline).collect(), end)
                }
                None => continue,
            },
        };
        text.extend([&bytes[copied_to..line.range.start], replacement.as_bytes()].concat());
        copied_to = end;
    }
    [&text, &bytes[copied_to..]].concat()
}

pub fn check_length(file: &str, bytes: &[u8]) -> Result<()> {
    json_line::check_count(bytes)
        .map_err(|cause| Error::new(format!("nothing was changed: {FOLDER}/{file} is {cause}")).hint(disk::TOO_LARGE))
}

/// A line that does not parse is an entry without an id, which nothing can address and every write carries along.
pub fn open(file: &str, bytes: &[u8]) -> Result<Ledger> {
    check_length(file, bytes)?;
    let start = if bytes.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    let is_open = bytes.len() > start && !bytes.ends_with(b"\n");
    let text = [bytes, if is_open { disk::newline(bytes).as_bytes() } else { &[] }].concat();
    let id = |line: &Line<'_>| fields::text(&json_line::parse(line.bytes).ok()?, "id");
    let entries: Vec<_> = json_line::lines(&text).map(|line| (line.range.clone(), id(&line))).collect();
    // With no id to go by, a new line would repeat one, and leave a file in two encodings.
    if json_line::is_utf16(bytes) || (str::from_utf8(bytes).is_err() && entries.iter().all(|(_, id)| id.is_none())) {
        return Err(
            Error::new(format!("nothing was changed: {FOLDER}/{file} is not UTF-8 text")).hint("save it as UTF-8")
        );
    }
    Ok(Ledger::new(&text, is_open, start, entries))
}
