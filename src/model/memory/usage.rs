//! How useful a memory has been. It rises with use, and halves every 30 days without.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::model::id::MemoryId;
use crate::model::memory::entry::Memory;
use crate::model::time::Time;

const HALF_LIFE_DAYS: f64 = 30.0;
/// What an unused memory has come to after three half-lives.
pub const FADED: f64 = 0.125;
/// So that no amount of use keeps a memory on top for good.
const MAX_POINTS: f64 = 8.0;
const MIN_POINTS: f64 = -0.9;
const KEPT_WHILE_ABSENT: TimeDelta = TimeDelta::days(365);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Recalled,
    Read,
    Helped,
    Wrong,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// As they stood at `at`.
    points: f64,
    at: Option<Time>,
    pub uses: u32,
    pub helped: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// When counting began. What happened before is unknown, not unused.
    pub since: Option<Time>,
    pub memories: BTreeMap<MemoryId, Record>,
}

fn faded(value: f64, since: Option<Time>, now: Time) -> f64 {
    since.map_or(0.0, |since| {
        value * 0.5_f64.powf((now - since).num_seconds().max(0) as f64 / 86_400.0 / HALF_LIFE_DAYS)
    })
}

impl Usage {
    pub fn note(&mut self, id: &MemoryId, how: Use, now: Time) {
        let record = self.memories.entry(id.clone()).or_default();
        let points = faded(record.points, record.at, now);
        record.points = match how {
            Use::Recalled => points + 0.1,
            Use::Read => points + 0.25,
            Use::Helped => points + 1.0,
            Use::Wrong => MIN_POINTS,
        }
        .min(MAX_POINTS);
        record.at = Some(now);
        record.uses += u32::from(how != Use::Wrong);
        record.helped += u32::from(how == Use::Helped);
    }

    /// One that is absent may be on another branch, so its figures stay until they have faded to nothing.
    pub fn forget(&mut self, is_absent: impl Fn(&str) -> bool, now: Time) {
        self.memories.retain(|id, record| !is_absent(id) || record.at.is_some_and(|at| now - at < KEPT_WHILE_ABSENT));
    }

    pub fn is_used(&self, id: &MemoryId) -> bool {
        self.memories.get(id).is_some_and(|record| record.uses > 0)
    }

    /// 1 for a new memory. An imported `weight` takes the place of that 1.
    pub fn usefulness(&self, memory: &Memory, now: Time) -> f64 {
        let start = memory.weight.map_or(1.0, |weight| weight.clamp(FADED, MAX_POINTS));
        let record = self.memories.get(&memory.id).cloned().unwrap_or_default();
        if memory.pinned {
            return start + record.points;
        }
        // An old note has had no chance to be of use before its import.
        (faded(start, memory.time.max(memory.renewed_at), now) + faded(record.points, record.at, now)).max(0.0)
    }
}
