//! The inverted index, and the two factors of BM25 that it gives a word: its rarity, and its weight in one document.

use serde::{Deserialize, Serialize};

use crate::search::ids::{Ids, reordered};
use crate::search::language::Language;
use crate::search::tokens::{TokenKind, compound, for_each_token, is_unspaced};
use crate::search::vocabulary::{Posting, TermId, Vocabulary};

/// How many occurrences in the body one occurrence in another field is worth.
const TITLE_WEIGHT: f32 = 3.0;
const TAG_WEIGHT: f32 = 2.0;
const LINK_WEIGHT: f32 = 1.0;

/// A note usually names its subject first, so its opening words count this much extra.
const OPENING_BONUS: f32 = 1.0;
/// The bonus has halved this many bytes into the body.
const OPENING_BYTES: f32 = 150.0;

/// BM25's `k1`: how long repeats of a word keep adding to the score.
const SATURATION: f32 = 2.0;
/// What no number of occurrences is worth.
pub(super) const MOST_SATURATED: f32 = SATURATION + 1.0;
/// BM25's `b`: how much a long document is discounted.
const LENGTH_DISCOUNT: f32 = 0.9;

const LONG_WORDS: usize = 200;

/// The searchable fields of a memory or a task.
pub struct Document<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub tags: &'a [String],
    pub links: &'a [String],
    pub body: &'a str,
}

/// What ranking needs to know about one document.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// In words, over all fields.
    length: usize,
    /// How many of those are characters, or pairs of them, of a script without spaces.
    unspaced: usize,
    /// The title followed by the tags: the text that may be abbreviated.
    pub heading: String,
    pub heading_words: Vec<TermId>,
    /// If its words show it.
    language: Option<Language>,
}

impl Entry {
    /// About as many as it would have in English.
    fn words(&self) -> usize {
        self.length - self.unspaced / 3
    }
}

/// An index over a list of documents. They can be added to and reordered; for any other change, build a new one.
#[derive(Default, Serialize, Deserialize)]
pub struct WordIndex {
    pub(super) vocabulary: Vocabulary,
    pub(super) ids: Ids,
    pub(super) entries: Vec<Entry>,
    average_length: f32,
    /// The average in words, where one long document among short ones counts for little.
    pub(super) usual_length: f32,
}

impl WordIndex {
    /// Indexes the documents. Hits refer to them by their position here.
    pub fn build<'a>(documents: impl IntoIterator<Item = Document<'a>>) -> Self {
        let mut index = Self::default();
        for document in documents {
            index.add(&document);
        }
        index.finish();
        index
    }

    /// Adds the documents after those that it has, and then puts all in `order`, which has each one's position until then.
    pub fn extend<'a>(&mut self, documents: impl IntoIterator<Item = Document<'a>>, order: &[usize]) {
        for document in documents {
            self.add(&document);
        }
        if !order.is_sorted() {
            let mut places = vec![0; order.len()];
            for (place, &position) in order.iter().enumerate() {
                places[position] = place;
            }
            self.vocabulary.move_documents(&places);
            self.ids.reorder(order);
            self.entries = reordered(std::mem::take(&mut self.entries), order);
        }
        self.finish();
    }

    fn finish(&mut self) {
        let languages: Vec<Option<Language>> = self.entries.iter().map(|entry| entry.language).collect();
        self.vocabulary.finish(&languages);
        let total_length: usize = self.entries.iter().map(|entry| entry.length).sum();
        self.average_length = total_length.max(1) as f32 / self.entries.len().max(1) as f32;
        let usual_total: usize = self.entries.iter().map(|entry| entry.words().min(LONG_WORDS)).sum();
        self.usual_length = usual_total.max(1) as f32 / self.entries.len().max(1) as f32;
    }

    pub(super) fn is_long(&self, document: usize) -> bool {
        self.entries[document].words() > LONG_WORDS
    }

    /// What a word is worth that this many documents hold.
    pub(super) fn rarity(&self, holders: usize) -> f32 {
        ((self.entries.len() as f32 + 1.0) / (holders as f32 + 0.5)).ln()
    }

    /// What a word's occurrences in a document are worth. Each adds less than the one before.
    pub(super) fn saturate(&self, document: usize, frequency: f32) -> f32 {
        let relative_length = self.entries[document].length as f32 / self.average_length;
        let damping = SATURATION * (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relative_length);
        frequency * MOST_SATURATED / (frequency + damping)
    }

    /// The score that no number of occurrences of one word can reach.
    pub(super) fn score_ceiling(&self) -> f32 {
        self.rarity(1) * MOST_SATURATED
    }

    fn add(&mut self, document: &Document) {
        self.ids.push(document.id);

        let mut heading = document.title.to_owned();
        let mut heading_words = self.add_text(document.title, |_| TITLE_WEIGHT);
        for tag in document.tags {
            heading.extend([" ", tag]);
            heading_words.extend(self.add_text(tag, |_| TAG_WEIGHT));
        }

        let body_words = self.add_text(document.body, body_weight);
        let mut length = heading_words.len() + body_words.len();
        for link in document.links {
            if self.ids.note_kind(link) {
                // Kept whole, or "task" would match everything that links to one.
                let occurrence = Posting { document: self.entries.len() as u32, frequency: LINK_WEIGHT };
                self.vocabulary.record(&compound(link), TokenKind::Compound, occurrence);
            } else {
                length += self.add_text(link, |_| LINK_WEIGHT).len();
            }
        }

        let language = self.vocabulary.language_of(heading_words.iter().chain(&body_words).copied());
        let is_piece = |term: &&TermId| self.vocabulary.term(**term).text.starts_with(is_unspaced);
        let unspaced = heading_words.iter().chain(&body_words).filter(is_piece).count();
        self.entries.push(Entry { length, unspaced, heading, heading_words, language });
    }

    /// Records one field of the document being added, and returns its words in order.
    fn add_text(&mut self, text: &str, weight_at: impl Fn(usize) -> f32) -> Vec<TermId> {
        let mut words = Vec::new();
        for_each_token(text, |token| {
            let occurrence = Posting { document: self.entries.len() as u32, frequency: weight_at(token.range.start) };
            let term = self.vocabulary.record(token.text, token.kind, occurrence);
            if token.kind == TokenKind::Word {
                words.push(term);
            }
        });
        words
    }
}

/// What an occurrence is worth this many bytes into the body.
fn body_weight(offset: usize) -> f32 {
    1.0 + OPENING_BONUS * OPENING_BYTES / (OPENING_BYTES + offset as f32)
}
