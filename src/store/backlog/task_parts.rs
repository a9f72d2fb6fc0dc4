//! Parses a task list one entry at a time, so that an entry whose text is known is not parsed again.

use std::sync::Arc;

use serde_yaml::Value;

use crate::model::task::record::Record;
use crate::store::Store;
use crate::store::backlog::entry::{parse_alone, take_entries, to_record};
use crate::store::backlog::outline::Outline;
use crate::store::format::yaml;
use crate::store::local::cache::Pass;
use crate::store::local::saved_caches::walk_cache;
use crate::store::names::BACKLOG;

pub struct Parts {
    /// The file's other top-level keys.
    pub rest: Value,
    pub entries: Vec<Arc<Record>>,
}

/// Nothing unless that gives what parsing the whole text would.
///
/// A quote or bracket that runs on into the next entry, and an alias, make a part fail by itself. Only `|+` reaches
/// beyond its entry unnoticed, for the blank lines below it.
pub(super) fn separate(file: &str, text: &str, outline: &Outline<'_>, store: Option<&Store>) -> Option<Parts> {
    let is_plain_heading = outline
        .heading
        .is_none_or(|heading| heading.pair().is_some_and(|(_, value)| value.is_empty() || value.starts_with('#')));
    if outline.entries.is_empty() || !is_plain_heading || keeps_blank_lines(text) {
        return None;
    }
    let rest = other_keys(text, outline)?;
    let walk = |pass: &mut Pass<Arc<Record>>| {
        // All of them, so that one broken entry does not cost the others their place in the cache.
        let mut parsed = Vec::with_capacity(outline.entries.len());
        for entry in &outline.entries {
            parsed.push(pass.by_text(entry.text.as_bytes(), || to_record(parse_alone(entry.text)?)));
        }
        parsed
    };
    let parsed = match store {
        Some(store) if file == BACKLOG => walk_cache(store, |caches| &caches.backlog, walk),
        Some(store) => walk_cache(store, |caches| &caches.task_archive, walk),
        None => walk(&mut Pass::default()),
    };
    Some(Parts { entries: parsed.into_iter().collect::<Option<_>>()?, rest })
}

/// Whether it may have `|+` or `>+`.
fn keeps_blank_lines(text: &str) -> bool {
    text.match_indices('+')
        .any(|(at, _)| text[..at].trim_end_matches(|digit: char| digit.is_ascii_digit()).ends_with(['|', '>']))
}

/// Parses the text with one stand-in for its entries, which shows that the list really is where the outline has it.
fn other_keys(text: &str, outline: &Outline<'_>) -> Option<Value> {
    let mut frame = String::new();
    let mut end = 0;
    for entry in &outline.entries {
        let first = entry.first_line;
        frame.push_str(&text[end..first.start]);
        if end == 0 {
            frame.push_str(&first.text[..first.indent]);
            frame.push_str("- entry\n");
        }
        end = entry.range().end;
    }
    frame.push_str(&text[end..]);
    let mut rest = yaml::parse(&frame).ok()?;
    if take_entries(&mut rest)? == ["entry"] { Some(rest) } else { None }
}
