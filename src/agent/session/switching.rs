//! Changing a session's active task. A person's choice ends a hold, and the agent's own never does.

use crate::agent::context::block::forget_block;
use crate::agent::context::unheard_decisions::UnheardDecisions;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::guard::hold_review;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::last_decision;
use crate::error::Result;
use crate::model::id::TaskId;

/// The agent's own switch of task. A plan that it leaves waiting still holds it, unless the new task is approved.
pub fn activate(request: &mut SessionRequest<'_>, id: &TaskId) -> Result<()> {
    let view = request.view;
    let session = &mut request.lineage.current;
    let left = session.task.replace(id.clone());
    session.left_held.retain(|(held, _)| held != id && Some(held) != left.as_ref());
    if let Some(left) = left
        && left != *id
        && let Some(left) = view.task(&left)
    {
        let plan = view.project.plan(&left);
        if plan.state().holds_edits() {
            session.left_held.push((left.id, last_decision(&plan)));
        }
    }
    session.has_loose_plan = false;

    let task = view.task(id);
    if let Some(task) = &task {
        view.project.task_records().claim(task)?;
        UnheardDecisions::of(request).take_up(task);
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
    session.has_loose_plan = false;
    if let Some(task) = view.task(id) {
        view.project.task_records().claim(&task)?;
        UnheardDecisions::of(request).follow(&task);
    }
    hold_review::review(view, &request.settings, request.open_calls, &mut request.lineage);
    forget_block(&view.project, request.session_id())?;
    ReadingGate::of(request).close()
}
