//! All tasks together: who waits for whom, and what is ready.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::error::{Error, ErrorKind, NextStep, Remedy, Result};
use crate::model::id::{Directory, TaskId};
use crate::model::task::graph::Graph;
use crate::model::task::imported::{MARKS_KEY, OldIds, SOURCE_KEY};
use crate::model::task::tree::Tree;
use crate::model::task::{Place, Status, Task};
use crate::model::text::truncate;
use crate::model::{fault, fields, id};

const LABEL_COLUMNS: usize = 40;

/// Where a task stands, in the order that lists show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    InProgress,
    Ready,
    Waiting,
    Closed,
    Archived,
}

/// Counts the subtasks that have none of their own, at any depth, and none that was cancelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Default)]
pub struct Backlog {
    /// The backlog in file order, then folders without an entry, then the archive.
    pub tasks: Vec<Task>,
    pub graph: Graph,
    pub tree: Tree,
    /// For each task, the dependencies that name no task.
    pub missing: Vec<Vec<String>>,
    /// See [`id::identities`].
    pub identities: Vec<u64>,
    /// Whether some of its files could not be read.
    pub is_partial: bool,
    /// The tasks that are closed only in another worktree. What waits for them here still does.
    pub unmerged: BTreeSet<usize>,
    progress: Vec<Progress>,
    live: Directory,
    archived: Directory,
    by_folder: Directory,
    old_ids: OldIds,
}

impl Backlog {
    pub fn new(tasks: Vec<Task>) -> Self {
        let ids = |archived: bool| {
            let chosen = tasks.iter().enumerate().filter(|(_, task)| (task.place == Place::Archive) == archived);
            Directory::new(id::TASK_PREFIX, chosen.map(|(position, task)| (position, task.id.as_str())))
        };
        let folders =
            tasks.iter().enumerate().filter_map(|(position, task)| Some((position, task.named_folder.as_deref()?)));
        let mut backlog = Self {
            live: ids(false),
            archived: ids(true),
            by_folder: Directory::new(id::TASK_PREFIX, folders),
            old_ids: OldIds::new(&tasks),
            ..Self::default()
        };
        backlog.tasks = tasks;
        let mut waits_for = Vec::with_capacity(backlog.tasks.len());
        let mut all_missing = Vec::with_capacity(backlog.tasks.len());
        for task in &backlog.tasks {
            let mut found = Vec::new();
            let mut missing = Vec::new();
            for dependency in &task.depends_on {
                let positions = backlog.candidates(dependency);
                if positions.is_empty() {
                    missing.push(dependency.clone());
                }
                found.extend(positions);
            }
            found.sort_unstable();
            found.dedup();
            waits_for.push(found);
            all_missing.push(missing);
        }
        let ids = backlog.tasks.iter().map(|task| task.id.as_str());
        let identities = id::identities(ids, |position| backlog.is_duplicate(position));
        let tree = Tree::new(backlog.tasks.iter().map(|task| backlog.find(task.parent.as_ref()?).ok()).collect());
        let progress = roll_up(&backlog.tasks, &tree);
        Self { graph: Graph::new(waits_for), tree, progress, missing: all_missing, identities, ..backlog }
    }

    /// Every task that an id could mean. An old id from another tool counts only where it is none of Meridian's own.
    pub fn candidates(&self, typed: &str) -> Vec<usize> {
        let imported = self.imported_as(typed);
        // `#12` is how GitHub writes an id, and Meridian never does.
        if !imported.is_empty() && typed.trim_start().starts_with('#') {
            return imported;
        }
        let found = self.own_candidates(typed);
        if found.is_empty() { imported } else { found }
    }

    /// The tasks that had this id in another tool. Of one that came twice, the live entry hides an archived one.
    pub fn imported_as(&self, typed: &str) -> Vec<usize> {
        let found = self.old_ids.find(typed);
        let is_archived = |position: usize| self.tasks[position].place == Place::Archive;
        let origin = |position: usize| [SOURCE_KEY, MARKS_KEY].map(|key| self.tasks[position].fields.get(key));
        let has_live_twin =
            |position: usize| found.iter().any(|&other| !is_archived(other) && origin(other) == origin(position));
        found.iter().copied().filter(|&position| !is_archived(position) || !has_live_twin(position)).collect()
    }

    /// A live task hides an archived one with the same id.
    fn own_candidates(&self, typed: &str) -> Vec<usize> {
        for directory in [&self.live, &self.archived] {
            let exact = directory.find_exact(typed);
            if !exact.is_empty() {
                return exact;
            }
        }
        let mut found = self.live.find_by_number(typed);
        for position in self.archived.find_by_number(typed) {
            if self.live.find_exact(&self.tasks[position].id).is_empty() {
                found.push(position);
            }
        }
        if found.is_empty() { self.by_folder.find(typed) } else { found }
    }

    /// The ids of the other tasks that this one's short form could mean.
    pub fn namesakes(&self, id: &str) -> Vec<&str> {
        let plain = id::without_random_suffix(id).unwrap_or(id);
        let positions = [self.live.find_by_number(plain), self.archived.find_by_number(plain)].concat();
        let mut ids = self.ids(&positions);
        ids.retain(|other| !other.eq_ignore_ascii_case(id));
        ids
    }

    pub fn shows_suffixes(&self) -> bool {
        self.live.needs_suffixes
    }

    /// An id as people see it: without its random suffix, unless another task has its number.
    pub fn shown<'a>(&self, id: &'a str) -> &'a str {
        let Some(plain) = id::without_random_suffix(id) else { return id };
        match self.candidates(plain)[..] {
            [only] if self.tasks[only].id.eq_ignore_ascii_case(id) => plain,
            _ => id,
        }
    }

    /// The task to show for an id; of two with that id, the first.
    pub fn find(&self, typed: &str) -> Result<usize> {
        match self.candidates(typed).as_slice() {
            [] => {
                let hint = if self.is_partial {
                    Remedy::from(fault::PARTLY_READ)
                } else {
                    Remedy::with_step("", NextStep::ListTasks, " shows the ids")
                };
                Err(Error::new(format!("there is no task {typed}")).hint(hint).kind(ErrorKind::NoSuchTask))
            }
            [first, rest @ ..] if rest.iter().all(|&other| self.same_id(*first, other)) => Ok(*first),
            several => {
                let labels: Vec<String> = several.iter().map(|&position| self.label(position)).collect();
                Err(Error::new(format!("{typed} could be {}", labels.join(" or "))).hint("give the whole id"))
            }
        }
    }

    /// For an id from another worktree, where a number alone may be another task's.
    pub fn position_of(&self, id: &TaskId) -> Option<usize> {
        self.find(id).ok().filter(|&position| self.tasks[position].id == *id)
    }

    pub fn task_with(&self, id: &TaskId) -> Option<&Task> {
        Some(&self.tasks[self.position_of(id)?])
    }

    /// The task to change. An id that two entries share is refused.
    pub fn find_unique(&self, typed: &str) -> Result<usize> {
        let position = self.find(typed)?;
        if self.is_duplicate(position) {
            return Err(Error::new(format!("two tasks have the id {}", self.tasks[position].id))
                .hint("give one of them another id; `meridian-tui doctor` shows their lines"));
        }
        Ok(position)
    }

    pub fn is_duplicate(&self, position: usize) -> bool {
        self.live.is_shared(position) || self.archived.is_shared(position)
    }

    fn label(&self, position: usize) -> String {
        let task = &self.tasks[position];
        let source = fields::text(&task.fields, SOURCE_KEY).map(|source| format!(", from {source}"));
        let place = if source.is_some() && task.place == Place::Archive { ", archived" } else { "" };
        format!("{} ({}{}{place})", task.id, truncate(&task.title, LABEL_COLUMNS), source.unwrap_or_default())
    }

    fn same_id(&self, left: usize, right: usize) -> bool {
        self.tasks[left].id.eq_ignore_ascii_case(&self.tasks[right].id)
    }

    pub fn task_ids(&self, positions: &[usize]) -> Vec<TaskId> {
        positions.iter().map(|&position| self.tasks[position].id.clone()).collect()
    }

    pub fn ids(&self, positions: &[usize]) -> Vec<&str> {
        positions.iter().map(|&position| self.tasks[position].id.as_str()).collect()
    }

    pub fn live(&self) -> Range<usize> {
        0..self.tasks.partition_point(|task| task.place != Place::Archive)
    }

    /// What has to be finished before the task starts: its dependencies, and those of its ancestors.
    pub fn prerequisites(&self, position: usize) -> impl Iterator<Item = usize> {
        self.tree.lineage(position).flat_map(|task| self.graph.waits_for[task].iter().copied())
    }

    /// The ids that hold a task up: open prerequisites, those that name no task, and open subtasks.
    pub fn blockers(&self, position: usize) -> impl Iterator<Item = &str> {
        let open_id = |other: usize| {
            let task = &self.tasks[other];
            if task.is_closed() && !self.unmerged.contains(&other) { None } else { Some(task.id.as_str()) }
        };
        let missing = self.tree.lineage(position).flat_map(|task| &self.missing[task]).map(String::as_str);
        let subtasks = self.tree.children(position).iter().copied().filter_map(open_id);
        self.prerequisites(position).filter_map(open_id).chain(missing).chain(subtasks)
    }

    /// Nothing for a task without subtasks.
    pub fn progress(&self, position: usize) -> Option<Progress> {
        Some(self.progress[position]).filter(|progress| progress.total > 0)
    }

    /// What has to be closed for the task: the open subtasks that have none of their own, or else the task itself.
    ///
    /// A feature that another task waits for has to be closed too.
    pub fn parts_to_build(&self, position: usize) -> Vec<usize> {
        let is_awaited = |part: usize| self.graph.unblocks[part].iter().any(|&other| !self.tasks[other].is_closed());
        let mut parts = self.tree.descendants(position);
        parts.push(position);
        parts.retain(|&part| !self.tasks[part].is_closed() && (self.progress(part).is_none() || is_awaited(part)));
        parts
    }

    /// Its prerequisites, and then its subtasks.
    pub fn awaited(&self, position: usize) -> impl Iterator<Item = usize> {
        self.prerequisites(position).chain(self.tree.descendants(position))
    }

    /// The task whose plan holds or frees this one: itself, or the nearest ancestor that has put a plan to a person.
    pub fn plan_owner(&self, position: usize) -> usize {
        let has_plan = |task: &usize| self.tasks[*task].plan.state.was_put_to_a_person();
        self.tree.lineage(position).find(has_plan).unwrap_or(position)
    }

    pub fn stage(&self, position: usize) -> Stage {
        let task = &self.tasks[position];
        if task.place == Place::Archive {
            return Stage::Archived;
        }
        match task.status {
            Status::Done | Status::Cancelled => Stage::Closed,
            Status::InProgress => Stage::InProgress,
            Status::Todo if self.blockers(position).next().is_none() => Stage::Ready,
            Status::Todo | Status::Blocked | Status::Other(_) => Stage::Waiting,
        }
    }

    pub fn is_ready(&self, position: usize) -> bool {
        self.stage(position) == Stage::Ready
    }

    /// One character for how a task stands, which reads without colour.
    pub fn glyph(&self, position: usize) -> &'static str {
        match self.tasks[position].status {
            Status::InProgress => "◐",
            Status::Todo if self.is_ready(position) => "○",
            Status::Todo => "◌",
            Status::Blocked => "⊘",
            Status::Done => "✓",
            Status::Cancelled => "✗",
            Status::Other(_) => "?",
        }
    }

    /// The longest chain of open tasks, first to last.
    pub fn critical_path(&self) -> Vec<usize> {
        self.graph.longest_chain(|position| !self.tasks[position].is_closed())
    }

    /// Refuses a dependency that would close a cycle, naming the way round.
    pub fn check_dependency(&self, task: usize, dependency: usize) -> Result<()> {
        let Some(mut path) = self.graph.path(dependency, task) else { return Ok(()) };
        path.insert(0, task);
        Err(Error::new(format!("that would make a cycle: {}", self.ids(&path).join(" → ")))
            .hint("each task waits for the next; remove one of those dependencies first"))
    }
}

fn roll_up(tasks: &[Task], tree: &Tree) -> Vec<Progress> {
    let mut progress = vec![Progress::default(); tasks.len()];
    for top in 0..tasks.len() {
        if tree.parent(top).is_some() {
            continue;
        }
        for position in tree.descendants(top).into_iter().rev() {
            let task = &tasks[position];
            let is_dropped = task.is_closed() && task.status != Status::Done;
            if let Some(parent) = tree.parent(position)
                && !is_dropped
            {
                let alone = Progress { done: usize::from(task.is_closed()), total: 1 };
                let part = if progress[position].total > 0 { progress[position] } else { alone };
                progress[parent].done += part.done;
                progress[parent].total += part.total;
            }
        }
    }
    progress
}
