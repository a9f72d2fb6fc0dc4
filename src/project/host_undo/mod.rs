//! A host's undo and redo, for `.meridian/`: they reach the session's own changes, and nobody else's.

mod steps;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{ErrorKind, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::time;
use crate::model::time::Time;
use crate::project::host_undo::steps::{builds_on, is_by};
use crate::project::host_undo::writes::HostWrites;
use crate::project::opening::Project;
use crate::project::request::Request;
use crate::project::snapshot::stale;
use crate::store::format::blob::Blob;
use crate::store::fs::watch::Watcher;
use crate::store::git::snapshots::HostSnapshot;
use crate::store::local::journal::Journal;
use crate::store::local::open_undos::{OpenUndo, OpenUndos};
use crate::store::local::operation::{Direction, Operation, OperationName};
use crate::store::random_id::random_id;
use crate::store::transaction::change::Change;

/// How often to start again when the host writes at the same moment.
const ATTEMPTS: usize = 8;

/// What a host's undo did.
pub struct Undo {
    /// Of the moment before the first undo that is still open.
    pub snapshot: HostSnapshot,
    /// The snapshot that each file was taken from.
    pub restored: BTreeMap<String, HostSnapshot>,
    /// When the first of the undone turns began. Absent if the host does not say, which takes nothing back.
    pub from: Option<Time>,
}

/// Watches the files for as long as a redo may write over them.
#[derive(Default)]
pub struct UndoWatch(Option<Watcher>);

/// Where a method takes `works_for_it`, that says whether a session is the undone one, or was started from it.
#[derive(Clone, Copy)]
pub struct HostUndos<'a> {
    project: &'a Project,
    host: HostId,
    open: OpenUndos<'a>,
}

impl<'a> HostUndos<'a> {
    pub(super) fn of(project: &'a Project, host: HostId) -> Self {
        Self { project, host, open: OpenUndos::of(&project.store) }
    }

    /// Whether the session has an undo that can still be redone.
    pub fn is_open(self, session: &str) -> bool {
        self.open.get(session).is_some()
    }

    /// The person went on from the undo, so no redo can follow.
    pub fn close(self, session: &str) -> Result<()> {
        self.open.close(session)
    }

    pub fn has_snapshot(self, snapshot: &HostSnapshot) -> bool {
        snapshot.exists(self.project.root())
    }

    /// Starts or ends the watch, by whether any undo is open.
    pub fn keep_watch(self, watch: &mut UndoWatch) -> Result<()> {
        self.open.expire(self.project.now())?;
        if self.open.is_empty() {
            watch.0 = None;
            return Ok(());
        }
        if watch.0.is_none() {
            let store = self.project.store.clone();
            watch.0 = Some(stale::watch(&self.project.store, move |stale| {
                if stale.tasks || stale.memories {
                    // Nobody is waiting for an answer, and the next change tries again.
                    OpenUndos::of(&store).keep_outside_versions().ok();
                }
            })?);
        }
        self.open.keep_outside_versions()
    }

    /// Gives the ids of what was changed.
    pub fn follow_undo(self, session: &str, undo: &Undo, works_for_it: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let earlier = self.open.get(session).filter(|open| open.snapshot.tree == undo.snapshot.tree);
        let is_first_undo = earlier.is_none();
        let mut open = earlier.unwrap_or_else(|| OpenUndo {
            snapshot: undo.snapshot.clone(),
            since: self.project.now(),
            files: BTreeSet::new(),
        });
        open.files.extend(undo.restored.keys().cloned());
        self.open.keep(session, &open)?;
        self.take_back(&HostWrites { undo: &open, restored: &undo.restored, is_first_undo })?;
        let Some(from) = undo.from else { return Ok(Vec::new()) };
        let mut subjects = self.redo_steps(&open, Some(from), &works_for_it)?;
        subjects.extend(self.undo_steps(from, &works_for_it)?);
        Ok(subjects)
    }

    /// As [`Self::follow_undo`], for the redo that brings every turn back.
    pub fn follow_redo(self, session: &str, works_for_it: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let Some(open) = self.open.get(session) else { return Ok(Vec::new()) };
        self.take_back(&HostWrites { undo: &open, restored: &BTreeMap::new(), is_first_undo: false })?;
        let subjects = self.redo_steps(&open, None, &works_for_it)?;
        self.open.close(session)?;
        Ok(subjects)
    }

    /// Puts an agent's own edit of a file on record, so that a host's undo reaches it as it does the tools' changes.
    pub fn journal_edit(
        self,
        file: &str,
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
        task: Option<TaskId>,
    ) -> Result<()> {
        if after == before {
            return Ok(());
        }
        let project = self.project;
        let lock = project.store.lock()?;
        let change = Change::File {
            file: file.to_owned(),
            before: before.map(Blob::from),
            after: after.map(Blob::from),
            merge: true,
        };
        let operation = Operation {
            id: random_id(),
            timestamp: time::stamp(project.now()),
            agent: project.actor.agent.clone(),
            origin: project.origin(project.now()),
            name: OperationName::EditFile,
            summary: format!("Edited {file}"),
            subjects: task.iter().map(TaskId::to_string).collect(),
            reverses: None,
            changes: vec![change],
            renumbered: Vec::new(),
            parts: Vec::new(),
        };
        Journal::of(&project.store).add(&lock, &operation)
    }

    fn take_back(self, writes: &HostWrites<'_>) -> Result<()> {
        let attempt = || writes.take_back(&mut self.project.begin()?);
        for _ in 1..ATTEMPTS {
            if attempt().is_ok() {
                return Ok(());
            }
        }
        attempt()
    }

    /// Newest first. One stays if a later change that stays has built on it.
    fn undo_steps(self, from: Time, works_for_it: &impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let journal = Journal::of(&self.project.store).operations()?;
        let mut staying: Vec<usize> =
            (0..journal.len()).filter(|&place| !is_by(&journal[place], works_for_it)).collect();
        let mut subjects = Vec::new();
        for step in steps::steps(&journal, works_for_it).iter().rev() {
            if step.at < from || step.undone.is_some() {
                continue;
            }
            let is_built_on = staying.iter().any(|&later| later > step.place && builds_on(&journal[later], step.made));
            if !is_built_on && self.reverse(step.made, Direction::Undo)? {
                subjects.extend(step.made.subjects.clone());
            } else {
                staying.push(step.place);
            }
        }
        Ok(subjects)
    }

    /// Oldest first.
    fn redo_steps(
        self,
        undo: &OpenUndo,
        until: Option<Time>,
        works_for_it: &impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let journal = Journal::of(&self.project.store).operations()?;
        let mut subjects = Vec::new();
        for step in steps::steps(&journal, works_for_it) {
            let Some(undone) = step.undone else { continue };
            let is_due = !step.is_gone_for_good(undo) && until.is_none_or(|until| step.at < until);
            if is_due && self.reverse(undone, Direction::Redo)? {
                subjects.extend(undone.subjects.clone());
            }
        }
        Ok(subjects)
    }

    /// False where what it changed has been changed again since.
    fn reverse(self, operation: &Operation, direction: Direction) -> Result<bool> {
        let actor = Actor { agent: operation.agent.clone(), via: Via::HostUndo(self.host) };
        let session = operation.origin.as_ref().map(|origin| origin.session.clone());
        let request = Request::Rewind { operation: operation.id.clone(), direction };
        match self.project.acting_as(actor).in_session(session).perform(&request) {
            Ok(_) => Ok(true),
            Err(error) if error.kind == ErrorKind::StepBlocked => Ok(false),
            Err(error) => Err(error),
        }
    }
}
