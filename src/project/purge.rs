//! The one operation that erases: for a memory that holds a leaked secret.

use super::{
    Done,
    memories::{find_all, ids_of, list_of},
    operation::name_all,
};
use crate::{
    error::Result,
    model::{time, vector::key_of},
    store::{purge::Traces, transaction::Transaction},
};

pub(super) fn purge(tx: &mut Transaction<'_>, ids: &[String]) -> Result<Done> {
    let all = tx.store.load_memories().memories;
    let memories = find_all(&all, ids)?;
    let ids = ids_of(&memories);
    for live in memories.iter().filter(|memory| memory.record.is_none()) {
        tx.position(list_of(live), &live.id)?;
    }
    // A vector gives away much of its text. Those of versions that were edited by hand can be told only by having no owner.
    tx.store.keep_vectors(&all.all.iter().filter(|other| !ids.contains(&other.id)).map(key_of).collect())?;
    let mut warnings = Vec::new();
    for memory in memories {
        let traces = Traces::of(&memory.id, all.versions(&memory.id).chain([memory]));
        tx.store.purge(&traces, &memory.id, tx.actor.name(), &time::stamp(tx.now))?;
        let others = all.all.iter().chain(&all.history).filter(|other| !ids.contains(&other.id));
        let mut copies: Vec<&str> =
            others.filter(|other| traces.is_quoted_in(&other.summary)).map(|other| other.id.as_str()).collect();
        copies.sort_unstable();
        copies.dedup();
        if !copies.is_empty() {
            warnings.push(format!(
                "{} may hold the text of {} too; check, and purge there as well",
                copies.join(", "),
                memory.id
            ));
        }
    }
    warnings.push("git history keeps whatever was committed, so revoke a leaked secret as well".to_owned());
    Ok(Done { changed: true, warnings, ..Done::new(format!("Purged {}", name_all(&ids, "memory")), ids) })
}
