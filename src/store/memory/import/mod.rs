//! Reading other tools' memories. Their files are never written to.

pub mod entries;
mod memelord;
mod notes;
pub mod source;

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::memory::import::source::{Section, Source, read_text};

const USUAL_PLACES: [&str; 3] = [".opencode/memory", ".agents/memory", INDEX];
const INDEX: &str = "MEMORY.md";
/// Beside it, `MEMORY.md` is a stale backup.
const MIGRATED: &str = ".migration.json";
const FOLDERS: [(&str, Section); 2] = [("active", Section::Active), ("retired", Section::Archived)];

/// Other tools' stores that lie in their usual places.
pub fn usual_sources(store: &Store) -> Vec<PathBuf> {
    let is_store = |path: &PathBuf| path.is_file() || holds_memories(path);
    USUAL_PLACES.iter().map(|place| store.root.join(place)).filter(is_store).collect()
}

pub fn holds_memories(folder: &Path) -> bool {
    folder.join(INDEX).is_file() || FOLDERS.iter().any(|(name, _)| folder.join(name).is_dir())
}

/// A file that a person named, or a folder that holds a store.
pub fn read_source(path: &Path) -> Result<Source> {
    read_into(Source::default(), path)
}

/// One of [`usual_sources`].
pub fn read_found_source(store: &Store, path: &Path) -> Result<Source> {
    read_into(Source { found_in: Some(store.clone()), ..Source::default() }, path)
}

fn read_into(mut source: Source, path: &Path) -> Result<Source> {
    match path.parent().filter(|folder| path.ends_with(INDEX) && folder.join(MIGRATED).exists()) {
        Some(folder) => add_folder(&mut source, folder)?,
        None if path.is_dir() => add_folder(&mut source, path)?,
        None => add_document(&mut source, path)?,
    }
    Ok(source)
}

fn add_folder(source: &mut Source, folder: &Path) -> Result<()> {
    for (name, section) in FOLDERS {
        for file in disk::entries(&folder.join(name)).iter().filter(|file| file.name.ends_with(".md")) {
            let path = folder.join(name).join(&file.name);
            source.check(&path)?;
            source.add_file(&path, None, section)?;
        }
    }
    let index = folder.join(INDEX);
    if index.is_file() && !folder.join(MIGRATED).exists() {
        add_document(source, &index)?;
    }
    Ok(())
}

fn add_document(source: &mut Source, path: &Path) -> Result<()> {
    source.check(path)?;
    let text = read_text(path)?;
    let ending = path.extension().unwrap_or_default();
    if ending.eq_ignore_ascii_case("json") || ending.eq_ignore_ascii_case("jsonl") {
        return memelord::read(source, path, &text);
    }
    if entries::is_that_format(&text) {
        entries::read(source, &text);
        return Ok(());
    }
    notes::read(source, path, &text)
}
