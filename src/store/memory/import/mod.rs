//! Reading other tools' memories. Their files are never written to, and whatever is left out is named in a warning.

mod dates;
mod decision_records;
pub mod entries;
mod folder;
mod index;
pub mod memelord;
mod notes;
pub mod places;
mod sections;
pub mod source;

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::store::Store;
use crate::store::memory::import::source::{Reading, Source, read_text};

/// Other tools' stores that lie in their usual places.
pub fn usual_sources(store: &Store) -> Vec<PathBuf> {
    places::stores_in(&store.root)
}

/// Whether it is plainly a store of memories, and so need not be searched for tasks.
pub fn holds_memories(path: &Path) -> bool {
    path.join(places::INDEX).is_file() || places::has_plugin_folders(path) || memelord::is_database(path)
}

/// A file or folder that a person named.
pub fn read_source(path: &Path) -> Result<Source> {
    Ok(read(path, None)?.dated())
}

/// One of [`usual_sources`].
pub fn read_found_source(store: &Store, path: &Path) -> Result<Source> {
    Ok(read(path, Some(store))?.dated())
}

fn read(path: &Path, found_in: Option<&Store>) -> Result<Reading> {
    if let Some(database) = memelord::database_at(path) {
        return Err(memelord::refusal(&database));
    }
    let mut reading = Reading::of(path, found_in)?;
    let path = reading.start.clone();
    if !path.is_dir() {
        add_file(&mut reading, &path)?;
    } else if places::is_project(&path) {
        add_project(&mut reading, &path)?;
    } else {
        folder::read(&mut reading, &path)?;
    }
    Ok(reading)
}

/// Most of a project's Markdown is its documentation.
fn add_project(reading: &mut Reading, root: &Path) -> Result<()> {
    reading
        .warn(root, "this is a project, so only the usual places in it were read; name any other notes by their path");
    for store in places::stores_in(root) {
        let end = store.canonicalize().unwrap_or_default();
        if end != store && !(end.starts_with(root) && end.is_dir()) {
            reading.warn(&store, "left out, because a link may lead anywhere; name it by its path");
        } else if end.is_dir() {
            folder::read(reading, &end)?;
        } else {
            add_document(reading, &store)?;
        }
    }
    if let Some(database) = memelord::database_in(root) {
        reading.warn(&database, &format!("left out; {}", memelord::advice(&database)));
    }
    Ok(())
}

fn add_file(reading: &mut Reading, file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    if file.ends_with(places::INDEX) && folder.join(places::MIGRATED).exists() {
        return folder::read(reading, folder);
    }
    add_document(reading, file)?;
    if reading.has_followed_links() && !places::is_project(folder) {
        folder::name_unread(reading, folder);
    }
    Ok(())
}

/// A file that may list others, which then come with it.
fn add_document(reading: &mut Reading, file: &Path) -> Result<()> {
    reading.note_read(file);
    if let Some(store) = places::migrated_to(file) {
        reading.warn(file, &format!("left out, because it is a stale backup of the store in {}", store.display()));
        return Ok(());
    }
    let text = read_text(file)?;
    let ending = file.extension().unwrap_or_default();
    if ending.eq_ignore_ascii_case("json") || ending.eq_ignore_ascii_case("jsonl") {
        return memelord::read(reading, &text).map_err(|error| error.introduced_by(&format!("in {}", file.display())));
    }
    notes::read_index(reading, file, &text);
    Ok(())
}
