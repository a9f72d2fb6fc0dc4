//! Which edits are refused. Each refusal names its reason and the way out.

use super::{
    Turn,
    call::{Call, FileChange},
    clipped,
};
use crate::{
    error::Result,
    model::{
        plan::{Plan, PlanState, fingerprint},
        task::Task,
        text,
    },
    store::{AUDIT, CONFIG, FOLDER, MEMORY, MEMORY_ARCHIVE, STATE, folders::Folder, install::MANUAL},
};

const NOTE_CHARS: usize = 1000;

/// The path from `.meridian/`, for a path from the project's root that lies in it.
pub fn in_folder(path: &str) -> Option<&str> {
    let (first, rest) = path.split_once('/')?;
    first.eq_ignore_ascii_case(FOLDER).then_some(rest)
}

/// Why a file is not the agent's to edit. Some file systems ignore case, so this does too.
fn protection(file: &str) -> Option<&'static str> {
    match file.to_lowercase().as_str() {
        MEMORY | MEMORY_ARCHIVE => Some("holds the memories. Use memory_add, memory_update or memory_delete"),
        CONFIG => Some("holds the user's settings. Tell the user what you would change"),
        AUDIT | "metrics.jsonl" => {
            Some("is a record that only Meridian writes. Use contextContent in task-manager for notes")
        }
        guide if guide == MANUAL || guide.starts_with("code_guide") => {
            Some("is one of the user's guides. Tell the user what you would change")
        }
        log if log.ends_with("-approvals.jsonl") => Some("records a person's decisions. Call plan_exit to ask for one"),
        state if state.split('/').next() == Some(STATE) => Some("is Meridian's own state. Nothing in it needs editing"),
        _ => None,
    }
}

/// What to do about a plan that holds edits.
pub fn way_out(task: &Task, plan: &Plan) -> String {
    let id = &task.id;
    match plan.state() {
        PlanState::ChangesRequested => {
            let note = plan
                .in_force()
                .and_then(|record| record.note.as_deref())
                .map(|note| format!(" with the note \"{}\"", clipped(note, NOTE_CHARS)));
            format!(
                "the plan of {id} was sent back{}. Revise it and submit it again with task-manager (planContent)",
                note.unwrap_or_default()
            )
        }
        PlanState::Drifted => format!(
            "the plan of {id} no longer matches what was approved. Put it back with `meridian-tui plan revert {id}`, or call plan_exit to ask for approval of the new text"
        ),
        _ => format!(
            "the plan of {id} is waiting for approval. Call plan_exit to ask now, or end your turn and tell the user to approve it in the dashboard"
        ),
    }
}

impl Turn<'_> {
    /// The refusal, if the call may not go ahead.
    pub(super) fn before(&mut self, call: &Call) -> Result<Option<String>> {
        self.store().notice_changes(false)?;
        let refusal = self.refusal(call)?.map(|reason| format!("Meridian: {reason}."));
        self.begin(call, refusal.as_deref());
        Ok(refusal)
    }

    fn refusal(&mut self, call: &Call) -> Result<Option<String>> {
        let edits = call.edits();
        let inside = edits
            .iter()
            .filter_map(|edit| Some((self.store().project_path(&self.host.directory, &edit.path)?, &edit.change)));
        let inside: Vec<(String, &FileChange)> = inside.collect();
        for (path, change) in inside.iter().filter(|_| self.settings.protect_files) {
            if let Some(reason) = in_folder(path)
                .and_then(|file| protection(file).map(str::to_owned).or_else(|| self.frozen(file, change)))
            {
                return Ok(Some(format!("{path} {reason}")));
            }
        }
        let edits_code = inside.iter().any(|(path, _)| in_folder(path).is_none());
        if let Some((task, plan)) = (edits_code && self.settings.hold_edits).then(|| self.hold()).flatten() {
            return Ok(Some(format!("code edits are held, because {}", way_out(&task, &plan))));
        }
        if edits.is_empty() { Ok(None) } else { self.gate() }
    }

    /// Why this change to a plan is refused: the plan is frozen, and the change is more than a tick.
    fn frozen(&self, file: &str, change: &FileChange) -> Option<String> {
        let folder = Folder(file.rsplit_once('/')?.0.to_owned());
        let plan =
            folder.plan().eq_ignore_ascii_case(file).then(|| self.store().read_plan(&folder, &mut Vec::new()))?.ok()?;
        let approved = plan.last_approval().filter(|_| plan.state().is_frozen())?;
        let current = text::decode(&plan.text);
        let is_harmless =
            |new: &str| [&fingerprint(current.as_bytes()), &approved.sha256].contains(&&fingerprint(new.as_bytes()));
        let is_allowed = match change {
            FileChange::Write(new) => is_harmless(new),
            FileChange::Replace { old, new } if !old.is_empty() && current.contains(old) => {
                is_harmless(&current.replace(old, new))
            }
            FileChange::Replace { old, new } => {
                !old.is_empty() && fingerprint(old.as_bytes()) == fingerprint(new.as_bytes())
            }
            FileChange::Displace => false,
        };
        (!is_allowed).then(|| "is approved and frozen. You may tick its checkboxes; to change anything else, send the whole new plan to task-manager (planContent), which proposes it".to_owned())
    }
}
