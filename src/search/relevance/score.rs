//! Logistic models of whether a memory bears on a message. `docs/recall.md` says how they were fitted.

use std::ops::Range;

use crate::search::relevance::evidence::Evidence;

/// Even a lone memory may be beside the point.
const FEWEST_RIVALS: usize = 5;
/// Beyond this, more memories bring hardly more accidents.
const MOST_RIVALS: usize = 500;
/// As its memories grow by these words on average, a store goes from one of facts to one of notes.
const FACTS_TO_NOTES: Range<f32> = 25.0..45.0;

struct Weights {
    evidence: Evidence,
    similarity: f32,
    /// For the logarithm of their number: among more memories, one is likelier to match by accident.
    rivals: f32,
    /// Set so that about one in twenty-five unrelated requests scores above zero with any memory.
    bias: f32,
}

/// A request shares few words with a fact of one sentence, and most of its words are in no memory at all.
struct Model {
    facts: Weights,
    notes: Weights,
}

#[rustfmt::skip]
const BY_WORDS: Model = Model {
    facts: Weights {
        evidence: Evidence { strength: 4.84, of_message: 0.0, of_opening: 3.78, rarest: 0.0, name: 2.86, unknown: -0.13 },
        similarity: 0.0,
        rivals: -1.13,
        bias: -0.5,
    },
    notes: Weights {
        evidence: Evidence { strength: 3.44, of_message: 0.94, of_opening: 9.61, rarest: 0.73, name: 2.74, unknown: -1.17 },
        similarity: 0.0,
        rivals: -1.13,
        bias: -1.89,
    },
};

#[rustfmt::skip]
const WITH_MEANING: Model = Model {
    facts: Weights {
        evidence: Evidence { strength: 2.21, of_message: 1.51, of_opening: 0.67, rarest: 0.23, name: 2.67, unknown: -0.11 },
        similarity: 15.69,
        rivals: -0.97,
        bias: -3.8,
    },
    notes: Weights {
        evidence: Evidence { strength: 1.6, of_message: 0.85, of_opening: 5.97, rarest: 1.23, name: 1.6, unknown: -1.26 },
        similarity: 12.15,
        rivals: -1.23,
        bias: -2.46,
    },
};

impl Weights {
    fn sum(&self, evidence: &Evidence, similarity: Option<f32>, rivals: usize) -> f32 {
        self.bias
            + self.evidence.strength * evidence.strength
            + self.evidence.of_message * evidence.of_message
            + self.evidence.of_opening * evidence.of_opening
            + self.evidence.rarest * evidence.rarest
            + self.evidence.name * evidence.name
            + self.evidence.unknown * evidence.unknown
            + self.similarity * similarity.unwrap_or(0.0)
            + self.rivals * ((rivals + FEWEST_RIVALS).min(MOST_RIVALS) as f32).ln()
    }
}

/// In log-odds, from the point where a memory is worth giving. `usual_length` is that of the store's memories, in words.
pub fn score(evidence: &Evidence, similarity: Option<f32>, rivals: usize, usual_length: f32) -> f32 {
    let model = if similarity.is_some() { &WITH_MEANING } else { &BY_WORDS };
    let Range { start, end } = FACTS_TO_NOTES;
    let of_notes = ((usual_length - start) / (end - start)).clamp(0.0, 1.0);
    (1.0 - of_notes) * model.facts.sum(evidence, similarity, rivals)
        + of_notes * model.notes.sum(evidence, similarity, rivals)
}
