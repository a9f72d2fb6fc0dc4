//! Finishing a merge that git has stopped at, by merging its two sides again with all their files in view.
//!
//! What a person has changed since git stopped is merged into the outcome, so that it stays.

use std::collections::{BTreeSet, HashSet};

use crate::error::{Error, Result};
use crate::merge::archived::split_task_file;
use crate::merge::entries::{Kind, subjects};
use crate::merge::purges::Purges;
use crate::merge::repair::Repair;
use crate::merge::repair::collisions::NewIds;
use crate::merge::repair::renames::Renames;
use crate::merge::{Format, Policy, Side, Three, archived, decisions, text};
use crate::model::fault::conflicts;
use crate::store::fs::disk;
use crate::store::git::stopped::StoppedMerge;
use crate::store::git::{Files, Rewrite, Tree};
use crate::store::{FOLDER, LISTS, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, Store};

const MEMORY_FILES: [&str; 3] = [MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE];

/// A file, or nothing where there is none.
type Content<'a> = Option<&'a [u8]>;

fn content<'a>(files: &'a Files, file: &str) -> Content<'a> {
    files.get(file).map(Vec::as_slice)
}

fn has_markers(content: &[u8]) -> bool {
    !conflicts("", content).is_empty()
}

/// Git may convert line endings on checkout.
fn is_same(left: Content<'_>, right: Content<'_>) -> bool {
    let without_returns = |content: &[u8]| content.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<_>>();
    left == right || left.map(without_returns) == right.map(without_returns)
}

/// A file that one side removed and the other changed stays. A missing list is an empty one.
fn merge_file(file: &str, contents: Three<Content<'_>>, policy: Policy) -> Option<Vec<u8>> {
    match (contents.agreed(), contents.ours.xor(contents.theirs)) {
        (Some(agreed), _) => agreed.map(<[u8]>::to_vec),
        (None, Some(changed)) if !LISTS.contains(&file) => Some(changed.to_vec()),
        _ => Some(Format::of(file).merge(contents.map(Option::unwrap_or_default), policy)),
    }
}

/// The lists, and the folders of the tasks that are not the same in every version.
struct Sides {
    files: Three<Files>,
    /// As git wrote them into the worktree, where it says.
    as_left: Option<Files>,
    /// The decision logs that later commits of a rebase change again.
    unfinished_logs: HashSet<String>,
}

impl Sides {
    fn read(store: &Store, merge: &StoppedMerge) -> Result<Self> {
        let tree = |revision: &Option<String>| revision.as_ref().map_or(Ok(Tree::new()), |name| store.tree(name));
        let mut trees = merge.commits.as_ref().map(tree).transpose()?;
        trees.theirs.extend(tree(&merge.untracked)?);
        let mut changed_folders = HashSet::new();
        for file in trees.as_ref().all().into_iter().flat_map(Tree::keys) {
            let hashes = trees.as_ref().map(|tree| tree.get(file));
            if hashes.ours != hashes.base || hashes.theirs != hashes.base {
                changed_folders.extend(split_task_file(file).map(|(_, folder, _)| folder.to_owned()));
            }
        }
        let mut unfinished_logs = HashSet::new();
        for (file, hash) in tree(&merge.rebased_tip)? {
            if Format::of(&file) == Format::Decisions && trees.theirs.get(&file) != Some(&hash) {
                unfinished_logs.insert(file);
            }
        }
        let read = |mut tree: Tree| {
            tree.retain(|file, _| match split_task_file(file) {
                Some((_, folder, _)) => changed_folders.contains(folder),
                None => LISTS.contains(&file.as_str()),
            });
            store.contents(&tree)
        };
        let as_left = merge.as_left.as_ref().map(|name| read(store.tree(name)?)).transpose()?;
        Ok(Self { files: trees.map(read).transpose()?, as_left, unfinished_logs })
    }

    /// The file as git left it or, where git does not say, as the driver would have.
    fn left_by_git(&self, file: &str, prefer: Side) -> Option<Vec<u8>> {
        match &self.as_left {
            Some(files) => files.get(file).cloned(),
            None => merge_file(file, self.files.as_ref().map(|files| content(files, file)), Policy::preferring(prefer)),
        }
    }

    /// The text with its conflict markers resolved by entry.
    fn resolved(&self, file: &str, marked: Content<'_>, prefer: Side) -> Option<Vec<u8>> {
        let marked = marked?;
        if !has_markers(marked) {
            return Some(marked.to_vec());
        }
        let [ours, theirs] = Side::BOTH.map(|side| text::side_of(marked, side));
        let versions =
            Three { base: content(&self.files.base, file), ours: Some(&ours[..]), theirs: Some(&theirs[..]) };
        merge_file(file, versions, Policy::preferring(prefer))
    }
}

/// The sides with the same ids and each entry in the same place, ready to be merged file by file.
struct Outcome {
    sides: Sides,
    aligned: Three<Files>,
    /// Those of the sides as they came, and those that are left once every memory has an id of its own.
    purges_before: Purges,
    purges: Purges,
}

impl Outcome {
    fn merged(&self, file: &str, prefer: Side) -> Option<Vec<u8>> {
        let merged =
            merge_file(file, self.aligned.as_ref().map(|files| content(files, file)), Policy::preferring(prefer))?;
        if self.sides.unfinished_logs.contains(file) {
            return Some(decisions::with_unseen_last(&merged, content(&self.aligned.theirs, file).unwrap_or_default()));
        }
        Some(if MEMORY_FILES.contains(&file) { self.purges.erased_from(&merged) } else { merged })
    }

    fn left_by_git(&self, file: &str, prefer: Side) -> Option<Vec<u8>> {
        let left = self.sides.left_by_git(file, prefer)?;
        Some(if MEMORY_FILES.contains(&file) { self.purges_before.erased_from(&left) } else { left })
    }

    /// The merged file, with what a person has changed in it since git stopped.
    fn with_edits(&self, file: &str, now: Content<'_>, prefer: Side) -> Option<Vec<u8>> {
        let (left, merged) = (self.left_by_git(file, prefer), self.merged(file, prefer));
        if is_same(now, left.as_deref()) {
            return merged;
        }
        let [left, now] = [left.as_deref(), now].map(|marked| self.sides.resolved(file, marked, prefer));
        let versions = Three { base: left.as_deref(), ours: now.as_deref(), theirs: merged.as_deref() };
        merge_file(file, versions, Policy::preferring(Side::Ours))
    }
}

fn purges_of(files: &Three<Files>) -> Purges {
    let [ours, theirs] = Side::BOTH.map(|side| content(files.as_ref().side(side), MEMORY_ARCHIVE).unwrap_or_default());
    Purges::in_archive(&[ours, b"\n", theirs].concat())
}

fn not_understood() -> Error {
    Error::new("one side of the merge has a list that cannot be edited safely")
        .hint("resolve the conflicts in an editor")
}

impl Store {
    /// Also erases purged memories from the files, and redirects the commits that a rebase has yet to apply.
    pub fn finish_merge(&self, merge: &StoppedMerge) -> Result<Repair> {
        let mut sides = Sides::read(self, merge)?;
        let NewIds { renames, notes } = self.new_ids(&sides, merge)?;
        let local = renames.as_ref().side(merge.local);
        let mut repair = Repair { local_renames: local.0.clone().into_iter().collect(), notes, ..Repair::default() };
        self.add_uncommitted_files(&mut sides, merge.local, local)?;

        let mut aligned = renames.as_ref().zip(sides.files.as_ref()).map(|(renames, files)| renames.rewritten(files));
        archived::move_folders(&mut aligned);
        for kind in Kind::ALL {
            repair.notes.extend(archived::bring_together(&mut aligned, kind).ok_or_else(not_understood)?);
        }
        let (purges_before, purges) = (purges_of(&sides.files), purges_of(&aligned));
        let outcome = Outcome { sides, aligned, purges_before, purges };
        if !renames.theirs.0.is_empty() && self.rewrite_pending_picks(&renames.theirs)? > 0 {
            repair.notes.push("The commits that are still to come will use the new ids".to_owned());
        }
        self.erase_purged(&outcome.purges_before, Purges::covers)?;

        let versions = outcome.sides.files.as_ref().all().into_iter().chain(outcome.aligned.as_ref().all());
        let files: BTreeSet<&String> = versions.chain(&outcome.sides.as_left).flat_map(Files::keys).collect();
        for file in files {
            let now = self.read(file)?;
            // Two tasks have shared this file, and an edit since cannot be told to be either's.
            let was_shared = renames.ours.moves(file) || renames.theirs.moves(file);
            let [ours, theirs] = Side::BOTH.map(|prefer| {
                if was_shared { outcome.merged(file, prefer) } else { outcome.with_edits(file, now.as_deref(), prefer) }
            });
            if was_shared && is_edited(&outcome.sides, file, now.as_deref()) {
                repair
                    .notes
                    .push(format!("Check {FOLDER}/{file}: two tasks shared it, so your edit is only in the backup"));
            }
            let new = match (ours, theirs) {
                (ours, theirs) if ours == theirs => ours,
                (Some(ours), Some(theirs)) if str::from_utf8(&ours).is_ok() => Some(text::marked(&ours, &theirs)),
                _ => continue,
            };
            if !is_same(new.as_deref(), now.as_deref()) {
                repair.files.insert(file.clone(), new.map(|new| with_line_endings_of(new, now.as_deref())));
            }
        }
        Ok(repair)
    }

    fn new_ids(&self, sides: &Sides, merge: &StoppedMerge) -> Result<NewIds> {
        let mut tip = merge.rebased_tip.as_ref().map_or(Ok(Tree::new()), |commit| self.tree(commit))?;
        tip.retain(|file, _| LISTS.contains(&file.as_str()));
        let tip = self.contents(&tip)?;
        let mut new_ids = NewIds::default();
        for kind in Kind::ALL {
            let versions =
                sides.files.as_ref().map(|files| subjects(files, kind)).complete().ok_or_else(not_understood)?;
            // An id that the other side has is not this branch's to reuse.
            let taken: HashSet<&String> = versions.ours.iter().map(|entry| &entry.identity.id).collect();
            let mut at_tip = subjects(&tip, kind).unwrap_or_default();
            at_tip.retain(|entry| !taken.contains(&entry.identity.id));
            new_ids.settle(kind, &versions, &at_tip, merge.later, self.meets_other_clones());
        }
        Ok(new_ids)
    }

    /// What lies in a shared folder and is in no commit is this checkout's, and goes where its task goes.
    fn add_uncommitted_files(&self, sides: &mut Sides, local: Side, renames: &Renames) -> Result<()> {
        for folder in self.all_task_folders().filter(|folder| renames.new_id(folder.name()).is_some()) {
            for file in self.files_below(&folder.0) {
                if sides.files.as_ref().all().iter().all(|files| !files.contains_key(&file)) {
                    let content = self.read_or_empty(&file)?;
                    sides.files.as_mut().side(local).insert(file, content);
                }
            }
        }
        Ok(())
    }

    pub fn files_below(&self, folder: &str) -> Vec<String> {
        let mut files = Vec::new();
        for (name, is_folder) in disk::list(&self.path(folder)) {
            let path = format!("{folder}/{name}");
            if is_folder && !self.path(&path).is_symlink() {
                files.extend(self.files_below(&path));
            } else {
                files.push(path);
            }
        }
        files
    }
}

/// Whether the file is neither as git left it nor as a side has it.
fn is_edited(sides: &Sides, file: &str, now: Content<'_>) -> bool {
    let Some(text) = now else { return false };
    let is_as_left = match &sides.as_left {
        Some(files) => is_same(now, content(files, file)),
        None => has_markers(text),
    };
    !is_as_left && !sides.files.as_ref().all().iter().any(|files| is_same(now, content(files, file)))
}

fn with_line_endings_of(new: Vec<u8>, old: Content<'_>) -> Vec<u8> {
    match (str::from_utf8(&new), disk::newline(old.unwrap_or_default())) {
        (Ok(text), "\r\n") => text.replace("\r\n", "\n").replace('\n', "\r\n").into_bytes(),
        _ => new,
    }
}
