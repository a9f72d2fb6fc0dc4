//! The merge, rebase, cherry-pick or stash at which git has stopped, and its two sides.

use std::path::Path;

use crate::merge::three::{Side, Three};
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::fs::stamp::cache_key;
use crate::store::git::checkout::Git;
use crate::store::git::objects::object_name;
use crate::store::names::FOLDER;

/// The files of `.meridian/` that git could not merge.
pub struct Unmerged {
    pub files: Vec<String>,
    /// Tells this stop from every other, also from an earlier try at the same merge.
    pub key: u64,
    sample: Option<TheirFile>,
}

/// One file, and the hash that their side has for it.
struct TheirFile {
    file: String,
    hash: String,
}

impl Unmerged {
    pub fn find(git: Git<'_>) -> Option<Self> {
        let git_folder = git.repository()?.git_folder;
        let listed = git.output(&["ls-files", "--unmerged", "-z", "--", FOLDER])?;
        let mut files = Vec::new();
        let mut sample = None;
        for line in listed.split_terminator('\0') {
            let (details, path) = line.split_once('\t')?;
            let file = path.strip_prefix(FOLDER)?.strip_prefix('/')?.to_owned();
            if let [_mode, hash, "3"] = details.split(' ').collect::<Vec<_>>()[..] {
                sample.get_or_insert(TheirFile { file: file.clone(), hash: hash.to_owned() });
            }
            files.push(file);
        }
        files.dedup();
        if files.is_empty() {
            return None;
        }
        // Git writes these afresh for each try.
        let written = [disk::modified(&git_folder.join("AUTO_MERGE")), disk::modified(&git_folder.join("MERGE_MSG"))];
        Some(Self { files, key: cache_key((listed, written)), sample })
    }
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

impl StoppedMerge {
    /// Nothing for a command whose sides git does not name, such as `git am` or `git checkout --merge`.
    pub fn find(git: Git<'_>, unmerged: &Unmerged) -> Option<Self> {
        let git_folder = git.repository()?.git_folder;
        let head = git.revision("HEAD")?;
        let applies_patches = git_folder.join("rebase-apply").is_dir();
        let mut merge = if let Some(theirs) = git.revision("MERGE_HEAD") {
            Self { command: Some("merge"), ..Self::merging(git, head, theirs) }
        } else if let Some(commit) = git.revision("CHERRY_PICK_HEAD") {
            Self { command: Some("cherry-pick"), local: Side::Ours, ..Self::replaying(git, head, commit) }
        } else if applies_patches || git_folder.join("rebase-merge").is_dir() {
            let tip = disk::read(&git_folder.join("rebase-merge/orig-head")).ok()?;
            let rebased_tip = tip.map(|hash| decode(&hash).trim().to_owned());
            Self { command: Some("rebase"), rebased_tip, ..Self::replaying(git, head, git.revision("REBASE_HEAD")?) }
        } else {
            Self::squash_or_stash(git, &git_folder, head, unmerged.sample.as_ref()?)?
        };
        // Applying patches does not renew this, so an older one may be lying there.
        if !applies_patches {
            merge.as_left = git.revision("AUTO_MERGE");
        }
        Some(merge)
    }

    /// These leave no name for their side, so they are known by what they put in the index.
    fn squash_or_stash(git: Git<'_>, git_folder: &Path, head: String, sample: &TheirFile) -> Option<Self> {
        let brought_it = |commit: &str| git.revision(&object_name(commit, &sample.file)).as_ref() == Some(&sample.hash);
        let message = decode(&disk::read(&git_folder.join("SQUASH_MSG")).ok()?.unwrap_or_default());
        let squashed = message.lines().find_map(|line| line.strip_prefix("commit ")?.split(' ').next());
        if let Some(commit) = squashed
            && brought_it(commit)
        {
            return Some(Self::merging(git, head, commit.to_owned()));
        }
        let stash = git.revision("refs/stash").filter(|stash| brought_it(stash))?;
        Some(Self { untracked: git.revision("refs/stash^3"), ..Self::replaying(git, head, stash) })
    }

    fn merging(git: Git<'_>, ours: String, theirs: String) -> Self {
        let base = git.line(&["merge-base", &ours, &theirs]);
        let is_pull = is_published(git, &theirs) && !is_published(git, &ours);
        Self {
            commits: Three { base, ours: Some(ours), theirs: Some(theirs) },
            as_left: None,
            untracked: None,
            rebased_tip: None,
            local: Side::Ours,
            later: if is_pull { Side::Ours } else { Side::Theirs },
            command: None,
        }
    }

    fn replaying(git: Git<'_>, head: String, commit: String) -> Self {
        Self {
            commits: Three { base: git.revision(&format!("{commit}^")), ours: Some(head), theirs: Some(commit) },
            as_left: None,
            untracked: None,
            rebased_tip: None,
            local: Side::Theirs,
            later: Side::Theirs,
            command: None,
        }
    }
}

/// Whether a remote's branch holds the commit, or the last fetch brought it.
fn is_published(git: Git<'_>, commit: &str) -> bool {
    let branches = git.output(&["for-each-ref", "--count=1", "--contains", commit, "refs/remotes"]);
    branches.is_some_and(|names| !names.is_empty()) || git.revision("FETCH_HEAD").as_deref() == Some(commit)
}
