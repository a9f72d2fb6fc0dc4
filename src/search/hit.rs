//! A document that a search found.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Its position among the documents the index was built from.
    pub document: usize,
    /// Positive, and comparable only within one ranking.
    pub score: f32,
    /// Stop words aside; typos and prefixes count.
    pub has_every_word: bool,
}
