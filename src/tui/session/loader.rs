//! Reading the project for the dashboard, and making its changes.

use std::{sync::Arc, thread};

use crate::{
    project::{Cursor, MemorySet, Project, Request, Stale, TaskSet},
    tui::app::{Event, Loaded},
};

/// How much of the end of the audit log the dashboard shows. `meridian-tui audit` reads all of it.
const AUDIT_WINDOW_BYTES: u64 = 4 << 20;

pub struct Loader {
    pub project: Project,
    /// The latest of each, which are examined together.
    pub tasks: Arc<TaskSet>,
    pub memories: Arc<MemorySet>,
    cursor: Cursor,
}

impl Loader {
    pub fn new(project: Project) -> Self {
        Self { project, tasks: Arc::default(), memories: Arc::default(), cursor: Cursor::default() }
    }

    pub fn load(&mut self, stale: Stale) -> Loaded {
        let Self { project, tasks, memories, cursor } = self;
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
            audit,
        }
    }

    /// The outcome comes with the files as they then are, so that no frame shows one without the other.
    pub fn perform(&mut self, request: Box<Request>) -> Event {
        let outcome = self.project.perform(&request);
        let family = request.name().split('.').next();
        let stale =
            Stale { tasks: family != Some("memory"), memories: !matches!(family, Some("task" | "plan")), audit: true };
        Event::Performed { request, outcome, loaded: self.load(stale) }
    }
}
