//! Comments on a plan's lines. They wait on this machine until a decision takes them into its record.

use crate::error::Result;
use crate::model::id::TaskRef;
use crate::model::plan::Comment;
use crate::model::task::Task;
use crate::model::text;
use crate::model::text::{MAX_TEXT_CHARS, decode};
use crate::project::report::OperationReport;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::local::task_records::{TaskRecords, comments_file};
use crate::store::transaction::Transaction;

/// Each on the line where its quote is now, in the order of the text.
pub fn placed(mut comments: Vec<Comment>, plan: &[u8]) -> Vec<Comment> {
    let plan = decode(plan);
    for comment in &mut comments {
        comment.line = comment.line_in(&plan).unwrap_or(comment.line);
    }
    comments.sort_by_key(|comment| comment.line);
    comments
}

pub fn set(tx: &mut Transaction<'_>, id: &TaskRef, new: &Comment) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let plan = read_plan(tx.store, &Folder::of(task)?)?;
    let records = TaskRecords::of(tx.store);
    let mut comments = placed(records.comments(task), plan.under_review());
    let line = new.line_in(&decode(plan.under_review())).unwrap_or(new.line);
    comments.retain(|old| old.line != line || old.quote != new.quote);
    let is_removal = new.text.trim().is_empty();
    if !is_removal {
        comments.push(Comment {
            line,
            quote: new.quote.clone(),
            text: text::accept("comment", &new.text, MAX_TEXT_CHARS)?,
        });
    }
    records.claim_under(tx.lock(), task)?;
    if comments.is_empty() {
        tx.write(&comments_file(&task.id), None)?;
    } else {
        tx.write_state(comments_file(&task.id), &comments)?;
    }
    let verb = if is_removal { "Removed the comment" } else { "Commented" };
    Ok(OperationReport::new(format!("{verb} on line {line} of the plan of {}", task.id), vec![task.id.clone()]))
}

/// Undoing the decision gives them back.
pub fn take(tx: &mut Transaction<'_>, task: &Task, plan: &[u8]) -> Result<Vec<Comment>> {
    let comments = placed(TaskRecords::of(tx.store).comments(task), plan);
    tx.write(&comments_file(&task.id), None)?;
    Ok(comments)
}
