//! The end of the file that a host writes its conversation to. Its format is the host's own, so a miss means "not known".

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

/// Those that hold `word`, the latest first.
pub fn last_lines(path: &Path, bytes: u64, word: &str) -> impl Iterator<Item = Value> {
    let tail = tail(path, bytes).unwrap_or_default();
    let finder = memchr::memmem::Finder::new(word);
    let lines = tail.rsplit(|&byte| byte == b'\n').filter(|line| finder.find(line).is_some());
    lines.map(<[u8]>::to_vec).collect::<Vec<_>>().into_iter().filter_map(|line| serde_json::from_slice(&line).ok())
}

fn tail(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    file.seek(SeekFrom::Start(size.saturating_sub(bytes)))?;
    let mut tail = Vec::new();
    file.take(bytes).read_to_end(&mut tail)?;
    Ok(tail)
}
