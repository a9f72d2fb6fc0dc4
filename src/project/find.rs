//! Answering a query over tasks, memories or audit lines.

use std::sync::{Arc, OnceLock};

use crate::model::activity::audit::AuditEntry;
use crate::model::fault::Fault;
use crate::model::id::Directory;
use crate::model::memory::vector::{Key, key_of};
use crate::model::memory::{Memories, Memory};
use crate::model::query::{Filter, Flag, Query};
use crate::model::task::Place;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::{fields, id, query};
use crate::project::Meaning;
use crate::project::memories::links::linked_task;
use crate::search::{Document, Folded, Highlighter, Hit, Ranking, WordIndex};
use crate::store::backlog::tasks::LoadedTasks;
use crate::store::memory::memory_file::LoadedMemories;

#[derive(Clone, Default)]
pub struct Found {
    /// Best first where `is_ranked`, else in file order.
    pub positions: Vec<usize>,
    pub is_ranked: bool,
    /// Beside `positions`, where those are ranked.
    pub scores: Vec<f32>,
    pub highlighter: Highlighter,
}

fn find(
    query: &Query,
    total: usize,
    rank: impl FnOnce() -> Ranking,
    admit: impl Fn(usize) -> bool,
    narrow: fn(&mut Vec<Hit>),
) -> Found {
    if query.words.is_empty() {
        let highlighter = Highlighter::default().with_phrases(&query.phrases());
        return Found {
            positions: (0..total).filter(|&position| admit(position)).collect(),
            is_ranked: false,
            scores: Vec::new(),
            highlighter,
        };
    }
    let mut ranking = rank();
    narrow(&mut ranking.hits);
    let positions = ranking.hits.iter().map(|hit| hit.document).collect();
    Found {
        positions,
        is_ranked: true,
        scores: ranking.hits.iter().map(|hit| hit.score).collect(),
        highlighter: ranking.highlighter.with_phrases(&query.phrases()),
    }
}

fn holds(text: &str, lower_case_phrase: &str) -> bool {
    text.to_lowercase().contains(lower_case_phrase)
}

fn is(text: &str, lower_case: &str) -> bool {
    text.to_lowercase() == lower_case
}

/// Whether a typed id such as `14` means this task id.
fn names_task(typed: &str, id: &str) -> bool {
    !Directory::new(id::TASK_PREFIX, [(0, id)]).find(typed).is_empty()
}

/// Such as `14`, `task-014` or `task-5.10`, rather than part of a path.
fn is_task_id(typed: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let mut parts = typed.split('.');
    let starts_as_one = parts.next().is_some_and(|start| id::has_prefix(start, id::TASK_PREFIX));
    is_number(typed) || (starts_as_one && parts.all(is_number))
}

/// The tasks as they were read at one moment. The word index is built when it is first needed.
#[derive(Clone, Default)]
pub struct TaskSet {
    pub(super) loaded: Arc<LoadedTasks>,
    index: Arc<OnceLock<WordIndex>>,
    headlines: Arc<OnceLock<Vec<Folded>>>,
}

impl TaskSet {
    pub(super) fn new(loaded: Arc<LoadedTasks>) -> Self {
        Self { loaded, ..Self::default() }
    }

    pub fn backlog(&self) -> &Backlog {
        &self.loaded.backlog
    }

    /// What could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.loaded.faults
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
        // A list is being filtered, so partial matches show only when nothing has every word.
        let narrow = |hits: &mut Vec<Hit>| {
            if hits.iter().any(|hit| hit.has_every_word) {
                hits.retain(|hit| hit.has_every_word);
            }
        };
        find(query, tasks.len(), || self.index().search(&query.words, admit), admit, narrow)
    }

    fn matches(&self, position: usize, filter: &Filter) -> bool {
        let backlog = self.backlog();
        let task = &backlog.tasks[position];
        match filter {
            Filter::Phrase(phrase) => {
                holds(&task.id, phrase) || holds(&task.title, phrase) || task.tags.iter().any(|tag| holds(tag, phrase))
            }
            Filter::Tag(wanted) => task.tags.iter().any(|tag| is(tag, wanted)),
            Filter::Status(status) => task.status.as_str().eq_ignore_ascii_case(status.as_str()),
            Filter::Priority(priority) => {
                task.priority.word().map(str::to_lowercase) == priority.word().map(str::to_lowercase)
            }
            Filter::Type(wanted) => task.kind.as_ref().is_some_and(|kind| is(kind, wanted)),
            Filter::Plan(state) => task.plan.state == *state,
            Filter::Task(id) => names_task(id, &task.id),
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

/// The memories as they were read at one moment. The word index is built when it is first needed.
#[derive(Default)]
pub struct MemorySet {
    loaded: LoadedMemories,
    /// Of `memory.jsonl`, just before it was read.
    pub(super) stamp: u64,
    index: OnceLock<WordIndex>,
    keys: OnceLock<Vec<Key>>,
    headlines: OnceLock<Vec<Folded>>,
}

impl MemorySet {
    pub(super) fn new(loaded: LoadedMemories, stamp: u64) -> Self {
        Self { loaded, stamp, ..Self::default() }
    }

    pub fn memories(&self) -> &Memories {
        &self.loaded.memories
    }

    pub fn faults(&self) -> &[Fault] {
        &self.loaded.faults
    }

    pub fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| {
            WordIndex::build(self.memories().all.iter().map(|memory| Document {
                id: &memory.id,
                title: memory.title.as_deref().unwrap_or_default(),
                tags: &memory.tags,
                links: &memory.links,
                body: &memory.summary,
            }))
        })
    }

    /// Each one's [`Memory::label`].
    pub fn headlines(&self) -> &[Folded] {
        self.headlines.get_or_init(|| self.memories().all.iter().map(|memory| Folded::of(&memory.label())).collect())
    }

    /// By words only.
    pub fn find(&self, query: &Query, archived: bool, backlog: &Backlog) -> Found {
        self.find_with_meaning(query, &Meaning::Unused, archived, backlog)
    }

    /// `meaning` is that of the query's words.
    pub fn find_with_meaning(&self, query: &Query, meaning: &Meaning, archived: bool, backlog: &Backlog) -> Found {
        let all = &self.memories().all;
        let admit = |position: usize| {
            all[position].is_archived() == archived
                && query.admits(|filter| memory_matches(&all[position], filter, backlog))
        };
        let rank = || match meaning {
            Meaning::Known(by_key) => {
                let keys = self.keys.get_or_init(|| all.iter().map(key_of).collect());
                let similarities: Vec<_> = keys.iter().map(|key| by_key.get(key).copied()).collect();
                self.index().search_with_meaning(&query.words, &similarities, admit)
            }
            Meaning::Unused | Meaning::Unavailable(_) => self.index().search(&query.words, admit),
        };
        let mut found = find(query, all.len(), rank, admit, |_| {});
        let mut start = 0;
        for tie in found.scores.chunk_by(|left, right| left == right) {
            found.positions[start..start + tie.len()].sort_by(|&left, &right| all[left].by_usefulness(&all[right]));
            start += tie.len();
        }
        found
    }
}

fn memory_matches(memory: &Memory, filter: &Filter, backlog: &Backlog) -> bool {
    let links_to_task = |typed: &str| {
        let names_it =
            |link: &String| names_task(typed, linked_task(link, backlog).map_or(link, |task| &backlog.tasks[task].id));
        memory.links.iter().any(names_it)
    };
    match filter {
        Filter::Phrase(phrase) => {
            holds(&memory.summary, phrase)
                || holds(&memory.id, phrase)
                || memory.title.iter().chain(&memory.tags).any(|text| holds(text, phrase))
        }
        Filter::Tag(wanted) => memory.tags.iter().any(|tag| is(tag, wanted)),
        Filter::Link(wanted) if is_task_id(wanted) => links_to_task(wanted),
        Filter::Link(wanted) => memory.links.iter().any(|link| holds(link, wanted)),
        Filter::Task(id) => links_to_task(id),
        Filter::Agent(wanted) => memory.source().is_some_and(|source| source == *wanted),
        Filter::Since(since) => memory.time.is_some_and(|time| time >= *since),
        Filter::Is(Flag::Pinned) => memory.pinned,
        Filter::Is(Flag::Unreviewed) => memory.awaits_review(),
        Filter::Is(_)
        | Filter::Status(_)
        | Filter::Priority(_)
        | Filter::Type(_)
        | Filter::Plan(_)
        | Filter::Tool(_) => false,
    }
}

/// Newest first. A log is searched for literal text, so every free word has to occur.
pub fn find_audit(entries: &[AuditEntry], query: &Query) -> Found {
    let words: Vec<String> = query.words.split_whitespace().map(str::to_lowercase).collect();
    let admit = |entry: &AuditEntry| {
        query.admits(|filter| audit_matches(entry, filter)) && words.iter().all(|word| entry.mentions(word))
    };
    let mut positions: Vec<usize> = (0..entries.len()).rev().filter(|&position| admit(&entries[position])).collect();
    positions.sort_by_key(|&position| std::cmp::Reverse(entries[position].time));
    let highlighter = Highlighter::default().with_phrases(&[words, query.phrases()].concat());
    Found { positions, is_ranked: false, scores: Vec::new(), highlighter }
}

fn audit_matches(entry: &AuditEntry, filter: &Filter) -> bool {
    match filter {
        Filter::Phrase(phrase) | Filter::Link(phrase) => entry.mentions(phrase),
        Filter::Agent(agent) => entry.agent.eq_ignore_ascii_case(agent),
        // `tool:memory` takes in `memory.add` and `memory-curator`.
        Filter::Tool(tool) => [entry.tool.as_str()]
            .into_iter()
            .chain(entry.tool.split(['.', '-', '_']).next())
            .any(|name| name.eq_ignore_ascii_case(tool)),
        Filter::Task(typed) => entry.tasks.iter().any(|id| names_task(typed, id)),
        Filter::Since(since) => entry.time.is_some_and(|time| time >= *since),
        Filter::Is(Flag::Failed) => !entry.success,
        Filter::Is(_)
        | Filter::Tag(_)
        | Filter::Status(_)
        | Filter::Priority(_)
        | Filter::Type(_)
        | Filter::Plan(_) => false,
    }
}
