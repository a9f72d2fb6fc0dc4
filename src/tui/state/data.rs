//! The project as it was last read. Rows hold positions in it, so every change to it is reported as a [`Change`].

use std::sync::Arc;

use crate::agent::{OtherSite, Overview};
use crate::error::Result;
use crate::model::activity::audit::AuditEntry;
use crate::model::activity::worktree::Site;
use crate::model::fault::Fault;
use crate::model::id;
use crate::model::memory::{Memories, Memory};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::project::worktrees::Elsewhere;
use crate::project::{AuditLines, MemorySet, TaskSet};
use crate::tui::state::first_steps::FirstSteps;

/// The parts of the project that were read again.
#[derive(Default)]
pub struct Loaded {
    pub tasks: Option<LoadedTasks>,
    pub memories: Option<Arc<MemorySet>>,
    pub audit: Option<Result<AuditLines>>,
    /// It comes with any new tasks or memories, since it holds positions in them.
    pub overview: Option<Box<Overview>>,
}

pub struct LoadedTasks {
    pub set: Arc<TaskSet>,
    pub own_set: Arc<TaskSet>,
    pub elsewhere: Elsewhere,
    /// The types that a task can be given.
    pub types: Vec<String>,
}

/// A part of [`Data`] that has been replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Tasks,
    Memories,
    Audit,
    Overview,
    Faults,
}

/// A task or a memory, by its position in the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Task(usize),
    Memory(usize),
}

#[derive(Default)]
pub struct AuditLog {
    pub entries: Vec<AuditEntry>,
    pub is_loaded: bool,
    pub skips_older: bool,
    pub unreadable: usize,
}

impl AuditLog {
    fn take_in(&mut self, lines: AuditLines) {
        if !lines.continues {
            *self = Self { is_loaded: true, skips_older: lines.skips_older, ..Self::default() };
        }
        self.entries.extend(lines.entries);
        self.unreadable += lines.unreadable;
    }
}

#[derive(Default)]
pub struct Data {
    /// Each task as it stands in the worktree where it has come furthest.
    pub task_set: Arc<TaskSet>,
    /// The same tasks in the same positions, as this worktree's files have them.
    pub own_tasks: Arc<TaskSet>,
    pub elsewhere: Elsewhere,
    pub memory_set: Arc<MemorySet>,
    pub task_types: Vec<String>,
    pub audit: AuditLog,
    pub faults: Vec<Fault>,
    /// Absent until they were asked for, as they are while there is no task.
    pub first_steps: Option<FirstSteps>,
    pub overview: Arc<Overview>,
    /// Whose files it was read from.
    pub site: Site,
    /// Of the other worktrees. They come with the overview, and have no audit log and no faults.
    others: Vec<Self>,
    has_loaded: bool,
}

impl Data {
    fn of_other(OtherSite { reading, overview }: &OtherSite) -> Self {
        Self {
            task_set: Arc::clone(&reading.tasks),
            own_tasks: Arc::clone(&reading.tasks),
            memory_set: Arc::clone(&reading.memories),
            overview: Arc::clone(overview),
            site: reading.site.clone(),
            ..Self::default()
        }
    }

    /// Nothing for a worktree that is gone.
    pub fn at(&self, site: &Site) -> Option<&Self> {
        if self.overview.sharing.iter().any(|project| Some(project.root()) == site.root()) {
            return Some(self);
        }
        self.sites().find(|data| data.site.root() == site.root())
    }

    /// Whose files have the task's state, plan, log and changes.
    pub fn site_of_task(&self, position: usize) -> Site {
        let here = self.own_tasks.backlog();
        if here.tasks[here.plan_owner(position)].plan.state.needs_a_person() {
            return Site::Here;
        }
        let owner = self.backlog().plan_owner(position);
        let mut worktree = self.elsewhere.worktree_of(position);
        if worktree.is_none() && self.task(owner).plan.state.holds_edits() {
            worktree = self.elsewhere.worktree_of(owner);
        }
        let has_task =
            |site: &Site| self.at(site).is_some_and(|data| data.find_task(&self.task(position).id).is_some());
        worktree.cloned().map(Site::Other).filter(has_task).unwrap_or_default()
    }

    /// This one first.
    pub fn sites(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// An audit log that could not be read stays as it was.
    pub fn take_in(&mut self, loaded: Loaded) -> Vec<Change> {
        let mut changes = Vec::new();
        if let Some(tasks) = loaded.tasks {
            self.task_set = tasks.set;
            self.own_tasks = tasks.own_set;
            self.elsewhere = tasks.elsewhere;
            self.task_types = tasks.types;
            changes.push(Change::Tasks);
        }
        if let Some(memories) = loaded.memories {
            self.memory_set = memories;
            changes.push(Change::Memories);
        }
        if let Some(Ok(lines)) = loaded.audit {
            self.audit.take_in(lines);
            changes.push(Change::Audit);
        }
        if let Some(overview) = loaded.overview {
            self.others = overview.others.iter().map(Self::of_other).collect();
            self.overview = Arc::from(overview);
            changes.push(Change::Overview);
        }
        if !self.has_loaded {
            self.has_loaded = true;
            // The full examination follows; this much is known at once, and keeps the banner from jumping in.
            self.faults = [self.task_set.damage(), self.memory_set.faults().to_vec()].concat();
            self.faults.dedup();
        }
        changes
    }

    pub fn backlog(&self) -> &Backlog {
        self.task_set.backlog()
    }

    pub fn memories(&self) -> &Memories {
        self.memory_set.memories()
    }

    pub fn task(&self, position: usize) -> &Task {
        &self.backlog().tasks[position]
    }

    pub fn memory(&self, position: usize) -> &Memory {
        &self.memories().all[position]
    }

    /// Nothing if the id names no task, or several.
    pub fn find_task(&self, id: &str) -> Option<&Task> {
        let position = self.backlog().find(id).ok()?;
        Some(self.task(position))
    }

    pub fn id_of(&self, subject: Subject) -> &str {
        match subject {
            Subject::Task(position) => &self.task(position).id,
            Subject::Memory(position) => &self.memory(position).id,
        }
    }

    /// The faults that hide entries or block changes.
    pub fn damage(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.kind.is_damage())
    }

    /// Those that the empty backlog shows, if it shows any.
    pub fn listed_steps(&self) -> Option<&FirstSteps> {
        self.first_steps.as_ref().filter(|first| self.backlog().tasks.is_empty() && !first.steps.is_empty())
    }

    pub fn has_queue(&self) -> bool {
        !self.overview.queue.rows.is_empty()
    }

    pub fn can_repair(&self) -> bool {
        self.faults.iter().any(|fault| fault.fixable)
    }

    /// A task's or a memory's id, with its random suffix only where two share the number.
    pub fn shown_id<'a>(&self, id: &'a str) -> &'a str {
        self.memories().shown(self.backlog().shown(id))
    }

    /// The same for each id in one of the dashboard's own sentences.
    pub fn with_shown_ids(&self, text: &str) -> String {
        id::replace_in(text, |id| self.shown_id(id)).into_owned()
    }
}
