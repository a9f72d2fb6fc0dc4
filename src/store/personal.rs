//! The user's own files: `config.yaml` and `themes/` in the config folder, and the list of recent projects.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;
use crate::store::fs::disk::Listed;
use crate::store::names::CONFIG;

const MAX_RECENT: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Personal {
    /// Absent for a user without a home.
    pub folder: Option<PathBuf>,
    pub recent_file: Option<PathBuf>,
}

impl Personal {
    pub fn of_this_user() -> Self {
        let Some(folders) = ProjectDirs::from("", "", env!("CARGO_PKG_NAME")) else { return Self::default() };
        let state = folders.state_dir().unwrap_or(folders.data_local_dir());
        Self { folder: Some(folders.config_dir().to_owned()), recent_file: Some(state.join("recent.json")) }
    }

    /// Their roots, the latest first.
    pub fn recent_projects(&self) -> Vec<PathBuf> {
        let Some(file) = &self.recent_file else { return Vec::new() };
        let Ok(Some(list)) = disk::read(file) else { return Vec::new() };
        serde_json::from_slice(&list).unwrap_or_default()
    }

    /// A list that cannot be written only makes the switcher poorer.
    pub fn note_visit(&self, root: &Path) {
        let Some(file) = &self.recent_file else { return };
        let mut recent = self.recent_projects();
        if recent.first().is_some_and(|latest| latest == root) {
            return;
        }
        recent.retain(|other| other != root && other.is_dir());
        recent.insert(0, root.to_owned());
        recent.truncate(MAX_RECENT);
        if let Ok(list) = serde_json::to_vec(&recent) {
            disk::replace_quickly(file, &list).ok();
        }
    }

    pub fn config(&self) -> Result<Fields> {
        self.read(CONFIG)
    }

    /// Each file in `themes/`, by name.
    pub fn themes(&self) -> Vec<(String, Result<Fields>)> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let mut themes = Vec::new();
        for Listed { name: file, .. } in disk::entries(&folder.join("themes")) {
            if let Some(name) = file.strip_suffix(".yaml").or(file.strip_suffix(".yml")) {
                themes.push((name.to_owned(), self.read(&format!("themes/{file}"))));
            }
        }
        themes
    }

    fn read(&self, file: &str) -> Result<Fields> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(file)) else { return Ok(Fields::new()) };
        yaml::read_fields(&disk::read(&path)?.unwrap_or_default()).map_err(|error| {
            Error::new(format!("{}:{}: {}", path.display(), error.line.unwrap_or(1), error.cause))
                .hint("correct it in an editor")
        })
    }

    pub fn save_theme(&self, name: &str) -> Result<()> {
        let failure =
            || Error::new("the theme could not be saved").hint(format!("add `theme: {name}` to your config.yaml"));
        let path = self.folder.as_ref().ok_or_else(failure)?.join(CONFIG);
        let path = path.canonicalize().unwrap_or(path);
        let edits = [("theme".to_owned(), Edit::Word(name.to_owned()))];
        let edited = patch::edit_document(&disk::read(&path)?.unwrap_or_default(), &edits);
        disk::replace(&path, &edited.ok_or_else(failure)?)
    }
}
