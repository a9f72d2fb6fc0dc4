//! What keeps a queued task from starting in one worktree.

use crate::model::id::TaskId;
use crate::model::plan::PlanState;
use crate::model::roster::assignments::{ClaimState, Lack, Obstacle};
use crate::model::roster::queue::Entry;
use crate::model::roster::{Claim, Roster};
use crate::model::task::{Status, Task};
use crate::project::roster::claims::{has_plan_waiting_elsewhere, whereabouts};
use crate::project::roster::presence_of_code::has_code;
use crate::project::roster::workplaces::{Workplace, Workplaces};

/// Nothing if it can start there. A claim of `session` is no obstacle.
pub(super) fn find(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    entry: &Entry,
    session: &str,
) -> Option<Obstacle> {
    let id = &entry.task;
    if let Some(whereabouts) = whereabouts(roster, workplaces, workplace, id) {
        match whereabouts.state {
            ClaimState::Claimed if whereabouts.session == session => {}
            ClaimState::Claimed | ClaimState::Finished => return Some(Obstacle::Taken(whereabouts)),
            // The work so far is there, so an agent there would be better, but none may come.
            ClaimState::Left => {}
        }
    }
    if let Some(obstacle) = in_rework(roster, workplaces, workplace, id, session) {
        return Some(obstacle);
    }
    let home = workplaces.at(&entry.home).filter(|home| home.task(id).is_some());
    let Some(position) = workplace.position(id) else {
        let Some(from) = home.or_else(|| workplaces.all().find(|other| other.task(id).is_some())) else {
            return Some(Obstacle::Gone);
        };
        return Some(Obstacle::Merge { lacks: Lack::Task, from: from.worktree(), into: workplace.worktree() });
    };
    // A person's latest word is where they queued it, and an agent's where it was last worked on.
    let last_worked = roster.claims.get(id).and_then(|claim| workplaces.at(&claim.worktree.root));
    for place in [Some(workplace), home, last_worked].into_iter().flatten() {
        if let Some(obstacle) = place.position(id).and_then(|position| in_status(place, position)) {
            return Some(obstacle);
        }
    }
    if let Some(obstacle) = in_plan(workplace, home.unwrap_or(workplace), entry) {
        return Some(obstacle);
    }
    for above in workplace.backlog.tree.lineage(position).map(|above| &workplace.backlog.tasks[above].id) {
        if has_plan_waiting_elsewhere(roster, workplaces, workplace, above) {
            return Some(Obstacle::PlanWaits(above.clone()));
        }
    }
    if let Some(obstacle) = among_prerequisites(roster, workplaces, workplace, position) {
        return Some(obstacle);
    }
    // Last, since it reads every worktree's tasks.
    if let Some(obstacle) = called_off_elsewhere(roster, workplaces, entry) {
        return Some(obstacle);
    }
    if workplace.store.git().repository().is_some_and(|repository| repository.has_stopped()) {
        return Some(Obstacle::GitHasStopped(workplace.worktree()));
    }
    None
}

/// Work that was sent back stays in its worktree, and with its session while that lives.
fn in_rework(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    id: &TaskId,
    session: &str,
) -> Option<Obstacle> {
    let claim = roster.claims.get(id)?;
    let there = workplaces.at(&claim.worktree.root).filter(|there| there.is_sent_back(id))?;
    let is_anothers = !workplace.is(there) || (claim.by.session != session && there.is_running(&claim.by.run));
    if is_anothers { Some(Obstacle::SentBack(there.worktree())) } else { None }
}

fn in_status(workplace: Workplace<'_>, position: usize) -> Option<Obstacle> {
    for above in workplace.backlog.tree.lineage(position) {
        let task = &workplace.backlog.tasks[above];
        let is_stopped = match task.status {
            Status::Todo | Status::InProgress => false,
            Status::Blocked | Status::Cancelled => true,
            Status::Done | Status::Other(_) => above == position,
        };
        if is_stopped {
            let feature = if above == position { None } else { Some(task.id.clone()) };
            return Some(Obstacle::Status { feature, status: task.status.to_string() });
        }
    }
    None
}

/// The task, or the feature above it, that is cancelled or blocked there.
pub(super) fn called_off<'a>(workplace: Workplace<'a>, id: &TaskId) -> Option<&'a Task> {
    let lineage = workplace.backlog.tree.lineage(workplace.position(id)?);
    lineage
        .map(|above| &workplace.backlog.tasks[above])
        .find(|task| matches!(task.status, Status::Blocked | Status::Cancelled))
}

fn called_off_elsewhere(roster: &Roster, workplaces: &Workplaces<'_>, entry: &Entry) -> Option<Obstacle> {
    for place in workplaces.all() {
        let Some(task) = called_off(place, &entry.task) else { continue };
        // An agent's block stays behind in its worktree when the task is handed to another.
        let was_left_behind = task.status == Status::Blocked && roster.claims.contains_key(&task.id);
        if !was_left_behind && !entry.overruled.iter().any(|root| root == place.store.root()) {
            let (task, status) = (task.id.clone(), task.status.to_string());
            return Some(Obstacle::CalledOff { task, status, worktree: place.worktree() });
        }
    }
    None
}

fn in_plan(workplace: Workplace<'_>, home: Workplace<'_>, entry: &Entry) -> Option<Obstacle> {
    let owner_in = |place: Workplace<'_>| {
        let owner = &place.backlog.tasks[place.backlog.plan_owner(place.position(&entry.task)?)];
        Some((owner.id.clone(), owner.plan.state))
    };
    let (owner, state) = owner_in(workplace)?;
    let (owner_at_home, state_at_home) = owner_in(home)?;
    let is_approved = |state: PlanState| state.is_frozen() && !state.holds_edits();
    if state_at_home.holds_edits() {
        return Some(Obstacle::PlanWaits(owner_at_home));
    }
    if is_approved(state_at_home) && !state.is_frozen() {
        let lacks = Lack::Approval(owner_at_home);
        return Some(Obstacle::Merge { lacks, from: home.worktree(), into: workplace.worktree() });
    }
    if state.holds_edits() { Some(Obstacle::PlanWaits(owner)) } else { None }
}

/// One that is still open comes before one that has to be merged, since merging now would not be enough.
pub(super) fn among_prerequisites(
    roster: &Roster,
    workplaces: &Workplaces<'_>,
    workplace: Workplace<'_>,
    position: usize,
) -> Option<Obstacle> {
    let backlog = workplace.backlog;
    if let Some(missing) = backlog.tree.lineage(position).flat_map(|task| &backlog.missing[task]).next() {
        return Some(Obstacle::WaitsFor(missing.clone()));
    }
    let mut awaited = backlog.tree.descendants(position);
    for prerequisite in backlog.prerequisites(position) {
        awaited.extend(backlog.tree.descendants(prerequisite));
        awaited.push(prerequisite);
    }
    let mut merge = None;
    for task in awaited.into_iter().map(|position| &backlog.tasks[position]) {
        let is_unmerged = match whereabouts(roster, workplaces, workplace, &task.id) {
            Some(whereabouts) if whereabouts.state == ClaimState::Finished => true,
            None if task.is_closed() => false,
            Some(_) | None => return Some(Obstacle::WaitsFor(task.id.to_string())),
        };
        if merge.is_none()
            && let Some(Claim { worktree: source, .. }) = roster.claims.get(&task.id)
            && (is_unmerged || !has_code(workplaces, workplace, source, &task.id))
        {
            let (lacks, from) = match workplaces.at(&source.root) {
                Some(there) if !workplaces.has_left_unmerged_branch(source, workplace) => {
                    (Lack::Code(task.id.clone()), there.worktree())
                }
                Some(_) | None => (Lack::CommittedCode(task.id.clone()), source.clone()),
            };
            merge = Some(Obstacle::Merge { lacks, from, into: workplace.worktree() });
        }
    }
    merge
}
