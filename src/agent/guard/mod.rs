//! Which calls are refused. Each refusal names its reason and the way out.

pub mod gate;
pub mod hold;
pub mod hold_review;
mod protection;
pub mod wording;

use std::path::Path;

use crate::agent::calls::audit::Audit;
use crate::agent::guard::gate::{MAX_REFUSALS, Passage, ReadingGate};
use crate::agent::guard::hold::Hold;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::{Action, FileChange, FileEdit, Reach, ToolUse};
use crate::agent::view::in_folder;
use crate::error::Result;
use crate::model::task::checks::variable_narrowing_our_check;
use crate::project::{FOLDER, FileRole, Project, REVIEW_FLAG};

/// Why the call may not go ahead, if so.
pub fn refusal(request: &mut SessionRequest<'_>, call: &ToolUse) -> Result<Option<String>> {
    match &call.action {
        Action::Edit(edits) if !edits.is_empty() => refusal_of_edits(request, edits),
        Action::Read(read) if request.settings.protect_files => Ok(protection::against_reading(&read.path)),
        Action::Other(Reach::MovesSession) => {
            let Some(reason) = Hold::of(request).reason() else { return Ok(None) };
            Ok(Some(format!("the session cannot move while code edits are held, and {reason}")))
        }
        Action::Shell(command) => Ok(variable_narrowing_our_check(&command.text).map(|name| {
            format!("{name} could make a part of a check count as the whole. Run `meridian-tui check` without it")
        })),
        Action::Edit(_)
        | Action::Read(_)
        | Action::Search
        | Action::Meridian(_)
        | Action::Other(Reach::ChangesNothing | Reach::Delegates | Reach::Unknown) => Ok(None),
    }
}

/// Every place that a call's edits could land in.
#[derive(Default)]
struct Destinations<'a> {
    /// Each from the project's root.
    inside: Vec<(String, &'a FileChange)>,
    outside: Vec<&'a Path>,
}

impl<'a> Destinations<'a> {
    fn of(project: &Project, edits: &'a [FileEdit]) -> Self {
        let mut destinations = Self::default();
        for FileEdit { path, change } in edits {
            for absolute in std::iter::once(&path.resolved).chain(&path.unresolved) {
                match project.files().path_in_project(absolute) {
                    Some(relative) => destinations.inside.push((relative, change)),
                    None => destinations.outside.push(absolute),
                }
            }
        }
        destinations
    }

    fn has_code(&self) -> bool {
        self.inside.iter().any(|(path, _)| in_folder(path).is_none())
    }

    fn has_backlog(&self) -> bool {
        self.inside.iter().any(|(path, _)| in_folder(path).map(FileRole::of) == Some(FileRole::Backlog))
    }

    fn has_other_worktree(&self, project: &Project) -> bool {
        self.outside.iter().any(|path| project.files().is_in_other_worktree(path))
    }
}

fn refusal_of_edits(request: &mut SessionRequest<'_>, edits: &[FileEdit]) -> Result<Option<String>> {
    let project = &request.view.project;
    let destinations = Destinations::of(project, edits);
    if request.settings.protect_files {
        for (path, change) in &destinations.inside {
            if let Some(file) = in_folder(path)
                && let Some(reason) = protection::against_editing(project, file, change)
            {
                return Ok(Some(format!("{path} {reason}")));
            }
        }
        // A merge would bring them here.
        for FileEdit { path, change } in edits {
            if let Some(there) = project.files().other_worktree_path(&path.resolved)
                && let Some(file) = in_folder(&there)
                && let Some(reason) = protection::against_editing(project, file, change)
            {
                return Ok(Some(format!("{there} {reason}")));
            }
        }
    }

    let hold = Hold::of(request);
    // Finding the other worktrees costs more than finding the hold, so that comes last.
    if (destinations.has_code() || !destinations.outside.is_empty())
        && let Some(reason) = hold.reason()
        && (destinations.has_code() || destinations.has_other_worktree(project))
    {
        return Ok(Some(format!("code edits are held, because {reason}")));
    }
    // Closing the task there would end the hold. A broken backlog has to stay open to repair.
    if destinations.has_backlog()
        && request.view.tasks().damage().is_empty()
        && let Some(holding) = hold.holding_plan()
    {
        let id = holding.task.id;
        return Ok(Some(format!("while the plan of {id} holds edits, change tasks with task-manager only")));
    }
    refusal_at_gate(request)
}

fn refusal_at_gate(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    match ReadingGate::of(request).try_to_pass()? {
        Passage::Open => Ok(None),
        Passage::Refused { unread } => {
            let way = request.host.read_tool.map_or("cat".to_owned(), |tool| format!("the {tool} tool"));
            Ok(Some(format!(
                "edits wait until you have read these with {way}: {unread}. Read them, then repeat the edit. The user can lift this by deleting {FOLDER}/{REVIEW_FLAG}"
            )))
        }
        Passage::RefusedForTheLastTime { unread } => {
            let summary = format!("Lifted the review gate after {MAX_REFUSALS} refusals; unread: {unread}");
            Audit::of(request).event("gate.lifted", &summary);
            Ok(Some(format!(
                "you still have not read {unread}. After {MAX_REFUSALS} refusals the gate is lifted, and that is logged; repeat the edit"
            )))
        }
    }
}
