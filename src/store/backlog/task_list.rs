//! `task-backlog.yaml` and its archive, read generously.

use std::sync::Arc;

use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::model::text::BOM;
use crate::model::{fields, id};
use crate::store::Store;
use crate::store::backlog::outline::Outline;
use crate::store::backlog::task_parts::Parts;
use crate::store::backlog::{outline, salvage, task_parts};
use crate::store::format::yaml;
use crate::store::format::yaml::{Value, limits};
use crate::store::fs::disk;

#[derive(Clone, Debug)]
pub struct Entry {
    pub line: usize,
    pub fields: Arc<Fields>,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
    /// The whole file with its fixable faults mended.
    pub repaired: Option<String>,
    pub elsewhere: Vec<Elsewhere>,
}

/// What looks like tasks under another top-level key than `tasks`, such as `completed`.
#[derive(Clone, Debug)]
pub struct Elsewhere {
    pub key: String,
    pub line: Option<usize>,
    pub ids: Vec<String>,
}

/// With a store, its cache is used.
pub fn read(file: &str, bytes: &[u8], folders: &[String], store: Option<&Store>) -> Reading {
    let text = closed(&String::from_utf8_lossy(bytes));
    let within_limits = limits::check_size(&text).and_then(|()| match read_sound(file, &text, store) {
        Some(reading) => Ok(reading),
        // Salvage would take what is merely too much for a typing mistake, and quote it.
        None => limits::check(&text).map(|()| salvage::read(file, &text, folders)),
    });
    let mut reading = match within_limits {
        Ok(reading) => reading,
        Err(error) => return Reading { faults: error.faults(file, &[]), ..Reading::default() },
    };
    if let Err(error) = yaml::text(bytes) {
        reading = Reading { entries: reading.entries, faults: error.faults(file, &[]), ..Reading::default() };
    }
    reading
}

pub fn closed(text: &str) -> String {
    let is_open = !text.ends_with('\n') && !text.trim_start_matches(BOM).is_empty();
    format!("{text}{}", if is_open { disk::newline(text.as_bytes()) } else { "" })
}

/// Takes the entries out of a parsed file, leaving its other keys. Nothing if `tasks` is not a list.
pub fn take_entries(document: &mut Value) -> Option<Vec<Value>> {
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
pub fn has_stray_task(rest: &Value, listed: &[Option<String>]) -> bool {
    let mut pairs = rest.as_mapping().into_iter().flatten();
    pairs.any(|(key, value)| {
        let named = if key == "id" { value.as_str() } else { key.as_str() };
        named.is_some_and(|name| id::has_prefix(name, id::TASK_PREFIX) && !listed.iter().flatten().any(|id| id == name))
    })
}

pub fn id_of(entry: &Value) -> Option<String> {
    let mapping = entry.as_mapping()?;
    fields::scalar(&yaml::to_json(mapping.get(yaml::spelling(mapping, "id")?)?.clone()))
}

fn read_sound(file: &str, text: &str, store: Option<&Store>) -> Option<Reading> {
    let (outline, mut reading) = (Outline::of(text), Reading::default());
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
            Parts { rest, entries: values.into_iter().map(task_parts::to_fields).collect::<Option<_>>()? }
        }
    };
    let ids: Vec<Option<String>> = entries.iter().map(|entry| fields::text(entry, "id")).collect();
    if ids.iter().any(Option::is_none) || has_stray_task(&rest, &ids) {
        return None;
    }
    reading.elsewhere = tasks_elsewhere(&rest, text, &ids);
    let is_outlined = outline.entries.len() == entries.len();
    for (position, mut fields) in entries.into_iter().enumerate() {
        let source = outline.entries.get(position).filter(|_| is_outlined);
        if let Some((first, range)) = source {
            reading.faults.extend(check_title(file, first.number, &text[range.clone()], &mut fields));
        }
        reading.entries.push(Entry { line: source.map_or(heading_line, |(first, _)| first.number), fields });
    }
    Some(reading)
}

fn tasks_elsewhere(rest: &Value, text: &str, listed: &[Option<String>]) -> Vec<Elsewhere> {
    // Phases and milestones have ids too, but of another family.
    let family = |id: &str| id::split(id).map(|(prefix, ..)| prefix.to_lowercase());
    let own_family = listed.iter().flatten().next().and_then(|id| family(id));
    let is_task = |id: &str, entry: &Value| {
        let has = |key| entry.as_mapping().is_some_and(|mapping| yaml::spelling(mapping, key).is_some());
        id::has_prefix(id, id::TASK_PREFIX) || (family(id).is_some() && family(id) == own_family && has("title"))
    };
    let mut found = Vec::new();
    for (key, value) in rest.as_mapping().into_iter().flatten() {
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
    for item in value.as_sequence().into_iter().flatten() {
        collect_ids(item, is_task, ids);
    }
    ids.extend(id_of(value).filter(|id| is_task(id, value)));
    for (key, inner) in value.as_mapping().into_iter().flatten() {
        match key.as_str() {
            Some(id) if inner.is_mapping() && is_task(id, inner) => ids.push(id.to_owned()),
            _ => collect_ids(inner, is_task, ids),
        }
    }
}

/// Rewrites the list alone, and only where it holds no comment that this would drop.
fn as_blocks(text: &str, outline: &Outline<'_>, entries: &[Value]) -> Option<String> {
    let document = yaml::parse(text).ok()?;
    let (range, new) = match outline.heading {
        _ if serde_json::from_str::<serde_json::Value>(text).is_ok() => (0..text.len(), yaml::blocks(&document)?),
        Some(heading) => {
            let lines = outline::lines(text);
            let is_inside = |line: &&outline::Line<'_>| line.is_filler() || line.indent > 0 || line.pair().is_none();
            let last = lines[heading.number..].iter().take_while(is_inside).filter(|line| !line.is_filler()).last();
            let list = yaml::blocks(&entries.to_vec().into())?;
            (heading.start..last.unwrap_or(&heading).end(), format!("{}:\n{list}", heading.pair()?.0))
        }
        None => return None,
    };
    let keeps_comments = text[range.clone()].matches('#').count() == new.matches('#').count();
    let new = new.replace('\n', disk::newline(text.as_bytes()));
    let rewritten = [&text[..range.start], &new, &text[range.end..]].concat();
    (keeps_comments && yaml::parse(&rewritten).ok()? == document).then_some(rewritten)
}

/// YAML reads `title: 0x1F` as 31, which can be put right, and `title: Fix #12` as `Fix`, which can only be pointed out.
fn check_title(file: &str, first_line: usize, source: &str, entry: &mut Arc<Fields>) -> Option<Fault> {
    let is_number = fields::get(entry, "title")?.is_number();
    if !is_number && !source.contains(" #") {
        return None;
    }
    let lines = outline::lines(source);
    let line = lines.iter().find(|line| line.pair().is_some_and(|(key, _)| fields::same_key(key, "title")))?;
    if is_number {
        Arc::make_mut(entry).extend(salvage::plain_fields(&[*line]));
    }
    let written = line.pair()?.1;
    let (_, comment) = written.split_once(" #").filter(|_| !written.starts_with(['"', '\'']))?;
    comment.starts_with(char::is_alphanumeric).then(|| {
        let message = format!("YAML takes \"#{comment}\" for a comment, not for part of the title");
        Fault::new(FaultKind::Lint, file, Some(first_line + line.number - 1), message).hint("put the title in quotes")
    })
}

/// An entry from keys and values that are already written as YAML.
pub fn entry_text(dash: &str, newline: &str, pairs: &[(&str, String)]) -> String {
    let indent = " ".repeat(dash.len());
    let leads = std::iter::once(dash).chain(std::iter::repeat(indent.as_str()));
    pairs.iter().zip(leads).map(|((key, value), lead)| format!("{lead}{key}: {value}{newline}")).collect()
}

/// The keys of one entry that may not be valid YAML: as parsed if it is, else line by line.
pub fn loose_fields(text: &str) -> Fields {
    let mut fields = salvage::plain_fields(&outline::lines(text));
    // Indentation is not to be trusted, so a block list is whatever items follow its key.
    let mut key = None;
    for line in outline::lines(text) {
        match (line.pair(), key.and_then(|key| fields.get_mut(key))) {
            (Some((own, value)), _) => key = value.is_empty().then_some(own),
            (None, Some(list)) if line.is_item() => {
                *list = list
                    .as_array()
                    .into_iter()
                    .flatten()
                    .cloned()
                    .chain([line.item().trim_matches(['"', '\'']).into()])
                    .collect();
            }
            _ => {}
        }
    }
    let flow = yaml::read_fields(text.trim_start_matches(['-', ' ']).as_bytes())
        .ok()
        .filter(|_| text.trim_start_matches(['-', ' ']).starts_with('{'));
    flow.unwrap_or(fields)
}
