//! Taking a purged memory out of Meridian's records of other things, and leaving the rest of each.

use serde_json::{Value, json};

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::memory::proposal::BASED_ON;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::local::operation::Operation;
use crate::store::memory::purge::traces::{PURGED, Traces};
use crate::store::names::{LOG_ENDING, MEMORY_FILES, STATE};
use crate::store::transaction::change::Change;

/// A proposed replacement holds a hash of the text, against which a guess at the secret could be checked.
pub(super) fn without_versions(traces: &Traces, line: &[u8]) -> Vec<u8> {
    if let Ok(fields) = json_line::parse(line)
        && fields.contains_key(BASED_ON)
        && fields::words(&fields, "supersedes").iter().any(|id| traces.has_id(id))
    {
        let mut line = String::from_utf8_lossy(line).into_owned();
        json_line::set(&mut line, BASED_ON, &json!([PURGED]));
        return line.into_bytes();
    }
    line.to_vec()
}

/// Any JSON. One that holds no copy keeps its bytes.
pub(super) fn scrubbed_json(traces: &Traces, bytes: &[u8]) -> Vec<u8> {
    let Ok(old) = serde_json::from_slice::<Value>(bytes) else { return traces.scrub_bytes(bytes) };
    let mut new = old.clone();
    traces.scrub_json(&mut new);
    if new == old { bytes.to_vec() } else { in_place_of(bytes, &new) }
}

fn in_place_of(line: &[u8], value: &Value) -> Vec<u8> {
    let ending = if line.ends_with(b"\n") { disk::newline(line) } else { "" };
    format!("{value}{ending}").into_bytes()
}

/// A step that also changed other things can still be undone for those. Nothing where the step has to go.
pub(super) fn journal_line(traces: &Traces, line: &[u8]) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(line);
    let Ok(mut step) = serde_json::from_slice::<Operation>(line) else {
        return if traces.is_named_in(&text) { None } else { Some(traces.scrub_bytes(line)) };
    };
    let subjects = step.subjects.len();
    let changes = step.changes.len();
    step.subjects.retain(|id| !traces.has_id(id));
    step.changes.retain(|change| match change {
        Change::Insert { entry, .. } | Change::Remove { entry, .. } => !traces.has_id(&entry.id),
        Change::Replace { id, .. } => !traces.has_id(id),
        _ => true,
    });
    let is_emptied = (subjects > 0 && step.subjects.is_empty()) || (changes > 0 && step.changes.is_empty());
    if is_emptied || step.changes.iter().any(|change| cannot_be_scrubbed(traces, change)) {
        return None;
    }
    if step.subjects.len() == subjects && step.changes.len() == changes {
        return Some(scrubbed_json(traces, line));
    }
    Some(scrubbed_json(traces, &in_place_of(line, &json!(step))))
}

/// Where the file itself keeps the text, a scrubbed step would no longer fit it, or would write `[purged]` into it.
fn cannot_be_scrubbed(traces: &Traces, change: &Change) -> bool {
    match change {
        Change::File { file, before, after, .. } if MEMORY_FILES.contains(&file.as_str()) => {
            before.iter().chain(after).any(|content| traces.is_named_in(&String::from_utf8_lossy(content)))
        }
        Change::File { file, .. } | Change::Append { file, .. } | Change::Retract { file, .. }
            if file.ends_with(LOG_ENDING) || file.starts_with(STATE) =>
        {
            false
        }
        _ => {
            let mut scrubbed = json!(change);
            traces.scrub_json(&mut scrubbed);
            scrubbed != json!(change)
        }
    }
}

/// The memory's own calls keep who, when and what. In any other line only the copy goes.
pub fn audit_line(traces: &Traces, line: &[u8]) -> Vec<u8> {
    const KEPT: [&str; 9] =
        ["timestamp", "agent", "tool", "success", "session", "task", "via", "exit_code", "duration_ms"];
    match json_line::parse(line) {
        Ok(mut fields) if is_own_call(traces, &fields) => {
            fields.retain(|key, _| KEPT.contains(&key.as_str()));
            fields.insert("summary".into(), PURGED.into());
            in_place_of(line, &Value::Object(fields))
        }
        _ => scrubbed_json(traces, line),
    }
}

fn is_own_call(traces: &Traces, line: &Fields) -> bool {
    let Some(arguments) = fields::get(line, "args").and_then(Value::as_object) else { return false };
    if !fields::text(line, "tool").is_some_and(|tool| tool.starts_with("memory")) {
        return false;
    }
    let mut ids = fields::list(arguments, "ids");
    if ids.is_empty() {
        ids.extend(fields::text(arguments, "id"));
    }
    if !ids.is_empty() {
        return ids.iter().all(|id| traces.has_id(id));
    }
    // A call that failed, or one that another tool logged, has only the text to go by.
    ["summary", "content"].iter().any(|key| fields::text(arguments, key).is_some_and(|text| traces.is_wording(&text)))
}
