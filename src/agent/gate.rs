//! The review gate: after a start or a compaction, edits wait until the required files have been read.

use crate::agent::Turn;
use crate::agent::call::Call;
use crate::agent::session::Gate;
use crate::error::Result;
use crate::model::plan;
use crate::model::task::Task;
use crate::store::backlog::folders::Folder;
use crate::store::local::sessions::REVIEW_FLAG;
use crate::store::{FOLDER, Store};

const MAX_REFUSALS: usize = 3;
const ENOUGH_LINES: u64 = 100;

/// A task's brief, plan and log, from the project's root.
pub fn task_documents(task: &Task) -> Vec<String> {
    Folder::of(task)
        .into_iter()
        .flat_map(|folder| [folder.brief(), folder.plan(), folder.log()])
        .map(|file| format!("{FOLDER}/{file}"))
        .collect()
}

/// What has to be read before the first edit.
pub fn required_reading(store: &Store, task: Option<&Task>) -> Vec<String> {
    let has_text = |path: &String| {
        crate::agent::guard::in_folder(path)
            .is_some_and(|file| !plan::is_blank(&store.read_or_empty(file).unwrap_or_default()))
    };
    let mut files = store.relevant_docs().files;
    let own: Vec<String> =
        task.into_iter().flat_map(task_documents).filter(|path| has_text(path) && !files.contains(path)).collect();
    files.extend(own);
    files
}

impl Turn<'_> {
    fn is_gated(&self) -> bool {
        self.settings.review_gate && !self.is_child() && !self.session.gate.is_open
    }

    pub(super) fn unread(&mut self) -> Vec<String> {
        if !self.is_gated() {
            return Vec::new();
        }
        let task = self.active_task();
        let mut files = required_reading(self.store(), task.as_ref());
        files.retain(|file| !self.session.gate.read.contains(file));
        files
    }

    pub(super) fn close_gate(&mut self) -> Result<()> {
        self.session.gate = Gate::default();
        self.update_review_flag()
    }

    /// Keeps the flag file in step with what is unread, and notices a person deleting it.
    pub(super) fn update_review_flag(&mut self) -> Result<()> {
        let is_listed = self.store().sessions_awaiting_review().contains(&self.id);
        self.session.gate.is_open |= self.session.gate.is_flagged && !is_listed;
        self.session.gate.is_flagged = !self.unread().is_empty();
        if self.session.gate.is_flagged == is_listed { Ok(()) } else { self.store().flag_review(&self.id, !is_listed) }
    }

    /// A glance at the first lines is not reading.
    pub(super) fn file_read_by(&self, call: &Call) -> Option<String> {
        if !self.is_gated() {
            return None;
        }
        let path = self.project_path(call.read()?)?;
        let is_enough =
            |limit: u64| limit >= ENOUGH_LINES || self.store().count_lines(&path).is_some_and(|lines| lines <= limit);
        call.args["limit"].as_u64().is_none_or(is_enough).then_some(path)
    }

    pub(super) fn has_read(&mut self, paths: impl IntoIterator<Item = String>) -> Result<()> {
        if !self.is_gated() {
            return Ok(());
        }
        self.session.gate.read.extend(paths);
        if self.session.gate.is_flagged { self.update_review_flag() } else { Ok(()) }
    }

    /// The reason to refuse an edit, if the gate is still shut.
    pub(super) fn gate(&mut self) -> Result<Option<String>> {
        if !self.is_gated() {
            return Ok(None);
        }
        self.update_review_flag()?;
        let unread = self.unread().join(", ");
        if unread.is_empty() {
            self.session.gate = Gate { is_open: true, ..Gate::default() };
            return Ok(None);
        }
        self.session.gate.refusals +=
            usize::from(!std::mem::replace(&mut self.session.gate.has_refused_this_message, true));
        if self.session.gate.refusals < MAX_REFUSALS {
            return Ok(Some(format!(
                "edits wait until you have read these with the read tool: {unread}. Read them, then repeat the edit. The user can lift this by deleting {FOLDER}/{REVIEW_FLAG}"
            )));
        }
        self.session.gate.is_open = true;
        self.update_review_flag()?;
        self.audit_event(
            "gate.lifted",
            &format!("Lifted the review gate after {MAX_REFUSALS} refusals; unread: {unread}"),
        );
        Ok(Some(format!(
            "you still have not read {unread}. After {MAX_REFUSALS} refusals the gate is lifted, and that is logged; repeat the edit"
        )))
    }
}
