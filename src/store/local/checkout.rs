//! What is kept between two looks at a worktree: its last snapshot, who may be writing in it, and each task's changes.
//!
//! All of it changes under a lock of its own, since a look takes as long as `git status`. A holder of the project's
//! lock may take this one, and never the other way round.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::id::TaskId;
use crate::model::review::work::Work;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::git::incoming::Position;
use crate::store::git::trees::Trees;
use crate::store::local::files::StateFile;
use crate::store::local::task_records::{ReviewDraft, record_file};

const OUTSIDE_GIT: &str = "the project is not in a git repository";
/// Takes the place of a worktree's name outside git.
const LISTING: &str = "outside-git";

/// A call of an agent's that may be changing files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Writer {
    /// The session that makes the call, and the one that a person talks to.
    pub session: String,
    pub root_session: String,
    pub call: String,
    /// The host's run, whose end is its end.
    pub run: String,
    pub tasks: Vec<TaskId>,
    /// Whether the session is on no open task, so that its changes are also kept for one that it turns to.
    pub is_loose: bool,
    /// The task whose plan holds the session's edits.
    pub held_by: Option<TaskId>,
    pub reach: WriterReach,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WriterReach {
    /// From the project's root.
    Files(Vec<String>),
    #[default]
    Anything,
    /// The call has ended, or its host has, and a command may have gone on.
    Unwatched,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenWriter {
    pub writer: Writer,
    /// By the disk's clock.
    pub since: SystemTime,
    /// False just before the call, and between the calls of a turn, when any change is someone else's.
    pub is_writing: bool,
    /// What the looks so far have put down to it.
    pub changed: BTreeSet<String>,
    pub has_code_moved: bool,
}

impl OpenWriter {
    pub fn new(writer: Writer, since: SystemTime) -> Self {
        Self { writer, since, is_writing: true, changed: BTreeSet::new(), has_code_moved: false }
    }

    /// Whether it stands for a command that goes on in the background. Its call has ended, and so it has no call's id.
    pub fn is_left_running(&self) -> bool {
        self.is_writing && self.writer.call.is_empty()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PastCommand {
    pub tasks: Vec<TaskId>,
    /// Since 1970.
    pub seconds: RangeInclusive<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RecentCommand {
    pub tasks: Vec<TaskId>,
    /// By the disk's clock.
    pub times: RangeInclusive<SystemTime>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    /// When the last look began, by the disk's clock.
    pub looked_at: Option<SystemTime>,
    pub position: Option<Position>,
    pub writers: Vec<OpenWriter>,
    /// The latest that have ended, oldest first.
    pub commands: Vec<PastCommand>,
    /// Those that have ended since the ignored files were last looked at.
    pub recent_commands: Vec<RecentCommand>,
    /// Untracked files that are too large for a snapshot.
    pub left_out: BTreeSet<String>,
    /// Files that a check has made.
    pub by_products: BTreeSet<String>,
    /// The tasks whose changed lines have yet to be counted, and whose spare copy is behind.
    pub uncounted: BTreeSet<TaskId>,
    pub swept_at: Option<Time>,
}

/// Worktrees can share one `.meridian/`, so each goes by the name of its git folder.
fn worktree_name(store: &Store) -> Option<String> {
    let repository = store.git().repository()?;
    if repository.git_folder == repository.common {
        return Some("main".to_owned());
    }
    Some(format!("linked-{}", repository.git_folder.file_name()?.to_string_lossy()))
}

fn last_trees(store: &Store) -> BTreeMap<String, String> {
    store.read_state(StateFile::Trees).unwrap_or_default()
}

/// As of the last look. Nothing outside git, or where that failed.
pub fn last_tree(store: &Store) -> Option<String> {
    last_trees(store).remove(&worktree_name(store)?)
}

/// What a check's result has to speak for: the last snapshot, or outside git the last listing of the files.
pub fn last_code(store: &Store) -> Option<String> {
    last_trees(store).remove(worktree_name(store).as_deref().unwrap_or(LISTING))
}

pub fn set_listing(store: &Store, listing: &str) -> Result<()> {
    if last_code(store).as_deref() == Some(listing) {
        return Ok(());
    }
    store.write_state(StateFile::Trees, &BTreeMap::from([(LISTING, listing)]))
}

pub fn trees(store: &Store) -> Result<Trees> {
    let name = worktree_name(store).ok_or_else(|| Error::new(OUTSIDE_GIT))?;
    store.create_state()?;
    Trees::open(store.git(), &store.target(StateFile::Snapshots)?, &name)
}

/// The worktree, with the lock on its snapshots.
pub struct Checkout<'a> {
    store: &'a Store,
    name: String,
    pub watch: Watch,
    lock: File,
}

impl<'a> Checkout<'a> {
    /// Waits for the lock.
    pub fn lock(store: &'a Store) -> Result<Self> {
        let name = worktree_name(store).ok_or_else(|| Error::new(OUTSIDE_GIT))?;
        let path = store.lock_path(StateFile::SnapshotLock)?;
        let failure = |error| Error::io("lock", &path, &error);
        let lock = disk::open_lock(&path).map_err(failure)?;
        lock.lock().map_err(failure)?;
        let watch = store.read_state(StateFile::Snapshots.entry_for(&name, ".json")).unwrap_or_default();
        Ok(Self { store, name, watch, lock })
    }

    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// The time that a file would get if it changed now. A disk's clock is coarser than the system's, or another machine's.
    pub fn disk_time(&mut self) -> Result<SystemTime> {
        self.lock.set_len(0)?;
        self.lock.write_all(b"\n")?;
        Ok(self.lock.metadata()?.modified()?)
    }

    pub fn save(&self) -> Result<()> {
        self.store.write_state(StateFile::Snapshots.entry_for(&self.name, ".json"), &self.watch)
    }

    /// Of every worktree.
    pub fn all_trees(&self) -> Vec<String> {
        last_trees(self.store).into_values().collect()
    }

    pub fn set_tree(&self, tree: Option<&str>) -> Result<()> {
        let mut trees = last_trees(self.store);
        let old = match tree {
            Some(tree) => trees.insert(self.name.clone(), tree.to_owned()),
            None => trees.remove(&self.name),
        };
        if old.as_deref() == tree { Ok(()) } else { self.store.write_state(StateFile::Trees, &trees) }
    }

    pub fn work(&self, task: &TaskId) -> Option<Work> {
        self.store.read_state(record_file(StateFile::Work, task))
    }

    pub fn set_work(&self, task: &TaskId, work: &Work) -> Result<()> {
        self.store.write_state(record_file(StateFile::Work, task), work)
    }

    pub fn forget_work(&self, task: &TaskId) -> Result<()> {
        self.store.remove(record_file(StateFile::Work, task))
    }

    pub fn review_draft(&self, task: &TaskId) -> ReviewDraft {
        self.store.read_state(record_file(StateFile::ReviewDrafts, task)).unwrap_or_default()
    }

    /// Removes the records that have not changed for that long, but for those of `kept`, and gives the others.
    pub fn expire_work(&self, lifetime: Duration, kept: &[&TaskId]) -> Result<Vec<Work>> {
        let kept: Vec<String> = kept.iter().map(|task| record_file(StateFile::Work, task)).collect();
        let mut remaining = Vec::new();
        for file in self.store.files_in(StateFile::Work) {
            let age = disk::modified(&self.store.path(&file)).and_then(|time| time.elapsed().ok());
            if age > Some(lifetime) && !kept.contains(&file) {
                self.store.remove(&file)?;
            } else if let Some(work) = self.store.read_state(&file) {
                remaining.push(work);
            }
        }
        Ok(remaining)
    }
}
