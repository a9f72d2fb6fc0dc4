//! Which documents are relevant to a message that was not written as a query.
//!
//! Nobody asked for these, so a miss costs less than a stray hit: only whole words and their forms count, and they have
//! to be much of what the message says, or several words that the document is about.

use std::collections::{HashMap, HashSet};

use crate::search::english::{is_chatter, is_stop_word, stem};
use crate::search::index::WordIndex;
use crate::search::tokens::{fold, word_ranges};
use crate::search::vocabulary::{TermId, Vocabulary};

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

/// How much one document has to do with a message.
#[derive(Clone, Debug, Default)]
pub struct Relevance {
    pub document: usize,
    pub score: f32,
    /// The message's words that it holds.
    pub words: Vec<String>,
    /// Of those words together.
    rarity: f32,
    /// How many of them are telling, and part of its subject.
    strong_words: usize,
    /// One word that many documents hold cannot choose among them.
    has_rare_word: bool,
}

impl Relevance {
    fn is_convincing(&self, message_rarity: f32) -> bool {
        let share = self.rarity / message_rarity;
        match self.strong_words {
            0 => share >= 0.8 && self.words.len() >= 3,
            1 => share >= 0.5 && (self.has_rare_word || self.words.len() > 1),
            2 => share >= 0.35,
            3 => share >= 0.15,
            _ => true,
        }
    }
}

/// The words of a message that may name its subject, folded, and one for each stem.
fn subject_words(message: &str) -> Vec<String> {
    let mut stems = HashSet::new();
    let mut words = Vec::new();
    for range in word_ranges(message) {
        let word = fold(&message[range]);
        let is_small_number = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit());
        if word.len() <= 1 || is_small_number || is_stop_word(&word) || is_chatter(&word) {
            continue;
        }
        if stems.insert(stem(&word).unwrap_or_else(|| word.clone())) {
            words.push(word);
        }
        if words.len() == MAX_WORDS {
            break;
        }
    }
    words
}

/// By document: how often it holds the word in any of its forms.
fn frequencies(vocabulary: &Vocabulary, word: &str) -> HashMap<usize, f32> {
    let mut forms: HashSet<TermId> = vocabulary.forms_of(word).iter().copied().collect();
    if let Some(literal) = vocabulary.find(word) {
        forms.insert(literal);
    }
    let mut frequencies = HashMap::new();
    for form in forms {
        for posting in &vocabulary.term(form).postings {
            *frequencies.entry(posting.document as usize).or_default() += posting.frequency;
        }
    }
    frequencies
}

impl WordIndex {
    /// The documents that are relevant to the message and that `admit` lets pass, best first.
    pub fn relevant_to(&self, message: &str, admit: impl Fn(usize) -> bool) -> Vec<Relevance> {
        let mut by_document: HashMap<usize, Relevance> = HashMap::new();
        let mut message_rarity = 0.0;
        for word in subject_words(message) {
            let frequencies = frequencies(&self.vocabulary, &word);
            let holders = frequencies.len();
            let rarity = self.rarity(holders.max(1));
            let is_rare = holders as f32 <= FEW;
            let is_telling = is_rare || holders as f32 <= self.entries.len() as f32 * TELLING_SHARE;
            message_rarity += if holders == 0 { rarity * UNKNOWN_WEIGHT } else { rarity };
            for (document, frequency) in frequencies {
                let relevance =
                    by_document.entry(document).or_insert_with(|| Relevance { document, ..Relevance::default() });
                relevance.score += rarity * self.saturate(document, frequency);
                relevance.rarity += rarity;
                if is_telling && frequency >= SUBJECT_FREQUENCY {
                    relevance.strong_words += 1;
                }
                relevance.has_rare_word |= is_rare;
                relevance.words.push(word.clone());
            }
        }

        let mut found: Vec<Relevance> =
            by_document.into_values().filter(|relevance| relevance.is_convincing(message_rarity)).collect();
        // The cut-off comes first, or asking again would bring up ever weaker ones.
        let best_score = found.iter().map(|relevance| relevance.score).fold(0.0, f32::max);
        found.retain(|relevance| relevance.score >= best_score * TAIL_CUTOFF && admit(relevance.document));
        found.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.document.cmp(&right.document)));
        found
    }
}
