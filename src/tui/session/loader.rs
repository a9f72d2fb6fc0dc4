//! Reading the project for the dashboard, and making its changes.

use std::{sync::Arc, thread, time::SystemTime};

use crate::{
    agent::Desk,
    project::{Cursor, MemorySet, Project, Request, Stale, TaskSet},
    store::{MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, usage::USAGE},
    tui::app::{Event, Loaded},
};

/// How much of the end of the audit log the dashboard shows. `meridian-tui audit` reads all of it.
const AUDIT_WINDOW_BYTES: u64 = 2 << 20;

pub struct Loader {
    pub project: Project,
    /// The latest of each, which are examined together.
    pub tasks: Arc<TaskSet>,
    pub memories: Arc<MemorySet>,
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
        }
    }

    pub fn load(&mut self, mut stale: Stale) -> Loaded {
        let Self { project, tasks, memories, cursor, bridges, memory_stamp } = self;
        if stale.memories {
            let stamp = project.store().settled_stamp((), &[MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, USAGE]);
            stale.memories = stamp.is_none() || std::mem::replace(memory_stamp, stamp) != stamp;
        }
        if stale.desk {
            *bridges = project.store().live_bridges();
        }
        let mut audit = None;
        thread::scope(|scope| {
            scope.spawn(|| {
                if stale.memories {
                    *memories = Arc::new(project.memories());
                }
                audit = stale.audit.then(|| project.audit(cursor, AUDIT_WINDOW_BYTES));
            });
            if stale.tasks {
                *tasks = Arc::new(project.tasks());
            }
        });
        Loaded {
            tasks: stale.tasks.then(|| (Arc::clone(tasks), project.task_types())),
            memories: stale.memories.then(|| Arc::clone(memories)),
            desk: (stale.desk || stale.tasks || stale.memories)
                .then(|| Box::new(Desk::read(project, tasks.backlog(), memories.memories()))),
            audit,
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
    pub fn perform(&mut self, request: Box<Request>) -> Event {
        let outcome = Box::new(self.project.perform(&request));
        let family = request.name().split('.').next();
        let stale = Stale {
            tasks: !request.is_private() && family != Some("memory"),
            memories: !request.is_private() && !matches!(family, Some("task" | "plan")),
            audit: true,
            desk: true,
        };
        Event::Performed { request, outcome, loaded: self.load(stale) }
    }
}
