//! A host's undo and redo, for `.meridian/`: they reach the session's own changes, and nobody else's.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{ErrorKind, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::id::TaskId;
use crate::model::text::decode;
use crate::model::time;
use crate::model::time::Time;
use crate::project::{Direction, Project, Request};
use crate::store::git::snapshots::Snapshot;
use crate::store::local::journal::{Operation, Origin};
use crate::store::local::rewind::{HostWrites, OpenUndo};
use crate::store::transaction::change::{Blob, Change};
use crate::store::transaction::{Transaction, random_id};

/// How often to start again when the host writes at the same moment.
const ATTEMPTS: usize = 8;

/// What a host's undo did.
pub struct Undo {
    /// Of the moment before the first undo that is still open.
    pub snapshot: Snapshot,
    /// The snapshot that each file was taken from.
    pub restored: BTreeMap<String, Snapshot>,
    /// When the first of the undone turns began. Absent if the host does not say, which takes nothing back.
    pub from: Option<Time>,
}

/// One change of the session's, through all its undoing and redoing.
struct Step<'a> {
    at: Time,
    /// Its place in the journal.
    place: usize,
    /// The operation that made it, or last made it again.
    made: &'a Operation,
    /// The operation that has taken it back since.
    undone: Option<&'a Operation>,
}

impl Step<'_> {
    /// Whether an earlier undo took it back, which the session has gone on from.
    fn is_gone_for_good(&self, undo: &OpenUndo) -> bool {
        self.undone.and_then(|operation| operation.origin.as_ref()).is_some_and(|origin| origin.at < undo.since)
    }
}

impl Project {
    /// `is_own` says whether a session is the undone one, or works for it. Gives the ids of what was changed.
    pub fn follow_undo(&self, session: &str, undo: &Undo, is_own: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let open = self.store.open_undo(session).filter(|open| open.snapshot.tree == undo.snapshot.tree);
        let is_first_undo = open.is_none();
        let mut open = open.unwrap_or_else(|| OpenUndo {
            snapshot: undo.snapshot.clone(),
            since: self.now(),
            files: BTreeSet::new(),
        });
        open.files.extend(undo.restored.keys().cloned());
        self.store.keep_open_undo(session, &open)?;
        self.take_back_writes(&HostWrites { undo: &open, restored: &undo.restored, is_first_undo })?;
        let Some(from) = undo.from else { return Ok(Vec::new()) };
        let mut subjects = self.redo_steps(&open, Some(from), &is_own)?;
        subjects.extend(self.undo_steps(from, &is_own)?);
        Ok(subjects)
    }

    /// As [`Self::follow_undo`], for the redo that brings every turn back.
    pub fn follow_redo(&self, session: &str, is_own: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let Some(open) = self.store.open_undo(session) else { return Ok(Vec::new()) };
        let restored = &BTreeMap::new();
        self.take_back_writes(&HostWrites { undo: &open, restored, is_first_undo: false })?;
        let subjects = self.redo_steps(&open, None, &is_own)?;
        self.store.close_undo(session)?;
        Ok(subjects)
    }

    /// Puts an agent's own edit of a file on record, so that a host's undo reaches it as it does the tools' changes.
    pub fn journal_edit(
        &self,
        file: &str,
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
        task: Option<TaskId>,
    ) -> Result<()> {
        if after == before {
            return Ok(());
        }
        let _lock = self.store.lock()?;
        let (before, after) = (before.map(Blob::from), after.map(Blob::from));
        self.store.add_to_journal(&Operation {
            id: random_id(),
            timestamp: time::stamp(self.now()),
            agent: self.actor.agent.clone(),
            origin: self.origin(self.now()),
            name: "file.edit".to_owned(),
            summary: format!("Edited {file}"),
            subjects: task.iter().map(TaskId::to_string).collect(),
            changes: vec![Change::File { file: file.to_owned(), before, after, merge: true }],
            ..Operation::default()
        })
    }

    pub(super) fn origin(&self, at: Time) -> Option<Origin> {
        Some(Origin { session: self.session.clone()?, at })
    }

    fn take_back_writes(&self, writes: &HostWrites<'_>) -> Result<()> {
        let attempt = || writes.take_back(&mut Transaction::begin(&self.store, &self.actor, self.clock)?);
        for _ in 1..ATTEMPTS {
            if attempt().is_ok() {
                return Ok(());
            }
        }
        attempt()
    }

    /// Newest first. One stays if a later change that stays has built on it.
    fn undo_steps(&self, from: Time, is_own: &impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let journal = self.store.journal()?;
        let mut staying: Vec<usize> = (0..journal.len()).filter(|&place| !is_by(&journal[place], is_own)).collect();
        let mut subjects = Vec::new();
        for step in steps(&journal, is_own).iter().rev() {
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
    fn redo_steps(&self, undo: &OpenUndo, until: Option<Time>, is_own: &impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let journal = self.store.journal()?;
        let mut subjects = Vec::new();
        for step in steps(&journal, is_own) {
            let Some(undone) = step.undone else { continue };
            let is_due = !step.is_gone_for_good(undo) && until.is_none_or(|until| step.at < until);
            if is_due && self.reverse(undone, Direction::Redo)? {
                subjects.extend(undone.subjects.clone());
            }
        }
        Ok(subjects)
    }

    /// False where what it changed has been changed again since.
    fn reverse(&self, operation: &Operation, direction: Direction) -> Result<bool> {
        let Operation { id, agent, origin, .. } = operation;
        let actor = Actor { agent: agent.clone(), via: Via::HostUndo };
        let project = self.acting_as(actor).in_session(origin.as_ref().map(|origin| origin.session.clone()));
        match project.perform(&Request::Rewind { operation: id.clone(), direction }) {
            Ok(_) => Ok(true),
            Err(error) if error.kind == ErrorKind::StepBlocked => Ok(false),
            Err(error) => Err(error),
        }
    }
}

fn is_by(operation: &Operation, is_own: &impl Fn(&str) -> bool) -> bool {
    operation.agent.is_some() && operation.origin.as_ref().is_some_and(|origin| is_own(&origin.session))
}

fn steps<'a>(journal: &'a [Operation], is_own: &impl Fn(&str) -> bool) -> Vec<Step<'a>> {
    let mut steps: Vec<Step<'_>> = Vec::new();
    for (place, operation) in journal.iter().enumerate() {
        let Some(origin) = &operation.origin else { continue };
        if !is_by(operation, is_own) {
            continue;
        }
        let Some((direction, reversed)) = &operation.reverses else {
            steps.push(Step { at: origin.at, place, made: operation, undone: None });
            continue;
        };
        for step in &mut steps {
            match direction {
                Direction::Undo if step.made.id == *reversed => step.undone = Some(operation),
                Direction::Redo if step.undone.is_some_and(|undone| undone.id == *reversed) => {
                    step.made = operation;
                    step.undone = None;
                }
                _ => {}
            }
        }
    }
    steps
}

/// Whether `later` is about the same task or memory, or names it, as a link or a dependency does.
fn builds_on(later: &Operation, earlier: &Operation) -> bool {
    // An edit of a whole list may be about anything in it.
    if earlier.subjects.is_empty() {
        return true;
    }
    if later.subjects.iter().any(|id| earlier.subjects.contains(id)) {
        return true;
    }
    for change in &later.changes {
        let (before, after): (&[u8], &[u8]) = match change {
            Change::Insert { entry, .. } => (&[], &entry.text),
            Change::Replace { before, after, .. } => (before, after),
            _ => continue,
        };
        let (before, after) = (decode(before), decode(after));
        if earlier.subjects.iter().any(|id| after.contains(id) && !before.contains(id)) {
            return true;
        }
    }
    false
}
