//! `### [MEM-001] Title` entries under `## Active` and `## Archived`: opencode-plugin-memory's format, and our export.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::memory::Memory;
use crate::model::text::one_line;
use crate::model::{fields, time};
use crate::store::memory::import::dates::Place;
use crate::store::memory::import::source::{Format, Reading, State};

/// The first six are opencode-plugin-memory's.
const KEYS: [&str; 10] = [
    "added",
    "updated",
    "tags",
    "archived_at",
    "archived_reason",
    "superseded_by",
    "link",
    "pinned",
    "correction",
    "weight",
];

/// Its id and title.
fn heading(line: &str) -> Option<(&str, &str)> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^###\s+\[([^\]\s]*[0-9][^\]\s]*)\](?:\s+(.*))?$").expect("it is valid"));
    let found = HEADING.captures(line.trim_end())?;
    Some((found.get(1)?.as_str(), found.get(2).map_or("", |title| title.as_str())))
}

/// The one that the line opens.
fn section(line: &str) -> Option<State> {
    let name = line.strip_prefix("##")?.trim();
    if name.eq_ignore_ascii_case("active") {
        Some(State::Active)
    } else if name.eq_ignore_ascii_case("archived") {
        Some(State::Archived)
    } else {
        None
    }
}

fn metadata(line: &str) -> Option<(&'static str, &str)> {
    let (key, value) = line.strip_prefix('-')?.strip_prefix(char::is_whitespace)?.split_once(':')?;
    Some((KEYS.into_iter().find(|known| fields::same_key(known, key))?, value.trim()))
}

/// A line of a body that would pass for part of the format gets a backslash before it. Only the first could pass for metadata.
fn needs_escape(line: &str, body_before: &str) -> bool {
    let bare = line.trim_start_matches('\\');
    heading(bare).is_some() || section(bare).is_some() || (body_before.is_empty() && metadata(bare).is_some())
}

pub(super) fn is_that_format(text: &str) -> bool {
    let is_empty_store =
        text.contains("<!-- nextSeq:") || text.lines().all(|line| line.is_empty() || line.starts_with('#'));
    text.lines().any(|line| section(line).is_some())
        && (is_empty_store || text.lines().any(|line| heading(line).is_some()))
}

struct Draft {
    record: Fields,
    body: String,
    section: State,
}

impl Draft {
    fn add_line(&mut self, line: &str) {
        if self.body.trim().is_empty()
            && let Some((key, value)) = metadata(line)
        {
            let value = match key {
                "link" => Value::from([fields::list(&self.record, key), vec![value.to_owned()]].concat()),
                _ => Value::from(value),
            };
            self.record.insert(key.to_owned(), value);
            return;
        }
        match line.strip_prefix('\\') {
            Some(unescaped) if needs_escape(line, self.body.trim()) => self.body.push_str(unescaped),
            _ => self.body.push_str(line),
        }
        self.body.push('\n');
    }
}

pub(super) fn read(reading: &mut Reading, file: &Path, text: &str) {
    let mut entries: Vec<Draft> = Vec::new();
    let mut open_section = State::Active;
    let mut is_in_entry = false;
    for (line, number) in text.lines().zip(1..) {
        if let Some((id, title)) = heading(line) {
            let record = Fields::from_iter([("id".to_owned(), id.into()), ("title".to_owned(), title.into())]);
            entries.push(Draft { record, body: String::new(), section: open_section });
            is_in_entry = true;
        } else if let Some(section) = section(line) {
            open_section = section;
            is_in_entry = false;
        } else if is_in_entry && let Some(entry) = entries.last_mut() {
            entry.add_line(line);
        } else if !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("<!--") {
            reading.warn(file, &format!("line {number} belongs to no entry, and was left out"));
        }
    }
    for entry in entries {
        reading.add(Format::Entries, Place::whole(file), &entry.record, &entry.body, entry.section);
    }
}

/// Readable, and an import takes it back.
pub fn to_markdown(memories: &[&Memory], are_archived: bool) -> String {
    let section = if are_archived { "Archived" } else { "Active" };
    let entries: String = memories.iter().map(|memory| entry_text(memory)).collect();
    format!("# Memory\n\n## {section}\n{entries}")
}

fn entry_text(memory: &Memory) -> String {
    // A heading needs an id with a digit and without spaces, which a hand-written one may lack.
    let fits_heading = heading(&format!("### [{}]", memory.id)).is_some();
    let id = if fits_heading { memory.id.to_string() } else { format!("line-{}", memory.line) };
    let title = format!("### [{id}] {}", one_line(memory.title.as_deref().unwrap_or_default()));
    let mut body = String::new();
    for line in memory.summary.lines() {
        let escape = if needs_escape(line, &body) { "\\" } else { "" };
        body.push_str(&format!("{escape}{line}\n"));
    }
    format!("\n{}\n{}\n{body}", title.trim_end(), metadata_lines(memory))
}

fn metadata_lines(memory: &Memory) -> String {
    let mut lines = String::new();
    let mut add = |key: &str, value: &str| {
        if !value.is_empty() {
            lines.push_str(&format!("- {key}: {}\n", one_line(value)));
        }
    };
    add("added", &memory.time.map(time::stamp).unwrap_or_default());
    add("updated", &fields::text(&memory.fields, "updated_at").unwrap_or_default());
    add("tags", &memory.tags.join(", "));
    if memory.pinned {
        add("pinned", "true");
    }
    if memory.is_correction() {
        add("correction", "true");
    }
    add("weight", &fields::text(&memory.fields, "weight").unwrap_or_default());
    if let Some(record) = memory.archive_record() {
        add("archived_at", &record.at.map(time::stamp).unwrap_or_default());
        add("archived_reason", record.reason.as_deref().unwrap_or_default());
    }
    for link in &memory.links {
        add("link", link);
    }
    lines
}
