//! Which sessions are running.

use std::cmp::Reverse;

use chrono::TimeDelta;

use crate::agent::session::{STATE, Session};
use crate::agent::{Turn, clipped};
use crate::error::{Error, Result};
use crate::model::activity::presence::Running;
use crate::model::task::backlog::Backlog;
use crate::project::Project;

/// OpenCode never closes a session, so one that is quiet for this long has been left for another.
const LEFT_AFTER: TimeDelta = TimeDelta::minutes(30);
const ACTION_CHARS: usize = 120;

/// Those of a live bridge that a person talks to, the last to act first.
pub(super) fn live_sessions(project: &Project) -> Vec<Session> {
    let bridges = project.store().live_bridges();
    let Some(since) = bridges.iter().map(|(_, since)| *since).min() else { return Vec::new() };
    let mut sessions: Vec<Session> = project.store().sessions_since(STATE, since);
    sessions.retain(|session| session.parent.is_none() && bridges.iter().any(|(name, _)| *name == session.bridge));
    sessions.sort_by_key(|session| Reverse((session.last_action.as_ref().map(|(at, _)| *at), session.id.clone())));
    sessions
}

/// Held ones first. Each OpenCode's latest session is listed however long it has been quiet.
pub fn running(project: &Project, backlog: &Backlog) -> Vec<Running> {
    let (sessions, holds_edits) = (live_sessions(project), project.store().settings().hold_edits);
    let describe = |(position, session): (usize, &Session)| {
        let (last_action_at, last_action) = session.last_action.clone()?;
        let held_by = if holds_edits || session.outlasts_setting { session.held_by(project, backlog) } else { None };
        let is_latest = sessions[..position].iter().all(|newer| newer.bridge != session.bridge);
        (is_latest || session.is_busy || held_by.is_some() || project.now() - last_action_at < LEFT_AFTER).then(|| {
            Running {
                id: session.id.clone(),
                agent: session.agent.clone(),
                task: session.open_task(backlog).map(|task| task.id.clone()),
                is_busy: session.is_busy,
                topic: session.topic.clone(),
                recalled: session.recalled.clone(),
                held_by,
                last_action,
                last_action_at,
            }
        })
    };
    let mut running: Vec<Running> = sessions.iter().enumerate().filter_map(describe).collect();
    running.sort_by_key(|session| session.held_by.is_none());
    running
}

/// The session to send a task to: the one that `typed` names by the end of its id, else the only one, else the next.
pub fn recipient(running: &[Running], typed: Option<&str>) -> Result<Option<String>> {
    let named: Vec<&Running> =
        running.iter().filter(|session| typed.is_none_or(|typed| session.id.ends_with(typed))).collect();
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

impl Turn<'_> {
    /// A child's work shows under the session that started it.
    pub(super) fn acts(&mut self, action: &str) {
        let action = (self.host.project.now(), clipped(action, ACTION_CHARS));
        let is_child = self.is_child();
        let root = self.root();
        root.last_action = Some(action);
        root.is_busy |= !is_child;
    }
}
