//! Merging the values of one record, whether it is written as YAML or JSON.

use serde_json::Value;

use crate::merge::{Side, Three};
use crate::model::fields::Fields;

/// Any change renews these, so two changes to different fields would always clash here.
const STAMPS: [&str; 2] = ["updated_at", "reviewed_at"];

/// The keys whose merged value is not the one in `onto`, each with that value, or nothing where it goes.
pub fn changes(records: Three<&Fields>, onto: &Fields, prefer: Side) -> Vec<(String, Option<Value>)> {
    let keys = records.ours.keys().chain(records.theirs.keys().filter(|key| !records.ours.contains_key(*key)));
    let merged = keys.map(|key| (key.clone(), merge(key, records.map(|record| record.get(key)), prefer)));
    merged.filter(|(key, value)| onto.get(key) != value.as_ref()).collect()
}

fn merge(key: &str, values: Three<Option<&Value>>, prefer: Side) -> Option<Value> {
    match values.agreed() {
        Some(value) => value.cloned(),
        None if STAMPS.contains(&key) => {
            values.ours.into_iter().chain(values.theirs).max_by_key(|own| own.as_str()).cloned()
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
    let has_own = |list: &[Value], others: [&[Value]; 2]| {
        list.iter().any(|item| others.iter().all(|other| !other.contains(item)))
    };
    if has_own(base, [ours, theirs]) && has_own(ours, [base, theirs]) && has_own(theirs, [base, ours]) {
        return None;
    }
    let kept = ours.iter().filter(|item| theirs.contains(item) || !base.contains(item));
    Some(kept.chain(theirs.iter().filter(|item| !ours.contains(item) && !base.contains(item))).cloned().collect())
}
