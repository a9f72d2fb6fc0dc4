//! Marks the parts of a line that made it match.

use std::collections::HashSet;
use std::ops::Range;

use crate::search::expansion::Relation;
use crate::search::folding::{fold, folded_chars};
use crate::search::fuzzy::{abbreviates, fuzzy_ranges};
use crate::search::language::is_stop_word;
use crate::search::query::Word;
use crate::search::ranges::tidy;
use crate::search::tokens::{for_each_token, word_ranges};
use crate::search::vocabulary::Vocabulary;

/// Finds a query's matches in any text. The default marks nothing.
#[derive(Clone, Debug, Default)]
pub struct Highlighter {
    /// Marked where they are a whole token.
    terms: HashSet<String>,
    /// Marked where they start a token.
    prefixes: Vec<String>,
    /// Marked anywhere.
    phrases: Vec<String>,
    /// Marked in the lines that they abbreviate.
    abbreviations: Vec<String>,
}

impl Highlighter {
    pub(super) fn for_query(vocabulary: &Vocabulary, query: &[Word]) -> Self {
        let mut highlighter = Self::default();
        for word in query {
            // The `a` of `ls -a` does not stand for every "a".
            if word.is_essential && word.as_written().is_none() {
                highlighter.mark_term(&word.text);
            }
            for reading in &word.readings {
                match reading.relation {
                    Relation::StopWord => {}
                    Relation::Prefix | Relation::Initials => {
                        highlighter.prefixes.push(word.text.clone());
                    }
                    Relation::Infix => highlighter.phrases.push(word.text.clone()),
                    Relation::AsWritten
                    | Relation::Literal
                    | Relation::SameStem
                    | Relation::Joined
                    | Relation::SureTypo
                    | Relation::Typo
                    | Relation::Remote => {
                        for &term in &reading.terms {
                            highlighter.mark_term(&vocabulary.term(term).text);
                        }
                    }
                }
            }
        }
        highlighter
    }

    pub(super) fn mark_term(&mut self, term: &str) {
        self.terms.insert(term.to_owned());
    }

    pub(super) fn mark_abbreviation(&mut self, pattern: &str) {
        self.abbreviations.extend(pattern.split_whitespace().map(fold));
    }

    /// Also marks these literal phrases, ignoring case.
    #[must_use]
    pub fn with_phrases(mut self, phrases: &[String]) -> Self {
        let folded = phrases.iter().map(|phrase| fold(phrase));
        self.phrases.extend(folded.filter(|phrase| !phrase.is_empty()));
        self
    }

    /// The byte ranges to mark: sorted, disjoint and on character boundaries.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        self.find_tokens(text, &mut ranges);
        self.find_phrases(text, &mut ranges);
        self.find_abbreviations(text, &mut ranges);
        tidy(text, ranges)
    }

    fn find_tokens(&self, text: &str, ranges: &mut Vec<Range<usize>>) {
        if self.terms.is_empty() {
            return;
        }
        for_each_token(text, |token| {
            if self.terms.contains(token.text) {
                ranges.push(token.range);
                return;
            }
            for prefix in &self.prefixes {
                if token.text.starts_with(prefix) && !is_stop_word(token.text) {
                    let length = written_length(&text[token.range.clone()], prefix);
                    ranges.push(token.range.start..token.range.start + length);
                }
            }
        });
    }

    fn find_phrases(&self, text: &str, ranges: &mut Vec<Range<usize>>) {
        if self.phrases.is_empty() {
            return;
        }
        let (places, chars): (Vec<_>, Vec<_>) = folded_chars(text).unzip();
        for phrase in &self.phrases {
            let phrase: Vec<_> = phrase.chars().collect();
            for (at, window) in chars.windows(phrase.len()).enumerate() {
                if window == phrase {
                    ranges.push(places[at].start..places[at + phrase.len() - 1].end);
                }
            }
        }
    }

    fn find_abbreviations(&self, text: &str, ranges: &mut Vec<Range<usize>>) {
        if self.abbreviations.is_empty() {
            return;
        }
        let words: Vec<_> = word_ranges(text).map(|range| fold(&text[range])).collect();
        for short in &self.abbreviations {
            let words = words.iter().map(|word| (word.as_str(), is_stop_word(word)));
            if abbreviates(short, words) {
                ranges.extend(fuzzy_ranges(short, text));
            }
        }
    }
}

/// How many bytes of `written` spell `prefix`, which lacks the punctuation of a compound.
fn written_length(written: &str, prefix: &str) -> usize {
    let mut chars = folded_chars(written);
    let mut length = 0;
    for wanted in prefix.chars() {
        if let Some((place, _)) = chars.find(|&(_, letter)| letter == wanted) {
            length = place.end;
        }
    }
    length
}
