//! Finding the commit that a side of the driver's merge comes from. Git hands the driver only the file.

use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::git::objects::object_name;
use crate::store::git::worktrees::Repository;

impl Store {
    /// `other` as the commit has it whose `file` is exactly `content`. Nothing if no such commit is at hand.
    pub fn file_beside(&self, file: &str, content: &[u8], other: &str) -> Option<Vec<u8>> {
        for commit in self.commits_in_play() {
            let names = [file, other].map(|name| object_name(&commit, name));
            let [candidate, beside] = self.objects(&names, |content| content)?.try_into().ok()?;
            // An emptied list is like every other, and like a missing one.
            if candidate == content && !beside.is_empty() {
                return Some(beside);
            }
        }
        None
    }

    /// The likeliest first.
    fn commits_in_play(&self) -> Vec<String> {
        let mut commits = vec!["HEAD".to_owned()];
        // `git merge` names each commit that it merges in a variable of this form.
        for (name, _) in std::env::vars_os() {
            commits.extend(name.to_string_lossy().strip_prefix("GITHEAD_").map(str::to_owned));
        }
        // A rebase lists a step as done just before it takes it.
        if let Some(repository) = Repository::around(&self.root) {
            let done = disk::read(&repository.own.join("rebase-merge/done")).ok().flatten().unwrap_or_default();
            commits.extend(decode(&done).lines().last().and_then(|step| step.split(' ').nth(1)).map(str::to_owned));
        }
        let tips = self.git(&["for-each-ref", "--format=%(objectname)", "refs/stash", "refs/heads"]);
        commits.extend(tips.unwrap_or_default().lines().map(str::to_owned));
        commits
    }
}
