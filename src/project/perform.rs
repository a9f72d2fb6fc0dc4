//! Runs a request as one operation: under the lock, on files read afresh, then journalled and audited.

use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::model::activity::audit::{AuditLine, Via};
use crate::model::activity::metric::MetricEvent;
use crate::model::task::Task;
use crate::model::time;
use crate::project::doctor::repair;
use crate::project::drafts::saving;
use crate::project::inbox::{postponing, several};
use crate::project::memories::code::verifying;
use crate::project::memories::{changes, disputes, edits, importing, proposals, purge};
use crate::project::opening::Project;
use crate::project::plans::{comments, deciding};
use crate::project::report::OperationReport;
use crate::project::request::Request;
use crate::project::review;
use crate::project::review::{handing_over, taking_back};
use crate::project::roster::queueing;
use crate::project::tasks::{adding, editing, notes, places, sending, writing};
use crate::project::tracking::Tracking;
use crate::project::{configure, metrics, task_import, undo};
use crate::store::activity::audit_log::AuditLog;
use crate::store::activity::metrics::Metrics;
use crate::store::config;
use crate::store::local::authorship::Authorship;
use crate::store::local::journal::Journal;
use crate::store::local::marks::Marks;
use crate::store::local::operation::{Direction, Operation, Origin, Renumbering};
use crate::store::local::renumbering;
use crate::store::names::{FOLDER, STATE};
use crate::store::random_id::random_id;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

/// How often to start again when an editor saves at the same moment.
const ATTEMPTS: usize = 8;
/// An import can have thousands.
const MAX_AUDITED_IDS: usize = 1000;

impl Project {
    pub fn perform(&self, request: &Request) -> Result<OperationReport> {
        if let Some(agent) = &self.actor.agent
            && request.needs_a_person()
        {
            return Err(Error::new(format!("{} is for a person, and this is the agent {agent}", request.name()))
                .hint("ask the user to do it in the dashboard or in their own shell"));
        }
        let mut request = request.clone();
        let masked = self.masking.apply(&self.actor, &mut request)?;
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

    /// Adds a line to a task's log by the way. It is no operation: it has no audit line and no undo.
    pub fn note_activity(&self, task: &Task, text: &str) -> Result<()> {
        let mut tx = self.begin()?;
        notes::add_activity(&mut tx, task, text)?;
        tx.commit()
    }

    /// For a task that an agent has closed or blocked by editing the backlog. It is no operation either.
    pub fn note_status_found(&self, task: &Task) -> Result<()> {
        let mut tx = self.begin()?;
        handing_over::note_status_found(&mut tx, task)?;
        tx.commit()
    }

    fn attempt(&self, request: &Request) -> Result<OperationReport> {
        let authorship = Authorship::of(&self.store);
        let mut tx = self.begin()?;
        authorship.notice_outside_changes()?;
        let mut report = stage(&mut tx, request)?;
        if let Via::HostPrompt(host) = self.actor.via {
            report.summary.push_str(&format!(" at {}'s prompt", host.name()));
        }
        commit(&mut tx)?;
        if report.reverses.is_some() {
            renumbering::follow(&self.store, tx.lock(), &report.renumbered).ok();
        }
        // At worst a session's context is rebuilt once too often, or a little late.
        if self.actor.agent.is_some() {
            authorship.notice_agents_changes().ok();
        } else if !request.is_private() {
            authorship.notice_persons_change().ok();
        }
        report.undoable = !tx.changes.is_empty();
        if report.undoable {
            report.changed = true;
        }
        if report.changed {
            record(&tx, self.origin(tx.now), request, &mut report);
        }
        Ok(report)
    }
}

/// A change to the code that is taken back leaves the task's changes, and comes back to them with an undo.
fn commit(tx: &mut Transaction<'_>) -> Result<()> {
    let mut owner = None;
    let mut paths = Vec::new();
    for change in &tx.changes {
        if let Change::Code { task, path, .. } = change {
            owner = Some(task.clone());
            paths.push(path.clone());
        }
    }
    match owner {
        Some(task) => Tracking::of(tx.store, tx.now).write_for(&task, paths, || tx.commit()),
        None => tx.commit(),
    }
}

/// The change is on disk by now, so a failure to record it must not read as a failure to make it.
fn record(tx: &Transaction<'_>, origin: Option<Origin>, request: &Request, report: &mut OperationReport) {
    match add_to_journal(tx, origin, request, report) {
        Ok(id) if tx.actor.agent.is_some() => report.operation = id,
        Ok(_) => {}
        Err(error) => {
            report.undoable = false;
            report.warnings.push(format!("this change cannot be undone: {error}"));
        }
    }
    update_marks(tx, report).ok();
    if let Some((direction, _)) = report.reverses {
        report.summary = match direction {
            Direction::Undo | Direction::Redo if tx.changes.is_empty() => {
                format!("Skipped, and left as it is: {}", report.summary)
            }
            Direction::Undo => format!("Undid: {}", report.summary),
            Direction::Redo => format!("Redid: {}", report.summary),
        };
    }
    if !config::settings(tx.store).enable_log {
        return;
    }
    add_to_metrics(tx, report).ok();
    // A tool call gets one line, which is written when the call ends.
    if tx.actor.via != Via::Tool
        && let Err(error) = add_to_audit(tx, request, report)
    {
        report.warnings.push(format!("this change is not in the audit log: {error}"));
    }
}

/// Gives the step's id. What leaves nothing to reverse, such as an import into the archive alone, is no step. A purge
/// and a skip are, for undo to reckon with.
fn add_to_journal(
    tx: &Transaction<'_>,
    origin: Option<Origin>,
    request: &Request,
    report: &OperationReport,
) -> Result<Option<String>> {
    if tx.changes.is_empty() && !matches!(request, Request::PurgeMemories(_) | Request::Reverse { .. }) {
        return Ok(None);
    }
    let operation = Operation {
        id: random_id(),
        timestamp: time::stamp(tx.now),
        agent: tx.actor.agent.clone(),
        origin,
        name: request.name(),
        summary: report.summary.clone(),
        subjects: report.subject_names(),
        reverses: report.reverses.clone(),
        changes: tx.changes.clone(),
        renumbered: report.renumbered.clone(),
        parts: Vec::new(),
    };
    Journal::of(tx.store).add(tx.lock(), &operation)?;
    Ok(Some(operation.id))
}

/// What a person changes, they have seen.
fn update_marks(tx: &Transaction<'_>, report: &OperationReport) -> Result<()> {
    let marks = Marks::of(tx.store);
    match tx.actor.agent {
        Some(_) => marks.mark_unread(tx.lock(), &report.subject_names(), &report.summary, tx.now),
        None => marks.mark_read(tx.lock(), |id, _| report.concerns(id)),
    }
}

fn add_to_metrics(tx: &Transaction<'_>, report: &OperationReport) -> Result<()> {
    let mut events = Vec::new();
    for Renumbering { old, new } in &report.renumbered {
        events.push(MetricEvent::Renumbered { from: old.clone(), to: new.clone() });
    }
    events.extend(metrics::metric_events(&tx.changes));
    Metrics::of(tx.store).add(tx.now, events)
}

fn add_to_audit(tx: &Transaction<'_>, request: &Request, report: &OperationReport) -> Result<()> {
    let shared = tx.changed_files().filter(|file| !file.starts_with(STATE));
    AuditLog::of(tx.store).add(&AuditLine {
        via: Some(tx.actor.via.name()),
        task: report.task().cloned(),
        summary: Some(report.summary.clone()),
        args: json!({"ids": &report.subjects[..report.subjects.len().min(MAX_AUDITED_IDS)]}),
        files: Some(shared.map(|file| format!("{FOLDER}/{file}")).collect()),
        operation: report.operation.clone(),
        ..AuditLine::new(tx.now, tx.actor.name(), &request.name().to_string())
    })
}

fn stage(tx: &mut Transaction<'_>, request: &Request) -> Result<OperationReport> {
    match request {
        Request::AddTask { task, force } => Ok(adding::add(tx, task, *force)?.report),
        Request::EditTasks { ids, edit, force } => editing::edit(tx, ids, edit, *force),
        Request::CreateTask { task, text, force } => writing::create(tx, task, text, *force),
        Request::UpdateTask { id, edit, text, force } => writing::update(tx, id, edit, text, *force),
        Request::AddNote { id, text } => notes::add_note(tx, id, text),
        Request::MoveTask { id, side, other } => places::reorder(tx, id, *side, other),
        Request::ArchiveTasks(ids) => places::archive(tx, ids),
        Request::RestoreTasks(ids) => places::restore(tx, ids),
        Request::DecidePlan { id, action, note, shown } => {
            deciding::decide(tx, id, *action, note.as_deref(), shown.as_deref())
        }
        Request::CommentOnPlan { id, comment } => comments::set(tx, id, comment),
        Request::DecideWork { id, action, note, shown } => {
            review::deciding::decide(tx, id, *action, note.as_deref(), shown.as_deref())
        }
        Request::CommentOnCode { id, place, scope, shown, text } => {
            review::comments::set(tx, id, place, *scope, shown.as_ref(), text)
        }
        Request::TakeBackFile { id, path, scope } => taking_back::take_back_file(tx, id, path, *scope),
        Request::SettleHold { id, keeps } => taking_back::settle_hold(tx, id, *keeps),
        Request::ReplyToTask { id, text } => review::deciding::reply(tx, id, text),
        Request::SendTask { id: Some(id), session } => sending::send(tx, id, session.as_deref()),
        Request::SendTask { id: None, .. } => sending::cancel(tx),
        Request::EditQueue(edit) => queueing::edit(tx, edit),
        Request::Postpone { key, name, is_later: true } => postponing::put_off(tx, key, name),
        Request::Postpone { key, name, is_later: false } => postponing::bring_back(tx, key, name),
        Request::Configure(edit) => configure::configure(tx, edit),
        Request::Rewind { operation, direction } => undo::rewind(tx, operation, *direction),
        Request::TakeBack(operation) => undo::take_back(tx, operation),
        Request::AddMemory(memory) => changes::add(tx, memory),
        Request::EditMemories { ids, edit } => edits::edit(tx, ids, edit),
        Request::ArchiveMemories { ids, reason } => changes::archive(tx, ids, reason.as_deref()),
        Request::RestoreMemories(ids) => changes::restore(tx, ids),
        Request::MergeMemories { ids, summary } => changes::merge(tx, ids, summary.as_deref()),
        Request::PurgeMemories(ids) => purge::purge(tx, ids),
        Request::VerifyMemories { ids, session } => verifying::send(tx, ids, session.as_deref()),
        Request::Accept { id, summary } => proposals::accept(tx, id, summary.as_deref()),
        Request::Dismiss(id) => proposals::dismiss(tx, id),
        Request::SettleDispute { dispute, verdict } => disputes::settle(tx, dispute, *verdict),
        Request::Several(requests) => several::stage_all(tx, requests, stage),
        Request::Import(memories) => importing::import(tx, memories),
        Request::ImportTasks(tasks) => task_import::import(tx, tasks),
        Request::SaveDraft { draft, overwrite } => saving::save(tx, draft, *overwrite),
        Request::Reverse { direction, skip: false } => undo::reverse(tx, *direction),
        Request::Reverse { direction, skip: true } => undo::skip(tx, *direction),
        Request::Repair => repair::repair(tx),
    }
}
