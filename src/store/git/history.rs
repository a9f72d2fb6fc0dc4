//! The project's code as commits have it. Paths are from the project's root.

use crate::model::text::decode;
use crate::model::time::Time;
use crate::store::git::checkout::Git;
use crate::store::git::objects::digests;

/// How many of a file's versions are looked through, and how many are read at once.
const MAX_VERSIONS: &str = "--max-count=300";
const VERSIONS_AT_ONCE: usize = 20;
const MAX_OTHER_TIPS: &str = "--count=20";
const DAY_SECONDS: i64 = 86_400;

pub struct TreeFile {
    pub path: String,
    pub blob: String,
}

/// A file as one commit has it.
pub struct OldFile {
    pub commit: String,
    pub text: String,
}

/// The commits that led to the checked-out one, by the time at which their authors made them.
#[derive(Default)]
pub struct Timeline {
    commits: Vec<(i64, String)>,
    latest: Option<String>,
}

impl Timeline {
    /// The checked-out one.
    pub fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    pub fn has(&self, commit: &str) -> bool {
        self.commits.iter().any(|(_, known)| known == commit)
    }

    fn count_until(&self, seconds: i64) -> usize {
        self.commits.partition_point(|(made, _)| *made <= seconds)
    }

    pub fn last_before(&self, time: Time) -> Option<&str> {
        Some(&self.commits[self.count_until(time.timestamp()).checked_sub(1)?].1)
    }

    pub fn first_after(&self, time: Time) -> Option<&str> {
        Some(&self.commits.get(self.count_until(time.timestamp()))?.1)
    }

    /// The last of those that were made within so many days after `time`.
    pub fn last_within(&self, time: Time, days: i64) -> Option<&str> {
        let span = self.count_until(time.timestamp())..self.count_until(time.timestamp() + days * DAY_SECONDS);
        Some(&self.commits[span].last()?.1)
    }
}

#[derive(Clone, Copy)]
pub struct History<'a> {
    git: Git<'a>,
}

impl<'a> History<'a> {
    pub fn of(git: Git<'a>) -> Self {
        Self { git }
    }

    pub fn timeline(self) -> Timeline {
        let mut commits = Vec::new();
        for [made, hash] in self.git.log(["%at", "%H"], &["--reverse", "--topo-order", "HEAD", "--"]) {
            if let Ok(made) = made.parse::<i64>() {
                commits.push((made, hash));
            }
        }
        let latest = commits.last().map(|(_, hash)| hash.clone());
        commits.sort_by_key(|(made, _)| *made);
        Timeline { commits, latest }
    }

    /// The latest commits of other branches and of the stash, newest first, unless this branch has them.
    pub fn other_tips(self) -> Vec<String> {
        let options = ["for-each-ref", "--no-merged=HEAD", "--sort=-committerdate", "--format=%(objectname)"];
        let listed =
            self.git.output(&[&options[..], &[MAX_OTHER_TIPS, "refs/heads", "refs/remotes", "refs/stash"]].concat());
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    pub fn files(self, commit: &str) -> Vec<TreeFile> {
        let mut files = Vec::new();
        for line in self.git.output(&["ls-tree", "-r", "-z", commit]).unwrap_or_default().split('\0') {
            if let Some((details, path)) = line.split_once('\t')
                && let Some((_, blob)) = details.split_once(" blob ")
            {
                files.push(TreeFile { path: path.to_owned(), blob: blob.to_owned() });
            }
        }
        files
    }

    /// What `digest` makes of each blob, which is empty where git lacks it.
    pub fn digest_blobs<T>(self, blobs: &[String], digest: impl Fn(Vec<u8>) -> T) -> Vec<T> {
        if blobs.is_empty() { Vec::new() } else { digests(self.git, blobs, digest).unwrap_or_default() }
    }

    /// Nothing where the commit has no such file.
    pub fn read(self, commit: &str, path: &str) -> Option<String> {
        self.git.output(&["cat-file", "blob", &format!("{commit}:./{path}")]).map(|text| decode(text.as_bytes()))
    }

    /// The first of these commits whose version of the file is wanted.
    pub fn first_version(self, commits: &[String], path: &str, is_wanted: impl Fn(&str) -> bool) -> Option<OldFile> {
        for commits in commits.chunks(VERSIONS_AT_ONCE) {
            let names: Vec<String> =
                commits.iter().map(|commit| format!("{commit}:./{}", path.replace('\n', "?"))).collect();
            let texts = self.digest_blobs(&names, |content| Some(decode(&content)).filter(|text| is_wanted(text)));
            for (commit, text) in commits.iter().zip(texts) {
                if let Some(text) = text {
                    return Some(OldFile { commit: commit.clone(), text });
                }
            }
        }
        None
    }

    /// Those on this branch that changed a file, newest first.
    pub fn commits_to(self, path: &str) -> Vec<String> {
        let listed = self.git.log(["%H"], &[MAX_VERSIONS, "--no-follow", "HEAD", "--", &literal(path)]);
        listed.into_iter().map(|[hash]| hash).collect()
    }

    /// The last commit after `since` that put this text into the file or took it out.
    pub fn last_to_touch(self, text: &str, path: &str, since: &str) -> Option<String> {
        self.last_with(&format!("-S{text}"), path, since)
    }

    pub fn last_to_delete(self, path: &str, since: &str) -> Option<String> {
        self.last_with("--diff-filter=D", path, since)
    }

    /// Its short hash and its subject.
    fn last_with(self, filter: &str, path: &str, since: &str) -> Option<String> {
        let options = ["--max-count=1", "--no-follow", "--no-renames", "--no-textconv", "--no-patch", filter];
        let rest = [&format!("{since}..HEAD"), "--", &literal(path)];
        let [hash, subject] = self.git.log(["%h", "%s"], &[&options[..], &rest].concat()).pop()?;
        Some(format!("{hash} {subject}"))
    }
}

/// A name such as `[id].tsx` would be taken for a pattern.
fn literal(path: &str) -> String {
    format!(":(literal){path}")
}
