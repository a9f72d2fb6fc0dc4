//! Reading the project for the dashboard, and making its changes. The snapshot decides what has to be read again.

use std::sync::Arc;

use crate::agent::{Overview, worktrees};
use crate::model::activity::worktree::Site;
use crate::project::worktrees::Elsewhere;
use crate::project::{Masking, Project, Refreshed, Request, Snapshot, Stale};
use crate::tui::runtime::other_sites::OtherSites;
use crate::tui::state::data::{Loaded, LoadedTasks};
use crate::tui::state::event::Event;

pub struct Loader {
    snapshot: Snapshot,
    pub others: OtherSites,
    /// As the dashboard last got it.
    elsewhere: Elsewhere,
    /// Whether the agents' context blocks are wanted. They take longer than the rest of the overview.
    pub wants_contexts: bool,
}

impl Loader {
    pub fn new(project: Project) -> Self {
        Self {
            snapshot: Snapshot::new(project),
            others: OtherSites::default(),
            elsewhere: Elsewhere::default(),
            wants_contexts: false,
        }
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
    fn complete(&mut self, refreshed: Refreshed) -> Loaded {
        let project = self.snapshot.project();
        let mut are_tasks_new = refreshed.tasks.is_some();
        let mut overview = None;
        if refreshed.overview {
            let here = self.snapshot.last_reading(Site::Here);
            let backlog = here.tasks.backlog();
            let mut local = Overview::read(project, backlog, &here.memories, self.wants_contexts);
            local.is_partial = !self.others.are_listed;
            let mut whole = local.with_others(&here, self.others.last());
            let others: Vec<_> = whole.others.iter().map(|other| other.reading.clone()).collect();
            // The roster would have the other worktrees read for the first frame.
            if self.others.are_listed || project.git().other_checkouts().is_empty() {
                whole = whole.with_roster(project, backlog, &others);
            }
            let elsewhere = Elsewhere::find(project, backlog, &whole.assignments, &others);
            are_tasks_new |= elsewhere != self.elsewhere;
            self.elsewhere = elsewhere;
            overview = Some(Box::new(whole));
        }
        let tasks = if are_tasks_new { Some(self.tasks()) } else { None };
        Loaded { tasks, memories: refreshed.memories, audit: refreshed.audit, overview }
    }

    fn tasks(&self) -> LoadedTasks {
        let own_set = Arc::clone(self.snapshot.last_tasks());
        let set = if self.elsewhere.is_empty() {
            Arc::clone(&own_set)
        } else {
            Arc::new(own_set.with_backlog(self.elsewhere.apply(own_set.backlog())))
        };
        LoadedTasks { set, own_set, elsewhere: self.elsewhere.clone(), types: self.project().task_types() }
    }
}
