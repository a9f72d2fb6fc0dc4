//! What lies between a person and the agents on this machine: unread changes, sent tasks, comments and evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Store, disk,
    live::LIVE,
    proposals::{FINDINGS, SETTLED, SUGGESTIONS},
    sessions::SESSIONS,
    state::file_stem,
    usage::USAGE,
};
use crate::{
    error::Result,
    model::{evidence::Trace, plan::Comment, presence::SentTask, text::decode, time::Time},
};

pub const LATER: &str = ".state/later.json";
pub const SENT: &str = ".state/sent.json";
pub const UNREAD: &str = ".state/unread.json";
const COMMENTS: &str = ".state/comments";
const TRACES: &str = ".state/evidence";
const RENUMBERED: &str = ".state/renumbered.json";
const LAST_LOOK: &str = ".state/last-look";
/// The parts of `.state/` that the dashboard shows.
pub const SHOWN: [&str; 10] = [SUGGESTIONS, FINDINGS, SETTLED, LATER, SENT, UNREAD, COMMENTS, TRACES, LIVE, SESSIONS];
const KEPT_SUMMARIES: usize = 3;

/// What agents did to one task or memory since a person looked at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unseen {
    pub at: Time,
    /// The latest few, oldest first.
    pub summaries: Vec<String>,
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
    pub fn comments(&self, task: &str) -> Vec<Comment> {
        self.read_state(&comments_file(task)).unwrap_or_default()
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
            for [from, to] in [COMMENTS, TRACES].map(|folder| [old, new].map(|id| file_of(folder, id))) {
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

    pub fn trace(&self, task: &str) -> Trace {
        self.read_state(&file_of(TRACES, task)).unwrap_or_default()
    }

    /// Takes the lock only if there is something to write, since most edits change nothing here.
    pub fn update_trace(&self, task: &str, update: impl Fn(&mut Trace)) -> Result<()> {
        let updated = || {
            let mut trace = self.trace(task);
            let before = trace.clone();
            update(&mut trace);
            (trace != before).then_some(trace)
        };
        if updated().is_none() {
            return Ok(());
        }
        let _lock = self.lock()?;
        updated().map_or(Ok(()), |trace| self.write_state(&file_of(TRACES, task), &trace))
    }
}
