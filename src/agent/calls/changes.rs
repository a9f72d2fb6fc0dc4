//! What a call has changed in the code, as git sees it. Outside git, only an edit tool's own word is left.

use std::collections::BTreeSet;

use crate::agent::calls::checks::only_checks;
use crate::agent::calls::edits::log_activity;
use crate::agent::calls::redaction::redacted_text;
use crate::agent::session::loose_edits;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::{Action, CallEnd, Reach, ToolUse};
use crate::agent::view::in_folder;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::evidence::is_prose;
use crate::model::text::some_of;
use crate::project::{Aftermath, Writer, WriterReach, Written};

/// More than this share one line of the task's log.
const MAX_LOGGED_FILES: usize = 10;
const MAX_MENTIONED: usize = 50;
const ELSEWHERE: &str = "the agent worked in another worktree, whose changes are not followed from this one";

/// What a person has changed while the agent was idle is not the task's.
pub fn begin_turn(request: &SessionRequest<'_>) {
    if let Some(task) = request.active_task() {
        request.view.project.tracking().go_on_with(&task, request.run_id).ok();
    }
}

/// Nothing for a call that cannot change the code.
fn reach(call: &ToolUse, edited: &[String]) -> Option<WriterReach> {
    match call.action {
        Action::Edit(_) => {
            let code: Vec<String> = edited.iter().filter(|path| in_folder(path).is_none()).cloned().collect();
            if !code.is_empty() {
                return Some(WriterReach::Files(code));
            }
            // A file outside the project can still be in its repository.
            if edited.len() < call.edits().len() { Some(WriterReach::Anything) } else { None }
        }
        Action::Shell(_) | Action::Other(Reach::Unknown) => Some(WriterReach::Anything),
        Action::Read(_)
        | Action::Search
        | Action::Meridian(_)
        | Action::Other(Reach::ChangesNothing | Reach::Delegates | Reach::MovesSession) => None,
    }
}

fn holding_task(request: &SessionRequest<'_>) -> Option<TaskId> {
    Some(request.lineage.current.last_hold.as_ref()?.task.clone())
}

pub(super) fn begin(request: &SessionRequest<'_>, call: &ToolUse, edited: &[String]) {
    let Some(reach) = reach(call, edited) else { return };
    let at_work = request.lineage.tasks_at_work(request.view);
    if is_in_other_worktree(request, call) {
        for task in &at_work {
            request.view.project.tracking().note_gap(&task.id, ELSEWHERE).ok();
        }
    }
    let mut is_loose = at_work.iter().all(|task| task.is_closed());
    let mut tasks: Vec<TaskId> = at_work.into_iter().map(|task| task.id).collect();
    // `git stash` can take a new task out of the backlog, until the very call that brings its changes back.
    if let Some(id) = request.lineage.sessions().find_map(|session| session.task.as_ref())
        && request.view.task(id).is_none()
    {
        tasks.push(id.clone());
        is_loose = false;
    }
    let writer = Writer {
        session: request.session_id().to_owned(),
        call: call.id.clone(),
        run: request.run_id.to_owned(),
        held_by: holding_task(request),
        root_session: request.lineage.root().id.clone(),
        is_loose,
        tasks,
        reach,
    };
    request.view.project.tracking().calls().begin(writer, &mentioned(request, call, edited)).ok();
}

/// A host can move a session's shell and edits there, and leave its hooks here.
fn is_in_other_worktree(request: &SessionRequest<'_>, call: &ToolUse) -> bool {
    let edited = call.edits().iter().map(|edit| &edit.path.resolved);
    let mut places = edited.chain(call.command().map(|command| &command.directory));
    places.any(|place| request.view.project.files().other_worktree_path(place).is_some())
}

/// Only a hint at which files to look at more closely.
pub(super) fn mentioned(request: &SessionRequest<'_>, call: &ToolUse, edited: &[String]) -> Vec<String> {
    let mut paths = edited.to_vec();
    if let Some(command) = call.command() {
        let words = command.text.split(|mark: char| mark.is_whitespace() || "'\"()<>|&;=,".contains(mark));
        let files =
            words.take(10 * MAX_MENTIONED).map(|word| command.directory.join(word)).filter(|path| path.is_file());
        paths.extend(files.take(MAX_MENTIONED).filter_map(|path| request.view.project.files().path_in_project(&path)));
    }
    paths.retain(|path| in_folder(path).is_none());
    paths
}

/// Nothing where git could not tell, or the call could not write.
pub(super) fn end(
    request: &mut SessionRequest<'_>,
    call: &ToolUse,
    edited: &[String],
    end: &CallEnd,
    goes_on: bool,
) -> Result<Option<Written>> {
    if reach(call, edited).is_none() {
        return Ok(None);
    }
    let aftermath = Aftermath {
        is_still_held: holding_task(request).is_some(),
        may_not_have_run: call.command().is_some() && end.error.is_some() && end.exit_code.is_none(),
        only_checks: call.command().is_some_and(only_checks),
        goes_on,
    };
    let Ok(Some(written)) = request.view.project.tracking().calls().end(request.session_id(), &call.id, aftermath)
    else {
        return Ok(None);
    };
    note(request, &written)?;
    Ok(Some(written))
}

pub(super) fn end_turn(request: &mut SessionRequest<'_>) -> Result<()> {
    for written in
        request.view.project.tracking().calls().end_turn(request.session_id(), request.run_id).unwrap_or_default()
    {
        note(request, &written)?;
    }
    loose_edits::end_turn(request);
    Ok(())
}

fn note(request: &mut SessionRequest<'_>, written: &Written) -> Result<()> {
    if written.held_by.is_some() {
        request.lineage.current.past_hold.extend(written.paths.iter().cloned());
    }
    if request.active_task().is_none() {
        request.lineage.root_mut().loose_edits.note(&written.paths, written.is_for_no_task);
    }
    note_edited(request, &written.paths)
}

/// For the reminders, the task's log and its unread mark.
pub(super) fn note_edited(request: &mut SessionRequest<'_>, paths: &BTreeSet<String>) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let work = &mut request.lineage.root_mut().work;
    work.has_changed_files = true;
    work.has_unlogged_edits = true;
    for path in paths {
        work.turn_log.note_edit(path);
        work.has_edited_code |= !is_prose(path);
    }
    let Some(task) = request.active_task() else { return Ok(()) };
    let project = &request.view.project;
    let noted = &mut request.lineage.root_mut().noted_edits;
    let new: Vec<&String> = paths.iter().filter(|path| !noted.contains(&format!("{} {path}", task.id))).collect();
    if new.len() > MAX_LOGGED_FILES {
        let summary = format!("Edited {}", some_of(new));
        log_activity(project, &task, &summary)?;
        return project.mark_unread(&task.id, &redacted_text(&summary));
    }
    for path in new {
        noted.insert(format!("{} {path}", task.id));
        log_activity(project, &task, &format!("Edited `{path}`"))?;
        project.mark_unread(&task.id, &redacted_text(&format!("Edited {path}")))?;
    }
    Ok(())
}

/// Putting the files back is left to the person, since one of them may hold another's work.
pub fn take_news_of_hold(request: &mut SessionRequest<'_>) -> Option<String> {
    let paths = std::mem::take(&mut request.lineage.current.past_hold);
    if paths.is_empty() {
        return None;
    }
    let named: Vec<&str> = paths.iter().take(MAX_MENTIONED).map(String::as_str).collect();
    let more =
        if paths.len() > named.len() { format!(" and {} more", paths.len() - named.len()) } else { String::new() };
    Some(format!(
        "code edits are held, and these files changed during your call: {}{more}. The user sees that in their inbox, and may take it back. Change nothing more until the plan is approved, and tell them what you did.",
        named.join(", ")
    ))
}
