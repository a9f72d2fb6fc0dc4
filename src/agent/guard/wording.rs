//! How an agent is told of a plan that waits for a person.

use crate::agent::context::remarks::remarks;
use crate::model::plan::{Plan, PlanState};
use crate::model::task::Task;

/// How the news of such a plan begins.
pub fn standstill(is_held: bool) -> &'static str {
    if is_held { "Code edits are held" } else { "Do not work on it yet" }
}

/// What to do about a plan that holds edits.
pub fn way_out(task: &Task, plan: &Plan) -> String {
    let id = &task.id;
    if let Some(fault) = plan.unreadable() {
        return format!(
            "the decision log of {id} cannot be read ({fault}). Tell the user, who can mend it or decide on the plan again"
        );
    }
    let state = plan.state();
    if state == PlanState::ChangesRequested {
        let remarks = plan.in_force().map(|record| remarks(id, record)).unwrap_or_default();
        return format!(
            "the plan of {id} was sent back{remarks}Revise it and submit it again with task-manager (planContent)"
        );
    }
    if state == PlanState::Drifted {
        return format!(
            "the plan of {id} no longer matches what was approved. Put it back with `meridian-tui plan revert {id}`, or call plan_exit to ask for approval of the new text"
        );
    }
    format!(
        "the plan of {id} is waiting for approval. Call plan_exit to ask now, or end your turn and tell the user to approve it in the dashboard"
    )
}
