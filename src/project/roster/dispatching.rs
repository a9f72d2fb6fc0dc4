//! Giving a session its next queued task, and judging how its turn ended.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::roster::assignments::{ClaimState, Obstacle, QueueStatus, Whereabouts};
use crate::model::roster::queue::{Cause, Entry, MAX_PROMPTS, Stop};
use crate::model::roster::{Claimant, Phase, Roster};
use crate::model::task::backlog::Backlog;
use crate::project::roster::claims::{reserve, whereabouts};
use crate::project::roster::status::{self, Worker};
use crate::project::roster::workplaces::{Workplace, Workplaces};
use crate::project::roster::{obstacles, stops};
use crate::project::tasks::set::TaskSet;
use crate::project::worktrees::Reading;
use crate::store::fs::stamp::Stamp;
use crate::store::local::files::StateFile;
use crate::store::local::live::Bridges;
use crate::store::names::BACKLOG;
use crate::store::roster::LockedRoster;
use crate::store::{Store, discovery, roster};

pub enum Dispatch {
    New(TaskId),
    /// The session has it already.
    CarryOn(TaskId),
    /// Its session has ended.
    TakeOver(TaskId, Whereabouts),
}

pub enum TurnEnd {
    Replied {
        has_changed_files: bool,
    },
    Interrupted,
    /// With the host's message, masked.
    Failed(String),
    CutShort,
}

/// The session's own task, unless that has come to wait for another. Else the first that can start in its worktree.
pub(super) fn choose<'r>(
    roster: &'r Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    worker: &Worker,
) -> Option<&'r Entry> {
    let obstacle = |entry: &Entry| obstacles::find(roster, workplaces, workplace, entry, &worker.session);
    if let Some(task) = &worker.task {
        let entry = roster.queue.open_entry(task)?;
        match obstacle(entry) {
            None => return Some(entry),
            Some(Obstacle::WaitsFor(_)) => {}
            Some(_) => return None,
        }
    }
    // Until its turn is over, a closed task's checks may yet fail.
    let is_settled = |entry: &&Entry| {
        let mut prerequisites =
            workplace.position(&entry.task).into_iter().flat_map(|task| workplace.backlog.awaited(task));
        prerequisites.all(|task| roster.queue.open_entry(&workplace.backlog.tasks[task].id).is_none())
    };
    roster.queue.open_entries().filter(is_settled).find(|entry| obstacle(entry).is_none())
}

#[derive(Clone, Copy)]
pub struct Dispatcher<'a> {
    store: &'a Store,
}

impl<'a> Dispatcher<'a> {
    pub(in crate::project) fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn has_work(self) -> bool {
        roster::read(self.store).queue.has_work()
    }

    pub fn is_queued(self, task: &TaskId) -> bool {
        roster::read(self.store).queue.open_entry(task).is_some()
    }

    /// Whether the session has or had one of the tasks that are in the queue now.
    pub fn has_joined(self, session: &str) -> bool {
        let Roster { claims, queue, .. } = roster::read(self.store);
        queue.entries.iter().filter_map(|entry| claims.get(&entry.task)).any(|claim| claim.by.session == session)
    }

    /// Makes the hosts ask for work for their idle sessions.
    pub fn nudge(self) -> Result<()> {
        if !self.has_work() {
            return Ok(());
        }
        let mut locked = LockedRoster::open(self.store)?;
        locked.roster.nudges += 1;
        locked.save()
    }

    /// `workers` is asked only if something is queued.
    pub fn status(self, backlog: &Backlog, known: &[Reading], workers: impl FnOnce() -> Vec<Worker>) -> QueueStatus {
        let roster = roster::read(self.store);
        let workers = if roster.queue.has_work() { workers() } else { Vec::new() };
        status::read(roster, &Workplaces::around(self.store, backlog).knowing(known), &workers)
    }

    /// Reserves the task for the session, so that no other gets it.
    pub fn take_next(self, worker: &Worker, by: &Claimant) -> Result<Option<Dispatch>> {
        self.update(|roster, workplaces| {
            stops::settle(roster, workplaces);
            if roster.queue.is_paused || !stops::all(roster, workplaces).is_empty() {
                return None;
            }
            let id = choose(roster, workplaces, workplaces.here, worker)?.task.clone();
            if roster.claims.get(&id).is_some_and(|claim| claim.prompts >= MAX_PROMPTS) {
                stop(roster, Some(id), Cause::Unfinished);
                return None;
            }
            let earlier = whereabouts(roster, workplaces, workplaces.here, &id);
            if earlier.as_ref().is_none_or(|earlier| earlier.state != ClaimState::Claimed) {
                reserve(roster, self.store, &id, by);
            }
            let claim = roster.claims.get_mut(&id)?;
            claim.prompts += 1;
            claim.phase = match claim.phase {
                Phase::Resting => Phase::Started,
                Phase::Unstarted => Phase::Reserved,
                phase => phase,
            };
            for entry in roster.queue.entries.iter_mut().filter(|entry| entry.task == id) {
                entry.is_waived = false;
            }
            Some(match earlier {
                Some(earlier) if earlier.session == by.session => Dispatch::CarryOn(id),
                Some(earlier) => Dispatch::TakeOver(id, earlier),
                None => Dispatch::New(id),
            })
        })
    }

    /// `active` is the open task that the session has.
    pub fn note_turn_end(self, session: &str, active: Option<&TaskId>, end: TurnEnd) -> Result<()> {
        let known = roster::read(self.store);
        let has_claims = known.claims.values().any(|claim| claim.by.session == session && claim.phase != Phase::Closed);
        if !has_claims && !known.queue.has_work() {
            return Ok(());
        }
        self.update(|roster, workplaces| {
            for (id, claim) in &mut roster.claims {
                if claim.by.session != session {
                    continue;
                }
                if workplaces.here.task(id).is_some_and(|task| task.is_closed()) {
                    claim.phase = Phase::Closed;
                    claim.prompts = 0;
                } else if claim.phase == Phase::Started {
                    claim.phase = Phase::Resting;
                } else if claim.phase == Phase::Reserved && claim.prompts > 0 {
                    claim.phase = Phase::Unstarted;
                }
            }
            stops::settle(roster, workplaces);
            let is_own = |task: &&TaskId| roster.claims.get(*task).is_some_and(|claim| claim.by.session == session);
            let entry = active.filter(is_own).and_then(|task| roster.queue.open_entry(task));
            let is_explained = entry.is_some_and(|entry| {
                stops::in_task(roster, workplaces, &Entry { is_waived: false, ..entry.clone() }).is_some()
            });
            let task = entry.map(|entry| entry.task.clone());
            let cause = match end {
                TurnEnd::Interrupted if roster.queue.has_work() => Cause::Interrupted,
                TurnEnd::Failed(error) if task.is_some() => Cause::ModelError(error),
                // After such an end the host does not ask for work by itself.
                TurnEnd::Failed(_) | TurnEnd::CutShort if task.is_none() => {
                    roster.nudges += 1;
                    return;
                }
                _ if task.is_none() || is_explained => return,
                TurnEnd::CutShort => Cause::CutShort,
                TurnEnd::Replied { has_changed_files: false } if !roster.queue.is_paused => Cause::NoProgress,
                TurnEnd::Replied { .. } | TurnEnd::Interrupted | TurnEnd::Failed(_) => return,
            };
            roster.queue.is_paused |= cause == Cause::Interrupted;
            stop(roster, task, cause);
        })
    }

    /// Changes whenever an idle session may have got something to do. No file shows that a claim's host was killed.
    pub fn stamp(self) -> u64 {
        let roster = roster::read(self.store);
        let mut hasher = DefaultHasher::new();
        if !roster.queue.has_work() {
            return hasher.finish();
        }
        serde_json::to_vec(&roster).unwrap_or_default().hash(&mut hasher);
        for store in discovery::other_worktrees(self.store).iter().chain([self.store]) {
            store.stamp(&[BACKLOG, StateFile::Journal.path()]).hash(&mut hasher);
            for bridge in Bridges::of(store).live() {
                bridge.name.hash(&mut hasher);
            }
        }
        if let Some(repository) = self.store.git().repository() {
            (Stamp::of(&repository.git_folder.join("logs/HEAD")), repository.has_stopped()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The tasks are read under the lock, so that they are no older than the roster.
    fn update<T>(self, change: impl FnOnce(&mut Roster, &Workplaces<'_>) -> T) -> Result<T> {
        let mut locked = LockedRoster::open(self.store)?;
        let tasks = TaskSet::load(self.store);
        let outcome = change(&mut locked.roster, &Workplaces::around(self.store, tasks.backlog()));
        locked.save()?;
        Ok(outcome)
    }
}

/// A task has one stop at a time, and only a person's resuming gives it further prompts.
fn stop(roster: &mut Roster, task: Option<TaskId>, cause: Cause) {
    if let Some(claim) = task.as_ref().and_then(|task| roster.claims.get_mut(task)) {
        claim.prompts = 0;
    }
    roster.queue.stops.retain(|stop| stop.task != task);
    roster.queue.stops.push(Stop { task, cause });
}
