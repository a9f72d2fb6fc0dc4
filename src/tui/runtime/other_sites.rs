//! Keeping up with the other worktrees. Each is read again only when its own files have changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::agent::{OtherSite, Overview};
use crate::error::Result;
use crate::model::activity::worktree::Site;
use crate::project::{OperationReport, Project, Request, Snapshot, Stale, Watcher};
use crate::tui::runtime::lookout::{Lookout, Order};

/// No view shows another worktree's audit log.
const EVERYTHING: Stale = Stale { audit: false, ..Stale::ALL };

/// Gets a worktree's root, and what has become stale there.
type Report = Arc<dyn Fn(PathBuf, Stale) + Send + Sync>;

struct Followed {
    snapshot: Snapshot,
    /// Absent until it has been read.
    last: Option<OtherSite>,
    stale: Stale,
    read_at: Instant,
    /// Absent where the system cannot watch.
    watcher: Option<Watcher>,
    lookout: Option<Lookout>,
}

impl Followed {
    /// The watch starts before the first reading, so that no change falls between the two.
    fn start(project: Project, report: Option<&Report>) -> Self {
        let mut watcher = None;
        let mut lookout = None;
        if let Some(report) = report.cloned() {
            let root = project.root().to_owned();
            let on_change = move |stale| {
                let stale = Stale { audit: false, ..stale };
                if stale != Stale::default() {
                    report(root.clone(), stale);
                }
            };
            watcher = project.watch(on_change).ok();
            lookout = Some(Lookout::start(project.clone()));
        }
        Self {
            snapshot: Snapshot::new(project),
            last: None,
            stale: EVERYTHING,
            read_at: Instant::now(),
            watcher,
            lookout,
        }
    }

    fn root(&self) -> &Path {
        self.snapshot.project().root()
    }

    fn read_overview(&mut self, wants_contexts: bool) {
        let project = self.snapshot.project();
        let reading = self.snapshot.last_reading(Site::Other(project.worktree()));
        let overview = Overview::read(project, reading.tasks.backlog(), &reading.memories, wants_contexts);
        if let Some(lookout) = &self.lookout {
            lookout.orders.send(Order::Watch(Arc::clone(&reading.tasks))).ok();
        }
        self.last = Some(OtherSite { reading, overview: Arc::new(overview) });
    }
}

#[derive(Default)]
pub struct OtherSites {
    followed: Vec<Followed>,
    report: Option<Report>,
    /// False until the first look for them.
    pub are_listed: bool,
}

impl OtherSites {
    /// For those that are found from now on.
    pub fn watch(&mut self, report: impl Fn(PathBuf, Stale) + Send + Sync + 'static) {
        self.report = Some(Arc::new(report));
    }

    pub fn last(&self) -> Vec<OtherSite> {
        self.followed.iter().filter_map(|other| other.last.clone()).collect()
    }

    pub fn note(&mut self, root: &Path, stale: Stale) {
        if let Some(other) = self.followed.iter_mut().find(|other| other.root() == root) {
            other.stale = other.stale.or(stale);
        }
    }

    pub fn is_any_stale(&self) -> bool {
        self.followed.iter().any(|other| other.stale != Stale::default())
    }

    /// Whether something can change that no watcher would tell of.
    pub fn need_polling(&self) -> bool {
        self.followed.iter().any(|other| other.watcher.is_none() || other.snapshot.has_live_bridges())
    }

    /// One that cannot be watched is read again after each `pause`.
    pub fn poll(&mut self, pause: Duration) {
        for other in &mut self.followed {
            if other.watcher.is_none() && other.read_at.elapsed() >= pause {
                other.stale = EVERYTHING;
            } else if other.snapshot.has_live_bridges() && other.snapshot.have_bridges_changed() {
                other.stale.overview = true;
            }
        }
    }

    /// Reads what is stale, or with `is_all_stale` everything. Says whether anything was read, or has gone.
    pub fn refresh(&mut self, project: &Project, is_all_stale: bool, wants_contexts: bool) -> bool {
        let mut has_changed = false;
        // A folder that is removed by hand is reported by its own watcher alone.
        if is_all_stale || self.followed.iter().any(|other| other.stale.worktrees) {
            self.list(project);
            has_changed = true;
        }
        for other in &mut self.followed {
            let stale = std::mem::take(&mut other.stale).or(if is_all_stale { EVERYTHING } else { Stale::default() });
            if stale.worktrees && other.watcher.as_mut().is_some_and(|watcher| watcher.renew().is_err()) {
                other.watcher = None;
            }
            let lacks_contexts =
                wants_contexts && other.last.as_ref().is_none_or(|last| last.overview.contexts.is_none());
            if stale == EVERYTHING {
                other.read_at = Instant::now();
            }
            if other.snapshot.refresh(stale).overview || lacks_contexts {
                other.read_overview(wants_contexts);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Reads what the request may have changed, without waiting for a watcher to tell.
    pub fn refresh_after(&mut self, request: &Request, outcome: &Result<OperationReport>, wants_contexts: bool) {
        for other in &mut self.followed {
            other.snapshot.refresh_after(request, outcome);
            other.read_overview(wants_contexts);
        }
    }

    fn list(&mut self, project: &Project) {
        let mut known = std::mem::take(&mut self.followed);
        for listed in project.other_sites() {
            self.followed.push(match known.iter().position(|other| other.root() == listed.root()) {
                Some(position) => known.swap_remove(position),
                None => Followed::start(listed, self.report.as_ref()),
            });
        }
        self.are_listed = true;
    }
}
