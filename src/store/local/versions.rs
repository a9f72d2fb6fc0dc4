//! The latest versions of the files that change while a host's undo can still be redone.
//!
//! A redo writes the files as they were at the undo, and the host keeps nothing of what it writes over. It reports its
//! writes afterwards, by when others may have edited them. So the right text is found by replaying everyone else's edits.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::store::format::blob::Blob;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::{Lock, Store};

/// A host reports its writes at once, so an older version is not one of them.
const HOST_DELAY: Duration = Duration::from_secs(60);
/// Between git removing a file and writing it anew.
const REWRITE: Duration = Duration::from_millis(250);
pub const MAX_VERSIONS: usize = 12;

/// Nothing where the file is absent.
pub type Content = Option<Blob>;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Writer {
    Meridian,
    /// An editor, git or an agent, unless the host has yet to report it.
    Outside(SystemTime),
    Host,
    /// Meridian, setting the host's write right. That is no edit of anybody's.
    PutBack,
}

impl Writer {
    fn may_be_the_host(self) -> bool {
        matches!(self, Self::Outside(at) if at.elapsed().unwrap_or_default() < HOST_DELAY)
    }

    fn is_edit(self) -> bool {
        matches!(self, Self::Meridian | Self::Outside(_))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Version {
    pub content: Content,
    by: Writer,
}

impl Version {
    /// Whether somebody meant it, unlike the host's write and its correction.
    pub fn is_edit(&self) -> bool {
        self.by.is_edit()
    }
}

/// Of one file.
#[derive(Serialize, Deserialize)]
pub struct Versions {
    file: String,
    /// Oldest first.
    versions: Vec<Version>,
}

fn record_of(file: &str) -> String {
    StateFile::Versions.entry(&format!("{}.json", URL_SAFE_NO_PAD.encode(Sha256::digest(file))))
}

/// For [`Versions::add_found`]. A file that is gone counts as written just now.
pub fn written_at(store: &Store, file: &str) -> SystemTime {
    disk::modified(&store.path(file)).unwrap_or_else(SystemTime::now)
}

impl Versions {
    pub fn empty(file: &str) -> Self {
        Self { file: file.to_owned(), versions: Vec::new() }
    }

    /// For a file whose last known version is the host's.
    pub fn from_host(file: &str, content: Content) -> Self {
        Self { file: file.to_owned(), versions: vec![Version { content, by: Writer::Host }] }
    }

    pub fn read(store: &Store, file: &str) -> Self {
        store.read_state(record_of(file)).unwrap_or_else(|| Self::empty(file))
    }

    /// The files that have any.
    pub fn files(store: &Store) -> Vec<String> {
        #[derive(Deserialize)]
        struct Name {
            file: String,
        }
        let mut files = Vec::new();
        for record in store.files_in(StateFile::Versions) {
            if let Some(Name { file }) = store.read_state(record) {
                files.push(file);
            }
        }
        files
    }

    pub fn save(&self, store: &Store, _lock: &Lock) -> Result<()> {
        store.write_state(record_of(&self.file), self)
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn oldest_first(&self) -> &[Version] {
        &self.versions
    }

    /// What was found in the file. Says whether that is news.
    pub fn add_found(&mut self, content: Content, written_at: SystemTime) -> bool {
        if self.versions.last().is_some_and(|last| last.content == content) {
            return false;
        }
        self.push(content, Writer::Outside(written_at));
        true
    }

    pub fn add_written(&mut self, content: Content) {
        self.versions.pop_if(|last| last.by == Writer::Meridian);
        if self.is_settled() {
            self.versions.clear();
        }
        self.push(content, Writer::Meridian);
    }

    pub fn add_put_back(&mut self, content: Content) {
        if self.is_settled() {
            self.versions = vec![Version { content, by: Writer::Meridian }];
            return;
        }
        while self.versions.pop_if(|last| last.by == Writer::Host).is_some() {}
        self.push(content, Writer::PutBack);
    }

    /// Whether none of them can still turn out to be the host's.
    fn is_settled(&self) -> bool {
        !self.versions.iter().any(|version| version.by.may_be_the_host())
    }

    fn push(&mut self, content: Content, by: Writer) {
        self.versions.push(Version { content, by });
        if self.versions.len() > MAX_VERSIONS
            && let Some(start) = self.next_right_version()
        {
            self.versions.drain(..start);
            self.versions[0].by = Writer::Meridian;
        }
    }

    /// A replay has to start from a text that is right: an edit with no write of the host's before it, or one that was put back.
    fn next_right_version(&self) -> Option<usize> {
        let mut follows_host = false;
        for (place, version) in self.versions.iter().enumerate() {
            let is_right = version.by == Writer::PutBack || (version.is_edit() && !follows_host);
            if place > 0 && is_right {
                return Some(place);
            }
            follows_host |= version.by == Writer::Host;
        }
        None
    }

    /// Marks the recent versions that have one of these contents as the host's. Says whether there were any.
    pub fn recognise_host(&mut self, hosts_contents: &[Content]) -> bool {
        let mut is_found = false;
        // When the host wrote the version after this one.
        let mut next_at: Option<SystemTime> = None;
        for version in self.versions.iter_mut().rev() {
            let Writer::Outside(at) = version.by else {
                next_at = None;
                continue;
            };
            let is_just_before = next_at.is_some_and(|next| next.duration_since(at).unwrap_or_default() < REWRITE);
            let is_half_written = is_just_before && version.content.as_deref().is_none_or(<[u8]>::is_empty);
            let is_hosts =
                version.by.may_be_the_host() && (is_half_written || hosts_contents.contains(&version.content));
            if is_hosts {
                version.by = Writer::Host;
                is_found = true;
                next_at = Some(at);
            } else {
                next_at = None;
            }
        }
        is_found
    }
}
