//! The tasks that have come further in another worktree than this one's files say.
//!
//! Whatever shows tasks to a person takes them from [`Elsewhere::apply`], so that rows, glyphs and counts agree.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::activity::worktree::Worktree;
use crate::model::plan::PlanSummary;
use crate::model::review::log::Event;
use crate::model::roster::assignments::{Assignments, ClaimState, Whereabouts};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Status, Task};
use crate::project::opening::Project;
use crate::project::worktrees::Reading;

/// How a task stands in that worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
struct State {
    worktree: Worktree,
    status: Status,
    plan: PlanSummary,
    last_review: Option<Event>,
}

impl State {
    fn of(task: &Task, worktree: &Worktree) -> Self {
        Self { worktree: worktree.clone(), status: task.status.clone(), plan: task.plan, last_review: task.last_review }
    }
}

/// By positions in the backlog that it was found for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Elsewhere(BTreeMap<usize, State>);

impl Reading {
    fn copy_of(&self, task: &Task) -> Option<&Task> {
        self.tasks.backlog().task_with(&task.id)
    }
}

impl Elsewhere {
    /// From files read afresh.
    pub fn read(project: &Project, backlog: &Backlog) -> Self {
        let others: Vec<Reading> = project.other_sites().into_iter().map(Reading::elsewhere).collect();
        Self::find(project, backlog, &project.claims().assignments_knowing(backlog, &others), &others)
    }

    pub fn find(project: &Project, backlog: &Backlog, assignments: &Assignments, others: &[Reading]) -> Self {
        let reading_of = |worktree: &Worktree| others.iter().find(|other| other.project.root() == worktree.root);
        let mut found = Self::default();
        for (position, task) in backlog.tasks.iter().enumerate() {
            let state = if let Some(whereabouts) = assignments.whereabouts.get(&task.id)
                && whereabouts.is_elsewhere
                && whereabouts.state != ClaimState::Left
            {
                Some(as_claimed(task, whereabouts, reading_of(&whereabouts.worktree), others))
            } else if let Some(worktree) = assignments.plans_elsewhere.get(&task.id) {
                let copy = reading_of(worktree).and_then(|there| there.copy_of(task));
                copy.map(|copy| State { plan: copy.plan, ..State::of(task, worktree) })
            } else if task.is_closed() && task.last_review.is_some() {
                others.iter().find_map(|other| reopened_in(other, project, task))
            } else {
                None
            };
            found.0.extend(state.map(|state| (position, state)));
        }
        found.add_finished_features(backlog, others);
        found
    }

    /// A feature has no claim of its own. It is where all of its subtasks have come together.
    fn add_finished_features(&mut self, backlog: &Backlog, others: &[Reading]) {
        let features: BTreeSet<usize> = self.unmerged(backlog).flat_map(|task| backlog.tree.ancestors(task)).collect();
        for feature in features {
            let task = &backlog.tasks[feature];
            if task.is_closed() || self.0.contains_key(&feature) {
                continue;
            }
            let total = backlog.progress(feature).unwrap_or_default().total;
            for other in others {
                let theirs = other.tasks.backlog();
                let progress = theirs.position_of(&task.id).and_then(|position| theirs.progress(position));
                if progress.is_some_and(|progress| progress.done == progress.total && progress.total >= total)
                    && let (Some(copy), Some(worktree)) = (other.copy_of(task), other.site.other())
                {
                    self.0.insert(feature, State::of(copy, worktree));
                    break;
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn worktree_of(&self, task: usize) -> Option<&Worktree> {
        Some(&self.0.get(&task)?.worktree)
    }

    /// The tasks that are closed there, and open in this worktree's `backlog`.
    pub fn unmerged(&self, backlog: &Backlog) -> impl Iterator<Item = usize> {
        let closed = self.0.iter().filter(|(_, state)| state.status.is_closed());
        closed.map(|(&task, _)| task).filter(|&task| !backlog.tasks[task].is_closed())
    }

    /// The same tasks in the same positions, each as it stands where it has come furthest.
    pub fn apply(&self, backlog: &Backlog) -> Backlog {
        let mut tasks = backlog.tasks.clone();
        for (&position, state) in &self.0 {
            let task = &mut tasks[position];
            task.status = state.status.clone();
            task.last_review = state.last_review;
            // One that waits here is still to be decided here.
            if !task.plan.state.needs_a_person() {
                task.plan = state.plan;
            }
        }
        let mut applied = Backlog::new(tasks);
        applied.is_partial = backlog.is_partial;
        applied.unmerged = self.unmerged(backlog).collect();
        applied
    }
}

/// `there` is the claim's worktree, unless that is gone or shares this one's files.
fn as_claimed(task: &Task, whereabouts: &Whereabouts, there: Option<&Reading>, others: &[Reading]) -> State {
    let copy = there.and_then(|there| there.copy_of(task)).unwrap_or(task);
    if let Some(there) = there
        && copy.awaits_acceptance()
        && let Some(accepted) = others.iter().find_map(|other| accepted_in(other, there, copy))
    {
        return accepted;
    }
    let mut state = State::of(copy, &whereabouts.worktree);
    // The claim knows best: its task may only be reserved, and its worktree may have left the branch.
    if whereabouts.state == ClaimState::Finished && !copy.is_closed() {
        state.status = Status::Done;
    } else if copy.status == Status::Todo {
        state.status = Status::InProgress;
    }
    state
}

/// A subtask is accepted with its feature, in a worktree that has merged it.
fn accepted_in(other: &Reading, source: &Reading, task: &Task) -> Option<State> {
    let copy = other.copy_of(task).filter(|copy| copy.review() == Some(Event::Accepted))?;
    let closing = source.project.review_log(task).0.pop()?;
    if other.project.review_log(copy).0.contains(&closing) { Some(State::of(copy, other.site.other()?)) } else { None }
}

/// Merged work is sent back in the worktree that built it, and this one's copy stays closed.
fn reopened_in(other: &Reading, here: &Project, task: &Task) -> Option<State> {
    let copy = other.copy_of(task).filter(|copy| !copy.is_closed() && copy.last_review.is_some())?;
    let log = here.review_log(task).0;
    let closing = log.iter().rfind(|record| record.event == Event::Closed)?;
    let their_log = other.project.review_log(copy).0;
    let mut since = their_log.iter().skip_while(|record| *record != closing);
    if since.any(|record| record.event == Event::SentBack && !log.contains(record)) {
        Some(State::of(copy, other.site.other()?))
    } else {
        None
    }
}
