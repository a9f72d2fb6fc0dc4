//! Ranks by words and by meaning together.

use crate::model::memory::vector::Vector;
use crate::search::expansion::{Reading, Relation};
use crate::search::hit::Hit;
use crate::search::index::WordIndex;
use crate::search::language::is_stop_word;
use crate::search::query::parse;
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

/// What a similarity of one is worth for this query, or `None` if its words alone should decide.
pub fn weight(index: &WordIndex, words: &str) -> Option<f32> {
    if !is_prose(index, words) {
        None
    } else if is_misspelt(index, words) {
        Some(MISSPELT_MEANING_WEIGHT)
    } else {
        Some(MEANING_WEIGHT)
    }
}

/// Whether a word is found only by taking it for another. One that is not found at all may well be a synonym.
fn is_misspelt(index: &WordIndex, words: &str) -> bool {
    let is_sound =
        |reading: &Reading| matches!(reading.relation, Relation::Literal | Relation::SameStem | Relation::Joined);
    for word in parse(index, words) {
        if word.is_essential && !word.readings.is_empty() && !word.readings.iter().any(is_sound) {
            return true;
        }
    }
    false
}

/// Whoever types an id wants that one, and not what sounds like it.
fn is_prose(index: &WordIndex, words: &str) -> bool {
    index.ids.named_by(words).is_empty()
        && words.split_whitespace().any(says_something)
        && !words.split_whitespace().any(|word| index.ids.recognises(word))
}

fn says_something(word: &str) -> bool {
    let letters = word.chars().filter(|character| character.is_alphabetic()).count();
    letters >= SHORTEST_WORD && !is_stop_word(&fold(word))
}

/// Scores the hits anew, and adds the admitted documents that are near in meaning alone. Best first.
pub fn blend(by_words: &[Hit], similarities: &[Option<f32>], weight: f32, admit: impl Fn(usize) -> bool) -> Vec<Hit> {
    // By document: its similarity, while it may still become a hit.
    let mut others = similarities.to_vec();
    for (document, similarity) in others.iter_mut().enumerate() {
        if similarity.is_some() && !admit(document) {
            *similarity = None;
        }
    }
    let nearest = others.iter().flatten().copied().fold(0.0, f32::max);
    let mut hits = Vec::new();
    for hit in by_words {
        let share = hit.score / by_words[0].score;
        // One that is not embedded yet is taken to be as near as its words suggest, or new memories would sink.
        let similarity = others[hit.document].take().unwrap_or(nearest * share);
        hits.push(Hit { score: share + weight * similarity.max(0.0), ..*hit });
    }
    let floor = LEAST_SIMILARITY.max(nearest * TAIL_CUTOFF);
    for (document, similarity) in others.into_iter().enumerate() {
        if let Some(similarity) = similarity
            && similarity >= floor
        {
            hits.push(Hit { document, score: weight * similarity, has_every_word: false });
        }
    }
    hits.sort_by(|left, right| right.score.total_cmp(&left.score));
    hits
}
