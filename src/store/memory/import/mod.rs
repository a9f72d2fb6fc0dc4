//! Reading other tools' memories. Their files are never written to.

mod entries;
mod memelord;
mod notes;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::model::text::BOM;
use crate::model::time::Time;
use crate::model::{fields, time};
use crate::store::Store;
use crate::store::format::yaml;
use crate::store::fs::disk;
pub use crate::store::memory::import::entries::to_markdown;

const USUAL_PLACES: [&str; 3] = [".opencode/memory", ".agents/memory", INDEX];
const INDEX: &str = "MEMORY.md";
/// Beside it, `MEMORY.md` is a stale backup.
const MIGRATED: &str = ".migration.json";
const FOLDERS: [(&str, bool); 2] = [("active", false), ("retired", true)];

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
    found_in: Option<Store>,
}

impl Source {
    /// The formats name the same things differently, and none clashes with another.
    fn add(&mut self, record: &Fields, body: &str, is_archived: bool) {
        let text = |keys: &[&str]| keys.iter().find_map(|key| fields::text(record, key));
        let title = text(&["title", "name"]);
        let Some(summary) = Some(body.trim().to_owned()).filter(|body| !body.is_empty()).or(title.clone()) else {
            return self
                .warnings
                .push(format!("{} has no text, and was left out", text(&["id"]).unwrap_or("an entry".to_owned())));
        };
        let mut date = |keys: &[&str]| {
            let written = text(keys)?;
            let time = time::parse(&written);
            self.warnings.extend(
                time.is_none()
                    .then(|| format!("\"{written}\" is not a date that can be read only one way, and was left out")),
            );
            time
        };
        let foreign = Foreign {
            added: date(&["added", "created_at", "proposed_at", "approved_at"]),
            updated: date(&["updated", "updated_at"]),
            archived_at: date(&["archived_at", "retired_at"]),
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
            is_archived,
        };
        self.memories.push(foreign);
    }

    /// A Markdown file that is one memory, with or without YAML front matter. `listed` is its label and remark in an index.
    fn add_file(&mut self, path: &Path, listed: Option<(&str, &str)>, is_archived: bool) -> Result<()> {
        let text = read_text(path)?;
        let (mut record, body) = match front_matter(&text) {
            // Other tools write these by hand, and not always as valid YAML.
            Some((head, body)) => (
                yaml::read_fields(head.as_bytes())
                    .unwrap_or_else(|_| crate::store::backlog::task_list::loose_fields(head)),
                body,
            ),
            None => (Fields::new(), text.as_str()),
        };
        let (title, remark) = listed.unzip();
        let mut body = body.trim().to_owned();
        for lead in [fields::text(&record, "description"), remark.map(str::to_owned)].into_iter().flatten() {
            if !body.contains(&lead) {
                body = format!("{lead}\n\n{body}");
            }
        }
        if let Some(title) = title.filter(|_| fields::text(&record, "title").is_none()) {
            record.insert("title".to_owned(), title.into());
        }
        self.add(&record, &body, is_archived);
        Ok(())
    }

    fn check(&self, path: &Path) -> Result<()> {
        match &self.found_in {
            Some(store) => store.check_found(path),
            None => Ok(()),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        for (name, is_archived) in FOLDERS {
            for (file, _) in disk::list(&folder.join(name)).into_iter().filter(|(file, _)| file.ends_with(".md")) {
                let path = folder.join(name).join(file);
                self.check(&path)?;
                self.add_file(&path, None, is_archived)?;
            }
        }
        let index = folder.join(INDEX);
        if index.is_file() && !folder.join(MIGRATED).exists() { self.add_document(&index) } else { Ok(()) }
    }

    fn add_document(&mut self, path: &Path) -> Result<()> {
        self.check(path)?;
        let text = read_text(path)?;
        let is_json =
            path.extension().is_some_and(|ending| ["json", "jsonl"].iter().any(|own| ending.eq_ignore_ascii_case(own)));
        match text {
            text if is_json => memelord::read(self, path, &text),
            text if entries::is_that_format(&text) => {
                entries::read(self, &text);
                Ok(())
            }
            text => notes::read(self, path, &text),
        }
    }

    /// A file, or a folder that holds a store.
    pub fn read(path: &Path) -> Result<Self> {
        Self::default().with(path)
    }

    /// One of [`Store::foreign_stores`].
    pub fn read_found(store: &Store, path: &Path) -> Result<Self> {
        Self { found_in: Some(store.clone()), ..Self::default() }.with(path)
    }

    fn with(mut self, path: &Path) -> Result<Self> {
        match path.parent().filter(|folder| path.ends_with(INDEX) && folder.join(MIGRATED).exists()) {
            Some(folder) => self.add_folder(folder)?,
            None if path.is_dir() => self.add_folder(path)?,
            None => self.add_document(path)?,
        }
        Ok(self)
    }
}

fn front_matter(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("---\n")?;
    rest.split_once("\n---\n").or_else(|| Some((rest.trim_end().strip_suffix("\n---")?, "")))
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = disk::read(path)?
        .ok_or_else(|| Error::new(format!("there is no {}", path.display())).hint("check the path"))?;
    let text = yaml::text(&bytes).map_err(|error| {
        Error::new(format!("{}:{}: not UTF-8 text", path.display(), error.line.unwrap_or(1))).hint("save it as UTF-8")
    })?;
    Ok(text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n"))
}

impl Store {
    /// The stores that lie in their usual places.
    pub fn foreign_stores(&self) -> Vec<PathBuf> {
        let is_store = |path: &PathBuf| {
            path.is_file() || path.join(INDEX).is_file() || FOLDERS.iter().any(|(name, _)| path.join(name).is_dir())
        };
        USUAL_PLACES.iter().map(|place| self.root.join(place)).filter(is_store).collect()
    }
}
