//! `.meridian/.gitignore`, which keeps the logs out of commits: they hold commands and other private text.

use crate::error::Result;
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::local::sessions::REVIEW_FLAG;
use crate::store::{AUDIT, METRICS, Store};

pub const IGNORE: &str = ".gitignore";
const PATTERNS: [&str; 4] = [AUDIT, METRICS, REVIEW_FLAG, ".meridian-*"];

/// The text with each pattern that it lacks. A person's `!audit.jsonl` counts as having it.
fn completed(old: &[u8], patterns: &[&str]) -> Option<Vec<u8>> {
    let (text, newline) = (decode(old), disk::newline(old));
    let mut lines = String::new();
    for pattern in patterns {
        if !text.lines().any(|line| line.trim_end().trim_start_matches(['!', '/']) == *pattern) {
            lines.extend([pattern, newline]);
        }
    }
    let opening = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    (!lines.is_empty()).then(|| [old, opening.as_bytes(), lines.as_bytes()].concat())
}

impl Store {
    pub fn completed_ignore_file(&self) -> Result<Option<Vec<u8>>> {
        Ok(completed(&self.read_or_empty(IGNORE)?, &PATTERNS))
    }

    /// Comes before each write to a log, since `init` may never have run.
    pub fn ignore_logs(&self) -> Result<()> {
        let new = match self.read(IGNORE)? {
            Some(old) => completed(&old, &[AUDIT, METRICS]),
            // It names itself, so that it is not in the way when a pull brings the one that `init` writes.
            None => completed(format!("{IGNORE}\n").as_bytes(), &PATTERNS),
        };
        match new {
            Some(content) => disk::replace(&self.target(IGNORE)?, &content),
            None => Ok(()),
        }
    }
}
