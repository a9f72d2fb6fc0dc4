//! Builds the inverted index.

use crate::search::ids::Ids;
use crate::search::tokens::{compound, for_each_token};
use crate::search::vocabulary::{Posting, TermId, Vocabulary};

/// How many occurrences in the body one occurrence in another field is worth.
const TITLE_WEIGHT: f32 = 3.0;
const TAG_WEIGHT: f32 = 2.0;
const LINK_WEIGHT: f32 = 1.0;

/// A note usually names its subject first, so its opening words count this much extra.
const OPENING_BONUS: f32 = 1.0;
/// The bonus has halved this many bytes into the body.
const OPENING_BYTES: f32 = 150.0;

/// The searchable fields of a memory or a task.
pub struct Document<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub tags: &'a [String],
    pub links: &'a [String],
    pub body: &'a str,
}

/// What ranking needs to know about one document.
pub(super) struct Entry {
    /// In words, over all fields.
    pub length: usize,
    /// The title followed by the tags: the text that may be abbreviated.
    pub heading: String,
    pub heading_words: Vec<TermId>,
}

/// An index over a fixed list of documents. Build a new one when they change.
pub struct WordIndex {
    pub(super) vocabulary: Vocabulary,
    pub(super) ids: Ids,
    pub(super) entries: Vec<Entry>,
    pub(super) average_length: f32,
}

impl WordIndex {
    /// Indexes the documents. Hits refer to them by their position here.
    pub fn build<'a>(documents: impl IntoIterator<Item = Document<'a>>) -> Self {
        let mut index =
            Self { vocabulary: Vocabulary::default(), ids: Ids::default(), entries: Vec::new(), average_length: 0.0 };
        for document in documents {
            index.add(&document);
        }
        index.vocabulary.shrink();
        let total_length: usize = index.entries.iter().map(|entry| entry.length).sum();
        index.average_length = total_length.max(1) as f32 / index.entries.len().max(1) as f32;
        index
    }

    fn add(&mut self, document: &Document) {
        self.ids.push(document.id);

        let mut heading = document.title.to_owned();
        let mut heading_words = self.add_text(document.title, |_| TITLE_WEIGHT);
        for tag in document.tags {
            heading.extend([" ", tag]);
            heading_words.extend(self.add_text(tag, |_| TAG_WEIGHT));
        }

        let body_words = self
            .add_text(document.body, |offset| 1.0 + OPENING_BONUS * OPENING_BYTES / (OPENING_BYTES + offset as f32));
        let mut length = heading_words.len() + body_words.len();
        for link in document.links {
            if self.ids.note_kind(link) {
                // Kept whole, or "task" would match everything that links to one.
                let occurrence = Posting { document: self.entries.len() as u32, frequency: LINK_WEIGHT };
                self.vocabulary.record(&compound(link), true, occurrence);
            } else {
                length += self.add_text(link, |_| LINK_WEIGHT).len();
            }
        }

        self.entries.push(Entry { length, heading, heading_words });
    }

    /// Records one field of the document being added, and returns its words in order.
    fn add_text(&mut self, text: &str, weight_at: impl Fn(usize) -> f32) -> Vec<TermId> {
        let mut words = Vec::new();
        for_each_token(text, |token| {
            let occurrence = Posting { document: self.entries.len() as u32, frequency: weight_at(token.range.start) };
            let term = self.vocabulary.record(token.text, token.is_compound, occurrence);
            if !token.is_compound {
                words.push(term);
            }
        });
        words
    }
}
