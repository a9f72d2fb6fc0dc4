//! What a person supervising agents is shown, read at one moment.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::agent::context::block::Block;
use crate::agent::host_run::HostRun;
use crate::agent::session::presence::running;
use crate::agent::session::queue::queue_status;
use crate::agent::session::state::Session;
use crate::agent::session::task_dispatch::next_task;
use crate::agent::view::{find_open_task, find_task};
use crate::model::activity::presence::Running;
use crate::model::id::TaskId;
use crate::model::memory::Memories;
use crate::model::review::work::Work;
use crate::model::roster::assignments::{Assignments, QueueStatus};
use crate::model::settings::Settings;
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::task::results::Verdict;
use crate::model::task::{Task, log};
use crate::project::inbox::{Inbox, Item};
use crate::project::{InboxCount, Project, TaskSet, Unread};

#[derive(Default)]
pub struct Overview {
    pub running: Vec<Running>,
    /// The task that waits for the next session.
    pub next_task: Option<TaskId>,
    pub inbox: Inbox,
    pub assignments: Assignments,
    pub queue: QueueStatus,
    pub unread: Unread,
    /// Of the unread tasks that changed last, the latest first.
    pub progress: Vec<Progress>,
    pub settings: Settings,
    /// For each running session, and last for a new one. Absent unless they were asked for.
    pub contexts: Option<Vec<Block>>,
}

impl Overview {
    pub fn read(project: &Project, backlog: &Backlog, memories: &Memories, with_contexts: bool) -> Self {
        let running = running(project, backlog);
        let next = next_task(project, None).and_then(|id| find_open_task(backlog, &id));
        let mut unread = project.marks().unread();
        unread.retain(|id, _| !backlog.candidates(id).is_empty() || !memories.candidates(id).is_empty());
        let mut contexts = None;
        if with_contexts {
            let mut blocks: Vec<Block> =
                running.iter().map(|session| Block::of_session(project, backlog, memories, &session.id)).collect();
            blocks.push(Block::fresh(project, backlog, memories, next));
            contexts = Some(blocks);
        }
        Self {
            inbox: project.inbox(backlog, memories, &running),
            assignments: project.claims().assignments(backlog),
            queue: queue_status(project, backlog),
            settings: project.settings(),
            next_task: next.map(|task| task.id.clone()),
            progress: Progress::of_unread(project, backlog, &unread),
            contexts,
            running,
            unread,
        }
    }
}

/// Where the work on a task stands.
pub struct Progress {
    pub task: TaskId,
    pub last_note: Option<String>,
    /// Its changed files and lines, where they are known.
    pub size: Option<String>,
    pub checks: BTreeMap<Check, Verdict>,
}

impl Progress {
    fn of_unread(project: &Project, backlog: &Backlog, unread: &Unread) -> Vec<Self> {
        const MAX_TASKS: usize = 20;
        let mut latest: Vec<_> =
            unread.iter().filter_map(|(id, unseen)| Some((find_task(backlog, id)?, unseen.at))).collect();
        latest.sort_by_key(|(_, at)| Reverse(*at));
        latest.into_iter().take(MAX_TASKS).map(|(task, _)| Self::of(project, task)).collect()
    }

    fn of(project: &Project, task: &Task) -> Self {
        let files = project.task_files(task);
        Self {
            task: task.id.clone(),
            last_note: log::last_note(&files.log).map(str::to_owned),
            size: files.work.as_ref().map(Work::size),
            checks: files.evidence_log.results.verdicts(&files.check_commands, files.tree.as_deref()),
        }
    }
}

/// The little that fits beside one session, inside its host.
pub struct Glance {
    pub tasks: Arc<TaskSet>,
    pub active_task: Option<Task>,
    /// The task that the session takes up at its next prompt.
    pub next_task: Option<TaskId>,
    /// How many items of the inbox wait for the person.
    pub waiting: usize,
}

impl Glance {
    pub fn read(run: &HostRun, session: Option<&str>) -> Self {
        let InboxCount { tasks, waiting } = run.view.inbox_count();
        let waiting = waiting + run.project().count_prompts(&running(run.project(), tasks.backlog()));
        let state = session.and_then(|id| Session::read(run.project(), id)).unwrap_or_default();
        let active_task = state.open_task(tasks.backlog()).cloned();
        Self { next_task: next_task(run.project(), session), tasks, active_task, waiting }
    }
}

/// The inbox from files read afresh, and how many proposals are still to come.
pub fn waiting(project: &Project, everything: bool) -> (Vec<Item>, usize) {
    let tasks = project.tasks();
    let memories = project.memories();
    project.tracking().look_for(tasks.backlog().tasks.iter().filter(|task| task.is_under_way()));
    // In a read-only folder, the last findings serve.
    project.refresh_findings(&memories).ok();
    let inbox = project.inbox(tasks.backlog(), memories.memories(), &running(project, tasks.backlog()));
    let mut items = inbox.items(&project.examine(&tasks, &memories), memories.memories(), everything);
    items.retain(|item| everything || item.counts());
    (items, inbox.queued)
}
