//! memelord's `memories` table as JSON: an array of rows, an object that holds one under `memories`, or a row a line.
//!
//! Its database is SQLite's, with recent rows in a write-ahead log, so reading that is left to `sqlite3`.

use std::path::{Path, PathBuf};

use serde_json::{Deserializer, Value};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::store::memory::import::dates::Place;
use crate::store::memory::import::source::{Format, Reading, Source, State, text_of};

const DATABASE: &str = ".memelord/memory.db";
const QUERY: &str = "select content, category, weight, created_at from memories";

pub(super) fn is_database(path: &Path) -> bool {
    database_at(path).is_some()
}

/// For the file or its folder.
pub(super) fn database_at(path: &Path) -> Option<PathBuf> {
    let file = if path.ends_with(".memelord") { path.join("memory.db") } else { path.to_owned() };
    (file.is_file() && file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db"))).then_some(file)
}

/// In the project at `root`.
pub fn database_in(root: &Path) -> Option<PathBuf> {
    database_at(&root.join(DATABASE))
}

pub fn advice(database: &Path) -> String {
    let path = database.to_string_lossy();
    let path = shlex::try_quote(&path).unwrap_or_default();
    format!("import memelord's memories with: sqlite3 -readonly -json {path} '{QUERY}' | meridian-tui import -")
}

pub(super) fn refusal(database: &Path) -> Error {
    Error::new(format!("{} is a database, which has to be exported first", database.display())).hint(advice(database))
}

/// Nothing where the input holds no rows of that table.
pub fn read_piped_memories(bytes: &[u8]) -> Option<Source> {
    let mut reading = Reading::default();
    read(&mut reading, &text_of("", bytes).ok()?).ok()?;
    let source = reading.undated();
    // Other tools' tasks have titles.
    (!source.memories.is_empty() && source.memories.iter().all(|memory| memory.title.is_none())).then_some(source)
}

pub(super) fn read(reading: &mut Reading, text: &str) -> Result<()> {
    let refusal = |cause: String| Error::new(cause).hint(advice(Path::new(DATABASE)));
    let mut rows = Vec::new();
    for value in Deserializer::from_str(text).into_iter::<Value>() {
        let value = value.map_err(|error| refusal(format!("the JSON is not valid: {error}")))?;
        match value.get("memories").unwrap_or(&value) {
            Value::Array(items) => rows.extend(items.iter().cloned()),
            row => rows.push(row.clone()),
        }
    }
    for (row, number) in rows.iter().zip(1..) {
        let record = row.as_object().filter(|record| fields::get(record, "content").is_some());
        let record = record.ok_or_else(|| refusal(format!("row {number} has no \"content\"")))?;
        let content = fields::text(record, "content").unwrap_or_default();
        if let Some(memory) = reading.add(Format::Memelord, Place::default(), record, &content, State::Active) {
            // It files what a user said under `user`.
            memory.is_correction |= fields::text(record, "category").as_deref() == Some("user");
        }
    }
    Ok(())
}
