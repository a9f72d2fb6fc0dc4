//! Reading the project for the dashboard, and making its changes.

use std::sync::Arc;
use std::thread;
use std::time::SystemTime;

use crate::agent::Overview;
use crate::model::id::EntryId;
use crate::project::{Cursor, Masking, MemorySet, Project, Request, Stale, TaskSet};
use crate::store::local::usage::USAGE;
use crate::store::{MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING};
use crate::tui::app::{Event, Loaded};

/// How much of the end of the audit log the dashboard shows. `meridian-tui audit` reads all of it.
const AUDIT_WINDOW_BYTES: u64 = 1 << 20;

pub struct Loader {
    pub project: Project,
    /// The latest of each, which are examined together.
    pub tasks: Arc<TaskSet>,
    pub memories: Arc<MemorySet>,
    /// Whether the Context view is showing. Its blocks take longer than the rest of the desk.
    pub wants_contexts: bool,
    cursor: Cursor,
    bridges: Vec<(String, SystemTime)>,
    /// Of the memories' files, when they were last read.
    memory_stamp: Option<u64>,
}

impl Loader {
    pub fn new(project: Project) -> Self {
        Self {
            project,
            tasks: Arc::default(),
            memories: Arc::default(),
            cursor: Cursor::default(),
            bridges: Vec::new(),
            memory_stamp: None,
            wants_contexts: false,
        }
    }

    pub fn load(&mut self, stale: Stale) -> Loaded {
        self.load_after(stale, &[])
    }

    /// For the first frame, which has both cores to itself.
    pub fn load_first(&mut self, with_audit: bool) -> Loaded {
        let (project, stale) = (self.project.clone(), Stale { audit: with_audit, memories: false, ..Stale::ALL });
        let tasks = thread::scope(|scope| {
            let memories = scope.spawn(|| self.read_memories());
            (Arc::new(project.tasks()), memories.join()).0
        });
        self.tasks = Arc::clone(&tasks);
        let rest = self.load(Stale { tasks: false, ..stale });
        Loaded { tasks: Some((tasks, project.task_types())), memories: Some(Arc::clone(&self.memories)), ..rest }
    }

    /// Says whether they had changed.
    fn read_memories(&mut self) -> bool {
        let stamp = self.project.store().settled_stamp((), &[MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, USAGE]);
        let has_changed = std::mem::replace(&mut self.memory_stamp, stamp) != stamp || stamp.is_none();
        if has_changed {
            self.memories = Arc::new(self.project.memories());
        }
        has_changed
    }

    fn load_after(&mut self, stale: Stale, changed: &[EntryId]) -> Loaded {
        let has_new_memories = stale.memories && self.read_memories();
        let Self { project, tasks, memories, cursor, bridges, .. } = self;
        if stale.overview {
            *bridges = project.store().live_bridges();
        }
        if stale.tasks {
            *tasks = Arc::new(if stale.folders { project.tasks() } else { project.tasks_since(tasks, changed) });
        }
        let overview = || Box::new(Overview::read(project, tasks.backlog(), memories.memories(), self.wants_contexts));
        Loaded {
            tasks: stale.tasks.then(|| (Arc::clone(tasks), project.task_types())),
            memories: has_new_memories.then(|| Arc::clone(memories)),
            overview: (stale.overview || stale.tasks || has_new_memories).then(overview),
            audit: stale.audit.then(|| project.audit(cursor, AUDIT_WINDOW_BYTES)),
        }
    }

    /// A session that was killed changes no file.
    pub fn sessions_may_end(&self) -> bool {
        !self.bridges.is_empty()
    }

    pub fn have_bridges_changed(&self) -> bool {
        self.project.store().live_bridges() != self.bridges
    }

    /// The outcome comes with the files as they then are, so that no frame shows one without the other.
    pub fn perform(&mut self, request: Box<Request>, masking: Masking) -> Event {
        let outcome = Box::new(self.project.clone().with_masking(masking).perform(&request));
        let family = request.name().split('.').next();
        let stale = Stale {
            tasks: !request.is_private() && family != Some("memory"),
            memories: !request.is_private() && !matches!(family, Some("task" | "plan")),
            folders: outcome.is_err() || !matches!(family, Some("task" | "plan")),
            audit: true,
            overview: true,
        };
        let loaded = self.load_after(stale, outcome.as_ref().as_ref().map_or(&[], |report| &report.subjects));
        Event::Performed { request, outcome, loaded }
    }
}
