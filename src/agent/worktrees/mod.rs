//! The sessions and the inbox of a whole repository, and a person's changes to any of its worktrees.

mod changes;
mod work;

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::agent::session::presence;
pub use crate::agent::worktrees::changes::{may_reach_others, perform};
pub use crate::agent::worktrees::work::site_of_work;
use crate::model::activity::presence::Running;
use crate::model::activity::worktree::Site;
use crate::project::Project;
use crate::project::inbox::Inbox;
use crate::project::worktrees::Reading;

/// The sessions of every worktree, from files read afresh.
pub fn running(project: &Project) -> Vec<Running> {
    let mut sessions = running_in(project);
    for other in project.other_sites() {
        add_sessions(&mut sessions, &Site::Other(other.worktree()), &running_in(&other));
    }
    sessions
}

/// Spares reading the tasks where nothing runs.
fn running_in(project: &Project) -> Vec<Running> {
    if project.bridges().live().is_empty() {
        return Vec::new();
    }
    presence::running(project, project.tasks().backlog())
}

/// Those that wait for a person stay first. One that was moved between worktrees is listed where it last acted.
pub(super) fn add_sessions(sessions: &mut Vec<Running>, site: &Site, more: &[Running]) {
    sessions.extend(more.iter().map(|session| Running { site: site.clone(), ..session.clone() }));
    sessions.sort_by_key(|session| Reverse(session.last_action_at));
    let mut sites = HashMap::new();
    sessions.retain(|session| *sites.entry(session.id.clone()).or_insert_with(|| session.site.clone()) == session.site);
    sessions.sort_by_key(|session| (session.asking.is_empty(), session.held_by.is_none()));
}

/// With the sessions that run at each site now.
pub(super) fn inbox(here: &Reading, others: &[Reading]) -> Inbox {
    let inbox_of = |Reading { project, tasks, memories, .. }: &Reading| {
        project.inbox(tasks.backlog(), memories.memories(), &presence::running(project, tasks.backlog()))
    };
    let inboxes: Vec<Inbox> = others.iter().map(inbox_of).collect();
    inbox_of(here).join(here, &others.iter().zip(&inboxes).collect::<Vec<_>>())
}
