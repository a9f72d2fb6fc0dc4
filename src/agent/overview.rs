//! What a person supervising agents is shown, read at one moment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::agent::context::block::Block;
use crate::agent::host_run::HostRun;
use crate::agent::session::presence::running;
use crate::agent::session::queue::queue_status;
use crate::agent::session::state::Session;
use crate::agent::session::task_dispatch::next_task;
use crate::agent::view::{find_open_task, find_task};
use crate::agent::worktrees;
use crate::model::activity::presence::Running;
use crate::model::activity::worktree::Site;
use crate::model::guide::GuideSection;
use crate::model::id::TaskId;
use crate::model::review::work::Work;
use crate::model::roster::assignments::{Assignments, QueueStatus};
use crate::model::settings::Settings;
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::task::results::Verdict;
use crate::model::task::{Task, log};
use crate::project::MemorySet;
use crate::project::inbox::{Inbox, Item};
use crate::project::worktrees::Reading;
use crate::project::{InboxCount, Project, TaskSet, Unread};

#[derive(Default)]
pub struct Overview {
    /// With [`Self::with_others`], this and the inbox cover every worktree.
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
    /// Absent unless they were asked for.
    pub contexts: Option<Contexts>,
    pub others: Vec<OtherSite>,
    /// The other worktrees that have this one's files, and their own code.
    pub sharing: Vec<Project>,
    /// Whether there may be other worktrees that have not been read yet.
    pub is_partial: bool,
    /// Whether a session runs outside the worktree that was opened.
    pub has_sessions_elsewhere: bool,
}

/// What the sessions of one site are given.
pub struct Contexts {
    /// By the session's id.
    pub running: HashMap<String, Block>,
    pub new: Block,
    /// Of the code guide, whether they are sent or not.
    pub guide: Vec<GuideSection>,
}

/// Another worktree that has files of its own, and the overview of those alone.
#[derive(Clone)]
pub struct OtherSite {
    pub reading: Reading,
    pub overview: Arc<Overview>,
}

impl Overview {
    /// Of this project's own files.
    pub fn read(project: &Project, backlog: &Backlog, set: &MemorySet, with_contexts: bool) -> Self {
        let memories = set.memories();
        project.tracking().bring_back(backlog.tasks.iter().filter(|task| task.is_under_way()));
        let running = running(project, backlog);
        let next = next_task(project, None).and_then(|id| find_open_task(backlog, &id));
        let mut unread = project.marks().unread();
        unread.retain(|id, _| !backlog.candidates(id).is_empty() || !memories.candidates(id).is_empty());
        let mut contexts = None;
        if with_contexts {
            let block_of = |id: &String| (id.clone(), Block::of_session(project, backlog, set, id));
            contexts = Some(Contexts {
                running: running.iter().map(|session| block_of(&session.id)).collect(),
                new: Block::fresh(project, backlog, set, next),
                guide: project.guides().code_guide_sections(&project.settings()),
            });
        }
        Self {
            inbox: project.inbox(backlog, memories, &running),
            assignments: Assignments::default(),
            queue: QueueStatus::default(),
            settings: project.settings(),
            next_task: next.map(|task| task.id.clone()),
            progress: Progress::of_unread(project, backlog, &unread),
            others: Vec::new(),
            sharing: Vec::new(),
            is_partial: false,
            has_sessions_elsewhere: running.iter().any(|session| session.worktree.root != project.root()),
            contexts,
            running,
            unread,
        }
    }

    /// Adds the sessions and the inboxes of the other worktrees. `here` is what this one was read from.
    pub fn with_others(mut self, here: &Reading, others: Vec<OtherSite>) -> Self {
        for OtherSite { reading, overview } in &others {
            worktrees::add_sessions(&mut self.running, &reading.site, &overview.running);
            self.has_sessions_elsewhere |= !overview.running.is_empty();
        }
        let inboxes: Vec<_> = others.iter().map(|other| (&other.reading, &other.overview.inbox)).collect();
        let sharing = here.project.worktrees_sharing_files();
        Self { inbox: self.inbox.join(here, &inboxes), others, sharing, ..self }
    }

    /// Adds the claims and the queue, which are the whole repository's.
    pub fn with_roster(self, project: &Project, backlog: &Backlog, others: &[Reading]) -> Self {
        let queue = queue_status(project, backlog, others);
        let assignments = project.claims().assignments_knowing(backlog, others);
        Self { inbox: self.inbox.with_queue(&queue), assignments, queue, ..self }
    }

    /// Nothing for this site, and for one that is gone.
    pub fn other_project(&self, site: &Site) -> Option<&Project> {
        let mut projects = self.others.iter().map(|other| &other.reading.project).chain(&self.sharing);
        projects.find(|project| Some(project.root()) == site.root())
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
            size: files.work.as_ref().filter(|work| !work.changes.is_empty() || task.is_closed()).map(Work::size),
            checks: files.evidence_log.results.verdicts(&files.check_commands, files.code.as_deref()),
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
        let InboxCount { here, faults, waiting, others } = run.view.inbox_count();
        let waiting = if others.is_empty() {
            waiting + run.project().count_prompts(&running(run.project(), here.tasks.backlog()))
        } else {
            let items = worktrees::inbox(&here, &others).items(&faults, here.memories.memories(), false);
            items.iter().filter(|item| item.counts()).count()
        };
        let tasks = here.tasks;
        let waiting = waiting + run.project().count_queue_items(&queue_status(run.project(), tasks.backlog(), &others));
        let state = session.and_then(|id| Session::read(run.project(), id)).unwrap_or_default();
        let active_task = state.open_task(tasks.backlog()).cloned();
        Self { next_task: next_task(run.project(), session), tasks, active_task, waiting }
    }
}

/// The inbox of every worktree, from files read afresh, and how many proposals are still to come.
pub fn waiting(project: &Project, everything: bool) -> (Vec<Item>, usize) {
    let others: Vec<Reading> = project.other_sites().into_iter().map(Reading::elsewhere).collect();
    waiting_with(project, &others, true, everything)
}

/// The same for this project's own files alone. The queue counts as the main worktree's.
pub fn waiting_here(project: &Project, everything: bool) -> (Vec<Item>, usize) {
    waiting_with(project, &[], project.is_in_main_worktree(), everything)
}

fn waiting_with(project: &Project, others: &[Reading], with_queue: bool, everything: bool) -> (Vec<Item>, usize) {
    let mut here = Reading::here(project);
    if project.settings().upkeep && project.check_against_code(&here.memories) {
        here = Reading::here(project);
    }
    for Reading { project, tasks, .. } in [&here].into_iter().chain(others) {
        project.tracking().look_for(tasks.backlog().tasks.iter().filter(|task| task.is_under_way()));
    }
    // In a read-only folder, the last findings serve.
    project.refresh_findings(&here.memories).ok();
    let mut inbox = worktrees::inbox(&here, others);
    if with_queue {
        inbox = inbox.with_queue(&queue_status(project, here.tasks.backlog(), others));
    }
    let mut items = inbox.items(&project.examine(&here.tasks, &here.memories), here.memories.memories(), everything);
    items.retain(|item| everything || item.counts());
    (items, inbox.queued)
}
