//! A host's own plan mode. The plan that the agent presents there becomes a task's, and the host's prompt asks for approval.

use serde_json::json;

use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::last_decision;
use crate::agent::text::clipped;
use crate::agent::tools::approval;
use crate::agent::tools::arguments::parse_with_mistakes;
use crate::agent::tools::catalog::AskForApproval;
use crate::agent::tools::change::CallChange;
use crate::agent::tools::reply::ToolReply;
use crate::agent::tools::task;
use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::plan::{PlanState, Verdict, same_wording};
use crate::model::task::Task;
use crate::model::text::{decode, one_line, squash};

const TITLE_CHARS: usize = 100;
/// A heading that names no subject.
const PLAIN_HEADINGS: [&str; 4] = ["plan", "implementation plan", "context", "overview"];

/// What a person decided in another place while the host's prompt was open.
pub enum Decided {
    /// With the plan's text, which they may have edited.
    Approved(String),
    NotApproved,
}

/// `call` names the host's tool. Says whether there is anything to ask, which there is not for a plan that is approved.
pub fn present_plan(request: &mut SessionRequest<'_>, call: &str, plan: &str) -> Result<bool> {
    let id = match task_for(request, plan) {
        Some(task) if is_approved_as(request, &task, plan) => task.id,
        task => submit(request, call, task.map(|task| task.id), plan)?,
    };
    let reply = approval::ask(request, AskForApproval { task_id: Some(TaskRef::from(&id)) })?;
    Ok(matches!(reply, ToolReply::Ask(_)))
}

fn submit(request: &mut SessionRequest<'_>, call: &str, task: Option<TaskId>, plan: &str) -> Result<TaskId> {
    let sent = match &task {
        Some(id) => json!({"taskId": id, "planContent": plan}),
        None => json!({"title": new_title(request, plan), "planContent": plan}),
    };
    let (arguments, mut mistakes) = parse_with_mistakes(&sent)?;
    let mut change = CallChange::default();
    task::write(request, &mut change, &arguments, &mut mistakes)?;
    if let Some(report) = change.report {
        request.open_calls.note_change(&request.lineage.current.id, call, report);
    }
    // Submitting a plan makes its task the active one.
    Ok(request.active_task().ok_or_else(|| Error::new("the task was saved, but is gone again"))?.id)
}

/// The active task, unless that has an approved plan for something else.
fn task_for(request: &SessionRequest<'_>, plan: &str) -> Option<Task> {
    if let Some(asking) = &request.lineage.current.asking
        && let Some(task) = request.view.open_task(&asking.task)
        && request.view.project.plan(&task).state().needs_a_person()
        && request.lineage.current.is_on(&task.id)
    {
        return Some(task);
    }
    let task = request.active_task()?;
    let present = request.view.project.plan(&task);
    let is_same_subject = title_of(plan).is_some_and(|title| title_of(&decode(&present.text)) == Some(title));
    (!present.state().is_frozen() || is_same_subject || is_approved_as(request, &task, plan)).then_some(task)
}

fn is_approved_as(request: &SessionRequest<'_>, task: &Task, plan: &str) -> bool {
    let present = request.view.project.plan(task);
    present.state() == PlanState::Approved && same_wording(&present.text, plan.as_bytes())
}

/// One that no open task has, since that would be taken to mean that task.
fn new_title(request: &SessionRequest<'_>, plan: &str) -> String {
    let session = request.lineage.root();
    let said = [session.work.turn_log.prompt(), &session.topic].into_iter().find(|text| !text.trim().is_empty());
    let subject = title_of(plan).unwrap_or_else(|| clipped(said.unwrap_or("Plan"), TITLE_CHARS));
    let tasks = request.view.tasks();
    let is_taken = |title: &str| {
        tasks.backlog().tasks.iter().any(|task| !task.is_closed() && squash(&task.title) == squash(title))
    };
    let mut title = subject.clone();
    let mut number = 1;
    while is_taken(&title) {
        number += 1;
        title = format!("{subject} ({number})");
    }
    title
}

/// From its first line, if that is a heading.
fn title_of(plan: &str) -> Option<String> {
    let heading = plan.trim_start().lines().next()?.strip_prefix('#')?.trim_start_matches('#').trim();
    let is_plain = |words: &str| PLAIN_HEADINGS.iter().any(|plain| plain.eq_ignore_ascii_case(words.trim()));
    let title = match heading.split_once(':') {
        Some((label, subject)) if is_plain(label) => subject,
        _ => heading,
    };
    let title = one_line(title);
    if title.is_empty() || is_plain(&title) { None } else { Some(clipped(&title, TITLE_CHARS)) }
}

/// It tells the session nothing, since nobody may be listening any more.
pub fn decided_elsewhere(request: &SessionRequest<'_>) -> Option<Decided> {
    let asking = request.lineage.current.asking.as_ref()?;
    let Some(plan) = request.view.plan_of_open_task(&asking.task) else { return Some(Decided::NotApproved) };
    if last_decision(&plan) == asking.last_decision {
        return None;
    }
    let is_approval = plan.persons_decision().is_some_and(|record| record.decision == Verdict::Approved);
    if is_approval && plan.state() == PlanState::Approved {
        return Some(Decided::Approved(decode(&plan.text)));
    }
    Some(Decided::NotApproved)
}
