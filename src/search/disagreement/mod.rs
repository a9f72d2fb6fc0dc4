//! Telling, by words alone, that two memories disagree.
//!
//! `reading` cuts a memory into statements and words, `denials` marks what each statement denies, and `conflicts` finds the
//! places where two statements clash. Few of those are disagreements, so `evidence` measures the `signs` that both speak of
//! one thing. `related` finds the few memories that are worth reading beside a given one.

mod conflicts;
mod cues;
mod denials;
mod evidence;
mod reading;
mod related;
mod signs;
#[cfg(test)]
mod tests;

use crate::model::memory::Memory;
use crate::model::memory::dispute::Disagreement;
use crate::search::disagreement::evidence::Probe;
use crate::search::disagreement::reading::Reading;
pub use crate::search::disagreement::related::{Finding, Neighbourhood};

/// For two memories that look alike. With no others at hand, every word counts the same.
pub fn disagreement(left: &Memory, right: &Memory) -> Option<Disagreement> {
    let is_left_shorter = is_shorter(left, right);
    let (shorter, longer) = if is_left_shorter { (left, right) } else { (right, left) };
    let probe = Probe::new(shorter, Reading::of(shorter), |_| evidence::USUAL_WEIGHT);
    let other = Reading::of(longer);
    let (points, mut found) = probe.against(longer, &other, probe.nearness_by_itself(&other))?;
    if points < signs::DISPUTE_POINTS {
        return None;
    }
    if !is_left_shorter {
        found.sides.reverse();
    }
    Some(found)
}

/// A pair is always judged from its shorter memory, which has to be about the subject as a whole.
fn is_shorter(memory: &Memory, other: &Memory) -> bool {
    (memory.summary.len(), &memory.summary) < (other.summary.len(), &other.summary)
}
