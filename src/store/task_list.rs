//! `task-backlog.yaml` and its archive: read generously, and edited only with proof that nothing else changed.

use std::collections::{HashMap, HashSet};

use super::{
    FOLDER, disk,
    ledger::Ledger,
    outline::{self, Outline},
    salvage,
    yaml::{self, Value},
    yaml_patch::{self, Edit},
};
use crate::{
    error::{Error, Result},
    model::{
        fault::{Fault, FaultKind},
        fields::{self, Fields},
        id,
    },
};

#[derive(Debug)]
pub struct Entry {
    pub line: usize,
    pub fields: Fields,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
    /// The whole file with its fixable faults mended.
    pub repaired: Option<String>,
}

pub fn read(file: &str, bytes: &[u8], folders: &[String]) -> Reading {
    let text = closed(&String::from_utf8_lossy(bytes));
    let mut reading = read_sound(file, &text).unwrap_or_else(|| salvage::read(file, &text, folders));
    if let Err(error) = yaml::text(bytes) {
        reading = Reading { entries: reading.entries, faults: error.faults(file, &[]), repaired: None };
    }
    reading
}

fn closed(text: &str) -> String {
    let is_open = !text.ends_with('\n') && !text.trim_start_matches(crate::model::text::BOM).is_empty();
    format!("{text}{}", if is_open { disk::newline(text.as_bytes()) } else { "" })
}

/// Takes the entries out of a parsed file, leaving its other keys. Nothing if `tasks` is not a list.
fn take_entries(document: &mut Value) -> Option<Vec<Value>> {
    let list = match document.as_mapping_mut() {
        Some(mapping) => {
            let key = yaml::spelling(mapping, "tasks").unwrap_or("tasks").to_owned();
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
fn has_stray_task(rest: &Value, listed: &[Option<String>]) -> bool {
    let mut pairs = rest.as_mapping().into_iter().flatten();
    pairs.any(|(key, value)| {
        let named = if key == "id" { value.as_str() } else { key.as_str() };
        named.is_some_and(|name| id::has_prefix(name, id::TASK_PREFIX) && !listed.iter().flatten().any(|id| id == name))
    })
}

fn id_of(entry: &Value) -> Option<String> {
    let mapping = entry.as_mapping()?;
    fields::scalar(&yaml::to_json(mapping.get(yaml::spelling(mapping, "id")?)?.clone()))
}

fn read_sound(file: &str, text: &str) -> Option<Reading> {
    let mut document = yaml::parse(text).ok()?;
    let outline = Outline::of(text);
    let heading_line = outline.heading.map_or(1, |heading| heading.number);
    let Some(values) = take_entries(&mut document) else {
        let fault = Fault::new(FaultKind::Unreadable, file, Some(heading_line), "there is no list under `tasks:`");
        return Some(Reading { faults: vec![fault.hint("start each task with `- id: …`")], ..Reading::default() });
    };
    let ids: Vec<Option<String>> = values.iter().map(id_of).collect();
    if ids.iter().any(Option::is_none) || has_stray_task(&document, &ids) {
        return None;
    }
    let mut reading = Reading::default();
    let is_outlined = outline.entries.len() == values.len();
    if !is_outlined {
        let message = "the tasks are not one `- id: …` block each, so they can be read but not changed";
        reading
            .faults
            .push(Fault::new(FaultKind::Lint, file, Some(heading_line), message).fixed_by("rewrites them as blocks"));
        reading.repaired = serde_yaml::to_string(&yaml::parse(text).ok()?).ok();
    }
    for (position, value) in values.into_iter().enumerate() {
        let serde_json::Value::Object(mut fields) = yaml::to_json(value) else { return None };
        let source = outline.entries.get(position).filter(|_| is_outlined);
        if let Some((first, range)) = source {
            reading.faults.extend(check_title(file, first.number, &text[range.clone()], &mut fields));
        }
        reading.entries.push(Entry { line: source.map_or(heading_line, |(first, _)| first.number), fields });
    }
    Some(reading)
}

/// YAML reads `title: 1.10` as 1.1, which can be put right, and `title: Fix #12` as `Fix`, which can only be pointed out.
fn check_title(file: &str, first_line: usize, source: &str, entry: &mut Fields) -> Option<Fault> {
    let is_number = fields::get(entry, "title")?.is_number();
    if !is_number && !source.contains(" #") {
        return None;
    }
    let lines = outline::lines(source);
    let line = lines.iter().find(|line| line.pair().is_some_and(|(key, _)| fields::same_key(key, "title")))?;
    if is_number {
        entry.extend(salvage::plain_fields(&[*line]));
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

/// What is needed to write entries in a list's own style, and to check the list before it is saved.
pub struct Checker {
    file: &'static str,
    pub dash: String,
    /// The text up to the list, ready for a first entry.
    pub opened_head: Vec<u8>,
    other_keys: Value,
    /// What each entry's text has to parse to.
    expected: HashMap<Vec<u8>, Value>,
}

/// Refuses a file that is not fully understood.
pub fn open(file: &'static str, bytes: &[u8]) -> Result<(Ledger, Checker)> {
    let refusal = || match read(file, bytes, &[]).faults.into_iter().min_by_key(|fault| !fault.kind.is_damage()) {
        Some(fault) => Error::new(format!("nothing was changed, because of {fault}")).hint(fault.hint),
        None => Error::new(format!("{FOLDER}/{file} cannot be edited safely")).hint("`meridian-tui doctor` says more"),
    };
    let text = closed(yaml::text(bytes).map_err(|_| refusal())?);
    let mut other_keys = yaml::parse(&text).map_err(|_| refusal())?;
    let values = take_entries(&mut other_keys).ok_or_else(refusal)?;
    let outline = Outline::of(&text);
    let ids: Vec<Option<String>> = values.iter().map(id_of).collect();
    if outline.entries.len() != values.len() || has_stray_task(&other_keys, &ids) {
        return Err(refusal());
    }
    let ranges = || outline.entries.iter().map(|(_, range)| range.clone());
    let opened_head = match (outline.heading, outline.opened_heading()) {
        (Some(heading), Some(opened)) => format!("{}{opened}", &text[..heading.start]),
        _ => format!("{text}tasks:{}", disk::newline(bytes)),
    };
    let checker = Checker {
        file,
        dash: outline.dash(),
        opened_head: opened_head.into_bytes(),
        expected: ranges().map(|range| text[range].as_bytes().to_vec()).zip(values).collect(),
        other_keys,
    };
    Ok((Ledger::new(text.as_bytes(), text.len() != bytes.len(), outline.start, ranges().zip(ids)), checker))
}

/// The list without the later of two entries that say exactly the same.
pub fn without_copies(file: &'static str, bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut ledger, checker) = open(file, bytes)?;
    let mut seen = HashSet::new();
    let entries = ledger.entries().enumerate();
    let copies: Vec<usize> =
        entries.filter(|(_, text)| !seen.insert(checker.value(text))).map(|(position, _)| position).collect();
    for &position in copies.iter().rev() {
        ledger.remove(position, &ledger.leaving(position, false));
    }
    checker.verify(&ledger).map(|()| ledger.text())
}

impl Checker {
    pub fn fields(&self, entry: &[u8]) -> Fields {
        self.expected.get(entry).and_then(|value| yaml::to_json(value.clone()).as_object().cloned()).unwrap_or_default()
    }

    pub fn edit(&mut self, entry: &[u8], edits: &[(String, Edit)]) -> Result<Vec<u8>> {
        let mut value =
            self.expected.get(entry).and_then(Value::as_mapping).cloned().ok_or_else(|| self.unsafe_edit())?;
        let text =
            yaml_patch::apply(&String::from_utf8_lossy(entry), &mut value, edits).ok_or_else(|| self.unsafe_edit())?;
        self.expected.insert(text.clone().into_bytes(), Value::Mapping(value));
        Ok(text.into_bytes())
    }

    /// A new entry from keys and values that are already written as YAML.
    pub fn compose(&mut self, newline: &str, pairs: &[(&str, String)]) -> Result<Vec<u8>> {
        let text = entry_text(&self.dash, newline, pairs);
        let value = yaml::parse(&text).map_err(|_| self.unsafe_edit())?[0].clone();
        self.expected.insert(text.clone().into_bytes(), value);
        Ok(text.into_bytes())
    }

    /// An entry of another list, with this one's indentation and line ending.
    pub fn adopt(&mut self, entry: &[u8], value: Value, newline: &str) -> Vec<u8> {
        let text = String::from_utf8_lossy(entry);
        let lines = outline::lines(&text);
        let (old, new) =
            (lines.first().map_or(0, |first| first.indent), &self.dash[..self.dash.find('-').unwrap_or(0)]);
        let shifted = |line: &outline::Line<'_>| match line.text.trim_end_matches(['\r', '\n']) {
            kept if line.indent < old || kept.is_empty() => format!("{kept}{newline}"),
            kept => format!("{new}{}{newline}", &kept[old..]),
        };
        let adopted = lines.iter().map(shifted).collect::<String>().into_bytes();
        self.expected.insert(adopted.clone(), value);
        adopted
    }

    pub fn value(&self, entry: &[u8]) -> Value {
        self.expected.get(entry).cloned().unwrap_or_default()
    }

    /// Parses the whole edited file and compares it with what was meant.
    pub fn verify(&self, ledger: &Ledger) -> Result<()> {
        let mut document =
            yaml::parse(&String::from_utf8_lossy(&ledger.closed_text())).map_err(|_| self.unsafe_edit())?;
        let values = take_entries(&mut document).unwrap_or_default();
        let as_meant =
            |(text, value): (&[u8], &Value)| self.expected.get(text).is_none_or(|expected| expected == value);
        let is_sound = document == self.other_keys
            && values.len() == ledger.entries().count()
            && ledger.entries().zip(&values).all(as_meant);
        if is_sound { Ok(()) } else { Err(self.unsafe_edit()) }
    }

    fn unsafe_edit(&self) -> Error {
        Error::new(format!("nothing was changed: in {FOLDER}/{} that edit would alter other values too", self.file))
            .hint("the entry probably uses a YAML anchor or alias; make this change in an editor")
    }
}
