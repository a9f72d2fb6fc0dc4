//! Everything that an agent can say about a task at once, as one operation.

use serde_yaml::Value;

use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::task::Task;
use crate::model::task::quick_add::NewTask;
use crate::model::text;
use crate::model::text::MAX_TEXT_CHARS;
use crate::project::plans::additions;
use crate::project::plans::submitting::submit;
use crate::project::report::OperationReport;
use crate::project::request::{TaskEdit, TaskText};
use crate::project::tasks::adding::Added;
use crate::project::tasks::{adding, editing, notes, subtasks};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::{brief, template};
use crate::store::format::yaml;
use crate::store::transaction::Transaction;

#[derive(Clone, Copy)]
pub(super) enum OldBrief {
    /// A brief in YAML takes its place.
    Template,
    /// A brief in YAML sets only the keys that it names.
    Written,
}

pub fn create(tx: &mut Transaction<'_>, task: &NewTask, text: &TaskText, force: bool) -> Result<OperationReport> {
    let Added { id, report } = adding::add_without_plan(tx, task, force)?;
    let mut report = write_text(tx, &id, report, text, OldBrief::Template)?;
    let mut added = vec![id.clone()];
    added.extend(subtasks::write(tx, &id, text, &mut report)?);
    report.warnings.extend(additions::put_to_a_person(tx, None, &added)?);
    Ok(report)
}

pub fn update(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    edit: &TaskEdit,
    text: &TaskText,
    force: bool,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let id = &backlog.tasks[backlog.find_unique(id)?].id;
    let mut report = editing::edit_entries(tx, &[id.into()], edit, force)?;
    if tx.changes.is_empty() && *text != TaskText::default() {
        report.summary = format!("Updated {id}");
    }
    let mut report = write_text(tx, id, report, text, OldBrief::Written)?;
    let mut placed = vec![id.clone()];
    placed.extend(subtasks::write(tx, id, text, &mut report)?);
    report.warnings.extend(additions::put_to_a_person(tx, Some(backlog), &placed)?);
    Ok(report)
}

fn write_text(
    tx: &mut Transaction<'_>,
    id: &TaskId,
    mut report: OperationReport,
    text: &TaskText,
    old_brief: OldBrief,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    if let Some(brief) = &text.brief {
        write_brief(tx, task, brief, old_brief)?;
        report.summary.push_str("; wrote its brief");
    }
    if let Some(plan) = &text.plan {
        report.summary.push_str(&submit(tx, task, plan)?);
    }
    if let Some(note) = &text.note {
        notes::add_note(tx, &TaskRef::from(&task.id), note)?;
        report.summary.push_str("; added to its log");
    }
    Ok(report)
}

/// Prose sets the objective. Whether it is prose or YAML, the backlog's values win over the brief's own.
pub(super) fn write_brief(tx: &mut Transaction<'_>, task: &Task, text: &str, old_brief: OldBrief) -> Result<()> {
    let text = text::accept("brief", &brief::dedented(text), MAX_TEXT_CHARS)? + "\n";
    let file = Folder::of(task)?.brief();
    let is_meant_as_yaml = brief::looks_like_yaml(&text);
    let source = match yaml::parse(&text) {
        Ok(Value::Mapping(_)) if is_meant_as_yaml => {
            let old = tx.read(&file)?.unwrap_or_default();
            match old_brief {
                OldBrief::Template => brief::with_keys_of(&[], &text),
                OldBrief::Written => brief::with_keys_of(&old, &text),
            }
        }
        Err(error) if is_meant_as_yaml => {
            return Err(Error::new(format!("line {} of the brief is {}", error.line.unwrap_or(1), error.cause))
                .hint("quote values that hold a colon, or send plain prose"));
        }
        _ => brief::with_objective(&tx.read(&file)?.unwrap_or_default(), text.trim_end()),
    };
    let edits = template::brief_edits(&task.id, &task.as_new(), task.kind.as_deref());
    let brief = source.and_then(|source| brief::mirror(&source, &edits)).ok_or_else(|| {
        Error::new(format!("the brief of {} cannot be edited safely", task.id))
            .hint(format!("edit .meridian/{file} itself"))
    })?;
    tx.write_mergeable(&file, Some(brief))
}
