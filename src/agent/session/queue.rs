//! A session's part in the queue: whether it may be given a task, what it is told, and how its turn went.

use crate::agent::calls::changes;
use crate::agent::calls::redaction::redacted_text;
use crate::agent::context::remarks::NOTE_CHARS;
use crate::agent::context::reviews;
use crate::agent::guard::hold::{Hold, held_by};
use crate::agent::session::claims::claimant;
use crate::agent::session::presence::live_sessions;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Session, Work};
use crate::agent::session::switching;
use crate::agent::text::{clipped, message};
use crate::agent::view::find_task;
use crate::error::{Error, Result};
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::roster::Phase;
use crate::model::roster::assignments::{Hindrance, QueueStatus, Whereabouts};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Status, Task};
use crate::model::text::one_line;
use crate::project::worktrees::Reading;
use crate::project::{Dispatch, Project, Request, TaskSet, TurnEnd, Worker};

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
    let task = session.open_task(backlog).filter(|task| is_unfinished(project, backlog, session, task));
    let task = task.map(|task| task.id.clone());
    // A host keeps the sessions that a person has left for a new one, and those must not work unseen.
    let latest = all.iter().find(|other| other.running_in == session.running_in);
    let is_left = latest.is_some_and(|latest| latest.id != session.id) && !project.dispatcher().has_joined(&session.id);
    let is_asking = !session.open_prompts.in_run(&session.running_in).is_empty();
    let hindrance = if is_left {
        Some(Hindrance::Left)
    } else if is_asking {
        Some(Hindrance::Asking)
    } else if HostId::ALL.iter().any(|&host| project.host_undos(host).is_open(&session.id)) {
        Some(Hindrance::Undone)
    } else if project.settings().hold_edits && held_by(session, project, backlog).is_some() {
        Some(Hindrance::Held)
    } else if session.is_planning {
        Some(Hindrance::Planning)
    } else {
        task.clone().filter(|task| !project.dispatcher().is_queued(task)).map(Hindrance::UnqueuedTask)
    };
    let run = project.bridges().live().into_iter().find(|run| run.name == session.running_in);
    Worker {
        session: session.id.clone(),
        root: run.map_or_else(|| project.root().to_owned(), |run| run.root),
        is_busy: session.is_busy && !is_asking,
        hindrance,
        task,
    }
}

/// Whether the session has started its active task, or has been given it.
fn is_unfinished(project: &Project, backlog: &Backlog, session: &Session, task: &Task) -> bool {
    if is_feature(backlog, &task.id) {
        return false;
    }
    if task.status != Status::Todo {
        return task.status == Status::InProgress;
    }
    project.claims().latest(&task.id).is_some_and(|claim| {
        claim.by.session == session.id && (claim.phase == Phase::Reserved || project.dispatcher().is_queued(&task.id))
    })
}

fn is_feature(backlog: &Backlog, id: &TaskId) -> bool {
    backlog.find(id).is_ok_and(|position| backlog.progress(position).is_some())
}

/// `known` are the other worktrees that the caller has read already.
pub fn queue_status(project: &Project, backlog: &Backlog, known: &[Reading]) -> QueueStatus {
    project.dispatcher().status(backlog, known, || {
        let mut workers = workers_in(project, Some(backlog));
        for other in project.other_sites() {
            let reading = known.iter().find(|reading| reading.project.root() == other.root());
            workers.extend(workers_in(&other, reading.map(|reading| reading.tasks.backlog())));
        }
        workers
    })
}

fn workers_in(project: &Project, backlog: Option<&Backlog>) -> Vec<Worker> {
    let sessions = live_sessions(project);
    if sessions.is_empty() {
        return Vec::new();
    }
    let tasks = if backlog.is_none() { project.tasks() } else { TaskSet::default() };
    let backlog = backlog.unwrap_or(tasks.backlog());
    sessions
        .iter()
        .filter(|session| session.host.has_hooks())
        .map(|session| worker(project, backlog, session, &sessions))
        .collect()
}

/// Gives the text to start a turn with, if the queue has a task for this idle session.
pub fn take_next(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let project = &request.view.project;
    let session = &request.lineage.current;
    if session.is_busy || !project.dispatcher().has_work() || Hold::of(request).reason().is_some() {
        return Ok(None);
    }
    let worker = worker(project, request.view.tasks().backlog(), session, &live_sessions(project));
    if worker.hindrance.is_some() {
        return Ok(None);
    }
    let Some(dispatch) = project.dispatcher().take_next(&worker, &claimant(request))? else { return Ok(None) };
    let (Dispatch::New(id) | Dispatch::CarryOn(id) | Dispatch::TakeOver(id, _)) = &dispatch;
    let mut text = instruction(request, &dispatch, id);
    if has_persons_instructions(request, id) {
        text += " Act on what the user has said in their review or reply.";
    }
    if request.lineage.current.task.as_ref() != Some(id) {
        switching::choose(request, id)?;
    }
    request.lineage.current.work = Work { queued_task: Some(id.clone()), ..Work::default() };
    changes::begin_turn(request);
    request.lineage.note_action(project.now(), &format!("got {id} from the queue"));
    Ok(message(&[format!("{text} {FINISH}")]))
}

fn instruction(request: &SessionRequest<'_>, dispatch: &Dispatch, id: &TaskId) -> String {
    let given = format!("the user's queue gives you {id}, which is now the active task.");
    match dispatch {
        Dispatch::New(_) if is_feature(request.view.tasks().backlog(), id) => {
            format!("{given} Its subtasks are done and other tasks wait for it, so check it as a whole.")
        }
        Dispatch::New(_) => format!("{given} Read its brief, plan and log, set it in_progress, and build it."),
        Dispatch::CarryOn(_) => format!(
            "{id} is in the user's queue, and is still open. Set it in_progress if it is not, and carry on from its first unfinished step."
        ),
        Dispatch::TakeOver(_, earlier) => format!(
            "{given} {} Read its brief, plan and log, set it in_progress, and finish it.",
            earlier_work(&request.view.project, id, earlier)
        ),
    }
}

/// Whether a person has sent the task back, or answered its block, since it was last closed.
fn has_persons_instructions(request: &SessionRequest<'_>, id: &TaskId) -> bool {
    request.view.task(id).is_some_and(|task| {
        task.status == Status::InProgress && !request.view.project.review_log(&task).instructions().is_empty()
    })
}

/// In a turn that the queue began, nobody is there to have asked for other work, or to agree that a task is dropped.
pub fn refuse_other_work(request: &SessionRequest<'_>, change: &Request) -> Result<()> {
    let Some(given) = &request.lineage.root().work.queued_task else { return Ok(()) };
    let view = request.view;
    let is_part_of_given = |id: &TaskId| id == given || view.ancestors(id).contains(given);
    let refuse_dropping = |id: &TaskId| {
        if !view.project.dispatcher().is_queued(id) {
            return Ok(());
        }
        Err(Error::new(format!("the user queued {id}, so only they can drop it")).hint("log why, and set it blocked"))
    };
    let is_allowed = match change {
        Request::UpdateTask { id, edit, .. } => {
            let Some(task) = view.task(id) else { return Ok(()) };
            if edit.status == Some(Status::Cancelled) {
                refuse_dropping(&task.id)?;
            }
            edit.status.is_none()
                || is_part_of_given(&task.id)
                || view.ancestors(given).contains(&task.id)
                || has_persons_instructions(request, &task.id)
        }
        Request::ArchiveTasks(ids) => {
            for task in ids.iter().filter_map(|id| view.task(id)).filter(|task| !task.is_closed()) {
                refuse_dropping(&task.id)?;
            }
            true
        }
        Request::CreateTask { task, .. } if task.status == Status::InProgress => task
            .parent
            .as_deref()
            .and_then(|parent| view.task(parent))
            .is_some_and(|parent| is_part_of_given(&parent.id)),
        _ => true,
    };
    if is_allowed {
        return Ok(());
    }
    Err(Error::new(format!("the user's queue gave you {given}, and chooses what comes after it"))
        .hint("end your turn once that is closed or blocked, and you will get the next task"))
}

fn earlier_work(project: &Project, id: &TaskId, earlier: &Whereabouts) -> String {
    if earlier.worktree.root == project.root() {
        return "Another session began it here and has ended, so look at what it left first.".to_owned();
    }
    let mut text = format!(
        "Another session began it in the worktree {} and has ended. What it did there is not here, so build the whole task in this one.",
        earlier.worktree.root.display()
    );
    // The answer to a block is in that worktree's files.
    if let Some(there) = project.other_worktrees().iter().find(|other| other.root() == earlier.worktree.root)
        && let Some(task) = find_task(there.tasks().backlog(), id)
        && let Some(said) = reviews::standing_instructions(task, &there.review_log(task), NOTE_CHARS)
    {
        text += &format!(" There, {said}");
    }
    text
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
