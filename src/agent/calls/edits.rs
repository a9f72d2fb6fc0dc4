//! What an agent's own edits leave on record: the task's log and evidence, unread marks, and the journal.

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
        && let Ok(folder) = Folder::of(&task)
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

/// For a call that succeeded. `path` is from the project's root.
pub(super) fn note(request: &mut SessionRequest<'_>, call: &ToolUse, path: &str) -> Result<()> {
    match in_folder(path) {
        Some(file) => note_in_folder(request, call, file),
        None => note_in_code(request, path),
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

fn note_in_code(request: &mut SessionRequest<'_>, path: &str) -> Result<()> {
    let work = &mut request.lineage.root_mut().work;
    work.turn_log.note_edit(path);
    work.has_unlogged_edits = true;
    if !is_prose(path) {
        work.checks = Some(Vec::new());
    }
    let Some(task) = request.active_task() else { return Ok(()) };
    let project = &request.view.project;
    project.task_records().update_evidence(&task, |evidence| evidence.edited(path))?;
    let is_first_edit = request.lineage.root_mut().noted_edits.insert(format!("{} {path}", task.id));
    if is_first_edit {
        log_activity(project, &task, &format!("Edited `{path}`"))?;
        project.mark_unread(&task.id, &redacted_text(&format!("Edited {path}")))?;
    }
    Ok(())
}

/// Adds a line to the task's log, redacted as in the audit log.
pub fn log_activity(project: &Project, task: &Task, text: &str) -> Result<()> {
    project.note_activity(task, &redacted_text(text))
}
