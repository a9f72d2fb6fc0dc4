//! The line that stays in the archive for a purged memory. It keeps the id taken, and an import from bringing it back.

use std::collections::BTreeSet;

use serde_json::json;

use crate::model::id::MemoryId;
use crate::model::memory::{Memories, Memory, RecordKind};
use crate::model::time::Time;
use crate::model::{fields, time};
use crate::store::memory::purge::shape::{SHAPES, shape};

/// The key for the memories that superseded the purged one when it was purged.
pub(super) const SUCCESSORS: &str = "successors";

/// `versions` are those of all the memories that are being purged.
pub fn marker(id: &MemoryId, versions: &[&Memory], memories: &Memories, by: &str, at: Time) -> String {
    let mut marker =
        json!({"id": id, "archived_at": time::stamp(at), "archived_by": by, "kind": RecordKind::Purged.as_str()});
    let mut shapes = BTreeSet::new();
    for version in versions.iter().filter(|version| version.id.eq_ignore_ascii_case(id)) {
        // It tells this memory from another clone's with the same plain id, which a merge must not erase.
        if let Some(saved_at) = fields::get(&version.fields, "timestamp") {
            marker["timestamp"] = saved_at.clone();
        }
        if version.source().as_deref() == Some("import") {
            shapes.insert(shape(version.title.as_deref(), &version.summary));
        }
    }
    if !shapes.is_empty() {
        marker[SHAPES] = json!(shapes);
    }
    let supersedes_it = |memory: &&Memory| memory.supersedes().iter().any(|old| old.eq_ignore_ascii_case(id));
    let successors: Vec<&MemoryId> = memories.all.iter().filter(supersedes_it).map(|memory| &memory.id).collect();
    if !successors.is_empty() {
        marker[SUCCESSORS] = json!(successors);
    }
    marker.to_string()
}
