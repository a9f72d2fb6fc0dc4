//! Taking an agent's change to a file back. Later edits to other lines of it stay.

use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::review::changes::{Changes, FileChange, Mode, Scope, Version, fingerprint_of};
use crate::model::review::comment::{CodeComment, Place};
use crate::model::task::Task;
use crate::model::text::{count, some_of};
use crate::project::report::OperationReport;
use crate::project::review::comments::{former_path, full_path, update_draft};
use crate::project::review::handing_over::signature;
use crate::project::review::reading::known_work;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::fs::disk;
use crate::store::git::trees::Blobs;
use crate::store::local::checkout;
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::change::{Change, CodeFile};
use crate::store::transaction::{Transaction, change, code};

/// It goes to the agent with the review, which would otherwise make the change again.
const TAKEN_BACK: &str = "I took your change to this file back.";
const TAKEN_BACK_SINCE_REVIEW: &str = "I took back what you changed in this file since my last review, and only that.";

/// Whether it says that a change to its file was taken back.
pub(super) fn tells_of_taking_back(comment: &CodeComment) -> bool {
    comment.text.contains(TAKEN_BACK) || comment.text.contains(TAKEN_BACK_SINCE_REVIEW)
}

pub fn take_back_file(tx: &mut Transaction<'_>, id: &TaskRef, path: &str, scope: Scope) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let work = known_work(tx.store, task, tx.now)
        .map_err(|error| error.introduced_by(&format!("the changes of {} are not known:", task.id)))?;
    let log = review_log::read(tx.store, &Folder::of(task)?);
    let changes = work.changes_in(scope, &log);
    let path = full_path(tx.store, changes, path)?;
    let mut chosen = Changes::new();
    for path in former_path(tx.store, changes, &path)?.iter().chain([&path]) {
        let change = changes.get(path).ok_or_else(|| {
            Error::new(format!("{} has not changed {path}", task.id))
                .hint(format!("`meridian-tui task diff {} --stat` lists its files", task.id))
        })?;
        chosen.insert(path.clone(), change.clone());
    }
    let (summary, told) = if scope == Scope::SinceReview && work.since_review(&log).is_some() {
        (format!("Took back what {} changed in {path} since your last review", task.id), TAKEN_BACK_SINCE_REVIEW)
    } else {
        (format!("Took back the change of {} to {path}", task.id), TAKEN_BACK)
    };
    let mut report = OperationReport::new(summary, vec![task.id.clone()]);
    take_back(tx, task, &chosen, &mut report)?;
    if tx.changes.is_empty() {
        return Err(
            Error::new(format!("{path} does not hold that change now")).hint("check out the branch that has it")
        );
    }

    let place = Place { path, lines: None, removed: false };
    let signature = signature(tx, Some(&work));
    update_draft(tx, task, |draft| match draft.comments.iter_mut().find(|comment| comment.place == place) {
        Some(comment) => comment.text += &format!("\n{told}"),
        None => draft.comments.push(CodeComment {
            place,
            code: String::new(),
            version: None,
            text: told.to_owned(),
            signature,
        }),
    })?;
    Ok(report)
}

/// Takes back the changes that got round the task's hold, or lets them stay.
pub fn settle_hold(tx: &mut Transaction<'_>, id: &TaskRef, keeps: bool) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let work = known_work(tx.store, task, tx.now).unwrap_or_default();
    if TaskRecords::of(tx.store).review_draft(task).has_settled(&work) {
        return Err(Error::new(format!("no change past the hold of {} waits for you", task.id))
            .hint(format!("`meridian-tui task revert {} FILE` takes back its change to one file", task.id)));
    }
    let verb = if keeps { "Kept" } else { "Took back" };
    let summary = format!(
        "{verb} the changes to {} past the hold of {}: {}",
        count(work.past_hold.len(), "file"),
        task.id,
        some_of(work.past_hold.keys())
    );
    let mut report = OperationReport::new(summary, vec![task.id.clone()]);
    if !keeps {
        take_back(tx, task, &work.past_hold, &mut report)?;
    }
    update_draft(tx, task, |draft| draft.settled_hold = Some(fingerprint_of(&work.past_hold)))?;
    Ok(report)
}

fn take_back(tx: &mut Transaction<'_>, task: &Task, changes: &Changes, report: &mut OperationReport) -> Result<()> {
    let trees = checkout::trees(tx.store)?;
    let blobs = Blobs::of(&trees);
    for (path, FileChange { before, after, doubt }) in changes {
        let present = code::read(tx.store, path)?;
        let mut original = as_file(blobs, path, before.as_ref())?;
        let mut left = as_file(blobs, path, after.as_ref())?;
        // A checkout may write other line endings than the file has.
        if let (Some(present), Some(checked_out)) = (&present, &left)
            && disk::newline(&present.content) != disk::newline(&checked_out.content)
            && !present.content.contains(&0)
        {
            for file in [&mut original, &mut left].into_iter().flatten() {
                file.content = change::with_newline(&file.content, disk::newline(&present.content)).into();
            }
        }
        let restored = reverted(left, original, present.as_ref()).ok_or_else(|| {
            Error::new(format!("{path} has been edited since, in the same place")).hint("correct it in an editor")
        })?;
        if restored == present {
            continue;
        }
        tx.apply(Change::Code { task: task.id.clone(), path: path.clone(), before: present, after: restored })?;
        if let Some(doubt) = doubt {
            report.warnings.push(format!("{path} {}", doubt.describe()));
        }
    }
    Ok(())
}

fn as_file(blobs: Blobs<'_>, path: &str, version: Option<&Version>) -> Result<Option<CodeFile>> {
    let Some(version) = version else { return Ok(None) };
    if !version.mode.is_regular() {
        return Err(Error::new(format!("{path} is a link or a submodule")).hint("put it back with git"));
    }
    let content = blobs.read_for_folder(path, version)?.into();
    Ok(Some(CodeFile { content, is_executable: version.mode == Mode::Executable }))
}

/// The file without the change from `original` to `left`. Nothing where a later edit overlaps it.
fn reverted(
    left: Option<CodeFile>,
    original: Option<CodeFile>,
    present: Option<&CodeFile>,
) -> Option<Option<CodeFile>> {
    // Git may have stored other line endings than the agent wrote.
    let same = |one: Option<&CodeFile>, other: Option<&CodeFile>| match (one, other) {
        (Some(one), Some(other)) => change::same_lines(&one.content, &other.content),
        (one, other) => one == other,
    };
    let content = if same(present, left.as_ref()) {
        original.as_ref().map(|file| file.content.clone())
    } else if same(present, original.as_ref()) {
        present.map(|file| file.content.clone())
    } else {
        Some(change::replay_in_text(&left.as_ref()?.content, &original.as_ref()?.content, &present?.content)?.into())
    };
    let is_executable = match (&left, &original, present) {
        (Some(left), Some(original), Some(present)) if left.is_executable == original.is_executable => {
            present.is_executable
        }
        _ => original.is_some_and(|file| file.is_executable),
    };
    Some(content.map(|content| CodeFile { content, is_executable }))
}
