//! `### [MEM-001] Title` entries under `## Active` and `## Archived`: opencode-plugin-memory's format, and our export.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::memory::Memory;
use crate::model::text::one_line;
use crate::model::{fields, time};
use crate::store::memory::import::Source;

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

/// Whether the entries that follow are archived.
fn section(line: &str) -> Option<bool> {
    let name = line.strip_prefix("##")?.trim();
    ["active", "archived"].iter().position(|own| own.eq_ignore_ascii_case(name)).map(|place| place == 1)
}

fn metadata(line: &str) -> Option<(&'static str, &str)> {
    let (key, value) = line.strip_prefix('-')?.strip_prefix(char::is_whitespace)?.split_once(':')?;
    Some((KEYS.into_iter().find(|own| fields::same_key(own, key))?, value.trim()))
}

/// A line of a body that would pass for part of the format gets a backslash before it.
fn needs_escape(line: &str, is_first: bool) -> bool {
    let bare = line.trim_start_matches('\\');
    heading(bare).is_some() || section(bare).is_some() || (is_first && metadata(bare).is_some())
}

pub fn is_that_format(text: &str) -> bool {
    let is_empty_store =
        text.contains("<!-- nextSeq:") || text.lines().all(|line| line.is_empty() || line.starts_with('#'));
    text.lines().any(|line| section(line).is_some())
        && (is_empty_store || text.lines().any(|line| heading(line).is_some()))
}

pub fn read(source: &mut Source, text: &str) {
    let (mut entries, mut is_archived, mut is_in_entry): (Vec<(Fields, String, bool)>, _, _) =
        (Vec::new(), false, false);
    for (line, number) in text.lines().zip(1..) {
        match (heading(line), section(line), entries.last_mut().filter(|_| is_in_entry)) {
            (Some((id, title)), ..) => {
                let record = [("id", id), ("title", title)].map(|(key, value)| (key.to_owned(), value.into()));
                entries.push((record.into_iter().collect(), String::new(), is_archived));
                is_in_entry = true;
            }
            (_, Some(archived), _) => (is_archived, is_in_entry) = (archived, false),
            (.., Some((record, body, _))) => match metadata(line).filter(|_| body.trim().is_empty()) {
                Some(("link", link)) => {
                    let links: Value = fields::list(record, "link").into_iter().chain([link.to_owned()]).collect();
                    record.insert("link".to_owned(), links);
                }
                Some((key, value)) => _ = record.insert(key.to_owned(), value.into()),
                None => {
                    let escaped = line.strip_prefix('\\').filter(|_| needs_escape(line, body.trim().is_empty()));
                    body.extend([escaped.unwrap_or(line), "\n"]);
                }
            },
            _ if line.trim().is_empty() || line.starts_with('#') || line.starts_with("<!--") => {}
            _ => source.warnings.push(format!("line {number} belongs to no entry, and was left out")),
        }
    }
    entries.into_iter().for_each(|(record, body, is_archived)| source.add(&record, &body, is_archived));
}

/// Readable, and [`read`] takes it back.
pub fn to_markdown(memories: &[&Memory], are_archived: bool) -> String {
    let entry = |memory: &&Memory| {
        let own = |key| fields::text(&memory.fields, key);
        let record = memory.archive_record();
        let facts = [
            ("added", memory.time.map(time::stamp)),
            ("updated", own("updated_at")),
            ("tags", Some(memory.tags.join(", "))),
            ("pinned", memory.pinned.then(|| "true".to_owned())),
            ("correction", memory.is_correction().then(|| "true".to_owned())),
            ("weight", own("weight")),
            ("archived_at", record.and_then(|record| record.at).map(time::stamp)),
            ("archived_reason", record.and_then(|record| record.reason.clone())),
        ];
        let facts = facts.into_iter().chain(memory.links.iter().map(|link| ("link", Some(link.clone()))));
        let facts: String = facts
            .filter_map(|(key, value)| {
                Some(format!("- {key}: {}\n", one_line(&value.filter(|value| !value.is_empty())?)))
            })
            .collect();
        let line = |(number, line): (usize, &str)| {
            format!("{}{line}\n", if needs_escape(line, number == 0) { "\\" } else { "" })
        };
        // A heading needs an id with a digit and without spaces, which a hand-written one may lack.
        let id = if heading(&format!("### [{}]", memory.id)).is_some() {
            memory.id.to_string()
        } else {
            format!("line-{}", memory.line)
        };
        let title = format!("### [{id}] {}", one_line(memory.title.as_deref().unwrap_or_default()));
        format!("\n{}\n{facts}\n{}", title.trim_end(), memory.summary.lines().enumerate().map(line).collect::<String>())
    };
    format!(
        "# Memory\n\n## {}\n{}",
        if are_archived { "Archived" } else { "Active" },
        memories.iter().map(entry).collect::<String>()
    )
}
