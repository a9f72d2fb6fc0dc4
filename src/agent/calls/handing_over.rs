//! Noticing that an agent has started, closed or blocked a task, or put one under a feature, in whatever way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agent::calls::commits;
use crate::agent::context::reviews;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::{claims, loose_edits, queue};
use crate::agent::tool_use::ToolUse;
use crate::agent::view::in_folder;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::{Status, Task};
use crate::project::{Bookmark, FileRole, Part, Request, TaskEdit, TaskText};

/// The tasks that a call may close or block without `task-manager`, as they were before it.
#[derive(Serialize, Deserialize)]
pub(super) struct WatchedTasks {
    stamp: u64,
    journal_length: u64,
    /// Each with whether it was blocked.
    open: Vec<(TaskId, bool)>,
    /// The parent of each task that has one. Absent where the call may bring in other people's subtasks, or none at all.
    #[serde(default)]
    parents: Option<BTreeMap<TaskId, String>>,
    /// The open ones that were not in progress, with their status. Empty unless the call itself names the tasks.
    #[serde(default)]
    unstarted: Vec<(TaskId, String)>,
}

/// The session's own, or all of them for a call that names the backlog or Meridian's command.
pub(super) fn watch(request: &SessionRequest<'_>, call: &ToolUse, edited: &[String]) -> Option<WatchedTasks> {
    let edits_backlog = edited.iter().any(|path| in_folder(path).map(FileRole::of) == Some(FileRole::Backlog));
    let names_tasks = |text: &str| text.contains("backlog") || text.contains("meridian-tui task");
    let tasks = match call.command() {
        Some(command) if !names_tasks(&command.text) => request.lineage.tasks_at_work(request.view),
        None if !edits_backlog => return None,
        Some(_) | None => request.view.tasks().backlog().tasks.clone(),
    };
    let is_own_edit = call.command().is_none_or(|command| names_tasks(&command.text) && !command.text.contains("git "));
    // Any script may add a subtask.
    let may_add_subtasks = call.command().is_none_or(|command| {
        (names_tasks(&command.text) || commits::may_commit(&command.text)) && !commits::may_bring_files(&command.text)
    });
    let parents = if may_add_subtasks { Some(parents_now(request)) } else { None };
    let is_unstarted = |task: &&Task| is_own_edit && !task.is_closed() && task.status != Status::InProgress;
    let unstarted = tasks.iter().filter(is_unstarted).map(|task| (task.id.clone(), task.status.to_string())).collect();
    let open = tasks.into_iter().filter(|task| !task.is_closed());
    let project = &request.view.project;
    Some(WatchedTasks {
        stamp: project.stamp(&[Part::Tasks]),
        journal_length: project.journal().length(),
        open: open.map(|task| (task.id, task.status == Status::Blocked)).collect(),
        parents,
        unstarted,
    })
}

fn parents_now(request: &SessionRequest<'_>) -> BTreeMap<TaskId, String> {
    let tasks = request.view.tasks();
    tasks.backlog().tasks.iter().filter_map(|task| Some((task.id.clone(), task.parent.clone()?))).collect()
}

/// Gives what the agent has to hear of a task that it started, and was not to.
pub(super) fn notice(
    request: &mut SessionRequest<'_>,
    watched: &WatchedTasks,
    bookmark: Option<&Bookmark>,
) -> Result<Vec<String>> {
    let project = request.view.project.acting_as(request.actor());
    if project.stamp(&[Part::Tasks]) == watched.stamp {
        return Ok(Vec::new());
    }
    for (id, was_blocked) in &watched.open {
        if let Some(task) = request.view.task(id)
            && (task.status == Status::Done || (task.status == Status::Blocked && !was_blocked))
            && !project.journal().has_person_settled(id, watched.journal_length)
        {
            project.note_status_found(&task)?;
            note(request, &task)?;
        }
    }
    if let Some(parents) = &watched.parents {
        let placed = newly_placed(request, parents, watched.journal_length);
        if !placed.is_empty() && !bookmark.is_some_and(|bookmark| project.commits().has_brought_files_since(bookmark)) {
            project.note_subtasks_found(&placed)?;
            request.view.forget();
        }
    }
    let mut notices = Vec::new();
    for (id, status) in &watched.unstarted {
        if request.view.task(id).is_some_and(|task| task.status == Status::InProgress)
            && !project.journal().has_person_settled(id, watched.journal_length)
            && let Some(objection) = objection_to_start(request, id)
        {
            request.view.perform(request.actor(), request.session_id(), &set_status(id, Status::read(status)))?;
            notices.push(format!("{objection}. {id} is {status} again, so leave it."));
        }
    }
    Ok(notices)
}

/// What `task-manager` would have refused it for. Otherwise the task is claimed.
fn objection_to_start(request: &SessionRequest<'_>, id: &TaskId) -> Option<String> {
    match queue::refuse_other_work(request, &set_status(id, Status::InProgress)) {
        Ok(()) => claims::claim_started(request, id),
        Err(refusal) => Some(refusal.cause),
    }
}

fn set_status(id: &TaskId, status: Status) -> Request {
    let edit = TaskEdit { status: Some(status), ..TaskEdit::default() };
    Request::UpdateTask { id: id.into(), edit, text: TaskText::default(), force: false }
}

/// The tasks that have got another parent during the call, and not from a person.
fn newly_placed(request: &SessionRequest<'_>, parents: &BTreeMap<TaskId, String>, journal_length: u64) -> Vec<TaskId> {
    let tasks = request.view.tasks();
    let backlog = tasks.backlog();
    let mut placed = Vec::new();
    for position in backlog.live() {
        let task = &backlog.tasks[position];
        if task.parent.is_some()
            && task.parent.as_ref() != parents.get(&task.id)
            && !backlog.is_duplicate(position)
            && request.view.project.journal().parent_given_by_person(&task.id, journal_length).is_none()
        {
            placed.push(task.id.clone());
        }
    }
    placed
}

/// For a task whose status the session has just set.
pub fn note(request: &mut SessionRequest<'_>, task: &Task) -> Result<()> {
    if matches!(task.status, Status::Done | Status::Blocked) {
        reviews::follow(request, &task.id);
    }
    if task.status != Status::Done {
        return Ok(());
    }
    // The person may send back the feature as a whole.
    for feature in request.view.ancestors(&task.id) {
        reviews::follow(request, &feature);
    }
    let was_on_it = request
        .lineage
        .sessions()
        .any(|session| session.task.as_ref() == Some(&task.id) || session.alongside.contains(&task.id));
    if !was_on_it && request.lineage.root().work.closed_task.as_ref() != Some(&task.id) {
        loose_edits::after_closing_unstarted(request, task)?;
    }
    request.lineage.root_mut().work.closed_task = Some(task.id.clone());
    Ok(())
}
