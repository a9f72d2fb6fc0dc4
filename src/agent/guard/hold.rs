//! Whether a session's code edits wait for a person. This only looks; `hold_review` keeps the session's record of it.
//!
//! A hold begins with a plan that waits, and only a person ends it: by deciding, by closing the task or by choosing another.

use crate::agent::context::next_work::first_to_build;
use crate::agent::guard::wording::{Approach, way_out};
use crate::agent::session::lineage::Lineage;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Doubt, LastHold, Session, last_decision};
use crate::agent::view::{ProjectView, find_open_task, governing_plan};
use crate::model::id::TaskId;
use crate::model::plan::{Plan, PlanState};
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::project::Project;

pub struct WaitingPlan {
    pub task: Task,
    pub plan: Plan,
}

pub struct Hold<'a> {
    view: &'a ProjectView,
    lineage: &'a Lineage,
    /// Whether a plan that waits holds this session's edits.
    is_enabled: bool,
}

impl<'a> Hold<'a> {
    pub fn of(request: &'a SessionRequest<'_>) -> Self {
        Self::new(request.view, &request.settings, &request.lineage)
    }

    pub(super) fn new(view: &'a ProjectView, settings: &Settings, lineage: &'a Lineage) -> Self {
        let is_wanted = settings.hold_edits || lineage.sessions().any(|session| session.outlasts_setting);
        Self { view, lineage, is_enabled: is_wanted && lineage.current.host.has_hooks() }
    }

    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Whether or not the settings let it hold edits.
    pub fn waiting_plan(&self) -> Option<WaitingPlan> {
        let project = &self.view.project;
        let tasks = self.view.tasks();
        for (depth, session) in self.lineage.sessions().enumerate() {
            if let Some(waiting) = waiting_plan(session, project, tasks.backlog()) {
                let mut children = self.lineage.sessions().take(depth);
                let is_lifted = children.any(|child| builds_approved(child, project, tasks.backlog()));
                return if is_lifted { None } else { Some(waiting) };
            }
        }
        None
    }

    pub fn holding_plan(&self) -> Option<WaitingPlan> {
        if self.is_enabled { self.waiting_plan() } else { None }
    }

    /// Why code edits are held, and the way out.
    pub fn reason(&self) -> Option<String> {
        if !self.is_enabled {
            return None;
        }
        if let Some(WaitingPlan { task, plan }) = self.waiting_plan() {
            let mut reason = way_out(&task, &plan, Approach::of(&self.lineage.current));
            if let Some(ready) = self.approved_and_ready() {
                reason += &format!(". {} is approved: set it in_progress to build that meanwhile", ready.id);
            }
            return Some(reason);
        }
        let doubted = self.lineage.sessions().find_map(|session| reason_for_doubt(session.last_hold.as_ref()?));
        doubted.or_else(|| self.reason_in_other_worktree())
    }

    /// A task that the session left while it waited, or a subtask of that, which may be built now.
    pub fn approved_and_ready(&self) -> Option<Task> {
        let tasks = self.view.tasks();
        let may_be_built = |task: &Task| may_be_built(&self.view.project, tasks.backlog(), task);
        let approved = self.left_tasks().into_iter().filter(may_be_built);
        approved.filter_map(|task| first_to_build(self.view, &self.lineage.current, &task.id)).find(may_be_built)
    }

    /// The open tasks that the session left while their plans waited, oldest first.
    pub fn left_tasks(&self) -> Vec<Task> {
        self.lineage.current.left_held.iter().filter_map(|(id, _)| self.view.open_task(id)).collect()
    }

    /// A session that was moved here left its state, and the plan that it waits on, in the checkout that it came from.
    fn reason_in_other_worktree(&self) -> Option<String> {
        for other in self.view.project.other_worktrees() {
            let states: Vec<Session> =
                self.lineage.sessions().filter_map(|session| Session::read(&other, &session.id)).collect();
            if states.is_empty() {
                continue;
            }
            let tasks = other.tasks();
            let Some(id) = states.iter().find_map(|state| held_by(state, &other, tasks.backlog())) else { continue };
            if self.view.task(&id).is_some_and(|task| is_approved(&self.view.project.plan(&task))) {
                continue;
            }
            return Some(format!(
                "the plan of {id} waits for the user in {}, where this session was before. End your turn, and tell the user to decide on it there",
                other.root().display()
            ));
        }
        None
    }
}

/// The task that holds a session, for those who only look on.
pub fn held_by(session: &Session, project: &Project, backlog: &Backlog) -> Option<TaskId> {
    if !session.host.has_hooks() {
        return None;
    }
    if let Some(waiting) = waiting_plan(session, project, backlog) {
        return Some(waiting.task.id);
    }
    let doubted = session.last_hold.as_ref().filter(|last| last.doubt.is_some())?;
    Some(doubted.task.clone())
}

pub fn is_approved(plan: &Plan) -> bool {
    matches!(plan.state(), PlanState::Approved | PlanState::Amended)
}

/// An approval is used up once its task is finished, so an agent gains nothing by reopening that.
/// A feature's reaches only the subtasks that were approved with it, and those that a person has put there.
pub(super) fn may_be_built(project: &Project, backlog: &Backlog, task: &Task) -> bool {
    let governing = governing_plan(project, backlog, task);
    let journal = project.journal();
    if !is_approved(&governing.plan) || journal.was_finished(&task.id) {
        return false;
    }
    let owner = &governing.owner;
    if owner.id == task.id {
        return true;
    }
    let is_covered = governing.was_approved_with(&task.id)
        || journal.parent_given_by_person(&task.id, 0).is_some_and(|parent| parent == task.parent);
    is_covered && !owner.is_closed() && !journal.was_finished(&owner.id)
}

fn builds_approved(session: &Session, project: &Project, backlog: &Backlog) -> bool {
    session.open_task(backlog).is_some_and(|task| may_be_built(project, backlog, task))
}

/// Whether the session is on the task, or on a subtask that follows its plan.
pub fn works_under(view: &ProjectView, session: &Session, id: &TaskId) -> bool {
    if session.is_on(id) {
        return true;
    }
    let active = session.task.as_ref().and_then(|active| view.open_task(active));
    active.is_some_and(|task| task.parent.is_some() && view.governing_plan(&task).owner.id == *id)
}

/// The plans that the session left do not count while it builds an approved one.
fn waiting_plan(session: &Session, project: &Project, backlog: &Backlog) -> Option<WaitingPlan> {
    if let Some(task) = session.open_task(backlog) {
        let governing = governing_plan(project, backlog, task);
        if governing.holds_edits() {
            return Some(WaitingPlan { task: governing.owner, plan: governing.plan });
        }
    }
    let left = plan_left_waiting(session, project, backlog)?;
    if builds_approved(session, project, backlog) { None } else { Some(left) }
}

fn plan_left_waiting(session: &Session, project: &Project, backlog: &Backlog) -> Option<WaitingPlan> {
    for (id, decision_when_left) in &session.left_held {
        let Some(task) = find_open_task(backlog, id) else { continue };
        let plan = project.plan(task);
        let is_undecided = plan.state() == PlanState::Unreadable || *decision_when_left == last_decision(&plan);
        if plan.state().holds_edits() && is_undecided {
            return Some(WaitingPlan { task: task.clone(), plan });
        }
    }
    None
}

fn reason_for_doubt(last: &LastHold) -> Option<String> {
    let task = &last.task;
    Some(match last.doubt? {
        Doubt::ChangedByAgent => format!(
            "the plan of {task} was waiting for the user, and the task's files changed while an agent's command may have been running, which decides nothing. If you changed them, put them back as they were. Then ask the user to decide"
        ),
        Doubt::Cleaned => format!(
            "the plan of {task} was waiting for the user, and was removed, as by `git clean`, which decides nothing. Submit it again, and ask the user to decide"
        ),
        Doubt::Unreadable => format!(
            "the plan of {task} was waiting for the user, and the task's files cannot be read now. `meridian-tui doctor` names the fault"
        ),
    })
}
