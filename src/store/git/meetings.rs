//! The moments at which two lines of work met: a merge or rebase that is under way, or a recent one.

use super::{objects::object_name, worktrees::Repository};
use crate::model::text::decode;
use crate::store::{
    FOLDER, LISTS, Store, disk,
    merge::{Side, Three},
};

/// How far back to look, in the reflog and in the history of the lists.
const MAX_COMMITS: &str = "--max-count=200";
const MAX_FINISHED: usize = 5;

#[derive(Clone, Debug)]
pub struct Meeting {
    /// For a merge, it is the same while it is under way and once it is finished.
    pub key: String,
    /// The hashes of commits. Unrelated histories have no base.
    pub sides: Three<Option<String>>,
    /// What git made of them, where that is known apart from what a person did afterwards.
    pub automatic: Option<String>,
    /// What a stash holds of their side beside its own tree.
    pub untracked: Option<String>,
    /// The side that this checkout was working on.
    pub local: Option<Side>,
    /// The git command that has yet to be continued.
    pub unfinished: Option<&'static str>,
    /// A rebase from start to end says less than its last picks do, and serves only to part what those leave.
    pub is_whole_rebase: bool,
}

impl Meeting {
    fn between(base: Option<String>, ours: &str, theirs: &str, local: Option<Side>) -> Self {
        let sides = Three { base, ours: Some(ours.to_owned()), theirs: Some(theirs.to_owned()) };
        Self {
            key: format!("{ours} {theirs}"),
            sides,
            automatic: None,
            untracked: None,
            local,
            unfinished: None,
            is_whole_rebase: false,
        }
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

    /// The one that git has stopped at, and in a rebase those that led up to it.
    pub(in crate::store) fn unfinished_meetings(&self, is_damaged: bool) -> Option<Vec<Meeting>> {
        let folder = Repository::around(&self.root)?.own;
        let is_rebasing = ["rebase-merge", "rebase-apply"].iter().any(|name| folder.join(name).is_dir());
        let (head, mut earlier) = (self.revision("HEAD")?, Vec::new());
        let picking =
            |commit: String, local| Meeting::between(self.revision(&format!("{commit}^")), &head, &commit, Some(local));
        let (command, meeting) = if let Some(theirs) = self.revision("MERGE_HEAD") {
            ("merge", self.merging(&head, &theirs, Some(Side::Ours)))
        } else if is_rebasing {
            let stopped = self.revision("REBASE_HEAD")?;
            let tip =
                disk::read(&folder.join("rebase-merge/orig-head")).ok()?.map(|hash| decode(&hash).trim().to_owned());
            earlier = self
                .runs_of_picks(&self.reflog("HEAD"), tip.as_ref().unwrap_or(&stopped), Some(&stopped))
                .unwrap_or_default();
            ("rebase", if earlier.is_empty() { picking(stopped, Side::Theirs) } else { earlier.remove(0) })
        } else if let Some(commit) = self.revision("CHERRY_PICK_HEAD") {
            ("cherry-pick", picking(commit, Side::Ours))
        } else if let Some(untracked) = is_damaged.then(|| self.unrestored_files(&head)).flatten() {
            let meeting = picking(self.revision("refs/stash")?, Side::Theirs);
            return Some(vec![Meeting { untracked: Some(untracked), unfinished: Some("stash"), ..meeting }]);
        } else {
            // A stash and a squash leave no such name, so they are known by what they put in the index.
            let unmerged = self.git(&["ls-files", "--unmerged", "-z", "--", FOLDER])?;
            let (blob, file) = unmerged.split('\0').find_map(|line| line.split_once(' ')?.1.split_once(" 3\t"))?;
            let brought_it = |commit: &String| self.revision(&format!("{commit}:./{file}")).as_deref() == Some(blob);
            let squashed = decode(&disk::read(&folder.join("SQUASH_MSG")).ok()?.unwrap_or_default());
            match squashed.lines().find_map(|line| line.strip_prefix("commit ")?.get(..40).map(str::to_owned)) {
                Some(commit) if brought_it(&commit) => ("squash", self.merging(&head, &commit, Some(Side::Ours))),
                _ => ("stash", picking(self.revision("refs/stash").filter(brought_it)?, Side::Theirs)),
            }
        };
        // Applying patches does not renew this, so an older one may be lying there.
        let automatic = self.revision("AUTO_MERGE").filter(|_| !folder.join("rebase-apply").is_dir());
        Some(
            [Meeting { automatic, unfinished: Some(command), ..meeting }]
                .into_iter()
                .chain(earlier.into_iter().rev())
                .collect(),
        )
    }

    /// The latest stash's untracked files, if a commit has taken the name of one, so that git cannot put it back.
    fn unrestored_files(&self, head: &str) -> Option<String> {
        let (untracked, committed) = (self.revision("refs/stash^3")?, self.tree(head)?);
        self.tree(&untracked)?.keys().any(|file| committed.contains_key(file)).then_some(untracked)
    }

    /// Whether there is a repository whose history cannot be read, for want of git or in a shallow clone.
    pub fn lacks_history(&self) -> bool {
        Repository::around(&self.root).is_some_and(|own| {
            own.common.join("shallow").exists() || (own.own.join("HEAD").exists() && !self.is_in_git())
        })
    }

    /// What git has picked by itself since a person last had a say, newest first, beginning with the one it `stopped` at.
    ///
    /// Commits that followed one another before the rebase too make one meeting.
    fn runs_of_picks(&self, steps: &[Step], tip: &str, stopped: Option<&str>) -> Option<Vec<Meeting>> {
        let picks = steps.iter().take_while(|step| step.is("pick")).count();
        let listed = |range: &[&str]| {
            self.log(["%H", "%at %s", "%P"], &[&["--no-merges", "--topo-order"], range, &["--"]].concat())
        };
        let mut originals = listed(&[tip, &format!("^{}", steps.get(picks)?.commit)]);
        let mut picked = Vec::new();
        if let Some(stopped) = stopped {
            let position = originals.iter().position(|[hash, ..]| hash == stopped)?;
            originals.rotate_left(position);
            picked.push((originals.remove(0), None, &steps[0].commit));
        }
        // A rebase keeps a commit's date and subject.
        for (position, [copy, name, _]) in
            listed(&[&format!("--max-count={picks}"), &steps[0].commit]).into_iter().enumerate()
        {
            let original = originals.remove(originals.iter().position(|[_, own, _]| *own == name)?);
            picked.push((original, Some(copy), &steps[position + 1].commit));
        }
        let meeting = |run: &[([String; 3], Option<String>, &String)]| {
            let (([theirs, ..], automatic, _), ([.., base], _, ours)) = (run.first()?, run.last()?);
            let base = Some(base.clone()).filter(|base| !base.is_empty());
            Some(Meeting { automatic: automatic.clone(), ..Meeting::between(base, ours, theirs, Some(Side::Theirs)) })
        };
        picked.chunk_by(|([.., parent], ..), ([older, ..], ..)| parent == older).map(meeting).collect()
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
        let key = |step: &Step| if is_merge(step) { step.parents.join(" ") } else { step.commit.clone() };
        let ends = steps.iter().enumerate().filter(|(_, step)| is_merge(step) || step.is("finish")).take(MAX_FINISHED);
        let is_in_history = |step: &Step| self.git(&["merge-base", "--is-ancestor", &step.commit, "HEAD"]).is_some();
        let mut meetings = Vec::new();
        for (position, step) in ends.filter(|(_, step)| is_wanted(&key(step)) && is_in_history(step)) {
            if is_merge(step) {
                let meeting = self.merging(&step.parents[0], &step.parents[1], Some(Side::Ours));
                meetings.push(Meeting { automatic: (!step.is("merge")).then(|| step.commit.clone()), ..meeting });
            } else if let Some(tip) = self.tip_before(step) {
                let before = &steps[position + 1..];
                let onto = before.iter().find(|step| step.is("start")).filter(|_| with_whole_rebases);
                let whole = onto.map(|onto| Meeting {
                    is_whole_rebase: true,
                    ..self.merging(&onto.commit, &tip, Some(Side::Theirs))
                });
                let runs = self.runs_of_picks(before, &tip, None).unwrap_or_default();
                meetings.extend(whole.into_iter().chain(runs).map(|meeting| Meeting { key: key(step), ..meeting }));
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

    /// The commit in which the sum of `count` over the lists first reached two, as that of the entries with one id.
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
