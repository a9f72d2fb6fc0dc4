//! The user's own config folder: `config.yaml` and `themes/`.

use std::path::PathBuf;

use directories::ProjectDirs;

use super::{
    CONFIG, disk, yaml,
    yaml_patch::{self, Edit},
};
use crate::{
    error::{Error, Result},
    model::fields::Fields,
};

#[derive(Clone, Debug, Default)]
pub struct Personal {
    /// Absent for a user without a home.
    pub folder: Option<PathBuf>,
}

impl Personal {
    pub fn of_this_user() -> Self {
        Self {
            folder: ProjectDirs::from("", "", env!("CARGO_PKG_NAME")).map(|folders| folders.config_dir().to_owned()),
        }
    }

    pub fn config(&self) -> Result<Fields> {
        self.read(CONFIG)
    }

    /// Each file in `themes/`, by name.
    pub fn themes(&self) -> Vec<(String, Result<Fields>)> {
        let files = self.folder.iter().flat_map(|folder| disk::list(&folder.join("themes")));
        let theme = |(file, _): (String, bool)| {
            let name = file.strip_suffix(".yaml").or(file.strip_suffix(".yml"))?;
            Some((name.to_owned(), self.read(&format!("themes/{file}"))))
        };
        files.filter_map(theme).collect()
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
        let edited = yaml_patch::edit_document(&disk::read(&path)?.unwrap_or_default(), &edits);
        disk::replace(&path, &edited.ok_or_else(failure)?)
    }
}
