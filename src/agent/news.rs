//! What a person has decided since the agent last heard, so that nobody has to retype it.

use std::cmp::Ordering;

use super::{PLAN_AGENT, Turn, clipped, fitting, session::Followed};
use crate::model::{
    plan::{Comment, Decision, Plan, Verdict},
    task::Task,
};

const NOTE_CHARS: usize = 2000;
const QUOTE_CHARS: usize = 120;
const COMMENTS_CHARS: usize = 3000;

/// A person's words on a plan, to end a sentence with.
pub fn remarks(task: &str, record: &Decision) -> String {
    let line = |comment: &Comment| {
        format!(
            "- line {} (\"{}\"): {}",
            comment.line,
            clipped(&comment.quote, QUOTE_CHARS),
            clipped(&comment.text, NOTE_CHARS)
        )
    };
    let (lines, more) = fitting(record.comments.iter().map(line), COMMENTS_CHARS);
    let note = record.note.as_deref().map(|note| format!("the note \"{}\"", clipped(note, NOTE_CHARS)));
    let comments = (!lines.is_empty()).then(|| format!("these comments:\n{}\n", lines.join("\n")));
    let words: Vec<String> = note.into_iter().chain(comments).collect();
    let is_cut = more > 0
        || record
            .note
            .iter()
            .chain(record.comments.iter().map(|own| &own.text))
            .any(|text| text.chars().count() > NOTE_CHARS);
    let rest = if is_cut {
        format!("(the rest is in the last line of {task}-approvals.jsonl, beside the plan)")
    } else {
        String::new()
    };
    match words.join(" and ") + &rest {
        none if none.is_empty() => ". ".to_owned(),
        words if words.ends_with('\n') => format!(" with {words}"),
        words => format!(" with {words}. "),
    }
}

fn describe(task: &Task, plan: &Plan, record: &Decision, agent: &str) -> String {
    let (outcome, next) = match record.decision {
        Verdict::Approved if agent == PLAN_AGENT => ("approved", "Call plan_exit, which hands it to the build agent."),
        Verdict::Approved => ("approved", "Build it: set the task in_progress, and tick each step as you finish it."),
        Verdict::Confirmed => ("confirmed the approval of", "Take that into account as you build it."),
        Verdict::ChangesRequested => ("sent back", "Revise it and submit it again with task-manager (planContent)."),
        Verdict::AmendmentRejected => ("rejected your amendment to", "Keep to the approved plan."),
        Verdict::Unfrozen => ("unfroze", "It no longer holds edits, and may be changed."),
        _ => ("put back the approved text of", "Read it again before you go on."),
    };
    let is_edited = plan.last_submission().is_some_and(|own| own.sha256 != record.sha256)
        && matches!(record.decision, Verdict::Approved | Verdict::ChangesRequested);
    let edited = if is_edited { "Its text differs from what you submitted, so read it again. " } else { "" };
    format!("the user {outcome} the plan of {}{}{edited}{next}", task.id, remarks(&task.id, record))
}

impl Followed {
    fn up_to_date(plan: &Plan) -> Self {
        let state = plan.state();
        Self {
            heard: plan.persons_decision().map(|record| record.id.clone()),
            is_awaited: state.holds_edits() || state.needs_a_person(),
        }
    }

    /// Greater after a new decision, and less after the one that it knows of was undone.
    fn compare(&self, plan: &Plan) -> Ordering {
        let place = |id: Option<&String>| plan.decisions.iter().rposition(|record| Some(&record.id) == id);
        place(plan.persons_decision().map(|record| &record.id)).cmp(&place(self.heard.as_ref()))
    }
}

impl Turn<'_> {
    /// From now on, decisions on this task's plan are news.
    pub(super) fn follow(&mut self, task: &Task) {
        let followed = Followed::up_to_date(&self.plan(task));
        self.root().followed.insert(task.id.clone(), followed);
    }

    /// Those whose plan it waited for, and that have been decided on since.
    pub(super) fn answered_tasks(&mut self) -> Vec<String> {
        let awaited = self.session.followed.clone().into_iter().filter(|(_, followed)| followed.is_awaited);
        let is_answered = |(id, followed): &(String, Followed)| {
            self.task(id).is_some_and(|task| !task.is_closed() && followed.compare(&self.plan(&task)).is_gt())
        };
        awaited.filter(is_answered).map(|(id, _)| id).collect()
    }

    /// Each item is given once. A child's parent answers for the plan, so the news waits for it.
    pub(super) fn news(&mut self) -> Vec<String> {
        if self.is_child() {
            return Vec::new();
        }
        let mut news = Vec::new();
        for (id, followed) in std::mem::take(&mut self.session.followed) {
            let Some(task) = self.task(&id).filter(|task| !task.is_closed()) else { continue };
            let plan = self.plan(&task);
            match (followed.compare(&plan), plan.persons_decision()) {
                (Ordering::Greater, Some(record)) => news.push(describe(&task, &plan, record, &self.session.agent)),
                (Ordering::Less, _) => news.push(format!(
                    "the user took back their last decision on the plan of {id}, which is now {}.",
                    plan.state().as_str()
                )),
                _ => {}
            }
            self.session.followed.insert(id, Followed::up_to_date(&plan));
        }
        news
    }
}
