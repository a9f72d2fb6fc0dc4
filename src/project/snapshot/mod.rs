//! The one place that decides what is fresh, for a process that stays.
//!
//! A bridge asks for a part when it needs it, and the files' stamps say whether to read it again. The dashboard hears
//! from a watcher what is stale. The store's caches are keyed by content, so they only make a reading quicker.

pub(super) mod parts;
pub(super) mod stale;

use std::sync::Arc;
use std::thread;

use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::activity::worktree::Site;
use crate::model::fault::Fault;
use crate::model::id::EntryId;
use crate::model::settings::Settings;
use crate::project::memories::set::MemorySet;
use crate::project::opening::Project;
use crate::project::report::OperationReport;
use crate::project::request::Request;
use crate::project::snapshot::parts::Part;
use crate::project::snapshot::stale::Stale;
use crate::project::tasks::set::TaskSet;
use crate::project::worktrees::Reading;
use crate::store::activity::audit_log::{AuditLines, Cursor};
use crate::store::local::live::LiveBridge;

/// How much of the end of the audit log is followed. `meridian-tui audit` reads all of it.
const AUDIT_WINDOW_BYTES: u64 = 1 << 20;
/// A plan that is edited by hand changes no stamp, so a count of the inbox lasts no longer than this.
const COUNT_SECONDS: i64 = 10;

/// A value, and the stamp that its files had just before it was read.
#[derive(Default)]
struct Stamped<T> {
    /// Absent where the next reader has to read again.
    stamp: Option<u64>,
    value: T,
}

impl<T> Stamped<T> {
    /// Says whether it had to read.
    fn renew(&mut self, stamp: Option<u64>, read: impl FnOnce() -> T) -> bool {
        if stamp.is_some() && stamp == self.stamp {
            return false;
        }
        *self = Self { stamp, value: read() };
        true
    }
}

/// What was read again.
#[derive(Default)]
pub struct Refreshed {
    pub tasks: Option<Arc<TaskSet>>,
    pub memories: Option<Arc<MemorySet>>,
    /// Whether what is worked out from them, from sessions and from marks is out of date.
    pub overview: bool,
    pub audit: Option<Result<AuditLines>>,
}

/// How much waits for a person in this worktree, and what that was counted from.
pub struct InboxCount {
    pub here: Reading,
    pub faults: Arc<Vec<Fault>>,
    pub waiting: usize,
    /// Their items are not in the count.
    pub others: Vec<Reading>,
}

#[derive(Clone, Default)]
struct Counted {
    memories: Arc<MemorySet>,
    faults: Arc<Vec<Fault>>,
    waiting: usize,
}

impl Counted {
    fn read(project: &Project, tasks: &TaskSet) -> Self {
        let memories = project.memories();
        let faults = project.examine(tasks, &memories);
        let with_older = false;
        let items =
            project.inbox(tasks.backlog(), memories.memories(), &[]).items(&faults, memories.memories(), with_older);
        let waiting = items.iter().filter(|item| item.counts()).count();
        Self { memories: Arc::new(memories), faults: Arc::new(faults), waiting }
    }
}

/// A project as it was last read.
pub struct Snapshot {
    project: Project,
    tasks: Stamped<Arc<TaskSet>>,
    memories: Stamped<Arc<MemorySet>>,
    settings: Stamped<Settings>,
    inbox_count: Stamped<Counted>,
    /// As the last count read them.
    other_sites: Vec<Stamped<Reading>>,
    audit_cursor: Cursor,
    bridges: Vec<LiveBridge>,
}

impl Snapshot {
    /// Reads nothing yet.
    pub fn new(project: Project) -> Self {
        Self {
            project,
            tasks: Stamped::default(),
            memories: Stamped::default(),
            settings: Stamped::default(),
            inbox_count: Stamped::default(),
            other_sites: Vec::new(),
            audit_cursor: Cursor::default(),
            bridges: Vec::new(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Read again if the lists have changed. Their plans' states may be out of date; [`Project::plan`] is not.
    pub fn tasks(&mut self) -> Arc<TaskSet> {
        let stamp = self.project.stamp(&[Part::Tasks]);
        self.tasks_at(stamp)
    }

    fn tasks_at(&mut self, stamp: u64) -> Arc<TaskSet> {
        self.tasks.renew(Some(stamp), || Arc::new(self.project.tasks()));
        Arc::clone(&self.tasks.value)
    }

    /// Read again if they have changed, but not for a mere use, which nearly every tool call brings.
    pub fn memories(&mut self) -> Arc<MemorySet> {
        let stamp = self.project.stamp(&[Part::Memories]);
        self.memories.renew(Some(stamp), || Arc::new(self.project.memories()));
        Arc::clone(&self.memories.value)
    }

    pub fn settings(&mut self) -> Settings {
        let stamp = parts::settled_stamp(&self.project.store, &[Part::Settings]);
        self.settings.renew(stamp, || self.project.settings());
        self.settings.value.clone()
    }

    /// As a person would see it, whoever the project's actor is, but without [`Project::count_prompts`].
    pub fn inbox_count(&mut self) -> InboxCount {
        let period = (self.project.now().timestamp() / COUNT_SECONDS).unsigned_abs();
        let stamp = self.project.stamp(&[Part::Inbox]) ^ period;
        let tasks = self.tasks_at(stamp);
        let project = self.project.acting_as(Actor { agent: None, via: Via::CommandLine });
        self.inbox_count.renew(Some(stamp), || Counted::read(&project, &tasks));
        let Counted { memories, faults, waiting } = self.inbox_count.value.clone();
        let others = self.renew_other_sites(&project, period);
        InboxCount { here: Reading { site: Site::Here, project, tasks, memories }, faults, waiting, others }
    }

    fn renew_other_sites(&mut self, project: &Project, period: u64) -> Vec<Reading> {
        let mut known = std::mem::take(&mut self.other_sites);
        for listed in project.other_sites() {
            let position = known.iter().position(|other| other.value.project.root() == listed.root());
            let last = position.map(|position| known.swap_remove(position));
            // The project that read it last has the caches.
            let other = last.as_ref().map_or(listed, |last| last.value.project.clone());
            let stamp = Some(other.stamp(&[Part::Inbox]) ^ period);
            self.other_sites.push(match last {
                Some(last) if last.stamp == stamp => last,
                Some(_) | None => Stamped { stamp, value: Reading::elsewhere(other) },
            });
        }
        self.other_sites.iter().map(|other| other.value.clone()).collect()
    }

    /// Goes with each change of this process's own, since two writes within one tick can leave the same stamp.
    pub fn forget(&mut self) {
        self.tasks = Stamped::default();
        self.memories = Stamped::default();
    }

    /// Without looking at any file.
    pub fn last_tasks(&self) -> &Arc<TaskSet> {
        &self.tasks.value
    }

    /// Without looking at any file.
    pub fn last_memories(&self) -> &Arc<MemorySet> {
        &self.memories.value
    }

    /// Without looking at any file.
    pub fn last_reading(&self, site: Site) -> Reading {
        let (tasks, memories) = (Arc::clone(&self.tasks.value), Arc::clone(&self.memories.value));
        Reading { site, project: self.project.clone(), tasks, memories }
    }

    /// Reads the tasks and the memories side by side, and then whatever else is `wanted`.
    pub fn load_first(&mut self, wanted: Stale) -> Refreshed {
        let project = self.project.clone();
        let tasks = thread::scope(|scope| {
            let memories = scope.spawn(|| self.renew_weighed_memories());
            let tasks = project.tasks();
            // After a panic there, the next refresh reads them.
            memories.join().ok();
            Arc::new(tasks)
        });
        self.tasks = Stamped { stamp: None, value: Arc::clone(&tasks) };
        let rest = self.refresh(Stale { tasks: false, memories: false, ..wanted });
        Refreshed { tasks: Some(tasks), memories: Some(Arc::clone(&self.memories.value)), ..rest }
    }

    pub fn refresh(&mut self, stale: Stale) -> Refreshed {
        self.refresh_knowing(stale, &[])
    }

    /// Reads what the request may have changed, without waiting for a watcher to tell.
    pub fn refresh_after(&mut self, request: &Request, outcome: &Result<OperationReport>) -> Refreshed {
        let stale = Stale::after(request);
        match outcome {
            Ok(report) => self.refresh_knowing(stale, &report.subjects),
            // A refusal names no task, and may be due to a plan that has changed.
            Err(_) => self.refresh(Stale { folders: true, ..stale }),
        }
    }

    /// Unless all folders are stale, only those of `changed` are looked into.
    fn refresh_knowing(&mut self, stale: Stale, changed: &[EntryId]) -> Refreshed {
        let mut refreshed = Refreshed::default();
        if stale.memories && self.renew_weighed_memories() {
            refreshed.memories = Some(Arc::clone(&self.memories.value));
        }
        if stale.overview {
            self.bridges = self.project.bridges().live();
        }
        if stale.tasks {
            let known = &self.tasks.value;
            let tasks = if stale.folders { self.project.tasks() } else { known.reload(&self.project.store, changed) };
            self.tasks = Stamped { stamp: None, value: Arc::new(tasks) };
            refreshed.tasks = Some(Arc::clone(&self.tasks.value));
        }
        if stale.audit {
            refreshed.audit = Some(self.project.audit_log().read(&mut self.audit_cursor, AUDIT_WINDOW_BYTES));
        }
        refreshed.overview = stale.overview || stale.tasks || refreshed.memories.is_some();
        refreshed
    }

    /// With their usefulness up to date, which a person sees. Says whether it had to read them.
    fn renew_weighed_memories(&mut self) -> bool {
        let stamp = parts::settled_stamp(&self.project.store, &[Part::Memories, Part::Usage, Part::CodeStates]);
        self.memories.renew(stamp, || Arc::new(self.project.memories()))
    }

    /// As of the last refresh. A bridge that is killed changes no file, so no watcher would tell.
    pub fn has_live_bridges(&self) -> bool {
        !self.bridges.is_empty()
    }

    pub fn have_bridges_changed(&self) -> bool {
        self.project.bridges().live() != self.bridges
    }
}
