//! A task wherever it shows: its commands, its row and its detail. The backlog and the graph are two pictures of these.

pub mod branch;
mod brief;
mod code;
pub mod commands;
mod dependencies;
pub mod detail;
pub mod evidence;
mod log;
mod menus;
mod parent;
pub mod plan;
pub mod rows;

use std::collections::HashSet;

use crate::model::id::EntryId;
use crate::model::plan::PlanState;
use crate::model::task::backlog::Backlog;
use crate::tui::action::Action;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::{Filter, filters_by_frequency, fixed_filters};
use crate::tui::widgets::list::{List, RowKey};

/// A list of tasks uses the first [`LIST_SYMBOLS`], and the graph all.
pub const SYMBOLS: [(&str, &str); 11] = [
    ("•", "changed by an agent since you looked at it"),
    ("◐  ○  ◌", "in progress, ready, waiting"),
    ("⊘  ✓  ✗", "blocked, done, cancelled"),
    ("← 017", "waits for TASK-017, or for a merge that brings it"),
    ("▾  ▸  3/6", "a feature, open or folded, with three of six subtasks done"),
    ("in 028", "a subtask of TASK-028"),
    ("»  @side", "queued; being built or done in the worktree of that branch"),
    ("◆", "on the critical path: the longest chain of open tasks"),
    ("↑  ↓", "the selected task waits for it, or unblocks it"),
    ("↺  ╎", "in a cycle, and the edge that closes it"),
    ("┊", "more lanes than fit"),
];
pub const LIST_SYMBOLS: usize = 7;
pub const FILTER_EXAMPLES: &str =
    "status:todo,blocked  priority:P1  type:bugfix  tag:auth  parent:12  plan:submitted  is:ready  is:open";

pub fn filters(backlog: &Backlog) -> Vec<Filter> {
    let tasks = &backlog.tasks[backlog.live()];
    let plan_states = tasks.iter().map(|task| task.plan.state).filter(|state| *state != PlanState::None);
    let mut filters = fixed_filters(&["is:ready", "is:open", "is:unreviewed"]);
    filters.extend(filters_by_frequency("status", tasks.iter().map(|task| task.status.as_str())));
    filters.extend(filters_by_frequency("priority", tasks.iter().filter_map(|task| task.priority.word())));
    filters.extend(filters_by_frequency("plan", plan_states.map(PlanState::as_str)));
    filters.extend(filters_by_frequency("type", tasks.iter().filter_map(|task| task.kind.as_deref())));
    filters.extend(filters_by_frequency("tag", tasks.iter().flat_map(|task| &task.tags).map(String::as_str)));
    let features = backlog.live().flat_map(|task| backlog.tree.ancestors(task));
    filters.extend(filters_by_frequency("parent", features.map(|task| backlog.tasks[task].id.as_str())));
    filters
}

/// For when no search is the reason.
pub fn empty_text(scene: &Scene<'_>) -> EmptyText {
    if let Some(text) = EmptyText::out_of_sight("task-backlog", scene) {
        return text;
    }
    if scene.data.backlog().tasks.is_empty() {
        return EmptyText::getting_started(scene);
    }
    EmptyText::new("No tasks to show", format!("Press {} to add one, such as: Fix login !P1", scene.key(Action::New)))
}

/// The selected task, by its position in a backlog that may have been read after the rows were made.
pub fn selected_in(list: &List, backlog: &Backlog) -> Option<usize> {
    position_of_row(list.selected_key()?, backlog)
}

pub fn position_of_row(key: RowKey, backlog: &Backlog) -> Option<usize> {
    backlog.identities.iter().position(|identity| *identity == key)
}

/// Selects the task or, where it is out of sight, the nearest one that it is part of.
pub fn select_nearest(list: &mut List, backlog: &Backlog, task: usize) {
    let shown: HashSet<usize> = list.items().map(|item| item.position).collect();
    if let Some(nearest) = backlog.tree.lineage(task).find(|task| shown.contains(task)) {
        list.select(nearest);
    }
}

pub fn position_of(id: &EntryId, backlog: &Backlog) -> Option<usize> {
    match id {
        EntryId::Task(id) => backlog.candidates(id).first().copied(),
        EntryId::Memory(_) => None,
    }
}
