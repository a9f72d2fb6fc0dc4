//! Two logistic models of whether a memory bears on a message. `docs/recall.md` says how they were fitted.

use crate::search::relevance::evidence::Evidence;

/// Even a lone memory may be beside the point.
const FEWEST_RIVALS: usize = 5;
/// Beyond this, more memories bring hardly more accidents.
const MOST_RIVALS: usize = 500;

struct Weights {
    evidence: Evidence,
    similarity: f32,
    /// For the logarithm of their number: among more memories, one is likelier to match by accident.
    rivals: f32,
    /// Set so that about one in twenty-five unrelated requests scores above zero with any memory.
    bias: f32,
}

const BY_WORDS: Weights = Weights {
    evidence: Evidence { strength: 3.44, of_message: 0.94, of_opening: 9.61, rarest: 0.73, name: 2.74, unknown: -1.17 },
    similarity: 0.0,
    rivals: -1.48,
    bias: 0.21,
};

const WITH_MEANING: Weights = Weights {
    evidence: Evidence { strength: 1.6, of_message: 0.85, of_opening: 5.97, rarest: 1.23, name: 1.6, unknown: -1.26 },
    similarity: 12.15,
    rivals: -1.58,
    bias: -0.71,
};

/// In log-odds, from the point where a memory is worth giving.
pub fn score(evidence: &Evidence, similarity: Option<f32>, rivals: usize) -> f32 {
    let weights = if similarity.is_some() { &WITH_MEANING } else { &BY_WORDS };
    weights.bias
        + weights.evidence.strength * evidence.strength
        + weights.evidence.of_message * evidence.of_message
        + weights.evidence.of_opening * evidence.of_opening
        + weights.evidence.rarest * evidence.rarest
        + weights.evidence.name * evidence.name
        + weights.evidence.unknown * evidence.unknown
        + weights.similarity * similarity.unwrap_or(0.0)
        + weights.rivals * ((rivals + FEWEST_RIVALS).min(MOST_RIVALS) as f32).ln()
}
