//! An agent handing in a plan. No text that it replaces is lost.

use crate::error::Result;
use crate::model::plan::{Decision, Plan, PlanState, Verdict};
use crate::model::task::Task;
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{plan, text};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

/// On a frozen plan the text becomes a proposal. Returns what happened, to end a summary with.
pub fn submit(tx: &mut Transaction<'_>, task: &Task, text: &str) -> Result<String> {
    submit_as(tx, task, text, false)
}

/// See [`Decision::addition`].
pub(super) fn submit_as(tx: &mut Transaction<'_>, task: &Task, text: &str, addition: bool) -> Result<String> {
    let text = (text::accept("plan", text, MAX_TEXT_CHARS)? + "\n").into_bytes();
    let folder = Folder::of(task)?;
    let current = read_plan(tx.store, &folder)?;
    let state = current.state();
    if state == PlanState::Submitted && plan::same_wording(&current.text, &text) {
        return Ok("; its plan is submitted already".to_owned());
    }
    let is_approved_text = current.last_approval().is_some_and(|approval| approval.is_about(&text));
    let replaces_amendment =
        current.proposal.as_ref().is_some_and(|old| keep_on_record(tx, &folder, &current, old, &text));
    let outcome = if state.is_frozen() && !is_approved_text {
        tx.write(&folder.proposal(), Some(text))?;
        "; proposed an amendment to its frozen plan"
    } else {
        let replaces_text = keep_on_record(tx, &folder, &current, &current.text, &text);
        // A proposal from before an unfreeze would otherwise come back with the next approval.
        tx.write(&folder.proposal(), None)?;
        if state.is_frozen() {
            tx.write(&folder.plan(), Some(plan::keep_ticks(&text, &current.text)))?;
        } else {
            let record = Decision { addition, ..Decision::new(Verdict::Submitted, &text, None) };
            let follows = current.standing().next().map(|last| last.id.clone());
            tx.write(&folder.plan(), Some(text))?;
            tx.apply(Change::Decide { file: folder.decisions(), record, follows })?;
        }
        match (state.is_frozen(), replaces_text) {
            (true, true) => "; its plan is the approved text again, and its decision log keeps the other",
            (true, false) => "; its plan is the approved text",
            (false, true) => "; submitted its plan in place of another text, which its decision log keeps",
            (false, false) => "; submitted its plan",
        }
    };
    let amendment = if replaces_amendment { "; its decision log keeps the amendment that was waiting" } else { "" };
    Ok(format!("{outcome}{amendment}"))
}

/// Puts `old` into the decision log if `new` would be the end of it, and says whether it did.
pub(super) fn keep_on_record(
    tx: &mut Transaction<'_>,
    folder: &Folder,
    current: &Plan,
    old: &[u8],
    new: &[u8],
) -> bool {
    let is_lost = !plan::is_blank(old)
        && !plan::same_wording(old, new)
        && !current.decisions.iter().any(|record| record.is_about(old));
    if is_lost {
        tx.log_decision(&folder.decisions(), Decision::new(Verdict::Replaced, old, None));
    }
    is_lost
}
