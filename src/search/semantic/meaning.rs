//! Ranks by words and by meaning together.

use crate::model::memory::vector::Vector;
use crate::search::english::is_stop_word;
use crate::search::expansion::{Reading, Relation};
use crate::search::index::WordIndex;
use crate::search::query::parse;
use crate::search::rank::{Hit, Ranking};
use crate::search::tokens::fold;

/// What a similarity of one is worth, where the best match by words is worth one.
const MEANING_WEIGHT: f32 = 4.0;
/// The word index sees through a typo, and the model does not.
const MISSPELT_MEANING_WEIGHT: f32 = 2.5;
/// Everything resembles a query a little. Below this it takes a word to match, so that there can be no matches.
const LEAST_SIMILARITY: f32 = 0.3;
/// Without a word, a document also has to reach this share of the best similarity.
const TAIL_CUTOFF: f32 = 0.75;
/// The model makes something of any fragment, but nothing useful.
const SHORTEST_WORD: usize = 3;

/// The cosine: near one for the same meaning, near zero for unrelated texts.
pub fn similarity(left: &Vector, right: &Vector) -> f32 {
    left.numbers().iter().zip(right.numbers()).map(|(left, right)| left * right).sum()
}

impl WordIndex {
    /// Reorders the hits of [`Self::search`] and adds to them, but drops none. `similarities` has each document's
    /// similarity to the words, where it has a vector.
    pub fn search_with_meaning(
        &self,
        words: &str,
        similarities: &[Option<f32>],
        admit: impl Fn(usize) -> bool,
    ) -> Ranking {
        let mut ranking = self.search(words, &admit);
        if self.is_prose(words) {
            let weight = if self.is_misspelt(words) { MISSPELT_MEANING_WEIGHT } else { MEANING_WEIGHT };
            ranking.hits = fuse(&ranking.hits, similarities, weight, admit);
        }
        ranking
    }

    /// Whether a word is found only by taking it for another. One that is not found at all may well be a synonym.
    fn is_misspelt(&self, words: &str) -> bool {
        let is_sound =
            |reading: &Reading| matches!(reading.relation, Relation::Literal | Relation::SameStem | Relation::Joined);
        let mut found = parse(self, words).into_iter().filter(|word| word.is_essential && !word.readings.is_empty());
        found.any(|word| !word.readings.iter().any(is_sound))
    }

    /// Whoever types an id wants that one, and not what sounds like it.
    fn is_prose(&self, words: &str) -> bool {
        let says_something = |word: &str| {
            word.chars().filter(|letter| letter.is_alphabetic()).count() >= SHORTEST_WORD && !is_stop_word(&fold(word))
        };
        self.ids.named_by(words).is_empty()
            && words.split_whitespace().any(says_something)
            && !words.split_whitespace().any(|word| self.ids.recognises(word))
    }
}

fn fuse(by_words: &[Hit], similarities: &[Option<f32>], weight: f32, admit: impl Fn(usize) -> bool) -> Vec<Hit> {
    let mut others: Vec<Option<f32>> =
        similarities.iter().enumerate().map(|(document, own)| own.filter(|_| admit(document))).collect();
    let nearest = others.iter().flatten().copied().fold(0.0, f32::max);
    let mut hits = Vec::new();
    for hit in by_words {
        let share = hit.score / by_words[0].score;
        // One that is not embedded yet is taken to be as near as its words suggest, or new memories would sink.
        let similarity = others[hit.document].take().unwrap_or(nearest * share);
        hits.push(Hit { score: share + weight * similarity.max(0.0), ..*hit });
    }
    let floor = LEAST_SIMILARITY.max(nearest * TAIL_CUTOFF);
    hits.extend(others.into_iter().enumerate().filter_map(|(document, similarity)| {
        let score = weight * similarity.filter(|similarity| *similarity >= floor)?;
        Some(Hit { document, score, has_every_word: false })
    }));
    hits.sort_by(|left, right| right.score.total_cmp(&left.score));
    hits
}
