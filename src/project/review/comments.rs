//! Comments on the code. They wait on this machine until a decision takes them into its record.

use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::review::changes::{Changes, Scope, Version};
use crate::model::review::comment::{CodeComment, Place, QUOTED_LINES};
use crate::model::review::lines::Lines;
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

const QUOTED_COLUMNS: usize = 200;

/// Each on the lines where its code is in the folder now, which is where an agent will look for it.
pub fn placed(store: &Store, task: &Task, work: Option<&Work>) -> Vec<CodeComment> {
    let mut comments = TaskRecords::of(store).review_draft(task).comments;
    for comment in &mut comments {
        match text_in_folder(store, &comment.place.path) {
            Ok(Some(text)) => follow(store, comment, &text),
            Ok(None) | Err(_) => follow_in_diff(store, comment, work),
        }
        comment.version = None;
    }
    comments.sort_by(|left, right| left.place.cmp(&right.place));
    comments
}

/// Each on the lines where its code is in the task's diff, in the order of the files.
pub fn in_diff(store: &Store, task: &Task, work: Option<&Work>) -> Vec<CodeComment> {
    let mut comments = TaskRecords::of(store).review_draft(task).comments;
    for comment in &mut comments {
        follow_in_diff(store, comment, work);
    }
    comments.sort_by(|left, right| left.place.cmp(&right.place));
    // An edit can bring two to one place, where rewording the one would remove the other.
    comments.dedup_by(|later, earlier| {
        let is_same_place = later.place == earlier.place;
        if is_same_place {
            earlier.text += &format!("\n{}", later.text);
        }
        is_same_place
    });
    comments
}

fn follow_in_diff(store: &Store, comment: &mut CodeComment, work: Option<&Work>) {
    if comment.place.lines.is_some()
        && !comment.place.removed
        && let Some(change) = work.and_then(|work| work.changes.get(&comment.place.path))
        && let Some(version) = &change.after
        && comment.version.as_ref() != Some(version)
        && let Ok(text) = text_of(store, version)
    {
        follow(store, comment, &text);
        comment.version = Some(version.clone());
    }
}

/// Where the version that it was made on has been cleared away, only its quote is left to go by.
fn follow(store: &Store, comment: &mut CodeComment, text: &str) {
    let (Some(lines), false) = (comment.place.lines, comment.place.removed) else { return };
    let made_on = comment.version.as_ref().and_then(|version| text_of(store, version).ok());
    comment.place.lines = match made_on {
        Some(made_on) => Some(lines.followed(&made_on, text)),
        None => comment.lines_in(text).or(Some(lines)),
    };
}

/// Where a line of that version of a file is in the folder now.
pub fn line_in_folder(store: &Store, path: &str, version: &Version, line: usize) -> usize {
    match (text_of(store, version), text_in_folder(store, path)) {
        (Ok(then), Ok(Some(now))) => Lines { first: line, last: line }.followed(&then, &now).first,
        _ => line,
    }
}

fn text_in_folder(store: &Store, path: &str) -> Result<Option<String>> {
    Ok(disk::read(&store.found_file(path)?)?.map(|content| spelled_out(&content)))
}

fn text_of(store: &Store, version: &Version) -> Result<String> {
    Ok(spelled_out(&Blobs::of(&checkout::trees(store)?).read(version)?))
}

/// Without text, it removes the comment at that place. `shown` is the version that its lines were counted in, if the
/// person has been reading one.
pub fn set(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    place: &Place,
    scope: Scope,
    shown: Option<&Version>,
    typed: &str,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let work = known_work(tx.store, task, tx.now).ok();
    let log = review_log::read(tx.store, &Folder::of(task)?);
    let no_work = Work::default();
    let known = work.as_ref().unwrap_or(&no_work);
    let place = Place { path: full_path(tx.store, &known.changes, &place.path)?, ..place.clone() };

    let mut comment = CodeComment {
        place: place.clone(),
        code: String::new(),
        version: shown.cloned(),
        text: String::new(),
        signature: signature(tx, work.as_ref()),
    };
    let is_removal = typed.trim().is_empty();
    if !is_removal {
        // A file that the task has put back as it was is only among the changes since the review.
        let changes = known.changes_in(scope, &log);
        let changes = if changes.contains_key(&place.path) { changes } else { &known.changes };
        let commented = match shown {
            Some(version) => text_of(tx.store, version).map_err(|_| {
                Error::new(format!("{} has changed since it was shown", place.path)).hint("read it again")
            })?,
            None => commented_text(tx.store, changes, &place)?,
        };
        if shown.is_none() && place.lines.is_some() && !place.removed {
            comment.version = changes.get(&place.path).and_then(|change| change.after.clone());
        }
        comment.code = quote(&commented, &place)?;
        comment.text = text::accept("comment", typed, MAX_TEXT_CHARS)?;
    }
    if shown.is_some() {
        follow_in_diff(tx.store, &mut comment, work.as_ref());
    }

    let mut comments = in_diff(tx.store, task, work.as_ref());
    let earlier = comments.extract_if(.., |earlier| earlier.place == comment.place).count();
    let summary = if !is_removal {
        comments.push(comment);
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
        return text_in_folder(store, &place.path)?.ok_or_else(|| {
            Error::new(format!("there is no file {}", place.path))
                .hint("`meridian-tui task diff ID --stat` lists the changed ones")
        });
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
