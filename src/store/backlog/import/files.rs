//! The brief, plan and log of an imported task. Whatever its source says stays text in each of them.

use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::plan::Plan;
use crate::model::task::log;
use crate::model::time;
use crate::model::time::Time;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::import::foreign::{ForeignTask, Note};
use crate::store::backlog::template::{NewFile, log_heading};
use crate::store::format::yaml;

/// `title` is that of its entry, and `unlinked` says which of its links were left out.
pub fn files_of(task: &ForeignTask, title: &str, unlinked: &[String], folder: &Folder, now: Time) -> Vec<NewFile> {
    let mut files = vec![NewFile { file: folder.brief(), content: brief(task, title, unlinked, folder).into_bytes() }];
    let mut notes = task.notes.clone();
    let plan = format!("{}\n", indented(&task.plan, &[])).into_bytes();
    let summary = Plan { text: plan.clone(), ..Plan::default() }.summary();
    // As its plan, that would put the task in the inbox as finished, which nobody here has seen it be.
    if summary.steps > 0 && summary.ticked == summary.steps && !task.status.is_closed() {
        notes.insert(0, Note { time: None, label: "Plan".to_owned(), text: task.plan.clone() });
    } else if !task.plan.is_empty() {
        files.push(NewFile { file: folder.plan(), content: plan });
    }
    let undated = task.created.as_deref().and_then(time::parse).unwrap_or(now);
    notes.sort_by_key(|note| note.time.unwrap_or(undated));
    let mut content = log_heading(folder.name());
    for Note { time, label, text } in notes {
        let text = format!("{label}, from {}:\n\n{}", task.origin.tool.name(), indented(&text, &["## "]));
        content.extend(log::note(&content, &text, time.unwrap_or(undated)).into_bytes());
    }
    files.push(NewFile { file: folder.log(), content });
    files
}

/// Markdown reads a line the same after one space, and then it passes for no conflict marker, nor for any of `others`.
fn indented(text: &str, others: &[&str]) -> String {
    let mut lines = String::new();
    for line in text.split_inclusive('\n') {
        if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().chain(others).any(|start| line.starts_with(start)) {
            lines.push(' ');
        }
        lines.push_str(line);
    }
    lines
}

fn brief(task: &ForeignTask, title: &str, unlinked: &[String], folder: &Folder) -> String {
    let mut text = format!("id: {}\ntitle: {}\n", yaml::word(folder.name()), yaml::quoted(title));
    if let Some(kind) = &task.kind {
        text.push_str(&format!("type: {}\n", yaml::word(kind)));
    }
    text.push_str(&format!("status: {}\npriority: {}\n", task.status, task.priority.word().unwrap_or("null")));

    let mut rest = task.rest.clone();
    if title != task.title {
        rest.insert("title".to_owned(), task.title.as_str().into());
    }
    if !unlinked.is_empty() {
        rest.insert("came_without".to_owned(), unlinked.into());
    }
    let mut keys = Fields::from_iter([("objective".to_owned(), task.description.as_str().into())]);
    keys.extend(task.sections.clone());
    // Under a key of their own, so that none of the source's is taken for a check to run.
    if !rest.is_empty() {
        keys.insert("imported".to_owned(), rest.into());
    }
    for (key, value) in &keys {
        text.push('\n');
        text.push_str(&as_literal(key, value).unwrap_or_else(|| as_blocks(key, value)));
    }
    text
}

/// A text of several lines as it is written, where YAML reads that back the same.
fn as_literal(key: &str, value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| text.contains('\n'))?;
    let mut literal = format!("{key}: |-\n");
    for line in text.lines() {
        literal.push_str(if line.is_empty() { "" } else { "  " });
        literal.push_str(line);
        literal.push('\n');
    }
    if yaml::read_fields(literal.as_bytes()).ok()?.get(key) == Some(value) { Some(literal) } else { None }
}

fn as_blocks(key: &str, value: &Value) -> String {
    let pair = Value::Object(Fields::from_iter([(key.to_owned(), value.clone())]));
    let blocks = serde_yaml::to_value(pair).ok().and_then(|pair| yaml::blocks(&pair));
    // JSON is YAML too.
    blocks.unwrap_or_else(|| format!("{key}: {value}\n"))
}
