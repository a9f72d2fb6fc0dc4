//! What an agent's own edits leave on record: the task's log and evidence, unread marks, and the journal.

use crate::agent::calls::changes;
use crate::agent::calls::open::WatchedFile;
use crate::agent::calls::redaction::redacted_text;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::ToolUse;
use crate::agent::view::in_folder;
use crate::error::Result;
use crate::model::plan::fingerprint;
use crate::model::task::Task;
use crate::model::task::evidence::is_prose;
use crate::project::{FileRole, Folder, Project};

/// The files of `.meridian/` that the call may edit, as they are before it.
pub(super) fn watch(request: &SessionRequest<'_>, call: &ToolUse, edited: &[String]) -> Vec<WatchedFile> {
    let mut files: Vec<String> = edited.iter().filter_map(|path| in_folder(path)).map(str::to_owned).collect();
    files.retain(|file| FileRole::of(file) != FileRole::State);
    // Steps are often ticked with `sed`.
    if call.command().is_some_and(|command| command.text.contains("-plan.md"))
        && let Some(task) = request.active_task()
        && let Ok(folder) = Folder::of(&request.view.governing_plan(&task).owner)
    {
        files.push(folder.plan());
    }
    let mut watched = Vec::new();
    for file in files {
        if let Ok(before) = request.view.project.files().read(&file) {
            watched.push(WatchedFile { file, before, counts_only_ticks: call.command().is_some() });
        }
    }
    watched
}

/// Puts what a call did to those files on record as the session's, so that the host's undo reaches it.
pub(super) fn journal(request: &SessionRequest<'_>, watched: Vec<WatchedFile>) -> Result<()> {
    let wording = |plan: &Option<Vec<u8>>| fingerprint(plan.as_deref().unwrap_or_default());
    for WatchedFile { file, before, counts_only_ticks } in watched {
        let after = request.view.project.files().read(&file)?;
        if counts_only_ticks && wording(&before) != wording(&after) {
            continue;
        }
        let project = request.view.project.acting_as(request.actor()).in_session(Some(request.session_id().to_owned()));
        project.host_undos(request.host.id).journal_edit(&file, before, after, request.view.task_with_file(&file))?;
    }
    Ok(())
}

/// For a call that succeeded. `path` is from the project's root, and `is_in_git` says that git has told of the call.
pub(super) fn note(request: &mut SessionRequest<'_>, call: &ToolUse, path: &str, is_in_git: bool) -> Result<()> {
    match in_folder(path) {
        Some(file) => note_in_folder(request, call, file),
        None if is_in_git => Ok(()),
        None => note_outside_git(request, path),
    }
}

fn note_in_folder(request: &mut SessionRequest<'_>, call: &ToolUse, file: &str) -> Result<()> {
    if file.ends_with("-context.md") {
        for edit in call.edits() {
            request.lineage.root_mut().work.note_logged(&edit.change.added_lines());
        }
    }
    if let Some(task) = request.view.task_with_file(file)
        && let Some((_, name)) = file.rsplit_once('/')
    {
        request.view.project.mark_unread(&task, &format!("Edited {name}"))?;
    }
    Ok(())
}

fn note_outside_git(request: &mut SessionRequest<'_>, path: &str) -> Result<()> {
    let project = &request.view.project;
    let tasks = request.lineage.tasks_at_work(request.view);
    for task in &tasks {
        project.task_records().update_evidence(task, |evidence| {
            evidence.files.insert(path.to_owned());
        })?;
    }
    if !is_prose(path) {
        project.checks().supersede(&tasks)?;
    }
    changes::note_edited(request, &[path.to_owned()].into())
}

/// Adds a line to the task's log, redacted as in the audit log.
pub fn log_activity(project: &Project, task: &Task, text: &str) -> Result<()> {
    project.note_activity(task, &redacted_text(text))
}
