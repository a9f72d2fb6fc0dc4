//! beads: the records of `.beads/issues.jsonl` and of `bd export`.

use serde_json::Value;

use crate::model::fields;
use crate::model::task::imported::{Origin, Tool};
use crate::model::text::squash;
use crate::model::time;
use crate::store::backlog::import::foreign::{ForeignTask, Parent, Record, TaskSource, without_copies};
use crate::store::backlog::import::json::Row;

/// These say how beads stores an issue, and nothing about the work.
const BOOKKEEPING: [&str; 5] = ["_type", "content_hash", "compaction_level", "compacted_at_commit", "original_size"];

pub(super) fn is_record(value: &Value) -> bool {
    let has = |key| value.as_object().is_some_and(|record| fields::get(record, key).is_some());
    has("id") && has("title") && (has("issue_type") || (has("status") && has("created_at")))
}

pub(super) fn read(source: &mut TaskSource, rows: Vec<Row>) {
    let mut tasks = Vec::new();
    for Row { place, value } in rows {
        let mut record = Record::new(value);
        if let Some(kind) = record.peek("_type").filter(|kind| kind != "issue") {
            source.warnings.push(format!("{place}: left out, because it is a {kind} and no issue"));
            continue;
        }
        let Some(id) = record.line("id") else {
            source.warnings.push(format!("{place}: left out, because it has no id"));
            continue;
        };
        if record.peek("status").is_some_and(|status| squash(&status) == "tombstone") {
            source.warnings.push(format!("{place}: left out, because {id} was deleted"));
            continue;
        }
        let task = ForeignTask::new(Origin { tool: Tool::Beads, scope: None, id }, place, record.line("title"));
        tasks.push(filled(task, record, &mut source.warnings));
    }
    // The file is in the order of its random ids.
    tasks.sort_by_cached_key(|task| task.created.as_deref().and_then(time::parse));
    source.tasks.extend(without_copies(tasks, &mut source.warnings));
}

fn filled(mut task: ForeignTask, mut record: Record, warnings: &mut Vec<String>) -> ForeignTask {
    for key in BOOKKEEPING {
        record.take(key);
    }
    task.set_status(record.line("status"), None, warnings);
    task.set_priority(record.line("priority"), warnings);
    task.set_kind(record.line("issue_type"));
    task.add_tags(record.words("labels"));
    task.set_created(record.line("created_at"));
    task.add_fact("assignee", &record.words("assignee"));
    task.description = record.text("description").unwrap_or_default();
    task.add_criteria("acceptance_criteria", record.text("acceptance_criteria"));
    task.add_section("design", record.text("design"));

    let updated = record.peek("updated_at");
    for comment in record.items("comments") {
        let mut comment = Record::new(comment);
        task.add_comment(comment.line("author"), comment.line("created_at").as_deref(), comment.text("text"));
    }
    task.add_note("Notes", updated.as_deref(), record.text("notes"));
    task.add_note("Closed", record.peek("closed_at").or(updated).as_deref(), record.text("close_reason"));

    task.parent = record.line("parent").map(|id| Parent::Named(task.origin.beside(id)));
    let mut related = Vec::new();
    for dependency in record.items("dependencies") {
        related.extend(add_link(&mut task, dependency));
    }
    if !related.is_empty() {
        task.rest.insert("related".to_owned(), related.into());
    }
    task.keep_rest(record);
    task
}

/// Gives the link in words where it is of a kind that Meridian does not have.
fn add_link(task: &mut ForeignTask, dependency: Value) -> Option<String> {
    let written = fields::flatten(&dependency);
    let mut link = Record::new(dependency);
    // `bd show --json` gives the other issue itself.
    let Some(id) = link.line("depends_on_id").or_else(|| link.line("id")) else { return Some(written) };
    let kind = link.line("type").or_else(|| link.line("dependency_type")).unwrap_or("blocks".to_owned());
    let other = task.origin.beside(id.clone());
    match squash(&kind).as_str() {
        "blocks" => task.depends_on.push(other),
        "parentchild" if task.parent.is_none() => task.parent = Some(Parent::Named(other)),
        "parentchild" if task.parent == Some(Parent::Named(other)) => {}
        _ => return Some(format!("{kind} {id}")),
    }
    None
}
