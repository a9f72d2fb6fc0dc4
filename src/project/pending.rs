//! With `memory_review: before`, whatever an agent would add to the memories waits until a person keeps it.

use super::memories::{list_of, put_last, remove};
use crate::{
    error::Result,
    model::memory::{Memories, Memory},
    store::{
        change::{Change, List},
        transaction::Transaction,
    },
};

/// Where this actor's new memories go.
pub(super) fn destination(tx: &Transaction<'_>) -> List {
    if tx.actor.agent.is_some() && tx.store.settings().reviews_memory_first {
        List::PendingMemory
    } else {
        List::Memory
    }
}

/// To end a summary with.
pub(super) fn remark(tx: &Transaction<'_>) -> &'static str {
    if destination(tx) == List::Memory { "" } else { ", pending the user's review" }
}

/// Makes it live as `line`, and archives those that it was written to replace.
pub(super) fn keep(tx: &mut Transaction<'_>, memories: &Memories, memory: &Memory, line: &str) -> Result<()> {
    put_last(tx, List::Memory, &memory.id, line)?;
    let position = tx.position(List::PendingMemory, &memory.id)?;
    let entry = tx.ledger(List::PendingMemory)?.leaving_alone(position);
    tx.apply(Change::Remove { list: List::PendingMemory, entry })?;
    let replaced = memory.supersedes();
    for old in memories.all.iter().filter(|old| old.record.is_none() && replaced.contains(&old.id)) {
        if tx.ledger(list_of(old))?.positions(&old.id).next().is_some() {
            remove(tx, old, &format!("replaced by {}", memory.id))?;
        }
    }
    Ok(())
}
