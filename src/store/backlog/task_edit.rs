//! Edits a task list only with proof that nothing else changed.

use std::collections::HashSet;

use bytes::Bytes;
use foldhash::{HashMap, HashMapExt};
use serde_yaml::Value;

use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::store::Store;
use crate::store::backlog::entry::{closed, entry_text, has_stray_task, id_of, parse_alone, take_entries};
use crate::store::backlog::outline::Outline;
use crate::store::backlog::{outline, task_list, task_parts};
use crate::store::format::ledger::Ledger;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::format::yaml::{limits, patch};
use crate::store::fs::disk;
use crate::store::fs::disk::NOTHING_CHANGED;
use crate::store::names::{BACKLOG, FOLDER};

/// What is needed to write entries in a list's own style, and to check the list before it is saved.
pub struct Checker {
    file: &'static str,
    dash: String,
    /// The text up to the list, ready for a first entry.
    pub opened_head: Vec<u8>,
    other_keys: Value,
    /// What an entry's text has to parse to, where it is new or cannot be parsed alone.
    expected: HashMap<Vec<u8>, Value>,
    store: Option<Store>,
}

/// Refuses a file that is not fully understood.
pub fn open(file: &'static str, bytes: &[u8], store: Option<&Store>) -> Result<(Ledger, Checker)> {
    open_if_understood(file, bytes, store).ok_or_else(|| refusal(file, bytes, store))
}

fn refusal(file: &str, bytes: &[u8], store: Option<&Store>) -> Error {
    let faults = task_list::read(file, bytes, &[], store).faults;
    match faults.into_iter().min_by_key(|fault| !fault.kind.is_damage()) {
        Some(fault) => Error::new(format!("{NOTHING_CHANGED}, because of {fault}")).hint(fault.hint),
        None => Error::new(format!("{FOLDER}/{file} cannot be edited safely")).hint("`meridian-tui doctor` says more"),
    }
}

fn open_if_understood(file: &'static str, bytes: &[u8], store: Option<&Store>) -> Option<(Ledger, Checker)> {
    let text = closed(yaml::text(bytes).ok()?);
    limits::check_size(&text).ok()?;
    let outline = Outline::of(&text);
    let ids: Vec<Option<String>>;
    let mut other_keys;
    let mut expected = HashMap::new();
    if let Some(parts) = task_parts::separate(file, &text, &outline, store) {
        ids = parts.entries.iter().map(|entry| entry.written_id.as_deref().map(str::to_owned)).collect();
        other_keys = parts.rest;
    } else {
        other_keys = yaml::parse(&text).ok()?;
        let values = take_entries(&mut other_keys)?;
        ids = values.iter().map(id_of).collect();
        for (entry, value) in outline.entries.iter().zip(values) {
            expected.insert(entry.text.as_bytes().to_vec(), value);
        }
    }
    if outline.entries.len() != ids.len()
        || has_stray_task(&other_keys, &Vec::from_iter(ids.iter().map(Option::as_deref)))
    {
        return None;
    }
    let opened_head = match (outline.heading, outline.opened_heading()) {
        (Some(heading), Some(opened)) => format!("{}{opened}", &text[..heading.start]),
        _ => format!("{text}tasks:{}", disk::newline(bytes)),
    };
    let checker = Checker {
        file,
        dash: outline.dash(),
        opened_head: opened_head.into_bytes(),
        expected,
        store: store.cloned(),
        other_keys,
    };
    let lacks_final_newline = text.len() != bytes.len();
    let entries = outline.entries.iter().map(|entry| entry.range()).zip(ids);
    Some((Ledger::new(&Bytes::copy_from_slice(text.as_bytes()), lacks_final_newline, outline.start, entries), checker))
}

/// The list without the later of two entries that say exactly the same.
pub fn without_copies(file: &'static str, bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut ledger, checker) = open(file, bytes, None)?;
    let mut seen = HashSet::new();
    let mut copies = Vec::new();
    for (position, text) in ledger.entries().enumerate() {
        if !seen.insert(checker.value(text)) {
            copies.push(position);
        }
    }
    for &position in copies.iter().rev() {
        ledger.remove(position, &ledger.leaving(position));
    }
    checker.verify(&ledger)?;
    Ok(ledger.text())
}

impl Checker {
    pub fn fields(&self, entry: &[u8]) -> Fields {
        yaml::to_json(self.value(entry)).as_object().cloned().unwrap_or_default()
    }

    pub fn edit(&mut self, entry: &[u8], edits: &[(String, Edit)]) -> Result<Vec<u8>> {
        let mut value = self.value(entry).as_mapping().cloned().ok_or_else(|| self.unsafe_edit())?;
        let text =
            patch::apply(&String::from_utf8_lossy(entry), &mut value, edits).ok_or_else(|| self.unsafe_edit())?;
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
        let old_indent = lines.first().map_or(0, |first| first.indent);
        let new_indent = &self.dash[..self.dash.find('-').unwrap_or(0)];
        let mut adopted = String::new();
        for line in &lines {
            let content = line.text.trim_end_matches(['\r', '\n']);
            if line.indent < old_indent || content.is_empty() {
                adopted.push_str(content);
            } else {
                adopted.push_str(new_indent);
                adopted.push_str(&content[old_indent..]);
            }
            adopted.push_str(newline);
        }
        let adopted = adopted.into_bytes();
        self.expected.insert(adopted.clone(), value);
        adopted
    }

    pub fn value(&self, entry: &[u8]) -> Value {
        self.expected.get(entry).cloned().or_else(|| parse_alone(str::from_utf8(entry).ok()?)).unwrap_or_default()
    }

    /// Reads the edited file as any reader would, and compares it with what was meant.
    pub fn verify(&self, ledger: &Ledger) -> Result<()> {
        let text = String::from_utf8(ledger.closed_text()).map_err(|_| self.unsafe_edit())?;
        if let Err(error) = limits::check_size(&text) {
            let hint = if self.file == BACKLOG { "`meridian-tui task archive` makes room" } else { disk::TOO_LARGE };
            let cause = format!("{NOTHING_CHANGED}: {FOLDER}/{} would be {}", self.file, error.cause);
            return Err(Error::new(cause).hint(hint));
        }
        let outline = Outline::of(&text);
        let is_sound = match task_parts::separate(self.file, &text, &outline, self.store.as_ref()) {
            Some(parts) => parts.rest == self.other_keys && self.are_sound_one_by_one(&outline, ledger),
            None => self.is_sound_as_a_whole(&text, ledger),
        };
        if is_sound { Ok(()) } else { Err(self.unsafe_edit()) }
    }

    fn are_sound_one_by_one(&self, outline: &Outline<'_>, ledger: &Ledger) -> bool {
        let is_as_meant = |entry: &str| match self.expected.get(entry.as_bytes()) {
            Some(expected) => parse_alone(entry).as_ref() == Some(expected),
            None => true,
        };
        outline.entries.iter().map(|entry| entry.text.as_bytes()).eq(ledger.entries())
            && outline.entries.iter().all(|entry| is_as_meant(entry.text))
    }

    fn is_sound_as_a_whole(&self, text: &str, ledger: &Ledger) -> bool {
        let Ok(mut document) = yaml::parse(text) else { return false };
        let values = take_entries(&mut document).unwrap_or_default();
        // An entry that undo brings back may use an alias, and then nothing is known of it.
        let as_meant = |(entry, value): (&[u8], &Value)| {
            let meant = self.value(entry);
            meant.is_null() || meant == *value
        };
        document == self.other_keys
            && values.len() == ledger.entries().count()
            && ledger.entries().zip(&values).all(as_meant)
    }

    fn unsafe_edit(&self) -> Error {
        Error::new(format!("{NOTHING_CHANGED}: in {FOLDER}/{} that edit would alter other values too", self.file))
            .hint("the entry probably uses a YAML anchor, an alias or `|+`; make this change in an editor")
    }
}
