//! The memories that have been read from another tool's files, whatever their format.

use std::path::Path;

use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::model::text::BOM;
use crate::model::time::Time;
use crate::model::{fields, time};
use crate::store::Store;
use crate::store::backlog::task_list::loose_fields;
use crate::store::format::yaml;
use crate::store::fs::disk;

/// One memory as its source has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreign {
    pub id: Option<String>,
    pub title: Option<String>,
    pub summary: String,
    pub tags: Vec<String>,
    pub links: Vec<String>,
    pub added: Option<Time>,
    pub updated: Option<Time>,
    pub is_pinned: bool,
    pub is_correction: bool,
    pub weight: Option<f64>,
    pub is_archived: bool,
    pub archived_at: Option<Time>,
    pub reason: Option<String>,
    pub superseded_by: Option<String>,
}

#[derive(Debug, Default)]
pub struct Source {
    pub memories: Vec<Foreign>,
    pub warnings: Vec<String>,
    /// The project in which Meridian came upon it. Nobody chose such a source, and a clone may have brought it.
    pub(super) found_in: Option<Store>,
}

/// Whether its source counts a memory as current.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Active,
    Archived,
}

/// What an index says of a file that it links to.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub label: &'a str,
    pub remark: &'a str,
}

impl Source {
    /// The formats name the same things differently, and none clashes with another.
    pub(super) fn add(&mut self, record: &Fields, body: &str, section: Section) {
        let text = |keys: &[&str]| keys.iter().find_map(|key| fields::text(record, key));
        let title = text(&["title", "name"]);
        let summary = match &title {
            Some(title) if body.trim().is_empty() => title.clone(),
            None if body.trim().is_empty() => {
                let name = text(&["id"]).unwrap_or("an entry".to_owned());
                self.warnings.push(format!("{name} has no text, and was left out"));
                return;
            }
            _ => body.trim().to_owned(),
        };
        let foreign = Foreign {
            added: self.date(text(&["added", "created_at", "proposed_at", "approved_at"])),
            updated: self.date(text(&["updated", "updated_at"])),
            archived_at: self.date(text(&["archived_at", "retired_at"])),
            id: text(&["id"]),
            tags: [fields::words(record, "tags"), fields::words(record, "category")].concat(),
            links: fields::list(record, "link"),
            is_pinned: fields::flag(record, "pinned") == Some(true),
            // memelord files what a user said under `user`.
            is_correction: fields::flag(record, "correction") == Some(true)
                || text(&["category"]).as_deref() == Some("user"),
            weight: text(&["weight"]).and_then(|weight| weight.parse().ok()),
            reason: text(&["archived_reason", "retired_reason"]),
            superseded_by: text(&["superseded_by"]),
            title,
            summary,
            is_archived: section == Section::Archived,
        };
        self.memories.push(foreign);
    }

    fn date(&mut self, written: Option<String>) -> Option<Time> {
        let written = written?;
        let time = time::parse(&written);
        if time.is_none() {
            self.warnings.push(format!("\"{written}\" is not a date that can be read only one way, and was left out"));
        }
        time
    }

    /// A Markdown file that is one memory, with or without YAML front matter.
    pub(super) fn add_file(&mut self, path: &Path, listing: Option<Listing<'_>>, section: Section) -> Result<()> {
        let text = read_text(path)?;
        let mut record = Fields::new();
        let mut body = text.trim().to_owned();
        if let Some((head, rest)) = front_matter(&text) {
            // Other tools write these by hand, and not always as valid YAML.
            record = yaml::read_fields(head.as_bytes()).unwrap_or_else(|_| loose_fields(head));
            body = rest.trim().to_owned();
        }
        if let Some(description) = fields::text(&record, "description") {
            body = led_by(&description, body);
        }
        if let Some(Listing { label, remark }) = listing {
            body = led_by(remark, body);
            if fields::text(&record, "title").is_none() {
                record.insert("title".to_owned(), label.into());
            }
        }
        self.add(&record, &body, section);
        Ok(())
    }

    /// A source that nobody chose is held to the project's rules for links.
    pub(super) fn check(&self, path: &Path) -> Result<()> {
        match &self.found_in {
            Some(store) => store.links.check_found(path),
            None => Ok(()),
        }
    }

    pub(super) fn may_follow(&self, index: &Path, file: &Path) -> bool {
        self.found_in.as_ref().is_none_or(|store| store.links.may_name(index, file))
    }
}

fn led_by(lead: &str, body: String) -> String {
    if body.contains(lead) { body } else { format!("{lead}\n\n{body}") }
}

pub(super) fn front_matter(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("---\n")?;
    rest.split_once("\n---\n").or_else(|| Some((rest.trim_end().strip_suffix("\n---")?, "")))
}

pub(in crate::store) fn read_text(path: &Path) -> Result<String> {
    let bytes = disk::read(path)?
        .ok_or_else(|| Error::new(format!("there is no {}", path.display())).hint("check the path"))?;
    text_of(&path.display().to_string(), &bytes)
}

pub(in crate::store) fn text_of(file: &str, bytes: &[u8]) -> Result<String> {
    let text = yaml::text(bytes).map_err(|error| {
        Error::new(format!("{file}:{}: not UTF-8 text", error.line.unwrap_or(1))).hint("save it as UTF-8")
    })?;
    Ok(text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n"))
}
