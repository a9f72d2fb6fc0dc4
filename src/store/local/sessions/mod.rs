//! What the plugin keeps between hooks. It can all be made again, so none of it waits for the disk.

mod steps;

use std::fs;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::model::text;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::local::file_stem;
use crate::store::local::journal::JOURNAL;

pub const SESSIONS: &str = ".state/sessions";
pub const REVIEW_FLAG: &str = ".needs-context-review";
const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 86_400);

fn session_file(session: &str, part: &str) -> String {
    format!("{SESSIONS}/{}.{part}.json", file_stem(session))
}

impl Store {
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

    /// A place in the journal, for [`Self::has_person_settled`].
    pub fn journal_length(&self) -> u64 {
        self.source(JOURNAL).and_then(|path| disk::size(&path)).ok().flatten().unwrap_or(0)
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
