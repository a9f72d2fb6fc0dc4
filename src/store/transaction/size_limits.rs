//! Refusing a change after which a file, or a line of it, could no longer be read.

use crate::error::{Error, Result};
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::fs::disk::NOTHING_CHANGED;
use crate::store::names::{FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING};

/// A memory's line grows by its archive record, and has to be readable then too.
const MAX_MEMORY_BYTES: usize = json_line::MAX_LINE_BYTES - (8 << 10);

/// A line that is too long already is carried along, but none is added.
pub(super) fn check_lines(file: &str, before: &[u8], after: &[u8]) -> Result<()> {
    let limit = match file {
        MEMORY | MEMORY_PENDING => MAX_MEMORY_BYTES,
        MEMORY_ARCHIVE => json_line::MAX_LINE_BYTES,
        _ => return Ok(()),
    };
    for line in json_line::lines(after).filter(|line| line.bytes.len() > limit) {
        if !json_line::lines(before).any(|old| old.bytes.trim_ascii_end() == line.bytes.trim_ascii_end()) {
            let cause = format!("{NOTHING_CHANGED}: a memory would take {} KB", line.bytes.len() >> 10);
            return Err(Error::new(format!("{cause}, and the limit is {} KB", limit >> 10))
                .hint("give it fewer links and tags, or a shorter text"));
        }
    }
    Ok(())
}

/// One more entry must not take a file past a limit, where none of it could be read.
pub(super) fn check_readable(file: &str, content: &[u8]) -> Result<()> {
    let verdict = if content.len() as u64 > disk::MAX_FILE_BYTES {
        Err(disk::over_the_limit())
    } else if file.ends_with(".jsonl") {
        json_line::check_count(content)
    } else {
        Ok(())
    };
    let hint = if file == MEMORY { "`meridian-tui memory archive` makes room" } else { disk::TOO_LARGE };
    verdict.map_err(|cause| Error::new(format!("{NOTHING_CHANGED}: {FOLDER}/{file} would be {cause}")).hint(hint))
}
