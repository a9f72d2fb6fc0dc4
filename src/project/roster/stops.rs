//! What halts the queue, and which of its tasks are over. A stop lifts by itself once its cause is gone.

use crate::model::roster::assignments::ClaimState;
use crate::model::roster::queue::{Cause, Entry, Stop};
use crate::model::roster::{Claim, Claimant, Phase, Roster};
use crate::model::task::{Status, Task};
use crate::project::roster::claims::whereabouts;
use crate::project::roster::workplaces::{Workplace, Workplaces};
use crate::project::tasks::files::TaskFiles;

/// Marks the entries that are done, and drops the stops that have lifted.
pub(super) fn settle(roster: &mut Roster, workplaces: &Workplaces<'_>) {
    let is_under_way = roster.queue.has_work();
    for index in 0..roster.queue.entries.len() {
        if is_under_way && roster.queue.entries[index].is_done {
            reopen_if_sent_back(roster, workplaces, index);
        }
        let entry = &roster.queue.entries[index];
        if !entry.is_done && is_over(roster, workplaces, entry) {
            roster.queue.entries[index].is_done = true;
        }
    }
    let mut stops = std::mem::take(&mut roster.queue.stops);
    stops.retain(|stop| still_stands(roster, workplaces, stop));
    roster.queue.stops = stops;
    if !roster.queue.has_work() {
        roster.queue.is_paused = false;
    }
}

fn reopen_if_sent_back(roster: &mut Roster, workplaces: &Workplaces<'_>, index: usize) {
    let Entry { task, home, .. } = roster.queue.entries[index].clone();
    let Some(claim) = roster.claims.get(&task) else { return };
    if !workplaces.at(&claim.worktree.root).is_some_and(|there| there.is_sent_back(&task)) {
        // A person may merge the work first, and review it where they queued it. Then it is reworked there.
        let Some(home) = workplaces.at(&home).filter(|home| home.is_sent_back(&task)) else { return };
        if whereabouts(roster, workplaces, home, &task).is_some() {
            return;
        }
        let by = Claimant { run: String::new(), ..claim.by.clone() };
        roster.claims.insert(task, Claim { by, worktree: home.worktree(), ..claim.clone() });
    }
    roster.queue.entries[index].is_done = false;
    roster.queue.entries[index].is_waived = false;
}

fn is_over(roster: &Roster, workplaces: &Workplaces<'_>, entry: &Entry) -> bool {
    let is_closed_in = |workplace: Workplace<'_>| workplace.task(&entry.task).map(Task::is_closed);
    let is_closed_at_home = || match workplaces.at(&entry.home) {
        Some(home) => is_closed_in(home) == Some(true),
        None => workplaces.all().any(|workplace| is_closed_in(workplace) == Some(true)),
    };
    let Some(claim) = roster.claims.get(&entry.task) else { return is_closed_at_home() };
    if !workplaces.at(&claim.worktree.root).and_then(is_closed_in).unwrap_or(claim.phase == Phase::Closed) {
        return is_closed_at_home();
    }
    // Agents close early, and run their checks afterwards.
    let is_still_at_it = workplaces.at(&claim.worktree.root).is_some_and(|there| {
        let is_in_turn = match claim.phase {
            Phase::Started => true,
            Phase::Reserved | Phase::Unstarted => there.task(&entry.task).is_some_and(Task::awaits_acceptance),
            Phase::Resting | Phase::Closed => false,
        };
        is_in_turn && there.is_running(&claim.by.run)
    });
    !is_still_at_it && in_task(roster, workplaces, entry).is_none()
}

fn still_stands(roster: &Roster, workplaces: &Workplaces<'_>, stop: &Stop) -> bool {
    if stop.cause == Cause::Interrupted {
        return roster.queue.has_work();
    }
    let Some(task) = stop.task.as_ref().filter(|task| roster.queue.open_entry(task).is_some()) else { return false };
    // A host also cuts a turn short when it quits, and then another agent can take over.
    stop.cause != Cause::CutShort
        || whereabouts(roster, workplaces, workplaces.here, task)
            .is_some_and(|found| found.state == ClaimState::Claimed)
}

/// The stop that shows in the task itself, in the worktree where an agent took it.
pub(super) fn in_task(roster: &Roster, workplaces: &Workplaces<'_>, entry: &Entry) -> Option<Stop> {
    if entry.is_waived {
        return None;
    }
    let claim = roster.claims.get(&entry.task)?;
    let workplace = workplaces.at(&claim.worktree.root)?;
    let position = workplace.position(&entry.task)?;
    let task = &workplace.backlog.tasks[position];
    let owner = &workplace.backlog.tasks[workplace.backlog.plan_owner(position)];
    let cause = if task.awaits_acceptance() {
        let mut concerns = TaskFiles::read(workplace.store, task).evidence().check_concerns();
        concerns.retain(|concern| concern.is_failure);
        let failures: Vec<String> = concerns.into_iter().map(|concern| concern.text).collect();
        if failures.is_empty() {
            return None;
        }
        Cause::FailedChecks(failures.join(", "))
    } else if task.is_closed() {
        return None;
    } else if task.status == Status::Blocked {
        Cause::Blocked
    } else if owner.plan.state.holds_edits() || owner.plan.state.needs_a_person() {
        Cause::PlanWaits(owner.id.clone())
    } else {
        return None;
    };
    Some(Stop { task: Some(entry.task.clone()), cause })
}

/// Of a roster that has been settled.
pub(super) fn all(roster: &Roster, workplaces: &Workplaces<'_>) -> Vec<Stop> {
    let mut stops = roster.queue.stops.clone();
    stops.extend(roster.queue.open_entries().filter_map(|entry| in_task(roster, workplaces, entry)));
    stops
}
