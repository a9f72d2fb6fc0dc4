//! Noticing worktrees that come, go or change their branch, and what all of them share in git's folder.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::project::opening::Project;
use crate::project::snapshot::parts::Part;
use crate::project::snapshot::stale::Stale;
use crate::store::fs::disk;
use crate::store::fs::stamp::cache_key;
use crate::store::fs::watch::FolderWatcher;
use crate::store::names::FOLDER;
use crate::store::roster::SHARED_FOLDER;

/// In git's common folder: its own list of linked worktrees.
const WORKTREES: &str = "worktrees";
/// Git writes these when a worktree is added, moved or switched, and removes `locked` once a new one is checked out.
const TELLING_NAMES: [&str; 6] = ["HEAD", "gitdir", "locked", WORKTREES, SHARED_FOLDER, FOLDER];

/// Watches until it is dropped.
pub struct RepositoryWatcher {
    folders: FolderWatcher,
    project: Project,
    common: PathBuf,
}

impl RepositoryWatcher {
    /// Nothing outside git, and where the system cannot watch.
    pub fn start(project: &Project, report: impl Fn(Stale) + Send + 'static) -> Option<Self> {
        let common = project.git().repository()?.common;
        let watched = common.clone();
        let folders = FolderWatcher::start(move |paths| {
            let stale = match paths {
                Some(paths) => paths.iter().map(|path| stale_by(path, &watched)).fold(Stale::default(), Stale::or),
                None => Stale::WORKTREES,
            };
            if stale != Stale::default() {
                report(stale);
            }
        });
        let mut watcher = Self { folders: folders.ok()?, project: project.clone(), common };
        watcher.renew();
        Some(watcher)
    }

    /// Takes in the folders that have appeared. It goes with each [`Stale::worktrees`], before anything is read.
    pub fn renew(&mut self) {
        let worktrees = self.common.join(WORKTREES);
        self.folders.add(&self.common);
        self.folders.add_with_subfolders(&self.common.join(SHARED_FOLDER));
        self.folders.add(&worktrees);
        for entry in disk::entries(&worktrees) {
            self.folders.add(&worktrees.join(entry.name));
        }
        // A merge or `init` can bring the project to one that lacks it.
        for root in self.project.git().other_checkouts() {
            self.folders.add(&root);
        }
    }
}

fn stale_by(path: &Path, common: &Path) -> Stale {
    if path.parent().is_some_and(|parent| parent.starts_with(common.join(SHARED_FOLDER))) {
        // Taking a lock changes nothing, and a reader may do so.
        return Stale { overview: path.extension().is_none_or(|ending| ending != "lock"), ..Stale::default() };
    }
    let is_a_worktree = path.parent() == Some(&common.join(WORKTREES));
    if is_a_worktree || TELLING_NAMES.iter().any(|name| path.ends_with(name)) {
        Stale::WORKTREES
    } else {
        Stale::default()
    }
}

/// What the other worktrees add to a host's panel, for a process that looks several times a second.
pub struct OtherPanels<'a> {
    project: &'a Project,
    others: Vec<Project>,
    listed_at: Option<Instant>,
}

impl<'a> OtherPanels<'a> {
    const LIST_EVERY: Duration = Duration::from_secs(2);

    pub fn of(project: &'a Project) -> Self {
        Self { project, others: Vec::new(), listed_at: None }
    }

    /// Changes whenever one of them does, also by a kill.
    pub fn stamp(&mut self) -> u64 {
        if self.listed_at.is_none_or(|at| at.elapsed() > Self::LIST_EVERY) {
            self.listed_at = Some(Instant::now());
            let listed = self.project.other_sites();
            // Those that are known remember what git has told them.
            if !listed.iter().map(Project::root).eq(self.others.iter().map(Project::root)) {
                self.others = listed;
            }
        }
        let stamps: Vec<(u64, usize)> =
            self.others.iter().map(|other| (other.stamp(Part::PANEL), other.bridges().live().len())).collect();
        cache_key(stamps)
    }
}
