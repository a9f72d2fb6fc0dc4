//! Adding, accepting and dismissing proposals.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::Memories;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::text::MAX_LINE_CHARS;
use crate::project::memories::code::verifying;
use crate::project::memories::{changes, edits, similar_memories};
use crate::project::report::OperationReport;
use crate::project::request::{ListEdit, MemoryEdit, NewMemory};
use crate::search::Words;
use crate::store::local::files::StateFile;
use crate::store::local::proposals::{Findings, Proposals};
use crate::store::memory::memory_file::load_memories;
use crate::store::transaction::Transaction;
use crate::store::{Store, config};

/// Those that nobody has settled, and whose memories are still live.
pub struct OpenProposals {
    /// Newest first.
    pub suggestions: Vec<Proposal>,
    /// Best first.
    pub findings: Vec<Proposal>,
    /// The surest first.
    pub disputes: Vec<Dispute>,
    /// How many come up as those are settled.
    pub more_disputes: usize,
}

/// Without the disputes that have been settled since.
fn current_findings(store: &Store, memories: &Memories) -> Findings {
    if !config::settings(store).upkeep {
        return Findings::default();
    }
    let mut findings = Proposals::of(store).findings();
    findings.disputes.retain(|dispute| dispute.open_in(memories).is_some());
    findings
}

impl OpenProposals {
    pub fn known_disputes(store: &Store, memories: &Memories) -> Vec<Dispute> {
        current_findings(store, memories).disputes
    }

    pub fn read(store: &Store, memories: &Memories) -> Self {
        let stored = Proposals::of(store);
        let settled = stored.settled();
        let is_live = |id: &MemoryId| memories.find_unique(id).is_ok_and(|memory| !memory.is_archived());
        let Findings { proposals: mut findings, disputes, more_disputes, .. } = current_findings(store, memories);
        let merges_two_facts = |change: &ProposedChange| {
            let ProposedChange::Merge([older, newer]) = change else { return false };
            let (Ok(older), Ok(newer)) = (memories.find(older), memories.find(newer)) else { return false };
            similar_memories::are_at_odds([older, newer], &disputes)
        };
        let is_open = |proposal: &Proposal| {
            !settled.contains(&proposal.id)
                && proposal.change.memories().iter().all(is_live)
                && !merges_two_facts(&proposal.change)
                && !verifying::is_outdated(store, proposal, memories)
        };
        let suggestions: Vec<Proposal> = stored.suggestions().into_iter().rev().filter(is_open).collect();
        findings.retain(|finding| is_open(finding) && suggestions.iter().all(|suggestion| suggestion.id != finding.id));
        Self { suggestions, findings, disputes, more_disputes }
    }

    pub fn find(&self, typed: &str) -> Option<&Proposal> {
        self.suggestions.iter().chain(&self.findings).find(|open| open.id.eq_ignore_ascii_case(typed.trim()))
    }
}

/// What accepting a merge would lose, by the memories as they are now.
pub fn loss(proposal: &Proposal, memories: &Memories) -> Option<String> {
    let ProposedChange::Merge([older, newer]) = &proposal.change else { return None };
    let older = memories.find(older).ok()?;
    let newer = memories.find(newer).ok()?;
    Some(format!("Merging drops {} from {}", similar_memories::dropped(older, newer)?, older.id))
}

pub fn suggest(store: &Store, mut new: Vec<Proposal>, memories: &Memories) -> Result<()> {
    let stored = Proposals::of(store);
    let known = stored.suggestions();
    let settled = stored.settled();
    new.retain(|proposal| !settled.contains(&proposal.id) && known.iter().all(|earlier| earlier.id != proposal.id));
    if new.is_empty() {
        return Ok(());
    }
    let saved: Vec<Words> = memories.live().map(|memory| Words::of(&memory.summary)).collect();
    // A person who has to say it again seldom uses the same words.
    let mut corrections = Vec::new();
    for earlier in &known {
        if let ProposedChange::Add { summary, is_correction: true, .. } = &earlier.change {
            corrections.push(Words::of(summary));
        }
    }
    new.retain(|proposal| {
        let ProposedChange::Add { summary, is_correction, .. } = &proposal.change else { return true };
        let words = Words::of(summary);
        let is_among = |texts: &[Words]| texts.iter().any(|text| words.is_covered_by(text));
        let is_known = is_among(&saved) || (*is_correction && is_among(&corrections));
        !is_known
    });
    stored.suggest(&store.lock()?, new)
}

fn settle(tx: &mut Transaction<'_>, memories: &Memories, id: &str) -> Result<Proposal> {
    let Some(proposal) = OpenProposals::read(tx.store, memories).find(id).cloned() else {
        return Err(Error::new(format!("no proposal {id} is open")).hint("`meridian-tui inbox` shows the ids"));
    };
    let mut settled: BTreeSet<String> = tx.read_state(StateFile::Settled)?;
    if !settled.insert(proposal.id.clone()) {
        return Err(Error::new(format!("{} is named twice", proposal.id)).hint("name it once"));
    }
    tx.write_state(StateFile::Settled, &settled)?;
    Ok(proposal)
}

pub fn dismiss(tx: &mut Transaction<'_>, id: &str) -> Result<OperationReport> {
    let memories = load_memories(tx.store).memories;
    let proposal = settle(tx, &memories, id)?;
    Ok(OperationReport::general(format!("Dismissed {}", proposal.id)))
}

/// `wording` is the person's own, for a memory that the proposal adds or merges.
pub fn accept(tx: &mut Transaction<'_>, id: &str, wording: Option<&str>) -> Result<OperationReport> {
    let all = load_memories(tx.store).memories;
    let proposal = settle(tx, &all, id)?;
    let ids: Vec<MemoryRef> = proposal.change.memories().iter().map(MemoryRef::from).collect();
    match proposal.change {
        ProposedChange::Add { summary, links, is_correction } => {
            let summary = wording.map_or(summary, str::to_owned);
            changes::add(tx, &NewMemory { summary, links, is_correction, ..NewMemory::default() })
        }
        ProposedChange::Merge(_) if wording.is_some() => changes::merge(tx, &ids, wording),
        // The two say nearly the same, and where they differ the newer may be a correction.
        ProposedChange::Merge([older, newer]) => {
            let older = all.find(&older)?;
            let newer = all.find(&newer)?;
            let mut report = changes::merge(tx, &ids, Some(&newer.summary))?;
            if let Some(dropped) = similar_memories::dropped(older, newer) {
                report.warnings.push(format!("it drops {dropped}, which the archive keeps in {}", older.id));
            }
            Ok(report)
        }
        ProposedChange::Relink { id, from, to } => {
            let relinked = |link: &String| if *link == from { to.clone() } else { Some(link.clone()) };
            let links = ListEdit {
                set: Some(all.find(&id)?.links.iter().filter_map(relinked).collect()),
                ..ListEdit::default()
            };
            edits::edit(tx, &ids, &MemoryEdit { links, ..MemoryEdit::default() })
        }
        ProposedChange::Archive(_) => {
            let reason: String = proposal.reason.chars().take(MAX_LINE_CHARS).collect();
            changes::archive(tx, &ids, Some(&reason))
        }
        ProposedChange::Confirm { .. } => edits::edit(tx, &ids, &MemoryEdit::still_true()),
        ProposedChange::Respell { tags, to } => {
            let holders = all.live().filter(|memory| memory.tags.iter().any(|tag| tags.contains(tag)));
            let ids: Vec<MemoryRef> = holders.map(|memory| MemoryRef::from(&memory.id)).collect();
            edits::edit(tx, &ids, &MemoryEdit { respell: Some((tags, to)), ..MemoryEdit::default() })
        }
    }
}
