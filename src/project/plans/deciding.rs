//! Approving a plan, sending it back, unfreezing it, and putting the approved text back.

use crate::error::{Error, ErrorKind, Result};
use crate::model::id::TaskRef;
use crate::model::plan::{Decision, Plan, PlanState, PlanSummary, Verdict};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{plan, text};
use crate::project::plans::reading::governing_plan;
use crate::project::plans::submitting::keep_on_record;
use crate::project::plans::{additions, comments};
use crate::project::report::OperationReport;
use crate::project::request::PlanAction;
use crate::project::tasks::checks::refuse_archived;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::names::FOLDER;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

const NO_TEXT: &str = "has no text yet";

impl PlanAction {
    /// Why this cannot be done to a plan in that state, as the end of "the plan …".
    pub fn obstacle(self, plan: PlanSummary) -> Option<&'static str> {
        match self {
            Self::Approve | Self::SendBack if plan.is_unconfirmed() => None,
            Self::Approve => match plan.state {
                PlanState::None => Some(NO_TEXT),
                PlanState::Approved => Some("is approved already"),
                _ => None,
            },
            Self::SendBack => match plan.state {
                PlanState::None => Some(NO_TEXT),
                PlanState::Approved => Some("is approved and frozen"),
                _ => None,
            },
            Self::Unfreeze => match plan.state {
                PlanState::None => Some(NO_TEXT),
                // Deciding then names the damage.
                PlanState::Unreadable => None,
                state if state.is_frozen() => None,
                _ => Some("is not frozen"),
            },
            Self::Revert => match plan.state {
                PlanState::Approved => Some("matches the approved text"),
                PlanState::Amended => Some("is still the approved text; send the amendment back to drop it"),
                _ => None,
            },
        }
    }
}

/// What a decision does besides going into the log.
struct Outcome {
    verdict: Verdict,
    summary: &'static str,
    new_text: Option<Vec<u8>>,
    drops_proposal: bool,
}

impl Outcome {
    /// Nothing where there is no approved text to go back to.
    fn of(plan: &Plan, action: PlanAction) -> Option<Self> {
        let state = plan.state();
        let is_amended = state == PlanState::Amended;
        let (verdict, summary) = match action {
            PlanAction::Approve if is_amended => (Verdict::Approved, "Approved the amended plan"),
            PlanAction::Approve if state == PlanState::Approved => {
                (Verdict::Confirmed, "Confirmed the approval of the plan")
            }
            PlanAction::Approve => (Verdict::Approved, "Approved and froze the plan"),
            PlanAction::SendBack if is_amended => (Verdict::AmendmentRejected, "Sent back the amendment to the plan"),
            PlanAction::SendBack => (Verdict::ChangesRequested, "Sent back the plan"),
            PlanAction::Unfreeze => (Verdict::Unfrozen, "Unfroze the plan"),
            PlanAction::Revert => (Verdict::Reverted, "Reverted to the approved plan"),
        };
        let new_text = match action {
            PlanAction::Approve if is_amended => Some(plan::keep_ticks(plan.under_review(), &plan.text)),
            PlanAction::Revert => Some(plan::keep_ticks(&plan.last_approval()?.bytes(), &plan.text)),
            PlanAction::Approve | PlanAction::SendBack | PlanAction::Unfreeze => None,
        };
        let drops_proposal = match action {
            // One from before an unfreeze would otherwise come back with this approval.
            PlanAction::Approve => is_amended || (!state.is_frozen() && state != PlanState::Unreadable),
            PlanAction::SendBack | PlanAction::Revert => is_amended,
            PlanAction::Unfreeze => false,
        };
        Some(Self { verdict, summary, new_text, drops_proposal })
    }
}

/// `shown` is the [`plan::review_fingerprint`] of what the person read.
pub fn decide(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    action: PlanAction,
    note: Option<&str>,
    shown: Option<&str>,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let position = backlog.find_unique(id)?;
    let task = &backlog.tasks[position];
    refuse_archived(task)?;
    let id = &task.id;
    let folder = Folder::of(task)?;
    let mut plan = read_plan(tx.store, &folder)?;
    plan.text = tx.read(&folder.plan())?.unwrap_or_default();
    let state = plan.state();

    if shown.is_some_and(|shown| !shown.eq_ignore_ascii_case(&plan::review_fingerprint(backlog, id, &plan))) {
        let or_list = if backlog.tree.children(position).is_empty() { "" } else { ", or its list of subtasks," };
        return Err(Error::new(format!("the plan of {id}{or_list} has changed since it was shown"))
            .hint("read it again")
            .kind(ErrorKind::ChangedMeanwhile));
    }
    if let Some(obstacle) = action.obstacle(plan.summary()) {
        let refusal = Error::new(format!("the plan of {id} {obstacle}"));
        let owner = governing_plan(tx.store, backlog, task).owner;
        if owner.id != *id {
            return Err(refusal.hint(format!("it follows the plan of {}, so decide on that", owner.id)));
        }
        if state == PlanState::None {
            return Err(refusal.hint(format!("write it in .meridian/{}", folder.plan())));
        }
        return match action {
            PlanAction::SendBack => Err(refusal.hint("unfreeze it first")),
            PlanAction::Unfreeze => Err(refusal.hint("only an approved plan is")),
            // It is as the person wants it.
            PlanAction::Approve | PlanAction::Revert => {
                Ok(OperationReport::new(format!("The plan of {id} {obstacle}"), vec![id.clone()]))
            }
        };
    }
    if action == PlanAction::Approve && plan::is_blank(plan.under_review()) {
        return Err(Error::new(format!("the plan of {id} has been emptied"))
            .hint("revert it to the approved text, or unfreeze it"));
    }
    let note = note.map(|note| text::accept("note", note, MAX_TEXT_CHARS)).transpose()?;
    let outcome = Outcome::of(&plan, action).ok_or_else(|| {
        Error::new(format!("the plan of {id} was never approved")).hint("there is no approved text to go back to")
    })?;

    // Undo and redo both start at one of these two checks, so neither acts on a plan that has moved on.
    let holds = |text: &[u8]| Change::PlanIs { file: folder.plan(), sha256: plan::fingerprint(text) };
    tx.apply(holds(&plan.text))?;
    let mut record = Decision::new(outcome.verdict, plan.under_review(), note);
    if matches!(action, PlanAction::Approve | PlanAction::SendBack) {
        record.comments = comments::take(tx, task, plan.under_review())?;
    }
    let mut report = OperationReport::new(format!("{} of {id}", outcome.summary), vec![id.clone()]);
    if outcome.verdict == Verdict::Approved {
        record.subtasks = backlog.task_ids(&plan::subtasks_of(backlog, position));
        report.subjects.extend(additions::take_in(tx, backlog, position)?.into_iter().map(Into::into));
    }
    if !record.subtasks.is_empty() {
        report.summary.push_str(&format!(" and its {}", text::count(record.subtasks.len(), "subtask")));
    }
    if !record.comments.is_empty() {
        report.summary.push_str(&format!(", with {}", text::count(record.comments.len(), "comment")));
    }
    if outcome.drops_proposal
        && let Some(amendment) = &plan.proposal
    {
        keep_on_record(tx, &folder, &plan, amendment, plan.under_review());
    }
    let follows = plan.standing().next().map(|last| last.id.clone());
    tx.apply(Change::Decide { file: folder.decisions(), record, follows })?;
    if let Some(text) = &outcome.new_text {
        tx.write(&folder.plan(), Some(text.clone()))?;
    }
    if outcome.drops_proposal {
        tx.write(&folder.proposal(), None)?;
    }
    tx.apply(holds(outcome.new_text.as_ref().unwrap_or(&plan.text)))?;
    if action == PlanAction::Unfreeze && state == PlanState::Amended {
        report.warnings.push(format!("its amendment no longer waits for you; it is in {FOLDER}/{}", folder.proposal()));
    }
    if action == PlanAction::Revert && !state.is_frozen() {
        report.warnings.push("that approval was lifted since, so approve it again".to_owned());
    }
    Ok(report)
}
