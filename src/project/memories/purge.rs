//! The one operation that erases: for a memory that holds a leaked secret.

use crate::error::Result;
use crate::model::id::MemoryRef;
use crate::model::memory::Memory;
use crate::model::memory::vector::key_of;
use crate::project::memories::lines::{find_all, ids_of, list_of};
use crate::project::report::{OperationReport, name_all};
use crate::store::local::purged_words::PurgedWords;
use crate::store::local::vectors;
use crate::store::memory::memory_file::load_memories;
use crate::store::memory::purge::marker::marker;
use crate::store::memory::purge::scrubber::Scrubber;
use crate::store::memory::purge::traces::Traces;
use crate::store::transaction::Transaction;

pub fn purge(tx: &mut Transaction<'_>, ids: &[MemoryRef]) -> Result<OperationReport> {
    let all = load_memories(tx.store).memories;
    let memories = find_all(&all, ids)?;
    let ids = ids_of(&memories);
    for live in memories.iter().filter(|memory| !memory.is_archived()) {
        tx.position(list_of(live), &live.id)?;
    }
    // A vector gives away much of its text. Those of versions that were edited by hand can be told only by having no owner.
    let staying = all.all.iter().filter(|other| !ids.contains(&other.id));
    vectors::keep_only(tx.store, tx.lock(), &staying.map(key_of).collect())?;
    let is_purged = |memory: &&Memory| ids.iter().any(|id| id.eq_ignore_ascii_case(&memory.id));
    let (versions, others): (Vec<&Memory>, Vec<&Memory>) = all.all.iter().chain(&all.history).partition(is_purged);
    let traces = Traces::of(&versions, &others);
    let markers: Vec<String> = ids.iter().map(|id| marker(id, &versions, &all, tx.actor.name(), tx.now)).collect();
    PurgedWords::add(tx.store, tx.lock(), &versions)?;
    let scrubber = Scrubber::new(tx.store, tx.lock(), &traces);
    let logs_before = scrubber.logs_with_copies();
    let remaining = scrubber.purge(&markers)?;
    let logs_after = scrubber.logs_with_copies();

    let mut report = OperationReport::new(format!("Purged {}", name_all(&ids, "memory")), ids);
    report.changed = true;
    let holders = possible_holders(&traces, &others);
    if !holders.is_empty() {
        report.warnings.push(format!("{} may hold the text too; check, and purge there as well", holders.join(", ")));
    }
    for file in remaining {
        report.warnings.push(format!("some of the text may still be in {file}"));
    }
    for log in logs_before.iter().filter(|log| !logs_after.contains(log)) {
        report.warnings.push(format!("each copy in {log} now reads [purged]"));
    }
    report.warnings.push("git history keeps whatever was committed, so revoke a leaked secret as well".to_owned());
    Ok(report)
}

/// The ids of the other memories that may hold the text.
fn possible_holders<'a>(traces: &Traces, others: &[&'a Memory]) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for other in others {
        if traces.may_be_in(&other.summary) || other.title.as_ref().is_some_and(|title| traces.may_be_in(title)) {
            ids.push(other.id.as_str());
        }
    }
    ids.sort_unstable();
    ids.dedup();
    ids
}
