//! The two ends of a tool call: whether it may begin, and what is recorded and said when it ends.
//!
//! Both together have a budget of 2 ms, and for a call that can write of one look at the working tree.
//! An end may never be reported; such a call ends with its session's turn.

pub mod audit;
pub mod background;
pub mod changes;
mod checks;
mod commits;
pub mod edits;
pub mod handing_over;
pub mod open;
pub mod redaction;

use std::time::SystemTime;

use crate::agent::calls::audit::{Audit, Ending};
use crate::agent::calls::checks::Around;
use crate::agent::calls::open::{CallState, OpenCall, Watch};
use crate::agent::calls::redaction::redacted_text;
use crate::agent::context::recall::Recall;
use crate::agent::guard;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::guard::hold_review;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{Session, Told};
use crate::agent::session::task_dispatch;
use crate::agent::text::escaped;
use crate::agent::tool_use::{Action, CallEnd, ShellCommand, Target, ToolUse};
use crate::agent::view::{ProjectView, in_folder};
use crate::error::Result;
use crate::project::FileRole;

const MAX_TOLD: usize = 20;
/// Where files are read through the shell, so many of those that a command names bring their memories.
const MAX_NAMED_FILES: usize = 4;

/// Gives the refusal, if the call may not go ahead.
pub fn before_call(request: &mut SessionRequest<'_>, call: &ToolUse) -> Result<Option<String>> {
    let view = request.view;
    view.project.authorship().notice_outside_changes()?;
    let refusal = guard::refusal(request, call)?;
    let edited = edited_paths(view, call);
    let object = object_of(view, call);
    let action = format!("{} {}", call.name, object.as_deref().unwrap_or_default());

    if let Some(reason) = refusal {
        let refusal = format!("Meridian: {reason}.");
        request.lineage.note_action(view.project.now(), &format!("refused: {action}"));
        Audit::of(request).refused_call(call, &edited, &refusal);
        open(request, call, object, CallState::Refused, Watch::default());
        return Ok(Some(escaped(&refusal)));
    }

    let may_change_records = call.command().is_some() || edited.iter().any(|path| in_folder(path).is_some());
    if may_change_records {
        // What has changed up to here is not this call's doing.
        hold_review::review_others(view, request.open_calls, &mut request.lineage)?;
        let key = writing_call_key(request.session_id(), &call.id);
        request.lineage.root_mut().work.writing_calls.insert(key);
    }
    request.lineage.note_action(view.project.now(), &action);
    changes::begin(request, call, &edited);
    let mut watch = Watch {
        files: edits::watch(request, call, &edited),
        tasks: handing_over::watch(request, call, &edited),
        ..Watch::default()
    };
    if let Some(command) = call.command() {
        watch.tree = view.project.tracking().last_tree();
        checks::before_command(request, command)?;
    }
    if call.command().is_some_and(|command| commits::may_commit(&command.text)) {
        watch.bookmark = view.project.commits().bookmark();
    }
    let state = if call.may_write() { CallState::MayBeWriting } else { CallState::Looking };
    open(request, call, object, state, watch);
    Ok(None)
}

fn open(request: &mut SessionRequest<'_>, call: &ToolUse, object: Option<String>, state: CallState, watch: Watch) {
    request.open_calls.begin(OpenCall {
        session: request.lineage.current.id.clone(),
        id: call.id.clone(),
        tool: call.name.clone(),
        object,
        began: SystemTime::now(),
        state,
        watch,
    });
}

/// For a call that has ended, however it did. Gives text to add to its result.
pub fn after_call(request: &mut SessionRequest<'_>, call: &ToolUse, end: &CallEnd) -> Result<Option<String>> {
    let view = request.view;
    let mut ending = Ending { end, success: has_succeeded(call, end), duration: None, change: None };
    let mut watch = Watch::default();
    let mut began = None;
    if let Some(open) = request.open_calls.end(&request.lineage.current.id, &call.id) {
        match open.state {
            CallState::Refused => return Ok(None),
            CallState::Looking | CallState::MayBeWriting => watch = open.watch,
            CallState::Overdue(change) => ending.change = change,
        }
        ending.duration = Some(open.began.elapsed().unwrap_or_default());
        began = Some(open.began);
    }
    if ending.change.is_none() {
        ending.change = request.open_calls.claim_change(&request.lineage.current.id, &call.name);
    }

    edits::journal(request, watch.files)?;
    let key = writing_call_key(request.session_id(), &call.id);
    if request.lineage.root_mut().work.writing_calls.remove(&key) {
        hold_review::review_others(view, request.open_calls, &mut request.lineage)?;
    }
    let goes_on = call.command().is_some_and(|command| goes_on(command, end));
    if goes_on {
        request.lineage.current.has_left_a_command_running = true;
        request.lineage.root_mut().has_left_a_command_running = true;
    }
    let edited = edited_paths(view, call);
    let written = changes::end(request, call, &edited, end, goes_on)?;
    background::note_call(request, call, end, began, Around { before: watch.tree.clone(), written: written.as_ref() });
    let of_claims = match &watch.tasks {
        Some(tasks) => handing_over::notice(request, tasks, watch.bookmark.as_ref())?,
        None => Vec::new(),
    };
    let success = ending.success;
    Audit::of(request).ended_call(call, &edited, ending);
    if let Some(bookmark) = &watch.bookmark {
        commits::record(view, &request.lineage, bookmark)?;
    }

    // Only a result that succeeded, and that goes to the model, can be added to.
    let mut notices = if end.error.is_none() && !call.is_nested { take_news(request, call)? } else { Vec::new() };
    notices.extend(of_claims);
    if (call.command().is_some() || !edited.is_empty())
        && view.project.authorship().notice_agents_changes()?
        && request.settings.backlog_check
        && let Some(damage) = backlog_damage(view)
    {
        notices.push(damage);
    }
    if let Some(command) = call.command()
        && !end.is_running
        && let Some(suggestion) =
            checks::note(request, command, end, Around { before: watch.tree, written: written.as_ref() })?
    {
        notices.push(suggestion);
    }
    add_to_turn_log(request, call, end);
    for seen in end.output.iter().chain(call.command().map(|command| &command.text)) {
        ReadingGate::of(request).note_text(seen)?;
    }
    if success {
        notices.extend(note_files(request, call, &edited, written.is_some())?);
    }
    Ok(as_addition(&notices))
}

/// Ends the session's calls whose end was not reported. What they did is recorded; how they ended is not known.
pub fn end_unreported(request: &mut SessionRequest<'_>) -> Result<()> {
    let view = request.view;
    if !request.host.reports_late {
        for call in request.open_calls.under_way(&request.lineage.current.id) {
            Audit::of(request).unreported_call(call);
        }
    }
    let watches = request.open_calls.end_turn(&request.lineage.current.id);
    let prefix = writing_call_key(request.session_id(), "");
    let writing_calls = &mut request.lineage.root_mut().work.writing_calls;
    if writing_calls.iter().any(|key| key.starts_with(&prefix)) {
        writing_calls.retain(|key| !key.starts_with(&prefix));
        hold_review::review_others(view, request.open_calls, &mut request.lineage)?;
        view.project.authorship().notice_agents_changes()?;
    }
    changes::end_turn(request)?;
    for Watch { bookmark, files, tasks, tree: _ } in watches {
        if let Some(tasks) = tasks {
            handing_over::notice(request, &tasks, bookmark.as_ref())?;
        }
        edits::journal(request, files)?;
        if let Some(bookmark) = bookmark {
            commits::record(view, &request.lineage, &bookmark)?;
        }
    }
    Ok(())
}

/// A call's id is unique only within its session.
fn writing_call_key(session: &str, call: &str) -> String {
    format!("{session} {call}")
}

/// From the project's root, and without those that lie outside.
fn edited_paths(view: &ProjectView, call: &ToolUse) -> Vec<String> {
    call.edits().iter().filter_map(|edit| view.project_path(&edit.path)).collect()
}

/// Its command, or else its file or address.
fn object_of(view: &ProjectView, call: &ToolUse) -> Option<String> {
    if let Some(command) = call.command() {
        return Some(redacted_text(&command.text));
    }
    Some(match call.target.as_ref()? {
        Target::Address(address) => redacted_text(address),
        Target::File(path) => redacted_text(view.project_path(path).as_ref().unwrap_or(&path.written)),
    })
}

fn has_succeeded(call: &ToolUse, end: &CallEnd) -> bool {
    if end.error.is_some() {
        return false;
    }
    call.command().is_none() || end.exit_code == Some(0)
}

/// Whether part of the command may go on after its call has ended.
fn goes_on(command: &ShellCommand, end: &CallEnd) -> bool {
    if command.is_background || (end.exit_code.is_none() && end.error.is_none() && !end.is_unknown) {
        return true;
    }
    let without_other_uses = command.text.replace("&&", "").replace(">&", "").replace("&>", "").replace("|&", "");
    without_other_uses.split_whitespace().any(|word| word.trim_end_matches(')').ends_with('&') || word == "setsid")
}

fn as_addition(notices: &[String]) -> Option<String> {
    if notices.is_empty() {
        return None;
    }
    Some(escaped(&format!("Meridian: {}", notices.join(" "))))
}

/// What a person has said or done meanwhile. It is given only once, so the session keeps a copy.
fn take_news(request: &mut SessionRequest<'_>, call: &ToolUse) -> Result<Vec<String>> {
    let mut news = task_dispatch::take_messages(request)?;
    if let Some(retractions) = Recall::of(request).retractions() {
        news.push(retractions);
    }
    if let Some(text) = as_addition(&news) {
        keep_told(&mut request.lineage.current, Told { call: call.id.clone(), text });
    }
    Ok(news)
}

fn keep_told(session: &mut Session, told: Told) {
    session.told.push(told);
    let excess = session.told.len().saturating_sub(MAX_TOLD);
    session.told.drain(..excess);
}

fn backlog_damage(view: &ProjectView) -> Option<String> {
    let is_backlog = |path: &str| path.rsplit('/').next().map(FileRole::of) == Some(FileRole::Backlog);
    let fault = view.tasks().damage().into_iter().find(|fault| is_backlog(&fault.file))?;
    Some(format!(
        "the backlog is broken at {fault}. Fix that line now, or run `meridian-tui doctor --fix`. task-manager changes tasks safely."
    ))
}

fn add_to_turn_log(request: &mut SessionRequest<'_>, call: &ToolUse, end: &CallEnd) {
    let turn_log = &mut request.lineage.root_mut().work.turn_log;
    match &call.action {
        Action::Shell(command) => {
            // Without an exit code it was stopped, or is still running.
            if let Some(code) = end.exit_code {
                turn_log.note_command(redacted_text(&command.text), code);
            }
            return;
        }
        // An edit that misses its text is a slip, not a fact about the project.
        Action::Edit(_) => return,
        Action::Read(_) | Action::Search => turn_log.note_lookup(),
        Action::Meridian(_) | Action::Other(_) => {}
    }
    if end.error.is_some()
        && let Some(object) = object_of(request.view, call)
    {
        turn_log.note_failed_call(format!("{} {object}", call.name));
    }
}

/// Records what a call that succeeded has read and edited, and gives the memories that link to those files.
fn note_files(
    request: &mut SessionRequest<'_>,
    call: &ToolUse,
    edited: &[String],
    is_in_git: bool,
) -> Result<Vec<String>> {
    let read_path = call.read().and_then(|read| request.view.project_path(&read.path));
    let mut named = Vec::new();
    if request.host.read_tool.is_none() && call.command().is_some() {
        named = changes::mentioned(request, call, &[]);
        named.truncate(MAX_NAMED_FILES);
    }
    let mut recalled = Vec::new();
    for path in edited.iter().chain(&read_path).chain(&named) {
        if let Some(memories) = Recall::of(request).for_file(path)? {
            recalled.push(memories + "\n");
        }
    }
    ReadingGate::of(request).note_call(call.read().zip(read_path.as_deref()))?;
    for path in edited {
        edits::note(request, call, path, is_in_git)?;
    }
    Ok(recalled)
}
