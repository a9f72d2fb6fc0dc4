//! Lists the indexed terms that one typed word may stand for.

use std::cmp::Reverse;

use crate::search::fuzzy::Matcher;
use crate::search::spelling::{Outline, is_misspelling, looks_abbreviated, may_abbreviate, slips_allowed};
use crate::search::tokens::is_unspaced;
use crate::search::vocabulary::{TermId, Vocabulary};

/// Shorter words are prefixes only while they are being typed.
const SHORTEST_PREFIX: usize = 3;
const SHORTEST_INFIX: usize = 4;
const SHORTEST_MISSPELT_PREFIX: usize = 5;
/// From this length, a word one slip away is hardly ever a different word.
const SHORTEST_SURE_TYPO: usize = 7;
const MOST_ABBREVIATED_WORDS: usize = 3;

/// How an indexed term relates to the typed word.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    /// The word with the marks that it was typed with, as in `--force`.
    AsWritten,
    Literal,
    SameStem,
    /// The word joined to its neighbour in the query.
    Joined,
    StopWord,
    Prefix,
    /// A prefix of one or two letters.
    Initials,
    Infix,
    SureTypo,
    Typo,
    /// Two slips, a slip in a prefix, an abbreviation, or half of a run-together word.
    Remote,
}

/// How far a match shows that a document is about the query.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    #[default]
    Guess,
    Likely,
    Firm,
}

impl Relation {
    /// What the match earns, where a literal one earns 1.
    pub fn weight(self) -> f32 {
        match self {
            Self::Joined => 1.2,
            Self::AsWritten | Self::Literal => 1.0,
            Self::SameStem => 0.9,
            Self::SureTypo | Self::Typo => 0.85,
            Self::Prefix | Self::Initials => 0.7,
            Self::Infix | Self::Remote => 0.5,
            Self::StopWord => 0.2,
        }
    }

    pub fn trust(self) -> Trust {
        match self {
            Self::AsWritten | Self::Literal | Self::SameStem | Self::Joined | Self::SureTypo => Trust::Firm,
            Self::Prefix => Trust::Likely,
            Self::StopWord | Self::Initials | Self::Infix | Self::Typo | Self::Remote => Trust::Guess,
        }
    }
}

/// One way to read a typed word: terms that are scored as if they were a single term.
pub struct Reading {
    pub relation: Relation,
    pub terms: Vec<TermId>,
}

/// Adds a reading, unless it has no terms.
pub fn add_reading(readings: &mut Vec<Reading>, relation: Relation, terms: impl IntoIterator<Item = TermId>) {
    let terms: Vec<TermId> = terms.into_iter().collect();
    if !terms.is_empty() {
        readings.push(Reading { relation, terms });
    }
}

/// Whether more letters may follow a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    Ongoing,
    Finished,
}

/// The readings of a folded word, closest first. Guesses are made only for a word
/// that no document has, so `test` never brings up `text`.
pub fn expand(vocabulary: &Vocabulary, word: &str, typing: Typing) -> Vec<Reading> {
    let is_being_typed = typing == Typing::Ongoing;
    let literal = vocabulary.find(word);
    let mut readings = Vec::new();
    if word.starts_with(is_unspaced) {
        add_reading(&mut readings, Relation::Literal, literal);
    } else if vocabulary.is_stop_word(word) {
        if is_being_typed {
            add_completions(&mut readings, vocabulary, word);
        }
        add_reading(&mut readings, Relation::StopWord, literal);
    } else if word.starts_with(char::is_numeric) {
        add_reading(&mut readings, Relation::Literal, literal);
        if literal.is_none() && is_being_typed {
            add_completions(&mut readings, vocabulary, word);
        }
    } else {
        add_reading(&mut readings, Relation::Literal, literal);
        add_reading(&mut readings, Relation::SameStem, vocabulary.forms_of(word));
        if is_being_typed || word.chars().count() >= SHORTEST_PREFIX {
            add_completions(&mut readings, vocabulary, word);
        }
        if readings.is_empty() {
            readings = guesses(vocabulary, word, typing);
        }
    }
    readings
}

fn add_completions(readings: &mut Vec<Reading>, vocabulary: &Vocabulary, word: &str) {
    let relation = if word.chars().count() >= SHORTEST_PREFIX { Relation::Prefix } else { Relation::Initials };
    let outline = Outline::of(word);
    let terms = vocabulary.select(|term| {
        outline.letters_missing_from(term.outline) == 0 && term.text.len() > word.len() && term.text.starts_with(word)
    });
    add_reading(readings, relation, terms);
}

fn guesses(vocabulary: &Vocabulary, word: &str, typing: Typing) -> Vec<Reading> {
    let typo = if word.chars().count() >= SHORTEST_SURE_TYPO { Relation::SureTypo } else { Relation::Typo };
    let mut readings = Vec::new();
    add_reading(&mut readings, typo, corrections(vocabulary, word, 1));
    add_reading(&mut readings, Relation::Infix, containing(vocabulary, word));

    let mut remote = abbreviated_words(vocabulary, word);
    if readings.is_empty() {
        remote.extend(corrections(vocabulary, word, 2));
        if typing == Typing::Ongoing {
            remote.extend(corrected_completions(vocabulary, word));
        }
    }
    add_reading(&mut readings, Relation::Remote, with_other_forms(vocabulary, remote));
    readings
}

fn corrections(vocabulary: &Vocabulary, word: &str, slips: usize) -> Vec<TermId> {
    if slips > slips_allowed(word) {
        return Vec::new();
    }
    let outline = Outline::of(word);
    let terms =
        vocabulary.select(|term| outline.may_be_within(slips, term.outline) && is_misspelling(word, &term.text, slips));
    with_other_forms(vocabulary, terms)
}

/// The terms that start with a corrected `word`: `authet` leads to `authentication`.
/// Only a dropped or swapped letter is believed, or `redis` would lead to `register`.
fn corrected_completions(vocabulary: &Vocabulary, word: &str) -> Vec<TermId> {
    if word.chars().count() < SHORTEST_MISSPELT_PREFIX || slips_allowed(word) == 0 {
        return Vec::new();
    }
    let outline = Outline::of(word);
    vocabulary.select(|term| {
        outline.letters_missing_from(term.outline) == 0
            && term.text.chars().next() == word.chars().next()
            && starts_with_correction(&term.text, word, outline)
    })
}

/// Whether `term` starts with `word` once two letters are swapped back, or a dropped one is put in.
fn starts_with_correction(term: &str, word: &str, outline: Outline) -> bool {
    if let Some(start) = term.get(..word.len())
        && Outline::of(start).may_be_within(0, outline)
        && is_misspelling(word, start, 1)
    {
        return true;
    }
    term.get(..word.len() + 1).is_some_and(|start| is_misspelling(word, start, 1))
}

fn containing(vocabulary: &Vocabulary, word: &str) -> Vec<TermId> {
    if word.chars().count() < SHORTEST_INFIX {
        return Vec::new();
    }
    let outline = Outline::of(word);
    vocabulary
        .select(|term| term.stands_alone && outline.letters_missing_from(term.outline) == 0 && term.text.contains(word))
}

fn abbreviated_words(vocabulary: &Vocabulary, word: &str) -> Vec<TermId> {
    if !looks_abbreviated(word) {
        return Vec::new();
    }
    let outline = Outline::of(word);
    let matcher = Matcher::new(word);
    let candidates = vocabulary.select(|term| {
        term.stands_alone && outline.letters_missing_from(term.outline) == 0 && may_abbreviate(word, &term.text)
    });
    let mut scored = Vec::new();
    for id in candidates {
        if let Some(score) = matcher.score(&vocabulary.term(id).text) {
            scored.push((score, id));
        }
    }
    scored.sort_by_key(|&(score, id)| Reverse((score, vocabulary.term(id).postings.len())));
    scored.truncate(MOST_ABBREVIATED_WORDS);
    scored.into_iter().map(|(_, id)| id).collect()
}

fn with_other_forms(vocabulary: &Vocabulary, terms: Vec<TermId>) -> Vec<TermId> {
    let mut all = terms.clone();
    for id in terms {
        all.extend(vocabulary.forms_of(&vocabulary.term(id).text));
    }
    all.sort_unstable();
    all.dedup();
    all
}
