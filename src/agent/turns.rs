//! The course of a session: a user's prompt, compaction, the end of a turn, and waking for the next.

use crate::agent::calls;
use crate::agent::calls::audit::Audit;
use crate::agent::calls::changes;
use crate::agent::context::active_task::{CATCH_UP, describe_task};
use crate::agent::context::block::forget_block;
use crate::agent::context::note_new_message;
use crate::agent::context::recall::Recall;
use crate::agent::context::reviews;
use crate::agent::context::unheard_decisions::take_decisions;
use crate::agent::context::verification;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::learning::turn_log::TurnLog;
use crate::agent::learning::{lessons, reminders, survey, upkeep};
use crate::agent::session::queue::Interruption;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Work;
use crate::agent::session::{claims, queue, switching, task_dispatch};
use crate::agent::text::{clipped, escaped, message};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::metric::MetricEvent;
use crate::model::memory::usage::Use;
use crate::model::task::Task;
use crate::project::{Part, Project};

/// How the message of Meridian's `/work` command begins.
const CHOICE: &str = "Work on this Meridian task:";
const TOPIC_CHARS: usize = 60;

/// For each message of the user, or of a parent to its child. Gives text to attach to it.
pub fn prompt(request: &mut SessionRequest<'_>, text: &str) -> Result<Option<String>> {
    request.view.project.authorship().notice_outside_changes()?;
    let previous_run = std::mem::replace(&mut request.lineage.current.prompted_in, request.run_id.to_owned());
    let is_survey = survey::goes_on_after(&request.lineage, text);
    request.lineage.current.work.is_survey = is_survey;
    if request.lineage.is_child() {
        return Ok(None);
    }
    begin_turn(request, text)?;

    let mut notes = take_decisions(request)?;
    let is_resumed = !previous_run.is_empty() && previous_run != request.run_id;
    if let Some(typed) = typed_choice(text) {
        notes.push(take_choice(request, typed)?);
    } else if let Some(sent) = task_dispatch::receive_at_prompt(request)? {
        notes.push(sent);
    } else if let Some(lost) = claims::keep_up(request)? {
        notes.push(lost);
    } else if is_resumed && let Some(task) = request.active_task() {
        let task = describe_task(&request.view.project, &task, &request.lineage.current);
        ReadingGate::of(request).count_as_read(task.whole_files)?;
        notes.push(format!("this session has been resumed. {CATCH_UP}\n\n{}", task.text));
    }
    changes::begin_turn(request);
    notes.extend(changes::take_news_of_hold(request));
    notes.extend(reviews::take_news(request)?);
    notes.extend(verification::receive_at_prompt(request)?);
    if let Some(question) = reminders::about_loose_plan(request) {
        notes.push(question);
    }

    // The words of `/work` are the same every time, so its task stands for them.
    let chosen = if text.contains(CHOICE) { request.active_task() } else { None };
    let subject = chosen.as_ref().map_or(text, |task| &task.title);
    let mut recall = Recall::of(request);
    if let Some(retractions) = recall.retractions() {
        notes.push(retractions);
    }
    // Those of `/learn` are about no memory in particular.
    if !is_survey && let Some(memories) = recall.for_prompt(subject)? {
        notes.push(memories);
    }
    ReadingGate::of(request).note_text(text)?;
    ReadingGate::of(request).update_flag()?;
    Ok(message(&notes))
}

fn begin_turn(request: &mut SessionRequest<'_>, text: &str) -> Result<()> {
    let project = &request.view.project;
    let session = &mut request.lineage.current;
    request.open_calls.forget_ended(&session.id);
    let is_first = session.last_action.is_none();
    let turn_log = if is_first { TurnLog::of_first_message(text) } else { TurnLog::of_reply(text) };
    session.work = Work { turn_log, is_survey: session.work.is_survey, ..Work::default() };
    // Every `/work` begins alike, so its task tells such sessions apart. It also ends the session's earlier subject.
    if let Some(task) = typed_choice(text).and_then(|typed| chosen_task(request.view, typed)) {
        session.topic = clipped(&task.title, TOPIC_CHARS);
    } else if is_first {
        session.topic = clipped(session.work.turn_log.prompt(), TOPIC_CHARS);
    }
    if is_first {
        // Starts the count of uses.
        project.note_use(&[], Use::Recalled)?;
    }
    request.lineage.note_action(project.now(), "got a message from you");
    Audit::of(request).measure(MetricEvent::Prompted { session: request.session_id().to_owned() });
    Ok(())
}

/// What follows `/work`. A host may put a message in quotes.
fn typed_choice(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(['"', ' ', '\n']).strip_prefix(CHOICE)?;
    Some(rest.lines().next().unwrap_or_default().trim_matches(['"', ' ']))
}

/// The id may have other words after it.
fn chosen_task(view: &ProjectView, typed: &str) -> Option<Task> {
    if let Some(task) = view.task(typed) {
        return Some(task);
    }
    view.task(typed.split_whitespace().next()?.trim_end_matches([',', ':', '.']))
}

fn take_choice(request: &mut SessionRequest<'_>, typed: &str) -> Result<String> {
    let Some(task) = chosen_task(request.view, typed).filter(|task| !task.is_closed()) else {
        return Ok("that is not the id of an open task. Call task-list, and ask the user which one they mean.".into());
    };
    switching::choose(request, &task.id)?;
    Ok(format!("the user chose {}, which is now the active task.", task.id))
}

/// Gives text for the summary request. The next block is built afresh, with the task, its plan and its notes.
pub fn compacting(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    request.lineage.current.was_compacted = true;
    Recall::of(request).forget_all();
    forget_block(&request.view.project, request.session_id())?;
    ReadingGate::of(request).close()?;
    let Some(task) = request.active_task() else { return Ok(None) };
    Ok(Some(escaped(&format!(
        "The active Meridian task is {}. Keep what has been done on it and is not yet in its log, and the next step.",
        task.id
    ))))
}

/// For a host that can speak between two messages of the model. Gives what no call's result has carried.
pub fn between_messages(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    note_new_message(request);
    Ok(message(&task_dispatch::take_messages(request)?))
}

/// For a turn that is about to end well, with `reply`. Gives text to go on with instead.
pub fn idle(request: &mut SessionRequest<'_>, reply: &str) -> Result<Option<String>> {
    if let Some(messages) = message(&task_dispatch::take_messages(request)?) {
        return Ok(Some(messages));
    }
    if let Some(reminder) = reminders::before_stopping(request, reply) {
        return Ok(Some(escaped(&reminder)));
    }
    if let Some(asked) = message(&Vec::from_iter(verification::receive_between_turns(request)?)) {
        return Ok(Some(asked));
    }
    // The host may exit before it reports the end.
    finish_turn(request, reply, None)?;
    Ok(None)
}

/// For a turn that has ended, however it did. The session's calls end with it.
pub fn end_turn(request: &mut SessionRequest<'_>, interruption: Option<Interruption>) -> Result<()> {
    finish_turn(request, "", interruption)
}

fn finish_turn(request: &mut SessionRequest<'_>, reply: &str, interruption: Option<Interruption>) -> Result<()> {
    let was_busy = !request.lineage.is_child() && std::mem::take(&mut request.lineage.current.is_busy);
    calls::end_unreported(request)?;
    if !was_busy {
        return Ok(());
    }
    // Where the roster cannot be written, nothing is queued or claimed.
    queue::note_turn_end(request, interruption).ok();
    if request.settings.suggestions {
        lessons::suggest(request, reply)?;
    }
    if request.settings.upkeep
        && let Some(program) = request.program
    {
        upkeep::schedule(&request.view.project, &request.settings, program)?;
    }
    Ok(())
}

/// Changes whenever an idle session may have got a reason to wake.
pub fn waking_stamp(project: &Project) -> u64 {
    project.stamp(Part::DECISIONS) ^ project.dispatcher().stamp()
}

/// Gives the text to start a turn with, if this idle session has what it waited for, or a new task.
pub fn wake(request: &mut SessionRequest<'_>) -> Result<Option<String>> {
    let project = &request.view.project;
    // A message would make the undo final, so the news wait for the redo or the person's next message.
    if project.host_undos(request.host.id).is_open(request.session_id()) {
        return Ok(None);
    }
    let has_to_verify = project.verifications().wait_for(request.session_id());
    let notes = if task_dispatch::has_reason_to_wake(request) {
        task_dispatch::take_messages(request)?
    } else if has_to_verify {
        Vec::from_iter(verification::receive_between_turns(request)?)
    } else {
        return queue::take_next(request);
    };
    let Some(text) = message(&notes) else { return Ok(None) };
    request.lineage.current.work = Work::default();
    changes::begin_turn(request);
    request.lineage.note_action(project.now(), "woken by you");
    Ok(Some(text))
}

/// For a session that was deleted, which no longer counts as running.
pub fn end_session(request: &mut SessionRequest<'_>) -> Result<()> {
    request.lineage.current.running_in.clear();
    // The session that was used before it may now join the queue.
    request.view.project.dispatcher().nudge().ok();
    request.view.project.claims().release_all(request.session_id())
}
