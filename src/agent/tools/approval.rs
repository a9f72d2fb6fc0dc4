//! Asking the person for a plan's approval through the host's own prompt.
//!
//! Only a prompt that was really raised decides anything, and only on the text that it showed.

use crate::agent::context::next_work::{first_to_build, how_to_build};
use crate::agent::context::remarks::{NOTE_CHARS, remarks};
use crate::agent::context::unheard_decisions::UnheardDecisions;
use crate::agent::guard::hold::Hold;
use crate::agent::guard::wording::{Approach, way_out};
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Asking, last_decision};
use crate::agent::session::switching;
use crate::agent::text::{capped, clipped};
use crate::agent::tools::catalog::AskForApproval;
use crate::agent::tools::reply::{ApprovalRequest, ToolReply};
use crate::agent::view::ProjectView;
use crate::error::{Error, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::id::TaskId;
use crate::model::plan::{GoverningPlan, Plan, PlanState, Verdict, review_fingerprint, subtask_lines, subtasks_of};
use crate::model::task::{Task, next};
use crate::model::text::{count, decode, printable};
use crate::project::{Masked, PlanAction, Request};

const SHOWN_CHARS: usize = 60_000;

pub struct ApprovalAnswer {
    pub choice: Choice,
    /// What the person typed at the prompt.
    pub feedback: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The host raised no prompt, or the turn was stopped first.
    NotAsked,
    Approve,
    Reject,
}

pub(super) fn ask(request: &mut SessionRequest<'_>, arguments: AskForApproval) -> Result<ToolReply> {
    let task = match arguments.task_id {
        Some(typed) => {
            let tasks = request.view.tasks();
            tasks.backlog().tasks[tasks.backlog().find_unique(&typed)?].clone()
        }
        None => task_to_approve(request).ok_or_else(|| {
            Error::new("there is no active task")
                .hint("submit a plan with task-manager (planContent) first, or give taskId")
        })?,
    };
    let named = task.id.clone();
    let GoverningPlan { owner: task, plan } = request.view.governing_plan(&task);
    match plan.state() {
        PlanState::None => {
            Err(Error::new(format!("{} has no plan", task.id)).hint("submit one with task-manager (planContent)"))
        }
        PlanState::ChangesRequested => Err(Error::new(way_out(&task, &plan, request.approach()))),
        PlanState::Approved => {
            if named != task.id && request.view.open_task(&named).is_some() && !request.view.is_blocked(&named) {
                switching::activate(request, &named)?;
            }
            hand_over(request, &task.id, &why_nothing_is_asked(&task.id, &plan))
        }
        PlanState::Draft | PlanState::Submitted | PlanState::Amended | PlanState::Drifted | PlanState::Unreadable => {
            Ok(ToolReply::Ask(begin_asking(request, task, &plan)))
        }
    }
}

/// What can be built comes before what waits, and among equals the active task comes first.
fn task_to_approve(request: &SessionRequest<'_>) -> Option<Task> {
    let view = request.view;
    let active = request.active_task();
    if let Some(task) = &active
        && view.governing_plan(task).plan.state().is_frozen()
        && first_to_build(view, &request.lineage.current, &task.id).is_some()
    {
        return active;
    }
    let hold = Hold::of(request);
    if let Some(ready) = hold.approved_and_ready() {
        return Some(ready);
    }
    let mut waiting: Vec<Task> = active.iter().cloned().chain(hold.left_tasks()).collect();
    waiting.retain(|task| view.governing_plan(task).plan.state().needs_a_person());
    if let Some(task) = waiting.into_iter().min_by_key(|task| waits_for_others(view, &task.id)) {
        return Some(task);
    }
    hold.waiting_plan().map(|waiting| waiting.task).or(active)
}

fn waits_for_others(view: &ProjectView, id: &TaskId) -> bool {
    let tasks = view.tasks();
    tasks.backlog().find(id).is_ok_and(|position| !next::awaited(tasks.backlog(), position).is_empty())
}

fn subtask_ids(view: &ProjectView, id: &TaskId) -> Vec<TaskId> {
    let tasks = view.tasks();
    let backlog = tasks.backlog();
    backlog.find(id).map(|position| backlog.task_ids(&subtasks_of(backlog, position))).unwrap_or_default()
}

fn why_nothing_is_asked(task: &TaskId, approved: &Plan) -> String {
    match approved.standing().next() {
        Some(last) if last.decision == Verdict::AmendmentRejected => {
            format!("stays as it was approved: the user rejected your amendment{}", remarks(task, last))
        }
        _ => "is approved already. ".to_owned(),
    }
}

fn begin_asking(request: &mut SessionRequest<'_>, task: Task, plan: &Plan) -> ApprovalRequest {
    UnheardDecisions::of(request).follow(&task);
    // Read afresh, for the states of the subtasks' plans.
    let tasks = request.view.project.tasks();
    request.lineage.current.asking = Some(Asking {
        task: task.id.clone(),
        shown: review_fingerprint(tasks.backlog(), &task.id, plan),
        last_decision: last_decision(plan),
        is_withdrawn: false,
    });
    let subtasks = tasks.backlog().find(&task.id).map(|position| subtask_lines(tasks.backlog(), position, plan));
    ApprovalRequest {
        subtasks: capped(&printable(&subtasks.unwrap_or_default().join("\n")), SHOWN_CHARS, "see the dashboard"),
        task: task.id.clone(),
        title: task.title.clone(),
        is_amendment: plan.state() == PlanState::Amended,
        plan: capped(&printable(&decode(plan.under_review())), SHOWN_CHARS, "read it in the dashboard"),
    }
}

/// Whether the open prompt has been overtaken by a decision made elsewhere, and should be closed.
pub fn is_overtaken(request: &mut SessionRequest<'_>) -> bool {
    let Some(asking) = &mut request.lineage.current.asking else { return false };
    let plan = request.view.plan_of_open_task(&asking.task);
    if plan.is_none_or(|plan| last_decision(&plan) != asking.last_decision) {
        asking.is_withdrawn = true;
    }
    asking.is_withdrawn
}

pub(super) fn answer(request: &mut SessionRequest<'_>, answer: ApprovalAnswer) -> Result<ToolReply> {
    let ApprovalAnswer { choice, feedback } = answer;
    let is_overtaken = is_overtaken(request);
    let approach = request.approach();
    let Some(asking) = request.lineage.current.asking.take() else {
        return Err(Error::new("nothing was asked").hint(approach.to_ask()));
    };
    let id = asking.task.clone();
    // Nobody reads the result after an abort or a bare rejection, so then the news has to keep.
    if is_overtaken && (choice == Choice::Approve || (choice == Choice::Reject && feedback.is_some())) {
        return pass_on_decision(request, &id, feedback.as_deref());
    }
    match (choice, feedback.filter(|note| !note.trim().is_empty())) {
        (Choice::NotAsked, _) => {
            let cause = format!("{} did not ask the user, so the plan of {id} is not approved", request.host.id.name());
            Err(Error::new(cause).hint("end your turn, and tell the user to approve it in the dashboard"))
        }
        (Choice::Approve, _) => {
            let remarks = decide(request, asking, PlanAction::Approve, None)?;
            hand_over(request, &id, &format!("is approved and frozen{remarks}"))
        }
        (Choice::Reject, Some(note)) => {
            let remarks = decide(request, asking, PlanAction::SendBack, Some(note))?;
            let then = if approach == Approach::ApprovalTool { ", and call plan_exit again" } else { "" };
            Err(Error::new(format!("the user sent the plan of {id} back{remarks}{}{then}", approach.to_revise())))
        }
        // A bare rejection is also what a host gives by itself when nobody is there, so it is no decision.
        (Choice::Reject, None) => Err(Error::new(format!("the plan of {id} was not approved, and is still waiting"))
            .hint("ask the user what should change")),
    }
}

/// Records the person's decision, and gives their remarks, with word of what was masked in them.
fn decide(
    request: &mut SessionRequest<'_>,
    asking: Asking,
    action: PlanAction,
    note: Option<String>,
) -> Result<String> {
    let view = request.view;
    let id = &asking.task;
    let decision = Request::DecidePlan { id: id.into(), action, note, shown: Some(asking.shown) };
    let person = Actor { agent: None, via: Via::HostPrompt(request.host.id) };
    let report = view
        .perform(person, request.session_id(), &decision)
        .map_err(|error| error.hint(request.approach().to_ask()))?;
    let task = view.task(id).ok_or_else(|| Error::new(format!("{id} is gone")))?;
    UnheardDecisions::of(request).count_as_heard(&task);
    let mut words = view.project.plan(&task).persons_decision().map(|record| remarks(id, record)).unwrap_or_default();
    if !report.masked.is_empty() {
        let number = count(report.masked.len(), "secret");
        let list = Masked::list(&report.masked);
        words += &format!("Meridian masked {number} in the user's note; tell them so:\n{list}\n");
    }
    Ok(words)
}

/// Tells of a decision that was made elsewhere while the prompt was open. The answer at the prompt records nothing.
fn pass_on_decision(request: &mut SessionRequest<'_>, id: &TaskId, feedback: Option<&str>) -> Result<ToolReply> {
    let news = UnheardDecisions::of(request).while_handing_over().take_news().join(" ");
    let is_approved = request.view.plan_of_open_task(id).is_some_and(|plan| plan.state() == PlanState::Approved);
    let error = if is_approved {
        activate_first(request, id)?;
        let text = format!("Meanwhile {news}");
        if feedback.is_none() {
            return Ok(approved(request, text));
        }
        Error::new(text)
    } else if news.is_empty() {
        Error::new(format!("{id} was changed meanwhile, so nothing was approved")).hint("call task-list")
    } else {
        Error::new(format!("nothing was approved, because meanwhile {news}"))
    };
    match feedback {
        Some(words) => Err(error.hint(format!("at the prompt the user added: \"{}\"", clipped(words, NOTE_CHARS)))),
        None => Err(error),
    }
}

fn activate_first(request: &mut SessionRequest<'_>, id: &TaskId) -> Result<()> {
    let first = first_to_build(request.view, &request.lineage.current, id);
    switching::activate(request, first.as_ref().map_or(id, |task| &task.id))
}

fn hand_over(request: &mut SessionRequest<'_>, id: &TaskId, outcome: &str) -> Result<ToolReply> {
    activate_first(request, id)?;
    let mut text = format!("The plan of {id} {outcome}{}", how_to_build(request.view, &request.lineage.current, id));
    let mut waiting = Hold::of(request).left_tasks();
    for subtask in subtask_ids(request.view, id) {
        if waiting.iter().all(|left| left.id != subtask) {
            waiting.extend(request.view.open_task(&subtask));
        }
    }
    waiting.retain(|task| request.view.project.plan(task).state().needs_a_person());
    if !waiting.is_empty() {
        let ids: Vec<&str> = waiting.iter().map(|task| task.id.as_str()).collect();
        text += &format!(" Not approved yet: {}.", ids.join(", "));
        if request.approach() == Approach::ApprovalTool {
            text += " To ask, call plan_exit with taskId.";
        }
    }
    Ok(approved(request, text))
}

fn approved(request: &SessionRequest<'_>, text: String) -> ToolReply {
    ToolReply::Approved { text, hands_over: !request.lineage.is_child() }
}
