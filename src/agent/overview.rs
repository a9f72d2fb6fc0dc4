//! Everything that a person supervising agents is shown, read at one moment.

use crate::agent::task_dispatch::next_at_prompt;
use crate::agent::{Block, running};
use crate::model::activity::presence::Running;
use crate::model::id::TaskId;
use crate::model::memory::Memories;
use crate::model::settings::Settings;
use crate::model::task::backlog::Backlog;
use crate::project::inbox::{Inbox, Item};
use crate::project::{Project, Unread};

#[derive(Default)]
pub struct Overview {
    pub running: Vec<Running>,
    /// The task that waits for the next session.
    pub next_task: Option<TaskId>,
    pub inbox: Inbox,
    pub unread: Unread,
    pub settings: Settings,
    /// For each running session, and last for a new one. Absent unless they were asked for.
    pub contexts: Option<Vec<Block>>,
}

impl Overview {
    pub fn read(project: &Project, backlog: &Backlog, memories: &Memories, with_contexts: bool) -> Self {
        let (store, running) = (project.store(), running(project, backlog));
        let sent = store.sent_tasks();
        let next_task = next_at_prompt(project, &sent, None).map(|next| &sent[next].task);
        let task =
            next_task.and_then(|id| Some(&backlog.tasks[backlog.find(id).ok()?])).filter(|task| !task.is_closed());
        let contexts = running.iter().map(|session| Block::of_session(project, backlog, memories, &session.id));
        let mut unread = store.unread();
        unread.retain(|id, _| !backlog.candidates(id).is_empty() || !memories.candidates(id).is_empty());
        Self {
            contexts: with_contexts.then(|| contexts.chain([Block::fresh(project, backlog, memories, task)]).collect()),
            inbox: project.inbox(backlog, memories, &running),
            settings: store.settings(),
            next_task: task.map(|task| task.id.clone()),
            running,
            unread,
        }
    }
}

/// The inbox from files read afresh, and how many proposals are still to come.
pub fn waiting(project: &Project, everything: bool) -> (Vec<Item>, usize) {
    let (tasks, memories) = (project.tasks(), project.memories());
    // In a read-only folder, the last findings serve.
    project.refresh_findings(&memories).ok();
    let inbox = project.inbox(tasks.backlog(), memories.memories(), &running(project, tasks.backlog()));
    let mut items = inbox.items(&project.examine(&tasks, &memories), memories.memories(), everything);
    items.retain(|item| everything || item.counts());
    (items, inbox.queued)
}
