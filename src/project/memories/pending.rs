//! What an agent may not do to the memories by itself waits until a person keeps it: a change to one that is pinned or
//! not an agent's own, bringing back what a person archived, and with `memory_review: before` anything that it would add.
//! In a `/learn` turn it changes nothing by itself.

use crate::error::{Error, Result};
use crate::model::activity::audit::PERSON;
use crate::model::id::MemoryId;
use crate::model::memory::proposal::{Proposal, ProposedChange, based_on, has_changed_since};
use crate::model::memory::{Memories, Memory, RecordKind};
use crate::project::memories::code::verifying;
use crate::project::memories::lines::{list_of, put_last, remove};
use crate::project::report::OperationReport;
use crate::store::config;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// Where this actor's new memory goes, if it is to take the place of `replaced`.
pub(super) fn destination(tx: &Transaction<'_>, replaced: &[&Memory]) -> List {
    let waits = || {
        replaced.iter().any(|memory| memory.is_guarded() || memory.is_pending())
            || tx.only_proposes_memories
            || config::settings(tx.store).reviews_memory_first
    };
    if tx.actor.agent.is_some() && waits() { List::PendingMemory } else { List::Memory }
}

/// Where archived memories go when this actor restores them.
pub(super) fn destination_of_restored(tx: &Transaction<'_>, memories: &Memories, restored: &[&Memory]) -> List {
    if tx.actor.agent.is_none() {
        return List::Memory;
    }
    for memory in restored {
        // Not only the last record, or withdrawing a restore that waits would make the archiving the agent's own.
        for record in memories.versions(&memory.id).filter_map(|version| version.archive_record()) {
            if record.kind == RecordKind::Archived && record.by.as_deref().is_none_or(|by| by == PERSON) {
                return List::PendingMemory;
            }
        }
    }
    destination(tx, restored)
}

/// What was done, which says so if it has yet to take effect.
pub fn report(list: List, summary: String, subjects: Vec<MemoryId>) -> OperationReport {
    let mut report = OperationReport::new(summary, subjects);
    if list == List::PendingMemory {
        report.is_pending = true;
        report.summary.push_str(", pending the user's review");
    }
    report
}

/// What became of a memory that was to be archived.
pub enum Retirement {
    Archived,
    /// It is not this actor's to archive, so the person is asked.
    Asked,
}

pub(super) fn retire(tx: &mut Transaction<'_>, memory: &Memory, reason: &str) -> Result<Retirement> {
    if let Some(agent) = &tx.actor.agent
        && (memory.is_guarded()
            || (tx.only_proposes_memories && memory.is_live())
            || verifying::was_sent(tx.store, memory))
    {
        tx.proposals.push(doubt(memory, agent, reason));
        return Ok(Retirement::Asked);
    }
    remove(tx, memory, reason)?;
    Ok(Retirement::Archived)
}

/// An agent's case for archiving a memory.
pub fn doubt(memory: &Memory, agent: &str, reason: &str) -> Proposal {
    let because = if reason.is_empty() { String::new() } else { format!(": {reason}") };
    Proposal::new(
        &format!("doubt {} {}", memory.id, memory.summary),
        format!("Archive {}: {}", memory.id, memory.headline()),
        format!("The {agent} agent says that it no longer holds{because}"),
        ProposedChange::Archive(memory.id.clone()),
    )
}

/// A replacement holds the whole memory as it was proposed, so keeping it would drop whatever happened since.
fn check_is_current(tx: &mut Transaction<'_>, memories: &Memories, memory: &Memory) -> Result<()> {
    for id in memory.supersedes() {
        let what_happened = match memories.all.iter().find(|old| !old.is_archived() && old.id == id) {
            Some(old) if has_changed_since(old, memory) => "has changed",
            Some(old) if tx.ledger(list_of(old))?.positions(&id).next().is_some() => continue,
            // A restored memory still names those that it replaced long ago.
            None if based_on(memory).is_empty() => continue,
            _ => "was archived or replaced",
        };
        let new = &memory.id;
        return Err(Error::new(format!(
            "{id} {what_happened} since {new} was proposed, and keeping it would undo that"
        ))
        .hint(format!(
            "drop it with `meridian-tui memory archive {new}`, and make its change yourself if you still want it"
        )));
    }
    Ok(())
}

/// Makes it live as `line`, and archives those that it was written to replace.
pub fn keep(tx: &mut Transaction<'_>, memories: &Memories, memory: &Memory, line: &str) -> Result<()> {
    check_is_current(tx, memories, memory)?;
    put_last(tx, List::Memory, &memory.id, line)?;
    let position = tx.position(List::PendingMemory, &memory.id)?;
    let entry = tx.ledger(List::PendingMemory)?.leaving_alone(position);
    tx.apply(Change::Remove { list: List::PendingMemory, entry })?;
    let replaced = memory.supersedes();
    for old in memories.all.iter().filter(|old| !old.is_archived() && replaced.contains(&old.id)) {
        if tx.ledger(list_of(old))?.positions(&old.id).next().is_some() {
            remove(tx, old, &format!("replaced by {}", memory.id))?;
        }
    }
    Ok(())
}
