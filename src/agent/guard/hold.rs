//! Whether a session's code edits wait for a person. This only looks; `hold_review` keeps the session's record of it.
//!
//! A hold begins with a plan that waits, and only a person ends it: by deciding, by closing the task or by choosing another.

use crate::agent::guard::wording::way_out;
use crate::agent::session::lineage::Lineage;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Doubt, LastHold, Session, last_decision};
use crate::agent::view::{ProjectView, find_open_task};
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
        let is_enabled = settings.hold_edits || lineage.sessions().any(|session| session.outlasts_setting);
        Self { view, lineage, is_enabled }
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
            let mut reason = way_out(&task, &plan);
            if let Some(ready) = self.approved_and_ready() {
                reason += &format!(". {} is approved: set it in_progress to build that meanwhile", ready.id);
            }
            return Some(reason);
        }
        let doubted = self.lineage.sessions().find_map(|session| reason_for_doubt(session.last_hold.as_ref()?));
        doubted.or_else(|| self.reason_in_other_worktree())
    }

    /// A task that the session left while it waited, and that may be built now.
    pub fn approved_and_ready(&self) -> Option<Task> {
        let mut left = self.left_tasks().into_iter();
        left.find(|task| may_be_built(&self.view.project, task) && !self.view.is_blocked(&task.id))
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
pub(super) fn may_be_built(project: &Project, task: &Task) -> bool {
    is_approved(&project.plan(task)) && !project.journal().was_finished(&task.id)
}

fn builds_approved(session: &Session, project: &Project, backlog: &Backlog) -> bool {
    session.open_task(backlog).is_some_and(|task| may_be_built(project, task))
}

/// The plans that the session left do not count while it builds an approved one.
fn waiting_plan(session: &Session, project: &Project, backlog: &Backlog) -> Option<WaitingPlan> {
    if let Some(task) = session.open_task(backlog) {
        let plan = project.plan(task);
        if plan.state().holds_edits() {
            return Some(WaitingPlan { task: task.clone(), plan });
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
        Doubt::Unreadable => format!(
            "the plan of {task} was waiting for the user, and the task's files cannot be read now. `meridian-tui doctor` names the fault"
        ),
    })
}
