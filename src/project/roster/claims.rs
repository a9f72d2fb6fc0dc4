//! Taking a task for a session, and telling what has become of a claim.

use crate::error::Result;
use crate::model::activity::worktree::Worktree;
use crate::model::id::TaskId;
use crate::model::review::log::Event;
use crate::model::roster::assignments::{Assignments, ClaimState, Obstacle, Whereabouts};
use crate::model::roster::{Claim, Claimant, Phase, Roster};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Status, Task};
use crate::project::roster::obstacles;
use crate::project::roster::workplaces::{Workplace, Workplaces};
use crate::project::worktrees::Reading;
use crate::project::worktrees::worktree_at;
use crate::store::roster::LockedRoster;
use crate::store::{Store, roster};

/// What a session of `workplace` has to know before it starts the task. Nothing if it is free.
pub(super) fn whereabouts(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    id: &TaskId,
) -> Option<Whereabouts> {
    let claim = roster.claims.get(id)?;
    let state = state_of(roster, workplaces, workplace, id)?;
    let is_elsewhere = state == ClaimState::Finished || claim.worktree.root != workplace.store.root();
    Some(Whereabouts { state, is_elsewhere, session: claim.by.session.clone(), worktree: claim.worktree.clone() })
}

fn state_of(roster: &Roster, workplaces: &Workplaces<'_>, workplace: Workplace<'_>, id: &TaskId) -> Option<ClaimState> {
    let claim = roster.claims.get(id)?;
    let there = workplaces.at(&claim.worktree.root);
    let task = there.and_then(|there| there.task(id));
    let is_open_here = workplace.task(id).is_some_and(|task| !task.is_closed());
    if claim.phase == Phase::Closed && is_open_here && workplaces.has_left_unmerged_branch(&claim.worktree, workplace) {
        return Some(ClaimState::Finished);
    }
    let (there, task) = (there?, task?);
    if task.is_closed() {
        return if is_open_here && !has_seen_closing(workplace, there, task) {
            Some(ClaimState::Finished)
        } else {
            None
        };
    }
    let is_under_way = matches!(task.status, Status::InProgress | Status::Blocked);
    // A person who reopens a finished task does not give it back to the session.
    let is_held = match claim.phase {
        Phase::Reserved => true,
        Phase::Unstarted => is_under_way || roster.queue.open_entry(id).is_some(),
        Phase::Started | Phase::Resting => is_under_way,
        Phase::Closed => false,
    };
    if is_held && there.is_running(&claim.by.run) {
        return Some(ClaimState::Claimed);
    }
    if task.status == Status::InProgress && is_open_here { Some(ClaimState::Left) } else { None }
}

/// If so, the task is open here because it was reopened.
fn has_seen_closing(workplace: Workplace<'_>, there: Workplace<'_>, task: &Task) -> bool {
    let Some(own_copy) = workplace.task(&task.id) else { return false };
    let known = workplace.review_log(own_copy).0;
    let log = there.review_log(task).0;
    let closing = log.iter().rfind(|record| record.event == Event::Closed);
    closing.is_some_and(|closing| known.iter().any(|record| record.id == closing.id))
}

pub(super) fn has_plan_waiting_elsewhere(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    id: &TaskId,
) -> bool {
    let waits_there = |worktree: &Worktree| {
        let task = workplaces.at(&worktree.root).and_then(|there| there.task(id));
        task.is_some_and(|task| !task.is_closed() && task.plan.state.holds_edits())
    };
    workplace.task(id).is_some_and(|task| !task.is_closed() && !task.plan.state.was_put_to_a_person())
        && roster.plans.get(id).is_some_and(waits_there)
}

/// Ends the session's other reservations. It keeps what it has started.
pub(super) fn reserve(roster: &mut Roster, store: &Store, id: &TaskId, by: &Claimant) {
    roster.claims.retain(|task, claim| task == id || !claim.phase.is_reservation() || claim.by.session != by.session);
    // Turns count across sessions, or two agents could pass a task to and fro for ever.
    let earlier = roster.claims.get(id).filter(|claim| claim.by.session == by.session || !claim.phase.is_reservation());
    let prompts = earlier.map_or(0, |claim| claim.prompts);
    let claim = Claim { by: by.clone(), worktree: worktree_at(store.root()), phase: Phase::Reserved, prompts };
    roster.claims.insert(id.clone(), claim);
}

#[derive(Clone, Copy)]
pub struct Claims<'a> {
    store: &'a Store,
}

impl<'a> Claims<'a> {
    pub(in crate::project) fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Whether or not it still stands.
    pub fn latest(self, id: &TaskId) -> Option<Claim> {
        roster::read(self.store).claims.remove(id)
    }

    pub fn assignments(self, backlog: &Backlog) -> Assignments {
        self.assignments_knowing(backlog, &[])
    }

    /// For a caller that has read other worktrees already.
    pub fn assignments_knowing(self, backlog: &Backlog, known: &[Reading]) -> Assignments {
        let roster = roster::read(self.store);
        let workplaces = Workplaces::around(self.store, backlog).knowing(known);
        let mut assignments = Assignments::default();
        for id in roster.claims.keys() {
            if workplaces.here.task(id).is_some_and(|task| !task.is_closed())
                && let Some(whereabouts) = whereabouts(&roster, &workplaces, workplaces.here, id)
            {
                assignments.whereabouts.insert(id.clone(), whereabouts);
            }
        }
        for (id, worktree) in &roster.plans {
            if has_plan_waiting_elsewhere(&roster, &workplaces, workplaces.here, id) {
                assignments.plans_elsewhere.insert(id.clone(), worktree.clone());
            }
        }
        assignments.queued = roster.queue.open_entries().map(|entry| entry.task.clone()).collect();
        assignments
    }

    /// The other session that has the task, or has finished it.
    pub fn rival(self, backlog: &Backlog, id: &TaskId, by: &Claimant) -> Option<Whereabouts> {
        rival(&roster::read(self.store), &Workplaces::around(self.store, backlog), id, by)
    }

    /// The merge that would bring the code of one of the task's prerequisites here.
    pub fn missing_merge(self, backlog: &Backlog, position: usize) -> Option<Obstacle> {
        let workplaces = Workplaces::around(self.store, backlog);
        let obstacle =
            obstacles::among_prerequisites(&roster::read(self.store), &workplaces, workplaces.here, position)?;
        if matches!(obstacle, Obstacle::Merge { .. }) { Some(obstacle) } else { None }
    }

    /// Reserves the task, unless there is a rival, which it gives.
    pub fn take(self, backlog: &Backlog, id: &TaskId, by: &Claimant) -> Result<Option<Whereabouts>> {
        let mut locked = LockedRoster::open(self.store)?;
        let workplaces = Workplaces::around(self.store, backlog);
        if let Some(rival) = rival(&locked.roster, &workplaces, id, by) {
            return Ok(Some(rival));
        }
        forget_finished(&mut locked.roster, &workplaces);
        reserve(&mut locked.roster, self.store, id, by);
        locked.save()?;
        Ok(None)
    }

    /// For a person's choice, which no other claim stands against.
    pub fn hand_over(self, id: &TaskId, to: &Claimant) -> Result<()> {
        self.update(|roster| reserve(roster, self.store, id, to))
    }

    pub fn note_plan_submitted(self, id: &TaskId) -> Result<()> {
        if self.store.git().other_checkouts().is_empty() {
            return Ok(());
        }
        self.update(|roster| {
            roster.plans.insert(id.clone(), worktree_at(self.store.root()));
        })
    }

    pub fn note_started(self, id: &TaskId, by: &Claimant) -> Result<()> {
        self.update(|roster| {
            if let Some(claim) = roster.claims.get_mut(id)
                && claim.by == *by
            {
                claim.phase = Phase::Started;
            }
        })
    }

    /// For a start that was refused after all.
    pub fn put_back(self, id: &TaskId, earlier: Option<Claim>) -> Result<()> {
        self.update(|roster| {
            roster.claims.remove(id);
            roster.claims.extend(earlier.map(|claim| (id.clone(), claim)));
        })
    }

    /// For a session that ends while its host runs on.
    pub fn release_all(self, session: &str) -> Result<()> {
        if roster::read(self.store).claims.values().all(|claim| claim.by.session != session) {
            return Ok(());
        }
        self.update(|roster| {
            for claim in roster.claims.values_mut().filter(|claim| claim.by.session == session) {
                claim.by.run.clear();
            }
        })
    }

    fn update(self, change: impl FnOnce(&mut Roster)) -> Result<()> {
        let mut locked = LockedRoster::open(self.store)?;
        change(&mut locked.roster);
        locked.save()
    }
}

fn rival(roster: &Roster, workplaces: &Workplaces<'_>, id: &TaskId, by: &Claimant) -> Option<Whereabouts> {
    let whereabouts = whereabouts(roster, workplaces, workplaces.here, id)?;
    match whereabouts.state {
        ClaimState::Claimed if roster.claims[id].by.original == by.original => None,
        ClaimState::Claimed | ClaimState::Finished => Some(whereabouts),
        ClaimState::Left => None,
    }
}

/// A claim is of no more use once no worktree has the task open, or a task that waits for its code.
fn forget_finished(roster: &mut Roster, workplaces: &Workplaces<'_>) {
    let is_of_use = |workplace: Workplace<'_>, id: &TaskId| {
        let Some(position) = workplace.position(id) else { return false };
        let backlog = workplace.backlog;
        let mut dependants = backlog.tree.lineage(position).flat_map(|task| &backlog.graph.unblocks[task]);
        !backlog.tasks[position].is_closed() || dependants.any(|&dependant| !backlog.tasks[dependant].is_closed())
    };
    roster.plans.retain(|id, _| workplaces.all().any(|workplace| is_of_use(workplace, id)));
    let queue = &roster.queue;
    roster.claims.retain(|id, _| {
        queue.entries.iter().any(|entry| entry.task == *id)
            || workplaces.all().any(|workplace| is_of_use(workplace, id))
    });
}
