//! Finishing a merge that git has stopped at, by merging its two sides again with all their files in view.
//!
//! What a person has changed since git stopped is merged into the outcome, so that it stays.

use std::collections::{BTreeSet, HashSet};

use crate::error::{Error, Result};
use crate::merge::archived::TaskFile;
use crate::merge::entries::{Kind, subjects};
use crate::merge::file::merge_file;
use crate::merge::format::Format;
use crate::merge::repair::collisions::NewIds;
use crate::merge::repair::git_stop::StoppedMerge;
use crate::merge::repair::outcome::Repair;
use crate::merge::repair::renames::Renames;
use crate::merge::three::{Numbering, Policy, Side, Three};
use crate::merge::{archived, decisions, text};
use crate::model::fault::conflicts;
use crate::store::backlog::folders;
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::objects;
use crate::store::git::objects::{Contents, Tree};
use crate::store::git::pending_picks::{Rewrite, rewrite_pending_picks};
use crate::store::local::operation::Renumbering;
use crate::store::memory::tombstones::{Purges, erase_purged};
use crate::store::names::{FOLDER, LISTS, MEMORY_ARCHIVE, MEMORY_FILES};
use crate::store::{Lock, Store};

/// A file, or nothing where there is none.
type Content<'a> = Option<&'a [u8]>;

fn content<'a>(files: &'a Contents, file: &str) -> Content<'a> {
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
fn merge_if_present(file: &str, contents: Three<Content<'_>>, policy: Policy) -> Option<Vec<u8>> {
    match (contents.agreed(), contents.ours.xor(contents.theirs)) {
        (Some(agreed), _) => agreed.map(<[u8]>::to_vec),
        (None, Some(changed)) if !LISTS.contains(&file) => Some(changed.to_vec()),
        _ => Some(merge_file(Format::of(file), contents.map(Option::unwrap_or_default), policy)),
    }
}

/// The lists, and the folders of the tasks that are not the same in every version.
struct Sides {
    files: Three<Contents>,
    /// As git wrote them into the worktree, where it says.
    as_left: Option<Contents>,
    /// The decision logs that later commits of a rebase change again.
    unfinished_logs: HashSet<String>,
}

impl Sides {
    fn read(git: Git<'_>, merge: &StoppedMerge) -> Result<Self> {
        let tree = |revision: &Option<String>| tree_or_empty(git, revision.as_deref());
        let mut trees = merge.commits.as_ref().map(tree).transpose()?;
        trees.theirs.extend(tree(&merge.untracked)?);
        let mut changed_folders = HashSet::new();
        for file in trees.as_ref().all().into_iter().flat_map(Tree::keys) {
            let hashes = trees.as_ref().map(|tree| tree.get(file));
            let is_changed = hashes.ours != hashes.base || hashes.theirs != hashes.base;
            if is_changed && let Some(task_file) = TaskFile::of(file) {
                changed_folders.insert(task_file.folder.to_owned());
            }
        }
        let mut unfinished_logs = HashSet::new();
        for (file, hash) in tree(&merge.rebased_tip)? {
            if Format::of(&file) == Format::Decisions && trees.theirs.get(&file) != Some(&hash) {
                unfinished_logs.insert(file);
            }
        }
        let read = |mut tree: Tree| {
            tree.retain(|file, _| match TaskFile::of(file) {
                Some(task_file) => changed_folders.contains(task_file.folder),
                None => LISTS.contains(&file.as_str()),
            });
            objects::contents(git, &tree)
        };
        let as_left = match &merge.as_left {
            Some(name) => Some(read(objects::tree(git, name)?)?),
            None => None,
        };
        Ok(Self { files: trees.map(read).transpose()?, as_left, unfinished_logs })
    }

    /// The file as git left it or, where git does not say, as the driver would have.
    fn left_by_git(&self, file: &str, prefer: Side) -> Option<Vec<u8>> {
        match &self.as_left {
            Some(files) => files.get(file).cloned(),
            None => merge_if_present(
                file,
                self.files.as_ref().map(|files| content(files, file)),
                Policy::preferring(prefer),
            ),
        }
    }

    /// The text with its conflict markers resolved by entry.
    fn resolved(&self, file: &str, marked: Content<'_>, prefer: Side) -> Option<Vec<u8>> {
        let marked = marked?;
        if !has_markers(marked) {
            return Some(marked.to_vec());
        }
        let ours = text::side_of(marked, Side::Ours);
        let theirs = text::side_of(marked, Side::Theirs);
        let versions =
            Three { base: content(&self.files.base, file), ours: Some(&ours[..]), theirs: Some(&theirs[..]) };
        merge_if_present(file, versions, Policy::preferring(prefer))
    }
}

/// The sides with the same ids and each entry in the same place, ready to be merged file by file.
struct Outcome {
    sides: Sides,
    aligned: Three<Contents>,
    /// Those of the sides as they came, and those that are left once every memory has an id of its own.
    purges_before: Purges,
    purges: Purges,
}

impl Outcome {
    /// Every name that any version has.
    fn files(&self) -> BTreeSet<&String> {
        let mut versions = Vec::from(self.sides.files.as_ref().all());
        versions.extend(self.aligned.as_ref().all());
        if let Some(as_left) = &self.sides.as_left {
            versions.push(as_left);
        }
        versions.into_iter().flat_map(Contents::keys).collect()
    }
    fn merged(&self, file: &str, prefer: Side) -> Option<Vec<u8>> {
        let merged = merge_if_present(
            file,
            self.aligned.as_ref().map(|files| content(files, file)),
            Policy::preferring(prefer),
        )?;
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
        let left = self.left_by_git(file, prefer);
        let merged = self.merged(file, prefer);
        if is_same(now, left.as_deref()) {
            return merged;
        }
        let left = self.sides.resolved(file, left.as_deref(), prefer);
        let now = self.sides.resolved(file, now, prefer);
        let versions = Three { base: left.as_deref(), ours: now.as_deref(), theirs: merged.as_deref() };
        merge_if_present(file, versions, Policy::preferring(Side::Ours))
    }
}

fn purges_of(files: &Three<Contents>) -> Purges {
    let ours = content(&files.ours, MEMORY_ARCHIVE).unwrap_or_default();
    let theirs = content(&files.theirs, MEMORY_ARCHIVE).unwrap_or_default();
    Purges::in_archive(&[ours, b"\n", theirs].concat())
}

fn not_understood() -> Error {
    Error::new("one side of the merge has a list that cannot be edited safely")
        .hint("resolve the conflicts in an editor")
}

fn tree_or_empty(git: Git<'_>, revision: Option<&str>) -> Result<Tree> {
    match revision {
        Some(revision) => objects::tree(git, revision),
        None => Ok(Tree::new()),
    }
}

/// Also erases purged memories from the files, and redirects the commits that a rebase has yet to apply.
pub fn finish_merge(store: &Store, lock: &Lock, merge: &StoppedMerge) -> Result<Repair> {
    let git = store.git();
    let mut sides = Sides::read(git, merge)?;
    let NewIds { renames, notes } = new_ids(git, &sides, merge)?;
    let local = renames.as_ref().side(merge.local);
    let local_renames = local.0.clone().into_iter().map(Renumbering::from).collect();
    let mut repair = Repair { local_renames, notes, ..Repair::default() };
    add_uncommitted_files(store, &mut sides, merge.local, local)?;

    let mut aligned = renames.as_ref().zip(sides.files.as_ref()).map(|(renames, files)| renames.rewritten(files));
    archived::move_folders(&mut aligned);
    for kind in Kind::ALL {
        repair.notes.extend(archived::bring_together(&mut aligned, kind).ok_or_else(not_understood)?);
    }
    let outcome = Outcome { purges_before: purges_of(&sides.files), purges: purges_of(&aligned), sides, aligned };
    if !renames.theirs.0.is_empty() && rewrite_pending_picks(git, &renames.theirs)? > 0 {
        repair.notes.push("The commits that are still to come will use the new ids".to_owned());
    }
    erase_purged(store, lock, &outcome.purges_before, Purges::covers)?;

    for file in outcome.files() {
        let now = store.read(file)?;
        let now = now.as_deref();
        // Two tasks have shared this file, and an edit since cannot be told to be either's.
        let was_shared = renames.ours.moves(file) || renames.theirs.moves(file);
        if was_shared && is_edited(&outcome.sides, file, now) {
            repair
                .notes
                .push(format!("Check {FOLDER}/{file}: two tasks shared it, so your edit is only in the backup"));
        }
        let preferring =
            |side| if was_shared { outcome.merged(file, side) } else { outcome.with_edits(file, now, side) };
        let new = match (preferring(Side::Ours), preferring(Side::Theirs)) {
            (ours, theirs) if ours == theirs => ours,
            (Some(ours), Some(theirs)) if str::from_utf8(&ours).is_ok() => Some(text::marked(&ours, &theirs)),
            _ => continue,
        };
        if !is_same(new.as_deref(), now) {
            repair.files.insert(file.clone(), new.map(|new| with_line_endings_of(new, now)));
        }
    }
    Ok(repair)
}

fn new_ids(git: Git<'_>, sides: &Sides, merge: &StoppedMerge) -> Result<NewIds> {
    let mut tip = tree_or_empty(git, merge.rebased_tip.as_deref())?;
    tip.retain(|file, _| LISTS.contains(&file.as_str()));
    let tip = objects::contents(git, &tip)?;
    let mut new_ids = NewIds::default();
    for kind in Kind::ALL {
        let versions = sides.files.as_ref().map(|files| subjects(files, kind)).complete().ok_or_else(not_understood)?;
        // An id that the other side has is not this branch's to reuse.
        let taken: HashSet<&String> = versions.ours.iter().map(|entry| &entry.identity.id).collect();
        let mut at_tip = subjects(&tip, kind).unwrap_or_default();
        at_tip.retain(|entry| !taken.contains(&entry.identity.id));
        let numbering = match kind {
            Kind::Task => Numbering::of(git),
            Kind::Memory => Numbering::Shared,
        };
        new_ids.settle(&versions, &at_tip, merge.later, numbering);
    }
    Ok(new_ids)
}

/// What lies in a shared folder and is in no commit is this checkout's, and goes where its task goes.
fn add_uncommitted_files(store: &Store, sides: &mut Sides, local: Side, renames: &Renames) -> Result<()> {
    for folder in folders::all(store).iter().filter(|folder| renames.new_id(folder.name()).is_some()) {
        for file in folders::files_below(store, &folder.0) {
            if sides.files.as_ref().all().iter().all(|files| !files.contains_key(&file)) {
                let content = store.read_or_empty(&file)?;
                sides.files.as_mut().side(local).insert(file, content);
            }
        }
    }
    Ok(())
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
