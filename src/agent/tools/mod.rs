//! The tools that an agent is given. `catalog` says what each is and takes, and this runs them.

pub mod approval;
mod arguments;
pub mod catalog;
mod change;
mod entry;
mod memory;
mod memory_search;
mod parameters;
pub mod plan_mode;
pub mod reply;
mod sloppy;
mod subtasks;
mod task;
mod task_list;
mod which_task;

use serde_json::Value;

use crate::agent::session::request::SessionRequest;
use crate::agent::tools::approval::ApprovalAnswer;
use crate::agent::tools::arguments::{parse, parse_with_mistakes};
use crate::agent::tools::catalog::Tool;
use crate::agent::tools::change::CallChange;
use crate::agent::tools::reply::ToolReply;
use crate::error::{Error, Result};

/// `arguments` are as the model sent them.
pub fn run_tool(request: &mut SessionRequest<'_>, name: &str, arguments: &Value) -> ToolReply {
    let Some(tool) = Tool::offered_in(request.host.id).find(|tool| tool.name() == name) else {
        return finished(Err(Error::new(format!("Meridian has no tool {name}"))));
    };
    let mut change = CallChange::default();
    let outcome = run(request, &mut change, tool, arguments);
    // The call's own audit line will tell of it, also if the tool failed afterwards.
    if let Some(report) = change.report {
        request.open_calls.note_change(&request.lineage.current.id, name, report);
    }
    finished(outcome)
}

/// Finishes the session's last [`ToolReply::Ask`].
pub fn answer_approval(request: &mut SessionRequest<'_>, answer: ApprovalAnswer) -> ToolReply {
    finished(approval::answer(request, answer))
}

fn finished(outcome: Result<ToolReply>) -> ToolReply {
    outcome.unwrap_or_else(|error| ToolReply::refusal(&error)).fit_for_the_model()
}

fn run(request: &mut SessionRequest<'_>, change: &mut CallChange, tool: Tool, sent: &Value) -> Result<ToolReply> {
    let mut ignored = String::new();
    let text = match tool {
        Tool::MemoryCurator => memory::record_decision(request, change, parse(sent)?)?,
        Tool::MemorySearch => memory_search::search(request, &parse(sent)?)?,
        Tool::MemoryAdd => memory::add(request, change, parse(sent)?)?,
        Tool::MemoryUpdate => memory::update(request, change, parse(sent)?)?,
        Tool::MemoryFeedback => memory::take_feedback(request, change, parse(sent)?)?,
        Tool::MemoryDelete => memory::archive(request, change, parse(sent)?)?,
        Tool::MemoryRead => memory_search::read(request, parse(sent)?)?,
        Tool::TaskManager => {
            let (arguments, mut mistakes) = parse_with_mistakes(sent)?;
            let text = task::write(request, change, &arguments, &mut mistakes)?;
            ignored = mistakes.notice();
            text
        }
        Tool::TaskDeleter => task::archive(request, change, parse(sent)?)?,
        Tool::TaskList => task_list::list(request, parse(sent)?)?,
        Tool::PlanExit => return approval::ask(request, parse(sent)?),
    };
    Ok(ToolReply::Done(text + &change.masking_notice() + &ignored))
}
