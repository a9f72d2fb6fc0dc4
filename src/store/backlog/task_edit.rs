//! Edits a task list only with proof that nothing else changed.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::store::backlog::outline::Outline;
use crate::store::backlog::task_list::{closed, entry_text, has_stray_task, id_of, read, take_entries};
use crate::store::backlog::task_parts::parse_alone;
use crate::store::backlog::{outline, task_parts};
use crate::store::format::ledger::Ledger;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::format::yaml::{Value, limits, patch};
use crate::store::fs::disk;
use crate::store::{FOLDER, Store};

/// What is needed to write entries in a list's own style, and to check the list before it is saved.
pub struct Checker {
    file: &'static str,
    pub dash: String,
    /// The text up to the list, ready for a first entry.
    pub opened_head: Vec<u8>,
    other_keys: Value,
    /// What an entry's text has to parse to, where it is new or cannot be parsed alone.
    expected: HashMap<Vec<u8>, Value>,
    store: Option<Store>,
}

/// Refuses a file that is not fully understood.
pub fn open(file: &'static str, bytes: &[u8], store: Option<&Store>) -> Result<(Ledger, Checker)> {
    let refusal = || match read(file, bytes, &[], store).faults.into_iter().min_by_key(|fault| !fault.kind.is_damage())
    {
        Some(fault) => Error::new(format!("nothing was changed, because of {fault}")).hint(fault.hint),
        None => Error::new(format!("{FOLDER}/{file} cannot be edited safely")).hint("`meridian-tui doctor` says more"),
    };
    let text = closed(yaml::text(bytes).map_err(|_| refusal())?);
    limits::check_size(&text).map_err(|_| refusal())?;
    let outline = Outline::of(&text);
    let ranges = || outline.entries.iter().map(|(_, range)| range.clone());
    let (other_keys, ids, expected): (_, Vec<Option<String>>, _) =
        match task_parts::separate(file, &text, &outline, store) {
            Some(parts) => {
                (parts.rest, parts.entries.iter().map(|entry| fields::text(entry, "id")).collect(), HashMap::new())
            }
            None => {
                let mut rest = yaml::parse(&text).map_err(|_| refusal())?;
                let values = take_entries(&mut rest).ok_or_else(refusal)?;
                let ids = values.iter().map(id_of).collect();
                (rest, ids, ranges().map(|range| text[range].as_bytes().to_vec()).zip(values).collect())
            }
        };
    if outline.entries.len() != ids.len() || has_stray_task(&other_keys, &ids) {
        return Err(refusal());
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
    Ok((Ledger::new(text.as_bytes(), text.len() != bytes.len(), outline.start, ranges().zip(ids)), checker))
}

/// The list without the later of two entries that say exactly the same.
pub fn without_copies(file: &'static str, bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut ledger, checker) = open(file, bytes, None)?;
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
        self.expected.get(entry).cloned().or_else(|| parse_alone(str::from_utf8(entry).ok()?)).unwrap_or_default()
    }

    /// Reads the edited file as any reader would, and compares it with what was meant.
    pub fn verify(&self, ledger: &Ledger) -> Result<()> {
        let text = String::from_utf8(ledger.closed_text()).map_err(|_| self.unsafe_edit())?;
        limits::check_size(&text).map_err(|error| {
            Error::new(format!("nothing was changed: {FOLDER}/{} would be {}", self.file, error.cause)).hint(
                if self.file == crate::store::BACKLOG {
                    "`meridian-tui task archive` makes room"
                } else {
                    crate::store::fs::disk::TOO_LARGE
                },
            )
        })?;
        let outline = Outline::of(&text);
        let is_sound = match task_parts::separate(self.file, &text, &outline, self.store.as_ref()) {
            Some(parts) => {
                let found = |(_, range): &(_, Range<usize>)| text[range.clone()].as_bytes();
                let as_meant = |entry: &&str| {
                    self.expected
                        .get(entry.as_bytes())
                        .is_none_or(|expected| parse_alone(entry).as_ref() == Some(expected))
                };
                parts.rest == self.other_keys
                    && outline.entries.iter().map(found).eq(ledger.entries())
                    && outline.entries.iter().all(|(_, range)| as_meant(&&text[range.clone()]))
            }
            None => self.is_sound_as_a_whole(&text, ledger),
        };
        if is_sound { Ok(()) } else { Err(self.unsafe_edit()) }
    }

    fn is_sound_as_a_whole(&self, text: &str, ledger: &Ledger) -> bool {
        let Ok(mut document) = yaml::parse(text) else { return false };
        let values = take_entries(&mut document).unwrap_or_default();
        // An entry that undo brings back may use an alias, and then nothing is known of it.
        let as_meant = |(entry, value): (&[u8], &Value)| [&Value::Null, value].contains(&&self.value(entry));
        document == self.other_keys
            && values.len() == ledger.entries().count()
            && ledger.entries().zip(&values).all(as_meant)
    }

    fn unsafe_edit(&self) -> Error {
        Error::new(format!("nothing was changed: in {FOLDER}/{} that edit would alter other values too", self.file))
            .hint("the entry probably uses a YAML anchor, an alias or `|+`; make this change in an editor")
    }
}
