//! What a person has decided since the agent last heard, so that nobody has to retype it.

use super::{Turn, clipped};
use crate::model::{
    plan::{Decision, Plan, Verdict},
    task::Task,
};

const NOTE_CHARS: usize = 2000;

/// A person's words on a plan, to end a sentence with.
pub fn remarks(record: &Decision) -> String {
    record.note.as_deref().map(|note| format!(" with the note \"{}\"", clipped(note, NOTE_CHARS))).unwrap_or_default()
}

fn describe(task: &Task, plan: &Plan, record: &Decision) -> String {
    let (outcome, next) = match record.decision {
        Verdict::Approved => ("approved", "Build it: set the task in_progress, and tick each step as you finish it."),
        Verdict::ChangesRequested => ("sent back", "Revise it and submit it again with task-manager (planContent)."),
        Verdict::AmendmentRejected => ("rejected your amendment to", "Keep to the approved plan."),
        Verdict::Unfrozen => ("unfroze", "It no longer holds edits, and may be changed."),
        _ => ("put back the approved text of", "Read it again before you go on."),
    };
    let is_edited = plan.last_submission().is_some_and(|own| own.sha256 != record.sha256)
        && matches!(record.decision, Verdict::Approved | Verdict::ChangesRequested);
    let edited = if is_edited { " Its text differs from what you submitted, so read it again." } else { "" };
    format!("the user {outcome} the plan of {}{}.{edited} {next}", task.id, remarks(record))
}

impl Turn<'_> {
    /// From now on, decisions on this task's plan are news.
    pub(super) fn follow(&mut self, task: &Task) {
        let heard = self.plan(task).persons_decision().map(|record| record.id.clone());
        self.root().heard.insert(task.id.clone(), heard);
    }

    /// Each item is given once. A child's parent answers for the plan, so the news waits for it.
    pub(super) fn news(&mut self) -> Vec<String> {
        if self.is_child() {
            return Vec::new();
        }
        let mut news = Vec::new();
        for (id, heard) in std::mem::take(&mut self.session.heard) {
            let Some(task) = self.task(&id).filter(|task| !task.is_closed()) else { continue };
            let plan = self.plan(&task);
            let latest = plan.persons_decision();
            let place = |id: Option<&String>| plan.decisions.iter().rposition(|record| Some(&record.id) == id);
            match (place(latest.map(|record| &record.id)).cmp(&place(heard.as_ref())), latest) {
                (std::cmp::Ordering::Greater, Some(record)) => news.push(describe(&task, &plan, record)),
                (std::cmp::Ordering::Less, _) => news.push(format!(
                    "the user took back their last decision on the plan of {id}, which is now {}.",
                    plan.state().as_str()
                )),
                _ => {}
            }
            self.session.heard.insert(id, latest.map(|record| record.id.clone()));
        }
        news
    }
}
