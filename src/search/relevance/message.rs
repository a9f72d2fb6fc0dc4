//! A message's words, what each is worth, and which documents hold them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::search::index::WordIndex;
use crate::search::language::{Clues, Language, Listing};
use crate::search::relevance::everyday::is_everyday;
use crate::search::tokens::{are_joined, compound, fold, is_unspaced, word_ranges};
use crate::search::vocabulary::TermId;
use crate::search::{TextTerm, has_content, terms};

/// So much is read at each end of a long message.
const MAX_BYTES: usize = 2_000;
const MAX_WORDS: usize = 60;
const MAX_BYTES_FOR_MODEL: usize = 600;
/// A message of so many lines may be a request with something pasted before or after it.
const MANY_LINES: usize = 6;
/// A word counts half after so many others.
const FADING_WORDS: f32 = 60.0;
/// What a word gains each time that its count grows e-fold.
const REPEAT_BONUS: f32 = 0.5;

/// A word's rarity is judged as if the store had so many more documents, with these shares of them holding it.
const ASSUMED_DOCUMENTS: f32 = 30.0;
const EVERYDAY_SHARE: f32 = 0.25;
const OTHER_SHARE: f32 = 0.004;

/// A name such as `refresh_token` is rare if no more documents hold it.
const FEW_HOLDERS: usize = 3;
/// Shorter ones are such as "e.g".
const SHORTEST_NAME: usize = 5;
/// Of an English text's letters.
const LEAST_ASCII_SHARE: f32 = 0.9;

/// A word of a message that a memory holds too.
#[derive(Clone, Debug)]
pub struct SharedWord {
    /// As the message has it.
    pub written: String,
    pub(super) term: TextTerm,
    pub(super) weight: f32,
}

pub struct Word {
    term: TextTerm,
    /// The indexed terms that count as this word.
    pub forms: Vec<TermId>,
    /// Sorted.
    holders: Vec<usize>,
    pub rarity: f32,
    /// Its rarity, less if it comes late and more if it is repeated.
    pub weight: f32,
}

impl Word {
    pub fn is_in(&self, document: usize) -> bool {
        self.holders.binary_search(&document).is_ok()
    }

    pub fn is_unknown(&self) -> bool {
        self.holders.is_empty()
    }
}

pub struct Message<'a> {
    text: &'a str,
    /// Those that may name its subject. Small talk has none.
    pub words: Vec<Word>,
    /// By document: BM25, with the words' weights.
    pub strengths: Vec<f32>,
    /// The documents that hold a rare name from the message.
    pub name_holders: BTreeSet<usize>,
}

impl<'a> Message<'a> {
    pub fn read(index: &WordIndex, text: &'a str) -> Self {
        let text = start_of(text, MAX_BYTES);
        let mut counts: HashMap<String, f32> = HashMap::new();
        for term in terms(text) {
            *counts.entry(term.stem).or_default() += 1.0;
        }

        let mut strengths = vec![0.0; index.entries.len()];
        let mut words: Vec<Word> = Vec::new();
        for term in index.subject_terms(text).into_iter().take(MAX_WORDS) {
            let forms = forms_of(index, &term.text);
            let frequencies = frequencies(index, &forms);
            let rarity = rarity(index, &term.text, frequencies.len());
            let emphasis = 1.0 + REPEAT_BONUS * counts.get(&term.stem).map_or(0.0, |count| count.ln());
            let fading = 1.0 + words.len() as f32 / FADING_WORDS;
            let weight = rarity * emphasis * novelty(words.last().map(|word| &word.term.range), &term.range) / fading;
            for &(document, frequency) in &frequencies {
                strengths[document] += weight * index.saturate(document, frequency);
            }
            let holders = frequencies.into_iter().map(|(document, _)| document).collect();
            words.push(Word { term, forms, holders, rarity, weight });
        }
        Self { text, words, strengths, name_holders: name_holders(index, text) }
    }

    /// One everyday word, as "edit" in "never edit old migrations", is no subject.
    pub fn shares_a_subject_with(&self, document: usize) -> bool {
        let mut shared = self.words.iter().filter(|word| word.is_in(document));
        shared.next().is_some_and(|first| !is_everyday(&first.term.text)) || shared.next().is_some()
    }

    /// The most weight that one sentence of the document's text shares with it, in at least two words.
    pub fn weight_in_a_sentence(&self, document: usize, text: &str) -> f32 {
        let shared: Vec<&Word> = self.words.iter().filter(|word| word.is_in(document)).collect();
        let mut most = 0.0_f32;
        for sentence in text.to_lowercase().split(['.', '\n', '。']) {
            let held: Vec<&&Word> = shared.iter().filter(|word| sentence.contains(&word.term.stem)).collect();
            if held.len() > 1 {
                most = most.max(held.iter().map(|word| word.weight).sum());
            }
        }
        most
    }

    pub fn shared_with(&self, document: usize) -> Vec<SharedWord> {
        let shared = self.words.iter().filter(|word| word.is_in(document));
        shared
            .map(|Word { term, weight, .. }| SharedWord {
                written: self.text[term.range.clone()].to_owned(),
                term: term.clone(),
                weight: *weight,
            })
            .collect()
    }
}

/// Of a pair of characters that overlaps the one before, only half is new.
pub fn novelty(previous: Option<&Range<usize>>, term: &Range<usize>) -> f32 {
    if previous.is_some_and(|previous| previous.end > term.start) { 0.5 } else { 1.0 }
}

/// From 0 to 1, in a store of any size: 1 for a word that is not an everyday one, and that at most one document holds.
pub fn rarity(index: &WordIndex, word: &str, holders: usize) -> f32 {
    let documents = index.entries.len() as f32 + ASSUMED_DOCUMENTS;
    let surprise = |holders: usize, share: f32| (documents / (holders.max(1) as f32 + ASSUMED_DOCUMENTS * share)).ln();
    surprise(holders, if is_everyday(word) { EVERYDAY_SHARE } else { OTHER_SHARE }) / surprise(1, OTHER_SHARE)
}

/// A folded word as it is indexed, and the terms that share its stem.
pub fn forms_of(index: &WordIndex, word: &str) -> Vec<TermId> {
    let mut forms = index.vocabulary.forms_of(word);
    if let Some(literal) = index.vocabulary.find(word)
        && !forms.contains(&literal)
    {
        forms.push(literal);
    }
    forms
}

/// The documents that hold any of the forms, in order, and how often.
fn frequencies(index: &WordIndex, forms: &[TermId]) -> Vec<(usize, f32)> {
    let mut by_document = vec![0.0; index.entries.len()];
    for &form in forms {
        for posting in &index.vocabulary.term(form).postings {
            by_document[posting.document as usize] += posting.frequency;
        }
    }
    by_document.into_iter().enumerate().filter(|&(_, frequency)| frequency > 0.0).collect()
}

fn name_holders(index: &WordIndex, text: &str) -> BTreeSet<usize> {
    let ranges: Vec<_> = word_ranges(text).collect();
    let mut holders = BTreeSet::new();
    for name in ranges.chunk_by(|left, right| are_joined(text, left, right)) {
        let [first, .., last] = name else { continue };
        let written = &text[first.start..last.end];
        if written.len() < SHORTEST_NAME || written.starts_with(is_unspaced) {
            continue;
        }
        let found = index.holders_of_name(written);
        if found.len() <= FEW_HOLDERS {
            holders.extend(found);
        }
    }
    holders
}

impl WordIndex {
    /// The documents that hold a name of several words, such as `money.ts` or `refreshToken`.
    pub fn holders_of_name(&self, name: &str) -> Vec<usize> {
        let Some(term) = self.vocabulary.find(&compound(name)) else { return Vec::new() };
        self.vocabulary.term(term).postings.iter().map(|posting| posting.document as usize).collect()
    }
}

/// The parts of a long message that are also read alone: a pasted log drowns the request before or after it, and its
/// error comes last.
pub fn ends_of(message: &str) -> Vec<&str> {
    let message = message.trim();
    let mut ends = Vec::new();
    if message.len() > MAX_BYTES {
        ends.push(&message[message.ceil_char_boundary(message.len() - MAX_BYTES)..]);
    }
    if message.len() > MAX_BYTES || message.lines().nth(MANY_LINES - 1).is_some() {
        let mut lines = message.lines().filter(|line| line.contains(char::is_alphabetic) && !line.starts_with("```"));
        ends.extend(lines.next());
        ends.extend(lines.next_back());
    }
    ends
}

pub fn text_for_model<'a>(index: &WordIndex, message: &'a str) -> Option<&'a str> {
    let text = start_of(message.trim(), MAX_BYTES_FOR_MODEL);
    // A few words often show no language.
    let is_english = is_english(index, text).unwrap_or(true);
    (is_english && has_content(text)).then_some(text)
}

/// Nothing if the text does not show it.
pub fn is_english(index: &WordIndex, text: &str) -> Option<bool> {
    let letters = text.chars().filter(|letter| letter.is_alphabetic()).count();
    let ascii = text.chars().filter(char::is_ascii_alphabetic).count();
    if (ascii as f32) < letters as f32 * LEAST_ASCII_SHARE {
        return Some(false);
    }
    let words: Vec<String> = word_ranges(text).map(|range| fold(&text[range])).collect();
    let mut clues = Clues::default();
    for word in &words {
        clues.add(word, Listing::of(word));
    }
    Some(clues.language_among(index.vocabulary.languages())? == Language::ENGLISH)
}

pub fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
