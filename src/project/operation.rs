//! Runs a request as one operation: under the lock, on files read afresh, then journalled and audited.

use serde_json::json;

use super::{
    Direction, Masked, Project, Request, comments, drafts, inbox, memories, memory_edits, metrics, plans, proposals,
    purge, repair, steering, task_places, task_writing, tasks, undo,
};
use crate::{
    error::{Error, ErrorKind, Result},
    model::{
        audit::{VIA_PROMPT, VIA_TOOL},
        id,
        metric::Happening,
        text,
        time::{self, Time},
    },
    store::{
        FOLDER, STATE,
        journal::Operation,
        transaction::{Transaction, random_id},
    },
};

/// How often to start again when an editor saves at the same moment.
const ATTEMPTS: usize = 8;
/// An import can have thousands.
const MAX_AUDITED_IDS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Done {
    pub summary: String,
    /// The ids of the tasks or memories concerned, the main one first.
    pub subjects: Vec<String>,
    pub warnings: Vec<String>,
    /// The secrets that were not stored. Whoever shows the outcome tells the writer of them.
    pub masked: Vec<Masked>,
    /// False where everything already was as asked.
    pub changed: bool,
    pub undoable: bool,
    /// Whether it takes effect only once a person has kept it.
    pub is_pending: bool,
    /// A memory that says nearly what the new one does.
    pub twin: Option<String>,
    /// Its id in the journal, if it is an agent's and can be taken back.
    pub operation: Option<String>,
    /// The old and new ids of what this checkout was working on.
    pub(super) renumbered: Vec<(String, String)>,
    pub(super) reverses: Option<(Direction, String)>,
}

impl Done {
    /// The summary with its warnings.
    pub fn told(&self) -> String {
        [std::slice::from_ref(&self.summary), &self.warnings].concat().join("; ")
    }

    pub(super) fn new(summary: String, subjects: Vec<String>) -> Self {
        Self { summary, subjects, ..Self::default() }
    }
}

/// A few ids by name, more by number.
pub(super) fn name_all(ids: &[String], noun: &str) -> String {
    if ids.len() <= 3 { ids.join(", ") } else { text::count(ids.len(), noun) }
}

impl Project {
    pub fn perform(&self, request: &Request) -> Result<Done> {
        if let (Some(agent), true) = (&self.actor.agent, request.needs_a_person()) {
            return Err(Error::new(format!("{} is for a person, and this is the agent {agent}", request.name()))
                .hint("ask the user to do it in the dashboard or in their own shell"));
        }
        let (request, masked) = self.mask(request)?;
        let mut outcome = self.attempt(&request);
        for _ in 1..ATTEMPTS {
            if !outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Raced) {
                break;
            }
            outcome = self.attempt(&request);
        }
        let done = Done { masked, ..outcome? };
        if done.changed {
            self.note_visit();
        }
        if let Request::SaveDraft { draft, .. } = request {
            draft.discard();
        }
        Ok(done)
    }

    fn attempt(&self, request: &Request) -> Result<Done> {
        let mut tx = Transaction::begin(&self.store, &self.actor, self.clock)?;
        self.store.notice_changes(false)?;
        let mut done = stage(&mut tx, request)?;
        if self.actor.via == VIA_PROMPT {
            done.summary.push_str(" at OpenCode's prompt");
        }
        tx.commit()?;
        if done.reverses.is_some() {
            self.store.follow_renumbering(&done.renumbered).ok();
        }
        // At worst a session's context is rebuilt once too often, or a little late.
        if self.actor.agent.is_some() {
            self.store.notice_changes(true).ok();
        } else if !request.is_private() {
            self.store.notice_persons_change().ok();
        }
        done.undoable = !tx.changes.is_empty();
        done.changed |= done.undoable;
        if done.changed {
            // The change is on disk by now, so a failure to record it must not read as a failure to make it.
            match self.journal(&tx, request, &done) {
                Ok(id) => done.operation = id.filter(|_| self.actor.agent.is_some()),
                Err(error) => {
                    done.undoable = false;
                    done.warnings.push(format!("this change cannot be undone: {error}"));
                }
            }
            self.update_unread(&done, tx.now).ok();
            if self.store.settings().enable_log {
                let renumbered = done.renumbered.iter().cloned().map(|(from, to)| Happening::Renumbered { from, to });
                self.store.add_to_metrics(tx.now, renumbered.chain(metrics::happenings(&tx.changes)).collect()).ok();
            }
            if let Some((direction, _)) = done.reverses {
                done.summary = undo::describe(direction, !tx.changes.is_empty(), &done.summary);
            }
            if let Err(error) = self.audit_change(&tx, request, &done) {
                done.warnings.push(format!("this change is not in the audit log: {error}"));
            }
        }
        Ok(done)
    }

    /// What a person changes, they have seen.
    fn update_unread(&self, done: &Done, now: Time) -> Result<()> {
        match self.actor.agent {
            Some(_) => self.store.mark_unread(&done.subjects, &done.summary, now),
            None => self.store.mark_read(|id, _| done.subjects.contains(id)),
        }
    }

    /// What leaves nothing to reverse, such as an import into the archive alone, is no step. A purge and a skip are, for undo to reckon with.
    fn journal(&self, tx: &Transaction<'_>, request: &Request, done: &Done) -> Result<Option<String>> {
        if tx.changes.is_empty() && !matches!(request, Request::PurgeMemories(_) | Request::Reverse { .. }) {
            return Ok(None);
        }
        let operation = Operation {
            id: random_id(),
            timestamp: time::stamp(tx.now),
            agent: self.actor.agent.clone(),
            origin: self.origin(tx.now),
            name: request.name().to_owned(),
            summary: done.summary.clone(),
            subjects: done.subjects.clone(),
            reverses: done.reverses.clone(),
            changes: tx.changes.clone(),
            renumbered: done.renumbered.clone(),
        };
        self.store.add_to_journal(&operation).map(|()| Some(operation.id))
    }

    fn audit_change(&self, tx: &Transaction<'_>, request: &Request, done: &Done) -> Result<()> {
        // A tool call gets one line, which the plugin writes when the call ends.
        if !self.store.settings().enable_log || self.actor.via == VIA_TOOL {
            return Ok(());
        }
        let files: Vec<String> =
            tx.changed_files().filter(|file| !file.starts_with(STATE)).map(|file| format!("{FOLDER}/{file}")).collect();
        let task = done
            .subjects
            .first()
            .filter(|id| !request.name().starts_with("memory") && !id::has_prefix(id, id::MEMORY_PREFIX));
        let line = json!({
            "timestamp": time::stamp(tx.now),
            "agent": self.actor.name(),
            "tool": request.name(),
            "success": true,
            "via": self.actor.via,
            "task": task,
            "summary": done.summary,
            "args": {"ids": &done.subjects[..done.subjects.len().min(MAX_AUDITED_IDS)]},
            "files": files,
            "op": done.operation,
        });
        let known = line.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        self.store.add_to_audit(known.map(|(key, value)| (key.clone(), value.clone())).collect())
    }
}

fn stage(tx: &mut Transaction<'_>, request: &Request) -> Result<Done> {
    match request {
        Request::AddTask { task, force } => tasks::add(tx, task, *force),
        Request::EditTasks { ids, edit, force } => tasks::edit(tx, ids, edit, *force),
        Request::CreateTask { task, text, force } => task_writing::create(tx, task, text, *force),
        Request::UpdateTask { id, edit, text, force } => task_writing::update(tx, id, edit, text, *force),
        Request::AddNote { id, text } => tasks::note(tx, id, text),
        Request::MoveTask { id, side, other } => task_places::reorder(tx, id, *side, other),
        Request::ArchiveTasks(ids) => task_places::archive(tx, ids),
        Request::RestoreTasks(ids) => task_places::restore(tx, ids),
        Request::DecidePlan { id, action, note, shown } => {
            plans::decide(tx, id, *action, note.as_deref(), shown.as_deref())
        }
        Request::CommentOnPlan { id, comment } => comments::set(tx, id, comment),
        Request::SendTask { id, session } => steering::send(tx, id.as_deref(), session.as_deref()),
        Request::Postpone { key, name, is_later } => inbox::postpone(tx, key, name, *is_later),
        Request::Configure { project_type, tdd_mode } => steering::configure(tx, *project_type, *tdd_mode),
        Request::Rewind { operation, direction } => undo::rewind(tx, operation, *direction),
        Request::TakeBack(operation) => undo::take_back(tx, operation),
        Request::AddMemory(memory) => memories::add(tx, memory),
        Request::EditMemories { ids, edit } => memory_edits::edit(tx, ids, edit),
        Request::ArchiveMemories { ids, reason } => memories::archive(tx, ids, reason.as_deref()),
        Request::RestoreMemories(ids) => memories::restore(tx, ids),
        Request::MergeMemories { ids, summary } => memories::merge(tx, ids, summary.as_deref()),
        Request::PurgeMemories(ids) => purge::purge(tx, ids),
        Request::Accept { id, summary } => proposals::accept(tx, id, summary.as_deref()),
        Request::Dismiss(id) => proposals::dismiss(tx, id),
        Request::Import(memories) => purge::import_unpurged(tx, memories),
        Request::SaveDraft { draft, overwrite } => drafts::save(tx, draft, *overwrite),
        Request::Reverse { direction, skip } => undo::reverse(tx, *direction, *skip),
        Request::Repair => repair::repair(tx),
    }
}
