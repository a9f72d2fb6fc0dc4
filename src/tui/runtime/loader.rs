//! Reading the project for the dashboard, and making its changes. The snapshot decides what has to be read again.

use crate::agent::{Overview, worktrees};
use crate::model::activity::worktree::Site;
use crate::project::{Masking, Project, Refreshed, Request, Snapshot, Stale};
use crate::tui::runtime::other_sites::OtherSites;
use crate::tui::state::data::{Loaded, LoadedTasks};
use crate::tui::state::event::Event;

pub struct Loader {
    snapshot: Snapshot,
    pub others: OtherSites,
    /// Whether the agents' context blocks are wanted. They take longer than the rest of the overview.
    pub wants_contexts: bool,
}

impl Loader {
    pub fn new(project: Project) -> Self {
        Self { snapshot: Snapshot::new(project), others: OtherSites::default(), wants_contexts: false }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn project(&self) -> &Project {
        self.snapshot.project()
    }

    /// For the first frame, which has both cores to itself, and does not wait for other worktrees.
    pub fn load_first(&mut self, wanted: Stale) -> Loaded {
        let refreshed = self.snapshot.load_first(wanted);
        self.complete(refreshed)
    }

    pub fn load(&mut self, stale: Stale) -> Loaded {
        let mut refreshed = self.snapshot.refresh(stale);
        refreshed.overview |= self.others.refresh(self.snapshot.project(), stale.worktrees, self.wants_contexts);
        self.complete(refreshed)
    }

    /// The outcome comes with the files as they then are, so that no frame shows one without the other.
    pub fn perform(&mut self, site: &Site, request: Box<Request>, masking: Masking) -> Event {
        let outcome = worktrees::perform(&self.project().clone().with_masking(masking), site, &request);
        if *site != Site::Here || worktrees::may_reach_others(&request) {
            self.others.refresh_after(&request, &outcome, self.wants_contexts);
        }
        let refreshed = self.snapshot.refresh_after(&request, &outcome);
        Event::Performed { request, outcome: Box::new(outcome), loaded: self.complete(refreshed) }
    }

    /// Adds what only the dashboard needs.
    fn complete(&self, refreshed: Refreshed) -> Loaded {
        let project = self.project();
        let tasks = refreshed.tasks.map(|set| LoadedTasks { set, types: project.task_types() });
        let mut overview = None;
        if refreshed.overview {
            let here = self.snapshot.last_reading(Site::Here);
            let mut local =
                Overview::read(project, here.tasks.backlog(), here.memories.memories(), self.wants_contexts);
            local.is_partial = !self.others.are_listed;
            overview =
                Some(Box::new(local.with_others(&here, self.others.last()).with_roster(project, here.tasks.backlog())));
        }
        Loaded { tasks, memories: refreshed.memories, audit: refreshed.audit, overview }
    }
}
