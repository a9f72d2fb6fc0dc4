//! A task's commits. They wait in `.state/` until it closes, so that committing leaves the tree clean.

use std::cmp::Reverse;

use crate::error::Result;
use crate::model::fields;
use crate::model::task::Task;
use crate::model::task::code::{COMMITS, Code};
use crate::project::report::OperationReport;
use crate::project::tasks::briefs::brief_fields;
use crate::project::tasks::set::TaskSet;
use crate::store::Store;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::git::commits::{Commits, comments_naming};
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::Transaction;

pub fn code_of(store: &Store, task: &Task) -> Code {
    let git = store.git();
    if !git.works_here() {
        return Code::default();
    }
    let history = Commits::of(git);
    let brief = Folder::of(task).ok().and_then(|folder| brief::read(store, &folder)).unwrap_or_default();
    let mut recorded = history.by_hash(fields::list(&brief, COMMITS).iter().map(String::as_str));
    recorded.extend(TaskRecords::of(store).evidence(task).commits);
    let mut commits = history.naming(&task.id, &TaskSet::load(store).backlog().namesakes(&task.id));
    for commit in history.current_forms(&recorded).into_iter().rev() {
        if !commits.contains(&commit) {
            commits.push(commit);
        }
    }
    commits.sort_by_key(|commit| Reverse(commit.at));
    Code { commits, mentions: comments_naming(git, &task.id), is_in_git: true }
}

pub(super) fn write_to_brief(tx: &mut Transaction<'_>, task: &Task, report: &mut OperationReport) -> Result<()> {
    let recorded = TaskRecords::of(tx.store).evidence(task).commits;
    let commits = Commits::of(tx.store.git()).current_forms(&recorded);
    if commits.is_empty() {
        return Ok(());
    }
    let Ok(folder) = Folder::of(task) else { return Ok(()) };
    let listed = fields::list(&brief_fields(tx, &folder).unwrap_or_default(), COMMITS);
    let mut add: Vec<String> = commits.into_iter().map(|commit| commit.hash).collect();
    add.retain(|hash| !listed.iter().any(|start| hash.starts_with(start)));
    if add.is_empty() {
        return Ok(());
    }
    let edits = [(COMMITS.to_owned(), Edit::List { remove: Vec::new(), add })];
    let Some(brief) = patch::edit_document(&tx.read(&folder.brief())?.unwrap_or_default(), &edits) else {
        report.warnings.push(format!("the commits of {} are not in its brief, which cannot be edited safely", task.id));
        return Ok(());
    };
    tx.write_mergeable(&folder.brief(), Some(brief))
}
