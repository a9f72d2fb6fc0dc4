//! Whether a session's code edits wait for a person.
//!
//! A hold begins with a plan that waits, and only a person ends it: by deciding, by closing the task or by choosing another.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::agent::Turn;
use crate::agent::guard::way_out;
use crate::agent::session::{STATE, Session, last_decision, open_task};
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::plan::{Plan, PlanState};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::project::Project;
use crate::store::backlog::folders::Folder;

/// The hold that a session was last seen under. The plugin reads `task` while it cannot reach the bridge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastHold {
    pub task: TaskId,
    decision: Option<String>,
    /// What the journal holds past this came later.
    journal_length: u64,
    /// Why it stands although the files no longer show it.
    doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Doubt {
    ChangedByAgent,
    Unreadable,
}

impl LastHold {
    fn reason(&self) -> Option<String> {
        let task = &self.task;
        Some(match self.doubt? {
            Doubt::ChangedByAgent => format!(
                "the plan of {task} was waiting for the user, and the task's files changed while an agent's command may have been running, which decides nothing. If you changed them, put them back as they were. Then ask the user to decide"
            ),
            Doubt::Unreadable => format!(
                "the plan of {task} was waiting for the user, and the task's files cannot be read now. `meridian-tui doctor` names the fault"
            ),
        })
    }
}

pub fn is_approved(plan: &Plan) -> bool {
    matches!(plan.state(), PlanState::Approved | PlanState::Amended)
}

/// An approval is used up once its task is finished, so an agent gains nothing by reopening that.
fn may_be_built(project: &Project, task: &Task) -> bool {
    is_approved(&project.plan(task)) && !project.store().was_finished(&task.id)
}

impl Session {
    /// The task whose plan waits. Those that the session left do not count while it builds an approved one.
    fn waiting_plan(&self, project: &Project, backlog: &Backlog) -> Option<(Task, Plan)> {
        if let Some(task) = self.open_task(backlog) {
            let plan = project.plan(task);
            if plan.state().holds_edits() {
                return Some((task.clone(), plan));
            }
        }
        let left = self.plan_left_waiting(project, backlog)?;
        if self.builds_approved(project, backlog) { None } else { Some(left) }
    }

    fn builds_approved(&self, project: &Project, backlog: &Backlog) -> bool {
        self.open_task(backlog).is_some_and(|task| may_be_built(project, task))
    }

    fn plan_left_waiting(&self, project: &Project, backlog: &Backlog) -> Option<(Task, Plan)> {
        for (id, decision_when_left) in &self.left_held {
            let Some(task) = open_task(backlog, id) else { continue };
            let plan = project.plan(task);
            let is_undecided = plan.state() == PlanState::Unreadable || *decision_when_left == last_decision(&plan);
            if plan.state().holds_edits() && is_undecided {
                return Some((task.clone(), plan));
            }
        }
        None
    }

    /// The id of the task that holds it, for those who only look on.
    pub fn held_by(&self, project: &Project, backlog: &Backlog) -> Option<TaskId> {
        match (self.waiting_plan(project, backlog), &self.last_hold) {
            (Some((task, _)), _) => Some(task.id),
            (None, Some(last)) if last.doubt.is_some() => Some(last.task.clone()),
            (None, _) => None,
        }
    }
}

impl Turn<'_> {
    /// The task whose plan waits, whether or not the settings let it hold edits.
    pub(super) fn waiting_plan(&mut self) -> Option<(Task, Plan)> {
        let tasks = self.tasks();
        let (project, backlog) = (&self.host.project, tasks.backlog());
        for (depth, session) in self.lineage().enumerate() {
            if let Some(waiting) = session.waiting_plan(project, backlog) {
                let is_lifted = self.lineage().take(depth).any(|child| child.builds_approved(project, backlog));
                return if is_lifted { None } else { Some(waiting) };
            }
        }
        None
    }

    pub(super) fn hold(&mut self) -> Option<(Task, Plan)> {
        if self.settings.hold_edits { self.waiting_plan() } else { None }
    }

    /// Why code edits are held, and the way out.
    pub(super) fn hold_reason(&mut self) -> Option<String> {
        if !self.settings.hold_edits {
            return None;
        }
        if let Some((task, plan)) = self.waiting_plan() {
            let other = match self.approved_and_ready() {
                Some(ready) => format!(". {} is approved: set it in_progress to build that meanwhile", ready.id),
                None => String::new(),
            };
            return Some(way_out(&task, &plan) + &other);
        }
        let doubted = self.lineage().find_map(|session| session.last_hold.as_ref()?.reason());
        doubted.or_else(|| self.hold_in_other_worktree())
    }

    /// A task that the session left while it waited, and that may be built now.
    pub(super) fn approved_and_ready(&mut self) -> Option<Task> {
        let left = self.left_tasks();
        left.into_iter().find(|task| may_be_built(&self.host.project, task) && self.blockers(&task.id).is_empty())
    }

    /// The open tasks that the session left while their plans waited, oldest first.
    pub(super) fn left_tasks(&mut self) -> Vec<Task> {
        let ids: Vec<TaskId> = self.session.left_held.iter().map(|(id, _)| id.clone()).collect();
        ids.iter().filter_map(|id| self.open_task(id)).collect()
    }

    /// A session that was moved here left its state, and the plan that it waits on, in the checkout that it came from.
    fn hold_in_other_worktree(&mut self) -> Option<String> {
        for store in self.store().other_worktrees() {
            let states: Vec<Session> =
                self.lineage().filter_map(|session| store.read_session(&session.id, STATE)).collect();
            if states.is_empty() {
                continue;
            }
            let Ok(project) = Project::open(store.root(), self.actor()) else { continue };
            let tasks = project.tasks();
            let Some(id) = states.iter().find_map(|session| session.held_by(&project, tasks.backlog())) else {
                continue;
            };
            if self.task(&id).is_some_and(|task| is_approved(&self.plan(&task))) {
                continue;
            }
            return Some(format!(
                "the plan of {id} waits for the user in {}, where this session was before. End your turn, and tell the user to decide on it there",
                store.root().display()
            ));
        }
        None
    }

    /// For a person's choice of task, which ends every hold but that task's own.
    pub(super) fn end_holds(&mut self) -> Result<()> {
        self.session.left_held.clear();
        self.session.last_hold = None;
        for store in self.store().other_worktrees() {
            if store.read_session::<Session>(&self.id, STATE).is_some() {
                store.forget_session(&self.id, STATE)?;
            }
        }
        Ok(())
    }

    /// A plan that a child waits on holds those that started it too.
    pub(super) fn hold_ancestors(&mut self, task: &Task) {
        let plan = self.plan(task);
        if !plan.state().holds_edits() {
            return;
        }
        let tasks = self.tasks();
        for (_, ancestor) in &mut self.ancestors {
            ancestor.left_held.retain(|(id, _)| *id != task.id);
            let is_busy_with_another = ancestor.open_task(tasks.backlog()).is_some_and(|current| current.id != task.id);
            // One in between that has no task of its own works under its parent's.
            if is_busy_with_another || (ancestor.parent.is_some() && ancestor.task.is_none()) {
                ancestor.left_held.push((task.id.clone(), last_decision(&plan)));
            } else {
                ancestor.task = Some(task.id.clone());
            }
            if ancestor.last_hold.is_none() {
                ancestor.last_hold.clone_from(&self.session.last_hold);
            }
        }
    }

    /// Where an agent's command may have switched `hold_edits` off, it stays on for as long as the session is held.
    pub(super) fn keep_holding(&mut self) {
        self.session.outlasts_setting = !self.settings.hold_edits
            && self.session.last_hold.is_some()
            && (self.session.outlasts_setting || self.may_be_writing());
        let is_kept = self.lineage().any(|session| session.outlasts_setting);
        self.settings.hold_edits |= is_kept;
    }

    /// For both ends of a call that could change what holds another session, which may be idle all the while.
    pub(super) fn review_other_holds(&mut self) -> Result<()> {
        let store = self.store().clone();
        for stored in store.sessions_since::<Session>(STATE, SystemTime::UNIX_EPOCH) {
            if stored.last_hold.is_none() || stored.parent.is_some() || stored.id == self.id {
                continue;
            }
            let mut other = Turn {
                host: self.host,
                id: stored.id.clone(),
                session: stored.clone(),
                ancestors: Vec::new(),
                settings: store.settings(),
                is_answering: false,
            };
            other.keep_holding();
            other.review_hold();
            let Session { last_hold, outlasts_setting, .. } = other.session;
            if last_hold == stored.last_hold && outlasts_setting == stored.outlasts_setting {
                continue;
            }
            if self.root().id == stored.id {
                let root = self.root();
                (root.last_hold, root.outlasts_setting) = (last_hold, outlasts_setting);
            } else if let Some(latest) = Session::read(&store, &stored.id) {
                // Read again, since another OpenCode may have changed the rest meanwhile.
                store.write_session(&stored.id, STATE, &Session { last_hold, outlasts_setting, ..latest })?;
            }
        }
        Ok(())
    }

    /// Notes the hold that the files show. One that they have stopped showing is kept, unless a person ended it.
    pub(super) fn review_hold(&mut self) {
        if let Some((task, plan)) = self.hold() {
            let (decision, journal_length) = (last_decision(&plan), self.store().journal_length());
            self.session.last_hold = Some(LastHold { task: task.id, decision, journal_length, doubt: None });
            return;
        }
        let Some(last) = self.session.last_hold.take() else { return };
        if let Some(doubt) = self.doubt_about(&last) {
            self.session.last_hold = Some(LastHold { doubt: Some(doubt), ..last });
        }
    }

    fn doubt_about(&mut self, last: &LastHold) -> Option<Doubt> {
        let builds_approved = self.active_task().is_some_and(|task| may_be_built(&self.host.project, &task));
        if !self.settings.hold_edits || builds_approved {
            return None;
        }
        // The person has chosen another task for the session that started this one.
        if self.is_child() && !self.lineage().any(|session| session.is_on(&last.task)) {
            return None;
        }
        let is_readable = match self.task(&last.task) {
            Some(task) => {
                let decision = last_decision(&self.plan(&task));
                if decision.is_some() && decision != last.decision {
                    return None;
                }
                Folder::of(&task).and_then(|folder| self.store().read_plan(&folder, &mut Vec::new())).is_ok()
            }
            None => self.tasks().damage().is_empty(),
        };
        if self.store().has_person_settled(&last.task, last.journal_length) {
            return None;
        }
        if last.doubt == Some(Doubt::ChangedByAgent) {
            return last.doubt;
        }
        if !is_readable {
            return Some(Doubt::Unreadable);
        }
        // At any other time it was a person's own edit, or git's.
        self.may_be_writing().then_some(Doubt::ChangedByAgent)
    }
}
