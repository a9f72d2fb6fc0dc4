//! A task's commits. They wait in `.state/` until it closes, so that committing leaves the tree clean.

use std::cmp::Reverse;

use crate::error::Result;
use crate::model::fields;
use crate::model::task::Task;
use crate::model::task::code::{COMMITS, Code};
use crate::project::tasks::briefs::brief_fields;
use crate::project::{OperationReport, Project};
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::transaction::Transaction;

impl Project {
    /// Runs git a few times, and searches the whole worktree.
    pub fn code_of(&self, task: &Task) -> Code {
        if !self.store.is_in_git() {
            return Code::default();
        }
        let brief =
            Folder::of(task).ok().and_then(|folder| yaml::read_fields(&self.store.read(&folder.brief()).ok()??).ok());
        let listed = brief.map(|brief| fields::list(&brief, COMMITS)).unwrap_or_default();
        let mut recorded = self.store.commits_by_hash(&listed.iter().map(String::as_str).collect::<Vec<_>>());
        recorded.extend(self.store.evidence_log(task).commits);
        let tasks = self.tasks();
        let mut commits = self.store.commits_naming(&task.id, &tasks.backlog().namesakes(&task.id));
        let unnamed = self.store.current_forms(&recorded).into_iter().rev().filter(|own| !commits.contains(own));
        commits.extend(unnamed.collect::<Vec<_>>());
        commits.sort_by_key(|commit| Reverse(commit.at));
        Code { commits, mentions: self.store.comments_naming(&task.id), is_in_git: true }
    }
}

pub fn write_to_brief(tx: &mut Transaction<'_>, task: &Task, report: &mut OperationReport) -> Result<()> {
    let commits = tx.store.current_forms(&tx.store.evidence_log(task).commits);
    let Some(folder) = Folder::of(task).ok().filter(|_| !commits.is_empty()) else { return Ok(()) };
    let listed = brief_fields(tx, &folder).map(|brief| fields::list(&brief, COMMITS)).unwrap_or_default();
    let add: Vec<String> = commits
        .into_iter()
        .map(|commit| commit.hash)
        .filter(|hash| !listed.iter().any(|own| hash.starts_with(own)))
        .collect();
    if add.is_empty() {
        return Ok(());
    }
    let edits = [(COMMITS.to_owned(), Edit::List { remove: Vec::new(), add })];
    match patch::edit_document(&tx.read(&folder.brief())?.unwrap_or_default(), &edits) {
        Some(brief) => tx.write(&folder.brief(), Some(brief), true),
        None => {
            report
                .warnings
                .push(format!("the commits of {} are not in its brief, which cannot be edited safely", task.id));
            Ok(())
        }
    }
}
