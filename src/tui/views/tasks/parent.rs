//! The picker for the parent of the chosen tasks. It leaves out whatever would make a cycle.

use crate::model::id::TaskRef;
use crate::model::task::deadlocks::impossible_parents;
use crate::project::TaskEdit;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;
use crate::tui::views::tasks::menus::edit_request;
use crate::tui::views::tasks::rows::subtask_tally;

pub fn picker(tasks: &[TaskRef], scene: &Scene<'_>) -> Picker {
    let backlog = scene.data.backlog();
    let chosen = scene.pane.list.chosen();
    let set_to = |parent: Option<String>| {
        Then::Perform(edit_request(tasks.to_vec(), TaskEdit { parent: Some(parent), ..TaskEdit::default() }))
    };
    let mut items = Vec::new();
    if chosen.iter().any(|&task| backlog.tasks[task].parent.is_some()) {
        items.push(PickerItem::new("No parent", set_to(None)));
    }
    let is_current = |parent: usize| chosen.iter().all(|&task| backlog.tree.parent(task) == Some(parent));
    let is_ruled_out = impossible_parents(backlog, &chosen);
    let mut candidates: Vec<usize> =
        backlog.live().filter(|&task| !is_ruled_out[task] && !backlog.is_duplicate(task)).collect();
    // The likeliest come first: open tasks that have subtasks already.
    candidates.sort_by_cached_key(|&task| {
        (!is_current(task), backlog.tasks[task].is_closed(), backlog.tree.children(task).is_empty())
    });
    for parent in candidates {
        let item = references::task_picker_item(backlog, parent, scene.theme);
        items.push(PickerItem {
            is_ticked: is_current(parent),
            then: set_to(Some(backlog.tasks[parent].id.to_string())),
            ..item.note(subtask_tally(scene.data, parent).unwrap_or_default())
        });
    }
    let title = format!("Parent of {}", references::chosen_name(tasks, "task"));
    let cursor = items.iter().position(|item| item.is_ticked).unwrap_or(0);
    Picker { cursor, ..Picker::typed(title, "id or title", items, scene.theme) }
}
