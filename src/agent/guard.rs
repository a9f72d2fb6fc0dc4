//! Which edits are refused. Each refusal names its reason and the way out.

use crate::agent::Turn;
use crate::agent::call::{Call, FileChange, without_dots};
use crate::agent::unheard_decisions::remarks;
use crate::error::Result;
use crate::model::plan::{Plan, PlanState, fingerprint, same_wording};
use crate::model::task::{Task, log};
use crate::model::text;
use crate::store::activity::audit_log::AUDIT_ARCHIVE;
use crate::store::backlog::folders::Folder;
use crate::store::setup::install::MANUAL;
use crate::store::{AUDIT, BACKLOG, CONFIG, FOLDER, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, METRICS, STATE};

/// The path from `.meridian/`, for a path from the project's root that lies in it.
pub fn in_folder(path: &str) -> Option<&str> {
    let (first, rest) = path.split_once('/')?;
    first.eq_ignore_ascii_case(FOLDER).then_some(rest)
}

/// Why a file is not the agent's to edit. Some file systems ignore case, so this does too.
fn protection(file: &str) -> Option<&'static str> {
    match file.to_lowercase().as_str() {
        MEMORY | MEMORY_ARCHIVE | MEMORY_PENDING => {
            Some("holds the memories. Use memory_add, memory_update or memory_delete")
        }
        CONFIG => Some("holds the user's settings. Tell the user what you would change"),
        record if [AUDIT, METRICS].contains(&record) || record.starts_with(AUDIT_ARCHIVE) => {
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

/// How the news of a plan that waits begins.
pub fn standstill(is_held: bool) -> &'static str {
    if is_held { "Code edits are held" } else { "Do not work on it yet" }
}

/// What to do about a plan that holds edits.
pub fn way_out(task: &Task, plan: &Plan) -> String {
    let id = &task.id;
    if let Some(fault) = plan.unreadable() {
        return format!(
            "the decision log of {id} cannot be read ({fault}). Tell the user, who can mend it or decide on the plan again"
        );
    }
    match plan.state() {
        PlanState::ChangesRequested => {
            let remarks = plan.in_force().map(|record| remarks(id, record)).unwrap_or_default();
            format!(
                "the plan of {id} was sent back{remarks}Revise it and submit it again with task-manager (planContent)"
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
        if refusal.is_none() && self.may_change_records(call) {
            // What has changed up to here is not this call's doing.
            self.review_other_holds()?;
            let key = self.key_of(call);
            self.root().work.open_calls.insert(key);
        }
        self.begin(call, refusal.as_deref());
        Ok(refusal)
    }

    fn refusal(&mut self, call: &Call) -> Result<Option<String>> {
        let read = call.path().filter(|path| call.tool == "read" && path.to_lowercase().ends_with(MEMORY_PENDING));
        if read.is_some() && self.settings.protect_files {
            return Ok(Some(format!(
                "{MEMORY_PENDING} holds memories that the user has not kept yet. Use memory-search"
            )));
        }
        let edits = call.edits();
        let mut inside: Vec<(String, &FileChange)> = Vec::new();
        let mut outside = Vec::new();
        for edit in &edits {
            // After a link, `..` leads to one place for OpenCode and to another for the system, which may get it as written.
            let written = self.host_path(&edit.path);
            let mut readings = vec![without_dots(&written), written];
            readings.dedup();
            for path in readings {
                match self.store().path_in_project(&path) {
                    Some(path) => inside.push((path, &edit.change)),
                    None => outside.push(path),
                }
            }
        }
        for (path, change) in inside.iter().filter(|_| self.settings.protect_files) {
            if let Some(reason) = in_folder(path).and_then(|file| {
                protection(file)
                    .map(str::to_owned)
                    .or_else(|| self.frozen(file, change))
                    .or_else(|| self.erased(file, change))
            }) {
                return Ok(Some(format!("{path} {reason}")));
            }
        }
        let edits_code = inside.iter().any(|(path, _)| in_folder(path).is_none());
        if (edits_code || !outside.is_empty() || call.moves_session())
            && let Some(reason) = self.hold_reason()
        {
            if call.moves_session() {
                return Ok(Some(format!("the session cannot move while code edits are held, and {reason}")));
            }
            if edits_code || outside.iter().any(|path| self.store().is_in_other_worktree(path)) {
                return Ok(Some(format!("code edits are held, because {reason}")));
            }
        }
        let edits_backlog =
            inside.iter().any(|(path, _)| in_folder(path).is_some_and(|file| file.eq_ignore_ascii_case(BACKLOG)));
        // Closing the task there would end the hold. A broken backlog has to stay open to repair.
        if edits_backlog
            && self.tasks().damage().is_empty()
            && let Some((task, _)) = self.hold()
        {
            return Ok(Some(format!("while the plan of {} holds edits, change tasks with task-manager only", task.id)));
        }
        if edits.is_empty() { Ok(None) } else { self.gate() }
    }

    /// Why this change is refused: it would wipe a log, or a plan that waits for a person.
    fn erased(&self, file: &str, change: &FileChange) -> Option<String> {
        let folder = Folder(file.rsplit_once('/')?.0.to_owned());
        let (is_log, is_plan) = (folder.log().eq_ignore_ascii_case(file), folder.plan().eq_ignore_ascii_case(file));
        let current = text::decode(&(is_log || is_plan).then(|| self.store().read(file))?.ok()??);
        let new = match change {
            FileChange::Write(new) => new.replace("\r\n", "\n"),
            FileChange::Replace { old, new } if !old.trim().is_empty() => current.replace(old.trim(), new),
            FileChange::Replace { .. } => return None,
            FileChange::Displace => String::new(),
        };
        if is_log {
            let entries = log::entries(&current);
            let is_kept = match change {
                FileChange::Replace { .. } => log::entries(&new).len() >= entries.len(),
                _ => entries.iter().all(|entry| new.contains(entry)),
            };
            return (!is_kept).then(|| {
                "is a log, and that would erase its entries. Add to it with task-manager (contextContent)".to_owned()
            });
        }
        let holds = self.store().read_plan(&folder, &mut Vec::new()).ok()?.state().holds_edits();
        (holds && new.trim().is_empty()).then(|| {
            "waits for the user's decision. To change it, send the whole new plan to task-manager (planContent)"
                .to_owned()
        })
    }

    /// Why this change to a plan is refused: the plan is frozen, and the change is more than a tick.
    fn frozen(&self, file: &str, change: &FileChange) -> Option<String> {
        let folder = Folder(file.rsplit_once('/')?.0.to_owned());
        let plan =
            folder.plan().eq_ignore_ascii_case(file).then(|| self.store().read_plan(&folder, &mut Vec::new()))?.ok()?;
        let approved = plan.last_approval().filter(|_| plan.state().is_frozen())?;
        let current = text::decode(&plan.text);
        let is_harmless =
            |new: &str| same_wording(current.as_bytes(), new.as_bytes()) || approved.is_about(new.as_bytes());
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
