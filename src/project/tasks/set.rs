//! The tasks as they were read at one moment, and queries over them.

use std::sync::{Arc, OnceLock};

use crate::model::fault::Fault;
use crate::model::id::EntryId;
use crate::model::query::{Filter, Flag, Query};
use crate::model::task::Place;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::{fields, query};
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
        self.headlines.get_or_init(|| {
            self.backlog().tasks.iter().map(|task| Folded::of(&format!("{} {}", task.id, task.title))).collect()
        })
    }

    pub fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| {
            let tasks = &self.backlog().tasks;
            let bodies: Vec<String> =
                tasks.iter().map(|task| fields::text(&task.fields, "description").unwrap_or_default()).collect();
            let documents = tasks.iter().zip(&bodies);
            WordIndex::build(documents.map(|(task, body)| Document {
                id: &task.id,
                title: &task.title,
                tags: &task.tags,
                links: &[],
                body,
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
        let mut ranking = self.index().search(&query.words, admit);
        // A list is being filtered, so partial matches show only when nothing has every word.
        if ranking.hits.iter().any(|hit| hit.has_every_word) {
            ranking.hits.retain(|hit| hit.has_every_word);
        }
        Found::ranked(query, ranking)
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
            Filter::Task(id) => names_task(id, &task.id),
            Filter::Parent(id) if id == "none" => backlog.tree.parent(position).is_none(),
            Filter::Parent(id) => {
                backlog.tree.ancestors(position).any(|above| names_task(id, &backlog.tasks[above].id))
            }
            Filter::Link(id) => task.depends_on.iter().any(|dependency| names_task(id, dependency)),
            Filter::Since(since) => query::dates(task).any(|time| time >= *since),
            Filter::Is(Flag::Ready) => backlog.is_ready(position),
            Filter::Is(Flag::Waiting) => backlog.stage(position) == Stage::Waiting,
            Filter::Is(Flag::Open) => !task.is_closed(),
            Filter::Is(Flag::Closed) => task.is_closed(),
            Filter::Is(Flag::Unreviewed) => task.plan.state.needs_a_person(),
            Filter::Is(Flag::Failed | Flag::Pinned) | Filter::Agent(_) | Filter::Tool(_) => false,
        }
    }
}
