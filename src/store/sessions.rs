//! What the plugin keeps between hooks. It can all be made again, so none of it waits for the disk.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{BACKLOG, MEMORY, Store, disk, transaction::random_id};
use crate::{
    error::Result,
    model::{id, plan::fingerprint, text},
};

pub const SESSIONS: &str = ".state/sessions";
pub const REVIEW_FLAG: &str = ".needs-context-review";
const OUTSIDE_CHANGES: &str = ".state/outside-changes.json";
pub const PERSONS_CHANGE: &str = ".state/persons-change";
const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 86_400);

#[derive(Default, Serialize, Deserialize)]
struct OutsideChanges {
    /// Of the backlog and the memories, when they were last looked at.
    stamp: u64,
    count: u64,
}

fn session_file(session: &str, part: &str) -> String {
    let name = if id::is_file_name(session) { session.to_owned() } else { fingerprint(session.as_bytes()) };
    format!("{SESSIONS}/{name}.{part}.json")
}

impl Store {
    pub(super) fn read_state<T: DeserializeOwned>(&self, file: &str) -> Option<T> {
        serde_json::from_slice(&self.read(file).ok()??).ok()
    }

    pub(super) fn write_state(&self, file: &str, value: &impl Serialize) -> Result<()> {
        self.create_state()?;
        disk::replace_quickly(&self.target(file)?, &serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn read_session<T: DeserializeOwned>(&self, session: &str, part: &str) -> Option<T> {
        self.read_state(&session_file(session, part))
    }

    pub fn write_session(&self, session: &str, part: &str, value: &impl Serialize) -> Result<()> {
        self.write_state(&session_file(session, part), value)
    }

    /// That part of each session, where it was written since `time`.
    pub fn sessions_since<T: DeserializeOwned>(&self, part: &str, time: SystemTime) -> Vec<T> {
        let ending = format!(".{part}.json");
        let files = disk::list(&self.path(SESSIONS)).into_iter().filter(|(name, _)| name.ends_with(&ending));
        let is_recent =
            |file: &String| fs::metadata(self.path(file)).and_then(|own| own.modified()).is_ok_and(|own| own >= time);
        files
            .map(|(name, _)| format!("{SESSIONS}/{name}"))
            .filter(is_recent)
            .filter_map(|file| self.read_state(&file))
            .collect()
    }

    pub fn forget_session(&self, session: &str, part: &str) -> Result<()> {
        disk::remove(&self.target(&session_file(session, part))?)
    }

    pub fn expire_sessions(&self) -> Result<()> {
        for (name, _) in disk::list(&self.path(SESSIONS)) {
            let path = self.target(&format!("{SESSIONS}/{name}"))?;
            let age =
                fs::metadata(&path).and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > SESSION_LIFETIME) {
                disk::remove(&path)?;
            }
        }
        let waiting = self.sessions_awaiting_review();
        waiting
            .iter()
            .filter(|session| !self.exists(&session_file(session, "state")))
            .try_for_each(|gone| self.flag_review(gone, false))
    }

    /// Takes note of the backlog and the memories as they are, and says whether they changed.
    ///
    /// An agent's work is noted right after it. Any other change was made by hand or by git, which counts as a person's.
    pub fn notice_changes(&self, by_agent: bool) -> Result<bool> {
        let seen: OutsideChanges = self.read_state(OUTSIDE_CHANGES).unwrap_or_default();
        let stamp = self.stamp(&[BACKLOG, MEMORY]);
        if stamp == seen.stamp || !self.exists(SESSIONS) {
            return Ok(false);
        }
        self.write_state(OUTSIDE_CHANGES, &OutsideChanges { stamp, count: seen.count + u64::from(!by_agent) })
            .map(|()| true)
    }

    pub fn has_unnoticed_changes(&self) -> bool {
        self.read_state::<OutsideChanges>(OUTSIDE_CHANGES)
            .is_none_or(|seen| seen.stamp != self.stamp(&[BACKLOG, MEMORY]))
    }

    pub fn notice_persons_change(&self) -> Result<()> {
        if self.exists(SESSIONS) { self.write_state(PERSONS_CHANGE, &random_id()) } else { Ok(()) }
    }

    /// Differs after every change that a person makes, and after none of an agent's.
    pub fn persons_changes(&self) -> String {
        let outside: OutsideChanges = self.read_state(OUTSIDE_CHANGES).unwrap_or_default();
        format!("{}-{}", outside.count, self.read_state::<String>(PERSONS_CHANGE).unwrap_or_default())
    }

    /// The flag file lists them, so that one session passing the gate does not open it for another.
    pub fn sessions_awaiting_review(&self) -> Vec<String> {
        let flag = text::decode(&self.read_or_empty(REVIEW_FLAG).unwrap_or_default());
        flag.lines()
            .filter_map(|line| line.strip_prefix("waiting: "))
            .map(|session| session.trim().to_owned())
            .collect()
    }

    pub fn flag_review(&self, session: &str, is_waiting: bool) -> Result<()> {
        let _lock = self.lock()?;
        let mut sessions = self.sessions_awaiting_review();
        sessions.retain(|other| other != session);
        sessions.extend(is_waiting.then(|| session.to_owned()));
        let path = self.target(REVIEW_FLAG)?;
        if sessions.is_empty() {
            return disk::remove(&path);
        }
        let lines: String = sessions.iter().map(|session| format!("waiting: {session}\n")).collect();
        disk::replace_quickly(
            &path,
            format!("Delete this file to let the agent edit without reading first.\n{lines}").as_bytes(),
        )
    }
}
