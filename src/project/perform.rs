//! Runs a request as one operation: under the lock, on files read afresh, then journalled and audited.

use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::model::activity::audit::{AuditLine, Via};
use crate::model::activity::metric::MetricEvent;
use crate::model::time;
use crate::model::time::Time;
use crate::project::doctor::repair;
use crate::project::memories::{edits, proposals, purge};
use crate::project::plans::comments;
use crate::project::report::OperationReport;
use crate::project::tasks::{places, writing};
use crate::project::{Project, Request, drafts, inbox, memories, metrics, plans, task_dispatch, tasks, undo};
use crate::store::local::journal::Operation;
use crate::store::transaction::{Transaction, random_id};
use crate::store::{FOLDER, STATE};

/// How often to start again when an editor saves at the same moment.
const ATTEMPTS: usize = 8;
/// An import can have thousands.
const MAX_AUDITED_IDS: usize = 1000;

impl Project {
    pub fn perform(&self, request: &Request) -> Result<OperationReport> {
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
        let report = OperationReport { masked, ..outcome? };
        if report.changed {
            self.note_visit();
        }
        if let Request::SaveDraft { draft, .. } = request {
            draft.discard();
        }
        Ok(report)
    }

    fn attempt(&self, request: &Request) -> Result<OperationReport> {
        let mut tx = Transaction::begin(&self.store, &self.actor, self.clock)?;
        self.store.notice_changes(false)?;
        let mut report = stage(&mut tx, request)?;
        if self.actor.via == Via::HostPrompt {
            report.summary.push_str(" at OpenCode's prompt");
        }
        tx.commit()?;
        if report.reverses.is_some() {
            self.store.follow_renumbering(&report.renumbered).ok();
        }
        // At worst a session's context is rebuilt once too often, or a little late.
        if self.actor.agent.is_some() {
            self.store.notice_changes(true).ok();
        } else if !request.is_private() {
            self.store.notice_persons_change().ok();
        }
        report.undoable = !tx.changes.is_empty();
        report.changed |= report.undoable;
        if report.changed {
            // The change is on disk by now, so a failure to record it must not read as a failure to make it.
            match self.journal_operation(&tx, request, &report) {
                Ok(id) => report.operation = id.filter(|_| self.actor.agent.is_some()),
                Err(error) => {
                    report.undoable = false;
                    report.warnings.push(format!("this change cannot be undone: {error}"));
                }
            }
            self.update_unread(&report, tx.now).ok();
            if self.store.settings().enable_log {
                let renumbered =
                    report.renumbered.iter().cloned().map(|(from, to)| MetricEvent::Renumbered { from, to });
                self.store.add_to_metrics(tx.now, renumbered.chain(metrics::metric_events(&tx.changes)).collect()).ok();
            }
            if let Some((direction, _)) = report.reverses {
                report.summary = undo::describe(direction, !tx.changes.is_empty(), &report.summary);
            }
            if let Err(error) = self.audit_change(&tx, request, &report) {
                report.warnings.push(format!("this change is not in the audit log: {error}"));
            }
        }
        Ok(report)
    }

    /// What a person changes, they have seen.
    fn update_unread(&self, report: &OperationReport, now: Time) -> Result<()> {
        match self.actor.agent {
            Some(_) => self.store.mark_unread(&report.subject_names(), &report.summary, now),
            None => self.store.mark_read(|id, _| report.concerns(id)),
        }
    }

    /// What leaves nothing to reverse, such as an import into the archive alone, is no step. A purge and a skip are, for undo to reckon with.
    fn journal_operation(
        &self,
        tx: &Transaction<'_>,
        request: &Request,
        report: &OperationReport,
    ) -> Result<Option<String>> {
        if tx.changes.is_empty() && !matches!(request, Request::PurgeMemories(_) | Request::Reverse { .. }) {
            return Ok(None);
        }
        let operation = Operation {
            id: random_id(),
            timestamp: time::stamp(tx.now),
            agent: self.actor.agent.clone(),
            origin: self.origin(tx.now),
            name: request.name().to_owned(),
            summary: report.summary.clone(),
            subjects: report.subject_names(),
            reverses: report.reverses.clone(),
            changes: tx.changes.clone(),
            renumbered: report.renumbered.clone(),
        };
        self.store.add_to_journal(&operation).map(|()| Some(operation.id))
    }

    fn audit_change(&self, tx: &Transaction<'_>, request: &Request, report: &OperationReport) -> Result<()> {
        // A tool call gets one line, which the plugin writes when the call ends.
        if !self.store.settings().enable_log || self.actor.via == Via::Tool {
            return Ok(());
        }
        let files: Vec<String> =
            tx.changed_files().filter(|file| !file.starts_with(STATE)).map(|file| format!("{FOLDER}/{file}")).collect();
        self.store.add_to_audit(&AuditLine {
            via: Some(self.actor.via.as_str()),
            task: report.task().cloned(),
            summary: Some(report.summary.clone()),
            args: json!({"ids": &report.subjects[..report.subjects.len().min(MAX_AUDITED_IDS)]}),
            files: Some(files),
            operation: report.operation.clone(),
            ..AuditLine::new(tx.now, self.actor.name(), request.name())
        })
    }
}

fn stage(tx: &mut Transaction<'_>, request: &Request) -> Result<OperationReport> {
    match request {
        Request::AddTask { task, force } => tasks::add(tx, task, *force).map(|(_, report)| report),
        Request::EditTasks { ids, edit, force } => tasks::edit(tx, ids, edit, *force),
        Request::CreateTask { task, text, force } => writing::create(tx, task, text, *force),
        Request::UpdateTask { id, edit, text, force } => writing::update(tx, id, edit, text, *force),
        Request::AddNote { id, text } => tasks::note(tx, id, text),
        Request::MoveTask { id, side, other } => places::reorder(tx, id, *side, other),
        Request::ArchiveTasks(ids) => places::archive(tx, ids),
        Request::RestoreTasks(ids) => places::restore(tx, ids),
        Request::DecidePlan { id, action, note, shown } => {
            plans::decide(tx, id, *action, note.as_deref(), shown.as_deref())
        }
        Request::CommentOnPlan { id, comment } => comments::set(tx, id, comment),
        Request::SendTask { id, session } => task_dispatch::send(tx, id.as_deref(), session.as_deref()),
        Request::Postpone { key, name, is_later } => inbox::postpone(tx, key, name, *is_later),
        Request::Configure { project_type, tdd_mode } => task_dispatch::configure(tx, *project_type, *tdd_mode),
        Request::Rewind { operation, direction } => undo::rewind(tx, operation, *direction),
        Request::TakeBack(operation) => undo::take_back(tx, operation),
        Request::AddMemory(memory) => memories::add(tx, memory),
        Request::EditMemories { ids, edit } => edits::edit(tx, ids, edit),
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
