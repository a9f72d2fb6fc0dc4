//! Comments on a plan's lines. They wait on this machine until a decision takes them into its record.

use crate::error::Result;
use crate::model::plan::Comment;
use crate::model::task::Task;
use crate::model::text;
use crate::model::text::{MAX_TEXT_CHARS, decode};
use crate::project::OperationReport;
use crate::store::backlog::folders::Folder;
use crate::store::local::marks::comments_file;
use crate::store::transaction::Transaction;

/// Each on the line where its quote is now, in the order of the text.
pub fn placed(mut comments: Vec<Comment>, plan: &[u8]) -> Vec<Comment> {
    let plan = decode(plan);
    comments.iter_mut().for_each(|comment| comment.line = comment.line_in(&plan).unwrap_or(comment.line));
    comments.sort_by_key(|comment| comment.line);
    comments
}

pub fn set(tx: &mut Transaction<'_>, id: &str, new: &Comment) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let plan = tx.store.read_plan(&Folder::of(task)?, &mut Vec::new())?;
    let mut comments = placed(tx.store.comments(task), plan.under_review());
    let line = new.line_in(&decode(plan.under_review())).unwrap_or(new.line);
    comments.retain(|own| (own.line, &own.quote) != (line, &new.quote));
    let is_removal = new.text.trim().is_empty();
    if !is_removal {
        comments.push(Comment {
            line,
            quote: new.quote.clone(),
            text: text::accept("comment", &new.text, MAX_TEXT_CHARS)?,
        });
    }
    let content = (!comments.is_empty()).then(|| serde_json::to_vec(&comments).unwrap_or_default());
    tx.store.claim_records(task)?;
    tx.write(&comments_file(&task.id), content, false)?;
    let verb = if is_removal { "Removed the comment" } else { "Commented" };
    Ok(OperationReport::new(format!("{verb} on line {line} of the plan of {}", task.id), vec![task.id.clone()]))
}

/// Undoing the decision gives them back.
pub fn take(tx: &mut Transaction<'_>, task: &Task, plan: &[u8]) -> Result<Vec<Comment>> {
    let comments = placed(tx.store.comments(task), plan);
    tx.write(&comments_file(&task.id), None, false).map(|()| comments)
}
