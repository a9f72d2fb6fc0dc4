//! Where the work on an approved plan begins, and goes on. A feature is built a subtask at a time.

use crate::agent::session::state::Session;
use crate::agent::text::clipped;
use crate::agent::view::ProjectView;
use crate::model::id::TaskId;
use crate::model::task::{Task, next};

const TITLE_CHARS: usize = 90;

/// The task itself or, of a feature, the subtask that the session is on or else the first that is ready.
pub fn first_to_build(view: &ProjectView, session: &Session, id: &TaskId) -> Option<Task> {
    if !view.has_open_subtasks(id) {
        return if view.is_blocked(id) { None } else { view.task(id) };
    }
    // Read afresh, for the states of their plans.
    let tasks = view.project.tasks();
    let backlog = tasks.backlog();
    let feature = backlog.find(id).ok()?;
    let mut active = session.open_task(backlog).and_then(|task| backlog.find(&task.id).ok());
    active.take_if(|task| backlog.blockers(*task).next().is_some() || next::is_held(backlog, *task));
    let claims = view.project.claims();
    let mut offered = active.into_iter().chain(next::order(backlog, &claims.assignments(backlog)));
    let first =
        offered.find(|&task| backlog.tree.is_under(task, feature) && claims.missing_merge(backlog, task).is_none())?;
    Some(backlog.tasks[first].clone())
}

/// What to do about a plan that is approved.
pub fn how_to_build(view: &ProjectView, session: &Session, id: &TaskId) -> String {
    match first_to_build(view, session, id) {
        Some(first) if first.id == *id => {
            format!("Build it now: set {id} in_progress, and tick each step as you finish it.")
        }
        Some(first) => format!(
            "Build it now, a subtask at a time: set {} in_progress ({}). Tick the steps of {id} as you finish them.",
            first.id,
            clipped(&first.title, TITLE_CHARS)
        ),
        None => format!("Do not build it yet: it waits for {}.", view.blockers(id).join(", ")),
    }
}

/// For a subtask that has just been closed. Nothing where no feature is left open above it.
pub fn after_subtask(view: &ProjectView, session: &Session, subtask: &TaskId) -> Option<String> {
    let feature = view.ancestors(subtask).into_iter().find(|feature| view.open_task(feature).is_some())?;
    if !view.has_open_subtasks(&feature) {
        return Some(format!("Check {feature} as a whole, tick its steps, and set it done."));
    }
    if session.work.queued_task.is_some() {
        return Some("End your turn; the user's queue chooses what comes next.".to_owned());
    }
    Some(match first_to_build(view, session, &feature) {
        Some(next) => format!("Next in {feature} is {} ({}).", next.id, clipped(&next.title, TITLE_CHARS)),
        None => format!("No other subtask of {feature} is ready; task-list shows why."),
    })
}
