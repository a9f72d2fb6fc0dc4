//! Turns what was typed into words, each with the terms it may stand for.

use std::collections::HashSet;
use std::ops::Range;

use crate::search::english::is_stop_word;
use crate::search::expansion::{Reading, Relation, expand};
use crate::search::index::WordIndex;
use crate::search::tokens::{are_joined, compound, fold, is_unspaced, word_ranges};
use crate::search::vocabulary::Vocabulary;

/// The shortest half that a run-together word such as `darkmode` is split into.
const SHORTEST_HALF: usize = 3;
const LONGEST_SPLIT_WORD: usize = 30;

/// Japanese writes its grammar in this script, so it plays the part of stop words.
const HIRAGANA: Range<char> = '\u{3040}'..'\u{30A0}';

pub struct Word {
    /// Folded.
    pub text: String,
    /// False for stop words, which add to a score but cannot make a match.
    pub is_essential: bool,
    pub readings: Vec<Reading>,
    /// The documents whose id this word is, or begins.
    pub names: Vec<usize>,
}

impl Word {
    fn new(text: String, readings: impl IntoIterator<Item = Reading>) -> Self {
        Self {
            is_essential: !is_stop_word(&text) && !text.contains(|c| HIRAGANA.contains(&c)),
            text,
            readings: readings.into_iter().collect(),
            names: Vec::new(),
        }
    }
}

/// The distinct words of a query. The last may be half typed, unless a space follows.
pub fn parse(index: &WordIndex, query: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut chunks = query.split_whitespace().peekable();
    while let Some(chunk) = chunks.next() {
        let is_last = chunks.peek().is_none() && query.ends_with(char::is_alphanumeric);
        let bare = chunk.trim_matches(|c: char| !c.is_alphanumeric() && c != '-');
        if index.ids.recognises(bare) {
            words.push(id_word(index, bare));
        } else {
            words.extend(text_words(&index.vocabulary, chunk, is_last));
        }
    }
    join_neighbours(&index.vocabulary, &mut words);

    let mut seen = HashSet::new();
    words.retain(|word| seen.insert(word.text.clone()));
    if !words.iter().any(|word| word.is_essential) {
        for word in &mut words {
            word.is_essential = true;
        }
    }
    words
}

/// An id matches its owner and its mentions, never the other ids of its kind.
fn id_word(index: &WordIndex, id: &str) -> Word {
    let key = compound(id);
    let has_number = id.contains(char::is_numeric);
    let mentions = index.vocabulary.find(&key).filter(|_| has_number);
    let mut names = index.ids.named_by(id);
    if names.is_empty() {
        names = index.ids.starting_with(id);
    }
    if !has_number {
        // `task-` may be on its way to `task-list` as well as to an id.
        let readings = expand(&index.vocabulary, &key, false);
        return Word { names, ..Word::new(key, readings) };
    }
    Word { names, ..Word::new(key, Reading::new(Relation::Literal, mentions)) }
}

fn text_words(vocabulary: &Vocabulary, chunk: &str, is_last: bool) -> Vec<Word> {
    let mut words = Vec::new();
    let ranges: Vec<_> = word_ranges(chunk).collect();
    for name in ranges.chunk_by(|left, right| are_joined(chunk, left, right)) {
        let use_bigrams = name.len() > 1 && chunk[name[0].start..].starts_with(is_unspaced);
        for span in name.windows(if use_bigrams { 2 } else { 1 }) {
            let range = span[0].start..span[span.len() - 1].end;
            let is_being_typed = is_last && range.end == chunk.len();
            let text = fold(&chunk[range]);
            let readings = expand(vocabulary, &text, is_being_typed);
            if readings.is_empty()
                && let Some(halves) = split_in_two(vocabulary, &text)
            {
                words.extend(halves);
            } else {
                words.push(Word::new(text, readings));
            }
        }
    }
    words
}

/// Lets `darkmode` find "dark mode".
fn split_in_two(vocabulary: &Vocabulary, text: &str) -> Option<[Word; 2]> {
    if text.len() > LONGEST_SPLIT_WORD || !text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let half = |text: &str| {
        let term = vocabulary.find(text).filter(|_| !is_stop_word(text))?;
        let reading = Reading::new(Relation::Remote, [term]);
        Some(Word::new(text.to_owned(), reading))
    };
    (SHORTEST_HALF..=text.len().saturating_sub(SHORTEST_HALF))
        .find_map(|at| Some([half(&text[..at])?, half(&text[at..])?]))
}

/// Lets `GitHub` and `git hub` find `github`, and ranks `refresh_token` above a text
/// where the two words are far apart.
fn join_neighbours(vocabulary: &Vocabulary, words: &mut [Word]) {
    for right in 1..words.len() {
        let pair = &mut words[right - 1..=right];
        let joined = vocabulary
            .find(&compound(&format!("{} {}", pair[0].text, pair[1].text)))
            .filter(|&term| !vocabulary.term(term).is_stop_word);
        for word in pair {
            word.readings.extend(Reading::new(Relation::Joined, joined));
        }
    }
}
