//! Reading a call of one of Claude Code's tools, and how it ended.

use std::path::Path;

use serde_json::Value;

use crate::agent::{
    Action, AuditedArguments, CallEnd, FileChange, FileEdit, FileRead, Reach, ShellCommand, Target, ToolPath, ToolUse,
};
use crate::hosts::claude_code::{ClaudeCodeSetup, plan_mode};
use crate::hosts::hooks::{Call, Payload};
use crate::hosts::mcp;
use crate::hosts::paths::PathBases;
use crate::project::HostSetup;

pub const EDIT_TOOLS: [&str; 4] = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
pub const SHELL_TOOLS: [&str; 2] = ["Bash", "PowerShell"];
const PATH_KEYS: [&str; 3] = ["file_path", "notebook_path", "path"];
const BEFORE_EXIT_CODE: &str = "Exit code ";

pub fn parse(call: &Call, directory: &Path) -> ToolUse {
    if let Some(tool_use) = mcp::own_tool_use(call) {
        return tool_use;
    }
    let home = std::env::home_dir();
    let bases = PathBases { directory, home: home.as_deref() };
    let path = PATH_KEYS.iter().find_map(|key| call.input[key].as_str()).map(|path| bases.resolve(path));
    let further: &[&str] = match call.tool.as_str() {
        tool if SHELL_TOOLS.contains(&tool) => &["command", "description"],
        "Grep" | "Glob" => &["pattern", "glob"],
        "WebSearch" => &["query"],
        "Agent" | "Skill" => &["subagent_type", "skill"],
        _ => &[],
    };
    ToolUse {
        id: call.id.clone(),
        name: call.tool.clone(),
        action: action(&call.tool, &call.input, path.clone(), directory),
        target: call.input["url"].as_str().map(|url| Target::Address(url.to_owned())).or(path.map(Target::File)),
        arguments: AuditedArguments {
            values: call.input.clone(),
            kept_keys: [&PATH_KEYS, &["url"][..], further].concat(),
        },
        is_nested: false,
    }
}

fn action(tool: &str, input: &Value, path: Option<ToolPath>, directory: &Path) -> Action {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let replacement =
        |edit: &Value| FileChange::Replace { old: text(&edit["old_string"]), new: text(&edit["new_string"]) };
    match (tool, path) {
        (_, _) if SHELL_TOOLS.contains(&tool) => Action::Shell(ShellCommand {
            text: text(&input["command"]),
            directory: directory.to_owned(),
            is_background: input["run_in_background"] == true,
        }),
        ("Write" | "Edit", Some(path)) if is_its_own_plan(&path) => Action::Other(Reach::ChangesNothing),
        ("Read", Some(path)) => {
            let is_from_top = input["offset"].as_u64().is_none_or(|offset| offset <= 1);
            Action::Read(FileRead { path, is_from_top, max_lines: input["limit"].as_u64() })
        }
        ("Write", Some(path)) => {
            Action::Edit(vec![FileEdit { path, change: FileChange::Write(text(&input["content"])) }])
        }
        ("Edit" | "NotebookEdit", Some(path)) => Action::Edit(vec![FileEdit { path, change: replacement(input) }]),
        ("MultiEdit", Some(path)) => {
            let edits = input["edits"].as_array().into_iter().flatten();
            Action::Edit(edits.map(|edit| FileEdit { path: path.clone(), change: replacement(edit) }).collect())
        }
        ("Grep" | "Glob" | "LSP", _) => Action::Search,
        (
            "WebFetch"
            | "WebSearch"
            | "AskUserQuestion"
            | "Skill"
            | "ToolSearch"
            | "TodoWrite"
            | "TaskCreate"
            | "TaskUpdate"
            | "TaskList"
            | "TaskGet"
            | "TaskOutput"
            | "EnterPlanMode"
            | plan_mode::TOOL,
            _,
        ) => Action::Other(Reach::ChangesNothing),
        ("Agent" | "Task", _) => Action::Other(Reach::Delegates),
        ("EnterWorktree", _) => Action::Other(Reach::MovesSession),
        _ => Action::Other(Reach::Unknown),
    }
}

/// In plan mode it drafts the plan in the person's own folder.
fn is_its_own_plan(path: &ToolPath) -> bool {
    ClaudeCodeSetup.persons_folder().is_some_and(|folder| path.resolved.parent() == Some(&folder.join("plans")))
        && !path.resolved.is_symlink()
}

pub fn parse_end(call: &ToolUse, payload: &Payload) -> CallEnd {
    let is_command = matches!(call.action, Action::Shell(_));
    if let Some(error) = &payload.error {
        // The further lines are what the command printed.
        let cause = error.lines().next().unwrap_or_default();
        return match cause.strip_prefix(BEFORE_EXIT_CODE).and_then(|code| code.trim().parse().ok()) {
            Some(code) if is_command => CallEnd { exit_code: Some(code), ..CallEnd::default() },
            Some(_) | None => CallEnd { error: Some(cause.to_owned()), ..CallEnd::default() },
        };
    }
    if !is_command {
        return CallEnd::default();
    }
    let response = &payload.call.response;
    let end = CallEnd { output: response["stdout"].as_str().map(str::to_owned), ..CallEnd::default() };
    if response["backgroundTaskId"].is_string() {
        CallEnd { is_running: true, ..end }
    } else if response["interrupted"] == true {
        end
    } else if response["exitMeaning"].is_string() {
        // It takes some codes of grep, diff and others for no failure, and does not say which it was.
        CallEnd { is_unknown: true, ..end }
    } else {
        CallEnd { exit_code: Some(0), ..end }
    }
}

pub fn not_run() -> CallEnd {
    CallEnd { error: Some("it was not allowed to run".to_owned()), ..CallEnd::default() }
}
