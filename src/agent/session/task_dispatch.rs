//! A person steering a session from outside: sending it a task, and giving it a reason to wake.

use crate::agent::calls::changes;
use crate::agent::context::reviews;
use crate::agent::context::unheard_decisions::{UnheardDecisions, take_decisions};
use crate::agent::session::presence::live_sessions;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::agent::session::{claims, switching};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::presence::SentTask;
use crate::model::id::TaskId;
use crate::model::task::Task;
use crate::project::Project;

const START: &str = "Read its brief, plan and log. If it waits for another task or for a decision on its plan, say so and stop. If not, set it in_progress and carry on from its first unfinished step.";

/// The task that a session would take up at its next prompt, or without a session a new one.
pub fn next_task(project: &Project, session: Option<&str>) -> Option<TaskId> {
    let mut sent = project.sent_tasks().all();
    let position = next_at_prompt(project, &sent, session)?;
    Some(sent.swap_remove(position).task)
}

/// The one that was sent to the session, else the last that no live session awaits.
fn next_at_prompt(project: &Project, sent: &[SentTask], session: Option<&str>) -> Option<usize> {
    if let Some(session) = session
        && let Some(position) = addressed_to(sent, session)
    {
        return Some(position);
    }
    let is_live = |id: &String| live_sessions(project).iter().any(|live| live.id == *id);
    sent.iter().rposition(|sent| !sent.session.as_ref().is_some_and(is_live))
}

fn addressed_to(sent: &[SentTask], session: &str) -> Option<usize> {
    sent.iter().position(|sent| sent.session.as_deref() == Some(session))
}

/// Takes up the task that was sent to this session, or one that waits for any.
pub fn receive_at_prompt(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let project = &request.view.project;
    let sent = project.sent_tasks().take(|sent| next_at_prompt(project, sent, Some(request.session_id())))?;
    let Some(task) = still_open(request, sent) else { return Ok(None) };
    switching::choose(request, &task.id)?;
    Ok(Some(announcement(&task, " Unless their message asks for other work, take it up.")))
}

fn receive_during_work(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let sent = request.view.project.sent_tasks().take(|sent| addressed_to(sent, request.session_id()))?;
    let Some(task) = still_open(request, sent) else { return Ok(None) };
    let first = match request.active_task() {
        Some(left) if left.id != task.id => format!(" First note where you stopped in the log of {}.", left.id),
        _ => String::new(),
    };
    switching::choose(request, &task.id)?;
    Ok(Some(announcement(&task, &first)))
}

fn still_open(request: &SessionRequest<'_>, sent: Option<SentTask>) -> Option<Task> {
    request.view.open_task(&sent?.task)
}

fn announcement(task: &Task, first: &str) -> String {
    format!("the user chose {}, which is now the active task.{first} {START}", task.id)
}

/// Whatever a person has for this session in the middle of its work. Each message is given once.
pub fn take_messages(request: &mut SessionRequest<'_>) -> Result<Vec<String>> {
    let mut messages = Vec::from_iter(changes::take_news_of_hold(request));
    if request.lineage.is_child() {
        return Ok(messages);
    }
    messages.extend(take_decisions(request)?);
    if let Some(task) = receive_during_work(request)? {
        messages.push(task);
    }
    messages.extend(reviews::take_news(request)?);
    messages.extend(claims::keep_up(request)?);
    Ok(messages)
}

/// Whether an idle session has what it waited for, or a new task.
pub fn has_reason_to_wake(request: &mut SessionRequest<'_>) -> bool {
    let answered = UnheardDecisions::of(request).answered_tasks();
    let project = &request.view.project;
    let session = request.session_id();
    answered.iter().any(|task| is_latest_to_await(request.view, session, task))
        || addressed_to(&project.sent_tasks().all(), session).is_some()
        || reviews::is_worth_waking(request)
}

/// Two sessions that both woke would build the same plan.
fn is_latest_to_await(view: &ProjectView, session: &str, task: &TaskId) -> bool {
    let project = &view.project;
    // Those on different subtasks of a feature each have their own to build.
    let own_task = Session::read(project, session).and_then(|stored| stored.task);
    let subtask = own_task.filter(|active| view.ancestors(active).contains(task));
    let awaits = |other: &Session| {
        if subtask.is_some() && other.task != subtask {
            return false;
        }
        let Some(followed) = other.followed.get(task) else { return false };
        followed.is_awaited || other.task.as_ref() == Some(task)
    };
    live_sessions(project).into_iter().find(awaits).is_none_or(|latest| latest.id == session)
}
