//! Reading and changing `config.yaml`.

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::settings::Settings;
use crate::store::Store;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;
use crate::store::names::{CONFIG, FOLDER};

const MAX_SETTINGS: usize = 1000;

pub fn settings(store: &Store) -> Settings {
    Settings::read(&keys_in(&store.read_or_empty(CONFIG).unwrap_or_default()))
}

pub fn keys_in(config: &[u8]) -> Fields {
    yaml::read_fields(config).unwrap_or_else(|_| read_by_line(config))
}

/// A line that does not parse must not switch the others back to their defaults.
fn read_by_line(bytes: &[u8]) -> Fields {
    let mut fields = Fields::new();
    let unindented = bytes.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b" "));
    for line in unindented.take(MAX_SETTINGS) {
        fields.extend(yaml::read_fields(line).unwrap_or_default());
    }
    fields
}

/// `config.yaml` with those settings that are given.
pub fn configured(config: &[u8], project_type: Option<&str>, tdd: Option<bool>) -> Result<Vec<u8>> {
    let mut edits = Vec::new();
    if let Some(project_type) = project_type {
        edits.push(("project_type".to_owned(), Edit::Word(project_type.to_owned())));
    }
    if let Some(tdd) = tdd {
        edits.push(("tdd_mode".to_owned(), Edit::Flag(tdd)));
    }
    edited(config, &edits)
}

#[derive(PartialEq)]
pub enum Switch {
    On,
    Off,
}

pub fn set_semantic_search(store: &Store, switch: Switch) -> Result<()> {
    let is_on = switch == Switch::On;
    let _lock = store.lock()?;
    if settings(store).semantic_search == is_on {
        return Ok(());
    }
    let config = store.read_or_empty(CONFIG)?;
    let present = yaml::read_fields(&config).unwrap_or_default();
    let key = fields::spelling(&present, "semantic_search").unwrap_or("semantic_search");
    disk::replace(&store.target(CONFIG)?, &edited(&config, &[(key.to_owned(), Edit::Flag(is_on))])?)
}

fn edited(config: &[u8], edits: &[(String, Edit)]) -> Result<Vec<u8>> {
    patch::edit_document(config, edits).ok_or_else(|| {
        Error::new(format!("{FOLDER}/{CONFIG} cannot be edited safely"))
            .hint("`meridian-tui doctor` shows what is wrong with it")
    })
}
