//! Noticing that an agent has closed or blocked a task, in whatever way.

use serde::{Deserialize, Serialize};

use crate::agent::context::reviews;
use crate::agent::session::loose_edits;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::ToolUse;
use crate::agent::view::in_folder;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::{Status, Task};
use crate::project::{FileRole, Part};

/// The tasks that a call may close or block without `task-manager`, as they were before it.
#[derive(Serialize, Deserialize)]
pub(super) struct WatchedTasks {
    stamp: u64,
    journal_length: u64,
    /// Each with whether it was blocked.
    open: Vec<(TaskId, bool)>,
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
    let open = tasks.into_iter().filter(|task| !task.is_closed());
    let project = &request.view.project;
    Some(WatchedTasks {
        stamp: project.stamp(&[Part::Tasks]),
        journal_length: project.journal().length(),
        open: open.map(|task| (task.id, task.status == Status::Blocked)).collect(),
    })
}

pub(super) fn notice(request: &mut SessionRequest<'_>, watched: &WatchedTasks) -> Result<()> {
    let project = request.view.project.acting_as(request.actor());
    if project.stamp(&[Part::Tasks]) == watched.stamp {
        return Ok(());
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
    Ok(())
}

/// For a task whose status the session has just set.
pub fn note(request: &mut SessionRequest<'_>, task: &Task) -> Result<()> {
    if matches!(task.status, Status::Done | Status::Blocked) {
        reviews::follow(request, &task.id);
    }
    if task.status != Status::Done {
        return Ok(());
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
