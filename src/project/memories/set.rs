//! The memories as they were read at one moment, and queries over them.

use std::sync::OnceLock;
use std::thread;

use crate::model::fault::Fault;
use crate::model::id;
use crate::model::memory::vector::{Key, key_of};
use crate::model::memory::{Memories, Memory};
use crate::model::query::{Filter, Flag, Query};
use crate::model::task::backlog::Backlog;
use crate::model::time::Time;
use crate::project::find::{Found, equals, holds, names_task};
use crate::project::memories::code::checking;
use crate::project::memories::disputes::DisputeCache;
use crate::project::memories::links::linked_task;
use crate::project::memories::meaning::Meaning;
use crate::project::memories::saved_index::{self, Origin, Pending};
use crate::project::snapshot::parts;
use crate::project::snapshot::parts::Part;
use crate::search::{Folded, WordIndex};
use crate::store::Store;
use crate::store::local::usage;
use crate::store::memory::memory_file;
use crate::store::memory::memory_file::{LoadedMemories, load_memories};

/// The word index is read or built when it is first needed.
#[derive(Default)]
pub struct MemorySet {
    loaded: LoadedMemories,
    /// Of `memory.jsonl` and the last checks against the code, just before they were read.
    pub(super) stamp: u64,
    origin: Option<Origin>,
    index: OnceLock<WordIndex>,
    keys: OnceLock<Vec<Key>>,
    headlines: OnceLock<Vec<Folded>>,
    pub(super) disputes: DisputeCache,
}

impl MemorySet {
    pub(in crate::project) fn load(store: &Store, now: Time) -> Self {
        Self::read(store, Pending::Seen, now)
    }

    /// Reads the saved index beside the memories, for a process that is there for one search.
    pub(in crate::project) fn read_with_index(store: &Store, pending: Pending, now: Time) -> Self {
        let origin = Origin::before_reading(store, pending);
        let (set, saved) = thread::scope(|scope| {
            let saved = scope.spawn(|| origin.read_saved());
            (Self::read(store, pending, now), saved.join().unwrap_or_default())
        });
        Self { index: origin.index_of(&set.memories().all, saved).into(), ..set }
    }

    pub(in crate::project) fn read(store: &Store, pending: Pending, now: Time) -> Self {
        let stamp = parts::stamp(store, &[Part::LiveMemories, Part::CodeStates]);
        let origin = Some(Origin::before_reading(store, pending));
        let mut loaded = match pending {
            Pending::Seen => load_memories(store),
            Pending::Hidden => memory_file::load_without_pending(store),
        };
        let usage = usage::read(store);
        for memory in &mut loaded.memories.all {
            memory.usefulness = usage.usefulness(memory, now);
            memory.is_used = usage.is_used(&memory.id);
        }
        checking::attach_last_states(store, &mut loaded.memories.all);
        Self { loaded, stamp, origin, ..Self::default() }
    }

    pub fn memories(&self) -> &Memories {
        &self.loaded.memories
    }

    pub fn faults(&self) -> &[Fault] {
        &self.loaded.faults
    }

    pub fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| match &self.origin {
            Some(origin) => origin.index_of(&self.memories().all, origin.read_saved()),
            None => saved_index::built(&self.memories().all),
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
                && query.admits(|filter| self.matches(&all[position], filter, backlog))
        };
        if query.words.is_empty() {
            return Found::unranked(query, (0..all.len()).filter(|&position| admit(position)).collect());
        }
        let ranking = match meaning {
            Meaning::Known(by_key) => {
                let keys = self.keys.get_or_init(|| all.iter().map(key_of).collect());
                let similarities: Vec<_> = keys.iter().map(|key| by_key.get(key).copied()).collect();
                self.index().search_with_meaning(&query.words, &similarities, admit)
            }
            Meaning::Unused | Meaning::Unavailable(_) => self.index().search(&query.words, admit),
        };
        let mut found = Found::ranked(query, ranking);
        let mut start = 0;
        for tie in found.scores.chunk_by(|left, right| left == right) {
            found.positions[start..start + tie.len()].sort_by(|&left, &right| all[left].by_usefulness(&all[right]));
            start += tie.len();
        }
        found
    }

    fn matches(&self, memory: &Memory, filter: &Filter, backlog: &Backlog) -> bool {
        let links_to_task = |typed: &str| {
            memory.links.iter().any(|link| match linked_task(link, backlog) {
                Some(task) => names_task(typed, &backlog.tasks[task].id),
                None => names_task(typed, link),
            })
        };
        match filter {
            Filter::Phrase(phrase) => {
                holds(&memory.summary, phrase)
                    || holds(&memory.id, phrase)
                    || memory.title.iter().chain(&memory.tags).any(|text| holds(text, phrase))
            }
            Filter::Tag(wanted) => memory.tags.iter().any(|tag| equals(tag, wanted)),
            Filter::Link(wanted) if is_task_id(wanted) => links_to_task(wanted),
            Filter::Link(wanted) => memory.links.iter().any(|link| holds(link, wanted)),
            Filter::Task(id) => links_to_task(id),
            Filter::Agent(wanted) => memory.source().is_some_and(|source| source == *wanted),
            Filter::Since(since) => memory.time.is_some_and(|time| time >= *since),
            Filter::Is(Flag::Pinned) => memory.pinned,
            Filter::Is(Flag::Unreviewed) => memory.awaits_review(),
            Filter::Is(Flag::Stale) => memory.is_stale(),
            Filter::Is(Flag::Disputed) => self.is_disputed(&memory.id),
            Filter::Is(Flag::Unused) => !memory.is_used,
            Filter::Is(_)
            | Filter::Status(_)
            | Filter::Priority(_)
            | Filter::Type(_)
            | Filter::Plan(_)
            | Filter::Parent(_)
            | Filter::Tool(_) => false,
        }
    }
}

/// Such as `14`, `task-014` or `task-5.10`, rather than part of a path.
fn is_task_id(typed: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let mut parts = typed.split('.');
    let starts_as_one = parts.next().is_some_and(|start| id::has_prefix(start, id::TASK_PREFIX));
    is_number(typed) || (starts_as_one && parts.all(is_number))
}
