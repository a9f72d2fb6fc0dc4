//! A host's undo and redo, which it reports once it has rewritten the files.
//!
//! They say nothing of the session's own work, so they neither bring it to life nor change its file.

use crate::agent::host_run::HostRun;
use crate::agent::session::lineage::MAX_ANCESTORS;
use crate::agent::session::state::Session;
use crate::agent::view::{ProjectView, find_task};
use crate::error::Result;
use crate::project::{Project, Undo, UndoWatch};

/// Watches the files for as long as a redo may write over them.
#[derive(Default)]
pub struct Rewinds {
    watch: UndoWatch,
}

impl Rewinds {
    /// For the undos that an earlier run left open.
    pub fn resume_watch(&mut self, run: &HostRun) -> Result<()> {
        run.host_undos().keep_watch(&mut self.watch)
    }

    pub fn undone(&mut self, run: &HostRun, session: &str, undo: &Undo) -> Result<()> {
        let project = run.project();
        let changed = run.host_undos().follow_undo(session, undo, |other| works_for(project, other, session));
        // The undo is open even if following it failed.
        run.host_undos().keep_watch(&mut self.watch)?;
        note_new_code(&run.view, session, &changed?)
    }

    pub fn redone(&mut self, run: &HostRun, session: &str) -> Result<()> {
        let project = run.project();
        if !run.host_undos().is_open(session) {
            return Ok(());
        }
        let changed = run.host_undos().follow_redo(session, |other| works_for(project, other, session))?;
        run.host_undos().keep_watch(&mut self.watch)?;
        project.dispatcher().nudge().ok();
        note_new_code(&run.view, session, &changed)
    }

    /// The person went on from the undo, so no redo can follow.
    pub fn undo_kept(&mut self, run: &HostRun, session: &str) -> Result<()> {
        let undos = run.host_undos();
        if !undos.is_open(session) {
            return Ok(());
        }
        undos.close(session)?;
        undos.keep_watch(&mut self.watch)
    }
}

/// Whether `session` is `root`, or was started from it.
fn works_for(project: &Project, session: &str, root: &str) -> bool {
    let mut id = session.to_owned();
    for _ in 0..MAX_ANCESTORS {
        if id == root {
            return true;
        }
        let Some(parent) = Session::read(project, &id).and_then(|session| session.parent) else { break };
        id = parent;
    }
    false
}

/// The code has just been replaced, which changes the task's work and outdates its checks.
fn note_new_code(view: &ProjectView, session: &str, changed: &[String]) -> Result<()> {
    let project = &view.project;
    let tasks = project.tasks();
    let active = Session::read(project, session).and_then(|session| session.task);
    let is_seen = match active.as_ref().and_then(|id| find_task(tasks.backlog(), id)) {
        Some(task) if project.task_records().work(task).is_some() => project.tracking().notice_rewind(&task.id).is_ok(),
        Some(_) | None => project.tracking().look().is_ok(),
    };
    if !is_seen {
        let ids = changed.iter().map(String::as_str).chain(active.as_deref());
        project
            .checks()
            .supersede(&ids.filter_map(|id| find_task(tasks.backlog(), id).cloned()).collect::<Vec<_>>())?;
    }
    view.forget();
    project.authorship().notice_persons_change()
}
