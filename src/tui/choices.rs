//! How a person has arranged the tasks of one project. It is kept from one start to the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;

/// Its keys and their values are a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub backlog: ListChoices,
    /// The backlog's search line.
    pub search: String,
    pub graph_folds: Folds,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListChoices {
    pub order: SortOrder,
    pub grouping: Grouping,
    pub hides_closed: bool,
    pub folds: Folds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SortOrder {
    /// Ready tasks in the order in which they would be taken, and the others in file order.
    #[default]
    Next,
    File,
    Priority,
    Newest,
    Title,
    Unblocks,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    /// The tree.
    #[default]
    Parent,
    Stage,
    Tag,
    Priority,
    Type,
    /// One of the backlog file's own keys, such as `phase`.
    Key(String),
    None,
}

/// The tasks whose subtasks are out of sight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folds(BTreeSet<TaskId>);

impl Folds {
    pub fn has(&self, backlog: &Backlog, task: usize) -> bool {
        !backlog.tree.children(task).is_empty() && self.0.contains(&backlog.tasks[task].id)
    }

    pub fn toggle(&mut self, backlog: &Backlog, task: usize) {
        let id = &backlog.tasks[task].id;
        if !self.0.remove(id) {
            self.0.insert(id.clone());
        }
    }

    /// Folds every task if one of those that show is open, else unfolds all.
    pub fn toggle_all(&mut self, backlog: &Backlog, shown_parents: &[usize]) {
        let is_any_open = shown_parents.iter().any(|&task| !self.has(backlog, task));
        self.0.clear();
        if is_any_open {
            let parents = (0..backlog.tasks.len()).filter(|&task| !backlog.tree.children(task).is_empty());
            self.0.extend(parents.map(|task| backlog.tasks[task].id.clone()));
        }
    }

    pub fn unfold(&mut self, backlog: &Backlog, task: usize) {
        self.0.remove(&backlog.tasks[task].id);
    }

    /// Unfolds whatever hides the task.
    pub fn reveal(&mut self, backlog: &Backlog, task: usize) {
        for ancestor in backlog.tree.ancestors(task) {
            self.unfold(backlog, ancestor);
        }
    }
}
