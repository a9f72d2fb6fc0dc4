//! Asking for a plan's approval with OpenCode's permission prompt, and handing over to `build` afterwards.

use crate::agent::{ApprovalAnswer, ApprovalRequest, Choice, Tool, ToolReply, clipped};
use crate::hosts::opencode::names::OPENCODE;
use crate::hosts::opencode::protocol::{Answer, Approval, Ask, ToolResult};

/// How the name of the permission begins.
const PREFIX: &str = "approve ";
const NAME_CHARS: usize = 100;

/// OpenCode 1's agent selector moves to `build` when a tool of this name completes.
pub fn names() -> Approval {
    Approval { tool: Tool::PlanExit.name(), prefix: PREFIX }
}

pub fn tool_result(reply: ToolReply) -> ToolResult {
    let empty = ToolResult::default();
    match reply {
        ToolReply::Done(text) => ToolResult { text: Some(text), ..empty },
        ToolReply::Refused(text) => ToolResult { text: Some(text), failed: Some(true), ..empty },
        ToolReply::Approved { text, hands_over } => {
            ToolResult { text: Some(text), handover: hands_over.then_some(OPENCODE.builder), ..empty }
        }
        ToolReply::Ask(request) => ToolResult { ask: Some(prompt_for(&request)), ..empty },
    }
}

pub fn parse_answer(Answer { prompted, approved, feedback }: Answer) -> ApprovalAnswer {
    let choice = if !prompted {
        Choice::NotAsked
    } else if approved {
        Choice::Approve
    } else {
        Choice::Reject
    };
    ApprovalAnswer { choice, feedback }
}

fn prompt_for(ApprovalRequest { task, title, is_amendment, plan, subtasks }: &ApprovalRequest) -> Ask {
    // OpenCode matches the name against patterns, in which these would be wildcards.
    let name = clipped(&format!("{task}: {title}"), NAME_CHARS).replace(['*', '?'], "");
    let subject = if *is_amendment { "Amended plan" } else { "Plan" };
    let mut show = format!("{subject} for {name}\n\n{plan}");
    if !subtasks.is_empty() {
        show = format!("{}\n\n## Subtasks\n\n{subtasks}\n", show.trim_end());
    }
    Ask { permission: format!("{PREFIX}{name}"), show }
}
