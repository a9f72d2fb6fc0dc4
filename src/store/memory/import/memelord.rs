//! memelord's `memories` table as JSON: an array of rows, an object that holds one under `memories`, or a row a line.

use std::path::Path;

use serde_json::{Deserializer, Value};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::store::memory::import::source::{Section, Source};

pub fn read(source: &mut Source, path: &Path, text: &str) -> Result<()> {
    let refusal = |cause: String| {
        Error::new(format!("{}: {cause}", path.display())).hint(
            "export it with: sqlite3 -json memory.db 'select content, category, weight, created_at from memories'",
        )
    };
    let mut rows = Vec::new();
    for value in Deserializer::from_str(text).into_iter::<Value>() {
        let value = value.map_err(|error| refusal(format!("not valid JSON: {error}")))?;
        match value.get("memories").unwrap_or(&value) {
            Value::Array(items) => rows.extend(items.iter().cloned()),
            row => rows.push(row.clone()),
        }
    }
    for (row, number) in rows.iter().zip(1..) {
        let record = row.as_object().filter(|record| fields::get(record, "content").is_some());
        let record = record.ok_or_else(|| refusal(format!("row {number} has no \"content\"")))?;
        source.add(record, &fields::text(record, "content").unwrap_or_default(), Section::Active);
    }
    Ok(())
}
