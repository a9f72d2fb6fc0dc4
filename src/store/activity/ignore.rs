//! `.meridian/.gitignore`, which keeps the logs out of commits: they hold commands and other private text.

use crate::error::Result;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::names::{AUDIT, IGNORE, METRICS, REVIEW_FLAG};

const PATTERNS: [&str; 4] = [AUDIT, METRICS, REVIEW_FLAG, ".meridian-*"];

/// The text with each pattern that it lacks. A person's `!audit.jsonl` counts as having it.
fn completed(old: &[u8], patterns: &[&str]) -> Option<Vec<u8>> {
    let text = decode(old);
    let newline = disk::newline(old);
    let mut lines = String::new();
    for pattern in patterns {
        if !text.lines().any(|line| line.trim_end().trim_start_matches(['!', '/']) == *pattern) {
            lines.push_str(&format!("{pattern}{newline}"));
        }
    }
    if lines.is_empty() {
        return None;
    }
    let opening = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    Some([old, opening.as_bytes(), lines.as_bytes()].concat())
}

/// Nothing if it lacks nothing.
pub fn completed_ignore_file(old: &[u8]) -> Option<Vec<u8>> {
    completed(old, &PATTERNS)
}

/// Comes before each write to a log, since `init` may never have run.
pub(super) fn ignore_logs(store: &Store) -> Result<()> {
    let new = match store.read(IGNORE)? {
        Some(old) => completed(&old, &[AUDIT, METRICS]),
        // It names itself, so that it is not in the way when a pull brings the one that `init` writes.
        None => completed(format!("{IGNORE}\n").as_bytes(), &PATTERNS),
    };
    match new {
        Some(content) => disk::replace(&store.target(IGNORE)?, &content),
        None => Ok(()),
    }
}
