//! Everything that an agent can say about a task at once, as one operation.

use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::plan::{Decision, Plan, PlanState, Verdict};
use crate::model::task::Task;
use crate::model::task::quick_add::NewTask;
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{plan, text};
use crate::project::{OperationReport, TaskEdit, TaskText, tasks};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::{brief, template};
use crate::store::format::yaml;
use crate::store::format::yaml::Value;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

pub fn create(tx: &mut Transaction<'_>, task: &NewTask, text: &TaskText, force: bool) -> Result<OperationReport> {
    let (id, report) = tasks::add(tx, task, force)?;
    write_text(tx, &id, report, text, true)
}

pub fn update(
    tx: &mut Transaction<'_>,
    id: &TaskRef,
    edit: &TaskEdit,
    text: &TaskText,
    force: bool,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let id = &backlog.tasks[backlog.find_unique(id)?].id;
    let mut report = tasks::edit(tx, &[id.into()], edit, force)?;
    if tx.changes.is_empty() && *text != TaskText::default() {
        report.summary = format!("Updated {id}");
    }
    write_text(tx, id, report, text, false)
}

fn write_text(
    tx: &mut Transaction<'_>,
    id: &TaskId,
    mut report: OperationReport,
    text: &TaskText,
    is_new: bool,
) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    if let Some(brief) = &text.brief {
        write_brief(tx, task, brief, is_new)?;
        report.summary.push_str("; wrote its brief");
    }
    if let Some(plan) = &text.plan {
        report.summary.push_str(&submit(tx, task, plan)?);
    }
    if let Some(note) = &text.note {
        tasks::note(tx, &task.id, note)?;
        report.summary.push_str("; added to its log");
    }
    Ok(report)
}

/// YAML sets the keys that it names, or is all of a new brief, and prose sets the objective.
/// Either way the backlog's values win over the brief's own.
fn write_brief(tx: &mut Transaction<'_>, task: &Task, text: &str, is_new: bool) -> Result<()> {
    let text = text::accept("brief", &brief::dedented(text), MAX_TEXT_CHARS)? + "\n";
    let file = Folder::of(task)?.brief();
    let source = match yaml::parse(&text) {
        Ok(Value::Mapping(_)) if brief::looks_like_yaml(&text) => {
            let old = tx.read(&file)?.filter(|_| !is_new).unwrap_or_default();
            brief::with_keys_of(&old, &text)
        }
        Err(error) if brief::looks_like_yaml(&text) => {
            return Err(Error::new(format!("line {} of the brief is {}", error.line.unwrap_or(1), error.cause))
                .hint("quote values that hold a colon, or send plain prose"));
        }
        _ => brief::with_objective(&tx.read(&file)?.unwrap_or_default(), text.trim_end()),
    };
    let edits = template::brief_edits(&task.id, &task.as_new(), task.kind.as_deref());
    let brief = source.and_then(|source| brief::mirror(&source, &edits)).ok_or_else(|| {
        Error::new(format!("the brief of {} cannot be edited safely", task.id))
            .hint(format!("edit .meridian/{file} itself"))
    })?;
    tx.write(&file, Some(brief), true)
}

/// On a frozen plan the text becomes a proposal. Returns what happened, to end a summary with.
fn submit(tx: &mut Transaction<'_>, task: &Task, text: &str) -> Result<String> {
    let text = (text::accept("plan", text, MAX_TEXT_CHARS)? + "\n").into_bytes();
    let folder = Folder::of(task)?;
    let current = tx.store.read_plan(&folder, &mut Vec::new())?;
    let state = current.state();
    if state == PlanState::Submitted && plan::same_wording(&current.text, &text) {
        return Ok("; its plan is submitted already".to_owned());
    }
    let is_approved_text = current.last_approval().is_some_and(|approval| approval.is_about(&text));
    let replaces_amendment =
        current.proposal.as_ref().is_some_and(|old| keep_on_record(tx, &folder, &current, old, &text));
    let outcome = if state.is_frozen() && !is_approved_text {
        tx.write(&folder.proposal(), Some(text), false)?;
        "; proposed an amendment to its frozen plan"
    } else {
        let replaces_text = keep_on_record(tx, &folder, &current, &current.text, &text);
        // A proposal from before an unfreeze would otherwise come back with the next approval.
        tx.write(&folder.proposal(), None, false)?;
        if state.is_frozen() {
            tx.write(&folder.plan(), Some(plan::keep_ticks(&text, &current.text)), false)?;
        } else {
            let record = Decision::new(Verdict::Submitted, &text, None);
            let follows = current.standing().next().map(|last| last.id.clone());
            tx.write(&folder.plan(), Some(text), false)?;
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
pub fn keep_on_record(tx: &mut Transaction<'_>, folder: &Folder, current: &Plan, old: &[u8], new: &[u8]) -> bool {
    let is_lost = !plan::is_blank(old)
        && !plan::same_wording(old, new)
        && !current.decisions.iter().any(|record| record.is_about(old));
    if is_lost {
        tx.log_decision(&folder.decisions(), Decision::new(Verdict::Replaced, old, None));
    }
    is_lost
}

/// Closing or archiving a task would end its hold, which is a person's to end.
pub fn refuse_escape(tx: &Transaction<'_>, task: &Task) -> Result<()> {
    if tx.actor.agent.is_none() || task.is_closed() || !tx.store.settings().hold_edits {
        return Ok(());
    }
    let state = tx.store.read_plan(&Folder::of(task)?, &mut Vec::new())?.state();
    if !state.holds_edits() {
        return Ok(());
    }
    Err(Error::new(format!("the plan of {} is {}, so only a person can close or archive it", task.id, state.as_str()))
        .hint("ask the user to decide on the plan first"))
}
