//! Claude Code's plan mode. Its prompt and the dashboard both ask, and the first answer decides.

use std::path::PathBuf;
use std::thread;

use serde_json::Value;

use crate::agent::{self, ApprovalAnswer, Choice, Decided, ToolReply};
use crate::error::Result;
use crate::hosts::hooks::run::{LockedRun, PlanPrompt, RunRecord};
use crate::hosts::hooks::waking::PAUSE;
use crate::hosts::hooks::{Call, Hook, Reply};
use crate::model::plan::{fingerprint, same_wording};
use crate::project::{Part, persons_text};

pub const TOOL: &str = "ExitPlanMode";
/// What the result of a rejected call has before the person's words.
const BEFORE_FEEDBACK: &str = "the user said:\n";
const DECIDED_ELSEWHERE: &str = "The user answered in Meridian's dashboard, and did not approve this plan.";

fn plan_in(value: &Value) -> Option<&str> {
    value["plan"].as_str().filter(|plan| !plan.trim().is_empty())
}

pub fn present(hook: &Hook<'_>, run: &mut LockedRun<'_>) -> Result<Reply> {
    let call = &hook.payload.call;
    let reply = hook.before_call(run)?;
    run.record.plan_prompt = None;
    let Some(plan) = plan_in(&call.input) else { return Ok(reply) };
    match hook.in_session(run, |request| agent::present_plan(request, TOOL, plan)) {
        Ok(true) => {
            let presented = fingerprint(plan.as_bytes());
            let file = call.input["planFilePath"].as_str().map(PathBuf::from);
            run.record.plan_prompt = Some(PlanPrompt { call: call.id.clone(), presented, file, was_raised: false });
            Ok(reply)
        }
        Ok(false) => Ok(reply),
        Err(error) => Ok(Reply::Warn(format!("Meridian could not save this plan as a task: {error}"))),
    }
}

/// The prompt is open meanwhile. If it is answered first, this is left running, and its reply is not used.
pub fn wait_for_dashboard(hook: &Hook<'_>) -> Result<Reply> {
    let (project, payload) = (hook.project, hook.payload);
    let raised = hook.in_run(|run| {
        let Some(prompt) = &mut run.record.plan_prompt else { return Ok(None) };
        prompt.was_raised = true;
        Ok(Some(prompt.call.clone()))
    })?;
    let Some(call) = raised else { return Ok(Reply::Nothing) };
    let is_open = |record: RunRecord| {
        record.plan_prompt.is_some_and(|prompt| prompt.call == call) && project.bridges().is_live(&record.id)
    };
    let mut seen = None;
    while RunRecord::read(project, &payload.session_id).is_some_and(is_open) {
        let stamp = Some(project.stamp(Part::DECISIONS));
        if std::mem::replace(&mut seen, stamp) != stamp {
            match hook.in_run(|run| run.in_root(|request| Ok(agent::decided_elsewhere(request))))? {
                Some(Decided::Approved(plan)) => return Ok(Reply::Allow(with_plan(&payload.call.input, plan))),
                Some(Decided::NotApproved) => return Ok(Reply::Deny(DECIDED_ELSEWHERE.to_owned())),
                None => {}
            }
        }
        thread::sleep(PAUSE);
    }
    Ok(Reply::Nothing)
}

/// A changed plan reaches the model as the person's edit.
fn with_plan(input: &Value, approved: String) -> Value {
    let mut input = input.clone();
    if plan_in(&input).is_some_and(|presented| !same_wording(presented.as_bytes(), approved.as_bytes())) {
        input["plan"] = approved.into();
    }
    input
}

/// For the call that succeeded. Gives what the agent is to hear.
pub fn accepted(hook: &Hook<'_>, run: &mut LockedRun<'_>) -> Result<Option<String>> {
    let Some(prompt) = run.record.plan_prompt.take() else { return Ok(None) };
    // A yes that clears the context gives the call no result.
    let in_file = || prompt.file.as_deref().map(persons_text).filter(|plan| !plan.trim().is_empty());
    let approved = plan_in(&hook.payload.call.response).map(str::to_owned).or_else(in_file);
    hook.in_session(run, |request| {
        // The person can edit it at the prompt, and their approval is of that text.
        if let Some(edited) = approved.filter(|plan| fingerprint(plan.as_bytes()) != prompt.presented)
            && agent::decided_elsewhere(request).is_none()
        {
            agent::present_plan(request, TOOL, &edited)?;
        }
        let choice = if prompt.was_raised { Choice::Approve } else { Choice::NotAsked };
        Ok(told(agent::answer_approval(request, ApprovalAnswer { choice, feedback: None })))
    })
}

/// For any call that has not run. Gives what the agent is to hear, if it is the plan's.
pub fn turned_down(hook: &Hook<'_>, run: &mut LockedRun<'_>, call: &Call) -> Result<Option<String>> {
    if run.record.plan_prompt.take_if(|prompt| prompt.call == call.id).is_none() {
        return Ok(None);
    }
    let feedback = call.response.as_str().and_then(|text| Some(text.split_once(BEFORE_FEEDBACK)?.1.to_owned()));
    hook.in_session(run, |request| {
        // That decision comes with the other news.
        let is_told_anyway = feedback.is_none() && agent::decided_elsewhere(request).is_some();
        let reply = agent::answer_approval(request, ApprovalAnswer { choice: Choice::Reject, feedback });
        Ok(if is_told_anyway { None } else { told(reply) })
    })
}

fn told(reply: ToolReply) -> Option<String> {
    match reply {
        ToolReply::Done(text) | ToolReply::Refused(text) | ToolReply::Approved { text, .. } => agent::message(&[text]),
        ToolReply::Ask(_) => None,
    }
}
