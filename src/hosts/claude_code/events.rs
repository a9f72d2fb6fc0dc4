//! What each of Claude Code's events means.

use std::thread;

use crate::agent::{self, Interruption};
use crate::error::Result;
use crate::hosts::claude_code::{clearing, plan_mode, tool_use};
use crate::hosts::hooks::run::{LockedRun, RunRecord};
use crate::hosts::hooks::waking::{Alarm, PAUSE};
use crate::hosts::hooks::{Event, Hook, Reply, Role};
use crate::project::random_id;

/// Of one hook's text, the model gets no more whole. So the context comes from several.
const CONTEXT_ROOM: usize = 10_000;
pub const CONTEXT_PARTS: usize = 4;
/// How its own messages begin, such as that a command has ended in the background.
const NOTIFICATION: &str = "<task-notification>";
/// Claude Code presents a hook's waking as a background event, and warns the model that it is nobody's word.
const WAKING: &str = "A plan that you present in plan mode becomes a task. The user also decides in Meridian's dashboard, and a hook then wakes you with a notification. Check it with task-list, whose id query shows a task's recorded plan state and review, and act on that record.";
pub const IDLE_NOTICE: &str = "idle_prompt";

pub fn answer(hook: &Hook<'_>) -> Result<Reply> {
    let payload = hook.payload;
    let is_about_plan = payload.call.tool == plan_mode::TOOL && !hook.is_in_subagent();
    match payload.event {
        _ if hook.process.role == Role::Wait => wait_to_wake(hook),
        Event::SessionStart | Event::SubagentStart => {
            if payload.source.as_deref() == Some(clearing::CLEAR) {
                clearing::after(hook)?;
            }
            context(hook)
        }
        Event::UserPromptSubmit => {
            hook.prompt(payload.prompt.as_deref().filter(|text| !text.starts_with(NOTIFICATION)).unwrap_or_default())
        }
        Event::PreToolUse if is_about_plan => hook.in_run(|run| plan_mode::present(hook, run)),
        Event::PreToolUse => hook.in_run(|run| hook.before_call(run)),
        Event::PermissionRequest if is_about_plan => plan_mode::wait_for_dashboard(hook),
        Event::PostToolUse | Event::PostToolUseFailure => hook.in_run(|run| {
            let mut texts = Vec::new();
            if is_about_plan && payload.event == Event::PostToolUse {
                texts.extend(plan_mode::accepted(hook, run)?);
            }
            let call = hook.take_call(run, &payload.call);
            texts.extend(hook.after_call(run, &call, &tool_use::parse_end(&call, payload))?);
            Ok(Reply::joined(&texts))
        }),
        Event::PostToolBatch => hook.in_run(|run| after_batch(hook, run)),
        Event::PreCompact => Ok(hook.compacting()?.map_or(Reply::Nothing, Reply::Plain)),
        // Its compaction ends as a subagent without a type.
        Event::SubagentStop if payload.agent_type.as_deref().is_none_or(str::is_empty) => Ok(Reply::Nothing),
        Event::Stop | Event::SubagentStop => hook.stop(),
        Event::StopFailure => {
            let cause = payload.last_assistant_message.clone().or_else(|| payload.error.clone());
            hook.cut_short(Interruption::ModelError(cause.unwrap_or_default()))
        }
        // The only sign of an Esc that came before the model's first word.
        Event::Notification if payload.notification_type.as_deref() == Some(IDLE_NOTICE) => {
            hook.cut_short(Interruption::ByPerson)
        }
        Event::SessionEnd => {
            let noted =
                if payload.reason.as_deref() == Some(clearing::CLEAR) { clearing::before(hook) } else { Ok(()) };
            hook.end_session().and_then(|reply| noted.map(|()| reply))
        }
        Event::PermissionRequest | Event::Notification | Event::Interrupt | Event::Unknown => Ok(Reply::Nothing),
    }
}

fn context(hook: &Hook<'_>) -> Result<Reply> {
    let Some(block) = hook.block()? else { return Ok(Reply::Nothing) };
    let block = if hook.is_in_subagent() { block } else { agent::with_section(&block, "In Claude Code", WAKING) };
    let part = if let Role::Part(part) = hook.process.role { part } else { 1 };
    Ok(Reply::context(agent::in_parts(&block, CONTEXT_ROOM, CONTEXT_PARTS).into_iter().nth(part.saturating_sub(1))))
}

/// A call that was turned down at a prompt has no other end.
fn after_batch(hook: &Hook<'_>, run: &mut LockedRun<'_>) -> Result<Reply> {
    let mut texts = Vec::new();
    for ended in &hook.payload.tool_calls {
        if !run.record.calls.contains_key(&ended.id) {
            continue;
        }
        texts.extend(plan_mode::turned_down(hook, run, ended)?);
        let call = hook.take_call(run, ended);
        texts.extend(hook.after_call(run, &call, &tool_use::not_run())?);
    }
    texts.extend(hook.in_session(run, agent::between_messages)?);
    Ok(Reply::joined(&texts))
}

/// Runs in the background from the start of a turn, in case that is cut short, and anew from its end.
fn wait_to_wake(hook: &Hook<'_>) -> Result<Reply> {
    // `claude -p` waits for this hook, and nobody is there to decide.
    if std::env::var("CLAUDE_CODE_ENTRYPOINT").is_ok_and(|entry| entry == "sdk-cli") || hook.is_in_subagent() {
        return Ok(Reply::Nothing);
    }
    let (project, session) = (hook.project, &hook.payload.session_id);
    let name = random_id();
    hook.in_run(|run| {
        run.record.waiter.clone_from(&name);
        Ok(())
    })?;
    let mut alarm = Alarm::default();
    loop {
        thread::sleep(PAUSE);
        let is_current = |record: &RunRecord| record.waiter == name && project.bridges().is_live(&record.id);
        let Some(record) = RunRecord::read(project, session).filter(is_current) else { return Ok(Reply::Nothing) };
        if alarm.is_due(project, &record)
            && let Ok(Some(text)) = hook.locked(Alarm::ring)
        {
            return Ok(Reply::Wake(text));
        }
    }
}
