//! Looking over the memories for what has gone stale, and when to do so. It only proposes.

use std::thread;
use std::time::Duration;

use crate::error::Result;
use crate::model::memory::Memory;
use crate::model::time::Time;
use crate::project::memories::code::checking;
use crate::project::memories::findings;
use crate::project::memories::meaning::embed_missing;
use crate::project::memories::set::MemorySet;
use crate::store::local::proposals::{Findings, Proposals};
use crate::store::local::schedule::Schedule;
use crate::store::local::usage;
use crate::store::{Store, config};

/// Of each kind, which keeps the file small that the dashboard reads again and again.
const MAX_OF_A_KIND: usize = 25;
const MAX_DISPUTES: usize = 50;
/// How soon a waiting process notices a later request, or that its project is gone.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

pub fn keep_up_when_due(store: &Store, clock: fn() -> Time) -> Result<()> {
    let schedule = Schedule::of(store);
    // Looking again after unlocking catches a request whose own process found the lock still taken.
    while schedule.due().is_some() {
        let Some(_only_one) = schedule.try_lock()? else { break };
        while let Some(due) = schedule.due() {
            let left = (due - clock()).to_std().unwrap_or_default();
            if left.is_zero() {
                keep_up(store, clock())?;
                schedule.finish(due)?;
            } else {
                thread::sleep(left.min(LONGEST_SLEEP));
            }
        }
    }
    Ok(())
}

/// How much a look over the memories has left for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub proposals: usize,
    pub stale: usize,
}

/// Also embeds what is new and forgets the figures of memories that are long gone.
pub fn keep_up(store: &Store, now: Time) -> Result<Tally> {
    let is_thorough = true;
    checking::check_all(store, MemorySet::load(store, now).memories(), is_thorough);
    let set = MemorySet::load(store, now);
    usage::update(store, |usage| usage.forget(|id| set.memories().candidates(id).is_empty(), now))?;
    let proposals = look_over(store, &set, now)?;
    embed_missing(store)?;
    Ok(Tally { proposals, stale: set.memories().live().filter(|memory| memory.is_stale()).count() })
}

pub fn refresh_findings(store: &Store, set: &MemorySet, now: Time) -> Result<()> {
    if config::settings(store).upkeep && Proposals::of(store).findings().stamp != findings_stamp(set, now) {
        look_over(store, set, now)?;
    }
    Ok(())
}

fn findings_stamp(set: &MemorySet, now: Time) -> u64 {
    let day = (now.timestamp() / 86_400).unsigned_abs();
    set.stamp ^ day
}

/// Gives how many of the findings are open.
fn look_over(store: &Store, set: &MemorySet, now: Time) -> Result<usize> {
    let live: Vec<&Memory> = set.memories().live().collect();
    let settled = Proposals::of(store).settled();
    // A link that leads nowhere misleads most, and a faded memory least.
    let kinds = [
        findings::stale_links(store, &live),
        findings::absolute_links(store, &live),
        findings::duplicates(&live, set.disputes()),
        findings::spellings(&live),
        findings::faded(store, &live, now),
    ];
    let mut proposals = Vec::new();
    let mut open = 0;
    for kind in kinds {
        let limit = open + MAX_OF_A_KIND;
        for proposal in kind {
            // Settled ones stay, so that undoing a dismissal brings it back at once.
            if !settled.contains(&proposal.id) {
                if open == limit {
                    break;
                }
                open += 1;
            }
            proposals.push(proposal);
        }
    }
    let disputes: Vec<_> = set.disputes().iter().take(MAX_DISPUTES).cloned().collect();
    let more_disputes = set.disputes().len() - disputes.len();
    let findings = Findings { stamp: findings_stamp(set, now), proposals, disputes, more_disputes };
    Proposals::of(store).keep_findings(&findings)?;
    Ok(open + set.disputes().len())
}
