//! A session's claim on the task that it starts. Only a person takes a task from a live session.
//!
//! A sandbox may forbid writing the roster, and an agent then works unclaimed rather than not at all.

use crate::agent::guard::gate::ReadingGate;
use crate::agent::guard::hold::Hold;
use crate::agent::session::queue;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::roster::assignments::{ClaimState, Whereabouts};
use crate::model::roster::{Claimant, Phase};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Status, next};
use crate::project::{OperationReport, Project, Request};

pub fn claimant(request: &SessionRequest<'_>) -> Claimant {
    let root = request.lineage.root();
    let original = root.original.clone().unwrap_or_else(|| root.id.clone());
    Claimant { session: root.id.clone(), original, run: request.run_id.to_owned() }
}

/// Several agents can build one feature, so only its subtasks are claimed.
fn claimable(backlog: &Backlog, id: &str) -> Option<(usize, TaskId)> {
    let position = backlog.find(id).ok()?;
    if backlog.progress(position).is_some() { None } else { Some((position, backlog.tasks[position].id.clone())) }
}

/// Makes an agent's change, unless it would start, close or archive a task that is another session's.
pub fn guard(
    request: &SessionRequest<'_>,
    change: &Request,
    perform: impl FnOnce() -> Result<OperationReport>,
) -> Result<OperationReport> {
    queue::refuse_other_work(request, change)?;
    if let Request::UpdateTask { id, text, .. } = change
        && text.plan.is_some()
        && let Some(task) = request.view.task(id)
    {
        request.view.project.claims().note_plan_submitted(&task.id).ok();
    }
    match change {
        Request::UpdateTask { id, edit, force, .. } if edit.status == Some(Status::InProgress) => {
            return start(request, id, *force, perform);
        }
        Request::UpdateTask { id, edit, .. } if edit.status.is_some() => refuse_anothers(request, id)?,
        Request::ArchiveTasks(ids) => {
            for id in ids {
                refuse_anothers(request, id)?;
                // Its subtasks would go with it.
                let tasks = request.view.tasks();
                let backlog = tasks.backlog();
                for subtask in backlog.find(id).map(|task| next::open_subtasks(backlog, task)).unwrap_or_default() {
                    refuse_anothers(request, &TaskRef::from(&backlog.tasks[subtask].id))?;
                }
            }
        }
        _ => {}
    }
    perform()
}

fn start(
    request: &SessionRequest<'_>,
    typed: &TaskRef,
    force: bool,
    perform: impl FnOnce() -> Result<OperationReport>,
) -> Result<OperationReport> {
    let tasks = request.view.tasks();
    let backlog = tasks.backlog();
    let Some((position, id)) = claimable(backlog, typed) else { return perform() };
    let claims = request.view.project.claims();
    if !force && let Some(merge) = claims.missing_merge(backlog, position) {
        return Err(Error::new(format!("{id} {}", merge.describe())).hint("tell the user, or take another task"));
    }
    let by = claimant(request);
    let earlier = claims.latest(&id);
    if let Ok(Some(rival)) = claims.take(backlog, &id, &by) {
        return Err(refusal(request, &id, &rival));
    }
    let outcome = perform();
    match outcome {
        Ok(_) => claims.note_started(&id, &by).ok(),
        Err(_) => claims.put_back(&id, earlier).ok(),
    };
    outcome
}

fn refuse_anothers(request: &SessionRequest<'_>, typed: &TaskRef) -> Result<()> {
    let tasks = request.view.tasks();
    let Some((_, id)) = claimable(tasks.backlog(), typed) else { return Ok(()) };
    match request.view.project.claims().rival(tasks.backlog(), &id, &claimant(request)) {
        Some(rival) => Err(refusal(request, &id, &rival)),
        None => Ok(()),
    }
}

fn refusal(request: &SessionRequest<'_>, id: &TaskId, rival: &Whereabouts) -> Error {
    Error::new(whose(&request.view.project, id, rival)).hint(offer(request))
}

fn whose(project: &Project, id: &TaskId, rival: &Whereabouts) -> String {
    let place = &rival.worktree;
    if rival.state == ClaimState::Finished {
        return format!("{id} is done in {place}, which has not been merged here");
    }
    let worktrees = project.other_worktrees();
    let there = worktrees.iter().find(|other| other.root() == place.root).unwrap_or(project);
    let topic = Session::read(there, &rival.session).map(|session| session.topic).unwrap_or_default();
    format!("{id} is claimed by another session (\"{topic}\", in {place}), and only the user can hand it over")
}

fn offer(request: &SessionRequest<'_>) -> String {
    let project = &request.view.project;
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let assignments = project.claims().assignments(backlog);
    match next::order(backlog, &assignments).first() {
        Some(&position) => {
            let task = &backlog.tasks[position];
            format!("take {} instead: {} ({})", task.id, task.title, next::reason(backlog, &assignments, position))
        }
        None => "no other task is ready here, so tell the user".to_owned(),
    }
}

/// A person's choice of task, which ends any other session's claim.
pub fn hand_over(request: &SessionRequest<'_>, id: &TaskId) {
    if claimable(request.view.tasks().backlog(), id).is_some() {
        request.view.project.claims().hand_over(id, &claimant(request)).ok();
    }
}

/// For a task that is in progress, however it came to be. Says whose it is, if it is another's.
pub fn claim_started(request: &SessionRequest<'_>, id: &TaskId) -> Option<String> {
    let tasks = request.view.tasks();
    claimable(tasks.backlog(), id)?;
    let claims = request.view.project.claims();
    let by = claimant(request);
    if let Some(rival) = claims.take(tasks.backlog(), id, &by).ok()? {
        return Some(whose(&request.view.project, id, &rival));
    }
    claims.note_started(id, &by).ok();
    None
}

/// Renews the claim on the active task after a restart or a review, or gives the news that it is another's now.
pub fn keep_up(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let Some(task) = request.active_task() else { return Ok(None) };
    let project = &request.view.project;
    let by = claimant(request);
    let latest = project.claims().latest(&task.id);
    let is_started = matches!(task.status, Status::InProgress | Status::Blocked);
    let lost_to = match latest {
        Some(claim) if claim.by == by => {
            if is_started && claim.phase != Phase::Started {
                project.claims().note_started(&task.id, &by).ok();
            }
            None
        }
        None if !is_started => None,
        _ if is_started => claim_started(request, &task.id),
        _ => {
            let rival = project.claims().rival(request.view.tasks().backlog(), &task.id, &by);
            rival.map(|rival| whose(project, &task.id, &rival))
        }
    };
    let Some(lost_to) = lost_to else { return Ok(None) };
    // Dropping the task would end its hold.
    if Hold::of(request).holding_plan().is_some() {
        return Ok(None);
    }
    request.lineage.current.task = None;
    ReadingGate::of(request).update_flag()?;
    Ok(Some(format!("{lost_to}. It is no longer your task: change nothing more for it, and say where you stopped.")))
}
