//! Telling texts that say nearly the same.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::search::language::is_stop_word;
use crate::search::tokens::{fold, word_ranges};

/// The share of their words that two texts have in common, from which they count as alike.
const LEAST_LIKENESS: f32 = 0.6;
/// Keeps a store of many similar texts from taking quadratic time.
const MAX_COMPARED: usize = 20;

/// The distinct words of a text that say something, hashed and sorted.
pub struct Words(Box<[u64]>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Vec::new();
        for range in word_ranges(text) {
            let word = fold(&text[range]);
            if !is_stop_word(&word) {
                words.push(hash_singular(&word));
            }
        }
        words.sort_unstable();
        words.dedup();
        Self(words.into())
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }

    /// From 0 to 1, if they are alike.
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        let shared = self.shared_with(other);
        let likeness = shared as f32 / (self.0.len() + other.0.len() - shared).max(1) as f32;
        (likeness >= LEAST_LIKENESS).then_some(likeness)
    }

    /// Whether the other text, which may say much more, holds most of this one's words.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        self.shared_with(other) as f32 >= self.0.len() as f32 * LEAST_LIKENESS
    }

    /// Just so many of the rarest words that a text which is alike has to hold one of them.
    fn rarest(&self, holders: &HashMap<u64, usize>) -> Vec<u64> {
        let mut rarest = self.0.to_vec();
        rarest.sort_by_cached_key(|word| (holders[word], *word));
        rarest.truncate((rarest.len() as f32 * (1.0 - LEAST_LIKENESS)) as usize + 1);
        rarest
    }
}

fn hash_singular(word: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    word.strip_suffix('s').unwrap_or(word).hash(&mut hasher);
    hasher.finish()
}

/// Each text with the most alike of the earlier ones, as (earlier, later, likeness).
///
/// Texts that are alike must share one of each one's rarest words, which spares comparing every pair.
pub fn similar_pairs(texts: &[Words]) -> Vec<(usize, usize, f32)> {
    let mut holders: HashMap<u64, usize> = HashMap::new();
    for words in texts {
        for &word in &words.0 {
            *holders.entry(word).or_default() += 1;
        }
    }

    let mut texts_by_rare_word: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut pairs = Vec::new();
    for (later, words) in texts.iter().enumerate() {
        let mut shared_words: HashMap<usize, usize> = HashMap::new();
        for word in words.rarest(&holders) {
            let earlier_texts = texts_by_rare_word.entry(word).or_default();
            for &earlier in earlier_texts.iter().rev().take(MAX_COMPARED) {
                *shared_words.entry(earlier).or_default() += 1;
            }
            earlier_texts.push(later);
        }
        if let Some((earlier, likeness)) = most_alike(words, texts, shared_words) {
            pairs.push((earlier, later, likeness));
        }
    }
    pairs
}

/// The position and likeness of the best among the texts that share the most rare words with `words`.
fn most_alike(words: &Words, texts: &[Words], shared_words: HashMap<usize, usize>) -> Option<(usize, f32)> {
    let mut candidates: Vec<(usize, usize)> = shared_words.into_iter().collect();
    candidates.sort_unstable_by_key(|&(position, shared)| (shared, position));
    let mut best = None;
    for &(position, _) in candidates.iter().rev().take(MAX_COMPARED) {
        let Some(likeness) = words.likeness(&texts[position]) else { continue };
        if best.is_none_or(|(_, best_likeness)| likeness >= best_likeness) {
            best = Some((position, likeness));
        }
    }
    best
}
