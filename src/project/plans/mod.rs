//! Deciding on plans.

pub mod comments;

use crate::error::{Error, ErrorKind, Result};
use crate::model::plan::{Decision, Plan, PlanState, PlanSummary, Verdict};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{plan, text};
use crate::project::tasks::refuse_archived;
use crate::project::tasks::writing::keep_on_record;
use crate::project::{OperationReport, PlanAction};
use crate::store::backlog::folders::Folder;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

impl PlanAction {
    /// Why this cannot be done to a plan in that state, as the end of "the plan …".
    pub fn obstacle(self, plan: PlanSummary) -> Option<&'static str> {
        match (self, plan.state) {
            (Self::Approve | Self::SendBack, _) if plan.is_unconfirmed => None,
            (Self::Revert, PlanState::None) | (_, PlanState::Unreadable) => None,
            (_, PlanState::None) => Some("has no text yet"),
            (Self::Approve, PlanState::Approved) => Some("is approved already"),
            (Self::SendBack, PlanState::Approved) => Some("is approved and frozen"),
            (Self::Unfreeze, state) if !state.is_frozen() => Some("is not frozen"),
            (Self::Revert, PlanState::Approved) => Some("matches the approved text"),
            (Self::Revert, PlanState::Amended) => {
                Some("is still the approved text; send the amendment back to drop it")
            }
            _ => None,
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

pub fn decide(
    tx: &mut Transaction<'_>,
    id: &str,
    action: PlanAction,
    note: Option<&str>,
    shown: Option<&str>,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    refuse_archived(task)?;
    let (id, folder) = (&task.id, Folder::of(task)?);
    let mut plan = tx.store.read_plan(&folder, &mut Vec::new())?;
    plan.text = tx.read(&folder.plan())?.unwrap_or_default();
    let state = plan.state();

    if shown.is_some_and(|shown| !shown.eq_ignore_ascii_case(&plan::fingerprint(plan.under_review()))) {
        return Err(Error::new(format!("the plan of {id} has changed since it was shown"))
            .hint("read it again")
            .kind(ErrorKind::ChangedMeanwhile));
    }
    if let Some(obstacle) = action.obstacle(plan.summary()) {
        let message = format!("the plan of {id} {obstacle}");
        return match state {
            PlanState::None => Err(Error::new(message).hint(format!("write it in .meridian/{}", folder.plan()))),
            _ if action == PlanAction::SendBack => Err(Error::new(message).hint("unfreeze it first")),
            _ if action == PlanAction::Unfreeze => Err(Error::new(message).hint("only an approved plan is")),
            _ => Ok(OperationReport::new(message.replacen('t', "T", 1), vec![id.clone()])),
        };
    }
    if action == PlanAction::Approve && plan::is_blank(plan.under_review()) {
        return Err(Error::new(format!("the plan of {id} has been emptied"))
            .hint("revert it to the approved text, or unfreeze it"));
    }
    let note = note.map(|note| text::accept("note", note, MAX_TEXT_CHARS)).transpose()?;
    let outcome = outcome(&plan, action).ok_or_else(|| {
        Error::new(format!("the plan of {id} was never approved")).hint("there is no approved text to go back to")
    })?;

    // Undo and redo both start at one of these two checks, so neither acts on a plan that has moved on.
    let holds = |text: &[u8]| Change::PlanIs { file: folder.plan(), sha256: plan::fingerprint(text) };
    tx.apply(holds(&plan.text))?;
    let mut record = Decision::new(outcome.verdict, plan.under_review(), note);
    if matches!(action, PlanAction::Approve | PlanAction::SendBack) {
        record.comments = comments::take(tx, task, plan.under_review())?;
    }
    let with = match record.comments.len() {
        0 => String::new(),
        comments => format!(", with {}", text::count(comments, "comment")),
    };
    if let (true, Some(amendment)) = (outcome.drops_proposal, &plan.proposal) {
        keep_on_record(tx, &folder, &plan, amendment, plan.under_review());
    }
    tx.apply(Change::Decide {
        file: folder.decisions(),
        record,
        follows: plan.standing().next().map(|last| last.id.clone()),
    })?;
    if let Some(text) = &outcome.new_text {
        tx.write(&folder.plan(), Some(text.clone()), false)?;
    }
    if outcome.drops_proposal {
        tx.write(&folder.proposal(), None, false)?;
    }
    tx.apply(holds(outcome.new_text.as_ref().unwrap_or(&plan.text)))?;
    let is_unapproved = action == PlanAction::Revert && !state.is_frozen();
    let warnings =
        is_unapproved.then(|| "that approval was lifted since, so approve it again".to_owned()).into_iter().collect();
    Ok(OperationReport {
        warnings,
        ..OperationReport::new(format!("{} of {id}{with}", outcome.summary), vec![id.clone()])
    })
}

fn outcome(plan: &Plan, action: PlanAction) -> Option<Outcome> {
    let is_amended = plan.state() == PlanState::Amended;
    let (verdict, summary, new_text) = match action {
        PlanAction::Approve if is_amended => {
            (Verdict::Approved, "Approved the amended plan", Some(plan.under_review().to_vec()))
        }
        PlanAction::Approve if plan.state() == PlanState::Approved => {
            (Verdict::Confirmed, "Confirmed the approval of the plan", None)
        }
        PlanAction::Approve => (Verdict::Approved, "Approved and froze the plan", None),
        PlanAction::SendBack if is_amended => (Verdict::AmendmentRejected, "Rejected the amendment to the plan", None),
        PlanAction::SendBack => (Verdict::ChangesRequested, "Sent back the plan", None),
        PlanAction::Unfreeze => (Verdict::Unfrozen, "Unfroze the plan", None),
        PlanAction::Revert => (Verdict::Reverted, "Put back the approved plan", Some(plan.last_approval()?.bytes())),
    };
    Some(Outcome {
        // One from before an unfreeze would otherwise come back with the next approval.
        drops_proposal: match action {
            _ if plan.state() == PlanState::Unreadable => false,
            PlanAction::Approve if !plan.state().is_frozen() => true,
            _ => is_amended && action != PlanAction::Unfreeze,
        },
        new_text: new_text.map(|text| plan::keep_ticks(&text, &plan.text)),
        verdict,
        summary,
    })
}
