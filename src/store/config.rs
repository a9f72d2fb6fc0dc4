//! Reading and changing `config.yaml`.

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::settings::Settings;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;
use crate::store::{CONFIG, FOLDER, Store};

const MAX_SETTINGS: usize = 1000;

/// `config.yaml` with those settings that are given.
pub fn configured(config: &[u8], project_type: Option<&str>, tdd: Option<bool>) -> Result<Vec<u8>> {
    let kind = project_type.map(|kind| ("project_type".to_owned(), Edit::Word(kind.to_owned())));
    let edits: Vec<_> = kind.into_iter().chain(tdd.map(|tdd| ("tdd_mode".to_owned(), Edit::Flag(tdd)))).collect();
    edited(config, &edits)
}

fn edited(config: &[u8], edits: &[(String, Edit)]) -> Result<Vec<u8>> {
    patch::edit_document(config, edits).ok_or_else(|| {
        Error::new(format!("{FOLDER}/{CONFIG} cannot be edited safely"))
            .hint("`meridian-tui doctor` shows what is wrong with it")
    })
}

impl Store {
    /// A line that does not parse must not switch the others back to their defaults.
    pub fn settings(&self) -> Settings {
        let bytes = self.read_or_empty(CONFIG).unwrap_or_default();
        let by_line = |_| {
            let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b" ")).take(MAX_SETTINGS);
            lines.filter_map(|line| yaml::read_fields(line).ok()).flatten().collect()
        };
        Settings::read(&yaml::read_fields(&bytes).unwrap_or_else(by_line))
    }

    pub fn set_semantic_search(&self, is_on: bool) -> Result<()> {
        let _lock = self.lock()?;
        if self.settings().semantic_search == is_on {
            return Ok(());
        }
        let config = self.read_or_empty(CONFIG)?;
        let present = yaml::read_fields(&config).unwrap_or_default();
        let key = fields::spelling(&present, "semantic_search").unwrap_or("semantic_search");
        disk::replace(&self.target(CONFIG)?, &edited(&config, &[(key.to_owned(), Edit::Flag(is_on))])?)
    }
}
