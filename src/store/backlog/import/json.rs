//! Telling from its content which tool wrote a JSON text.

use serde_json::{Deserializer, Value};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::store::backlog::import::foreign::TaskSource;
use crate::store::backlog::import::{beads, github, task_master};

pub(super) struct Row {
    /// Its file, with its line where each row has one.
    pub place: String,
    pub value: Value,
}

/// Says whether the text was a list of tasks. If not, `source` stays as it is.
pub(super) fn read(source: &mut TaskSource, file: &str, text: &str) -> Result<bool> {
    let mut warnings = Vec::new();
    let whole: Result<Vec<Value>, _> = Deserializer::from_str(text).into_iter().collect();
    let rows = match &whole {
        // A document over several lines. One of its lines may well parse alone, and is no row for that.
        Ok(values) if values.len() != text.lines().filter(|line| !line.trim().is_empty()).count() => {
            values.iter().flat_map(|value| rows_of(file, value.clone())).collect()
        }
        Ok(values) if values.len() == 1 => rows_of(file, values[0].clone()),
        Err(_) if !has_a_row_a_line(text) => Vec::new(),
        _ => rows_by_line(file, text, &mut warnings),
    };
    let has = |is_wanted: fn(&Value) -> bool| rows.iter().any(|row| is_wanted(&row.value));
    if has(is_memory) && !has(|value| value.get("issue_type").is_some()) {
        return Ok(false);
    }
    if has(github::is_record) {
        github::read(source, file, rows);
    } else if has(beads::is_record) {
        beads::read(source, rows);
    } else if has(task_master::is_document) {
        task_master::read(source, rows);
    } else if !text.contains("\"title\"") || text.contains("\"content\"") {
        return Ok(false);
    } else if let Err(error) = whole {
        return Err(
            Error::new(format!("{file}: not valid JSON: {error}")).hint("correct that place, or export it again")
        );
    } else {
        return Err(Error::new(format!("{file}: its entries are not those of beads, Task Master or GitHub"))
            .hint(format!("for GitHub, use: {}", github::COMMAND)));
    }
    source.warnings.extend(warnings);
    Ok(true)
}

/// A row of memelord's table.
fn is_memory(value: &Value) -> bool {
    value.as_object().is_some_and(|record| fields::get(record, "content").or(record.get("memories")).is_some())
}

fn has_a_row_a_line(text: &str) -> bool {
    !text.trim_start().starts_with('[') && text.lines().any(|line| line.starts_with("{\""))
}

fn rows_of(place: &str, value: Value) -> Vec<Row> {
    let values = match value {
        Value::Array(items) => items,
        other => vec![other],
    };
    values.into_iter().map(|value| Row { place: place.to_owned(), value }).collect()
}

/// One bad line hides no other.
fn rows_by_line(file: &str, text: &str, warnings: &mut Vec<String>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let place = format!("{file}:{number}");
        match serde_json::from_str(line) {
            Ok(value) => rows.extend(rows_of(&place, value)),
            Err(error) => {
                warnings.push(format!("{place}: left out, because it is not valid JSON at column {}", error.column()))
            }
        }
    }
    rows
}
