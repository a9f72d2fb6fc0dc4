//! Knowing a purged memory again when its source is imported once more.
//!
//! The record of a purge is committed. A hash of the text would let anyone who can guess the other words try passwords
//! against it, however it was salted or shortened. So the record holds only a hash of how long each word was.

use std::collections::HashMap;

use crate::model::{
    fields,
    memory::{Memories, RecordKind},
    plan::fingerprint,
    secrets::{self, MASK},
    text::{MAX_LINE_CHARS, one_line, truncate},
};

pub(super) const SHAPES: &str = "shapes";

/// It is taken after masking, so that it is the same whether or not a secret was kept, and tells not even its length.
pub fn shape(title: Option<&str>, summary: &str) -> String {
    let title = secrets::mask(&one_line(title.unwrap_or_default()));
    let summary = secrets::replace(summary, &secrets::find_under(&title, summary), MASK);
    let lengths = |text: &str| text.split_whitespace().map(|word| word.chars().count()).collect::<Vec<_>>();
    let both = serde_json::json!([lengths(&truncate(&title, MAX_LINE_CHARS)), lengths(&summary)]);
    format!("{:.16}", fingerprint(both.to_string().as_bytes()))
}

/// The id of each purged import, by its shapes.
pub fn purged_shapes(memories: &Memories) -> HashMap<String, &str> {
    let mut shapes = HashMap::new();
    for line in &memories.history {
        if line.record.as_ref().is_some_and(|record| record.kind == RecordKind::Purged) {
            for shape in fields::list(&line.fields, SHAPES) {
                shapes.insert(shape, line.id.as_str());
            }
        }
    }
    shapes
}
