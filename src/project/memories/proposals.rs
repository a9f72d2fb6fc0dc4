//! Accepting and dismissing what has been proposed.

use crate::error::{Error, Result};
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::Memories;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::text::MAX_LINE_CHARS;
use crate::project::memories::{edits, similar_memories};
use crate::project::{ListEdit, MemoryEdit, NewMemory, OperationReport, Project, memories};
use crate::search::Words;
use crate::store::Store;
use crate::store::local::proposals::SETTLED;
use crate::store::transaction::Transaction;

/// Those that nobody has settled and whose memories are still live: suggestions newest first, and findings best first.
pub fn open(store: &Store, memories: &Memories) -> [Vec<Proposal>; 2] {
    let settled = store.settled();
    let is_open = |proposal: &Proposal| {
        let is_live = |id: &MemoryId| memories.find_unique(id).is_ok_and(|memory| !memory.is_archived());
        !settled.contains(&proposal.id) && proposal.change.memories().iter().all(is_live)
    };
    let findings = if store.settings().upkeep { store.findings().proposals } else { Vec::new() };
    let suggestions: Vec<Proposal> = store.suggestions().into_iter().rev().filter(is_open).collect();
    let findings =
        findings.into_iter().filter(is_open).filter(|own| suggestions.iter().all(|other| other.id != own.id)).collect();
    [suggestions, findings]
}

/// What accepting a merge would lose, by the memories as they are now.
pub fn loss(proposal: &Proposal, memories: &Memories) -> Option<String> {
    let ProposedChange::Merge([older, newer]) = &proposal.change else { return None };
    let (older, newer) = (memories.find(older).ok()?, memories.find(newer).ok()?);
    Some(format!("Merging drops {} from {}", similar_memories::dropped(older, newer)?, older.id))
}

impl Project {
    /// Leaves out a lesson that a memory holds already.
    pub fn suggest(&self, mut proposals: Vec<Proposal>, memories: &Memories) -> Result<()> {
        let (known, settled) = (self.store.suggestions(), self.store.settled());
        proposals.retain(|new| !settled.contains(&new.id) && known.iter().all(|own| own.id != new.id));
        if proposals.is_empty() {
            return Ok(());
        }
        let saved: Vec<Words> = memories.live().map(|memory| Words::of(&memory.summary)).collect();
        // A person who has to say it again seldom uses the same words.
        let said = |own: &Proposal| {
            if let ProposedChange::Add { summary, is_correction: true, .. } = &own.change {
                Some(Words::of(summary))
            } else {
                None
            }
        };
        let corrections: Vec<Words> = known.iter().filter_map(said).collect();
        proposals.retain(|proposal| match &proposal.change {
            ProposedChange::Add { summary, is_correction, .. } => {
                let words = Words::of(summary);
                !saved.iter().chain(corrections.iter().filter(|_| *is_correction)).any(|own| words.is_covered_by(own))
            }
            _ => true,
        });
        let _lock = self.store.lock()?;
        self.store.suggest(proposals)
    }
}

fn settle(tx: &mut Transaction<'_>, id: &str) -> Result<(Proposal, Memories)> {
    let memories = tx.store.load_memories().memories;
    let proposal =
        open(tx.store, &memories).into_iter().flatten().find(|proposal| proposal.id.eq_ignore_ascii_case(id.trim()));
    let proposal = proposal
        .ok_or_else(|| Error::new(format!("no proposal {id} is open")).hint("`meridian-tui inbox` shows the ids"))?;
    let mut settled = tx.store.settled();
    settled.insert(proposal.id.clone());
    tx.write(SETTLED, Some(serde_json::to_vec(&settled).unwrap_or_default()), false).map(|()| (proposal, memories))
}

pub fn dismiss(tx: &mut Transaction<'_>, id: &str) -> Result<OperationReport> {
    settle(tx, id).map(|(proposal, _)| OperationReport::general(format!("Dismissed {}", proposal.id)))
}

pub fn accept(tx: &mut Transaction<'_>, id: &str, wording: Option<&str>) -> Result<OperationReport> {
    let (proposal, all) = settle(tx, id)?;
    let ids: Vec<MemoryRef> = proposal.change.memories().iter().map(MemoryRef::from).collect();
    match proposal.change {
        ProposedChange::Add { summary, links, is_correction } => memories::add(
            tx,
            &NewMemory {
                summary: wording.map_or(summary, str::to_owned),
                links,
                is_correction,
                ..NewMemory::default()
            },
        ),
        // The two say nearly the same, and where they differ the newer may be a correction.
        ProposedChange::Merge(_) if wording.is_some() => memories::merge(tx, &ids, wording),
        ProposedChange::Merge([older, newer]) => {
            let (older, newer) = (all.find(&older)?, all.find(&newer)?);
            let mut report = memories::merge(tx, &ids, Some(&newer.summary))?;
            if let Some(dropped) = similar_memories::dropped(older, newer) {
                report.warnings.push(format!("it drops {dropped}, which the archive keeps in {}", older.id));
            }
            Ok(report)
        }
        ProposedChange::Relink { id, from, to } => {
            let links = all
                .find(&id)?
                .links
                .iter()
                .filter_map(|link| if *link == from { to.clone() } else { Some(link.clone()) });
            edits::edit(
                tx,
                &ids,
                &MemoryEdit {
                    links: ListEdit { set: Some(links.collect()), ..ListEdit::default() },
                    ..MemoryEdit::default()
                },
            )
        }
        ProposedChange::Archive(_) => {
            memories::archive(tx, &ids, Some(&proposal.reason.chars().take(MAX_LINE_CHARS).collect::<String>()))
        }
        ProposedChange::Respell { tags, to } => {
            let holders = all.live().filter(|memory| memory.tags.iter().any(|tag| tags.contains(tag)));
            let ids: Vec<MemoryRef> = holders.map(|memory| MemoryRef::from(&memory.id)).collect();
            edits::edit(tx, &ids, &MemoryEdit { respell: Some((tags, to)), ..MemoryEdit::default() })
        }
    }
}
