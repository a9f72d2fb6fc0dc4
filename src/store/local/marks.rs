//! What lies between a person and the agents on this machine: unread changes, sent tasks, comments and evidence.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::activity::presence::SentTask;
use crate::model::id;
use crate::model::plan::Comment;
use crate::model::task::Task;
use crate::model::task::evidence::EvidenceLog;
use crate::model::text::decode;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::local::file_stem;
use crate::store::local::live::LIVE;
use crate::store::local::proposals::{FINDINGS, SETTLED, SUGGESTIONS};
use crate::store::local::sessions::SESSIONS;
use crate::store::local::usage::USAGE;
use crate::store::transaction::change::Change;

pub const LATER: &str = ".state/later.json";
pub const SENT: &str = ".state/sent.json";
pub const UNREAD: &str = ".state/unread.json";
const COMMENTS: &str = ".state/comments";
const EVIDENCE: &str = ".state/evidence";
const OWNERS: &str = ".state/record-owners";
const RENUMBERED: &str = ".state/renumbered.json";
const LAST_LOOK: &str = ".state/last-look";
/// The parts of `.state/` that the dashboard shows.
pub const SHOWN: [&str; 10] = [SUGGESTIONS, FINDINGS, SETTLED, LATER, SENT, UNREAD, COMMENTS, EVIDENCE, LIVE, SESSIONS];
const KEPT_SUMMARIES: usize = 3;

/// What agents did to one task or memory since a person looked at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unseen {
    pub at: Time,
    /// The latest few, oldest first.
    pub summaries: Vec<String>,
}

/// Which task the comments and evidence under an id are about.
#[derive(Serialize, Deserialize)]
struct Owner {
    /// Each that it has had.
    titles: BTreeSet<String>,
    folder_made_at: Option<SystemTime>,
}

/// By id.
pub type Unread = BTreeMap<String, Unseen>;
/// Until when each inbox item is put off, by its key.
pub type Later = BTreeMap<String, Time>;

fn file_of(folder: &str, task: &str) -> String {
    format!("{folder}/{}.json", file_stem(task))
}

pub fn comments_file(task: &str) -> String {
    file_of(COMMENTS, task)
}

impl Store {
    pub fn unread(&self) -> Unread {
        self.read_state(UNREAD).unwrap_or_default()
    }

    /// The caller holds the lock.
    pub fn mark_unread(&self, ids: &[String], summary: &str, at: Time) -> Result<()> {
        let mut unread = self.unread();
        for id in ids {
            let mut summaries = unread.remove(id).map(|unseen| unseen.summaries).unwrap_or_default();
            summaries.retain(|own| own != summary);
            summaries.push(summary.to_owned());
            summaries.drain(..summaries.len().saturating_sub(KEPT_SUMMARIES));
            unread.insert(id.clone(), Unseen { at, summaries });
        }
        self.write_state(UNREAD, &unread)
    }

    /// The caller holds the lock.
    pub fn mark_read(&self, is_read: impl Fn(&String, &Unseen) -> bool) -> Result<()> {
        let mut unread = self.unread();
        let before = unread.len();
        unread.retain(|id, unseen| !is_read(id, unseen));
        if unread.len() == before { Ok(()) } else { self.write_state(UNREAD, &unread) }
    }

    pub fn last_look(&self) -> Option<Time> {
        self.read_state(LAST_LOOK)
    }

    pub fn keep_last_look(&self, time: Time) -> Result<()> {
        self.write_state(LAST_LOOK, &time)
    }

    pub fn later(&self) -> Later {
        self.read_state(LATER).unwrap_or_default()
    }

    pub fn sent_tasks(&self) -> Vec<SentTask> {
        self.read_state(SENT).unwrap_or_default()
    }

    /// The caller holds the lock.
    pub fn keep_sent_tasks(&self, sent: &[SentTask]) -> Result<()> {
        self.write_state(SENT, &sent)
    }

    /// Those that no decision has taken along yet.
    pub fn comments(&self, task: &Task) -> Vec<Comment> {
        self.read_record(COMMENTS, task).unwrap_or_default()
    }

    fn read_record<T: DeserializeOwned>(&self, folder: &str, task: &Task) -> Option<T> {
        let record = self.read_state(&file_of(folder, &task.id))?;
        if self.has_records_of_another(task) { None } else { Some(record) }
    }

    /// Version 0.1.0 noted no owner, but its journal has the titles of a task that was added here.
    fn was_another_in_the_journal(&self, task: &Task) -> bool {
        let written_at =
            |folder| self.path(&file_of(folder, &task.id)).metadata().and_then(|file| file.modified()).ok();
        let Some(recorded_at) = written_at(EVIDENCE).max(written_at(COMMENTS)) else { return false };
        if self.folder_made_at(task).is_some_and(|made_at| made_at <= recorded_at) {
            return false;
        }
        let mut entries = Vec::new();
        for change in self.journal().unwrap_or_default().into_iter().flat_map(|operation| operation.changes) {
            match change {
                Change::Insert { entry, .. } if entry.id == task.id.as_str() => entries.push(decode(&entry.text)),
                Change::Replace { id, after, .. } if id == task.id.as_str() => entries.push(decode(&after)),
                _ => {}
            }
        }
        let has_title = |entry: &String| entry.contains(&task.title) || entry.contains(&yaml::quoted(&task.title));
        !entries.is_empty() && !entries.iter().any(has_title)
    }

    /// Whether what is kept under the task's id was about an earlier task with that id, which git or a person removed.
    ///
    /// Another title alone is a renaming, and a newer folder alone is a checkout. Both together are another task.
    pub fn has_records_of_another(&self, task: &Task) -> bool {
        let Some(owner) = self.read_state::<Owner>(&file_of(OWNERS, &task.id)) else {
            return self.was_another_in_the_journal(task);
        };
        let folder_made_at = self.folder_made_at(task);
        !owner.titles.contains(&task.title) && (folder_made_at.is_none() || folder_made_at != owner.folder_made_at)
    }

    fn folder_made_at(&self, task: &Task) -> Option<SystemTime> {
        self.path(task.folder.as_ref()?).metadata().ok()?.created().ok()
    }

    /// Comes before a session takes a task up, and before its comments or evidence are written. The caller holds the lock.
    pub fn claim_records(&self, task: &Task) -> Result<()> {
        if self.has_records_of_another(task) {
            for file in [file_of(COMMENTS, &task.id), file_of(EVIDENCE, &task.id)] {
                if self.exists(&file) {
                    disk::remove(&self.target(&file)?)?;
                }
            }
        }
        let owner = Owner { titles: [task.title.clone()].into(), folder_made_at: self.folder_made_at(task) };
        self.write_state(&file_of(OWNERS, &task.id), &owner)
    }

    /// Keeps a task's records with it under a new title. The caller holds the lock.
    pub fn note_new_title(&self, task: &Task, title: &str) -> Result<()> {
        let Some(mut owner) = self.read_record::<Owner>(OWNERS, task) else { return Ok(()) };
        owner.titles.insert(title.to_owned());
        self.write_state(&file_of(OWNERS, &task.id), &owner)
    }

    /// The highest number among the tasks that have comments or evidence here.
    pub fn highest_recorded_task(&self) -> u64 {
        let files = [disk::list(&self.path(COMMENTS)), disk::list(&self.path(EVIDENCE))].concat();
        id::highest(files.iter().map(|(name, _)| name.as_str()), id::TASK_PREFIX)
    }

    /// Takes this machine's comments, evidence, marks and sessions along to new ids. The caller holds the lock.
    pub fn follow_renumbering(&self, renamed: &[(String, String)]) -> Result<()> {
        if renamed.is_empty() {
            return Ok(());
        }
        let sessions = disk::list(&self.path(SESSIONS)).into_iter().map(|(name, _)| format!("{SESSIONS}/{name}"));
        let naming: Vec<String> = [SENT, UNREAD, USAGE].map(str::to_owned).into_iter().chain(sessions).collect();
        // An id that another is about to take has to leave first, and stands later in the list.
        for (old, new) in renamed.iter().rev() {
            for [from, to] in [COMMENTS, EVIDENCE].map(|folder| [old, new].map(|id| file_of(folder, id))) {
                if self.exists(&from) && !self.exists(&to) {
                    disk::rename(&self.target(&from)?, &self.target(&to)?)?;
                }
            }
            for file in &naming {
                let (text, [old, new]) = (decode(&self.read_or_empty(file)?), [old, new].map(|id| format!("\"{id}\"")));
                if text.contains(&old) && !text.contains(&new) {
                    disk::replace_quickly(&self.target(file)?, text.replace(&old, &new).as_bytes())?;
                }
            }
        }
        self.write_state(RENUMBERED, &[&self.renumberings()[..], renamed].concat())
    }

    /// Old and new ids of this checkout's own work, oldest first.
    pub fn renumberings(&self) -> Vec<(String, String)> {
        self.read_state(RENUMBERED).unwrap_or_default()
    }

    pub fn evidence_log(&self, task: &Task) -> EvidenceLog {
        self.read_record(EVIDENCE, task).unwrap_or_default()
    }

    /// Takes the lock only if there is something to write, since most edits change nothing here.
    pub fn update_evidence_log(&self, task: &Task, update: impl Fn(&mut EvidenceLog)) -> Result<()> {
        let updated = || {
            let mut evidence_log = self.evidence_log(task);
            let before = evidence_log.clone();
            update(&mut evidence_log);
            (evidence_log != before).then_some(evidence_log)
        };
        if updated().is_none() {
            return Ok(());
        }
        let _lock = self.lock()?;
        let Some(evidence_log) = updated() else { return Ok(()) };
        self.claim_records(task)?;
        self.write_state(&file_of(EVIDENCE, &task.id), &evidence_log)
    }
}
