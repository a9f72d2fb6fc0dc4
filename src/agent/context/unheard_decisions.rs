//! What a person has decided since the agent last heard, so that nobody has to retype it. Each item is given once.

use crate::agent::context::next_work::{first_to_build, how_to_build};
use crate::agent::context::remarks::{conditions, remarks};
use crate::agent::guard::hold::{is_approved, works_under};
use crate::agent::guard::wording::Approach;
use crate::agent::host::Host;
use crate::agent::session::lineage::Lineage;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Followed, last_decision};
use crate::agent::session::switching;
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::plan::{Decision, GoverningPlan, Plan, PlanState, Verdict};
use crate::model::task::Task;
use crate::project::Renumbering;

pub struct UnheardDecisions<'a> {
    host: &'a Host,
    view: &'a ProjectView,
    lineage: &'a mut Lineage,
    /// Whether the agent cannot build an approved plan itself, and has yet to hand it over.
    must_hand_over: bool,
}

impl<'a> UnheardDecisions<'a> {
    pub fn of(request: &'a mut SessionRequest<'_>) -> Self {
        let must_hand_over = request.is_planner();
        Self { host: request.host, view: request.view, lineage: &mut request.lineage, must_hand_over }
    }

    /// For the result of `plan_exit`, which hands over by itself.
    pub fn while_handing_over(self) -> Self {
        Self { must_hand_over: false, ..self }
    }

    /// From now on, decisions on this task's plan are news. Those that it has yet to hear of stay so.
    pub fn follow(&mut self, task: &Task) {
        for (id, plan) in self.plans_of(task) {
            self.follow_plan(id, &plan);
        }
    }

    /// Its own, and the one that it inherits.
    fn plans_of(&self, task: &Task) -> Vec<(TaskId, Plan)> {
        let GoverningPlan { owner, plan } = self.view.governing_plan(task);
        let mut plans = Vec::new();
        if owner.id != task.id {
            plans.push((task.id.clone(), self.view.project.plan(task)));
        }
        // The feature's next approval frees an addition too.
        if plan.is_addition()
            && let Some(parent) = self.view.ancestors(&owner.id).first().and_then(|id| self.view.task(id))
        {
            plans.extend(self.plans_of(&parent));
        }
        if owner.id == task.id || !owner.is_closed() {
            plans.push((owner.id, plan));
        }
        plans
    }

    fn follow_plan(&mut self, id: TaskId, plan: &Plan) -> &mut Followed {
        let now = up_to_date(plan);
        let is_awaited = now.is_awaited;
        let followed = self.lineage.root_mut().followed.entry(id).or_insert(now);
        followed.is_awaited |= is_awaited;
        followed
    }

    /// For a session that is being told of the latest decision in another way.
    pub fn count_as_heard(&mut self, task: &Task) {
        let now = up_to_date(&self.view.project.plan(task));
        self.lineage.root_mut().followed.insert(task.id.clone(), now);
    }

    /// Follows a task that the agent turns to by itself, of which its block may say nothing.
    pub fn take_up(&mut self, task: &Task) {
        for (id, plan) in self.plans_of(task) {
            let is_new = !self.lineage.sessions().any(|session| session.followed.contains_key(&id));
            self.follow_plan(id, &plan).lacks_conditions |= is_new && is_approved(&plan);
        }
    }

    /// Those whose plan it waited for, and that have been decided on since.
    pub fn answered_tasks(&self) -> Vec<TaskId> {
        let session = &self.lineage.current;
        let mut answered = Vec::new();
        for (id, followed) in &session.followed {
            if works_under(self.view, session, id)
                && let Some(plan) = self.view.plan_of_open_task(id)
                && (followed.is_awaited || was_undone(followed, &plan))
                && !unheard(followed, &plan).is_empty()
            {
                answered.push(id.clone());
            }
        }
        answered
    }

    /// A child's parent answers for the plan, so the news waits for it.
    pub fn take_news(&mut self) -> Vec<String> {
        if self.lineage.is_child() {
            return Vec::new();
        }
        let mut news = self.take_renumberings();
        for (id, followed) in std::mem::take(&mut self.lineage.current.followed) {
            if let Some(task) = self.view.open_task(&id) {
                let plan = self.view.project.plan(&task);
                news.extend(self.news_of_plan(&task.id, &plan, &followed));
                self.lineage.current.followed.insert(id, up_to_date(&plan));
            }
        }
        news
    }

    fn take_renumberings(&mut self) -> Vec<String> {
        let renumberings = self.view.project.renumberings();
        let known = std::mem::replace(&mut self.lineage.current.known_renumberings, renumberings.len());
        let mut news = Vec::new();
        for Renumbering { old, new } in renumberings.iter().skip(known) {
            news.push(format!("after a merge, what you know as {old} is {new}. Use {new}; {old} is someone else's."));
        }
        news
    }

    fn news_of_plan(&self, task: &TaskId, plan: &Plan, followed: &Followed) -> Vec<String> {
        let mut news = Vec::new();
        if followed.lacks_conditions
            && let Some(conditions) = conditions(task, plan)
        {
            news.push(conditions);
        }
        if let Some((latest, earlier)) = unheard(followed, plan).split_first() {
            // A decision that another has followed is told only for its words.
            for record in earlier.iter().rev().filter(|record| record.has_remarks()) {
                news.push(describe(task, plan, record));
            }
            news.push(describe(task, plan, latest) + &self.next_step(task, plan, latest));
        } else if was_undone(followed, plan) {
            let state = plan.state().as_str();
            news.push(format!("the user took back their last decision on the plan of {task}, which is now {state}."));
        }
        news
    }

    fn next_step(&self, task: &TaskId, plan: &Plan, record: &Decision) -> String {
        let session = &self.lineage.current;
        if !works_under(self.view, session, task) {
            return "It is not your active task, so leave it until the user says.".to_owned();
        }
        let step = match record.decision {
            Verdict::Approved if self.must_hand_over && first_to_build(self.view, session, task).is_some() => {
                if Approach::of(session) == Approach::PlanMode {
                    return "Leave plan mode with that same plan, and build it.".to_owned();
                }
                return format!(
                    "Call plan_exit with taskId {task}, which hands it to the {} agent.",
                    self.host.builder
                );
            }
            Verdict::Approved => return how_to_build(self.view, session, task),
            Verdict::Confirmed => "Take that into account as you build it.",
            Verdict::ChangesRequested if plan.state() == PlanState::Submitted => {
                "If the version that you just submitted does not answer that, submit another."
            }
            Verdict::ChangesRequested => return format!("{}.", Approach::of(session).to_revise()),
            Verdict::AmendmentRejected => "Keep to the approved plan.",
            Verdict::Unfrozen => "It no longer holds edits, and may be changed.",
            Verdict::Reverted | Verdict::Submitted | Verdict::Replaced | Verdict::Undone | Verdict::Unknown => {
                "Read it again before you go on."
            }
        };
        step.to_owned()
    }
}

/// The news for a session. One that waited on a feature which is now approved goes on to its first subtask.
pub fn take_decisions(request: &mut SessionRequest<'_>) -> Result<Vec<String>> {
    let view = request.view;
    let active = request.active_task();
    let mut decisions = UnheardDecisions::of(request);
    let mut approved_feature = None;
    if let Some(task) = active {
        // Its feature may have got a plan since the session took it up.
        if task.parent.is_some() {
            decisions.take_up(&task);
        }
        if view.has_open_subtasks(&task.id)
            && decisions.answered_tasks().contains(&task.id)
            && is_approved(&view.project.plan(&task))
        {
            approved_feature = Some(task.id);
        }
    }
    let news = decisions.take_news();
    if let Some(first) = approved_feature.and_then(|id| first_to_build(view, &request.lineage.current, &id)) {
        switching::activate(request, &first.id)?;
    }
    Ok(news)
}

fn describe(task: &TaskId, plan: &Plan, record: &Decision) -> String {
    let verb = match record.decision {
        Verdict::Approved => "approved",
        Verdict::Confirmed => "confirmed the approval of",
        Verdict::ChangesRequested if plan.state() == PlanState::Submitted => "sent back an earlier version of",
        Verdict::ChangesRequested => "sent back",
        Verdict::AmendmentRejected => "rejected your amendment to",
        Verdict::Unfrozen => "unfroze",
        Verdict::Reverted | Verdict::Submitted | Verdict::Replaced | Verdict::Undone | Verdict::Unknown => {
            "put back the approved text of"
        }
    };
    let is_edited = plan.in_force() == Some(record)
        && plan.last_submission().is_some_and(|submission| !submission.is_about(&record.bytes()))
        && matches!(record.decision, Verdict::Approved | Verdict::ChangesRequested);
    let edited = if is_edited { "Its text differs from what you submitted, so read it again. " } else { "" };
    format!("the user {verb} the plan of {task}{}{edited}", remarks(task, record))
}

fn up_to_date(plan: &Plan) -> Followed {
    let state = plan.state();
    let is_awaited = state.holds_edits() || state.needs_a_person();
    Followed { heard: last_decision(plan), is_awaited, lacks_conditions: false }
}

/// A person's decisions that the session has yet to hear of, newest first.
fn unheard<'a>(followed: &Followed, plan: &'a Plan) -> Vec<&'a Decision> {
    let heard = plan.decisions.iter().rposition(|record| Some(&record.id) == followed.heard.as_ref());
    let later = &plan.decisions[heard.map_or(0, |heard| heard + 1)..];
    plan.persons_decisions().take_while(|record| later.iter().any(|other| other.id == record.id)).collect()
}

/// Whether the last decision that the session heard of has been taken back.
fn was_undone(followed: &Followed, plan: &Plan) -> bool {
    let Some(heard) = &followed.heard else { return false };
    plan.decisions.iter().any(|record| record.undoes.as_ref() == Some(heard))
}
