//! Reading and changing `config.yaml`.

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::guide::SKIP_SETTING;
use crate::model::settings::{Settings, SettingsEdit};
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

pub fn configured(config: &[u8], edit: &SettingsEdit) -> Result<Vec<u8>> {
    let SettingsEdit { project_type, tdd_mode, skip_sections, send_sections, check_commands } = edit;
    let mut edits = Vec::new();
    if let Some(project_type) = project_type {
        edits.push(("project_type".to_owned(), Edit::Word(project_type.clone())));
    }
    if let Some(tdd_mode) = tdd_mode {
        edits.push(("tdd_mode".to_owned(), Edit::Flag(*tdd_mode)));
    }
    if !skip_sections.is_empty() || !send_sections.is_empty() {
        let mut remove = Settings::read(&keys_in(config)).skipped_sections;
        let add = skip_sections.iter().filter(|heading| !remove.contains(heading)).cloned().collect();
        remove.retain(|written| send_sections.iter().any(|heading| fields::same_key(heading, written)));
        edits.push((SKIP_SETTING.to_owned(), Edit::List { remove, add }));
    }
    for (check, command) in check_commands {
        edits.push((check.setting().to_owned(), Edit::Text(command.clone())));
    }
    if edits.is_empty() { Ok(config.to_vec()) } else { edited(config, &edits) }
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
