//! Everything that Meridian decides for a coding agent: context, tools, guardrails, records and reminders.
//!
//! It knows no host. A host makes a [`HostRun`], and for each of its events calls one of the functions that are
//! exported here inside [`HostRun::in_session`]. Typed values go in and come out, and every text that comes out is
//! ready for the model. Nothing has to stay in memory between two requests but what [`HostRun`] names.

mod calls;
mod context;
mod guard;
mod host;
mod host_run;
mod learning;
mod overview;
mod session;
#[cfg(test)]
mod tests;
mod text;
mod tool_use;
mod tools;
mod turns;
mod view;
pub mod worktrees;

pub use crate::agent::calls::background::after_background_command;
pub use crate::agent::calls::{after_call, before_call};
pub use crate::agent::context::block::{Block, current_block};
pub use crate::agent::context::summary::{open_tasks, task_facts};
pub use crate::agent::context::{Context, context};
pub use crate::agent::guard::gate::skip_required_reading;
pub use crate::agent::host::Host;
pub use crate::agent::host_run::HostRun;
pub use crate::agent::learning::survey::is_surveying;
pub use crate::agent::overview::{Glance, OtherSite, Overview, Progress, waiting, waiting_here};
pub use crate::agent::session::lineage::{Caller, tasks_of_session};
pub use crate::agent::session::presence::recipient;
pub use crate::agent::session::prompts::{HostPrompt, note_open_prompts};
pub use crate::agent::session::queue::{Interruption, queue_status};
pub use crate::agent::session::request::SessionRequest;
pub use crate::agent::session::rewind::Rewinds;
pub use crate::agent::session::state::agent_of;
pub use crate::agent::text::clipped;
pub use crate::agent::tool_use::{
    Action, AuditedArguments, CallEnd, FileChange, FileEdit, FileRead, Reach, ShellCommand, Target, ToolPath, ToolUse,
};
pub use crate::agent::tools::approval::{ApprovalAnswer, Choice, is_overtaken};
pub use crate::agent::tools::catalog::Tool;
pub use crate::agent::tools::reply::{ApprovalRequest, ToolReply};
pub use crate::agent::tools::{answer_approval, run_tool};
pub use crate::agent::turns::{compacting, end_session, end_turn, idle, prompt, wake};
