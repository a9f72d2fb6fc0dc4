//! `/clear`, and the answer at the plan's prompt that clears the context. Both end one session and start another.

use std::time::{Duration, SystemTime};

use crate::agent::{self, Caller};
use crate::error::Result;
use crate::hosts::claude_code::plan_mode;
use crate::hosts::hooks::Hook;
use crate::hosts::hooks::run::{Cleared, RunRecord};
use crate::project::SessionFile;

/// The reason of the one's end, and the source of the other's start.
pub const CLEAR: &str = "clear";
const LONGEST_GAP: Duration = Duration::from_secs(60);

pub fn before(hook: &Hook<'_>) -> Result<()> {
    hook.locked(|run| {
        // Nothing can be typed while the prompt is open, so this is its answer.
        let is_answer = run.record.plan_prompt.as_ref().is_some_and(|prompt| prompt.was_raised)
            && run.record.turn_id == hook.payload.turn_id;
        if is_answer {
            plan_mode::accepted(hook, run)?;
            run.end_turn(None)?;
        }
        let passes_on = is_answer || agent::last_known_hold(hook.project, &hook.caller()).is_some();
        run.record.cleared = Some(Cleared { at: SystemTime::now(), host_id: hook.process.host_id, passes_on });
        Ok(())
    })
}

/// The new session gets the task whose plan holds the old one, or was just approved in it.
pub fn after(hook: &Hook<'_>) -> Result<()> {
    let recent: Vec<RunRecord> =
        hook.project.sessions().written_since(SessionFile::Run, SystemTime::now() - LONGEST_GAP);
    let cleared = recent.into_iter().filter_map(|record| Some((record.session, record.cleared?)));
    let in_this_process = cleared.filter(|(_, cleared)| cleared.host_id == hook.process.host_id);
    let Some((earlier, Cleared { passes_on: true, .. })) = in_this_process.max_by_key(|(_, cleared)| cleared.at) else {
        return Ok(());
    };
    let builder = Some(hook.host.words().builder.to_owned());
    let caller = Caller { forked_from: vec![earlier], agent: builder, ..hook.caller() };
    hook.in_run(|run| run.host_run.in_session(caller, |_| Ok(())))
}
