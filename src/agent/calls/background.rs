//! Commands that outlast their call. How one ended is recorded if the host reports it, and is otherwise not known.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::agent::calls::audit::Audit;
use crate::agent::calls::checks::Around;
use crate::agent::calls::{add_to_turn_log, checks, has_succeeded};
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::{Action, CallEnd, Reach, ToolUse};
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::evidence::is_prose;

/// Commands whose end is never reported must not fill the memory.
const MAX_COMMANDS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct BackgroundCommand {
    session: String,
    call: String,
    began: SystemTime,
    /// Those at work when it began, the active one first.
    pub tasks: Vec<TaskId>,
    /// The code that it began on. Absent outside git.
    pub tree: Option<String>,
    /// No other call has edited code or run a command since.
    pub was_alone: bool,
}

/// For every call that has ended.
pub(super) fn note_call(
    request: &mut SessionRequest<'_>,
    call: &ToolUse,
    end: &CallEnd,
    began: Option<SystemTime>,
    around: Around<'_>,
) {
    let has_edited_code = call.edits().iter().any(|edit| !is_prose(&edit.path.written));
    if has_edited_code || matches!(call.action, Action::Shell(_) | Action::Other(Reach::Unknown)) {
        for command in &mut request.open_calls.in_background {
            command.was_alone = false;
        }
    }
    if !end.is_running {
        return;
    }
    let has_code_moved = around.written.is_some_and(|written| written.has_code_moved);
    let command = BackgroundCommand {
        session: request.session_id().to_owned(),
        call: call.id.clone(),
        began: began.unwrap_or_else(SystemTime::now),
        tasks: request.lineage.tasks_at_work(request.view).into_iter().map(|task| task.id).collect(),
        tree: if has_code_moved { around.before } else { request.view.project.tracking().last_tree() },
        was_alone: true,
    };
    let commands = &mut request.open_calls.in_background;
    if commands.len() >= MAX_COMMANDS {
        commands.remove(0);
    }
    commands.push(command);
}

/// For a command that was still running when its call ended, and has now ended itself.
pub fn after_background_command(request: &mut SessionRequest<'_>, call: &ToolUse, end: &CallEnd) -> Result<()> {
    let commands = &mut request.open_calls.in_background;
    let session = &request.lineage.current.id;
    let position = commands.iter().position(|command| command.session == *session && command.call == call.id);
    // Its start is not known after a restart, and so neither is the code that it ran on.
    let start = position.map(|position| commands.remove(position));

    let duration = start.as_ref().and_then(|start| start.began.elapsed().ok());
    let task = start.as_ref().and_then(|start| start.tasks.first().cloned());
    Audit::of(request).ended_in_background(call, end, has_succeeded(call, end), duration, task);
    add_to_turn_log(request, call, end);
    if let Some(start) = start
        && let Some(command) = call.command()
    {
        checks::note_late(request, command, end, start)?;
    }
    Ok(())
}
