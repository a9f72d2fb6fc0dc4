//! The subtasks that come with a feature's text. A title that the feature has already is never added again.
//!
//! Until the plan is approved, a list that comes with it replaces the last one. That reaches only the subtasks that an
//! agent made and nobody has started or changed.

use crate::error::Result;
use crate::model::id::{TaskId, TaskRef};
use crate::model::task::backlog::Backlog;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Priority, Status, Task};
use crate::model::text::one_line;
use crate::project::plans::reading::{governing_plan, own_plan};
use crate::project::report::OperationReport;
use crate::project::request::{ListEdit, Subtask, TaskEdit, TaskText};
use crate::project::tasks::writing::{OldBrief, write_brief};
use crate::project::tasks::{adding, editing, places};
use crate::store::local::journal::Journal;
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::Transaction;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Added,
    Revised,
    Left,
}

/// Gives the ids of those that are new.
pub(super) fn write(
    tx: &mut Transaction<'_>,
    feature: &TaskId,
    text: &TaskText,
    report: &mut OperationReport,
) -> Result<Vec<TaskId>> {
    if text.subtasks.is_empty() {
        return Ok(Vec::new());
    }
    let before = &tx.tasks().backlog;
    let position = before.find_unique(feature)?;
    let is_frozen = governing_plan(tx.store, before, &before.tasks[position]).plan.state().is_frozen();

    let mut written: Vec<(TaskId, Outcome)> = Vec::new();
    for subtask in &text.subtasks {
        let backlog = &tx.tasks().backlog;
        written.push(match child_titled(backlog, backlog.find_unique(feature)?, &subtask.task.title) {
            None => (add(tx, feature, subtask)?, Outcome::Added),
            Some(old) if is_frozen || !may_be_revised(tx, old) => (old.id.clone(), Outcome::Left),
            Some(old) => (revise(tx, old, subtask)?, Outcome::Revised),
        });
    }
    link(tx, &text.subtasks, &written)?;

    let mut names = Vec::new();
    for ((id, outcome), subtask) in written.iter().zip(&text.subtasks) {
        let remark = match outcome {
            Outcome::Added => "new",
            Outcome::Revised => "there already",
            Outcome::Left if before.find(id).is_ok_and(|old| before.tasks[old].place == Place::Archive) => "archived",
            Outcome::Left => "there already, and left as it is",
        };
        names.push(format!("{id} {} ({remark})", one_line(&subtask.task.title)));
        if *outcome != Outcome::Left && !report.concerns(id) {
            report.subjects.push(id.clone().into());
        }
    }
    report.summary.push_str(&format!("; its subtasks are {}", names.join(", ")));
    if text.plan.is_some() && !is_frozen {
        let mut left_out = before.task_ids(before.tree.children(position));
        left_out.retain(|id| written.iter().all(|(listed, _)| listed != id));
        drop_all(tx, &left_out, report)?;
    }
    Ok(written.into_iter().filter(|(_, outcome)| *outcome == Outcome::Added).map(|(id, _)| id).collect())
}

/// A live one comes before one in the archive.
fn child_titled<'a>(backlog: &'a Backlog, feature: usize, title: &str) -> Option<&'a Task> {
    let title = one_line(title).to_lowercase();
    let mut children = backlog.tree.children(feature).iter().map(|&child| &backlog.tasks[child]);
    children.find(|child| child.title.to_lowercase() == title)
}

fn may_be_revised(tx: &Transaction<'_>, task: &Task) -> bool {
    task.status == Status::Todo
        && !own_plan(tx.store, task).state().was_put_to_a_person()
        && TaskRecords::of(tx.store).work(task).is_none_or(|work| work.changes.is_empty())
        && Journal::of(tx.store).is_agents_alone(&task.id)
}

fn add(tx: &mut Transaction<'_>, feature: &TaskId, subtask: &Subtask) -> Result<TaskId> {
    // It may wait for one that comes later in the list.
    let task = NewTask { parent: Some(feature.to_string()), depends_on: Vec::new(), ..subtask.task.clone() };
    let id = adding::add_without_plan(tx, &task, false)?.id;
    give_brief(tx, &id, subtask, OldBrief::Template)?;
    Ok(id)
}

fn revise(tx: &mut Transaction<'_>, old: &Task, subtask: &Subtask) -> Result<TaskId> {
    let ids = [TaskRef::from(&old.id)];
    if old.place == Place::Archive {
        places::restore(tx, &ids)?;
    }
    let NewTask { priority, kind, tags, .. } = subtask.task.clone();
    let edit = TaskEdit {
        priority: Some(priority).filter(|priority| *priority != Priority::Unset),
        kind,
        tags: ListEdit { add: tags, ..ListEdit::default() },
        ..TaskEdit::default()
    };
    editing::edit_entries(tx, &ids, &edit, false)?;
    // Its folder moves only when the step is written.
    if old.place != Place::Archive {
        give_brief(tx, &old.id, subtask, OldBrief::Written)?;
    }
    Ok(old.id.clone())
}

fn give_brief(tx: &mut Transaction<'_>, id: &TaskId, subtask: &Subtask, old_brief: OldBrief) -> Result<()> {
    let Some(brief) = &subtask.brief else { return Ok(()) };
    let backlog = &tx.tasks().backlog;
    write_brief(tx, &backlog.tasks[backlog.find_unique(id)?], brief, old_brief)
}

/// A list that says nothing of the order leaves it as it was.
fn link(tx: &mut Transaction<'_>, subtasks: &[Subtask], written: &[(TaskId, Outcome)]) -> Result<()> {
    if subtasks.iter().all(|subtask| subtask.after.is_empty() && subtask.task.depends_on.is_empty()) {
        return Ok(());
    }
    let mut wanted = Vec::new();
    for (subtask, (id, outcome)) in subtasks.iter().zip(written) {
        let siblings = subtask.after.iter().filter_map(|&place| written.get(place));
        let mut awaited: Vec<String> = siblings.map(|(sibling, _)| sibling.to_string()).collect();
        awaited.extend_from_slice(&subtask.task.depends_on);
        if *outcome != Outcome::Left {
            wanted.push((id, awaited));
        }
    }
    // All that go come first, or two that change places would make a cycle on the way.
    for (id, awaited) in &wanted {
        let backlog = &tx.tasks().backlog;
        let mut remove = backlog.tasks[backlog.find_unique(id)?].depends_on.clone();
        remove.retain(|old| !awaited.contains(old));
        edit_dependencies(tx, id, ListEdit { remove, ..ListEdit::default() })?;
    }
    for (id, add) in wanted {
        edit_dependencies(tx, id, ListEdit { add, ..ListEdit::default() })?;
    }
    Ok(())
}

fn edit_dependencies(tx: &mut Transaction<'_>, id: &TaskId, depends_on: ListEdit) -> Result<()> {
    if !depends_on.is_empty() {
        editing::edit_entries(tx, &[id.into()], &TaskEdit { depends_on, ..TaskEdit::default() }, false)?;
    }
    Ok(())
}

fn drop_all(tx: &mut Transaction<'_>, left_out: &[TaskId], report: &mut OperationReport) -> Result<()> {
    let backlog = &tx.tasks().backlog;
    let mut dropped = Vec::new();
    let mut kept = Vec::new();
    for id in left_out {
        let position = backlog.find_unique(id)?;
        let task = &backlog.tasks[position];
        if task.is_closed() {
            continue;
        }
        if backlog.tree.children(position).is_empty() && may_be_revised(tx, task) {
            dropped.push(position);
        } else {
            kept.push(id.as_str());
        }
    }
    if !dropped.is_empty() {
        report.subjects.extend(places::move_to_archive(tx, backlog, &dropped)?.subjects);
        report
            .summary
            .push_str(&format!("; archived {}, which the list no longer has", backlog.ids(&dropped).join(", ")));
    }
    if !kept.is_empty() {
        report.warnings.push(format!("it also has {}, which only the user can drop", kept.join(", ")));
    }
    Ok(())
}
