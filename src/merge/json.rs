//! Merging files of JSON lines.

use std::collections::{HashMap, HashSet};

use crate::merge::identity::Identity;
use crate::merge::sequence::{Piece, Removal, Sequence};
use crate::merge::three::{Numbering, Policy, Side, Three};
use crate::merge::values;
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::memory::{ArchiveRecord, RecordKind};
use crate::store::format::json_line;
use crate::store::memory::tombstones::Purges;

fn pieces(text: &str, identify: impl Fn(Fields) -> Option<Identity>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut gap = String::new();
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty() {
            gap.push_str(line);
            continue;
        }
        let record = json_line::parse(line.as_bytes()).unwrap_or_default();
        let time = fields::text(&record, "archived_at").or_else(|| fields::text(&record, "timestamp"));
        pieces.push(Piece {
            gap: std::mem::take(&mut gap),
            text: line.to_owned(),
            rank: Some(time.unwrap_or_default()),
            identity: identify(record).unwrap_or_else(|| Identity::of_text(line, "")),
        });
    }
    pieces
}

pub(super) fn merge_memories(texts: Three<&str>, policy: Policy) -> String {
    Sequence::of(&texts.map(|text| pieces(text, Identity::of)), Numbering::Shared)
        .merge(Removal::YieldsTo(policy.prefer), |lines| merge_memory(lines, policy.prefer))
}

/// Our line, with the values that they changed.
fn merge_memory(lines: Three<&str>, prefer: Side) -> String {
    let records = lines.map(|line| json_line::parse(line.as_bytes()).unwrap_or_default());
    let mut line = lines.ours.to_owned();
    for (key, value) in values::changes(records.as_ref(), &records.ours, prefer) {
        match value {
            Some(value) => json_line::set(&mut line, &key, &value),
            None => json_line::remove(&mut line, &key),
        }
    }
    line
}

/// Every line of both, in the order of time.
pub(super) fn merge_records(texts: Three<&str>) -> String {
    Sequence::of(&texts.map(|text| pieces(text, |_| None)), Numbering::Shared)
        .merge(Removal::Holds, |lines| lines.ours.to_owned())
}

/// What one side purged does not come back in the other's records of it.
pub(super) fn merge_archive(texts: Three<&str>) -> String {
    let merged = merge_records(texts);
    String::from_utf8_lossy(&Purges::in_archive(merged.as_bytes()).erased_from(merged.as_bytes())).into_owned()
}

/// Whether one side restored a memory that the other purged. Git takes that side's `memory.jsonl` without asking.
pub(super) fn restores_a_purged_memory(archives: Three<&[u8]>) -> bool {
    let known: HashSet<&[u8]> = json_line::lines(archives.base).map(|line| line.bytes.trim_ascii()).collect();
    for side in Side::BOTH {
        let purges = Purges::in_archive(archives.side(side.other()));
        let mut last_kinds = HashMap::new();
        for line in json_line::lines(archives.side(side)).filter(|line| !known.contains(line.bytes.trim_ascii())) {
            let record = json_line::parse(line.bytes).unwrap_or_default();
            if purges.covers(&record) {
                last_kinds.insert(fields::text(&record, "id"), ArchiveRecord::read(&record).kind);
            }
        }
        if last_kinds.values().any(|kind| *kind == RecordKind::Restored) {
            return true;
        }
    }
    false
}
