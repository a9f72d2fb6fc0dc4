//! Whether one worktree has the changes that were made for a task in another. Its status says only that the backlog came.

use crate::model::activity::worktree::Worktree;
use crate::model::id::TaskId;
use crate::model::review::changes::{FileChange, Version};
use crate::project::roster::workplaces::{Workplace, Workplaces};
use crate::store::git::trees::Blobs;
use crate::store::local::checkout;
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::change::{replay_in_text, same_lines};
use crate::store::transaction::code;

/// `source` is where the task was built. Where the changes are not known, the task's status has to serve.
pub(super) fn has_code(workplaces: &Workplaces<'_>, workplace: Workplace<'_>, source: &Worktree, id: &TaskId) -> bool {
    let is_only_on_branch = workplaces.has_left_unmerged_branch(source, workplace);
    let there = match workplaces.at(&source.root) {
        Some(there) if is_only_on_branch || !workplace.is(there) => there,
        // Worktrees that share `.meridian/` keep the record of one that is removed.
        None if is_only_on_branch => workplace,
        Some(_) | None => return true,
    };
    let Some(work) = there.task(id).and_then(|task| TaskRecords::of(there.store).work(task)) else { return true };
    work.changes.iter().all(|(path, change)| {
        (!is_only_on_branch && is_same_file(workplace, there, path)) || has_change(workplace, there, path, change)
    })
}

/// Links and submodules have no content to compare.
fn is_same_file(workplace: Workplace<'_>, there: Workplace<'_>, path: &str) -> bool {
    match (code::read(workplace.store, path), code::read(there.store, path)) {
        (Ok(here), Ok(original)) => here == original,
        (Err(_), _) | (_, Err(_)) => true,
    }
}

fn has_change(workplace: Workplace<'_>, there: Workplace<'_>, path: &str, change: &FileChange) -> bool {
    let Ok(here) = code::read(workplace.store, path) else { return true };
    if change.after.as_ref().is_some_and(|after| was_committed(workplace, path, after)) {
        return true;
    }
    let Ok(trees) = checkout::trees(there.store) else { return true };
    let content = |version: &Option<Version>| Blobs::of(&trees).read_for_folder(path, version.as_ref()?).ok();
    match (content(&change.before), content(&change.after), here) {
        (_, after, None) => after.is_none(),
        (before, None, Some(here)) => !before.is_some_and(|before| same_lines(&before, &here.content)),
        (_, Some(after), Some(here)) if same_lines(&after, &here.content) => true,
        (Some(before), _, Some(here)) if same_lines(&before, &here.content) => false,
        (before, Some(after), Some(here)) => match replay_in_text(&before.unwrap_or_default(), &after, &here.content) {
            Some(with_change) => same_lines(&with_change, &here.content),
            // The same lines have changed since. A closing that came through git came with them.
            None => !workplace.store.shares_files_with(there.store),
        },
    }
}

fn was_committed(workplace: Workplace<'_>, path: &str, version: &Version) -> bool {
    let object = format!("--find-object={}", version.blob);
    let path = format!(":(literal){path}");
    let found = workplace.store.git().line(&[
        "log",
        "--max-count=1",
        "--full-history",
        "--format=%H",
        &object,
        "HEAD",
        "--",
        &path,
    ]);
    found.is_some_and(|commit| !commit.is_empty())
}
