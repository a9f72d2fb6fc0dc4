//! Single entries of a task list: taking them out of a parsed file, and writing one.

use std::borrow::Cow;
use std::sync::Arc;

use serde_yaml::Value;

use crate::model::task::record::Record;
use crate::model::text::BOM;
use crate::model::{fields, id};
use crate::store::format::yaml;
use crate::store::fs::disk;

/// With a line ending after its last line.
pub fn closed(text: &str) -> Cow<'_, str> {
    let is_open = !text.ends_with('\n') && !text.trim_start_matches(BOM).is_empty();
    if is_open { format!("{text}{}", disk::newline(text.as_bytes())).into() } else { text.into() }
}

/// Takes the entries out of a parsed file, leaving its other keys. Nothing if `tasks` is not a list.
pub(super) fn take_entries(document: &mut Value) -> Option<Vec<Value>> {
    let list = match document.as_mapping_mut() {
        Some(mapping) => {
            let is_task = |item: &Value| id_of(item).is_some_and(|id| id::has_prefix(&id, id::TASK_PREFIX));
            let key = match yaml::spelling(mapping, "tasks") {
                // Tasks under another name must not pass for an empty backlog.
                None if mapping.values().filter_map(Value::as_sequence).flatten().any(is_task) => return None,
                key => key.unwrap_or("tasks").to_owned(),
            };
            mapping.shift_remove(key).unwrap_or_default()
        }
        None => std::mem::take(document),
    };
    if document.is_null() {
        *document = Value::Mapping(yaml::Mapping::new());
    }
    match list {
        Value::Sequence(entries) => Some(entries),
        Value::Null => Some(Vec::new()),
        _ => None,
    }
}

/// A task pasted after the list can be valid YAML, as a top-level key.
pub(super) fn has_stray_task(rest: &Value, listed: &[Option<&str>]) -> bool {
    let Some(mapping) = rest.as_mapping() else { return false };
    let is_stray = |name: &str| id::has_prefix(name, id::TASK_PREFIX) && !listed.iter().flatten().any(|id| *id == name);
    mapping.iter().any(|(key, value)| {
        let name = if key == "id" { value.as_str() } else { key.as_str() };
        name.is_some_and(is_stray)
    })
}

pub fn id_of(entry: &Value) -> Option<String> {
    let mapping = entry.as_mapping()?;
    fields::scalar(&yaml::to_json(mapping.get(yaml::spelling(mapping, "id")?)?.clone()))
}

/// An entry from keys and values that are already written as YAML.
pub(super) fn entry_text(dash: &str, newline: &str, pairs: &[(&str, String)]) -> String {
    let indent = " ".repeat(dash.len());
    let mut text = String::new();
    for (key, value) in pairs {
        let lead = if text.is_empty() { dash } else { &indent };
        text.push_str(&format!("{lead}{key}: {value}{newline}"));
    }
    text
}

/// The one item in an entry's text.
pub(super) fn parse_alone(entry: &str) -> Option<Value> {
    let Value::Sequence(mut items) = yaml::parse(entry).ok()? else { return None };
    if items.len() == 1 { items.pop() } else { None }
}

pub(super) fn to_record(entry: Value) -> Option<Arc<Record>> {
    if let serde_json::Value::Object(fields) = yaml::to_json(entry) {
        Some(Arc::new(Record::of_entry(fields)))
    } else {
        None
    }
}
