//! The merge, rebase, cherry-pick or stash at which git has stopped, and its two sides.

use crate::merge::{Side, Three};
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::git::objects::object_name;
use crate::store::git::worktrees::Repository;
use crate::store::local::cache::key_of;
use crate::store::{FOLDER, Store};

/// The files of `.meridian/` that git could not merge.
pub struct Unmerged {
    pub files: Vec<String>,
    /// Tells this stop from every other, also from an earlier try at the same merge.
    pub key: u64,
    /// One file and the hash that their side has for it.
    sample: Option<(String, String)>,
}

pub struct StoppedMerge {
    /// The hashes of commits. Unrelated histories have no base.
    pub commits: Three<Option<String>>,
    /// The tree that git wrote into the worktree, conflict markers and all.
    pub as_left: Option<String>,
    /// What a stash holds of their side beside its own tree.
    pub untracked: Option<String>,
    /// The last commit of the branch that is being rebased.
    pub rebased_tip: Option<String>,
    /// The side that this checkout was working on.
    pub local: Side,
    /// The side that joins the other, whose ids are the less likely to be in use elsewhere.
    pub later: Side,
    /// The git command that takes `--continue`.
    pub command: Option<&'static str>,
}

impl Store {
    pub fn unmerged(&self) -> Option<Unmerged> {
        let repository = Repository::around(&self.root)?;
        let listed = self.git(&["ls-files", "--unmerged", "-z", "--", FOLDER])?;
        let (mut files, mut sample) = (Vec::new(), None);
        for line in listed.split_terminator('\0') {
            let (details, path) = line.split_once('\t')?;
            let file = path.strip_prefix(FOLDER)?.strip_prefix('/')?.to_owned();
            if let [_, hash, "3"] = details.split(' ').collect::<Vec<_>>()[..] {
                sample.get_or_insert((file.clone(), hash.to_owned()));
            }
            files.push(file);
        }
        files.dedup();
        if files.is_empty() {
            return None;
        }
        // Git writes these afresh for each try.
        let written =
            ["AUTO_MERGE", "MERGE_MSG"].map(|name| repository.own.join(name).metadata().ok()?.modified().ok());
        Some(Unmerged { files, key: key_of((listed, written)), sample })
    }

    /// Nothing for a command whose sides git does not name, such as `git am` or `git checkout --merge`.
    pub fn stopped_merge(&self, unmerged: &Unmerged) -> Option<StoppedMerge> {
        let git_folder = Repository::around(&self.root)?.own;
        let head = self.revision("HEAD")?;
        let applies_patches = git_folder.join("rebase-apply").is_dir();
        let mut merge = if let Some(theirs) = self.revision("MERGE_HEAD") {
            StoppedMerge { command: Some("merge"), ..self.merging(head, theirs) }
        } else if let Some(commit) = self.revision("CHERRY_PICK_HEAD") {
            StoppedMerge { command: Some("cherry-pick"), local: Side::Ours, ..self.replaying(head, commit) }
        } else if applies_patches || git_folder.join("rebase-merge").is_dir() {
            let tip = disk::read(&git_folder.join("rebase-merge/orig-head")).ok()?;
            let rebased_tip = tip.map(|hash| decode(&hash).trim().to_owned());
            StoppedMerge { command: Some("rebase"), rebased_tip, ..self.replaying(head, self.revision("REBASE_HEAD")?) }
        } else {
            // A squash and a stash leave no such name, so they are known by what they put in the index.
            let (file, hash) = unmerged.sample.as_ref()?;
            let brought_it = |commit: &str| self.revision(&object_name(commit, file)).as_ref() == Some(hash);
            let message = decode(&disk::read(&git_folder.join("SQUASH_MSG")).ok()?.unwrap_or_default());
            let squashed = message.lines().find_map(|line| line.strip_prefix("commit ")?.split(' ').next());
            match squashed {
                Some(commit) if brought_it(commit) => self.merging(head, commit.to_owned()),
                _ => {
                    let stash = self.revision("refs/stash").filter(|stash| brought_it(stash))?;
                    StoppedMerge { untracked: self.revision("refs/stash^3"), ..self.replaying(head, stash) }
                }
            }
        };
        // Applying patches does not renew this, so an older one may be lying there.
        if !applies_patches {
            merge.as_left = self.revision("AUTO_MERGE");
        }
        Some(merge)
    }

    fn merging(&self, ours: String, theirs: String) -> StoppedMerge {
        let base = self.git(&["merge-base", &ours, &theirs]).map(|hash| hash.trim().to_owned());
        let is_pull = self.is_published(&theirs) && !self.is_published(&ours);
        StoppedMerge {
            commits: Three { base, ours: Some(ours), theirs: Some(theirs) },
            as_left: None,
            untracked: None,
            rebased_tip: None,
            local: Side::Ours,
            later: if is_pull { Side::Ours } else { Side::Theirs },
            command: None,
        }
    }

    fn replaying(&self, head: String, commit: String) -> StoppedMerge {
        StoppedMerge {
            commits: Three { base: self.revision(&format!("{commit}^")), ours: Some(head), theirs: Some(commit) },
            as_left: None,
            untracked: None,
            rebased_tip: None,
            local: Side::Theirs,
            later: Side::Theirs,
            command: None,
        }
    }

    /// Whether a remote's branch holds the commit, or the last fetch brought it.
    fn is_published(&self, commit: &str) -> bool {
        let branches = self.git(&["for-each-ref", "--count=1", "--contains", commit, "refs/remotes"]);
        branches.is_some_and(|names| !names.is_empty()) || self.revision("FETCH_HEAD").as_deref() == Some(commit)
    }
}
