//! Which documents bear on a message that was not written as a query.
//!
//! Nobody asked for these, so a miss costs less than a stray hit: only whole words and their forms count, and they have
//! to be much of what the message says, or several words that the document is about.

use std::collections::{HashMap, HashSet};

use crate::search::english::{is_chatter, is_stop_word, stem};
use crate::search::index::WordIndex;
use crate::search::tokens::{fold, word_ranges};

/// A pasted log says what it is about near its start.
const MAX_WORDS: usize = 80;
/// A word of this weight is in the title, the tags or the opening, or is repeated.
const SUBJECT_FREQUENCY: f32 = 1.5;
/// A word is telling if at most this share of the documents hold it, or just a few.
const TELLING_SHARE: f32 = 0.1;
const FEW: f32 = 5.0;
/// A word that no document holds counts against a match, but less, since most requests name something new.
const UNKNOWN_WEIGHT: f32 = 0.5;
/// Weaker ones are dropped below this share of the best score.
const TAIL_CUTOFF: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub struct Relevance {
    pub document: usize,
    pub score: f32,
    /// The message's words that it holds.
    pub words: Vec<String>,
    rarity: f32,
    /// How many of them are telling, and part of its subject.
    strong: usize,
    /// One word that many documents hold cannot choose among them.
    has_rare_word: bool,
}

impl Relevance {
    fn is_convincing(&self, message_rarity: f32) -> bool {
        let share = self.rarity / message_rarity;
        match self.strong {
            0 => share >= 0.8 && self.words.len() >= 3,
            1 => share >= 0.5 && (self.has_rare_word || self.words.len() > 1),
            2 => share >= 0.35,
            3 => share >= 0.15,
            _ => true,
        }
    }
}

impl WordIndex {
    /// Best first.
    pub fn bearing_on(&self, message: &str, admit: impl Fn(usize) -> bool) -> Vec<Relevance> {
        let mut stems = HashSet::new();
        let words = word_ranges(message).map(|range| fold(&message[range])).filter(|word| {
            let says_something = !is_stop_word(word)
                && !is_chatter(word)
                && (word.len() > 2 || !word.bytes().all(|byte| byte.is_ascii_digit()));
            word.len() > 1 && says_something && stems.insert(stem(word).unwrap_or(word.clone()))
        });
        let (mut found, mut message_rarity): (HashMap<usize, Relevance>, f32) = (HashMap::new(), 0.0);
        for word in words.take(MAX_WORDS) {
            let forms: HashSet<usize> =
                self.vocabulary.forms_of(&word).iter().copied().chain(self.vocabulary.find(&word)).collect();
            let mut frequencies: HashMap<usize, f32> = HashMap::new();
            for posting in forms.into_iter().flat_map(|term| &self.vocabulary.term(term).postings) {
                *frequencies.entry(posting.document as usize).or_default() += posting.frequency;
            }
            let rarity = self.rarity(frequencies.len().max(1));
            let is_telling = frequencies.len() as f32 <= FEW.max(self.entries.len() as f32 * TELLING_SHARE);
            message_rarity += if frequencies.is_empty() { rarity * UNKNOWN_WEIGHT } else { rarity };
            let is_rare = frequencies.len() as f32 <= FEW;
            for (document, frequency) in frequencies {
                let bearing = found.entry(document).or_insert_with(|| Relevance { document, ..Relevance::default() });
                bearing.score += rarity * self.saturate(document, frequency);
                bearing.rarity += rarity;
                bearing.strong += usize::from(is_telling && frequency >= SUBJECT_FREQUENCY);
                bearing.has_rare_word |= is_rare;
                bearing.words.push(word.clone());
            }
        }
        let mut found: Vec<Relevance> = found.into_values().filter(|own| own.is_convincing(message_rarity)).collect();
        // The cut-off comes first, or asking again would bring up ever weaker ones.
        let floor = found.iter().map(|own| own.score).fold(0.0, f32::max) * TAIL_CUTOFF;
        found.retain(|own| own.score >= floor && admit(own.document));
        found.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.document.cmp(&right.document)));
        found
    }
}
