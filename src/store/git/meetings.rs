//! The moments at which two lines of work met: a merge or rebase that is under way, or a recent one.

use super::{objects::object_name, worktrees::Repository};
use crate::store::{
    FOLDER, LISTS, Store, disk,
    merge::{Side, Three},
};

/// How far back to look, in the reflog and in the history of the lists.
const MAX_COMMITS: &str = "--max-count=200";
const MAX_FINISHED: usize = 5;

#[derive(Clone, Debug)]
pub struct Meeting {
    /// The hashes of commits. Unrelated histories have no base.
    pub sides: Three<Option<String>>,
    /// What git made of them, where that is known apart from what a person did afterwards.
    pub automatic: Option<String>,
    /// The side that this checkout was working on.
    pub local: Option<Side>,
    /// The git command that has yet to be continued.
    pub unfinished: Option<&'static str>,
}

impl Meeting {
    fn between(base: Option<String>, ours: &str, theirs: &str, local: Option<Side>) -> Self {
        let sides = Three { base, ours: Some(ours.to_owned()), theirs: Some(theirs.to_owned()) };
        Self { sides, automatic: None, local, unfinished: None }
    }

    /// The same while it is under way and once it is finished.
    pub fn key(&self) -> String {
        [&self.sides.ours, &self.sides.theirs].map(|side| side.as_deref().unwrap_or_default()).join(" ")
    }
}

/// How two entries came to share an id.
pub enum Origin {
    Merge(Meeting),
    /// The last commit with only one of them.
    After(String),
}

/// A line of the reflog: the commit that HEAD moved to, its parents, and why.
struct Step {
    commit: String,
    parents: Vec<String>,
    action: String,
    detail: String,
}

impl Step {
    fn is(&self, stage: &str) -> bool {
        self.action.ends_with(&format!(" ({stage})"))
    }
}

impl Store {
    fn reflog(&self, reference: &str) -> Vec<Step> {
        let step = |[commit, parents, subject]: [String; 3]| {
            let (action, detail) = subject.split_once(": ").unwrap_or((&subject, ""));
            let parents = parents.split_whitespace().map(str::to_owned).collect();
            Step { commit, parents, action: action.to_owned(), detail: detail.to_owned() }
        };
        self.log(["%H", "%P", "%gs"], &["--walk-reflogs", MAX_COMMITS, reference, "--"]).into_iter().map(step).collect()
    }

    fn merging(&self, ours: &str, theirs: &str, local: Option<Side>) -> Meeting {
        let base = self.git(&["merge-base", ours, theirs]).map(|hash| hash.trim().to_owned());
        Meeting::between(base, ours, theirs, local)
    }

    pub(in crate::store) fn unfinished_meeting(&self) -> Option<Meeting> {
        let folder = Repository::around(&self.root)?.own;
        let is_rebasing = ["rebase-merge", "rebase-apply"].iter().any(|name| folder.join(name).is_dir());
        let head = self.revision("HEAD")?;
        let picking =
            |commit: String, local| Meeting::between(self.revision(&format!("{commit}^")), &head, &commit, Some(local));
        let (command, meeting) = if let Some(theirs) = self.revision("MERGE_HEAD") {
            ("merge", self.merging(&head, &theirs, Some(Side::Ours)))
        } else if is_rebasing {
            let stopped = self.revision("REBASE_HEAD")?;
            (
                "rebase",
                self.run_of_picks(&self.reflog("HEAD"), &stopped, 1).unwrap_or_else(|| picking(stopped, Side::Theirs)),
            )
        } else if let Some(commit) = self.revision("CHERRY_PICK_HEAD") {
            ("cherry-pick", picking(commit, Side::Ours))
        } else {
            // A stash and a squash leave no such name, so they are known by what they put in the index.
            let unmerged = self.git(&["ls-files", "--unmerged", "-z", "--", FOLDER])?;
            let (blob, file) = unmerged.split('\0').find_map(|line| line.split_once(' ')?.1.split_once(" 3\t"))?;
            let brought_it = |commit: &String| self.revision(&format!("{commit}:./{file}")).as_deref() == Some(blob);
            let squashed = String::from_utf8(disk::read(&folder.join("SQUASH_MSG")).ok()?.unwrap_or_default()).ok()?;
            match squashed.lines().find_map(|line| line.strip_prefix("commit ")?.get(..40).map(str::to_owned)) {
                Some(commit) if brought_it(&commit) => ("squash", self.merging(&head, &commit, Some(Side::Ours))),
                _ => ("stash", picking(self.revision("refs/stash").filter(brought_it)?, Side::Theirs)),
            }
        };
        // Applying patches does not renew this, so an older one may be lying there.
        let automatic = self.revision("AUTO_MERGE").filter(|_| !folder.join("rebase-apply").is_dir());
        Some(Meeting { automatic, unfinished: Some(command), ..meeting })
    }

    /// The commits up to `tip` that git has picked by itself since a person last had a say, as one meeting.
    ///
    /// `pending` of them are not in `steps` yet. Nothing if commits were dropped or reordered.
    fn run_of_picks(&self, steps: &[Step], tip: &str, pending: usize) -> Option<Meeting> {
        let picks = steps.iter().take_while(|step| step.is("pick")).count();
        let last =
            |count: usize, commit: &str| self.log(["%at %s", "%P"], &[&format!("--max-count={count}"), commit, "--"]);
        let (originals, copies) = (last(picks + pending, tip), last(picks, &steps.first()?.commit));
        let is_copied = originals.iter().skip(pending).map(|[name, _]| name).eq(copies.iter().map(|[name, _]| name));
        let base = originals.last().map(|[_, parents]| parents.clone()).filter(|_| is_copied)?;
        let is_straight = originals.iter().all(|[_, parents]| !parents.is_empty() && !parents.contains(' '));
        is_straight.then_some(Meeting::between(Some(base), &steps.get(picks)?.commit, tip, Some(Side::Theirs)))
    }

    /// This worktree's latest merges and rebases, oldest first. `is_wanted` is asked by key, to spare git the others.
    pub(in crate::store) fn finished_meetings(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        with_whole_rebases: bool,
    ) -> Vec<Meeting> {
        let steps = Repository::around(&self.root).map(|_| self.reflog("HEAD")).unwrap_or_default();
        let is_merge =
            |step: &Step| step.parents.len() == 2 && (step.is("merge") || step.detail.starts_with("Merge made by"));
        let ends = steps.iter().enumerate().filter(|(_, step)| is_merge(step) || step.is("finish"));
        let mut meetings = Vec::new();
        for (position, step) in ends.take(MAX_FINISHED) {
            let (automatic, before) = (Some(step.commit.clone()), &steps[position + 1..]);
            let mut found = Vec::new();
            if !is_merge(step) {
                let Some(tip) = self.tip_before(step) else { continue };
                let onto = before.iter().find(|step| step.is("start")).filter(|_| with_whole_rebases);
                found.extend(onto.map(|onto| self.merging(&onto.commit, &tip, Some(Side::Theirs))));
                let ours = before
                    .iter()
                    .find(|step| !step.is("pick"))
                    .filter(|ours| is_wanted(&format!("{} {tip}", ours.commit)));
                found.extend(
                    ours.and_then(|_| self.run_of_picks(before, &tip, 0)).map(|run| Meeting { automatic, ..run }),
                );
            } else if is_wanted(&step.parents.join(" ")) {
                let meeting = self.merging(&step.parents[0], &step.parents[1], Some(Side::Ours));
                found.push(Meeting { automatic: automatic.filter(|_| !step.is("merge")), ..meeting });
            }
            if !found.is_empty() && self.git(&["merge-base", "--is-ancestor", &step.commit, "HEAD"]).is_some() {
                meetings.extend(found);
            }
        }
        meetings.reverse();
        meetings
    }

    /// Where a branch stood before the rebase that `finish` ended.
    fn tip_before(&self, finish: &Step) -> Option<String> {
        let steps = self.reflog(finish.detail.strip_prefix("returning to ")?);
        Some(steps.into_iter().skip_while(|step| step.commit != finish.commit || !step.is("finish")).nth(1)?.commit)
    }

    /// `count` says how many entries with the id in question a list has.
    pub(in crate::store) fn origin(&self, lists: &[&str], count: impl Fn(&str, &[u8]) -> usize) -> Option<Origin> {
        let counted = |commit: &str| {
            let contents =
                self.objects(&lists.iter().map(|file| object_name(commit, file)).collect::<Vec<_>>(), |list| list)?;
            Some(lists.iter().zip(contents).map(|(file, content)| count(file, &content)).sum::<usize>())
        };
        let mut commit = self.revision("HEAD")?;
        if counted(&commit)? < 2 {
            return (counted(&commit)? == 1).then_some(Origin::After(commit));
        }
        let paths: Vec<String> = lists.iter().map(|file| format!("{FOLDER}/{file}")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        loop {
            let [_, parents] =
                self.log(["%H", "%P"], &[&["--max-count=1", &commit, "--"], &paths[..]].concat()).pop()?;
            let parents: Vec<(&str, usize)> =
                parents.split_whitespace().map(|parent| Some((parent, counted(parent)?))).collect::<Option<_>>()?;
            match (parents.iter().find(|(_, count)| *count > 1), &parents[..]) {
                (Some((parent, _)), _) => commit = (*parent).to_owned(),
                (None, [(ours, _), (theirs, _)]) => return Some(Origin::Merge(self.merging(ours, theirs, None))),
                (None, [(parent, 1)]) => return Some(Origin::After((*parent).to_owned())),
                _ => return None,
            }
        }
    }

    /// When an id was first written on one side, in seconds.
    pub(in crate::store) fn first_written(&self, meeting: &Meeting, side: Side, id: &str) -> Option<i64> {
        let (search, paths) = (format!("-S{id}"), LISTS.map(|file| format!("{FOLDER}/{file}")));
        let since = meeting.sides.base.iter().map(|base| format!("^{base}"));
        let range: Vec<String> = since.chain(meeting.sides.as_ref().side(side).clone()).collect();
        let arguments = [&search]
            .into_iter()
            .chain(&range)
            .map(String::as_str)
            .chain(["--"])
            .chain(paths.iter().map(String::as_str));
        self.log(["%at"], &arguments.collect::<Vec<_>>()).iter().filter_map(|[time]| time.parse().ok()).min()
    }
}
