//! `audit.jsonl` and the parts that have been rotated out of it. They are read as one log, from its end.

use std::ops::Range;

use crate::error::Result;
use crate::model::activity::audit::{AuditEntry, AuditLine};
use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::{AUDIT, Store};

pub const AUDIT_ARCHIVE: &str = "audit-archive";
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

/// The whole log. A place in it counts from the start of the first file.
struct Parts<'a> {
    store: &'a Store,
    /// With their sizes, oldest first.
    files: Vec<(String, u64)>,
}

impl Parts<'_> {
    fn size(&self) -> u64 {
        self.files.iter().map(|(_, size)| size).sum()
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let (mut bytes, mut start) = (Vec::new(), 0);
        for (file, size) in &self.files {
            let own = range.start.saturating_sub(start)..range.end.saturating_sub(start).min(*size);
            if !own.is_empty() {
                bytes.extend(disk::read_range(&self.store.source(file)?, own)?);
            }
            start += size;
        }
        Ok(bytes)
    }

    /// The whole lines among the `window` bytes before `end`, and where they start.
    fn lines_before(&self, end: u64, window: u64) -> Result<(Vec<u8>, u64)> {
        // One byte more shows whether the window starts on a whole line.
        let start = end.saturating_sub(window).saturating_sub(1);
        let mut bytes = self.read(start..end)?;
        let first_end = json_line::line_ends(&bytes).find(|end| *end < bytes.len());
        let cut = match first_end {
            _ if start == 0 => 0,
            None if window < json_line::MAX_LINE_BYTES as u64 => return self.lines_before(end, window * 4 + 1),
            line_end => line_end.unwrap_or(0),
        };
        bytes.drain(..cut);
        Ok((bytes, start + cut as u64))
    }
}

impl Store {
    pub fn audit_files(&self) -> Vec<String> {
        let rotated = disk::list(&self.path(AUDIT_ARCHIVE)).into_iter().filter(|(name, _)| name.ends_with(".jsonl"));
        rotated.map(|(name, _)| format!("{AUDIT_ARCHIVE}/{name}")).chain([AUDIT.to_owned()]).collect()
    }

    fn audit_parts(&self) -> Result<Parts<'_>> {
        let sized = |file: String| disk::size(&self.source(&file)?).map(|size| (file, size.unwrap_or(0)));
        Ok(Parts { store: self, files: self.audit_files().into_iter().map(sized).collect::<Result<_>>()? })
    }

    /// The lines after `cursor`. It starts again with the last `window` bytes where the log was replaced or has doubled.
    pub fn read_audit(&self, cursor: &mut Cursor, window: u64) -> Result<AuditLines> {
        let parts = self.audit_parts()?;
        let (size, known) = (parts.size(), cursor.last_line.len());
        let may_continue = cursor.end > 0 && size.saturating_sub(cursor.start) / 2 <= window;
        let mut bytes = if may_continue { parts.read(cursor.end - known as u64..size)? } else { Vec::new() };
        let mut read =
            AuditLines { continues: may_continue && bytes.starts_with(&cursor.last_line), ..AuditLines::default() };
        if read.continues {
            bytes.drain(..known);
        } else {
            let start;
            (bytes, start) = parts.lines_before(size, window)?;
            (*cursor, read.skips_older) = (Cursor { start, end: start, last_line: Vec::new() }, start > 0);
        }
        if let Some(line) = read.add(&bytes, cursor.end) {
            (cursor.end, cursor.last_line) = (cursor.end + line.end as u64, bytes[line].to_vec());
        }
        Ok(read)
    }

    /// The whole log in stretches, the latest first, each read only when it is asked for.
    pub fn audit_backwards(&self) -> Result<impl Iterator<Item = Result<AuditLines>>> {
        let parts = self.audit_parts()?;
        // Most readers want only the last few lines, so the stretches start short.
        let (mut end, mut window) = (parts.size(), 16 << 10);
        Ok(std::iter::from_fn(move || {
            let stretch = (end > 0).then(|| parts.lines_before(std::mem::take(&mut end), window))?;
            window = (window * 4).min(4 << 20);
            Some(stretch.map(|(bytes, start)| {
                let mut lines = AuditLines::default();
                lines.add(&bytes, start);
                end = start;
                lines
            }))
        }))
    }

    /// In the current file.
    pub fn audit_faults(&self) -> Vec<Fault> {
        let bytes = self.read_or_empty(AUDIT).unwrap_or_default();
        let fault = |line: json_line::Line<'_>| {
            let fault = Fault::new(FaultKind::Lint, AUDIT, Some(line.number), parse(line.bytes).err()?);
            Some(fault.hint("the line is skipped; delete it if you like"))
        };
        json_line::lines(&bytes).filter_map(fault).take(MAX_FAULTS).collect()
    }

    pub fn add_to_audit(&self, line: &AuditLine) -> Result<()> {
        let line: Fields = serde_json::to_value(line).and_then(serde_json::from_value).unwrap_or_default();
        self.ignore_logs()?;
        let path = self.target(AUDIT)?;
        disk::append_lines_quickly(&path, &[within_limit(line)])?;
        // Moving the file behind a link would leave the link leading nowhere.
        if disk::size(&path)? > Some(ROTATE_AT_BYTES) && !self.path(AUDIT).is_symlink() {
            self.rotate_audit().ok();
        }
        Ok(())
    }

    /// Other writers may still have the file open. Their lines end up in the rotated part, and are not lost.
    fn rotate_audit(&self) -> Result<()> {
        let (ignore, log) = (self.target(&format!("{AUDIT_ARCHIVE}/.gitignore"))?, self.target(AUDIT)?);
        if !ignore.exists() {
            disk::replace(&ignore, b"*\n")?;
        }
        // The project's lock may be held by this very process.
        let only_one = disk::open_lock(&self.lock_file("rotation-lock")?)?;
        if only_one.try_lock().is_err() || disk::size(&log)? <= Some(ROTATE_AT_BYTES) {
            return Ok(());
        }
        let last = self
            .audit_files()
            .iter()
            .filter_map(|file| file.strip_prefix(AUDIT_ARCHIVE)?.get(1..7)?.parse::<u32>().ok())
            .max();
        disk::rename(&log, &self.target(&format!("{AUDIT_ARCHIVE}/{:06}.jsonl", last.unwrap_or(0) + 1))?)
    }
}
