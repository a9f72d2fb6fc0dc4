//! The one answer to "what next?", for the dashboard, the command line, the agent and the queue.

use std::collections::{HashMap, HashSet};

use crate::model::id::TaskId;
use crate::model::roster::assignments::{Assignments, ClaimState};
use crate::model::task::backlog::{Backlog, Progress};
use crate::model::task::{Priority, Status};
use crate::model::text::count;

/// The tasks that can be built now and that no session has, best first: the queued, those left unfinished, the rest.
pub fn order(backlog: &Backlog, assignments: &Assignments) -> Vec<usize> {
    let mut tasks = Vec::new();
    for position in backlog.live() {
        let is_offered = match claim_state(backlog, assignments, position) {
            None => can_be_built(backlog, position),
            Some(ClaimState::Left) => is_unhindered(backlog, position),
            Some(ClaimState::Claimed | ClaimState::Finished) => false,
        };
        if is_offered && assignments.plan_elsewhere(backlog, position).is_none() {
            tasks.push(position);
        }
    }
    sort(backlog, &mut tasks);
    let places: HashMap<&TaskId, usize> = assignments.queued.iter().zip(0..).collect();
    tasks.sort_by_cached_key(|&task| {
        let place = places.get(&backlog.tasks[task].id).copied();
        (place.unwrap_or(usize::MAX), claim_state(backlog, assignments, task).is_none())
    });
    tasks
}

fn claim_state(backlog: &Backlog, assignments: &Assignments, task: usize) -> Option<ClaimState> {
    Some(assignments.whereabouts.get(&backlog.tasks[task].id)?.state)
}

/// By the most urgent task that waits for each, then by its own priority, approval, and feature. Ties keep their order.
pub fn sort(backlog: &Backlog, tasks: &mut [usize]) {
    let most_urgent = most_urgent_waiting(backlog);
    tasks.sort_by_cached_key(|&task| {
        (
            &backlog.tasks[most_urgent[task]].priority,
            &backlog.tasks[task].priority,
            !is_approved(backlog, task),
            started_feature(backlog, task).is_none(),
        )
    });
}

pub fn can_be_built(backlog: &Backlog, task: usize) -> bool {
    backlog.is_ready(task) && is_unhindered(backlog, task)
}

/// A feature is built through its subtasks, and one that was blocked or cancelled takes them with it.
fn is_unhindered(backlog: &Backlog, task: usize) -> bool {
    backlog.blockers(task).next().is_none()
        && !backlog.is_duplicate(task)
        && !is_held(backlog, task)
        && backlog.progress(task).is_none()
        && stopped_feature(backlog, task).is_none()
}

/// Whether its plan, or the one that it inherits, waits for a person or was sent back.
pub fn is_held(backlog: &Backlog, task: usize) -> bool {
    let owner = &backlog.tasks[backlog.plan_owner(task)];
    owner.plan.state.holds_edits() && !owner.is_closed()
}

fn stopped_feature(backlog: &Backlog, task: usize) -> Option<usize> {
    let is_stopped = |&feature: &usize| matches!(backlog.tasks[feature].status, Status::Blocked | Status::Cancelled);
    backlog.tree.ancestors(task).find(is_stopped)
}

/// The ids that it waits for, without its own subtasks.
pub fn awaited(backlog: &Backlog, task: usize) -> Vec<&str> {
    let subtasks: HashSet<&str> = backlog.ids(backlog.tree.children(task)).into_iter().collect();
    let mut seen = HashSet::new();
    backlog.blockers(task).filter(|id| !subtasks.contains(id) && seen.insert(*id)).collect()
}

/// At any depth, each before its own.
pub fn open_subtasks(backlog: &Backlog, feature: usize) -> Vec<usize> {
    let mut subtasks = backlog.tree.descendants(feature);
    subtasks.retain(|&subtask| !backlog.tasks[subtask].is_closed());
    subtasks
}

/// What a list says of a task's subtasks, and of the features that keep it from being built.
pub fn feature_remarks(backlog: &Backlog, task: usize) -> Vec<String> {
    let shown = |position: usize| backlog.shown(&backlog.tasks[position].id);
    let mut remarks = Vec::new();
    if let Some(Progress { done, total }) = backlog.progress(task) {
        remarks.push(format!("{done} of {} done", count(total, "subtask")));
    }
    if backlog.tasks[task].is_closed() {
        return remarks;
    }
    if let Some(feature) = stopped_feature(backlog, task) {
        remarks.push(format!("{} is {}", shown(feature), backlog.tasks[feature].status));
    }
    let owner = backlog.plan_owner(task);
    if owner != task && is_held(backlog, task) {
        remarks.push(format!("held by the plan of {}", shown(owner)));
    }
    remarks
}

/// What gives the task its place in the order.
pub fn reason(backlog: &Backlog, assignments: &Assignments, task: usize) -> String {
    let shown = |position: usize| backlog.shown(&backlog.tasks[position].id);
    let id = &backlog.tasks[task].id;
    let mut reasons = Vec::from_iter(assignments.whereabouts.get(id).map(|whereabouts| whereabouts.describe()));
    if assignments.queued.contains(id) {
        reasons.push("queued".to_owned());
    }
    let most_urgent = most_urgent_waiting(backlog)[task];
    match backlog.tasks[most_urgent].priority.word() {
        Some(priority) if most_urgent == task => reasons.push(priority.to_owned()),
        Some(priority) => reasons.push(format!("{} ({priority}) waits for it", shown(most_urgent))),
        None => {}
    }
    if is_approved(backlog, task) {
        reasons.push("its plan is approved".to_owned());
    }
    if let Some(feature) = started_feature(backlog, task) {
        reasons.push(format!("{} has been started", shown(feature)));
    }
    if reasons.is_empty() { "ready, in backlog order".to_owned() } else { reasons.join(", ") }
}

fn is_approved(backlog: &Backlog, task: usize) -> bool {
    backlog.tasks[backlog.plan_owner(task)].plan.state.is_frozen()
}

fn started_feature(backlog: &Backlog, task: usize) -> Option<usize> {
    backlog.tree.ancestors(task).find(|&feature| {
        backlog.tasks[feature].status == Status::InProgress
            || backlog.progress(feature).is_some_and(|progress| progress.done > 0)
    })
}

/// For each task, itself or a task of a higher priority that cannot finish without it.
fn most_urgent_waiting(backlog: &Backlog) -> Vec<usize> {
    let mut most_urgent: Vec<Option<usize>> = vec![None; backlog.tasks.len()];
    for priority in [Priority::P0, Priority::P1, Priority::P2, Priority::P3] {
        let mut to_visit = Vec::new();
        for (position, task) in backlog.tasks.iter().enumerate() {
            if task.priority == priority && !task.is_closed() && most_urgent[position].is_none() {
                most_urgent[position] = Some(position);
                to_visit.push(position);
            }
        }
        while let Some(waiting) = to_visit.pop() {
            for awaited in backlog.prerequisites(waiting).chain(backlog.tree.children(waiting).iter().copied()) {
                if most_urgent[awaited].is_none() && !backlog.tasks[awaited].is_closed() {
                    most_urgent[awaited] = most_urgent[waiting];
                    to_visit.push(awaited);
                }
            }
        }
    }
    most_urgent.into_iter().enumerate().map(|(task, waiting)| waiting.unwrap_or(task)).collect()
}
