//! `meridian-tui memory disputes` and `memory settle`

use serde_json::{Value, json};

use crate::cli::output::{Output, note};
use crate::error::{Error, Result};
use crate::model::id::MemoryRef;
use crate::model::memory::Memories;
use crate::model::memory::dispute::{Dispute, Verdict};
use crate::model::text::one_line;
use crate::model::time;
use crate::project::{Objections, OperationReport, Project, Request};

pub fn to_json(dispute: &Dispute) -> Value {
    let side = |at: usize| {
        let side = &dispute.disagreement.sides[at];
        json!({"id": dispute.memories[at], "statement": side.statement, "words": side.disputed_words()})
    };
    json!({"id": dispute.id, "how": dispute.disagreement.how, "older": side(0), "newer": side(1)})
}

fn describe(dispute: &Dispute, memories: &Memories) -> String {
    let mut text = format!("{}  {}\n", dispute.id, dispute.disagreement.how.describe());
    for ((age, id), side) in ["older", "newer"].iter().zip(&dispute.memories).zip(&dispute.disagreement.sides) {
        let saved = memories.find(id).ok().and_then(|memory| memory.time);
        let day = saved.map(|saved| format!(" {}", time::local(saved).date())).unwrap_or_default();
        text += &format!("  {age}  {}{day}  {}\n", one_line(memories.shown(id)), side.quoted());
    }
    text
}

pub fn list(project: &Project, of: Option<&MemoryRef>, output: Output) -> Result<()> {
    let set = project.memories();
    output.faults(set.faults());
    let disputes = match of {
        Some(id) => set.disputes_of(set.memories().find(id)?),
        None => set.disputes().to_vec(),
    };
    if disputes.is_empty() && !output.json {
        note("No disagreement was found.");
    }
    let text = || disputes.iter().map(|dispute| describe(dispute, set.memories())).collect::<Vec<_>>().join("\n");
    output.print(|| disputes.iter().map(to_json).collect(), text)
}

pub fn settling(project: &Project, ids: &[String], verdict: Verdict) -> Result<Request> {
    let set = project.memories();
    let mut requests = Vec::new();
    for id in ids {
        let Some(dispute) = set.disputes().iter().find(|dispute| dispute.id.eq_ignore_ascii_case(id.trim())) else {
            return Err(
                Error::new(format!("no dispute {id} is open")).hint("`meridian-tui memory disputes` shows the ids")
            );
        };
        requests.push(Request::settling(dispute, verdict));
    }
    Ok(Request::all_of(requests))
}

/// For a memory that has just been saved or reworded.
pub fn warn(project: &Project, report: &mut OperationReport) {
    let set = project.memories_with_pending();
    let Some(memory) = report.memory().and_then(|id| set.memories().find(id).ok()) else { return };
    let id = &memory.id;
    let (disputes, opening) = match set.objections_to(memory) {
        Objections::None => return,
        Objections::Disputes(disputes) => (disputes, "it seems to disagree with"),
        Objections::Differences(differences) => (differences, "compare it with"),
    };
    for dispute in &disputes {
        let (other, side) = dispute.other(id);
        report.warnings.push(format!(
            "{opening} {other}, which says {}; `meridian-tui memory edit {id} --supersedes {other}` archives that one",
            side.quoted()
        ));
    }
}
