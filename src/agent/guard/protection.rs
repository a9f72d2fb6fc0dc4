//! The files of `.meridian/` that are not an agent's to touch. Some file systems ignore case, so this does too.

use crate::agent::tool_use::{FileChange, ToolPath};
use crate::model::plan::{Plan, fingerprint, same_wording};
use crate::model::task::log;
use crate::model::text;
use crate::project::{FileRole, Folder, Project};

const PENDING_MEMORIES: &str = "memory-pending.jsonl";

pub fn against_reading(path: &ToolPath) -> Option<String> {
    if !path.written.to_lowercase().ends_with(PENDING_MEMORIES) {
        return None;
    }
    Some(format!("{PENDING_MEMORIES} holds memories that the user has not kept yet. Use memory-search"))
}

/// Why this change is refused, in words that follow the file's name.
pub fn against_editing(project: &Project, file: &str, change: &FileChange) -> Option<&'static str> {
    match FileRole::of(file) {
        FileRole::Memories => Some("holds the memories. Use memory_add, memory_update or memory_delete"),
        FileRole::Settings => Some("holds the user's settings. Tell the user what you would change"),
        FileRole::ActivityLog => {
            Some("is a record that only Meridian writes. Use contextContent in task-manager for notes")
        }
        FileRole::Guide => Some("is one of the user's guides. Tell the user what you would change"),
        FileRole::DecisionLog => Some("records a person's decisions. Submit a plan with task-manager to ask for one"),
        FileRole::ReviewLog => Some("records a person's reviews. Close the task with task-manager to ask for one"),
        FileRole::State => Some("is Meridian's own state. Nothing in it needs editing"),
        FileRole::Backlog => None,
        FileRole::Other => in_task_folder(project, file, change),
    }
}

fn in_task_folder(project: &Project, file: &str, change: &FileChange) -> Option<&'static str> {
    let (folder, _) = file.rsplit_once('/')?;
    let folder = Folder(folder.to_owned());
    if folder.log().eq_ignore_ascii_case(file) && erases_entries(&read_text(project, file)?, change) {
        return Some("is a log, and that would erase its entries. Add to it with task-manager (contextContent)");
    }
    if !folder.plan().eq_ignore_ascii_case(file) {
        return None;
    }
    let plan = project.files().plan(&folder).ok()?;
    if rewords_frozen_plan(&plan, change) {
        return Some(
            "is approved and frozen. You may tick its checkboxes; to change anything else, send the whole new plan to task-manager (planContent), which proposes it",
        );
    }
    if plan.state().holds_edits() && text_after(&read_text(project, file)?, change)?.trim().is_empty() {
        return Some(
            "waits for the user's decision. To change it, send the whole new plan to task-manager (planContent)",
        );
    }
    None
}

fn read_text(project: &Project, file: &str) -> Option<String> {
    Some(text::decode(&project.files().read(file).ok()??))
}

/// Nothing for a change that only adds.
fn text_after(current: &str, change: &FileChange) -> Option<String> {
    match change {
        FileChange::Write(new) => Some(new.replace("\r\n", "\n")),
        FileChange::Replace { old, .. } if old.trim().is_empty() => None,
        FileChange::Replace { old, new } => Some(current.replace(old.trim(), new)),
        FileChange::Displace => Some(String::new()),
    }
}

fn erases_entries(current: &str, change: &FileChange) -> bool {
    let Some(new) = text_after(current, change) else { return false };
    let entries = log::entries(current);
    match change {
        FileChange::Replace { .. } => log::entries(&new).len() < entries.len(),
        FileChange::Write(_) | FileChange::Displace => entries.iter().any(|entry| !new.contains(entry)),
    }
}

/// Whether the plan is frozen, and the change is more than a tick.
fn rewords_frozen_plan(plan: &Plan, change: &FileChange) -> bool {
    if !plan.state().is_frozen() {
        return false;
    }
    let Some(approved) = plan.last_approval() else { return false };
    let current = text::decode(&plan.text);
    let rewords = |new: &str| !same_wording(current.as_bytes(), new.as_bytes()) && !approved.is_about(new.as_bytes());
    match change {
        FileChange::Write(new) => rewords(new),
        FileChange::Replace { old, .. } if old.is_empty() => true,
        FileChange::Replace { old, new } if current.contains(old) => rewords(&current.replace(old, new)),
        FileChange::Replace { old, new } => fingerprint(old.as_bytes()) != fingerprint(new.as_bytes()),
        FileChange::Displace => true,
    }
}
