//! What a person has decided since the agent last heard, so that nobody has to retype it.

use serde::{Deserialize, Serialize};

use crate::agent::call::Call;
use crate::agent::context::escaped;
use crate::agent::hold::is_approved;
use crate::agent::session::Followed;
use crate::agent::{PLAN_AGENT, Turn, clipped, fitting};
use crate::model::id::TaskId;
use crate::model::plan::{Comment, Decision, Plan, PlanState, Verdict};
use crate::model::task::Task;

const NOTE_CHARS: usize = 2000;
const QUOTE_CHARS: usize = 120;
const COMMENTS_CHARS: usize = 3000;
const MAX_TOLD: usize = 20;

/// News that belongs to a call's result. OpenCode may cut or replace a result, so the plugin checks each request for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    call: String,
    text: String,
}

/// What the person said when approving the plan and its amendments, which holds for whoever builds it.
pub fn conditions(task: &str, plan: &Plan) -> Option<String> {
    if !plan.state().is_frozen() {
        return None;
    }
    let mut sentences = Vec::new();
    for record in plan.standing() {
        match record.decision {
            Verdict::Submitted | Verdict::ChangesRequested | Verdict::Unfrozen => break,
            Verdict::Approved | Verdict::Confirmed if record.has_remarks() => {
                sentences.push(format!("the user approved the plan of {task}{}", remarks(task, record)));
            }
            _ => {}
        }
    }
    sentences.reverse();
    (!sentences.is_empty()).then(|| format!("{}Keep to that as you build it.", sentences.concat()))
}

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

impl Followed {
    fn up_to_date(plan: &Plan) -> Self {
        let state = plan.state();
        Self {
            heard: plan.persons_decision().map(|record| record.id.clone()),
            is_awaited: state.holds_edits() || state.needs_a_person(),
            lacks_conditions: false,
        }
    }

    /// A person's decisions that it has yet to hear of, newest first.
    fn unheard<'a>(&self, plan: &'a Plan) -> Vec<&'a Decision> {
        let known = plan.decisions.iter().rposition(|record| Some(&record.id) == self.heard.as_ref());
        let later = &plan.decisions[known.map_or(0, |known| known + 1)..];
        plan.persons_decisions().take_while(|record| later.iter().any(|own| own.id == record.id)).collect()
    }

    fn was_undone(&self, plan: &Plan) -> bool {
        self.heard
            .as_ref()
            .is_some_and(|heard| plan.decisions.iter().any(|record| record.undoes.as_ref() == Some(heard)))
    }
}

impl Turn<'_> {
    /// From now on, decisions on this task's plan are news. Those that it has yet to hear of stay so.
    pub(super) fn follow(&mut self, task: &Task) {
        let now = Followed::up_to_date(&self.plan(task));
        self.root().followed.entry(task.id.clone()).or_insert(now.clone()).is_awaited |= now.is_awaited;
    }

    /// Follows a task that the agent turns to by itself, of which its block may say nothing.
    pub(super) fn take_up(&mut self, task: &Task) {
        let is_new = !self.lineage().any(|session| session.followed.contains_key(&task.id));
        self.follow(task);
        if is_new
            && is_approved(&self.plan(task))
            && let Some(followed) = self.root().followed.get_mut(&task.id)
        {
            followed.lacks_conditions = true;
        }
    }

    pub(super) fn keep_told(&mut self, call: &Call, news: &[String]) {
        if news.is_empty() {
            return;
        }
        let told = &mut self.session.told;
        told.push(Told { call: call.call.clone(), text: escaped(&format!("Meridian: {}", news.join(" "))) });
        told.drain(..told.len().saturating_sub(MAX_TOLD));
    }

    /// What to do about a plan that is approved.
    pub(super) fn how_to_build(&mut self, id: &str) -> String {
        let blockers = self.blockers(id);
        if blockers.is_empty() {
            return format!("Build it now: set {id} in_progress, and tick each step as you finish it.");
        }
        format!("Do not build it yet: it waits for {}.", blockers.join(", "))
    }

    /// Those whose plan it waited for, and that have been decided on since.
    pub(super) fn answered_tasks(&mut self) -> Vec<TaskId> {
        let own =
            self.session.followed.clone().into_iter().filter(|(id, _)| self.session.is_on(id)).collect::<Vec<_>>();
        let is_answered = |(id, followed): &(TaskId, Followed)| {
            let Some(plan) = self.open_task(id).map(|task| self.plan(&task)) else {
                return false;
            };
            (followed.is_awaited || followed.was_undone(&plan)) && !followed.unheard(&plan).is_empty()
        };
        own.into_iter().filter(is_answered).map(|(id, _)| id).collect()
    }

    /// Each item is given once. A child's parent answers for the plan, so the news waits for it.
    pub(super) fn news(&mut self) -> Vec<String> {
        if self.is_child() {
            return Vec::new();
        }
        let renumbered = self.store().renumberings();
        let unheard = renumbered.iter().skip(std::mem::replace(&mut self.session.known_renumberings, renumbered.len()));
        let mut news: Vec<String> = unheard
            .map(|(old, new)| {
                format!("after a merge, what you know as {old} is {new}. Use {new}; {old} is someone else's.")
            })
            .collect();
        for (id, followed) in std::mem::take(&mut self.session.followed) {
            let Some(task) = self.open_task(&id) else { continue };
            let plan = self.plan(&task);
            if followed.lacks_conditions {
                news.extend(conditions(&id, &plan));
            }
            let unheard = followed.unheard(&plan);
            for (age, record) in
                unheard.iter().enumerate().rev().filter(|(age, record)| *age == 0 || record.has_remarks())
            {
                news.push(self.describe(&task, &plan, record, age == 0));
            }
            if unheard.is_empty() && followed.was_undone(&plan) {
                news.push(format!(
                    "the user took back their last decision on the plan of {id}, which is now {}.",
                    plan.state().as_str()
                ));
            }
            self.session.followed.insert(id, Followed::up_to_date(&plan));
        }
        news
    }

    /// `is_latest` is false for a decision that another has followed, which is told only for its words.
    fn describe(&mut self, task: &Task, plan: &Plan, record: &Decision, is_latest: bool) -> String {
        let build = if self.session.agent == PLAN_AGENT && !self.is_answering && self.blockers(&task.id).is_empty() {
            format!("Call plan_exit with taskId {}, which hands it to the build agent.", task.id)
        } else {
            self.how_to_build(&task.id)
        };
        let (outcome, next) = match record.decision {
            Verdict::Approved => ("approved", build.as_str()),
            Verdict::Confirmed => ("confirmed the approval of", "Take that into account as you build it."),
            Verdict::ChangesRequested if plan.state() == PlanState::Submitted => (
                "sent back an earlier version of",
                "If the version that you just submitted does not answer that, submit another.",
            ),
            Verdict::ChangesRequested => {
                ("sent back", "Revise it and submit it again with task-manager (planContent).")
            }
            Verdict::AmendmentRejected => ("rejected your amendment to", "Keep to the approved plan."),
            Verdict::Unfrozen => ("unfroze", "It no longer holds edits, and may be changed."),
            _ => ("put back the approved text of", "Read it again before you go on."),
        };
        let is_edited = plan.in_force() == Some(record)
            && plan.last_submission().is_some_and(|submission| !submission.is_about(&record.bytes()))
            && matches!(record.decision, Verdict::Approved | Verdict::ChangesRequested);
        let edited = if is_edited { "Its text differs from what you submitted, so read it again. " } else { "" };
        let next = match () {
            _ if !is_latest => "",
            _ if self.session.is_on(&task.id) => next,
            _ => "It is not your active task, so leave it until the user says.",
        };
        format!("the user {outcome} the plan of {}{}{edited}{next}", task.id, remarks(&task.id, record))
    }
}
