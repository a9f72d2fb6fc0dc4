//! Merging the values of one record, whether it is written as YAML or JSON.

use serde_json::Value;

use crate::merge::three::{Side, Three};
use crate::model::fields::Fields;

/// Any change renews these, so two changes to different fields would always clash here.
const STAMPS: [&str; 2] = ["updated_at", "reviewed_at"];

/// The keys whose merged value is not the one in `onto`, each with that value, or nothing where it goes.
pub fn changes(records: Three<&Fields>, onto: &Fields, prefer: Side) -> Vec<(String, Option<Value>)> {
    let only_theirs = records.theirs.keys().filter(|key| !records.ours.contains_key(*key));
    let mut changes = Vec::new();
    for key in records.ours.keys().chain(only_theirs) {
        let merged = merge(key, records.map(|record| record.get(key)), prefer);
        if onto.get(key) != merged.as_ref() {
            changes.push((key.clone(), merged));
        }
    }
    changes
}

fn merge(key: &str, values: Three<Option<&Value>>, prefer: Side) -> Option<Value> {
    match values.agreed() {
        Some(value) => value.cloned(),
        None if STAMPS.contains(&key) => {
            let stamps = [values.ours, values.theirs].into_iter().flatten();
            stamps.max_by_key(|stamp| stamp.as_str()).cloned()
        }
        None => merge_lists(values).or_else(|| values.side(prefer).cloned()),
    }
}

/// Both sides' additions and removals, unless each put something else in the place of one item.
fn merge_lists(values: Three<Option<&Value>>) -> Option<Value> {
    let lists = values.map(|value| match value {
        Some(Value::Array(items)) => Some(items.as_slice()),
        None | Some(Value::Null) => Some(&[][..]),
        _ => None,
    });
    let Three { base, ours, theirs } = lists.complete()?;
    let has_item_alone = |list: &[Value], others: [&[Value]; 2]| {
        list.iter().any(|item| others.iter().all(|other| !other.contains(item)))
    };
    if has_item_alone(base, [ours, theirs])
        && has_item_alone(ours, [base, theirs])
        && has_item_alone(theirs, [base, ours])
    {
        return None;
    }
    let kept = ours.iter().filter(|item| theirs.contains(item) || !base.contains(item));
    let added = theirs.iter().filter(|item| !ours.contains(item) && !base.contains(item));
    Some(kept.chain(added).cloned().collect())
}
