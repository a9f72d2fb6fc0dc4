//! The words of a whole text, and which of them may name its subject.

use std::collections::HashSet;
use std::ops::Range;

use crate::search::index::WordIndex;
use crate::search::language::{Clues, Language, Listing, is_chatter_stem};
use crate::search::tokens::{are_joined, spell, word_ranges};
use crate::search::unspaced::{cut, is_katakana, is_unspaced};

/// What a word does in its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A stop word.
    Grammar,
    /// A word of conversation, a single letter or a small number.
    Chatter,
    Subject,
}

impl Role {
    pub(super) fn by_listing(listing: Listing, languages: &[Language]) -> Option<Self> {
        if listing.is_grammar(languages) {
            Some(Self::Grammar)
        } else if listing.is_chatter(languages) {
            Some(Self::Chatter)
        } else {
            None
        }
    }
}

/// A word, or in a script without spaces a pair of characters, which may overlap the next.
#[derive(Clone, Debug)]
pub struct TextTerm {
    /// As the index spells it.
    pub text: String,
    /// The text, if it has no other.
    pub stem: String,
    pub range: Range<usize>,
    pub role: Role,
}

/// Every term, in order. The language is judged from the text, so it has to be given whole.
pub fn terms(text: &str) -> Vec<TextTerm> {
    terms_expecting(text, &[])
}

/// The terms that may name the text's subject, one for each stem.
pub fn subject_terms(text: &str) -> Vec<TextTerm> {
    distinct_subjects(terms(text))
}

/// False for small talk.
pub fn has_content(text: &str) -> bool {
    terms(text).iter().any(|term| term.role == Role::Subject)
}

impl WordIndex {
    /// As [`subject_terms`], with what the documents show: their languages, and which pairs of characters are words.
    pub fn subject_terms(&self, message: &str) -> Vec<TextTerm> {
        let all = terms_expecting(message, self.vocabulary.languages());
        let is_known = |term: &TextTerm| term.role == Role::Subject && self.vocabulary.find(&term.text).is_some();
        let mut kept: Vec<TextTerm> = Vec::new();
        for (at, term) in all.iter().enumerate() {
            // An unknown pair that overlaps another term is most likely the seam between two words.
            let overlaps_kept = kept.last().is_some_and(|last| last.range.end > term.range.start);
            let overlaps_known =
                all.get(at + 1).is_some_and(|next| next.range.start < term.range.end && is_known(next));
            if term.role == Role::Subject && (is_known(term) || !(overlaps_kept || overlaps_known)) {
                kept.push(term.clone());
            }
        }
        // A few words may show no language, and then its grammar has passed for subjects.
        kept.retain(|term| !self.vocabulary.is_stop_word(&term.text));
        distinct_subjects(kept)
    }
}

fn distinct_subjects(mut terms: Vec<TextTerm>) -> Vec<TextTerm> {
    let mut stems = HashSet::new();
    terms.retain(|term| term.role == Role::Subject && stems.insert(term.stem.clone()));
    terms
}

fn terms_expecting(text: &str, expected: &[Language]) -> Vec<TextTerm> {
    let ranges: Vec<_> = word_ranges(text).collect();
    let words: Vec<String> = ranges.iter().map(|range| spell(&text[range.clone()])).collect();
    let mut clues = Clues::default();
    for word in &words {
        clues.add(word, Listing::of(word));
    }
    let language = clues.language_among(expected);

    let mut terms = Vec::new();
    let mut words = words.into_iter();
    for name in ranges.chunk_by(|left, right| are_joined(text, left, right)) {
        let spellings: Vec<String> = words.by_ref().take(name.len()).collect();
        if text[name[0].start..].starts_with(is_unspaced) {
            terms.extend(cut(text, name).into_iter().map(|(range, role)| unspaced_term(text, range, role)));
            continue;
        }
        for (range, word) in name.iter().zip(spellings) {
            let language = if is_code(text, range) { None } else { language };
            terms.push(spaced_term(word, range.clone(), language.as_slice()));
        }
    }
    terms
}

/// Whether a word is part of a path or a name, like those of `os.path` and `/usr/bin`, and so of no language but English.
fn is_code(text: &str, word: &Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let has_member = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    before.ends_with(['/', '_', '`']) || after.starts_with(['/', '_', '`']) || has_member
}

fn unspaced_term(text: &str, range: Range<usize>, role: Role) -> TextTerm {
    let text = spell(&text[range.clone()]);
    let is_long_loanword = text.starts_with(is_katakana) && text.chars().count() > 3;
    let stem = if is_long_loanword { text.trim_end_matches('ー') } else { &text };
    TextTerm { stem: stem.to_owned(), text, range, role }
}

fn spaced_term(text: String, range: Range<usize>, languages: &[Language]) -> TextTerm {
    let stem = Language::stems(&text, languages).into_iter().next();
    let is_small_number = text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_chatter = text.chars().count() <= 1
        || is_small_number
        || stem.as_ref().is_some_and(|(language, stem)| is_chatter_stem(*language, stem));
    let role = Role::by_listing(Listing::of(&text), languages);
    let role = role.unwrap_or(if is_chatter { Role::Chatter } else { Role::Subject });
    TextTerm { stem: stem.map_or_else(|| text.clone(), |(_, stem)| stem), text, range, role }
}
