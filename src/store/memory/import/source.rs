//! The memories that have been read from another tool's files, whatever their format.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::BOM;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::git::file_dates;
use crate::store::memory::import::dates;
use crate::store::memory::import::dates::{FileDates, Place};
use crate::store::memory::import::folder;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    #[default]
    Notes,
    DecisionRecord,
    ClaudeCode,
    /// Numbered entries in one file.
    Entries,
    #[strum(serialize = "opencode-plugin-memory")]
    MemoryPlugin,
    Memelord,
}

/// One memory as its source has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreign {
    pub format: Format,
    pub id: Option<String>,
    pub title: Option<String>,
    pub summary: String,
    pub tags: Vec<String>,
    pub links: Vec<String>,
    pub added: Option<Time>,
    pub updated: Option<Time>,
    pub is_pinned: bool,
    pub is_correction: bool,
    /// Whether it describes the person, not the project.
    pub is_personal: bool,
    pub weight: Option<f64>,
    pub is_archived: bool,
    pub archived_at: Option<Time>,
    pub reason: Option<String>,
    pub superseded_by: Option<String>,
}

#[derive(Debug, Default)]
pub struct Source {
    pub memories: Vec<Foreign>,
    /// Apart from the others, since they come in only on request.
    pub personal: Vec<Foreign>,
    pub warnings: Vec<String>,
}

/// Whether its source counts a memory as current.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Active,
    Archived,
}

/// A source while it is being read. Its paths are absolute, and lead through no link.
#[derive(Default)]
pub(super) struct Reading {
    /// The file or folder that was named.
    pub start: PathBuf,
    /// That folder, or the file's.
    base: PathBuf,
    /// The folder of notes that is being read, which in a project is one of several.
    pub folder: PathBuf,
    pub warnings: Vec<String>,
    memories: Vec<(Foreign, Place)>,
    files: HashSet<PathBuf>,
    tracked: OnceCell<HashSet<PathBuf>>,
    /// The project in which Meridian came upon it. Nobody chose such a source, and a clone may have brought it.
    found_in: Option<Store>,
}

impl Reading {
    pub fn of(path: &Path, found_in: Option<&Store>) -> Result<Self> {
        let reading = Self { found_in: found_in.cloned(), ..Self::default() };
        reading.check(path)?;
        // A link to a folder is judged by the files that it leads to.
        if found_in.is_some() && path.canonicalize().is_ok_and(|end| end != path) {
            for file in folder::notes_below(path) {
                reading.check(&file)?;
            }
        }
        let start = path.canonicalize().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => missing(path),
            _ => Error::io("open", path, &error),
        })?;
        let base = if start.is_dir() { &start } else { start.parent().unwrap_or(&start) }.to_owned();
        Ok(Self { folder: base.clone(), base, start, ..reading })
    }

    /// The formats name the same things differently, and none clashes with another.
    pub fn add(
        &mut self,
        format: Format,
        place: Place,
        record: &Fields,
        body: &str,
        state: State,
    ) -> Option<&mut Foreign> {
        let text = |keys: &[&str]| keys.iter().find_map(|key| fields::text(record, key));
        let title = text(&["title", "name"]);
        let summary = match &title {
            Some(title) if body.trim().is_empty() => title.clone(),
            None if body.trim().is_empty() => {
                let name = text(&["id"]).unwrap_or("an entry".to_owned());
                self.warn(&place.file, &format!("{name} has no text, and was left out"));
                return None;
            }
            _ => body.trim().to_owned(),
        };
        let mut date = |keys: &[&str]| self.date(&place.file, text(keys));
        let added = date(&["added", "created_at", "created", "date", "proposed_at", "approved_at"]);
        let updated = date(&["updated", "updated_at", "last_updated", "modified"]);
        let foreign = Foreign {
            format,
            added: added.or(updated),
            updated,
            archived_at: date(&["archived_at", "retired_at"]),
            id: text(&["id"]),
            tags: [fields::words(record, "tags"), fields::words(record, "category")].concat(),
            links: fields::list(record, "link"),
            is_pinned: fields::flag(record, "pinned") == Some(true),
            is_correction: fields::flag(record, "correction") == Some(true),
            is_personal: false,
            weight: text(&["weight"]).and_then(|weight| weight.parse().ok()),
            reason: text(&["archived_reason", "retired_reason"]),
            superseded_by: text(&["superseded_by"]),
            title,
            summary,
            is_archived: state == State::Archived,
        };
        self.memories.push((foreign, place));
        self.memories.last_mut().map(|(memory, _)| memory)
    }

    fn date(&mut self, file: &Path, written: Option<String>) -> Option<Time> {
        let written = written?;
        let time = dates::parse(&written);
        if time.is_none() {
            self.warn(file, &format!("\"{written}\" is not a date that can be read only one way, and was left out"));
        }
        time
    }

    /// From the folder that was named.
    pub fn name(&self, file: &Path) -> String {
        file.strip_prefix(&self.base).unwrap_or(file).display().to_string()
    }

    /// The sections of one file may all have the same to say.
    pub fn warn(&mut self, file: &Path, text: &str) {
        let is_whole_source = file == self.start || file.as_os_str().is_empty();
        let warning = if is_whole_source { text.to_owned() } else { format!("{}: {text}", self.name(file)) };
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warn_of_unreadable(&mut self, file: &Path, error: &Error) {
        let cause = error.cause.replace(&file.display().to_string(), &self.name(file));
        self.warnings.push(format!("{cause}, so it was left out"));
    }

    pub fn note_read(&mut self, file: &Path) {
        self.files.insert(file.to_owned());
    }

    pub fn has_read(&self, file: &Path) -> bool {
        self.files.contains(file)
    }

    pub fn has_followed_links(&self) -> bool {
        self.files.len() > 1
    }

    fn tracked(&self) -> &HashSet<PathBuf> {
        self.tracked.get_or_init(|| file_dates::tracked_in(&self.base))
    }

    pub fn is_tracked_below(&self, folder: &Path) -> bool {
        self.tracked().iter().any(|file| file.starts_with(folder) && folder::is_note(file))
    }

    /// A source that nobody chose is held to the project's rules for links.
    pub fn check(&self, path: &Path) -> Result<()> {
        match &self.found_in {
            Some(store) => store.links.check_found(path),
            None => Ok(()),
        }
    }

    pub fn may_follow(&self, index: &Path, file: &Path) -> bool {
        let Some(store) = &self.found_in else { return true };
        self.tracked().contains(file) || store.links.may_name(index, file)
    }

    /// With only the dates that the notes give themselves.
    pub fn undated(self) -> Source {
        let (personal, memories) =
            self.memories.into_iter().map(|(memory, _)| memory).partition(|memory| memory.is_personal);
        Source { memories, personal, warnings: self.warnings }
    }

    pub fn dated(mut self) -> Source {
        let undated = self.memories.iter().filter(|(memory, _)| memory.added.is_none());
        let mut dates = FileDates::read(&self.base, &undated.map(|(_, place)| place).collect::<Vec<_>>());
        for (memory, place) in &mut self.memories {
            memory.added = memory.added.or_else(|| dates.of(place));
        }
        self.undated()
    }
}

/// Its text and what follows it. Editors leave spaces after the dashes, and blank lines before them.
pub(super) fn front_matter(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.trim_start().split_once('\n')?;
    if first.trim_end() != "---" {
        return None;
    }
    let mut start = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == "---" {
            return Some((rest[..start].strip_suffix('\n').unwrap_or_default(), &rest[start + line.len()..]));
        }
        start += line.len();
    }
    None
}

fn missing(path: &Path) -> Error {
    Error::new(format!("there is no {}", path.display())).hint("check the path")
}

pub(in crate::store) fn read_text(path: &Path) -> Result<String> {
    let bytes = disk::read(path)?.ok_or_else(|| missing(path))?;
    text_of(&path.display().to_string(), &bytes)
}

pub(in crate::store) fn text_of(file: &str, bytes: &[u8]) -> Result<String> {
    let text = yaml::text(bytes).map_err(|error| {
        Error::new(format!("{file}:{}: not UTF-8 text", error.line.unwrap_or(1))).hint("save it as UTF-8")
    })?;
    Ok(text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n"))
}
