//! Parses a task list one entry at a time, so that an entry whose text is known is not parsed again.

use std::sync::Arc;

use crate::model::fields::Fields;
use crate::store::backlog::outline::Outline;
use crate::store::backlog::task_list::take_entries;
use crate::store::format::yaml;
use crate::store::format::yaml::Value;
use crate::store::local::cache::{Pass, key_of};
use crate::store::{BACKLOG, Store};

pub struct Parts {
    /// The file's other top-level keys.
    pub rest: Value,
    pub entries: Vec<Arc<Fields>>,
}

/// The one item in an entry's text.
pub fn parse_alone(entry: &str) -> Option<Value> {
    let Value::Sequence(items) = yaml::parse(entry).ok()? else { return None };
    <[Value; 1]>::try_from(items).ok().map(|[item]| item)
}

pub fn to_fields(entry: Value) -> Option<Arc<Fields>> {
    if let serde_json::Value::Object(fields) = yaml::to_json(entry) { Some(Arc::new(fields)) } else { None }
}

/// Nothing unless that gives what parsing the whole text would.
///
/// A quote or bracket that runs on into the next entry, and an alias, make a part fail by itself. Only `|+` reaches
/// beyond its entry unnoticed, for the blank lines below it.
pub fn separate(file: &str, text: &str, outline: &Outline<'_>, store: Option<&Store>) -> Option<Parts> {
    let keeps_blank_lines = |(at, _): (usize, &str)| {
        text[..at].trim_end_matches(|digit: char| digit.is_ascii_digit()).ends_with(['|', '>'])
    };
    let is_plain_heading = outline
        .heading
        .is_none_or(|heading| heading.pair().is_some_and(|(_, value)| value.is_empty() || value.starts_with('#')));
    if outline.entries.is_empty() || !is_plain_heading || text.match_indices('+').any(keeps_blank_lines) {
        return None;
    }
    // One stand-in shows that the list really is where the outline has it.
    let (mut frame, mut end) = (String::new(), 0);
    for (first, range) in &outline.entries {
        frame.push_str(&text[end..range.start]);
        if end == 0 {
            frame.extend([&first.text[..first.indent], "- entry\n"]);
        }
        end = range.end;
    }
    let mut rest = yaml::parse(&(frame + &text[end..])).ok()?;
    take_entries(&mut rest).filter(|list| *list == ["entry"])?;
    let walk = |pass: &mut Pass<Arc<Fields>>| {
        let parsed = outline
            .entries
            .iter()
            .map(|(_, range)| &text[range.clone()])
            .map(|entry| pass.get(Some(key_of(entry)), || to_fields(parse_alone(entry)?)));
        // All of them, so that one broken entry does not cost the others their place in the cache.
        parsed.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()
    };
    let entries = match store {
        Some(store) => {
            store.cached(|caches| if file == BACKLOG { &caches.backlog } else { &caches.task_archive }, walk)
        }
        None => walk(&mut Pass::default()),
    };
    Some(Parts { entries: entries?, rest })
}
