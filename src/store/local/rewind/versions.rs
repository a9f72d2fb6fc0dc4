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
use crate::merge::{Format, Policy, Side, Three};
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::transaction::change::Blob;

pub const VERSIONS: &str = ".state/rewind/files";
/// A host reports its writes at once, so an older version is not one of them.
const HOST_DELAY: Duration = Duration::from_secs(60);
/// Between git removing a file and writing it anew.
const REWRITE: Duration = Duration::from_millis(250);
const MAX_VERSIONS: usize = 12;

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
struct Version {
    content: Content,
    by: Writer,
}

/// Of one file. Whoever reads them to save them again holds the lock.
#[derive(Serialize, Deserialize)]
pub struct Versions {
    file: String,
    /// Oldest first.
    versions: Vec<Version>,
}

fn record_of(file: &str) -> String {
    format!("{VERSIONS}/{}.json", URL_SAFE_NO_PAD.encode(Sha256::digest(file)))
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
        store.read_state(&record_of(file)).unwrap_or_else(|| Self::empty(file))
    }

    /// The files that have any.
    pub fn files(store: &Store) -> Vec<String> {
        #[derive(Deserialize)]
        struct Name {
            file: String,
        }
        let mut files = Vec::new();
        for (name, _) in disk::list(&store.path(VERSIONS)) {
            files.extend(store.read_state::<Name>(&format!("{VERSIONS}/{name}")).map(|name| name.file));
        }
        files
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.write_state(&record_of(&self.file), self)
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
        if self.versions.len() <= MAX_VERSIONS {
            return;
        }
        // A replay has to start from a text that is right: an edit of the one before it, or one that was put back.
        let follows_host = |place: usize| self.versions[place - 1].by == Writer::Host;
        let is_right = |place: &usize| match self.versions[*place].by {
            Writer::PutBack => true,
            writer => writer.is_edit() && !(1..=*place).any(follows_host),
        };
        if let Some(start) = (1..self.versions.len()).find(is_right) {
            self.versions.drain(..start);
            self.versions[0].by = Writer::Meridian;
        }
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
            next_at = is_hosts.then_some(at);
            if is_hosts {
                version.by = Writer::Host;
                is_found = true;
            }
        }
        is_found
    }

    /// What the file would hold if the host had never written it. `Side::Ours` prefers the earlier of two edits.
    pub fn replay(&self, before_undo: &Content, prefer: Side) -> Content {
        let mut right = before_undo.clone();
        let mut on_disk = before_undo;
        for version in &self.versions {
            if version.by.is_edit() {
                right = merge(&self.file, Three { base: on_disk, ours: &right, theirs: &version.content }, prefer);
            }
            on_disk = &version.content;
        }
        right
    }
}

/// A file that one side removed and the other changed stays.
fn merge(file: &str, sides: Three<&Content>, prefer: Side) -> Content {
    if let Some(agreed) = sides.agreed() {
        return agreed.clone();
    }
    if sides.ours.is_none() || sides.theirs.is_none() {
        return sides.ours.clone().or_else(|| sides.theirs.clone());
    }
    let texts = sides.map(|content| content.as_deref().unwrap_or_default());
    Some(Format::of(file).merge(texts, Policy::preferring(prefer)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A memory file with these ids.
    fn memories(ids: &str) -> Content {
        let line = |id: &str| format!("{{\"id\":\"{id}\",\"summary\":\"About {id}\"}}\n");
        Some(ids.split(' ').map(line).collect::<String>().into_bytes().into())
    }

    fn found(versions: &mut Versions, ids: &str) {
        versions.add_found(memories(ids), SystemTime::now());
    }

    #[test]
    fn a_change_made_on_the_hosts_text_joins_those_that_it_wrote_over() {
        let mut versions = Versions::empty("memory.jsonl");
        versions.add_written(memories("a b c"));
        found(&mut versions, "a");
        versions.add_written(memories("a d"));
        assert!(versions.recognise_host(&[memories("a")]));
        assert_eq!(versions.replay(&memories("a b"), Side::Ours), memories("a b c d"));
    }

    #[test]
    fn a_write_that_is_reported_late_is_not_taken_for_an_edit() {
        let before_undo = memories("a b c");
        let mut versions = Versions::from_host("memory.jsonl", memories("a b"));
        found(&mut versions, "a");
        versions.add_put_back(versions.replay(&before_undo, Side::Ours));
        versions.add_written(memories("a"));

        assert!(versions.recognise_host(&[memories("a")]));
        assert_eq!(versions.replay(&before_undo, Side::Ours), memories("a b"));
    }

    #[test]
    fn a_file_that_a_person_removed_stays_away_but_not_one_that_git_was_rewriting() {
        let replayed = |removed_before: Duration| {
            let mut versions = Versions::empty("memory.jsonl");
            versions.add_written(memories("a b"));
            let now = SystemTime::now();
            versions.add_found(None, now - removed_before);
            versions.add_found(memories("a"), now);
            assert!(versions.recognise_host(&[memories("a")]));
            versions.replay(&memories("a"), Side::Ours)
        };
        assert_eq!(replayed(Duration::from_secs(2)), None);
        assert_eq!(replayed(Duration::ZERO), memories("a b"));
    }

    #[test]
    fn many_saves_push_out_nothing_that_the_replay_needs() {
        let mut versions = Versions::empty("memory.jsonl");
        let mut ids = "a".to_owned();
        for number in 0..3 * MAX_VERSIONS {
            ids += &format!(" m{number}");
            found(&mut versions, &ids);
            found(&mut versions, "a");
            assert!(versions.recognise_host(&[memories("a")]));
            let right = versions.replay(&memories("a"), Side::Ours);
            assert_eq!(right, memories(&ids));
            versions.add_put_back(right);
            assert!(versions.versions.len() <= MAX_VERSIONS);
        }
    }
}
