//! `audit.jsonl`: read from its end, and followed as it grows.

use super::{AUDIT, Store, disk, json_line};
use crate::{
    error::Result,
    model::{
        audit::AuditEntry,
        fault::{Fault, FaultKind},
        fields::Fields,
    },
};

/// How far a reader has come.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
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

impl Store {
    /// The lines after `cursor`. A first read, or one of a replaced file, takes the last `window` bytes.
    pub fn read_audit(&self, cursor: &mut Cursor, window: u64) -> Result<AuditLines> {
        let path = self.path(AUDIT);
        let Some(size) = disk::size(&path)? else {
            *cursor = Cursor::default();
            return Ok(AuditLines::default());
        };
        let mut start = cursor.end - cursor.last_line.len() as u64;
        let mut bytes = if cursor.end == 0 { Vec::new() } else { disk::read_from(&path, start)? };
        let mut read =
            AuditLines { continues: cursor.end > 0 && bytes.starts_with(&cursor.last_line), ..AuditLines::default() };
        if !read.continues {
            *cursor = Cursor::default();
            read.skips_older = size > window;
            // One byte more shows whether the window starts on a whole line.
            start = size.saturating_sub(window).saturating_sub(1);
            bytes = disk::read_from(&path, start)?;
            if read.skips_older {
                let cut = bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
                bytes.drain(..cut);
                start += cut as u64;
            }
        }
        // A continued read starts with the line that was read last time.
        let mut last = None;
        for line in json_line::lines(&bytes).skip(usize::from(read.continues)) {
            match json_line::parse(String::from_utf8_lossy(line.bytes).as_bytes()) {
                Ok(fields) => read.entries.push(AuditEntry::read(&fields, start + line.range.start as u64)),
                Err(_) if line.bytes.ends_with(b"\n") => read.unreadable += 1,
                // Still being written.
                Err(_) => break,
            }
            last = Some(line);
        }
        if let Some(line) = last {
            *cursor = Cursor { end: start + line.range.end as u64, last_line: line.bytes.to_vec() };
        }
        Ok(read)
    }

    pub fn audit_faults(&self) -> Vec<Fault> {
        let bytes = self.read_or_empty(AUDIT).unwrap_or_default();
        let fault = |line: json_line::Line<'_>| {
            let cause = json_line::parse(String::from_utf8_lossy(line.bytes).as_bytes()).err()?;
            Some(
                Fault::new(FaultKind::Lint, AUDIT, Some(line.number), cause)
                    .hint("the line is skipped; delete it if you like"),
            )
        };
        json_line::lines(&bytes).filter_map(fault).collect()
    }

    pub fn add_to_audit(&self, line: Fields) -> Result<()> {
        disk::append_lines_quickly(&self.target(AUDIT)?, &[serde_json::Value::Object(line).to_string()])
    }
}
