//! A session's part in the queue: whether it may be given a task, what it is told, and how its turn went.

use crate::agent::calls::changes;
use crate::agent::calls::redaction::redacted_text;
use crate::agent::guard::hold::{Hold, held_by};
use crate::agent::session::claims::claimant;
use crate::agent::session::presence::live_sessions;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Session, Work};
use crate::agent::session::switching;
use crate::agent::text::{clipped, message};
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::roster::assignments::{QueueStatus, Whereabouts};
use crate::model::task::Status;
use crate::model::task::backlog::Backlog;
use crate::model::text::one_line;
use crate::project::{Dispatch, Project, TurnEnd, Worker};

const ERROR_CHARS: usize = 200;
const FINISH: &str = "Run the checks (`meridian-tui check`), set it done, and end your turn. If you cannot go on, log why and set it blocked. Start no other task.";

/// How a turn ended, where the model did not end it.
pub enum Interruption {
    ByPerson,
    ModelError(String),
    ByHost,
}

/// `all` are the live sessions of its worktree, the last to act first.
fn worker(project: &Project, backlog: &Backlog, session: &Session, all: &[Session]) -> Worker {
    // A host keeps the sessions that a person has left for a new one, and those must not work unseen.
    let latest = all.iter().find(|other| other.running_in == session.running_in);
    let is_in_use = session.works_on_queue || latest.is_none_or(|latest| latest.id == session.id);
    let is_held = project.settings().hold_edits && held_by(session, project, backlog).is_some();
    let is_asking = !session.open_prompts.in_run(&session.running_in).is_empty();
    let unfinished = session.open_task(backlog).filter(|task| {
        let is_feature = backlog.find(&task.id).is_ok_and(|position| backlog.progress(position).is_some());
        let is_reserved = || project.claims().latest(&task.id).is_some_and(|claim| claim.by.session == session.id);
        !is_feature && (task.status == Status::InProgress || (task.status == Status::Todo && is_reserved()))
    });
    let run = project.bridges().live().into_iter().find(|run| run.name == session.running_in);
    Worker {
        session: session.id.clone(),
        root: run.map_or_else(|| project.root().to_owned(), |run| run.root),
        is_busy: session.is_busy && !is_asking,
        is_available: is_in_use && !is_held && !is_asking && !session.is_planning,
        task: unfinished.map(|task| task.id.clone()),
    }
}

pub fn queue_status(project: &Project, backlog: &Backlog) -> QueueStatus {
    project.dispatcher().status(backlog, || {
        let mut workers = workers_in(project, Some(backlog));
        for other in project.other_sites() {
            workers.extend(workers_in(&other, None));
        }
        workers
    })
}

fn workers_in(project: &Project, backlog: Option<&Backlog>) -> Vec<Worker> {
    let sessions = live_sessions(project);
    if sessions.is_empty() {
        return Vec::new();
    }
    let tasks = if backlog.is_none() { project.tasks() } else { Default::default() };
    let backlog = backlog.unwrap_or(tasks.backlog());
    sessions.iter().map(|session| worker(project, backlog, session, &sessions)).collect()
}

/// Gives the text to start a turn with, if the queue has a task for this idle session.
pub fn take_next(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let project = &request.view.project;
    let session = &request.lineage.current;
    if session.is_busy || !project.dispatcher().has_work() || Hold::of(request).reason().is_some() {
        return Ok(None);
    }
    let worker = worker(project, request.view.tasks().backlog(), session, &live_sessions(project));
    if !worker.is_available {
        return Ok(None);
    }
    let Some(dispatch) = project.dispatcher().take_next(&worker, &claimant(request))? else { return Ok(None) };
    let is_feature = |id: &TaskId| {
        let tasks = request.view.tasks();
        tasks.backlog().find(id).is_ok_and(|position| tasks.backlog().progress(position).is_some())
    };
    let (id, text) = match &dispatch {
        Dispatch::New(id) if is_feature(id) => (
            id,
            format!(
                "the user's queue gives you {id}, which is now the active task. Its subtasks are done and other tasks wait for it, so check it as a whole."
            ),
        ),
        Dispatch::New(id) => (
            id,
            format!(
                "the user's queue gives you {id}, which is now the active task. Read its brief, plan and log, set it in_progress, and build it."
            ),
        ),
        Dispatch::CarryOn(id) => (
            id,
            format!(
                "{id} is in the user's queue, and is still open. Set it in_progress if it is not, and carry on from its first unfinished step."
            ),
        ),
        Dispatch::TakeOver(id, earlier) => (
            id,
            format!(
                "the user's queue gives you {id}, which is now the active task. {} Read its brief, plan and log, set it in_progress, and finish it.",
                earlier_work(project, earlier)
            ),
        ),
    };
    if request.lineage.current.task.as_ref() != Some(id) {
        switching::choose(request, id)?;
    }
    request.lineage.current.works_on_queue = true;
    request.lineage.current.work = Work { queued_task: Some(id.clone()), ..Work::default() };
    changes::begin_turn(request);
    request.lineage.note_action(project.now(), &format!("got {id} from the queue"));
    Ok(message(&[format!("{text} {FINISH}")]))
}

fn earlier_work(project: &Project, earlier: &Whereabouts) -> String {
    if earlier.worktree.root == project.root() {
        return "Another session began it here and has ended, so look at what it left first.".to_owned();
    }
    format!(
        "Another session began it in the worktree {} and has ended. What it did there is not here, so build the whole task in this one.",
        earlier.worktree.root.display()
    )
}

/// Once for each turn of a session that a person talks to.
pub fn note_turn_end(request: &SessionRequest<'_>, interruption: Option<Interruption>) -> Result<()> {
    let end = match interruption {
        None => TurnEnd::Replied { has_changed_files: request.lineage.current.work.has_changed_files },
        Some(Interruption::ByPerson) => TurnEnd::Interrupted,
        Some(Interruption::ByHost) => TurnEnd::CutShort,
        Some(Interruption::ModelError(error)) => {
            TurnEnd::Failed(clipped(&one_line(&redacted_text(&error)), ERROR_CHARS))
        }
    };
    let active = request.active_task().map(|task| task.id);
    request.view.project.dispatcher().note_turn_end(request.session_id(), active.as_ref(), end)
}
