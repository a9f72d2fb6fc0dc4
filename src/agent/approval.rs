//! Asking the person for approval through OpenCode's own prompt.

use serde_json::{Value, json};

use crate::agent::guard::way_out;
use crate::agent::session::{Asking, last_decision};
use crate::agent::tools::Arguments;
use crate::agent::unheard_decisions::remarks;
use crate::agent::{BUILD_AGENT, Turn, capped, clipped};
use crate::error::{Error, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::id::TaskId;
use crate::model::plan::{PlanState, Verdict, fingerprint};
use crate::model::task::Task;
use crate::model::text::{decode, printable};
use crate::project::{PlanAction, Request};

/// OpenCode 1's agent selector moves to `build` when a tool of this name completes.
pub const TOOL: &str = crate::model::activity::stats::APPROVAL_TOOL;
pub const PREFIX: &str = "approve ";
const SHOWN_CHARS: usize = 60_000;

impl Turn<'_> {
    /// What can be built comes before what waits, and among equals the active task comes first.
    fn task_to_approve(&mut self) -> Option<Task> {
        let active = self.active_task();
        if let Some(task) = &active
            && self.plan(task).state().is_frozen()
            && self.blockers(&task.id).is_empty()
        {
            return active;
        }
        if let Some(ready) = self.approved_and_ready() {
            return Some(ready);
        }
        let mut waiting: Vec<Task> = active.iter().cloned().chain(self.left_tasks()).collect();
        waiting.retain(|task| self.plan(task).state().needs_a_person());
        waiting.sort_by_key(|task| !self.blockers(&task.id).is_empty());
        waiting.into_iter().next().or_else(|| Some(self.waiting_plan()?.0)).or(active)
    }

    pub(super) fn ask_for_approval(&mut self, arguments: &Arguments<'_>) -> Result<Value> {
        let task = match arguments.text("taskId")? {
            Some(id) => {
                let tasks = self.tasks();
                tasks.backlog().tasks[tasks.backlog().find_unique(&id)?].clone()
            }
            None => self.task_to_approve().ok_or_else(|| {
                Error::new("there is no active task")
                    .hint("submit a plan with task-manager (planContent) first, or give taskId")
            })?,
        };
        let plan = self.plan(&task);
        match plan.state() {
            PlanState::None => {
                return Err(
                    Error::new(format!("{} has no plan", task.id)).hint("submit one with task-manager (planContent)")
                );
            }
            PlanState::ChangesRequested => return Err(Error::new(way_out(&task, &plan))),
            PlanState::Approved => {
                let rejection = plan.standing().next().filter(|last| last.decision == Verdict::AmendmentRejected);
                let outcome = rejection.map_or("is approved already. ".to_owned(), |record| {
                    format!("stays as it was approved: the user rejected your amendment{}", remarks(&task.id, record))
                });
                return self.hand_over(&task.id, &outcome);
            }
            _ => {}
        }
        self.follow(&task);
        let (shown, last_decision) = (fingerprint(plan.under_review()), last_decision(&plan));
        self.session.asking = Some(Asking { task: task.id.clone(), shown, last_decision, is_withdrawn: false });
        let subject = if plan.state() == PlanState::Amended { "Amended plan" } else { "Plan" };
        let text = capped(&printable(&decode(plan.under_review())), SHOWN_CHARS, "read it in the dashboard");
        // OpenCode matches the name against patterns, in which these would be wildcards.
        let name = clipped(&format!("{}: {}", task.id, task.title), 100).replace(['*', '?'], "");
        Ok(json!({"ask": {"permission": format!("{PREFIX}{name}"), "show": format!("{subject} for {name}\n\n{text}")}}))
    }

    /// Whether the open prompt has been overtaken by a decision made elsewhere, and should be closed.
    pub(super) fn is_overtaken(&mut self) -> bool {
        let Some(asking) = self.session.asking.clone() else { return false };
        let is_decided = self
            .task(&asking.task)
            .is_none_or(|task| task.is_closed() || last_decision(&self.plan(&task)) != asking.last_decision);
        let is_withdrawn = asking.is_withdrawn || is_decided;
        self.session.asking = Some(Asking { is_withdrawn, ..asking });
        is_withdrawn
    }

    fn pass_on_decision(&mut self, id: &TaskId) -> Result<Value> {
        self.is_answering = true;
        let news = self.news().join(" ");
        match self.open_task(id).map(|task| self.plan(&task).state()) {
            Some(PlanState::Approved) => {
                Ok(json!({"text": format!("Meanwhile {news}"), "handover": self.handover(id)?}))
            }
            _ if news.is_empty() => {
                Err(Error::new(format!("{id} was changed meanwhile, so nothing was approved")).hint("call task-list"))
            }
            _ => Err(Error::new(format!("nothing was approved, because meanwhile {news}"))),
        }
    }

    pub(super) fn answer(&mut self, prompted: bool, approved: bool, feedback: Option<String>) -> Result<Value> {
        let is_overtaken = self.is_overtaken();
        let Asking { task: id, shown, .. } =
            self.session.asking.take().ok_or_else(|| Error::new("nothing was asked").hint("call plan_exit"))?;
        // After an abort nobody reads the result, so the news has to keep.
        if is_overtaken && prompted && (approved || feedback.is_some()) {
            let outcome = self.pass_on_decision(&id);
            let words = feedback.map(|words| format!("at the prompt the user added: \"{}\"", clipped(&words, 2000)));
            return match (outcome, words) {
                (Ok(result), Some(words)) => Err(Error::new(result["text"].as_str().unwrap_or_default()).hint(words)),
                (Err(error), Some(words)) => Err(error.hint(words)),
                (outcome, None) => outcome,
            };
        }
        let note = feedback.filter(|note| !note.trim().is_empty());
        let action = match (prompted, approved, &note) {
            (false, ..) => {
                return Err(Error::new(format!("OpenCode did not ask the user, so the plan of {id} is not approved"))
                    .hint("end your turn, and tell the user to approve it in the dashboard"));
            }
            (_, true, _) => PlanAction::Approve,
            (_, false, Some(_)) => PlanAction::SendBack,
            // A bare rejection is also what `opencode run` gives by itself, so it is no decision.
            (_, false, None) => {
                return Err(Error::new(format!("the plan of {id} was not approved, and is still waiting"))
                    .hint("ask the user what should change"));
            }
        };
        let request = Request::DecidePlan {
            id: (&id).into(),
            action,
            note: note.clone().filter(|_| !approved),
            shown: Some(shown),
        };
        self.perform_as(Actor { agent: None, via: Via::HostPrompt }, &request)
            .map_err(|error| error.hint("call plan_exit again"))?;
        let task = self.task(&id).ok_or_else(|| Error::new(format!("{id} is gone")))?;
        // The result tells of this decision, so it is no news.
        self.root().followed.remove(&id);
        self.follow(&task);
        let remarks = self.plan(&task).persons_decision().map(|record| remarks(&id, record)).unwrap_or_default();
        match approved {
            true => self.hand_over(&id, &format!("is approved and frozen{remarks}")),
            false => Err(Error::new(format!(
                "the user sent the plan of {id} back{remarks}Revise it, submit it with task-manager (planContent), and call plan_exit again"
            ))),
        }
    }

    fn handover(&mut self, id: &TaskId) -> Result<Option<&'static str>> {
        self.activate(id).map(|()| (!self.is_child()).then_some(BUILD_AGENT))
    }

    fn hand_over(&mut self, id: &TaskId, outcome: &str) -> Result<Value> {
        let handover = self.handover(id)?;
        let mut text = format!("The plan of {id} {outcome}{}", self.how_to_build(id));
        let mut waiting = self.left_tasks();
        waiting.retain(|task| self.plan(task).state().needs_a_person());
        if !waiting.is_empty() {
            let ids: Vec<TaskId> = waiting.into_iter().map(|task| task.id).collect();
            text += &format!(" Not approved yet: {}. To ask, call plan_exit with taskId.", ids.join(", "));
        }
        Ok(json!({"text": text, "handover": handover}))
    }
}
