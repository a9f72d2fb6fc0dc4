//! The menus that set a field of the chosen tasks, and the one that sends a task to a session.
//!
//! The selected task's value is ticked.

use std::collections::HashSet;

use crate::agent::{Overview, recipient};
use crate::model::id::{TaskId, TaskRef};
use crate::model::task::{Priority, Status, Task};
use crate::model::time::Time;
use crate::project::{Request, TaskEdit};
use crate::tui::state::data::Data;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::Response;
use crate::tui::views::common::references;
use crate::tui::views::common::sessions::choose_session;

/// In the order of the values.
const STATUS_KEYS: &str = "tibdc";
const PRIORITY_KEYS: &str = "0123n";
const TYPE_KEYS: &str = "fbrs";

/// The dashboard can ask before it closes a task whose checks fail.
pub fn edit_request(ids: Vec<TaskRef>, edit: TaskEdit) -> Request {
    Request::EditTasks { ids, edit: TaskEdit { stops_at_failing_checks: true, ..edit }, force: false }
}

fn edit_item(label: String, chosen: &[TaskRef], edit: TaskEdit) -> PickerItem {
    PickerItem::new(label, Then::Perform(edit_request(chosen.to_vec(), edit)))
}

fn field_menu(field: &str, chosen: &[TaskRef], mut items: Vec<PickerItem>, keys: &str) -> Picker {
    for (item, key) in items.iter_mut().zip(keys.chars()) {
        item.hotkey = Some(key);
    }
    Picker::menu(format!("{field} of {}", references::chosen_name(chosen, "task")), items)
}

pub fn status(selected: &Task, chosen: &[TaskRef]) -> Picker {
    let mut items = Vec::new();
    for status in Status::KNOWN {
        let label = status.as_str().replace('_', " ");
        let is_ticked = status == selected.status;
        let edit = TaskEdit { status: Some(status), ..TaskEdit::default() };
        items.push(PickerItem { is_ticked, ..edit_item(label, chosen, edit) });
    }
    field_menu("Status", chosen, items, STATUS_KEYS)
}

pub fn priority(selected: &Task, chosen: &[TaskRef]) -> Picker {
    let mut items = Vec::new();
    for priority in Priority::KNOWN {
        let label = priority.word().unwrap_or("none").to_owned();
        let is_ticked = priority == selected.priority;
        let edit = TaskEdit { priority: Some(priority), ..TaskEdit::default() };
        items.push(PickerItem { is_ticked, ..edit_item(label, chosen, edit) });
    }
    field_menu("Priority", chosen, items, PRIORITY_KEYS)
}

/// The types that have a template, then those in use, and last any other.
pub fn kind(selected: &Task, chosen: &[TaskRef], data: &Data) -> Picker {
    let in_use = data.backlog().tasks.iter().filter_map(|task| task.kind.as_ref());
    let mut listed = HashSet::new();
    let mut items = Vec::new();
    for kind in data.task_types.iter().chain(in_use).filter(|kind| listed.insert(kind.to_lowercase())) {
        let is_ticked = selected.kind.as_ref() == Some(kind);
        let edit = TaskEdit { kind: Some(kind.clone()), ..TaskEdit::default() };
        items.push(PickerItem { is_ticked, ..edit_item(kind.clone(), chosen, edit) });
    }
    let title = format!("Type of {}", references::chosen_name(chosen, "task"));
    let ask = Then::Prompt(title, Purpose::TaskType(chosen.to_vec()));
    items.push(PickerItem { hotkey: Some('o'), ..PickerItem::new("other…", ask) });
    field_menu("Type", chosen, items, TYPE_KEYS)
}

/// It asks only where several sessions run. Sending the task that waits for the next session takes it back.
pub fn send(id: &TaskId, overview: &Overview, now: Time) -> Response {
    let send_to = |session| Request::SendTask { id: Some(TaskRef::from(id)), session };
    if let Ok(session) = recipient(&overview.running, None) {
        if session.is_none() && overview.next_task.as_ref() == Some(id) {
            return Response::perform(Request::SendTask { id: None, session: None });
        }
        return Response::perform(send_to(session));
    }
    choose_session(format!("Send {id} to"), &overview.running, overview, now, send_to)
}
