//! Comments on the code. They wait on this machine until a decision takes them into its record.

use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::review::changes::{Changes, Scope, Version};
use crate::model::review::comment::{CodeComment, Lines, Place};
use crate::model::review::work::Work;
use crate::model::task::Task;
use crate::model::text::{MAX_TEXT_CHARS, count, some_of, truncate};
use crate::model::{secrets, text};
use crate::project::report::OperationReport;
use crate::project::review::handing_over::signature;
use crate::project::review::reading::{known_work, spelled_out};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::fs::disk;
use crate::store::git::trees::{Blobs, Comparison};
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;
use crate::store::local::task_records::{ReviewDraft, TaskRecords, review_draft_file};
use crate::store::transaction::Transaction;

const QUOTED_LINES: usize = 12;
const QUOTED_COLUMNS: usize = 200;

/// Each on the lines where its code is now, in the order of the files.
pub fn placed(store: &Store, task: &Task, work: Option<&Work>) -> Vec<CodeComment> {
    let mut comments = TaskRecords::of(store).review_draft(task).comments;
    for comment in comments.iter_mut().filter(|comment| !comment.place.removed) {
        if let Some(change) = work.and_then(|work| work.changes.get(&comment.place.path))
            && let Some(version) = &change.after
            && let Ok(text) = text_of(store, version)
            && let Some(lines) = comment.lines_in(&text)
        {
            comment.place.lines = Some(lines);
        }
    }
    comments.sort_by(|left, right| left.place.cmp(&right.place));
    comments
}

fn text_of(store: &Store, version: &Version) -> Result<String> {
    Ok(spelled_out(&Blobs::of(&checkout::trees(store)?).read(version)?))
}

/// Without text, it removes the comment at that place.
pub fn set(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    place: &Place,
    scope: Scope,
    typed: &str,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let work = known_work(tx.store, task, tx.now).ok();
    let log = review_log::read(tx.store, &Folder::of(task)?);
    let no_work = Work::default();
    let known = work.as_ref().unwrap_or(&no_work);
    let place = Place { path: full_path(tx.store, &known.changes, &place.path)?, ..place.clone() };

    let mut comments = placed(tx.store, task, work.as_ref());
    let earlier = comments.extract_if(.., |comment| comment.place == place).count();
    let summary = if !typed.trim().is_empty() {
        // A file that the task has put back as it was is only among the changes since the review.
        let changes = known.changes_in(scope, &log);
        let changes = if changes.contains_key(&place.path) { changes } else { &known.changes };
        comments.push(CodeComment {
            code: quote(&commented_text(tx.store, changes, &place)?, &place)?,
            text: text::accept("comment", typed, MAX_TEXT_CHARS)?,
            signature: signature(tx, work.as_ref()),
            place: place.clone(),
        });
        format!("Commented on {place} for {}", task.id)
    } else if earlier > 0 {
        format!("Removed the comment on {place} for {}", task.id)
    } else {
        return Err(Error::new("the comment is empty").hint("give it some text"));
    };
    update_draft(tx, task, |draft| draft.comments = comments)?;
    Ok(OperationReport::new(summary, vec![task.id.clone()]))
}

pub(super) fn update_draft(tx: &mut Transaction<'_>, task: &Task, update: impl FnOnce(&mut ReviewDraft)) -> Result<()> {
    let records = TaskRecords::of(tx.store);
    let mut draft = records.review_draft(task);
    update(&mut draft);
    records.claim_under(tx.lock(), task)?;
    if draft.comments.is_empty() && draft.settled_hold.is_none() {
        return tx.write(&review_draft_file(&task.id), None);
    }
    tx.write_state(review_draft_file(&task.id), &draft)
}

/// The end of a changed file's path is enough.
pub(super) fn full_path(store: &Store, changes: &Changes, typed: &str) -> Result<String> {
    if changes.contains_key(typed) || store.root().join(typed).is_file() {
        return Ok(typed.to_owned());
    }
    let ending = format!("/{typed}");
    match changes.keys().filter(|path| path.ends_with(&ending)).collect::<Vec<_>>()[..] {
        [] => Ok(typed.to_owned()),
        [only] => Ok(only.clone()),
        ref several => {
            Err(Error::new(format!("{typed} could be {}", some_of(several.to_vec()))).hint("give more of its path"))
        }
    }
}

/// As the task left it, which is what its diff shows. A file that it did not change is read from the folder.
fn commented_text(store: &Store, changes: &Changes, place: &Place) -> Result<String> {
    let Some(change) = changes.get(&place.path) else {
        let content = disk::read(&store.found_file(&place.path)?)?.ok_or_else(|| {
            Error::new(format!("there is no file {}", place.path))
                .hint("`meridian-tui task diff ID --stat` lists the changed ones")
        })?;
        return Ok(String::from_utf8_lossy(&content).into_owned());
    };
    let version = match (&change.before, &change.after) {
        (None, Some(_)) if place.removed => former_version(store, changes, &place.path)?,
        (before, _) if place.removed => before.clone(),
        (before, after) => after.clone().or_else(|| before.clone()),
    };
    match version {
        Some(version) if place.lines.is_some() => text_of(store, &version),
        Some(_) | None => Ok(String::new()),
    }
}

fn former_version(store: &Store, changes: &Changes, path: &str) -> Result<Option<Version>> {
    let Some(old) = former_path(store, changes, path)? else { return Ok(None) };
    Ok(changes.get(&old).and_then(|change| change.before.clone()))
}

/// Of a file that was renamed.
pub(super) fn former_path(store: &Store, changes: &Changes, path: &str) -> Result<Option<String>> {
    let _checkout = Checkout::lock(store)?;
    let files = Comparison::of(&checkout::trees(store)?, changes)?.files()?;
    Ok(files.into_iter().find(|file| file.path == path).and_then(|file| file.renamed_from))
}

fn quote(text: &str, place: &Place) -> Result<String> {
    let Some(Lines { first, last }) = place.lines else { return Ok(String::new()) };
    let lines: Vec<&str> = text.lines().collect();
    if first == 0 || first > last || last > lines.len() {
        let wrong = if first == 0 { first } else { first.max(last) };
        return Err(Error::new(format!("{} has no line {wrong}", place.path))
            .hint(format!("it has {}", count(lines.len(), "line"))));
    }
    // The lines around them can be what marks a secret, as the first line of a private key does.
    let start: usize = text.split_inclusive('\n').take(first - 1).map(str::len).sum();
    let length: usize =
        text[start..].split_inclusive('\n').take((last - first + 1).min(QUOTED_LINES)).map(str::len).sum();
    let mut secrets = secrets::find(text);
    secrets.retain(|secret| secret.range.start < start + length && secret.range.end > start);
    for secret in &mut secrets {
        secret.range = secret.range.start.saturating_sub(start)..(secret.range.end - start).min(length);
    }
    let masked = secrets::replace(&text[start..start + length], &secrets, secrets::MASK);
    Ok(masked.lines().map(|line| truncate(line, QUOTED_COLUMNS)).collect::<Vec<_>>().join("\n"))
}
