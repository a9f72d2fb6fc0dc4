//! Staging several requests in one transaction.
//!
//! Each reads the memories as they are on disk, so one that concerns a memory which an earlier one has changed is left
//! out. A person has not seen what it would do now, either.

use std::collections::HashSet;

use crate::error::Result;
use crate::model::id::MemoryId;
use crate::model::memory::Memories;
use crate::model::memory::proposal::ProposedChange;
use crate::model::text::count;
use crate::project::memories::proposals::OpenProposals;
use crate::project::report::OperationReport;
use crate::project::request::Request;
use crate::store::memory::memory_file::load_memories;
use crate::store::transaction::Transaction;

const TOLD_ONE_BY_ONE: usize = 3;

pub fn stage_all(
    tx: &mut Transaction<'_>,
    requests: &[Request],
    stage: fn(&mut Transaction<'_>, &Request) -> Result<OperationReport>,
) -> Result<OperationReport> {
    let memories = load_memories(tx.store).memories;
    let proposals = OpenProposals::read(tx.store, &memories);
    let mut changed = HashSet::new();
    let mut all = OperationReport::default();
    let mut summaries = Vec::new();
    let mut left = 0;
    for request in requests {
        let concerned = concerned(request, &memories, &proposals);
        if concerned.iter().any(|id| changed.contains(id)) {
            left += 1;
            continue;
        }
        changed.extend(concerned);
        let report = stage(tx, request)?;
        summaries.push(report.summary);
        all.subjects.extend(report.subjects);
        all.warnings.extend(report.warnings);
    }
    all.summary = match summaries.as_slice() {
        [first, rest @ ..] if summaries.len() > TOLD_ONE_BY_ONE => format!("{first}, and {} more", rest.len()),
        few => few.join(". "),
    };
    if left > 0 {
        all.warnings.push(format!("left {} about a memory that this has changed", count(left, "item")));
    }
    Ok(all)
}

fn concerned(request: &Request, memories: &Memories, proposals: &OpenProposals) -> Vec<MemoryId> {
    match request {
        Request::EditMemories { ids, .. } | Request::ArchiveMemories { ids, .. } => {
            let found = ids.iter().filter_map(|id| memories.find(id).ok());
            found.flat_map(|memory| [memory.supersedes(), vec![memory.id.clone()]].concat()).collect()
        }
        Request::SettleDispute { dispute, .. } => dispute.memories.to_vec(),
        Request::Accept { id, .. } => match proposals.find(id).map(|proposal| &proposal.change) {
            Some(ProposedChange::Respell { tags, .. }) => {
                let holders = memories.live().filter(|memory| memory.tags.iter().any(|tag| tags.contains(tag)));
                holders.map(|memory| memory.id.clone()).collect()
            }
            Some(change) => change.memories().to_vec(),
            None => Vec::new(),
        },
        _ => Vec::new(),
    }
}
