//! The subtasks that an approval of a feature's plan covers, as the person is shown them with it.

use crate::model::id::TaskId;
use crate::model::plan::{Plan, PlanState, fingerprint};
use crate::model::task::backlog::Backlog;
use crate::model::task::tree::indent;
use crate::model::task::{Place, Status, next};

/// At any depth, each before its own.
pub fn subtasks_of(backlog: &Backlog, feature: usize) -> Vec<usize> {
    let mut subtasks = backlog.tree.descendants(feature);
    if backlog.tasks[feature].place != Place::Archive {
        subtasks.retain(|&subtask| backlog.tasks[subtask].place != Place::Archive);
    }
    subtasks
}

/// Of all that a decision on the task's plan is about: the text, and which subtasks it has. Without any it is the text's.
pub fn review_fingerprint(backlog: &Backlog, id: &str, plan: &Plan) -> String {
    let of_text = fingerprint(plan.under_review());
    let mut lines = Vec::new();
    for subtask in backlog.find(id).map(|feature| subtasks_of(backlog, feature)).unwrap_or_default() {
        lines.push(format!("{} {}", backlog.tasks[subtask].id, backlog.tasks[subtask].title));
    }
    if lines.is_empty() {
        return of_text;
    }
    lines.sort();
    fingerprint(format!("{of_text}\n{}", lines.join("\n")).as_bytes())
}

/// A Markdown list, which is empty for a task without subtasks. `plan` is the feature's.
pub fn subtask_lines(backlog: &Backlog, feature: usize, plan: &Plan) -> Vec<String> {
    let approved: Option<&Vec<TaskId>> = match plan.last_approval() {
        Some(approval) if plan.state().is_frozen() => Some(&approval.subtasks),
        Some(_) | None => None,
    };
    let mut lines = Vec::new();
    for (position, depth) in backlog.tree.nest(&subtasks_of(backlog, feature)) {
        let task = &backlog.tasks[position];
        let mut remarks = Vec::from_iter(task.priority.word().map(str::to_owned));
        if task.status != Status::Todo {
            remarks.push(task.status.to_string());
        }
        let awaited: Vec<&str> = next::awaited(backlog, position).into_iter().map(|id| backlog.shown(id)).collect();
        if !awaited.is_empty() && !task.is_closed() {
            remarks.push(format!("after {}", awaited.join(" ")));
        }
        if task.plan.state.was_put_to_a_person() && !task.plan.is_addition {
            remarks.push(format!("its own plan is {}", task.plan.state.as_str()));
        }
        if approved.is_some_and(|ids| !ids.contains(&task.id)) && task.plan.state != PlanState::Approved {
            remarks.push("added since the approval".to_owned());
        }
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
        lines.push(format!("{}- {} {}{remarks}", indent(depth), backlog.shown(&task.id), task.title));
    }
    lines
}
