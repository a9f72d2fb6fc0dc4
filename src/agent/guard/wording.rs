//! How an agent is told of a plan that waits for a person.

use crate::agent::context::remarks::remarks;
use crate::agent::session::state::Session;
use crate::model::plan::{Plan, PlanState};
use crate::model::task::Task;

/// How a session gets a person's decision on a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approach {
    ApprovalTool,
    /// The host asks when the agent leaves its plan mode, and takes the plan from there.
    PlanMode,
    Dashboard,
}

impl Approach {
    pub fn of(session: &Session) -> Self {
        if session.host.has_approval_tool() {
            Self::ApprovalTool
        } else if session.is_planning {
            Self::PlanMode
        } else {
            Self::Dashboard
        }
    }

    pub fn to_ask(self) -> &'static str {
        match self {
            Self::ApprovalTool => {
                "Call plan_exit to ask now, or end your turn and tell the user to approve it in the dashboard"
            }
            Self::PlanMode => "Present it to leave plan mode, which asks the user",
            Self::Dashboard => "End your turn, and tell the user to approve it in the dashboard",
        }
    }

    pub fn to_revise(self) -> &'static str {
        match self {
            Self::ApprovalTool | Self::Dashboard => "Revise it and submit it again with task-manager (planContent)",
            Self::PlanMode => "Revise it and present it again",
        }
    }
}

/// How the news of such a plan begins.
pub fn standstill(is_held: bool) -> &'static str {
    if is_held { "Code edits are held" } else { "Do not work on it yet" }
}

/// What to do about a plan that holds edits.
pub fn way_out(task: &Task, plan: &Plan, approach: Approach) -> String {
    let id = &task.id;
    if let Some(fault) = plan.unreadable() {
        return format!(
            "the decision log of {id} cannot be read ({fault}). Tell the user, who can mend it or decide on the plan again"
        );
    }
    let state = plan.state();
    if state == PlanState::ChangesRequested {
        let remarks = plan.in_force().map(|record| remarks(id, record)).unwrap_or_default();
        return format!("the plan of {id} was sent back{remarks}{}", approach.to_revise());
    }
    if state == PlanState::Drifted {
        let ask = if approach == Approach::ApprovalTool { "call plan_exit to ask" } else { "ask the user" };
        return format!(
            "the plan of {id} no longer matches what was approved. Put it back with `meridian-tui plan revert {id}`, or {ask} for approval of the new text"
        );
    }
    format!("the plan of {id} is waiting for approval. {}", approach.to_ask())
}
