//! Every distinct term of the indexed documents, and where each occurs.

use std::collections::HashMap;

use crate::search::english::{is_stop_word, stem};
use crate::search::spelling::Outline;
use crate::search::tokens::TokenKind;

/// A term's position in the [`Vocabulary`].
pub type TermId = usize;

/// The occurrences of one term in one document.
pub struct Posting {
    pub document: u32,
    /// Their number, each weighted by the field it is in.
    pub frequency: f32,
}

pub struct Term {
    pub text: String,
    pub outline: Outline,
    pub is_stop_word: bool,
    /// Seen as a word of its own, not only as words joined together.
    pub stands_alone: bool,
    /// In document order.
    pub postings: Vec<Posting>,
}

#[derive(Default)]
pub struct Vocabulary {
    terms: Vec<Term>,
    by_text: HashMap<String, TermId>,
    by_stem: HashMap<String, Vec<TermId>>,
}

impl Vocabulary {
    /// Records one occurrence. Documents must arrive in order.
    pub fn record(&mut self, text: &str, kind: TokenKind, occurrence: Posting) -> TermId {
        let id = self.find(text).unwrap_or_else(|| self.insert(text));
        let term = &mut self.terms[id];
        if kind == TokenKind::Word && !term.stands_alone {
            term.stands_alone = true;
            if !term.is_stop_word
                && let Some(stem) = stem(text)
            {
                self.by_stem.entry(stem).or_insert_with(|| Vec::with_capacity(1)).push(id);
            }
        }
        match term.postings.last_mut() {
            Some(last) if last.document == occurrence.document => {
                last.frequency += occurrence.frequency;
            }
            _ => term.postings.push(occurrence),
        }
        id
    }

    fn insert(&mut self, text: &str) -> TermId {
        let id = self.terms.len();
        self.by_text.insert(text.to_owned(), id);
        self.terms.push(Term {
            text: text.to_owned(),
            outline: Outline::of(text),
            is_stop_word: is_stop_word(text),
            stands_alone: false,
            postings: Vec::new(),
        });
        id
    }

    /// Gives back the room that was kept for more occurrences.
    pub fn shrink(&mut self) {
        self.terms.shrink_to_fit();
        for term in &mut self.terms {
            term.postings.shrink_to_fit();
        }
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id]
    }

    pub fn find(&self, text: &str) -> Option<TermId> {
        self.by_text.get(text).copied()
    }

    /// The terms that share a stem with `word`, itself included if it is indexed.
    pub fn forms_of(&self, word: &str) -> &[TermId] {
        let Some(stem) = stem(word) else { return &[] };
        self.by_stem.get(&stem).map_or(&[], Vec::as_slice)
    }

    /// The terms, stop words aside, that `accept` picks.
    pub fn select(&self, accept: impl Fn(&Term) -> bool) -> Vec<TermId> {
        (0..self.terms.len()).filter(|&id| !self.terms[id].is_stop_word && accept(&self.terms[id])).collect()
    }

    pub fn stem_count(&self) -> usize {
        self.by_stem.len()
    }
}
