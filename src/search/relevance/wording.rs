//! Telling two wordings of one fact, which share fewer words than the twins that upkeep offers to merge.

use std::collections::BTreeSet;

use crate::model::memory::Memory;
use crate::search::relevance::everyday::is_everyday;
use crate::search::relevance::message::{SharedWord, start_of};
use crate::search::{Role, terms};

const MAX_BYTES: usize = 1_500;
const EVERYDAY_WEIGHT: f32 = 0.5;
/// From this overlap on, two texts are on one subject.
const SAME_SUBJECT: f32 = 0.3;
/// From this on they say the same, unless the message asks for a word that only one has.
const ALIKE: f32 = 0.55;
const NEARLY_EQUAL: f32 = 0.85;

struct Stem {
    text: String,
    is_everyday: bool,
}

/// The words of a memory that say something.
pub struct Wording {
    /// Distinct, in the text's order.
    stems: Vec<Stem>,
    numbers: BTreeSet<String>,
    /// What stands for each word of the text, grammar included.
    sequence: Vec<(String, Role)>,
}

impl Wording {
    pub fn of(memory: &Memory) -> Self {
        let mut wording = Self { stems: Vec::new(), numbers: BTreeSet::new(), sequence: Vec::new() };
        let text = memory.titled_text();
        let mut previous_end = None;
        for term in terms(start_of(&text, MAX_BYTES)) {
            if term.text.starts_with(|first: char| first.is_ascii_digit()) {
                wording.numbers.insert(term.text.clone());
            }
            if term.role == Role::Subject && !wording.has(&term.stem) {
                wording.stems.push(Stem { text: term.stem.clone(), is_everyday: is_everyday(&term.text) });
            }
            let between = previous_end.replace(term.range.end).and_then(|end| text.get(end..term.range.start));
            let is_joined = between.is_some_and(|between| !between.contains(char::is_whitespace));
            match wording.sequence.last_mut() {
                // "iOS" and "MySQL" are one word each, and a name whatever their parts are.
                Some(last) if is_joined && term.text.is_ascii() => {
                    *last = (format!("{} {}", last.0, term.stem), Role::Subject)
                }
                _ => wording.sequence.push((term.stem, term.role)),
            }
        }
        wording
    }

    pub fn shares_subject_with(&self, other: &Self) -> bool {
        self.overlap(other) >= SAME_SUBJECT
    }

    /// Whether it adds nothing to the other, for a message that shares the `asked` words with it. It may still deny it.
    pub fn repeats(&self, other: &Self, asked: &[SharedWord]) -> bool {
        let overlap = self.overlap(other);
        let has_other_numbers = !self.numbers.is_subset(&other.numbers) && !other.numbers.is_subset(&self.numbers);
        if overlap < ALIKE || has_other_numbers || self.is_parallel_to(other) {
            return false;
        }
        let is_only_here = |word: &SharedWord| !is_everyday(&word.term.text) && !other.has(&word.term.stem);
        overlap >= NEARLY_EQUAL || !asked.iter().any(is_only_here)
    }

    fn has(&self, stem: &str) -> bool {
        self.stems.iter().any(|known| known.text == stem)
    }

    /// From 0 to 1: the share of all their words that both have.
    fn overlap(&self, other: &Self) -> f32 {
        let weight = |stem: &Stem| if stem.is_everyday { EVERYDAY_WEIGHT } else { 1.0 };
        let shared: f32 = self.stems.iter().filter(|stem| other.has(&stem.text)).map(weight).sum();
        let all: f32 = self.stems.iter().chain(&other.stems).map(weight).sum();
        2.0 * shared / all.max(1.0)
    }

    /// Whether they are one sentence about two things, as "the billing worker retries" and "the email worker retries" are.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        if self.sequence.len() != other.sequence.len() {
            return false;
        }
        let changed: Vec<_> =
            self.sequence.iter().zip(&other.sequence).filter(|(left, right)| left.0 != right.0).collect();
        !changed.is_empty()
            && changed.len() * 2 < self.sequence.len()
            && changed.iter().all(|(left, right)| left.1 != Role::Grammar && right.1 != Role::Grammar)
            && changed.iter().any(|(left, right)| left.1 == Role::Subject && right.1 == Role::Subject)
    }
}
