//! Choosing which session to send something to.

use crate::agent::Overview;
use crate::model::activity::presence::Running;
use crate::model::time;
use crate::model::time::Time;
use crate::project::Request;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::Response;

/// `send_to` makes the request for a session, or without one for the next.
pub fn choose_session(
    title: String,
    sessions: &[Running],
    overview: &Overview,
    now: Time,
    send_to: impl Fn(Option<String>) -> Request,
) -> Response {
    let mut items = Vec::new();
    for session in sessions {
        let task = session.task.as_deref().unwrap_or("no task");
        let label = if overview.has_sessions_elsewhere {
            format!("@{} · {} · {task}", session.worktree, session.topic)
        } else {
            format!("{} · {task} · {}", session.agent, session.topic)
        };
        let note = format!("{}, {}", session.state(), time::ago(session.last_action_at, now));
        items.push(PickerItem::new(label, Then::Perform(send_to(Some(session.id.clone())))).note(note));
    }
    items.push(PickerItem::new("The next session to get a message", Then::Perform(send_to(None))));
    Response::picker(Picker::numbered(title, items))
}
