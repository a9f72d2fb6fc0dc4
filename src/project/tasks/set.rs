//! The tasks as they were read at one moment, and queries over them.

use std::sync::{Arc, OnceLock};

use crate::model::fault::Fault;
use crate::model::id::EntryId;
use crate::model::query;
use crate::model::query::{Filter, Flag, Query};
use crate::model::task::Place;
use crate::model::task::backlog::{Backlog, Stage};
use crate::project::doctor::entries::entry_faults;
use crate::project::find::{Found, equals, holds, names_task};
use crate::search::{Document, Folded, WordIndex};
use crate::store::Store;
use crate::store::backlog::loaded::LoadedTasks;
use crate::store::backlog::tasks;

/// The word index is built when it is first needed.
#[derive(Clone, Default)]
pub struct TaskSet {
    loaded: Arc<LoadedTasks>,
    index: Arc<OnceLock<WordIndex>>,
    headlines: Arc<OnceLock<Vec<Folded>>>,
}

impl TaskSet {
    pub(in crate::project) fn load(store: &Store) -> Self {
        Self { loaded: tasks::load(store), ..Self::default() }
    }

    /// For when only the plans of `changed` can differ. Where nothing does, it keeps its index.
    pub(in crate::project) fn reload(&self, store: &Store, changed: &[EntryId]) -> Self {
        let loaded = tasks::reload(store, &self.loaded, changed);
        if Arc::ptr_eq(&loaded, &self.loaded) { self.clone() } else { Self { loaded, ..Self::default() } }
    }

    /// For the same tasks in other states. Their words are the same, so the index is shared.
    pub fn with_backlog(&self, backlog: Backlog) -> Self {
        Self { loaded: Arc::new(self.loaded.with_backlog(backlog)), ..self.clone() }
    }

    pub fn backlog(&self) -> &Backlog {
        &self.loaded.backlog
    }

    /// What could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.loaded.faults
    }

    /// The faults that make a list incomplete or misleading, which are known without reading any further file.
    pub fn damage(&self) -> Vec<Fault> {
        let backlog = self.backlog();
        let mut faults = self.faults().to_vec();
        for position in backlog.live().filter(|&position| backlog.is_duplicate(position)) {
            faults.extend(entry_faults(backlog, position));
        }
        faults.retain(|fault| fault.kind.is_damage());
        faults
    }

    /// Each one's id and title, to pick it from a list by.
    pub fn headlines(&self) -> &[Folded] {
        self.headlines.get_or_init(|| self.backlog().tasks.iter().map(|task| Folded::of(&task.headline())).collect())
    }

    pub fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| {
            WordIndex::build(self.backlog().tasks.iter().map(|task| Document {
                id: &task.id,
                title: &task.title,
                tags: &task.tags,
                links: &[],
                body: task.description.as_deref().unwrap_or_default(),
            }))
        })
    }

    pub fn find(&self, query: &Query, archived: bool) -> Found {
        let tasks = &self.backlog().tasks;
        let admit = |position: usize| {
            (tasks[position].place == Place::Archive) == archived
                && query.admits(|filter| self.matches(position, filter))
        };
        if query.words.is_empty() {
            return Found::unranked(query, (0..tasks.len()).filter(|&position| admit(position)).collect());
        }
        if let Some(mut named) = self.named_by_old_id(query.words.trim()) {
            named.retain(|&position| admit(position));
            return Found::unranked(query, named);
        }
        let mut ranking = self.index().search(&query.words, admit);
        // A list is being filtered, so partial matches show only when nothing has every word.
        if ranking.hits.iter().any(|hit| hit.has_every_word) {
            ranking.hits.retain(|hit| hit.has_every_word);
        }
        Found::ranked(query, ranking)
    }

    /// For the id that a task had in another tool: whichever it may mean, and those whose title mentions it.
    fn named_by_old_id(&self, typed: &str) -> Option<Vec<usize>> {
        let backlog = self.backlog();
        let imported = backlog.imported_as(typed);
        if imported.is_empty() {
            return None;
        }
        let named = [imported, backlog.candidates(typed)].concat();
        let is_typed = |word: &str| word.trim_matches(['(', ')', ',', ':', '.']).eq_ignore_ascii_case(typed);
        let is_found =
            |position: &usize| named.contains(position) || backlog.tasks[*position].title.split(' ').any(is_typed);
        Some((0..backlog.tasks.len()).filter(is_found).collect())
    }

    fn is_named(&self, typed: &str, position: usize) -> bool {
        let backlog = self.backlog();
        if backlog.imported_as(typed).is_empty() {
            return names_task(typed, &backlog.tasks[position].id);
        }
        backlog.candidates(typed).contains(&position)
    }

    fn matches(&self, position: usize, filter: &Filter) -> bool {
        let backlog = self.backlog();
        let task = &backlog.tasks[position];
        match filter {
            Filter::Phrase(phrase) => {
                holds(&task.id, phrase) || holds(&task.title, phrase) || task.tags.iter().any(|tag| holds(tag, phrase))
            }
            Filter::Tag(wanted) => task.tags.iter().any(|tag| equals(tag, wanted)),
            Filter::Status(status) => task.status.as_str().eq_ignore_ascii_case(status.as_str()),
            Filter::Priority(priority) => {
                task.priority.word().map(str::to_lowercase) == priority.word().map(str::to_lowercase)
            }
            Filter::Type(wanted) => task.kind.as_ref().is_some_and(|kind| equals(kind, wanted)),
            Filter::Plan(state) => task.plan.state == *state,
            Filter::Task(id) => self.is_named(id, position),
            Filter::Parent(id) if id == "none" => backlog.tree.parent(position).is_none(),
            Filter::Parent(id) => backlog.tree.ancestors(position).any(|above| self.is_named(id, above)),
            Filter::Link(id) if !backlog.imported_as(id).is_empty() => {
                backlog.graph.waits_for[position].iter().any(|&other| self.is_named(id, other))
            }
            Filter::Link(id) => task.depends_on.iter().any(|dependency| names_task(id, dependency)),
            Filter::Since(since) => query::dates(task).any(|time| time >= *since),
            Filter::Is(Flag::Ready) => backlog.is_ready(position),
            Filter::Is(Flag::Waiting) => backlog.stage(position) == Stage::Waiting,
            Filter::Is(Flag::Open) => !task.is_closed(),
            Filter::Is(Flag::Closed) => task.is_closed(),
            Filter::Is(Flag::Unreviewed) => task.plan.state.needs_a_person(),
            Filter::Is(Flag::Failed | Flag::Pinned | Flag::Stale | Flag::Disputed | Flag::Unused)
            | Filter::Agent(_)
            | Filter::Tool(_) => false,
        }
    }
}
