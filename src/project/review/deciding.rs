//! Accepting an agent's work, sending it back, and answering an agent that is blocked.

use crate::error::{Error, ErrorKind, Result};
use crate::model::id::TaskRef;
use crate::model::review::changes::fingerprint_of;
use crate::model::review::log::{Event, Record};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Status, Task};
use crate::model::text;
use crate::model::text::{MAX_TEXT_CHARS, count};
use crate::project::report::OperationReport;
use crate::project::request::WorkAction;
use crate::project::review::comments;
use crate::project::review::handing_over::{append, as_it_stands, new_record, note_status};
use crate::project::review::reading::known_work;
use crate::project::tasks::checks::refuse_archived;
use crate::project::tasks::files::TaskFiles;
use crate::project::tasks::parents::refuse_open_subtasks;
use crate::project::tasks::{editing, notes};
use crate::project::tracking::Tracking;
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::Transaction;

impl WorkAction {
    /// Why this cannot be done to the task, in words that follow its id.
    pub fn obstacle(self, backlog: &Backlog, task: &Task) -> Option<&'static str> {
        let progress = backlog.find(&task.id).ok().and_then(|position| backlog.progress(position));
        match (self, &task.status) {
            // A feature is built through its subtasks, whatever its own status says.
            (_, Status::Todo | Status::InProgress) if progress.is_some_and(|progress| progress.done > 0) => None,
            (_, Status::Todo) => Some("has not been started"),
            (_, Status::Cancelled) => Some("is cancelled"),
            (Self::Accept, _) if task.review() == Some(Event::Accepted) => Some("is accepted already"),
            (Self::Accept, Status::InProgress) if task.last_review == Some(Event::Withdrawn) => {
                Some("has been taken up again")
            }
            (Self::Accept | Self::SendBack, _) => None,
        }
    }
}

/// `shown` stands for the changes that the person read.
pub fn decide(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    action: WorkAction,
    note: Option<&str>,
    shown: Option<&str>,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let position = backlog.find_unique(id)?;
    let task = &as_it_stands(tx, &backlog.tasks[position]);
    let id = &task.id;
    refuse_archived(task)?;
    if let Some(obstacle) = action.obstacle(backlog, task) {
        let sentence = format!("{id} {obstacle}");
        if task.review() == Some(Event::Accepted) {
            return Ok(OperationReport::new(sentence, vec![id.clone()]));
        }
        return Err(Error::new(sentence).hint("`meridian-tui inbox` lists the work that waits for you"));
    }
    if action == WorkAction::Accept {
        refuse_open_subtasks(backlog, position, &[])?;
    }
    let work = known_work(tx.store, task, tx.now).ok();
    let changes = work.as_ref().map(|work| work.changes.clone()).unwrap_or_default();
    if shown.is_some_and(|shown| !shown.eq_ignore_ascii_case(&fingerprint_of(&changes))) {
        return Err(Error::new(format!("the work on {id} has changed since it was shown"))
            .hint("read it again")
            .kind(ErrorKind::ChangedMeanwhile));
    }

    let (event, status, verb) = match action {
        WorkAction::Accept => (Event::Accepted, Status::Done, "Accepted"),
        WorkAction::SendBack => (Event::SentBack, Status::InProgress, "Sent back"),
    };
    let evidence = TaskFiles::read(tx.store, task).evidence();
    let record = Record {
        note: note.map(|note| text::accept("note", note, MAX_TEXT_CHARS)).transpose()?,
        comments: comments::placed(tx.store, task, work.as_ref()),
        concerns: evidence.concerns().into_iter().map(|concern| concern.text).collect(),
        ..new_record(tx, task, event)
    };
    if action == WorkAction::SendBack && record.note.is_none() && record.comments.is_empty() {
        return Err(
            Error::new("the agent would not know what to change").hint("give a note, or comment on a line first")
        );
    }
    let mut report = OperationReport::new(format!("{verb} {id}"), vec![id.clone()]);
    if !record.comments.is_empty() {
        report.summary += &format!(", with {}", count(record.comments.len(), "comment"));
    }
    append(tx, task, &record)?;
    comments::update_draft(tx, task, |draft| draft.comments.clear())?;
    editing::set_status(tx, task, status, &mut report)?;
    match action {
        WorkAction::Accept => {
            report.warnings.extend(record.concerns);
            accept_subtasks(tx, backlog, position, &mut report)?;
        }
        WorkAction::SendBack => {
            reopen_features(tx, backlog, position, &mut report)?;
            let recorded = TaskRecords::of(tx.store).tasks_with_evidence();
            for member in backlog.tree.descendants(position).into_iter().chain([position]) {
                if work.is_some() && recorded.has(&backlog.tasks[member]) {
                    Tracking::of(tx.store, tx.now).begin_round(&backlog.tasks[member].id, &record.id)?;
                }
            }
        }
    }
    Ok(report)
}

/// Their changes were part of the feature's diff.
fn accept_subtasks(
    tx: &mut Transaction<'_>,
    backlog: &Backlog,
    feature: usize,
    report: &mut OperationReport,
) -> Result<()> {
    let mut accepted = 0;
    for position in backlog.tree.descendants(feature) {
        let subtask = &as_it_stands(tx, &backlog.tasks[position]);
        if !subtask.awaits_acceptance() {
            continue;
        }
        let record = Record {
            note: Some(format!("With {}", backlog.tasks[feature].id)),
            comments: comments::placed(tx.store, subtask, None),
            ..new_record(tx, subtask, Event::Accepted)
        };
        append(tx, subtask, &record)?;
        comments::update_draft(tx, subtask, |draft| draft.comments.clear())?;
        report.subjects.push(subtask.id.clone().into());
        accepted += 1;
    }
    if accepted > 0 {
        report.summary += &format!(", and {}", count(accepted, "subtask"));
    }
    Ok(())
}

/// A feature is not done while a part of it is being worked on again.
fn reopen_features(
    tx: &mut Transaction<'_>,
    backlog: &Backlog,
    subtask: usize,
    report: &mut OperationReport,
) -> Result<()> {
    for position in backlog.tree.ancestors(subtask) {
        let feature = &backlog.tasks[position];
        if feature.status == Status::Done && feature.place != Place::Archive {
            editing::set_status(tx, feature, Status::InProgress, report)?;
            note_status(tx, feature, &Status::InProgress)?;
            report.subjects.push(feature.id.clone().into());
            report.summary += &format!("; {} is in progress again", feature.id);
        }
    }
    Ok(())
}

pub fn reply(tx: &mut Transaction<'_>, id: &TaskRef, typed: &str) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    refuse_archived(task)?;
    if task.status != Status::Blocked {
        return Err(Error::new(format!("{} is {}, not blocked", task.id, task.status))
            .hint(format!("`meridian-tui task note {} TEXT` adds to its log", task.id)));
    }
    let answer = text::accept("reply", typed, MAX_TEXT_CHARS)?;
    let mut report =
        OperationReport::new(format!("Replied to {}, which is in progress again", task.id), vec![task.id.clone()]);
    let record = Record { note: Some(answer.clone()), ..new_record(tx, task, Event::Replied) };
    append(tx, task, &record)?;
    notes::add_reply(tx, task, &answer)?;
    editing::set_status(tx, task, Status::InProgress, &mut report)?;
    Ok(report)
}
