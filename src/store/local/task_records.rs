//! A task's evidence and changes, and what a person has said of its plan and its code and not sent yet.
//!
//! They are kept under the task's id, which git or a person can give to another task. That one must not inherit them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id;
use crate::model::id::TaskId;
use crate::model::plan::Comment;
use crate::model::review::changes::{Version, fingerprint_of};
use crate::model::review::comment::CodeComment;
use crate::model::review::work::Work;
use crate::model::task::Task;
use crate::model::task::evidence::EvidenceLog;
use crate::model::task::results::Results;
use crate::model::text::decode;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::fs::disk::Listed;
use crate::store::local::files::StateFile;
use crate::store::local::journal::Journal;
use crate::store::transaction::change::Change;
use crate::store::{Lock, Store};

/// Which task the comments and evidence under an id are about.
#[derive(Serialize, Deserialize)]
struct Owner {
    /// Each that it has had.
    titles: BTreeSet<String>,
    folder_made_at: Option<SystemTime>,
}

/// The folders that hold a record for each task.
pub(super) const RECORDS: [StateFile; 5] =
    [StateFile::Comments, StateFile::Evidence, StateFile::Work, StateFile::ReviewDrafts, StateFile::FilesRead];

pub(super) fn record_file(folder: StateFile, task: &str) -> String {
    folder.entry_for(task, ".json")
}

/// Only a transaction writes it, so that a comment can be undone.
pub fn comments_file(task: &TaskId) -> String {
    record_file(StateFile::Comments, task)
}

/// Only a transaction writes it, for the same reason.
pub fn review_draft_file(task: &TaskId) -> String {
    record_file(StateFile::ReviewDrafts, task)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReviewDraft {
    pub comments: Vec<CodeComment>,
    /// The fingerprint of the changes past a hold that have been kept or taken back.
    pub settled_hold: Option<String>,
}

impl ReviewDraft {
    pub fn has_settled(&self, work: &Work) -> bool {
        work.past_hold.is_empty() || self.settled_hold == Some(fingerprint_of(&work.past_hold))
    }
}

/// The version of each file that a person has read. It is absent for one that was deleted.
pub type FilesRead = BTreeMap<String, Option<Version>>;

pub struct Recorded(BTreeSet<String>);

impl Recorded {
    pub fn has(&self, task: &Task) -> bool {
        let has_one_in = |folder| self.0.contains(&record_file(folder, &task.id));
        !self.0.is_empty() && (has_one_in(StateFile::Evidence) || has_one_in(StateFile::Work))
    }
}

#[derive(Clone, Copy)]
pub struct TaskRecords<'a> {
    store: &'a Store,
}

impl<'a> TaskRecords<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Those that no decision has taken along yet.
    pub fn comments(self, task: &Task) -> Vec<Comment> {
        self.read(StateFile::Comments, task).unwrap_or_default()
    }

    pub fn evidence(self, task: &Task) -> EvidenceLog {
        self.read(StateFile::Evidence, task).unwrap_or_default()
    }

    /// Those that have evidence or changes here.
    pub fn tasks_with_evidence(self) -> Recorded {
        let files = [StateFile::Evidence, StateFile::Work].into_iter().flat_map(|folder| self.store.files_in(folder));
        Recorded(files.collect())
    }

    /// Nothing unless a session has had the task on this machine, in git.
    pub fn work(self, task: &Task) -> Option<Work> {
        self.read(StateFile::Work, task)
    }

    pub fn review_draft(self, task: &Task) -> ReviewDraft {
        self.read(StateFile::ReviewDrafts, task).unwrap_or_default()
    }

    pub fn files_read(self, task: &Task) -> FilesRead {
        self.read(StateFile::FilesRead, task).unwrap_or_default()
    }

    pub fn update_files_read(self, task: &Task, update: impl FnOnce(&mut FilesRead)) -> Result<()> {
        let lock = self.store.lock()?;
        let mut files = self.files_read(task);
        update(&mut files);
        self.claim_under(&lock, task)?;
        self.store.write_state(record_file(StateFile::FilesRead, &task.id), &files)
    }

    /// Takes the lock only if there is something to write, since most edits change nothing here.
    pub fn update_evidence(self, task: &Task, update: impl Fn(&mut EvidenceLog)) -> Result<()> {
        if self.updated_evidence(task, &update).is_none() {
            return Ok(());
        }
        let lock = self.store.lock()?;
        let Some(evidence) = self.updated_evidence(task, &update) else { return Ok(()) };
        self.claim_under(&lock, task)?;
        self.store.write_state(record_file(StateFile::Evidence, &task.id), &evidence)
    }

    /// Nothing if the update changes nothing.
    fn updated_evidence(self, task: &Task, update: &impl Fn(&mut EvidenceLog)) -> Option<EvidenceLog> {
        let old = self.evidence(task);
        let mut new = old.clone();
        update(&mut new);
        if new == old { None } else { Some(new) }
    }

    /// Whether what is kept under the task's id was about an earlier task with that id, which git or a person removed.
    ///
    /// Another title alone is a renaming, and a newer folder alone is a checkout. Both together are another task.
    pub fn belong_to_another(self, task: &Task) -> bool {
        let Some(owner) = self.store.read_state::<Owner>(record_file(StateFile::RecordOwners, &task.id)) else {
            return self.was_another_in_the_journal(task);
        };
        let folder_made_at = self.folder_made_at(task);
        !owner.titles.contains(&task.title) && (folder_made_at.is_none() || folder_made_at != owner.folder_made_at)
    }

    /// Comes before a session takes a task up. It drops the records of an earlier task with that id.
    pub fn claim(self, task: &Task) -> Result<()> {
        self.claim_under(&self.store.lock()?, task)
    }

    /// Comes before the task's comments or evidence are written.
    pub fn claim_under(self, _lock: &Lock, task: &Task) -> Result<()> {
        if self.belong_to_another(task) {
            for folder in RECORDS {
                let file = record_file(folder, &task.id);
                if self.store.exists(&file) {
                    self.store.remove(&file)?;
                }
            }
        }
        self.write_owner(task)
    }

    /// For a task whose records come back from their spare copy. It replaces nothing, and so needs no lock.
    pub fn bring_back(self, task: &Task, results: Results) -> Result<()> {
        if self.titles(&task.id).is_empty() {
            self.write_owner(task)?;
        }
        let file = record_file(StateFile::Evidence, &task.id);
        if self.store.exists(&file) {
            return Ok(());
        }
        self.store.write_state(file, &EvidenceLog { results, ..EvidenceLog::default() })
    }

    /// Those under this id, whichever task they are about.
    pub fn results(self, task: &TaskId) -> Results {
        let log: Option<EvidenceLog> = self.store.read_state(record_file(StateFile::Evidence, task));
        log.unwrap_or_default().results
    }

    fn write_owner(self, task: &Task) -> Result<()> {
        let owner = Owner { titles: [task.title.clone()].into(), folder_made_at: self.folder_made_at(task) };
        self.store.write_state(record_file(StateFile::RecordOwners, &task.id), &owner)
    }

    /// Each that the task has had since its records began.
    pub fn titles(self, task: &TaskId) -> BTreeSet<String> {
        let owner: Option<Owner> = self.store.read_state(record_file(StateFile::RecordOwners, task));
        owner.map(|owner| owner.titles).unwrap_or_default()
    }

    /// Keeps a task's records with it under a new title.
    pub fn note_new_title(self, _lock: &Lock, task: &Task, title: &str) -> Result<()> {
        let Some(mut owner) = self.read::<Owner>(StateFile::RecordOwners, task) else { return Ok(()) };
        owner.titles.insert(title.to_owned());
        self.store.write_state(record_file(StateFile::RecordOwners, &task.id), &owner)
    }

    /// The highest number among the tasks that have comments or evidence here.
    pub(in crate::store) fn highest_task(self) -> u64 {
        let files: Vec<Listed> = RECORDS.iter().flat_map(|folder| self.store.list(folder)).collect();
        id::highest(files.iter().map(|file| file.name.as_str()), id::TASK_PREFIX)
    }

    fn read<T: DeserializeOwned>(self, folder: StateFile, task: &Task) -> Option<T> {
        let record = self.store.read_state(record_file(folder, &task.id))?;
        if self.belong_to_another(task) { None } else { Some(record) }
    }

    fn folder_made_at(self, task: &Task) -> Option<SystemTime> {
        self.store.path(task.folder.as_ref()?).metadata().ok()?.created().ok()
    }

    /// Version 0.1.0 noted no owner, but its journal has the titles of a task that was added here.
    fn was_another_in_the_journal(self, task: &Task) -> bool {
        let written_at = |folder| disk::modified(&self.store.path(record_file(folder, &task.id)));
        let Some(recorded_at) = written_at(StateFile::Evidence).max(written_at(StateFile::Comments)) else {
            return false;
        };
        if self.folder_made_at(task).is_some_and(|made_at| made_at <= recorded_at) {
            return false;
        }
        let mut entries = Vec::new();
        for operation in Journal::of(self.store).operations().unwrap_or_default() {
            for change in operation.changes {
                match change {
                    Change::Insert { entry, .. } if entry.id == task.id.as_str() => entries.push(decode(&entry.text)),
                    Change::Replace { id, after, .. } if id == task.id.as_str() => entries.push(decode(&after)),
                    _ => {}
                }
            }
        }
        let has_title = |entry: &String| entry.contains(&task.title) || entry.contains(&yaml::quoted(&task.title));
        !entries.is_empty() && !entries.iter().any(has_title)
    }
}
