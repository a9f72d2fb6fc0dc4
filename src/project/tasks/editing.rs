//! Changing the keys of tasks' entries, and their briefs with them.

use crate::error::Result;
use crate::model::id::TaskRef;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::{DEPENDENCY_KEYS, TaskKey};
use crate::model::task::{Status, Task};
use crate::model::text;
use crate::project::plans::additions;
use crate::project::report::{OperationReport, name_all};
use crate::project::request::{ListEdit, TaskEdit};
use crate::project::review::handing_over;
use crate::project::tasks::adding::ensure_entry;
use crate::project::tasks::briefs::{brief_fields, mirror};
use crate::project::tasks::checks::{accept_kind, check_done, find_all, refuse_archived, refuse_escape};
use crate::project::tasks::dependencies::{check_start, dependency_edits, new_dependencies, usual_dependency_key};
use crate::project::tasks::parents::{
    accept_parent, may_need_a_note, notes_on_parents, refuse_leaving_hold, refuse_new_deadlock, refuse_open_subtasks,
};
use crate::project::tasks::{commits, tags};
use crate::project::tracking::Tracking;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml::patch::{Edit, Edits};
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// With `force`, a task may start although what it waits for is open, and close although its checks fail.
pub fn edit(tx: &mut Transaction<'_>, ids: &[TaskRef], edit: &TaskEdit, force: bool) -> Result<OperationReport> {
    let before = &tx.tasks().backlog;
    let mut report = edit_entries(tx, ids, edit, force)?;
    if edit.parent.is_some() {
        let moved = before.task_ids(&find_all(before, ids)?);
        report.warnings.extend(additions::put_to_a_person(tx, Some(before), &moved)?);
    }
    Ok(report)
}

/// For a caller that may yet give them plans, and so sees to [`additions`] itself.
pub(super) fn edit_entries(
    tx: &mut Transaction<'_>,
    ids: &[TaskRef],
    edit: &TaskEdit,
    force: bool,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let positions = find_all(backlog, ids)?;
    let edit = TaskEdit {
        title: edit.title.as_deref().map(|title| text::accept_line("title", title)).transpose()?,
        kind: edit.kind.as_deref().map(|kind| accept_kind(tx.store, backlog, kind)).transpose()?,
        status: edit.status.clone(),
        priority: edit.priority.clone(),
        depends_on: edit.depends_on.clone(),
        parent: match &edit.parent {
            Some(Some(typed)) => Some(Some(accept_parent(backlog, typed, &positions)?)),
            other => other.clone(),
        },
        tags: tags::without_marks(&edit.tags),
        stops_at_failing_checks: edit.stops_at_failing_checks,
    };
    let ids = backlog.task_ids(&positions);
    let mut report = OperationReport::new(String::new(), ids.clone());
    let mut dependencies = Vec::new();
    if edit.status == Some(Status::Done) {
        Tracking::of(tx.store, tx.now).look_for(positions.iter().map(|&position| &backlog.tasks[position]));
    }
    for &position in &positions {
        let task = &backlog.tasks[position];
        refuse_archived(task)?;
        if closes(&edit) {
            refuse_escape(tx, backlog, task, "close or archive")?;
        }
        if closes(&edit) && !task.is_closed() {
            refuse_open_subtasks(backlog, position, &positions)?;
        }
        if edit.status == Some(Status::Done) && task.status != Status::Done {
            let is_strict = edit.stops_at_failing_checks && !force;
            report.warnings.extend(check_done(tx, task, is_strict)?);
        }
        dependencies = new_dependencies(backlog, position, &edit)?;
        if edit.status == Some(Status::InProgress) && task.status != Status::InProgress && !force {
            let parent = edit.parent.as_ref().unwrap_or(&task.parent);
            check_start(backlog, &task.id, &dependencies, parent.as_deref(), &positions)?;
        }
        if matches!(edit.status, Some(Status::Cancelled | Status::Todo)) {
            handing_over::refuse_to_hide(tx, task)?;
        }
        ensure_entry(tx, backlog, task)?;
        write_edit(tx, backlog, task, &edit, &dependencies, &mut report)?;
        if let Some(status) = &edit.status
            && *status != task.status
        {
            handing_over::note_status(tx, task, status)?;
        }
    }
    if edit.parent.is_some() || !edit.depends_on.is_empty() {
        refuse_new_deadlock(backlog, &tx.tasks().backlog, &ids)?;
    }
    if edit.parent.is_some() {
        refuse_leaving_hold(tx, backlog, &positions)?;
    }
    // Reading the tasks again takes as long as the rest of the change.
    let concerns_a_parent = edit.parent.is_some() || (edit.status.is_some() && may_need_a_note(backlog, &positions));
    if concerns_a_parent && !tx.changes.is_empty() {
        report.warnings.extend(notes_on_parents(&tx.tasks().backlog, &ids));
    }
    let names = name_all(&ids, "task");
    report.summary = if tx.changes.is_empty() {
        format!("Nothing to change in {names}")
    } else {
        format!("Set {names}: {}", describe(&edit, &dependencies))
    };
    Ok(report)
}

/// For a review, which is its own reason and keeps its own record.
pub fn set_status(tx: &mut Transaction<'_>, task: &Task, status: Status, report: &mut OperationReport) -> Result<()> {
    let backlog = &tx.tasks().backlog;
    ensure_entry(tx, backlog, task)?;
    write_edit(tx, backlog, task, &TaskEdit { status: Some(status), ..TaskEdit::default() }, &task.depends_on, report)
}

fn closes(edit: &TaskEdit) -> bool {
    edit.status.as_ref().is_some_and(Status::is_closed)
}

pub fn write_edit(
    tx: &mut Transaction<'_>,
    backlog: &Backlog,
    task: &Task,
    edit: &TaskEdit,
    dependencies: &[String],
    report: &mut OperationReport,
) -> Result<()> {
    let mut entry_edits = field_edits(task, edit)?;
    // Opening the list parses all of it again.
    if entry_edits.is_empty() && dependencies == task.depends_on {
        return Ok(());
    }
    let folder = Folder::existing(task);
    let place = tx.position(List::Backlog, &task.id)?;
    let before = tx.ledger(List::Backlog)?.entry(place).to_vec();
    let mut brief_edits = entry_edits.clone();
    if dependencies != task.depends_on {
        let record = tx.checker(List::Backlog)?.fields(&before);
        entry_edits.extend(dependency_edits(&record, usual_dependency_key(backlog), dependencies));
        if let Some(brief) = folder.as_ref().and_then(|folder| brief_fields(tx, folder)) {
            brief_edits.extend(dependency_edits(&brief, DEPENDENCY_KEYS[0], dependencies));
        }
    }
    if entry_edits.is_empty() {
        return Ok(());
    }
    if let Some(title) = &edit.title {
        TaskRecords::of(tx.store).note_new_title(tx.lock(), task, title)?;
    }
    let after = tx.checker(List::Backlog)?.edit(&before, &entry_edits)?;
    tx.apply(Change::Replace {
        list: List::Backlog,
        id: task.id.to_string(),
        before: before.into(),
        after: after.into(),
    })?;
    if let Some(folder) = &folder {
        mirror(tx, folder, &brief_edits, report)?;
    }
    if closes(edit) {
        commits::write_to_brief(tx, task, report)?;
    }
    Ok(())
}

fn describe(edit: &TaskEdit, dependencies: &[String]) -> String {
    let TaskEdit { title, status, priority, kind, depends_on, parent, tags, stops_at_failing_checks: _ } = edit;
    let mut parts = Vec::new();
    if let Some(title) = title {
        parts.push(format!("title \"{title}\""));
    }
    if let Some(status) = status {
        parts.push(status.to_string());
    }
    if let Some(priority) = priority {
        parts.push(priority.word().unwrap_or("no priority").to_owned());
    }
    if let Some(kind) = kind {
        parts.push(kind.clone());
    }
    if !depends_on.is_empty() {
        let names = if dependencies.is_empty() { "nothing".to_owned() } else { name_all(dependencies, "task") };
        parts.push(format!("waits for {names}"));
    }
    match parent {
        Some(Some(parent)) => parts.push(format!("part of {parent}")),
        Some(None) => parts.push("no parent".to_owned()),
        None => {}
    }
    match tags.set.as_deref() {
        Some([]) => parts.push("no tags".to_owned()),
        Some(all) => parts.push(format!("tags {}", all.join(" "))),
        None => {}
    }
    parts.extend(tags.add.iter().map(|tag| format!("+#{tag}")));
    parts.extend(tags.remove.iter().map(|tag| format!("-#{tag}")));
    parts.join(", ")
}

/// A value that already means the same, such as `completed` for `done`, is left as it is spelled.
fn field_edits(task: &Task, edit: &TaskEdit) -> Result<Edits> {
    let tags = if edit.tags.is_empty() { task.tags.clone() } else { tags::edited(&task.tags, &edit.tags)? };
    let mut edits = Edits::new();
    for &key in TaskKey::ALL {
        if let Some(change) = change_to(key, task, edit, &tags) {
            edits.push((key.name().to_owned(), change));
        }
    }
    Ok(edits)
}

fn change_to(key: TaskKey, task: &Task, edit: &TaskEdit, tags: &[String]) -> Option<Edit> {
    match key {
        TaskKey::Title => {
            let title = edit.title.as_ref().filter(|title| **title != task.title)?;
            Some(Edit::Text(title.clone()))
        }
        TaskKey::Priority => {
            let priority = edit.priority.as_ref().filter(|priority| **priority != task.priority)?;
            Some(priority.word().map_or(Edit::Remove, |word| Edit::Word(word.to_owned())))
        }
        TaskKey::Status => {
            let status = edit.status.as_ref().filter(|status| **status != task.status)?;
            Some(Edit::Word(status.to_string()))
        }
        TaskKey::Type => {
            let kind = edit.kind.as_ref().filter(|kind| task.kind.as_ref() != Some(kind))?;
            Some(Edit::Word(kind.clone()))
        }
        TaskKey::Parent => {
            let parent = edit.parent.as_ref().filter(|parent| **parent != task.parent)?;
            Some(parent.clone().map_or(Edit::Remove, Edit::Word))
        }
        TaskKey::Tags => {
            let ListEdit { set: _, add, remove } = ListEdit::between(&task.tags, tags);
            if add.is_empty() && remove.is_empty() { None } else { Some(Edit::List { remove, add }) }
        }
        // Dependencies can stand under several keys, and have edits of their own.
        TaskKey::DependsOn => None,
        TaskKey::Id | TaskKey::Path => None,
    }
}
