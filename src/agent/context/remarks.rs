//! A person's notes and comments on a plan, in words for the agent.

use crate::agent::text::{clipped, fitting};
use crate::model::id::TaskId;
use crate::model::plan::{Comment, Decision, Plan, Verdict};

pub const NOTE_CHARS: usize = 2000;
const QUOTE_CHARS: usize = 120;
const COMMENTS_CHARS: usize = 3000;

/// What the person said when approving the plan and its amendments, which holds for whoever builds it.
pub fn conditions(task: &TaskId, plan: &Plan) -> Option<String> {
    if !plan.state().is_frozen() {
        return None;
    }
    let mut sentences = Vec::new();
    for record in plan.standing() {
        if matches!(record.decision, Verdict::Submitted | Verdict::ChangesRequested | Verdict::Unfrozen) {
            break;
        }
        if matches!(record.decision, Verdict::Approved | Verdict::Confirmed) && record.has_remarks() {
            sentences.push(format!("the user approved the plan of {task}{}", remarks(task, record)));
        }
    }
    if sentences.is_empty() {
        return None;
    }
    sentences.reverse();
    Some(format!("{}Keep to that as you build it.", sentences.concat()))
}

/// A person's words on a plan, to end a sentence with.
pub fn remarks(task: &TaskId, record: &Decision) -> String {
    let comments = fitting(record.comments.iter().map(comment_line), COMMENTS_CHARS);
    let mut parts = Vec::new();
    if let Some(note) = &record.note {
        parts.push(format!("the note \"{}\"", clipped(note, NOTE_CHARS)));
    }
    if !comments.lines.is_empty() {
        parts.push(format!("these comments:\n{}\n", comments.lines.join("\n")));
    }
    let mut words = parts.join(" and ");

    let is_long = |text: &str| text.chars().count() > NOTE_CHARS;
    let is_cut = comments.left_out > 0
        || record.note.as_deref().is_some_and(is_long)
        || record.comments.iter().any(|comment| is_long(&comment.text));
    if is_cut {
        words += &format!("(the rest is in the last line of {task}-approvals.jsonl, beside the plan)");
    }

    if words.is_empty() {
        ". ".to_owned()
    } else if words.ends_with('\n') {
        format!(" with {words}")
    } else {
        format!(" with {words}. ")
    }
}

fn comment_line(comment: &Comment) -> String {
    let quote = clipped(&comment.quote, QUOTE_CHARS);
    format!("- line {} (\"{quote}\"): {}", comment.line, clipped(&comment.text, NOTE_CHARS))
}
