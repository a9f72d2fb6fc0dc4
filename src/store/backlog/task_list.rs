//! `task-backlog.yaml` and its archive, read generously.

use std::borrow::Cow;
use std::sync::Arc;

use serde_yaml::Value;

use crate::error::Result;
use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::model::task::record::Record;
use crate::model::{fields, id};
use crate::store::Store;
use crate::store::backlog::entry::{closed, has_stray_task, id_of, take_entries, to_record};
use crate::store::backlog::outline::Outline;
use crate::store::backlog::reading::{Elsewhere, Entry, Reading};
use crate::store::backlog::salvage::mend::plain_fields;
use crate::store::backlog::task_parts::Parts;
use crate::store::backlog::{outline, salvage, task_parts};
use crate::store::format::yaml;
use crate::store::format::yaml::limits;
use crate::store::format::yaml::malformed::Malformed;
use crate::store::fs::disk;

/// With a store, its cache is used.
pub fn read(file: &str, bytes: &[u8], folders: &[String], store: Option<&Store>) -> Reading {
    // The lossy reading alone is much slower on sound text.
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    let text = closed(&text);
    let reading = match read_within_limits(file, &text, folders, store) {
        Ok(reading) => reading,
        Err(error) => return Reading { faults: error.faults(file, &[]), ..Reading::default() },
    };
    match yaml::text(bytes) {
        Ok(_) => reading,
        Err(error) => Reading { entries: reading.entries, faults: error.faults(file, &[]), ..Reading::default() },
    }
}

fn read_within_limits(file: &str, text: &str, folders: &[String], store: Option<&Store>) -> Result<Reading, Malformed> {
    limits::check_size(text)?;
    if let Some(reading) = read_sound(file, text, store) {
        return Ok(reading);
    }
    // Salvage would take what is merely too much for a typing mistake, and quote it.
    limits::check(text)?;
    Ok(salvage::read(file, text, folders))
}

fn read_sound(file: &str, text: &str, store: Option<&Store>) -> Option<Reading> {
    let outline = Outline::of(text);
    let mut reading = Reading::default();
    let heading_line = outline.heading.map_or(1, |heading| heading.number);
    let Parts { rest, entries } = match task_parts::separate(file, text, &outline, store) {
        Some(parts) => parts,
        None => {
            let mut rest = yaml::parse(text).ok()?;
            let Some(values) = take_entries(&mut rest) else {
                let fault =
                    Fault::new(FaultKind::Unreadable, file, Some(heading_line), "there is no list under `tasks:`");
                reading.faults.push(fault.hint("put the tasks there, each starting with `- id: …`"));
                return Some(reading);
            };
            if outline.entries.len() != values.len() {
                let message = "the tasks are not one `- id: …` block each, so they can be read but not changed";
                let fault = Fault::new(FaultKind::Lint, file, Some(heading_line), message);
                reading.repaired = as_blocks(text, &outline, &values);
                reading.faults.push(if reading.repaired.is_some() {
                    fault.fixed_by("rewrites them as blocks")
                } else {
                    fault
                });
            }
            Parts { rest, entries: values.into_iter().map(to_record).collect::<Option<_>>()? }
        }
    };
    let ids: Vec<Option<&str>> = entries.iter().map(|entry| entry.written_id.as_deref()).collect();
    if ids.iter().any(Option::is_none) || has_stray_task(&rest, &ids) {
        return None;
    }
    reading.elsewhere = tasks_elsewhere(&rest, text, &ids);
    let is_outlined = outline.entries.len() == entries.len();
    for (position, mut record) in entries.into_iter().enumerate() {
        let mut line = heading_line;
        if is_outlined {
            let source = &outline.entries[position];
            line = source.first_line.number;
            if let Some(fault) = check_title(file, line, source.text, &mut record) {
                reading.faults.push(fault);
            }
        }
        reading.entries.push(Entry { line, record });
    }
    Some(reading)
}

fn tasks_elsewhere(rest: &Value, text: &str, listed: &[Option<&str>]) -> Vec<Elsewhere> {
    // Phases and milestones have ids too, but of another family.
    let family = |id: &str| id::split(id).map(|(prefix, ..)| prefix.to_lowercase());
    let listed_family = listed.iter().flatten().next().and_then(|id| family(id));
    let is_task = |id: &str, entry: &Value| {
        let has = |key| entry.as_mapping().is_some_and(|mapping| yaml::spelling(mapping, key).is_some());
        id::has_prefix(id, id::TASK_PREFIX) || (family(id).is_some() && family(id) == listed_family && has("title"))
    };
    let mut found = Vec::new();
    let Some(mapping) = rest.as_mapping() else { return found };
    for (key, value) in mapping {
        let mut ids = Vec::new();
        collect_ids(value, &is_task, &mut ids);
        if !ids.is_empty() {
            let key = fields::flatten(&yaml::to_json(key.clone()));
            let line = text.lines().position(|line| line.trim_start_matches([' ', '"', '\'']).starts_with(&key));
            found.push(Elsewhere { key, line: line.map(|index| index + 1), ids });
        }
    }
    found
}

/// At any depth, written as `- id: TASK-001` or as `TASK-001:`.
fn collect_ids(value: &Value, is_task: &impl Fn(&str, &Value) -> bool, ids: &mut Vec<String>) {
    if let Some(items) = value.as_sequence() {
        for item in items {
            collect_ids(item, is_task, ids);
        }
    }
    let Some(mapping) = value.as_mapping() else { return };
    if let Some(id) = id_of(value)
        && is_task(&id, value)
    {
        ids.push(id);
    }
    for (key, inner) in mapping {
        match key.as_str() {
            Some(id) if inner.is_mapping() && is_task(id, inner) => ids.push(id.to_owned()),
            _ => collect_ids(inner, is_task, ids),
        }
    }
}

/// Rewrites the list alone, and only where it holds no comment that this would drop.
fn as_blocks(text: &str, outline: &Outline<'_>, entries: &[Value]) -> Option<String> {
    let document = yaml::parse(text).ok()?;
    let is_json = serde_json::from_str::<serde_json::Value>(text).is_ok();
    let (range, new) = if is_json {
        (0..text.len(), yaml::blocks(&document)?)
    } else {
        let heading = outline.heading?;
        let (key, _) = heading.pair()?;
        let list = yaml::blocks(&entries.to_vec().into())?;
        (heading.start..end_of_value(text, heading), format!("{key}:\n{list}"))
    };
    let keeps_comments = text[range.clone()].matches('#').count() == new.matches('#').count();
    let new = new.replace('\n', disk::newline(text.as_bytes()));
    let rewritten = [&text[..range.start], &new, &text[range.end..]].concat();
    if keeps_comments && yaml::parse(&rewritten).ok()? == document { Some(rewritten) } else { None }
}

/// Before the next top-level key, and the comments above that.
fn end_of_value(text: &str, key: outline::Line<'_>) -> usize {
    let mut end = key.end();
    for line in outline::lines(text)[key.number..].iter().filter(|line| !line.is_filler()) {
        if line.indent == 0 && line.pair().is_some() {
            break;
        }
        end = line.end();
    }
    end
}

/// YAML reads `title: 0x1F` as 31, which can be put right, and `title: Fix #12` as `Fix`, which can only be pointed out.
fn check_title(file: &str, first_line: usize, source: &str, entry: &mut Arc<Record>) -> Option<Fault> {
    if !entry.has_numeric_title && !source.contains(" #") {
        return None;
    }
    fields::get(&entry.fields, "title")?;
    let lines = outline::lines(source);
    let line = lines.iter().find(|line| line.pair().is_some_and(|(key, _)| fields::same_key(key, "title")))?;
    if entry.has_numeric_title {
        let mut fields = Fields::clone(&entry.fields);
        fields.extend(plain_fields(&[*line]));
        *entry = Arc::new(Record::of_entry(fields));
    }
    let (_, written) = line.pair()?;
    let (_, comment) = written.split_once(" #")?;
    if written.starts_with(['"', '\'']) || !comment.starts_with(char::is_alphanumeric) {
        return None;
    }
    let message = format!("YAML takes \"#{comment}\" for a comment, not for part of the title");
    Some(Fault::new(FaultKind::Lint, file, Some(first_line + line.number - 1), message).hint("put the title in quotes"))
}

/// The keys of one entry that may not be valid YAML: as parsed if it is, else line by line.
pub fn loose_fields(text: &str) -> Fields {
    let item = text.trim_start_matches(['-', ' ']);
    if item.starts_with('{')
        && let Ok(fields) = yaml::read_fields(item.as_bytes())
    {
        return fields;
    }
    let lines = outline::lines(text);
    let mut fields = plain_fields(&lines);
    // Indentation is not to be trusted, so a block list is whatever items follow its key.
    let mut open_key = None;
    for line in lines {
        if let Some((key, value)) = line.pair() {
            open_key = if value.is_empty() { Some(key) } else { None };
        } else if line.is_item()
            && let Some(list) = open_key.and_then(|key| fields.get_mut(key))
        {
            let mut items = list.as_array().cloned().unwrap_or_default();
            items.push(line.item().trim_matches(['"', '\'']).into());
            *list = items.into();
        }
    }
    fields
}
