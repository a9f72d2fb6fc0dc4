//! Meridian's tools for any MCP client, over standard input and output.

mod calls;
mod server;

use serde_json::Value;

use crate::agent::{Action, AuditedArguments, Tool, ToolUse};
use crate::hosts::hooks::Call;
pub use crate::hosts::mcp::calls::Calls;
pub use crate::hosts::mcp::server::serve;

/// Its name in the hosts' settings.
pub(super) const SERVER: &str = "meridian";

/// For a hook's call of one of this server's tools. Codex writes `_` for `-`.
pub(super) fn own_tool_use(call: &Call) -> Option<ToolUse> {
    let name = call.tool.strip_prefix("mcp__")?.strip_prefix(SERVER)?.strip_prefix("__")?.replace('-', "_");
    let tool = if name == calls::CONTEXT_TOOL {
        // Hooks treat all of them alike.
        Tool::MemoryRead
    } else {
        Tool::ALL.iter().copied().find(|tool| tool.name().replace('-', "_") == name)?
    };
    Some(tool_use(tool, &call.id, call.input.clone()))
}

fn tool_use(tool: Tool, id: &str, arguments: Value) -> ToolUse {
    ToolUse {
        id: id.to_owned(),
        name: tool.name().to_owned(),
        action: Action::Meridian(tool),
        target: None,
        arguments: AuditedArguments { values: arguments, kept_keys: tool.audited_arguments().to_vec() },
        is_nested: false,
    }
}
