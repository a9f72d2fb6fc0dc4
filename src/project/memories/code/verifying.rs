//! A person sending stale memories to an agent. Whatever it then says of them waits for that person.

use crate::error::{Error, Result};
use crate::model::id::MemoryRef;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::staleness::CodeState;
use crate::model::memory::{Memories, Memory};
use crate::model::time::Time;
use crate::project::memories::code::checking;
use crate::project::memories::code::grounds::version_of;
use crate::project::memories::lines::{find_live, ids_of};
use crate::project::memories::proposals::OpenProposals;
use crate::project::memories::set::MemorySet;
use crate::project::report::{OperationReport, name_all};
use crate::store::Store;
use crate::store::fs::stamp::cache_key;
use crate::store::local::files::StateFile;
use crate::store::local::sent_memories;
use crate::store::local::sent_memories::SentMemory;
use crate::store::transaction::Transaction;

/// More than one turn would do justice to.
const MAX_SENT: usize = 20;

/// How far a request to verify a memory has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verification {
    Waiting,
    Taken,
}

#[derive(Clone, Copy)]
pub struct Verifications<'a> {
    store: &'a Store,
}

impl<'a> Verifications<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn state_of(self, memory: &Memory) -> Option<Verification> {
        let sent = sent_memories::all(self.store).into_iter().find(|sent| is_about(sent, memory))?;
        Some(if sent.is_taken { Verification::Taken } else { Verification::Waiting })
    }

    pub fn wait_for(self, session: &str) -> bool {
        sent_memories::all(self.store).iter().any(|sent| !sent.is_taken && sent.session.as_deref() == Some(session))
    }

    /// Each is given once. `is_meant` is asked about the session that it was sent to, if any.
    pub fn take(self, is_meant: impl Fn(Option<&str>) -> bool, load: impl Fn() -> MemorySet) -> Result<Vec<Memory>> {
        let taken = sent_memories::take(self.store, is_meant)?;
        if taken.is_empty() {
            return Ok(Vec::new());
        }
        let set = load();
        Ok(taken.iter().filter_map(|sent| memory_of(sent, set.memories())).cloned().collect())
    }
}

fn is_about(sent: &SentMemory, memory: &Memory) -> bool {
    sent.id == memory.id && sent.version == version_of(memory)
}

fn memory_of<'a>(sent: &SentMemory, memories: &'a Memories) -> Option<&'a Memory> {
    memories.live().find(|memory| is_about(sent, memory))
}

pub fn was_sent(store: &Store, memory: &Memory) -> bool {
    Verifications::of(store).state_of(memory).is_some()
}

/// The stale ones on which no answer waits for a person, the most useful first.
pub fn unanswered<'a>(memories: &'a Memories, suggestions: &[Proposal]) -> Vec<&'a Memory> {
    let mut stale: Vec<&Memory> = memories.live().filter(|memory| memory.is_stale()).collect();
    if stale.is_empty() {
        return stale;
    }
    let mut answered: Vec<_> = suggestions.iter().flat_map(|proposal| proposal.change.memories()).cloned().collect();
    answered.extend(memories.all.iter().filter(|memory| memory.is_pending()).flat_map(Memory::supersedes));
    stale.retain(|memory| !answered.contains(&memory.id));
    stale.sort_by(|left, right| right.pinned.cmp(&left.pinned).then(left.by_usefulness(right)));
    stale
}

pub fn send(tx: &mut Transaction<'_>, ids: &[MemoryRef], session: Option<&str>) -> Result<OperationReport> {
    let set = MemorySet::load(tx.store, tx.now);
    let memories = set.memories();
    let mut chosen = match ids {
        [] => unanswered(memories, &OpenProposals::read(tx.store, memories).suggestions),
        ids => find_live(memories, ids)?,
    };
    if chosen.is_empty() {
        return Err(Error::new("no stale memory waits for an answer").hint("name one to have it verified all the same"));
    }
    if let Some(pending) = chosen.iter().find(|memory| memory.is_pending()) {
        return Err(
            Error::new(format!("{} is pending, so no other session can read it", pending.id)).hint("keep it first")
        );
    }
    let left = chosen.split_off(chosen.len().min(MAX_SENT));

    let mut sent = sent_memories::all(tx.store);
    sent.retain(|old| memory_of(old, memories).is_some() && chosen.iter().all(|memory| memory.id != old.id));
    for memory in &chosen {
        let session = session.map(str::to_owned);
        sent.push(SentMemory { id: memory.id.clone(), version: version_of(memory), session, is_taken: false });
    }
    tx.write_state(StateFile::SentMemories, &sent)?;

    let ids = ids_of(&chosen);
    let summary = match session {
        Some(_) => format!("Sent {} to the agent to verify", name_all(&ids, "memory")),
        None => format!("The next session will verify {}", name_all(&ids, "memory")),
    };
    let mut report = OperationReport::new(summary, ids);
    if !left.is_empty() {
        report.warnings.push(format!("{MAX_SENT} go at a time, so send the other {} once it has answered", left.len()));
    }
    Ok(report)
}

/// An agent's word that a memory still holds.
pub fn vouch(memory: &Memory, code: &CodeState, agent: &str, reason: &str, now: Time) -> Proposal {
    let because = if reason.is_empty() { String::new() } else { format!(": {reason}") };
    Proposal::new(
        &format!("vouch {} {} {} {reason}", memory.id, seen(memory, code), now.date_naive()),
        format!("Confirm {}: {}", memory.id, memory.headline()),
        format!("The {agent} agent says that it still holds{because}"),
        ProposedChange::Confirm { id: memory.id.clone(), version: seen(memory, code) },
    )
}

/// Stands for a memory and what has changed under it.
fn seen(memory: &Memory, code: &CodeState) -> String {
    let changes: Vec<_> = code.changes.iter().map(|change| (&change.subject, &change.after)).collect();
    format!("{:x}", cache_key((version_of(memory), changes)))
}

/// An agent's word for a memory lapses once that or its code has changed again.
pub fn is_outdated(store: &Store, proposal: &Proposal, memories: &Memories) -> bool {
    let ProposedChange::Confirm { id, version } = &proposal.change else { return false };
    memories.find(id).is_ok_and(|memory| seen(memory, &checking::check_one(store, memories, memory)) != *version)
}
