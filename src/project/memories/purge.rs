//! The one operation that erases: for a memory that holds a leaked secret.

use crate::error::Result;
use crate::model::id::MemoryRef;
use crate::model::memory::vector::key_of;
use crate::model::memory::{Memories, Memory};
use crate::model::time;
use crate::project::memories::{find_all, ids_of, importing, list_of};
use crate::project::report::name_all;
use crate::project::{OperationReport, Project};
use crate::store::memory::import::Foreign;
use crate::store::memory::purge::{Traces, marker, purged_shapes};
use crate::store::transaction::Transaction;

pub fn purge(tx: &mut Transaction<'_>, ids: &[MemoryRef]) -> Result<OperationReport> {
    let all = tx.store.load_memories().memories;
    let memories = find_all(&all, ids)?;
    let ids = ids_of(&memories);
    for live in memories.iter().filter(|memory| !memory.is_archived()) {
        tx.position(list_of(live), &live.id)?;
    }
    // A vector gives away much of its text. Those of versions that were edited by hand can be told only by having no owner.
    tx.store.keep_vectors(&all.all.iter().filter(|other| !ids.contains(&other.id)).map(key_of).collect())?;
    let is_purged = |memory: &&Memory| ids.iter().any(|id| id.eq_ignore_ascii_case(&memory.id));
    let (versions, others): (Vec<&Memory>, Vec<&Memory>) = all.all.iter().chain(&all.history).partition(is_purged);
    let traces = Traces::of(&versions, &others);
    let markers: Vec<String> =
        ids.iter().map(|id| marker(id, &versions, tx.actor.name(), &time::stamp(tx.now))).collect();
    let logs_before = tx.store.logs_with_copies(&traces);
    tx.store.forget_proposed_versions(&traces)?;
    let remaining = tx.store.purge(&traces, &markers)?;
    let logs_after = tx.store.logs_with_copies(&traces);

    let mut copies = Vec::new();
    for other in others {
        if traces.may_be_in(&other.summary) || other.title.as_ref().is_some_and(|title| traces.may_be_in(title)) {
            copies.push(other.id.as_str());
        }
    }
    copies.sort_unstable();
    copies.dedup();
    let mut warnings = Vec::new();
    if !copies.is_empty() {
        warnings.push(format!("{} may hold the text too; check, and purge there as well", copies.join(", ")));
    }
    for file in remaining {
        warnings.push(format!("some of the text may still be in {file}"));
    }
    for log in logs_before.iter().filter(|log| !logs_after.contains(log)) {
        warnings.push(format!("each copy in {log} now reads [purged]"));
    }
    warnings.push("git history keeps whatever was committed, so revoke a leaked secret as well".to_owned());
    Ok(OperationReport {
        changed: true,
        warnings,
        ..OperationReport::new(format!("Purged {}", name_all(&ids, "memory")), ids)
    })
}

impl Project {
    /// Takes out of an import what was purged before, and gives a warning for each.
    pub fn leave_out_purged(&self, foreign: &mut Vec<Foreign>) -> Vec<String> {
        leave_out_purged(&self.store.load_memories().memories, foreign)
    }
}

fn leave_out_purged(memories: &Memories, foreign: &mut Vec<Foreign>) -> Vec<String> {
    let purged = purged_shapes(memories);
    if purged.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for (entry, number) in std::mem::take(foreign).into_iter().zip(1..) {
        // Notes made from one template have one shape, and those that are here already are plain repeats.
        let is_stored =
            || memories.all.iter().chain(&memories.history).any(|memory| memory.summary == entry.summary.trim());
        match purged.find(entry.title.as_deref(), &entry.summary) {
            Some(id) if !is_stored() => warnings.push(format!(
                "entry {number} was left out, because it seems to be the purged {id}; if it is not, add it with `meridian-tui memory add`"
            )),
            _ => foreign.push(entry),
        }
    }
    warnings
}

pub fn import_unpurged(tx: &mut Transaction<'_>, foreign: &[Foreign]) -> Result<OperationReport> {
    let mut foreign = foreign.to_vec();
    let left_out = leave_out_purged(&tx.store.load_memories().memories, &mut foreign);
    let mut report = importing::import(tx, &foreign)?;
    report.warnings.extend(left_out);
    Ok(report)
}
