//! Reading a call of one of OpenCode's tools, whichever version made it.

use serde_json::Value;

use crate::agent::{
    Action, AuditedArguments, CallEnd, FileChange, FileEdit, FileRead, Reach, ShellCommand, Target, Tool, ToolPath,
    ToolUse,
};
use crate::hosts::opencode::names::SHELL_TOOLS;
use crate::hosts::opencode::protocol::{Call, Outcome};
use crate::hosts::patch;
use crate::hosts::paths::PathBases;

/// Each version of OpenCode reads one of these, and a call may hold both.
const PATH_KEYS: [&str; 2] = ["filePath", "path"];
/// These say what a call acted on, in any tool.
const PLACE_KEYS: [&str; 8] = ["filePath", "file_path", "path", "workdir", "directory", "url", "id", "taskId"];

pub fn parse(call: Call, bases: &PathBases<'_>) -> ToolUse {
    let Call { call: id, tool, args, nested } = call;
    let path = PATH_KEYS.iter().find_map(|key| args[key].as_str()).map(|path| bases.resolve(path));
    let action = action(&tool, &args, path.as_ref(), bases);
    let target = if let Some(url) = args["url"].as_str() {
        Some(Target::Address(url.to_owned()))
    } else if let Action::Edit(edits) = &action
        && let Some(first) = edits.first()
    {
        Some(Target::File(first.path.clone()))
    } else {
        path.map(Target::File)
    };
    let arguments = AuditedArguments { kept_keys: kept_keys(&tool, &action), values: args };
    ToolUse { id, name: tool, action, target, arguments, is_nested: nested }
}

pub fn parse_end(call: &ToolUse, Outcome { error, exit, running }: Outcome) -> CallEnd {
    // A plugin that `init` has yet to upgrade sends no `running`.
    let was_asked_for = matches!(&call.action, Action::Shell(command) if command.is_background);
    let is_running = running || (was_asked_for && error.is_none() && exit.is_none());
    CallEnd { error, exit_code: exit, is_running, ..CallEnd::default() }
}

fn action(tool: &str, args: &Value, path: Option<&ToolPath>, bases: &PathBases<'_>) -> Action {
    if let Some(tool) = Tool::named(tool) {
        return Action::Meridian(tool);
    }
    if SHELL_TOOLS.contains(&tool)
        && let Some(command) = args["command"].as_str()
    {
        return Action::Shell(ShellCommand {
            text: command.to_owned(),
            directory: bases.resolve(args["workdir"].as_str().unwrap_or(".")).resolved,
            is_background: args["background"] == true,
        });
    }
    if tool == "read"
        && let Some(path) = path
    {
        let is_from_top = args["offset"].as_u64().is_none_or(|offset| offset <= 1);
        return Action::Read(FileRead { path: path.clone(), is_from_top, max_lines: args["limit"].as_u64() });
    }
    let text = |key: &str| args[key].as_str().unwrap_or_default();
    match tool {
        "write" => edit_of_named_file(args, &FileChange::Write(text("content").to_owned()), bases),
        "edit" => {
            let change = FileChange::Replace { old: text("oldString").to_owned(), new: text("newString").to_owned() };
            edit_of_named_file(args, &change, bases)
        }
        "patch" | "apply_patch" => Action::Edit(patch::edits(text("patchText"), bases)),
        "read" | "grep" | "glob" => Action::Search,
        "webfetch" | "websearch" | "question" | "skill" | "todowrite" | "todoread" => {
            Action::Other(Reach::ChangesNothing)
        }
        "task" | "subagent" => Action::Other(Reach::Delegates),
        "opencode_session_move" => Action::Other(Reach::MovesSession),
        _ => Action::Other(Reach::Unknown),
    }
}

fn edit_of_named_file(args: &Value, change: &FileChange, bases: &PathBases<'_>) -> Action {
    let mut paths: Vec<&str> = PATH_KEYS.iter().filter_map(|key| args[key].as_str()).collect();
    paths.retain(|path| !path.is_empty());
    paths.dedup();
    Action::Edit(paths.iter().map(|path| FileEdit { path: bases.resolve(path), change: change.clone() }).collect())
}

fn kept_keys(tool: &str, action: &Action) -> Vec<&'static str> {
    let further: &[&str] = if let Action::Meridian(tool) = action {
        tool.audited_arguments()
    } else if SHELL_TOOLS.contains(&tool) {
        &["command", "description"]
    } else {
        match tool {
            "grep" | "glob" => &["pattern", "include"],
            "websearch" => &["query"],
            "skill" | "task" | "subagent" => &["name", "agent", "subagent_type"],
            _ => &[],
        }
    };
    [&PLACE_KEYS, further].concat()
}
