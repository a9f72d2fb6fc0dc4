//! What a person has said of an agent's work, or in answer to a block. Each session hears each record once.

use std::collections::BTreeSet;

use crate::agent::context::remarks::NOTE_CHARS;
use crate::agent::session::presence::live_sessions;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::switching;
use crate::agent::text::{capped, fitting};
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::comment::CodeComment;
use crate::model::review::log::{Event, Record, ReviewLog};
use crate::model::task::Task;
use crate::model::text::count;
use crate::project::{FOLDER, Folder};

const COMMENTS_CHARS: usize = 24_000;

/// From now on, what a person has said of this task is news, also what they said before.
pub fn follow(request: &mut SessionRequest<'_>, task: &TaskId) {
    request.lineage.root_mut().heard_reviews.entry(task.clone()).or_default();
}

/// A person's words that a session has yet to hear, and the ids of all that stand.
struct Unheard {
    task: Task,
    sentences: Vec<String>,
    standing: BTreeSet<String>,
    was_undone: bool,
}

fn unheard(request: &SessionRequest<'_>) -> Vec<Unheard> {
    let mut all = Vec::new();
    for (id, heard) in &request.lineage.current.heard_reviews {
        let Some(task) = request.view.task(id) else { continue };
        if task.is_closed() && heard.is_empty() {
            continue;
        }
        let log = request.view.project.review_log(&task);
        let instructions = if task.is_closed() { Vec::new() } else { log.instructions() };
        let standing: BTreeSet<String> = instructions.iter().map(|record| record.id.clone()).collect();
        if standing != *heard {
            let new = instructions.iter().filter(|record| !heard.contains(&record.id));
            let sentences = new.map(|record| describe(&task, record)).collect();
            let was_undone = heard.iter().any(|id| log.0.iter().all(|record| record.id != *id));
            all.push(Unheard { task, sentences, standing, was_undone });
        }
    }
    all
}

/// Two sessions that both woke would make the same changes.
pub fn is_worth_waking(request: &SessionRequest<'_>) -> bool {
    let is_latest_to_follow = |task: &TaskId| {
        let mut sessions = live_sessions(&request.view.project).into_iter();
        sessions
            .find(|other| other.heard_reviews.contains_key(task))
            .is_none_or(|latest| latest.id == request.session_id())
    };
    unheard(request).iter().any(|news| !news.sentences.is_empty() && is_latest_to_follow(&news.task.id))
}

pub fn take_news(request: &mut SessionRequest<'_>) -> Result<Vec<String>> {
    let mut news = Vec::new();
    for Unheard { task, sentences, standing, was_undone } in unheard(request) {
        let id = &task.id;
        request.lineage.current.heard_reviews.insert(id.clone(), standing);
        if was_undone {
            news.push(format!(
                "the user took back what they last said of {id}, which is {} again. Leave it.",
                task.status
            ));
        }
        if sentences.is_empty() {
            continue;
        }
        // A feature cannot be brought to a stop before its subtask.
        if request.active_task().is_none_or(|active| request.view.ancestors(id).contains(&active.id)) {
            switching::activate(request, id)?;
        }
        let next_step = match request.active_task() {
            Some(active) if active.id != *id => {
                format!(
                    "Bring {} to a stop first, then set {id} in_progress, so that the changes count for it.",
                    active.id
                )
            }
            Some(_) | None => format!("{id} is in progress, and is the active task."),
        };
        news.push(format!(
            "{}\n{next_step} Act on all of that, run the checks (`meridian-tui check`), and close it when it is done.",
            sentences.join("\n")
        ));
    }
    Ok(news)
}

/// For a session that starts on the task, or whose conversation was compacted.
pub fn standing_instructions(task: &Task, log: &ReviewLog, limit: usize) -> Option<String> {
    let sentences: Vec<String> = log.instructions().into_iter().map(|record| describe(task, record)).collect();
    if sentences.is_empty() { None } else { Some(capped(&sentences.join("\n"), limit, &where_else(task))) }
}

fn where_else(task: &Task) -> String {
    format!("read {FOLDER}/{}", Folder::of(task).unwrap_or(Folder::live(&task.id)).reviews())
}

fn describe(task: &Task, record: &Record) -> String {
    let id = &task.id;
    let note = record.note.as_ref().map(|note| capped(note, NOTE_CHARS, &where_else(task)));
    if record.event == Event::Replied {
        return format!("the user replied on {id}, which was blocked: \"{}\"", note.unwrap_or_default());
    }
    let mut lines = vec![format!("the user reviewed the changes for {id}, and sent it back.")];
    if let Some(note) = note {
        lines.push(format!("Their note: \"{note}\""));
    }
    if !record.concerns.is_empty() {
        lines.push(format!("As it stood: {}.", record.concerns.join("; ")));
    }
    let comments = fitting(record.comments.iter().map(|comment| comment_lines(task, comment)), COMMENTS_CHARS);
    lines.extend(comments.lines);
    if comments.left_out > 0 {
        lines.push(format!("[{} left out: {}]", count(comments.left_out, "comment"), where_else(task)));
    }
    lines.join("\n")
}

fn comment_lines(task: &Task, comment: &CodeComment) -> String {
    let text = capped(&comment.text, NOTE_CHARS, &where_else(task)).replace('\n', "\n  ");
    let mut code: String = comment.code.lines().map(|line| format!("\n  > {line}")).collect();
    if let Some(lines) = comment.place.lines
        && comment.is_quoted_in_part()
    {
        code += &format!("\n  [the code goes on to line {}]", lines.last);
    }
    format!("- {}: {text}{code}", comment.place)
}
