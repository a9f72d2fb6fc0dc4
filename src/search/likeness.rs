//! Telling texts that say nearly the same.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::search::english::is_stop_word;
use crate::search::tokens::{fold, word_ranges};

/// The share of their words that two texts have in common, from which they are twins.
const TWIN_LIKENESS: f32 = 0.6;

/// The distinct words of a text that say something, hashed and sorted.
pub struct Words(Box<[u64]>);

impl Words {
    pub fn of(text: &str) -> Self {
        let hash = |word: String| {
            let mut hasher = DefaultHasher::new();
            word.strip_suffix('s').unwrap_or(&word).hash(&mut hasher);
            hasher.finish()
        };
        let mut words: Vec<u64> =
            word_ranges(text).map(|range| fold(&text[range])).filter(|word| !is_stop_word(word)).map(hash).collect();
        words.sort_unstable();
        words.dedup();
        Self(words.into())
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }

    /// From 0 to 1, if they are twins.
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        let shared = self.shared_with(other);
        let likeness = shared as f32 / (self.0.len() + other.0.len() - shared).max(1) as f32;
        (likeness >= TWIN_LIKENESS).then_some(likeness)
    }

    /// Whether the other text, which may say much more, holds most of this one's words.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        self.shared_with(other) as f32 >= self.0.len() as f32 * TWIN_LIKENESS
    }
}

/// Each text with the most alike of the earlier ones, as (earlier, later, likeness).
///
/// Twins must share one of each one's rarest words, which spares comparing every pair.
pub fn twins(texts: &[Words]) -> Vec<(usize, usize, f32)> {
    const MAX_COMPARED: usize = 20;
    let mut holders: HashMap<u64, usize> = HashMap::new();
    texts.iter().flat_map(|words| &words.0).for_each(|word| *holders.entry(*word).or_default() += 1);
    let (mut by_rare_word, mut pairs): (HashMap<u64, Vec<usize>>, _) = (HashMap::new(), Vec::new());
    for (later, words) in texts.iter().enumerate() {
        let mut rarest: Vec<u64> = words.0.to_vec();
        rarest.sort_by_cached_key(|word| (holders[word], *word));
        rarest.truncate((rarest.len() as f32 * (1.0 - TWIN_LIKENESS)) as usize + 1);
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for word in rarest {
            let earlier = by_rare_word.entry(word).or_default();
            earlier.iter().rev().take(MAX_COMPARED).for_each(|&earlier| *shared.entry(earlier).or_default() += 1);
            earlier.push(later);
        }
        let mut candidates: Vec<(usize, usize)> = shared.into_iter().map(|(earlier, count)| (count, earlier)).collect();
        candidates.sort_unstable();
        let alike = candidates
            .iter()
            .rev()
            .take(MAX_COMPARED)
            .filter_map(|&(_, earlier)| Some((earlier, later, words.likeness(&texts[earlier])?)));
        pairs.extend(alike.max_by(|left, right| left.2.total_cmp(&right.2)));
    }
    pairs
}
