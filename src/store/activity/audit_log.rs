//! `audit.jsonl` and the parts that have been rotated out of it. They are read as one log, from its end.

use std::ops::Range;

use crate::error::Result;
use crate::model::activity::audit::{AuditEntry, AuditLine};
use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::store::Store;
use crate::store::activity::ignore::ignore_logs;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::names::{AUDIT, AUDIT_ARCHIVE, IGNORE};

const ROTATE_AT_BYTES: u64 = 16 << 20;
const MAX_FAULTS: usize = 100;

/// How far a reader has come.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    start: u64,
    end: u64,
    /// The last line read. If it is no longer where it was, the file was replaced.
    last_line: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct AuditLines {
    /// Oldest first.
    pub entries: Vec<AuditEntry>,
    /// Whether these follow the lines read before, rather than replacing them.
    pub continues: bool,
    pub skips_older: bool,
    pub unreadable: usize,
}

impl AuditLines {
    /// Takes in the lines of `bytes`, which lie at `start`, and gives the place of the last whole one in them.
    fn add(&mut self, bytes: &[u8], start: u64) -> Option<Range<usize>> {
        let mut last = None;
        for line in json_line::lines(bytes) {
            match parse(line.bytes) {
                Ok(fields) => self.entries.push(AuditEntry::read(&fields, start + line.range.start as u64)),
                Err(_) if line.bytes.ends_with(b"\n") || line.bytes.ends_with(b"\r") => self.unreadable += 1,
                // Still being written.
                Err(_) => break,
            }
            last = Some(line.range);
        }
        last
    }
}

fn parse(line: &[u8]) -> Result<Fields, String> {
    json_line::parse(String::from_utf8_lossy(line).as_bytes())
}

/// The line's text, without its longest values if it could not be read back with them.
fn within_limit(mut line: Fields) -> String {
    loop {
        let text = serde_json::to_string(&line).unwrap_or_default();
        if text.len() + "\r\n".len() <= json_line::MAX_LINE_BYTES {
            return text;
        }
        if let Some(longest) = line.values_mut().max_by_key(|value| value.to_string().len()) {
            *longest = "(left out: too long)".into();
        }
    }
}

/// The current file, or one that was rotated out.
struct Part {
    file: String,
    size: u64,
}

/// Whole lines, and their place in the log.
struct Stretch {
    bytes: Vec<u8>,
    start: u64,
}

/// The whole log. A place in it counts from the start of the first file.
struct Parts<'a> {
    store: &'a Store,
    oldest_first: Vec<Part>,
}

impl Parts<'_> {
    fn size(&self) -> u64 {
        self.oldest_first.iter().map(|part| part.size).sum()
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut start = 0;
        for part in &self.oldest_first {
            let within = range.start.saturating_sub(start)..range.end.saturating_sub(start).min(part.size);
            if !within.is_empty() {
                bytes.extend(disk::read_range(&self.store.source(&part.file)?, within)?);
            }
            start += part.size;
        }
        Ok(bytes)
    }

    /// The whole lines among the `window` bytes before `end`.
    fn lines_before(&self, end: u64, window: u64) -> Result<Stretch> {
        // One byte more shows whether the window starts on a whole line.
        let start = end.saturating_sub(window).saturating_sub(1);
        let mut bytes = self.read(start..end)?;
        if start == 0 {
            return Ok(Stretch { bytes, start });
        }
        let first_line_end = json_line::line_ends(&bytes).find(|end| *end < bytes.len());
        if first_line_end.is_none() && window < json_line::MAX_LINE_BYTES as u64 {
            return self.lines_before(end, window * 4 + 1);
        }
        let cut = first_line_end.unwrap_or(0);
        bytes.drain(..cut);
        Ok(Stretch { bytes, start: start + cut as u64 })
    }
}

#[derive(Clone, Copy)]
pub struct AuditLog<'a> {
    store: &'a Store,
}

impl<'a> AuditLog<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Oldest first.
    pub(in crate::store) fn files(self) -> Vec<String> {
        let mut files = self.store.files_in(AUDIT_ARCHIVE);
        files.retain(|file| file.ends_with(".jsonl"));
        files.push(AUDIT.to_owned());
        files
    }

    fn parts(self) -> Result<Parts<'a>> {
        let mut oldest_first = Vec::new();
        for file in self.files() {
            let size = disk::size(&self.store.source(&file)?)?.unwrap_or(0);
            oldest_first.push(Part { file, size });
        }
        Ok(Parts { store: self.store, oldest_first })
    }

    /// The lines after `cursor`. It starts again with the last `window` bytes where the log was replaced or has doubled.
    pub fn read(self, cursor: &mut Cursor, window: u64) -> Result<AuditLines> {
        let parts = self.parts()?;
        let size = parts.size();
        let known = cursor.last_line.len();
        let mut lines = AuditLines::default();
        let mut bytes = Vec::new();
        if cursor.end > 0 && size.saturating_sub(cursor.start) / 2 <= window {
            bytes = parts.read(cursor.end - known as u64..size)?;
            lines.continues = bytes.starts_with(&cursor.last_line);
        }
        if lines.continues {
            bytes.drain(..known);
        } else {
            let stretch = parts.lines_before(size, window)?;
            *cursor = Cursor { start: stretch.start, end: stretch.start, last_line: Vec::new() };
            lines.skips_older = stretch.start > 0;
            bytes = stretch.bytes;
        }
        if let Some(last) = lines.add(&bytes, cursor.end) {
            cursor.end += last.end as u64;
            cursor.last_line = bytes[last].to_vec();
        }
        Ok(lines)
    }

    /// The whole log in stretches, the latest first, each read only when it is asked for.
    pub fn backwards(self) -> Result<impl Iterator<Item = Result<AuditLines>>> {
        let parts = self.parts()?;
        let mut end = parts.size();
        // Most readers want only the last few lines, so the stretches start short.
        let mut window = 16 << 10;
        Ok(std::iter::from_fn(move || {
            if end == 0 {
                return None;
            }
            let stretch = match parts.lines_before(end, window) {
                Ok(stretch) => stretch,
                Err(error) => {
                    end = 0;
                    return Some(Err(error));
                }
            };
            end = stretch.start;
            window = (window * 4).min(4 << 20);
            let mut lines = AuditLines::default();
            lines.add(&stretch.bytes, stretch.start);
            Some(Ok(lines))
        }))
    }

    /// In the current file.
    pub fn faults(self) -> Vec<Fault> {
        let bytes = self.store.read_or_empty(AUDIT).unwrap_or_default();
        let mut faults = Vec::new();
        for line in json_line::lines(&bytes) {
            let Err(cause) = parse(line.bytes) else { continue };
            let fault = Fault::new(FaultKind::Lint, AUDIT, Some(line.number), cause);
            faults.push(fault.hint("the line is skipped; delete it if you like"));
            if faults.len() == MAX_FAULTS {
                break;
            }
        }
        faults
    }

    pub fn add(self, line: &AuditLine) -> Result<()> {
        let line: Fields = serde_json::to_value(line).and_then(serde_json::from_value).unwrap_or_default();
        ignore_logs(self.store)?;
        let path = self.store.target(AUDIT)?;
        disk::append_lines_quickly(&path, &[within_limit(line)])?;
        // Moving the file behind a link would leave the link leading nowhere.
        if disk::size(&path)? > Some(ROTATE_AT_BYTES) && !self.store.path(AUDIT).is_symlink() {
            self.rotate().ok();
        }
        Ok(())
    }

    /// Other writers may still have the file open. Their lines end up in the rotated part, and are not lost.
    fn rotate(self) -> Result<()> {
        let ignore = self.store.target(format!("{AUDIT_ARCHIVE}/{IGNORE}"))?;
        let log = self.store.target(AUDIT)?;
        if !ignore.exists() {
            disk::replace(&ignore, b"*\n")?;
        }
        // The project's lock may be held by this very process.
        let only_one = disk::open_lock(&self.store.lock_path(StateFile::RotationLock)?)?;
        if only_one.try_lock().is_err() || disk::size(&log)? <= Some(ROTATE_AT_BYTES) {
            return Ok(());
        }
        let last = self.files().iter().filter_map(|file| part_number(file)).max().unwrap_or(0);
        disk::rename(&log, &self.store.target(format!("{AUDIT_ARCHIVE}/{:06}.jsonl", last + 1))?)
    }
}

fn part_number(file: &str) -> Option<u32> {
    file.strip_prefix(AUDIT_ARCHIVE)?.get(1..7)?.parse().ok()
}
