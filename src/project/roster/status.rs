//! How the queue stands, for a person: each task, and why nothing goes on.

use std::path::PathBuf;

use crate::model::id::TaskId;
use crate::model::roster::Roster;
use crate::model::roster::assignments::{ClaimState, Hindrance, Obstacle, QueueStatus, Row, RowState};
use crate::model::roster::queue::{Entry, Stop};
use crate::project::roster::claims::whereabouts;
use crate::project::roster::dispatching::choose;
use crate::project::roster::workplaces::Workplaces;
use crate::project::roster::{obstacles, stops};

/// A live session, as the queue sees it.
pub struct Worker {
    pub session: String,
    /// The project's root in its worktree.
    pub root: PathBuf,
    pub is_busy: bool,
    /// Nothing if the queue may prompt it once it is idle.
    pub hindrance: Option<Hindrance>,
    /// The task that it has yet to finish.
    pub task: Option<TaskId>,
}

pub(super) fn read(mut roster: Roster, workplaces: &Workplaces<'_>, workers: &[Worker]) -> QueueStatus {
    stops::settle(&mut roster, workplaces);
    let stops = stops::all(&roster, workplaces);
    let mut rows = Vec::new();
    for entry in roster.queue.entries.iter().filter(|entry| !was_reopened(&roster, workplaces, entry)) {
        let task = workplaces.here.task(&entry.task).or_else(|| workplaces.at(&entry.home)?.task(&entry.task));
        let title = task.map(|task| task.title.clone()).unwrap_or_default();
        rows.push(Row {
            task: entry.task.clone(),
            title,
            state: state_of(&roster, workplaces, workers, &stops, entry),
        });
    }
    let can_go_on = |worker: &Worker| {
        let has_a_task = || {
            workplaces
                .at(&worker.root)
                .is_some_and(|workplace| choose(&roster, workplaces, workplace, worker).is_some())
        };
        worker.is_busy || (worker.hindrance.is_none() && has_a_task())
    };
    let is_stalled =
        roster.queue.has_work() && !roster.queue.is_paused && stops.is_empty() && !workers.iter().any(can_go_on);
    let stall = if is_stalled { Some(why_stalled(&roster, workplaces, &rows, workers)) } else { None };
    QueueStatus { rows, is_paused: roster.queue.is_paused, stops, stall }
}

/// Such a task is neither done nor queued.
fn was_reopened(roster: &Roster, workplaces: &Workplaces<'_>, entry: &Entry) -> bool {
    if !entry.is_done {
        return false;
    }
    let built_at = roster.claims.get(&entry.task).and_then(|claim| workplaces.at(&claim.worktree.root));
    if built_at.is_some_and(|there| there.is_sent_back(&entry.task)) {
        return true;
    }
    let Some(home) = workplaces.at(&entry.home) else { return false };
    home.task(&entry.task).is_some_and(|task| !task.is_closed())
        && whereabouts(roster, workplaces, home, &entry.task).is_none_or(|found| found.state != ClaimState::Finished)
}

fn state_of(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workers: &[Worker],
    stops: &[Stop],
    entry: &Entry,
) -> RowState {
    let claim = roster.claims.get(&entry.task);
    let worked_at = claim.and_then(|claim| Some((claim, workplaces.at(&claim.worktree.root)?.task(&entry.task)?)));
    if entry.is_done {
        let was_built = worked_at.is_none_or(|(_, task)| task.is_closed());
        return RowState::Done(if was_built { claim.map(|claim| claim.worktree.clone()) } else { None });
    }
    if let Some(stop) = stops.iter().find(|stop| stop.task.as_ref() == Some(&entry.task)) {
        return RowState::Stopped(stop.clone());
    }
    if let Some((claim, task)) = worked_at
        && task.is_closed()
    {
        return RowState::Working(claim.worktree.clone());
    }
    if let Some(claim) = claim
        && let Some(there) = workplaces.at(&claim.worktree.root)
        && whereabouts(roster, workplaces, there, &entry.task).is_some_and(|found| found.state == ClaimState::Claimed)
    {
        let obstacle = obstacles::find(roster, workplaces, there, entry, &claim.by.session);
        return obstacle.map_or_else(|| RowState::Working(claim.worktree.clone()), RowState::Waiting);
    }
    // What a free agent lacks matters more than what a planner could do.
    let is_any_free = workers.iter().any(|worker| worker.hindrance.is_none());
    let candidates = workers.iter().filter(|worker| !is_any_free || worker.hindrance.is_none());
    let mut places: Vec<_> = candidates.filter_map(|worker| workplaces.at(&worker.root)).collect();
    if places.is_empty() {
        places.push(workplaces.at(&entry.home).unwrap_or(workplaces.here));
    }
    let mut found = Vec::new();
    for workplace in places {
        match obstacles::find(roster, workplaces, workplace, entry, "") {
            None => return RowState::Ready,
            Some(obstacle) => found.push(obstacle),
        }
    }
    RowState::Waiting(found.swap_remove(0))
}

/// Waiting for another queued task is never the cause.
fn why_stalled(roster: &Roster, workplaces: &Workplaces<'_>, rows: &[Row], workers: &[Worker]) -> String {
    let could_run = rows.iter().any(|row| matches!(row.state, RowState::Ready | RowState::Working(_)));
    if could_run && let Some(reason) = why_no_agent(roster, workplaces, workers) {
        return reason;
    }
    let mut first_waiting = None;
    for row in rows {
        let RowState::Waiting(obstacle) = &row.state else { continue };
        let reason = format!("{} {}", row.task, obstacle.describe());
        match obstacle {
            Obstacle::WaitsFor(id) if roster.queue.open_entries().any(|entry| entry.task == id.as_str()) => {
                first_waiting.get_or_insert(reason);
            }
            Obstacle::WaitsFor(_) => return format!("{reason}, which is not queued"),
            _ => return reason,
        }
    }
    first_waiting.unwrap_or_else(|| "no agent is free".to_owned())
}

/// A session that has a queued task says most, and one that the person has left least.
fn why_no_agent(roster: &Roster, workplaces: &Workplaces<'_>, workers: &[Worker]) -> Option<String> {
    if workers.is_empty() {
        return Some("no agent is running; start one, and send it any message".to_owned());
    }
    let has_queued_task = |worker: &&Worker| {
        let mut claims = roster.queue.open_entries().filter_map(|entry| roster.claims.get(&entry.task));
        claims.any(|claim| claim.by.session == worker.session)
    };
    let mut hindered = workers.iter().filter(|worker| worker.hindrance.is_some());
    let worker = hindered
        .clone()
        .find(has_queued_task)
        .or_else(|| hindered.find(|worker| worker.hindrance != Some(Hindrance::Left)))?;
    Some(format!("the agent in {} {}", workplaces.at(&worker.root)?.worktree(), worker.hindrance.as_ref()?.describe()))
}
