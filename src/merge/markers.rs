//! Merging the two sides of conflict markers where git no longer says what they came from.
//!
//! With no base, whatever only one side has counts as added, so nothing is lost.

use serde_json::json;

use crate::merge::alone::newly_shared_ids;
use crate::merge::entries::{Entry, List, list_named};
use crate::merge::file::merge_both_ways;
use crate::merge::format::Format;
use crate::merge::text;
use crate::merge::three::{Numbering, Side, Three};
use crate::model::fault::{conflicts, is_conflict_marker};
use crate::model::fields;
use crate::model::text::decode;
use crate::store::format::yaml;

/// The file with markers only around what the sides say differently. Nothing if that is how it stands already.
pub fn merged(file: &str, marked: &[u8]) -> Option<Vec<u8>> {
    let format = Format::of(file);
    if matches!(format, Format::Text | Format::Plan) || conflicts(file, marked).is_empty() || !has_whole_markers(marked)
    {
        return None;
    }
    let ours = text::side_of(marked, Side::Ours);
    let theirs = text::side_of(marked, Side::Theirs);
    let title = |brief: &[u8]| fields::text(&yaml::read_fields(brief).ok()?, "title");
    // They may be the briefs of two tasks, whose lists must not be joined.
    if format == Format::Brief && title(&ours) != title(&theirs) {
        return None;
    }
    let versions = Three { base: &[][..], ours: &ours[..], theirs: &theirs[..] };
    let mut outcomes = merge_both_ways(format, versions, Numbering::Shared);
    if let Some(base) = base_for_renamed(file, marked, versions, &outcomes.ours) {
        outcomes = merge_both_ways(format, Three { base: base.as_bytes(), ..versions }, Numbering::Shared);
    }
    let merged = text::marked(&outcomes.ours, &outcomes.theirs);
    if without_labels(&merged) == without_labels(marked) { None } else { Some(merged) }
}

fn without_labels(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(|line| if is_conflict_marker(line) { &line[..1] } else { line }).collect()
}

/// Otherwise nothing tells where a side ends.
fn has_whole_markers(marked: &[u8]) -> bool {
    let markers = marked.split(|&byte| byte == b'\n').filter(|line| is_conflict_marker(line));
    let marks: Vec<u8> = markers.map(|line| line[0]).collect();
    marks.split_inclusive(|&mark| mark == b'>').all(|conflict| conflict == b"<=>" || conflict == b"<|=>")
}

/// An entry with a plain id whose title or summary differs would pass for two. This base holds just its id, to show
/// that it is one: a memory with one timestamp on both sides, or a task whose id stands outside the markers.
fn base_for_renamed(file: &str, marked: &[u8], versions: Three<&[u8]>, merged: &[u8]) -> Option<String> {
    let list = list_named(file)?;
    let shared = newly_shared_ids(file, versions, merged);
    if shared.is_empty() || Format::of(file) == Format::MemoryArchive {
        return None;
    }
    let mut entries = List::open(list, merged)?.entries();
    entries.retain(|entry| shared.contains(&entry.identity.id));
    let marked = decode(marked);
    let is_tasks = Format::of(file) == Format::Tasks;
    let mut base = String::from(if is_tasks { "tasks:\n" } else { "" });
    for (position, entry) in entries.iter().enumerate() {
        let is_same_entry =
            |other: &Entry| other.identity.id == entry.identity.id && other.identity.created == entry.identity.created;
        if !entries[..position].iter().any(is_same_entry) {
            continue;
        }
        let id = entry.identity.label();
        if !is_tasks {
            base.push_str(&format!("{}\n", json!({"id": id, "timestamp": entry.identity.created})));
        } else if let Some(id_line) = entry.text.lines().find(|line| line.contains("id:") && line.contains(&id))
            && marked.lines().filter(|line| *line == id_line).count() == 1
        {
            base.push_str(&format!("  - id: {}\n", json!(id)));
        }
    }
    Some(base)
}
