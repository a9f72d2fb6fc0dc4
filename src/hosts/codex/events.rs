//! What each of Codex's events means.

use crate::agent::{self, Interruption};
use crate::error::Result;
use crate::hosts::codex::tool_use;
use crate::hosts::hooks::run::LockedRun;
use crate::hosts::hooks::{Event, Hook, Reply};

/// Codex renames the tools, and lists them only when they are searched for.
const TOOL_NAMES: &str = "Meridian's tools are on the MCP server meridian; search for them if they are not listed. Their names have _ for - here, so task-manager is mcp__meridian__task_manager.";

pub fn answer(hook: &Hook<'_>) -> Result<Reply> {
    match hook.payload.event {
        Event::SessionStart | Event::SubagentStart => {
            Ok(Reply::context(hook.block()?.map(|block| agent::with_section(&block, "In Codex", TOOL_NAMES))))
        }
        Event::UserPromptSubmit => hook.prompt(hook.payload.prompt.as_deref().unwrap_or_default()),
        Event::PreToolUse => hook.in_run(|run| {
            // Nothing shows which calls the model made in one message.
            hook.in_session(run, |request| {
                agent::note_new_message(request);
                Ok(())
            })?;
            hook.before_call(run)
        }),
        Event::PostToolUse => hook.in_run(|run| after_call(hook, run)),
        Event::PreCompact => hook.compacting().map(|_| Reply::Nothing),
        Event::Stop | Event::SubagentStop => hook.stop(),
        Event::Interrupt => hook.cut_short(Interruption::ByPerson),
        Event::SessionEnd => hook.end_session(),
        Event::PermissionRequest
        | Event::PostToolUseFailure
        | Event::PostToolBatch
        | Event::StopFailure
        | Event::Notification
        | Event::Unknown => Ok(Reply::Nothing),
    }
}

fn after_call(hook: &Hook<'_>, run: &mut LockedRun<'_>) -> Result<Reply> {
    let payload = hook.payload;
    let is_of_this_turn = run.record.calls.contains_key(&payload.call.id);
    let mut call = hook.take_call(run, &payload.call);
    let end = tool_use::parse_end(&mut call, payload);
    // A command that outlasts its turn ends when the model next asks after it.
    if !is_of_this_turn && payload.call.tool == tool_use::SHELL_TOOL {
        // The turn's end has put it down as not known already.
        if !end.is_unknown {
            hook.in_session(run, |request| agent::after_background_command(request, &call, &end))?;
        }
        return Ok(Reply::Nothing);
    }
    Ok(Reply::context(hook.after_call(run, &call, &end)?))
}
