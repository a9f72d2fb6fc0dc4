//! The hooks of the original Meridian, which was made for Claude Code. They would gate and brief the same session.

use serde_json::Value;

use crate::project::ProjectRoot;

/// Its later versions are a plugin of this name.
pub const PLUGIN: &str = "meridian@markmdev";
const FOLDER: &str = ".claude/hooks/";
const SCRIPTS: [&str; 34] = [
    "action-counter",
    "block-plan-agent",
    "block-task-output",
    "claude-init",
    "clear-precompaction-flag",
    "code-reviewer-stop",
    "context-acknowledgment-gate",
    "context-injector",
    "docs-researcher-stop",
    "docs-researcher-tracker",
    "feature-writer-check",
    "injected-files-log",
    "meridian-path-guard",
    "periodic-reminder",
    "permission-auto-approver",
    "plan-approval-reminder",
    "plan-file-sync",
    "plan-mode-tracker",
    "plan-review",
    "plan-tracker",
    "post-compact-guard",
    "pre-compaction-sync",
    "pre-stop-update",
    "reset-token-warning",
    "reviewer-root-guard",
    "save-injected-files",
    "session-cleanup",
    "session-learner",
    "session-reload",
    "startup-prune-completed-tasks",
    "stop-checklist",
    "task-file-tracker",
    "token-limit-warning",
    "work-until-stop",
];

/// From the project's root.
pub fn script_in(command: &str) -> Option<String> {
    let (name, _) = command.split_once(FOLDER)?.1.split_once(".py")?;
    SCRIPTS.contains(&name).then(|| format!("{FOLDER}{name}.py"))
}

/// Such names could be anyone's, so they count only if one of the scripts mentions Meridian.
pub fn has_hooks(root: ProjectRoot<'_>, settings: &Value) -> bool {
    let groups =
        settings["hooks"].as_object().into_iter().flat_map(|events| events.values()).filter_map(Value::as_array);
    let handlers = groups.flatten().filter_map(|group| group["hooks"].as_array()).flatten();
    let mut scripts = handlers.filter_map(|handler| script_in(handler["command"].as_str()?));
    scripts.any(|script| root.text(&script).is_ok_and(|text| text.to_lowercase().contains("meridian")))
}
