//! Grouping the list by a value that tasks have, and the menu of what there is to group by.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::model::fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::{Priority, Task};
use crate::model::text::{count, one_line, squash, truncate};
use crate::tui::choices::Grouping;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::views::tasks::rows::task_row;
use crate::tui::widgets::list::Row;

const FIXED: [(Grouping, char); 6] = [
    (Grouping::Parent, 'p'),
    (Grouping::Stage, 's'),
    (Grouping::Tag, 't'),
    (Grouping::Priority, 'r'),
    (Grouping::Type, 'y'),
    (Grouping::None, 'n'),
];

/// A heading leaves room for its count at 60 columns.
const HEADING_COLUMNS: usize = 50;

pub fn label(grouping: &Grouping) -> &str {
    match grouping {
        Grouping::Parent => "parent",
        Grouping::Stage => "stage",
        Grouping::Tag => "tag",
        Grouping::Priority => "priority",
        Grouping::Type => "type",
        Grouping::Key(key) => key,
        Grouping::None => "nothing",
    }
}

/// A task with several values is under each of them. Those with none come last.
pub fn by_value(backlog: &Backlog, tasks: &[usize], grouping: &Grouping) -> Vec<Row> {
    // By the value in lower case, with the spelling that came first.
    let mut groups: BTreeMap<String, (String, Vec<usize>)> = BTreeMap::new();
    let mut without = Vec::new();
    for &task in tasks {
        let values = values(&backlog.tasks[task], grouping);
        if values.is_empty() {
            without.push(task);
        }
        for value in values {
            let (_, members) = groups.entry(value.to_lowercase()).or_insert((value, Vec::new()));
            if members.last() != Some(&task) {
                members.push(task);
            }
        }
    }
    let mut groups: Vec<(String, Vec<usize>)> = groups.into_values().collect();
    if *grouping == Grouping::Priority {
        groups.sort_by_cached_key(|(value, _)| Priority::read(value));
    } else {
        groups.sort_by_cached_key(|(value, _)| natural_key(value));
    }

    let mut rows = Vec::new();
    for (value, members) in groups {
        rows.push(Row::heading(truncate(&heading(&value, grouping), HEADING_COLUMNS), members.len()));
        rows.extend(members.into_iter().map(|task| task_row(backlog, task)));
    }
    if !without.is_empty() {
        rows.push(Row::heading(format!("NO {}", label(grouping).to_uppercase()), without.len()));
        rows.extend(without.into_iter().map(|task| task_row(backlog, task)));
    }
    rows
}

fn values(task: &Task, grouping: &Grouping) -> Vec<String> {
    match grouping {
        Grouping::Tag => task.tags.clone(),
        Grouping::Priority => task.priority.word().map(str::to_owned).into_iter().collect(),
        Grouping::Type => task.kind.iter().cloned().collect(),
        Grouping::Key(key) => fields::list(&task.fields, key),
        Grouping::Parent | Grouping::Stage | Grouping::None => Vec::new(),
    }
}

/// The count follows it, so a bare number needs its key's name to be read.
fn heading(value: &str, grouping: &Grouping) -> String {
    match grouping {
        Grouping::Tag => format!("#{value}"),
        Grouping::Key(key) => format!("{}: {} ·", key.to_uppercase(), one_line(value)),
        Grouping::Priority => format!("{value} ·"),
        Grouping::Type | Grouping::Parent | Grouping::Stage | Grouping::None => value.to_uppercase(),
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    /// How many digits it has, and the digits.
    Number(usize, String),
    Text(String),
}

/// Puts `phase 2` before `phase 10`.
fn natural_key(value: &str) -> Vec<Piece> {
    let letters: Vec<char> = value.to_lowercase().chars().collect();
    let mut pieces = Vec::new();
    for run in letters.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit()) {
        let text: String = run.iter().collect();
        if run[0].is_ascii_digit() {
            let digits = text.trim_start_matches('0');
            pieces.push(Piece::Number(digits.len(), digits.to_owned()));
        } else {
            pieces.push(Piece::Text(text));
        }
    }
    pieces
}

/// Prose, such as a description, makes no heading.
fn can_head_a_group(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim().is_empty() && text.chars().nth(2 * HEADING_COLUMNS).is_none(),
        Value::Number(_) | Value::Bool(_) => true,
        Value::Array(items) => items.iter().any(can_head_a_group),
        Value::Null | Value::Object(_) => false,
    }
}

/// The file's own keys, each with how many tasks have it, the commonest first.
fn keys_in_use(backlog: &Backlog) -> Vec<(&str, usize)> {
    let mut spellings: BTreeMap<&str, usize> = BTreeMap::new();
    for (key, value) in backlog.tasks.iter().flat_map(|task| task.fields.iter()) {
        if can_head_a_group(value) {
            *spellings.entry(key).or_default() += 1;
        }
    }
    let mut spellings: Vec<(&str, usize)> = spellings.into_iter().collect();
    spellings.retain(|(key, _)| TaskKey::of(key).is_none());
    // The commonest spelling names the key.
    spellings.sort_by_key(|(_, tasks)| Reverse(*tasks));
    let mut keys: BTreeMap<String, (&str, usize)> = BTreeMap::new();
    for (key, tasks) in spellings {
        keys.entry(squash(key)).or_insert((key, 0)).1 += tasks;
    }
    let mut keys: Vec<(&str, usize)> = keys.into_values().collect();
    keys.sort_by_key(|(_, tasks)| Reverse(*tasks));
    keys
}

pub fn menu(current: &Grouping, backlog: &Backlog) -> Picker {
    let item = |grouping: Grouping, hotkey: Option<char>| PickerItem {
        hotkey,
        is_ticked: grouping == *current,
        ..PickerItem::new(label(&grouping), Then::GroupBy(grouping.clone()))
    };
    let mut items: Vec<PickerItem> = FIXED.into_iter().map(|(grouping, key)| item(grouping, Some(key))).collect();
    let mut digits = '1'..='9';
    for (key, tasks) in keys_in_use(backlog) {
        items.push(item(Grouping::Key(key.to_owned()), digits.next()).note(count(tasks, "task")));
    }
    Picker::menu("Group by", items)
}
