//! Reading a call of one of Codex's tools, and how it ended.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::agent::{Action, AuditedArguments, CallEnd, Reach, ShellCommand, Target, ToolUse};
use crate::hosts::hooks::{Call, Payload, transcript};
use crate::hosts::paths::PathBases;
use crate::hosts::{mcp, patch};

pub const SHELL_TOOL: &str = "Bash";
pub const PATCH_TOOL: &str = "apply_patch";
/// Nearly always a command's line is the last. It holds all that the command printed.
const TAIL_BYTES: [u64; 2] = [64 << 10, 8 << 20];

pub fn parse(call: &Call, directory: &Path) -> ToolUse {
    if let Some(tool_use) = mcp::own_tool_use(call) {
        return tool_use;
    }
    let command = call.input["command"].as_str().unwrap_or_default();
    let mut target = None;
    let mut kept_keys = vec!["path", "url"];
    let action = match call.tool.as_str() {
        SHELL_TOOL => {
            kept_keys.push("command");
            Action::Shell(ShellCommand {
                text: command.to_owned(),
                directory: directory.to_owned(),
                is_background: false,
            })
        }
        PATCH_TOOL => {
            let edits = patch::edits(command, &PathBases { directory, home: None });
            target = edits.first().map(|edit| Target::File(edit.path.clone()));
            Action::Edit(edits)
        }
        "update_plan" | "view_image" | "request_user_input" | "tool_search" | "web_search" => {
            Action::Other(Reach::ChangesNothing)
        }
        tool if tool.ends_with("_agent") || tool.starts_with("collaboration") => Action::Other(Reach::Delegates),
        _ => Action::Other(Reach::Unknown),
    };
    let mut values = call.input.clone();
    // A patch is not kept, so its file says what the call acted on.
    if let Some(Target::File(path)) = &target {
        values = serde_json::json!({"path": path.written});
    }
    let arguments = AuditedArguments { values, kept_keys };
    ToolUse { id: call.id.clone(), name: call.tool.clone(), action, target, arguments, is_nested: false }
}

/// Only the transcript has a command's exit code, and the folder that it ran in, which this sets.
pub fn parse_end(call: &mut ToolUse, payload: &Payload) -> CallEnd {
    let Action::Shell(command) = &mut call.action else {
        let error = (payload.call.response["isError"] == true).then(|| "the tool failed".to_owned());
        return CallEnd { error, ..CallEnd::default() };
    };
    let item = payload.transcript_path.as_deref().and_then(|path| execution(path, &call.id)).unwrap_or_default();
    if let Some(directory) = item["cwd"].as_str() {
        command.directory = folder(directory);
    }
    let exit_code = item["exit_code"].as_i64();
    let output = payload.call.response.as_str().map(str::to_owned);
    CallEnd { exit_code, is_unknown: exit_code.is_none(), output, ..CallEnd::default() }
}

fn execution(path: &Path, id: &str) -> Option<Value> {
    let lines = TAIL_BYTES.into_iter().flat_map(|bytes| transcript::last_lines(path, bytes, id));
    let mut items = lines.filter_map(|mut line| Some(line.pointer_mut("/payload/item")?.take()));
    items.find(|item| item["type"] == "CommandExecution" && item["id"] == id)
}

fn folder(address: &str) -> PathBuf {
    match address.strip_prefix("file://") {
        Some(path) => percent_decode_str(path).decode_utf8_lossy().into_owned().into(),
        None => address.into(),
    }
}
