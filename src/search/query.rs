//! Turns what was typed into words, each with the terms it may stand for.

use std::collections::HashSet;

use crate::search::expansion::{Reading, Relation, Typing, add_reading, expand};
use crate::search::index::WordIndex;
use crate::search::tokens::{TokenKind, are_joined, compound, for_each_token, spell, word_ranges};
use crate::search::unspaced::{is_grammar, is_unspaced};
use crate::search::vocabulary::{TermId, Vocabulary};

/// The shortest half that a run-together word such as `darkmode` is split into.
const SHORTEST_HALF: usize = 3;
const LONGEST_SPLIT_WORD: usize = 30;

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
    fn new(vocabulary: &Vocabulary, text: String, readings: Vec<Reading>) -> Self {
        Self {
            is_essential: !vocabulary.is_stop_word(&text) && !text.contains(is_grammar),
            text,
            readings,
            names: Vec::new(),
        }
    }

    /// The term that spells it with its marks, if it was typed so and is indexed so.
    pub fn as_written(&self) -> Option<TermId> {
        let reading = self.readings.iter().find(|reading| reading.relation == Relation::AsWritten)?;
        reading.terms.first().copied()
    }
}

/// The distinct words of a query. The last may be half typed, unless a space follows.
pub fn parse(index: &WordIndex, query: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut chunks = query.split_whitespace().peekable();
    while let Some(chunk) = chunks.next() {
        let is_open_ended = chunks.peek().is_none() && query.ends_with(char::is_alphanumeric);
        let typing = if is_open_ended { Typing::Ongoing } else { Typing::Finished };
        let bare = chunk.trim_matches(|c: char| !c.is_alphanumeric() && c != '-');
        if index.ids.recognises(bare) {
            words.push(id_word(index, bare));
        } else {
            words.extend(text_words(&index.vocabulary, chunk, typing));
        }
    }
    join_neighbours(&index.vocabulary, &mut words);

    let mut seen = HashSet::new();
    words.retain(|word| seen.insert((word.text.clone(), word.as_written())));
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

    let mut names = index.ids.named_by(id);
    if names.is_empty() {
        names = index.ids.starting_with(id);
    }
    let mut readings = Vec::new();
    if id.contains(char::is_numeric) {
        add_reading(&mut readings, Relation::Literal, index.vocabulary.find(&key));
    } else {
        // `task-` may be on its way to `task-list` as well as to an id.
        readings = expand(&index.vocabulary, &key, Typing::Finished);
    }
    Word { names, ..Word::new(&index.vocabulary, key, readings) }
}

/// `typing` holds for the chunk's end.
fn text_words(vocabulary: &Vocabulary, chunk: &str, typing: Typing) -> Vec<Word> {
    let mut words = Vec::new();
    let mut marked = Vec::new();
    for_each_token(chunk, |token| {
        if token.kind == TokenKind::Marked
            && let Some(term) = vocabulary.find(token.text)
        {
            marked.push((token.range, term));
        }
    });
    let ranges: Vec<_> = word_ranges(chunk).collect();
    for name in ranges.chunk_by(|left, right| are_joined(chunk, left, right)) {
        let use_bigrams = name.len() > 1 && chunk[name[0].start..].starts_with(is_unspaced);
        for span in name.windows(if use_bigrams { 2 } else { 1 }) {
            let range = span[0].start..span[span.len() - 1].end;
            let typing = if range.end == chunk.len() { typing } else { Typing::Finished };
            let text = spell(&chunk[range.clone()]);
            let mut readings = expand(vocabulary, &text, typing);
            if let Some((_, term)) = marked.iter().find(|(place, _)| place.contains(&range.start)) {
                // The `a` of `ls -a` is no stop word.
                readings.insert(0, Reading { relation: Relation::AsWritten, terms: vec![*term] });
                words.push(Word { text, is_essential: true, readings, names: Vec::new() });
            } else if readings.is_empty()
                && let Some(halves) = split_in_two(vocabulary, &text)
            {
                words.extend(halves);
            } else {
                words.push(Word::new(vocabulary, text, readings));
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
    for at in SHORTEST_HALF..=text.len().saturating_sub(SHORTEST_HALF) {
        if let Some(first) = half_word(vocabulary, &text[..at])
            && let Some(second) = half_word(vocabulary, &text[at..])
        {
            return Some([first, second]);
        }
    }
    None
}

fn half_word(vocabulary: &Vocabulary, text: &str) -> Option<Word> {
    let term = vocabulary.find(text)?;
    if vocabulary.is_stop_word(text) {
        return None;
    }
    Some(Word::new(vocabulary, text.to_owned(), vec![Reading { relation: Relation::Remote, terms: vec![term] }]))
}

/// Lets `GitHub` and `git hub` find `github`, and ranks `refresh_token` above a text
/// where the two words are far apart.
fn join_neighbours(vocabulary: &Vocabulary, words: &mut [Word]) {
    for right in 1..words.len() {
        let pair = &mut words[right - 1..=right];
        let joined = compound(&format!("{} {}", pair[0].text, pair[1].text));
        let Some(term) = vocabulary.find(&joined) else { continue };
        if vocabulary.term(term).is_stop_word {
            continue;
        }
        for word in pair {
            word.readings.push(Reading { relation: Relation::Joined, terms: vec![term] });
        }
    }
}
