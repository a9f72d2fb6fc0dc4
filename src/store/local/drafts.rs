//! Copies for a person to edit. One outlives a crash, and never overwrites an earlier one.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::error::Result;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::backups::unused_name;
use crate::store::local::files::StateFile;
use crate::store::names::FOLDER;

pub fn write(store: &Store, name: &str, content: &[u8]) -> Result<PathBuf> {
    store.create_state()?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let file = unused_name(store, &StateFile::Drafts.entry(stem), &format!(".{extension}"));
    let path = store.target(file)?;
    disk::replace(&path, content)?;
    Ok(path)
}

/// Those that have been written since the last call, from the project's root.
pub fn newly_left(store: &Store) -> Vec<String> {
    let told: Option<SystemTime> = store.read_state(StateFile::DraftsTold);
    let mut latest = None;
    let mut drafts = Vec::new();
    for file in store.files_in(StateFile::Drafts) {
        let written_at = disk::modified(&store.path(&file));
        if written_at > told {
            latest = latest.max(written_at);
            drafts.push(format!("{FOLDER}/{file}"));
        }
    }
    if let Some(latest) = latest {
        // A read-only folder names them again.
        store.write_state(StateFile::DraftsTold, &latest).ok();
    }
    drafts
}
