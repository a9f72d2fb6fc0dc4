//! The plan that holds or frees a task: its own, or that of the feature which it is part of.

use crate::model::id::TaskId;
use crate::model::plan::Plan;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;

#[derive(Clone, Debug)]
pub struct GoverningPlan {
    pub owner: Task,
    pub plan: Plan,
}

impl GoverningPlan {
    /// As [`Backlog::plan_owner`], for a backlog whose plan states may be out of date.
    pub fn of(backlog: &Backlog, task: &Task, read: impl Fn(&Task) -> Plan) -> Self {
        let own_plan = read(task);
        if !own_plan.state().was_put_to_a_person()
            && let Ok(position) = backlog.find(&task.id)
        {
            for ancestor in backlog.tree.ancestors(position) {
                let owner = &backlog.tasks[ancestor];
                let plan = read(owner);
                if plan.state().was_put_to_a_person() {
                    return Self { owner: owner.clone(), plan };
                }
            }
        }
        Self { owner: task.clone(), plan: own_plan }
    }

    /// Closing a task ends the hold of its plan.
    pub fn holds_edits(&self) -> bool {
        self.plan.state().holds_edits() && !self.owner.is_closed()
    }

    /// Whether the task was among the subtasks when the plan was last approved.
    pub fn was_approved_with(&self, subtask: &TaskId) -> bool {
        self.plan.last_approval().is_some_and(|approval| approval.subtasks.contains(subtask))
    }
}
