//! How the queue stands, for a person: each task, and why nothing goes on.

use std::path::PathBuf;

use crate::model::id::TaskId;
use crate::model::roster::Roster;
use crate::model::roster::assignments::{ClaimState, Obstacle, QueueStatus, Row, RowState};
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
    /// Whether the queue may prompt it once it is idle.
    pub is_available: bool,
    /// The task that it has yet to finish.
    pub task: Option<TaskId>,
}

pub(super) fn read(mut roster: Roster, workplaces: &Workplaces<'_>, workers: &[Worker]) -> QueueStatus {
    stops::settle(&mut roster, workplaces);
    let stops = stops::all(&roster, workplaces);
    let mut rows = Vec::new();
    for entry in &roster.queue.entries {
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
        worker.is_busy || (worker.is_available && has_a_task())
    };
    let is_stalled =
        roster.queue.has_work() && !roster.queue.is_paused && stops.is_empty() && !workers.iter().any(can_go_on);
    let stall = if is_stalled { Some(why_stalled(&roster, &rows, workers)) } else { None };
    QueueStatus { rows, is_paused: roster.queue.is_paused, stops, stall }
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
    let mut places: Vec<_> = workers.iter().filter_map(|worker| workplaces.at(&worker.root)).collect();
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
fn why_stalled(roster: &Roster, rows: &[Row], workers: &[Worker]) -> String {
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
    let could_run = rows.iter().any(|row| matches!(row.state, RowState::Ready | RowState::Working(_)));
    match first_waiting {
        Some(reason) if !could_run => reason,
        Some(_) | None if workers.is_empty() => "no agent is running; start one, and send it any message".to_owned(),
        Some(_) | None => "no agent is free: each is planning, held, asking, or has another task open".to_owned(),
    }
}
