//! Merging files of JSON lines.

use std::collections::HashSet;

use super::{
    Policy, Side, Three,
    identity::Identity,
    sequence::{Piece, Removal, Sequence},
    values,
};
use crate::{
    model::fields::{self, Fields},
    store::json_line,
};

fn pieces(text: &str, identify: impl Fn(Fields) -> Option<Identity>) -> Vec<Piece> {
    let (mut pieces, mut gap) = (Vec::new(), String::new());
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty() {
            gap.push_str(line);
            continue;
        }
        let record = json_line::parse(line.as_bytes()).unwrap_or_default();
        pieces.push(Piece {
            gap: std::mem::take(&mut gap),
            text: line.to_owned(),
            rank: Some(
                fields::text(&record, "archived_at").or_else(|| fields::text(&record, "timestamp")).unwrap_or_default(),
            ),
            identity: identify(record).unwrap_or_else(|| Identity::of_text(line, "")),
        });
    }
    pieces
}

pub fn merge_memories(texts: Three<&str>, policy: Policy) -> String {
    let removal = if policy.archives_hold { Removal::Holds } else { Removal::YieldsTo(policy.prefer) };
    Sequence::of(&texts.map(|text| pieces(text, Identity::of)))
        .merge(removal, |lines| merge_memory(lines, policy.prefer))
}

/// Our line, with the values that they changed.
pub fn merge_memory(lines: Three<&str>, prefer: Side) -> String {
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

/// Every line of both, in the order of time. What one side purged does not come back in the other's records of it.
pub fn merge_records(texts: Three<&str>, policy: Policy) -> String {
    let merged =
        Sequence::of(&texts.map(|text| pieces(text, |_| None))).merge(Removal::Holds, |lines| lines.ours.to_owned());
    if !policy.archives_hold || !merged.contains("\"purged\"") {
        return merged;
    }
    let value = |line: &str, key: &str| fields::text(&json_line::parse(line.as_bytes()).ok()?, key);
    let is_purge = |line: &str| value(line, "kind").as_deref() == Some("purged");
    let purged: HashSet<String> =
        merged.lines().filter(|line| is_purge(line)).filter_map(|line| value(line, "id")).collect();
    // An id that is new here may be another memory's.
    let known: HashSet<String> = texts.base.lines().filter_map(|line| value(line, "id")).collect();
    let is_erased =
        |line: &str| !is_purge(line) && value(line, "id").is_some_and(|id| purged.contains(&id) && known.contains(&id));
    merged.split_inclusive('\n').filter(|line| !is_erased(line)).collect()
}
