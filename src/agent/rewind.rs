//! OpenCode's `/undo` and `/redo`, which the plugin reports once OpenCode has rewritten the files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::DateTime;
use serde::Deserialize;

use crate::agent::call::Call;
use crate::agent::guard::in_folder;
use crate::agent::session::{MAX_ANCESTORS, Session};
use crate::agent::{Host, Turn};
use crate::error::{Error, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::plan::fingerprint;
use crate::project::FOLDER;
use crate::project::rewind::Undo;
use crate::store::STATE;
use crate::store::backlog::folders::Folder;
use crate::store::fs::watch::Watcher;
use crate::store::git::snapshots::Snapshot;

/// A call whose end is never reported must not keep its files for ever.
const MAX_OPEN_EDITS: usize = 32;

/// A file of `.meridian/` that a running call may be editing.
pub struct OpenEdit {
    session: String,
    call: String,
    file: String,
    before: Option<Vec<u8>>,
}

#[derive(Deserialize)]
pub struct UndoReport {
    /// The git repositories in which OpenCode may keep its snapshots of `work_tree`.
    repositories: Vec<PathBuf>,
    work_tree: PathBuf,
    /// The tree of the moment before the first undo that is still open.
    snapshot: String,
    /// The tree that each file was taken from, where OpenCode says. Paths start from `work_tree`.
    restored: BTreeMap<PathBuf, Option<String>>,
    /// When the first undone reply began, in milliseconds since 1970.
    from: Option<i64>,
}

impl Host {
    pub(super) fn undone(&mut self, session: &str, report: UndoReport) -> Result<()> {
        let store = self.project.store();
        let folder = store.root().join(FOLDER);
        let snapshot = report
            .repositories
            .into_iter()
            .map(|repository| Snapshot {
                repository,
                work_tree: report.work_tree.clone(),
                tree: report.snapshot.clone(),
            })
            .find(|snapshot| snapshot.exists(store))
            .ok_or_else(|| Error::new("OpenCode's snapshot was not found"))?;
        let mut restored = BTreeMap::new();
        for (path, tree) in &report.restored {
            if let Ok(file) = report.work_tree.join(path).strip_prefix(&folder) {
                let parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
                restored.insert(parts.join("/"), snapshot.beside(tree.as_deref()));
            }
        }
        let undo = Undo { snapshot, restored, from: report.from.and_then(DateTime::from_timestamp_millis) };
        let subjects = self.project.follow_undo(session, &undo, |other| self.works_for(other, session));
        self.watch_open_undos()?;
        self.outdate_checks(session, &subjects?)
    }

    pub(super) fn redone(&mut self, session: &str) -> Result<()> {
        if self.project.store().open_undo(session).is_none() {
            return Ok(());
        }
        let subjects = self.project.follow_redo(session, |other| self.works_for(other, session))?;
        self.watch_open_undos()?;
        self.outdate_checks(session, &subjects)
    }

    /// The person went on from the undo, so no redo can follow.
    pub(super) fn undo_kept(&mut self, session: &str) -> Result<()> {
        if self.project.store().open_undo(session).is_none() {
            return Ok(());
        }
        self.project.store().close_undo(session)?;
        self.watch_open_undos()
    }

    /// Watches the files for as long as a redo may write over them.
    pub(super) fn watch_open_undos(&mut self) -> Result<()> {
        let store = self.project.store().clone();
        store.expire_open_undos(self.project.now())?;
        if !store.has_open_undos() {
            self.undo_watcher = None;
            return Ok(());
        }
        if self.undo_watcher.is_none() {
            let watched = store.clone();
            self.undo_watcher = Some(Watcher::start(&store, move |stale| {
                if stale.tasks || stale.memories {
                    // Nobody is waiting for an answer, and the next change tries again.
                    watched.keep_outside_versions().ok();
                }
            })?);
        }
        store.keep_outside_versions()
    }

    /// Whether `session` is `root`, or was started from it.
    fn works_for(&self, session: &str, root: &str) -> bool {
        let parent = |id: &String| Session::read(self.project.store(), id)?.parent;
        std::iter::successors(Some(session.to_owned()), parent).take(MAX_ANCESTORS).any(|id| id == root)
    }

    /// The code that the checks ran on has just been replaced.
    fn outdate_checks(&mut self, session: &str, subjects: &[String]) -> Result<()> {
        let (store, tasks) = (self.project.store(), self.project.tasks());
        let active = Session::read(store, session).and_then(|session| session.task);
        for id in subjects.iter().map(String::as_str).chain(active.as_deref()) {
            if let Ok(position) = tasks.backlog().find(id) {
                store
                    .update_evidence_log(&tasks.backlog().tasks[position], |evidence_log| evidence_log.runs.clear())?;
            }
        }
        (self.tasks, self.memories) = Default::default();
        store.notice_persons_change()
    }
}

impl Turn<'_> {
    /// Comes before a call that was allowed.
    pub(super) fn open_edits(&mut self, call: &Call) {
        let mut files: Vec<String> = Vec::new();
        for path in self.edited_paths(call) {
            files.extend(in_folder(&path).filter(|file| !file.starts_with(STATE)).map(str::to_owned));
        }
        // Steps are often ticked with `sed`.
        if let Some(command) = call.command()
            && command.contains("-plan.md")
            && let Some(folder) = self.active_task().and_then(|task| Folder::of(&task).ok())
        {
            files.push(folder.plan());
        }
        for file in files {
            if let Ok(before) = self.store().read(&file) {
                self.host.open_edits.push(OpenEdit { session: self.id.clone(), call: call.call.clone(), file, before });
            }
        }
        let excess = self.host.open_edits.len().saturating_sub(MAX_OPEN_EDITS);
        self.host.open_edits.drain(..excess);
    }

    /// Comes after the call, and puts what it did to those files on record as the session's.
    pub(super) fn close_edits(&mut self, call: &Call) -> Result<()> {
        let is_of_call = |edit: &mut OpenEdit| edit.session == self.id && edit.call == call.call;
        let edits: Vec<OpenEdit> = self.host.open_edits.extract_if(.., is_of_call).collect();
        for OpenEdit { file, before, .. } in edits {
            let after = self.store().read(&file)?;
            // A command can run for long, and any other change meanwhile may be a person's.
            let [old, new] = [&before, &after].map(|plan| fingerprint(plan.as_deref().unwrap_or_default()));
            if call.command().is_some() && old != new {
                continue;
            }
            let tasks = self.tasks();
            let folder = file.rsplit_once('/').map(|(folder, _)| folder);
            let task = tasks.backlog().tasks.iter().find(|task| folder.is_some() && task.folder.as_deref() == folder);
            let actor = Actor { agent: Some(self.session.agent.clone()), via: Via::Tool };
            let project = self.host.project.acting_as(actor).in_session(Some(self.id.clone()));
            project.journal_edit(&file, before, after, task.map(|task| task.id.clone()))?;
        }
        Ok(())
    }
}
