//! One fact is given once, however many memories word it. Two that disagree are two facts.

use std::cell::OnceCell;

use crate::model::memory::Memory;
use crate::project::memories::recall::Pick;
use crate::search::disagreement;
use crate::search::relevance::Wording;

/// A memory whose wording is worked out once it is needed.
struct Fact<'a> {
    memory: &'a Memory,
    wording: OnceCell<Wording>,
}

impl<'a> Fact<'a> {
    fn of(memory: &'a Memory) -> Self {
        Self { memory, wording: OnceCell::new() }
    }

    fn wording(&self) -> &Wording {
        self.wording.get_or_init(|| Wording::of(self.memory))
    }

    fn disagrees_with(&self, other: &Self) -> bool {
        let has_same_title = self.memory.title.is_some() && self.memory.title == other.memory.title;
        (has_same_title || self.wording().shares_subject_with(other.wording()))
            && disagreement(self.memory, other.memory).is_some()
    }

    /// `pick` is this fact's.
    fn repeats(&self, other: &Self, pick: &Pick<'_>) -> bool {
        self.wording().repeats(other.wording(), &pick.words) && !self.disagrees_with(other)
    }

    fn is_newer_than(&self, other: &Self) -> bool {
        (self.memory.time, self.memory.line) > (other.memory.time, other.memory.line)
    }
}

/// The first `limit` facts. One that disagrees with an older one goes before it, and may so push it out.
pub fn distinct_facts(picks: Vec<Pick<'_>>, limit: usize) -> Vec<Pick<'_>> {
    let mut chosen: Vec<(Fact<'_>, Pick<'_>)> = Vec::new();
    for pick in picks {
        let fact = Fact::of(pick.memory);
        let outdated = chosen.iter().position(|(other, _)| fact.is_newer_than(other) && fact.disagrees_with(other));
        let place = outdated.unwrap_or(chosen.len());
        if place < limit && !chosen.iter().any(|(other, _)| fact.repeats(other, &pick)) {
            chosen.insert(place, (fact, pick));
            chosen.truncate(limit);
        }
    }
    chosen.into_iter().map(|(_, pick)| pick).collect()
}

/// The facts that a session has already.
pub struct Known<'a>(Vec<Fact<'a>>);

impl<'a> Known<'a> {
    pub fn among(memories: &'a [Memory], is_known: impl Fn(&Memory) -> bool) -> Self {
        Self(memories.iter().filter(|memory| !memory.is_archived() && is_known(memory)).map(Fact::of).collect())
    }

    pub fn drop_repeats(&self, picks: &mut Vec<Pick<'a>>) {
        picks.retain(|pick| {
            let fact = Fact::of(pick.memory);
            !self.0.iter().any(|known| fact.repeats(known, pick))
        });
    }
}
