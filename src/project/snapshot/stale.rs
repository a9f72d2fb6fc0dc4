//! Which parts of a project a changed file, or a request, makes stale.

use std::path::Path;

use crate::error::Result;
use crate::merge::format::Format;
use crate::project::request::Request;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::fs::watch::Watcher;
use crate::store::local::files::{Shown, StateFile};
use crate::store::local::operation::Reach;
use crate::store::names::{
    AUDIT, AUDIT_ARCHIVE, CODE_GUIDE, CONFIG, LISTS, MANUAL, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, METRICS,
    RELEVANT_DOCS, STATE, TASKS,
};

/// The parts of a project that have to be read again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stale {
    pub tasks: bool,
    /// Whether, beside the task lists, something in the tasks' folders may have changed.
    pub folders: bool,
    pub memories: bool,
    pub audit: bool,
    /// Sessions, unread marks and the like. They are also read again with tasks or memories.
    pub overview: bool,
    /// Which other worktrees there are, and anything in them.
    pub worktrees: bool,
}

impl Stale {
    pub const ALL: Self =
        Self { tasks: true, folders: true, memories: true, audit: true, overview: true, worktrees: true };
    pub const WORKTREES: Self = Self { tasks: false, folders: false, memories: false, audit: false, ..Self::ALL };

    pub fn or(self, other: Self) -> Self {
        Self {
            tasks: self.tasks || other.tasks,
            folders: self.folders || other.folders,
            memories: self.memories || other.memories,
            audit: self.audit || other.audit,
            overview: self.overview || other.overview,
            worktrees: self.worktrees || other.worktrees,
        }
    }

    /// Leaves out the folders of the tasks that the request's report names.
    pub(super) fn after(request: &Request) -> Self {
        let always = Self { audit: true, overview: true, ..Self::default() };
        if request.is_private() {
            return always;
        }
        match request.name().reach() {
            Reach::Tasks => Self { tasks: true, ..always },
            Reach::Memories => Self { memories: true, ..always },
            Reach::Anything => Self::ALL,
        }
    }

    fn by_change_to(file: &str) -> Self {
        let nothing = Self::default();
        let Some(top) = Path::new(file).iter().next().and_then(|name| name.to_str()) else { return Self::ALL };
        if top == STATE {
            return Self::by_change_in_state(file);
        }
        if disk::is_temporary(file) {
            return nothing;
        }
        match top {
            AUDIT | AUDIT_ARCHIVE | METRICS => Self { audit: true, ..nothing },
            MEMORY | MEMORY_ARCHIVE | MEMORY_PENDING => Self { memories: true, ..nothing },
            _ => {
                // A list, a brief and a log say nothing about the state of a plan.
                let leaves_plans_alone = matches!(Format::of(file), Format::Tasks | Format::Brief | Format::Log);
                Self { tasks: true, folders: !leaves_plans_alone, ..nothing }
            }
        }
    }

    fn by_change_in_state(file: &str) -> Self {
        let nothing = Self::default();
        if Path::new(file) == Path::new(STATE) {
            return Self { overview: true, ..nothing };
        }
        match StateFile::holding(file).map_or(Shown::Nowhere, StateFile::shown) {
            Shown::Nowhere => nothing,
            Shown::InOverview => Self { overview: true, ..nothing },
            Shown::WithMemories => Self { memories: true, ..nothing },
        }
    }
}

/// Reports only changes that make something stale.
pub fn watch(store: &Store, report: impl Fn(Stale) + Clone + Send + 'static) -> Result<Watcher> {
    let mut polled = vec![CONFIG, AUDIT, METRICS, TASKS, MANUAL, RELEVANT_DOCS, CODE_GUIDE];
    polled.extend(LISTS);
    polled.extend(StateFile::all().filter(|file| file.shown() != Shown::Nowhere).map(StateFile::path));
    Watcher::start(store, &polled, move |files| {
        let stale = files.iter().map(|file| Stale::by_change_to(file)).fold(Stale::default(), Stale::or);
        if stale != Stale::default() {
            report(stale);
        }
    })
}
