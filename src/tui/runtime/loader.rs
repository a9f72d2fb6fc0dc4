//! Reading the project for the dashboard, and making its changes. The snapshot decides what has to be read again.

use crate::agent::Overview;
use crate::project::{Masking, Project, Refreshed, Request, Snapshot, Stale};
use crate::tui::state::data::{Loaded, LoadedTasks};
use crate::tui::state::event::Event;

pub struct Loader {
    snapshot: Snapshot,
    /// Whether the agents' context blocks are wanted. They take longer than the rest of the overview.
    pub wants_contexts: bool,
}

impl Loader {
    pub fn new(project: Project) -> Self {
        Self { snapshot: Snapshot::new(project), wants_contexts: false }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn project(&self) -> &Project {
        self.snapshot.project()
    }

    /// For the first frame, which has both cores to itself.
    pub fn load_first(&mut self, wanted: Stale) -> Loaded {
        let refreshed = self.snapshot.load_first(wanted);
        self.complete(refreshed)
    }

    pub fn load(&mut self, stale: Stale) -> Loaded {
        let refreshed = self.snapshot.refresh(stale);
        self.complete(refreshed)
    }

    /// The outcome comes with the files as they then are, so that no frame shows one without the other.
    pub fn perform(&mut self, request: Box<Request>, masking: Masking) -> Event {
        let outcome = self.project().clone().with_masking(masking).perform(&request);
        let refreshed = self.snapshot.refresh_after(&request, &outcome);
        Event::Performed { request, outcome: Box::new(outcome), loaded: self.complete(refreshed) }
    }

    /// Adds what only the dashboard needs.
    fn complete(&self, refreshed: Refreshed) -> Loaded {
        let project = self.project();
        let tasks = refreshed.tasks.map(|set| LoadedTasks { set, types: project.task_types() });
        let mut overview = None;
        if refreshed.overview {
            let backlog = self.snapshot.last_tasks().backlog();
            let memories = self.snapshot.last_memories().memories();
            overview = Some(Box::new(Overview::read(project, backlog, memories, self.wants_contexts)));
        }
        Loaded { tasks, memories: refreshed.memories, audit: refreshed.audit, overview }
    }
}
