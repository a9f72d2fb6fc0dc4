//! Everything that Meridian decides for a coding agent: context, tools, guardrails, records and reminders.
//!
//! It knows no host. A host makes a [`HostRun`], and for each of its events calls one of the functions that are
//! exported here inside [`HostRun::in_session`]. Typed values go in and come out, and every text that comes out is
//! ready for the model. Nothing has to stay in memory between two requests but what [`HostRun`] names.

mod calls;
mod context;
mod detached;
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
pub use crate::agent::calls::open::OpenCalls;
pub use crate::agent::calls::{after_call, before_call};
pub use crate::agent::context::block::{Block, current_block};
pub use crate::agent::context::parts::{in_parts, with_section};
pub use crate::agent::context::summary::{open_tasks, task_facts};
pub use crate::agent::context::{Context, context, fresh_context, lasting_context, note_new_message};
pub use crate::agent::detached::detached;
pub use crate::agent::guard::gate::skip_required_reading;
pub use crate::agent::host::Host;
pub use crate::agent::host_run::HostRun;
pub use crate::agent::learning::survey::is_surveying;
pub use crate::agent::overview::{Glance, OtherSite, Overview, Progress, waiting, waiting_here};
pub use crate::agent::session::lineage::{Caller, last_known_hold, tasks_of_session};
pub use crate::agent::session::presence::note_shown;
pub use crate::agent::session::presence::recipient;
pub use crate::agent::session::prompts::{HostPrompt, note_open_prompts};
pub use crate::agent::session::queue::{Interruption, queue_status};
pub use crate::agent::session::request::SessionRequest;
pub use crate::agent::session::rewind::Rewinds;
pub use crate::agent::session::state::agent_of;
pub use crate::agent::text::{clipped, is_meridians, message};
pub use crate::agent::tool_use::{
    Action, AuditedArguments, CallEnd, FileChange, FileEdit, FileRead, Reach, ShellCommand, Target, ToolPath, ToolUse,
};
pub use crate::agent::tools::approval::{ApprovalAnswer, Choice, is_overtaken};
pub use crate::agent::tools::catalog::Tool;
pub use crate::agent::tools::plan_mode::{Decided, decided_elsewhere, present_plan};
pub use crate::agent::tools::reply::{ApprovalRequest, ToolReply};
pub use crate::agent::tools::{answer_approval, run_tool};
pub use crate::agent::turns::{between_messages, compacting, end_session, end_turn, idle, prompt, wake, waking_stamp};
