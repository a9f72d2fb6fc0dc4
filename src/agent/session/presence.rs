//! Which sessions are running. A session runs for as long as the host's run that last heard of it is alive.

use std::cmp::Reverse;

use chrono::TimeDelta;

use crate::agent::guard::hold::held_by;
use crate::agent::session::state::Session;
use crate::error::{Error, Result};
use crate::model::activity::presence::Running;
use crate::model::activity::worktree::Site;
use crate::model::task::backlog::Backlog;
use crate::model::time::Time;
use crate::project::worktrees::worktree_at;
use crate::project::{Project, SessionFile};

/// A host need not close a session, so one that is quiet for this long has been left for another.
const LEFT_AFTER: TimeDelta = TimeDelta::minutes(30);

/// Those of a live run that a person talks to, the last to act first.
pub fn live_sessions(project: &Project) -> Vec<Session> {
    let runs = project.bridges().live();
    let Some(since) = runs.iter().map(|run| run.since).min() else { return Vec::new() };
    let mut sessions: Vec<Session> = project.sessions().written_since(SessionFile::State, since);
    sessions.retain(|session| session.parent.is_none() && runs.iter().any(|run| run.name == session.running_in));
    sessions.sort_by_key(|session| Reverse((session.last_action.as_ref().map(|(at, _)| *at), session.id.clone())));
    sessions
}

/// For a host whose screen tells when a person turns to a session, or away from it.
pub fn note_shown(project: &Project, session: &str, is_shown: bool) -> Result<()> {
    if is_shown {
        project.sessions().forget(session, SessionFile::Left)
    } else {
        project.sessions().write(session, SessionFile::Left, &project.now())
    }
}

/// Of this site, those that wait for a person first. Until a person leaves it, each run's latest session is listed however
/// long it has been quiet.
pub fn running(project: &Project, backlog: &Backlog) -> Vec<Running> {
    let sessions = live_sessions(project);
    if sessions.is_empty() {
        return Vec::new();
    }
    let runs = project.bridges().live();
    let holds_edits = project.settings().hold_edits;
    let mut running = Vec::new();
    for (position, session) in sessions.iter().enumerate() {
        let Some((last_action_at, last_action)) = session.last_action.clone() else { continue };
        let held_by = if holds_edits || session.outlasts_setting { held_by(session, project, backlog) } else { None };
        let is_latest = sessions[..position].iter().all(|newer| newer.running_in != session.running_in);
        let asking = session.open_prompts.in_run(&session.running_in).to_vec();
        let is_waiting = held_by.is_some() || !asking.is_empty();
        let left_at: Option<Time> = project.sessions().read(&session.id, SessionFile::Left);
        let is_open = left_at < Some(last_action_at) && (is_latest || project.now() - last_action_at < LEFT_AFTER);
        if is_open || session.is_busy || is_waiting {
            let run = runs.iter().find(|run| run.name == session.running_in);
            running.push(Running {
                worktree: worktree_at(run.map_or(project.root(), |run| &run.root)),
                site: Site::Here,
                id: session.id.clone(),
                host: session.host,
                agent: session.agent.clone(),
                task: session.open_task(backlog).map(|task| task.id.clone()),
                is_busy: session.is_busy,
                topic: session.topic.clone(),
                recalled: session.recalled.clone(),
                held_by,
                asking,
                last_action,
                last_action_at,
            });
        }
    }
    running.sort_by_key(|session| (session.asking.is_empty(), session.held_by.is_none()));
    running
}

/// The session to send a task to: the one that `typed` names, else the only one, else the next.
///
/// A session is named by the end of its id, or by its branch.
pub fn recipient(running: &[Running], typed: Option<&str>) -> Result<Option<String>> {
    let mut named: Vec<&Running> =
        running.iter().filter(|session| typed.is_none_or(|typed| session.id.ends_with(typed))).collect();
    if named.is_empty() {
        named = running.iter().filter(|session| session.worktree.branch.as_deref() == typed).collect();
    }
    match (&named[..], typed) {
        ([only], _) => Ok(Some(only.id.clone())),
        ([], None) => Ok(None),
        ([], Some(typed)) => {
            Err(Error::new(format!("no session {typed} is running")).hint("`meridian-tui sessions` lists them"))
        }
        (several, _) => Err(Error::new(format!("{} sessions are running", several.len()))
            .hint("choose one with --session; `meridian-tui sessions` lists them")),
    }
}
