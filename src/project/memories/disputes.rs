//! The memories that disagree, and a person's verdict on two of them.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::id::MemoryId;
use crate::model::memory::Memory;
use crate::model::memory::dispute::{AGREES_WITH, Dispute, Verdict};
use crate::project::memories::lines::{change_on_record, remove};
use crate::project::memories::set::MemorySet;
use crate::project::report::OperationReport;
use crate::search::{Finding, Neighbourhood};
use crate::store::format::json_line;
use crate::store::memory::memory_file::load_memories;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// Whoever saves a memory hears of so many others.
const MAX_TOLD: usize = 2;

/// Each part is worked out when it is first needed.
#[derive(Default)]
pub(super) struct DisputeCache {
    /// Beside the live memories: the longer ones that disagree with each.
    found: OnceLock<Vec<OnceLock<Vec<Finding>>>>,
    /// Beside them too: the shorter ones whose findings may name each.
    near: OnceLock<Vec<OnceLock<Vec<usize>>>>,
    all: OnceLock<Vec<Dispute>>,
}

struct Weighed {
    points: f32,
    is_dispute: bool,
    dispute: Dispute,
}

/// What whoever has just saved a memory is told of others.
pub enum Objections {
    None,
    /// These go to the inbox too.
    Disputes(Vec<Dispute>),
    /// Too uncertain to ask anyone else about.
    Differences(Vec<Dispute>),
}

impl MemorySet {
    /// Those that nobody has settled, the surest first.
    pub fn disputes(&self) -> &[Dispute] {
        self.disputes.all.get_or_init(|| {
            let mut found = Vec::new();
            for (position, memory) in self.memories().live().enumerate() {
                found.extend(self.findings(position).iter().filter_map(|finding| self.if_open(memory, finding)));
            }
            found.retain(|weighed| weighed.is_dispute);
            surest_first(found)
        })
    }

    pub fn is_disputed(&self, id: &MemoryId) -> bool {
        self.disputes().iter().any(|dispute| dispute.memories.contains(id))
    }

    /// The same for one memory, which may be pending, or newer than this set.
    pub fn disputes_of(&self, memory: &Memory) -> Vec<Dispute> {
        if let Some(all) = self.disputes.all.get()
            && self.position_of(memory).is_some()
        {
            return all.iter().filter(|dispute| dispute.memories.contains(&memory.id)).cloned().collect();
        }
        let mut found = self.weighed_against(memory);
        found.retain(|weighed| weighed.is_dispute);
        surest_first(found)
    }

    pub fn objections_to(&self, memory: &Memory) -> Objections {
        let (disputes, differences): (Vec<Weighed>, Vec<Weighed>) =
            self.weighed_against(memory).into_iter().partition(|weighed| weighed.is_dispute);
        let first_few = |found: Vec<Weighed>| surest_first(found).into_iter().take(MAX_TOLD).collect();
        if !disputes.is_empty() {
            Objections::Disputes(first_few(disputes))
        } else if !differences.is_empty() {
            Objections::Differences(first_few(differences))
        } else {
            Objections::None
        }
    }

    fn weighed_against(&self, memory: &Memory) -> Vec<Weighed> {
        if memory.is_archived() {
            return Vec::new();
        }
        let live = self.memories().live().as_slice();
        let Some(position) = self.position_of(memory) else {
            let findings = self.neighbourhood().all_against(memory);
            return findings.iter().filter_map(|finding| self.if_open(memory, finding)).collect();
        };
        let mut found: Vec<Weighed> =
            self.findings(position).iter().filter_map(|finding| self.if_open(memory, finding)).collect();
        let near = &self.disputes.near.get_or_init(|| vec![OnceLock::new(); live.len()])[position];
        for &shorter in near.get_or_init(|| self.neighbourhood().shorter_ones_near(memory, Some(position))) {
            let against_it = self.findings(shorter).iter().filter(|finding| finding.position == position);
            found.extend(against_it.filter_map(|finding| self.if_open(&live[shorter], finding)));
        }
        found
    }

    /// Among the live ones, if this set has it as it is.
    fn position_of(&self, memory: &Memory) -> Option<usize> {
        let live = self.memories().live().as_slice();
        let is_it = |&position: &usize| {
            live.get(position).is_some_and(|known| {
                (&known.summary, &known.title, &known.links) == (&memory.summary, &memory.title, &memory.links)
            })
        };
        self.memories().candidates(&memory.id).into_iter().find(is_it)
    }

    fn neighbourhood(&self) -> Neighbourhood<'_> {
        Neighbourhood { memories: &self.memories().all, index: self.index() }
    }

    fn findings(&self, position: usize) -> &[Finding] {
        let live = self.memories().live().as_slice();
        let found = &self.disputes.found.get_or_init(|| vec![OnceLock::new(); live.len()])[position];
        found.get_or_init(|| self.neighbourhood().longer_ones_against(&live[position], Some(position)))
    }

    fn if_open(&self, memory: &Memory, finding: &Finding) -> Option<Weighed> {
        let other = &self.memories().all[finding.position];
        let dispute = Dispute::between([memory, other], finding.disagreement.clone());
        // A replacement that waits is meant to differ.
        let is_replacement = memory.is_pending() && memory.supersedes().contains(&other.id);
        if is_replacement || dispute.is_settled([memory, other]) {
            return None;
        }
        Some(Weighed { points: finding.points, is_dispute: finding.is_dispute(), dispute })
    }
}

fn surest_first(mut found: Vec<Weighed>) -> Vec<Dispute> {
    found.sort_by(|left, right| right.points.total_cmp(&left.points));
    found.into_iter().map(|weighed| weighed.dispute).collect()
}

pub fn settle(tx: &mut Transaction<'_>, dispute: &Dispute, verdict: Verdict) -> Result<OperationReport> {
    let memories = load_memories(tx.store).memories;
    let Some([older, newer]) = dispute.open_in(&memories) else {
        let [older, newer] = &dispute.memories;
        return Err(Error::new(format!("{older} or {newer} has changed since they were found to disagree"))
            .hint("`meridian-tui memory disputes` shows what is open now"));
    };
    let (kept, wrong) = match verdict {
        Verdict::Newer => (newer, older),
        Verdict::Older => (older, newer),
        Verdict::Both => {
            mark_as_true(tx, newer, dispute.marks([older, newer]))?;
            let summary = format!("Kept both {} and {} as true", older.id, newer.id);
            return Ok(OperationReport::new(summary, vec![newer.id.clone(), older.id.clone()]));
        }
    };
    remove(tx, wrong, &format!("it disagreed with {}, which was kept as true", kept.id))?;
    Ok(OperationReport::new(
        format!("Kept {}; archived {}", kept.id, wrong.id),
        vec![kept.id.clone(), wrong.id.clone()],
    ))
}

/// In its line, so that nobody else who shares the file is asked again.
fn mark_as_true(tx: &mut Transaction<'_>, memory: &Memory, new_marks: [String; 2]) -> Result<()> {
    let mut marks = fields::words(&memory.fields, AGREES_WITH);
    marks.extend(new_marks);
    marks.dedup();
    let position = tx.position(List::Memory, &memory.id)?;
    let before = tx.ledger(List::Memory)?.entry(position).to_vec();
    let mut line = String::from_utf8_lossy(&before).into_owned();
    json_line::set(&mut line, AGREES_WITH, &marks.into());
    let after = line.into_bytes().into();
    let change = Change::Replace { list: List::Memory, id: memory.id.to_string(), before: before.into(), after };
    change_on_record(tx, change, "found true beside another")
}
