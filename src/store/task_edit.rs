//! Edits a task list only with proof that nothing else changed.

use std::collections::{HashMap, HashSet};

use super::{
    FOLDER, disk,
    ledger::Ledger,
    outline::{self, Outline},
    task_list::{closed, entry_text, has_stray_task, id_of, read, take_entries},
    yaml::{self, Value},
    yaml_patch::{self, Edit},
};
use crate::{
    error::{Error, Result},
    model::fields::Fields,
};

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
            .hint("the entry probably uses a YAML anchor, an alias or `|+`; make this change in an editor")
    }
}
