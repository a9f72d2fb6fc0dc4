//! Changing a session's active task. A person's choice ends a hold, and the agent's own never does.

use crate::agent::context::block::forget_block;
use crate::agent::context::reviews;
use crate::agent::context::unheard_decisions::UnheardDecisions;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::guard::hold_review;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::last_decision;
use crate::agent::session::{claims, loose_edits};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::{Status, Task};

const NO_HOOKS: &str = "an agent worked on it without Meridian's hooks, so none of its edits were seen";

/// The agent's own switch of task. A plan that it leaves waiting still holds it, unless the new task is approved.
pub fn activate(request: &mut SessionRequest<'_>, id: &TaskId) -> Result<()> {
    let view = request.view;
    let session = &mut request.lineage.current;
    let left = session.task.replace(id.clone());
    session.alongside.retain(|other| other != id && view.open_task(other).is_some());
    session.left_held.retain(|(held, _)| held != id && Some(held) != left.as_ref());
    if let Some(left) = left
        && left != *id
        && let Some(left) = view.task(&left)
    {
        let governing = view.governing_plan(&left);
        let owner = &governing.owner.id;
        // A subtask that a person has closed leaves no hold behind.
        if governing.plan.state().holds_edits() && (*owner == left.id || !left.is_closed()) {
            session.left_held.retain(|(held, _)| held != owner);
            session.left_held.push((owner.clone(), last_decision(&governing.plan)));
        } else if is_started_with(view, &left, id) {
            session.alongside.push(left.id);
        }
    }
    session.has_loose_plan = false;

    let task = view.task(id);
    if let Some(task) = &task {
        view.project.task_records().claim(task)?;
        UnheardDecisions::of(request).take_up(task);
        loose_edits::before_starting(request, task);
        take_up_work(request, task);
        loose_edits::after_starting(request, task);
    }
    hold_review::review(view, &request.settings, request.open_calls, &mut request.lineage);
    if let Some(task) = &task {
        hold_review::hold_ancestors(view, &mut request.lineage, task);
    }
    ReadingGate::of(request).update_flag()
}

/// A person's choice of task, after which the session starts afresh on it.
pub fn choose(request: &mut SessionRequest<'_>, id: &TaskId) -> Result<()> {
    let view = request.view;
    let session = &mut request.lineage.current;
    hold_review::end_holds(&view.project, session)?;
    session.task = Some(id.clone());
    session.alongside.clear();
    session.work.queued_task = None;
    session.has_loose_plan = false;
    claims::hand_over(request, id);
    if let Some(task) = view.task(id) {
        view.project.task_records().claim(&task)?;
        UnheardDecisions::of(request).follow(&task);
        take_up_work(request, &task);
    }
    hold_review::review(view, &request.settings, request.open_calls, &mut request.lineage);
    forget_block(&view.project, request.session_id())?;
    ReadingGate::of(request).close()
}

/// Models set several tasks in progress at once, and then work through them without saying which is which.
fn is_started_with(view: &ProjectView, left: &Task, id: &TaskId) -> bool {
    let is_untouched = view.project.task_records().work(left).is_some_and(|work| work.changes.is_empty());
    is_untouched
        && left.status == Status::InProgress
        && !view.ancestors(id).contains(&left.id)
        && view.task(id).is_some_and(|task| task.status == Status::InProgress)
}

fn take_up_work(request: &mut SessionRequest<'_>, task: &Task) {
    // Outside git, its changes are simply not known.
    let tracking = request.view.project.tracking();
    if tracking.take_up(task, request.run_id).is_ok() && !request.host.id.has_hooks() {
        tracking.note_gap(&task.id, NO_HOOKS).ok();
    }
    reviews::follow(request, &task.id);
}
