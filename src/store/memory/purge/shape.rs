//! Knowing a purged memory again when its source is imported once more, also after a small edit.
//!
//! The record of a purge is committed. A hash of the text would let anyone who can guess the other words try passwords
//! against it, however it was salted or shortened. So the record holds only hashes of how long each word was.

use std::collections::{BTreeSet, HashMap};

use crate::model::memory::Memories;
use crate::model::plan::fingerprint;
use crate::model::secrets::MASK;
use crate::model::text::{MAX_LINE_CHARS, one_line, truncate};
use crate::model::{fields, secrets};

pub(super) const SHAPES: &str = "shapes";
/// A shorter run has the lengths of an unrelated one too often, so it counts only under a title of the same shape.
const MIN_RUN_WORDS: usize = 6;
const MIN_CODE_CHARS: usize = 6;
/// These are nobody's password, so they stand for themselves, which tells far more sentences apart.
const SMALL_WORDS: [&str; 24] = [
    "a", "all", "an", "and", "are", "as", "at", "be", "by", "for", "from", "if", "in", "is", "it", "no", "not", "of",
    "on", "or", "that", "the", "to", "with",
];

struct Word {
    /// Its length, or the word if it is a small one.
    outline: String,
    /// Whether it has both letters and digits, as most secrets do.
    is_code: bool,
    /// Whether it is the first of a line or follows punctuation.
    starts_clause: bool,
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for line in text.lines() {
        let mut starts_clause = true;
        for written in line.split_whitespace() {
            let word = written.trim_matches(|character: char| !character.is_alphanumeric()).to_lowercase();
            let length = word.chars().count();
            if length == 0 {
                starts_clause = true;
                continue;
            }
            let is_code =
                length >= MIN_CODE_CHARS && word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
            let outline = if SMALL_WORDS.contains(&word.as_str()) { word } else { length.to_string() };
            words.push(Word { outline, is_code, starts_clause });
            starts_clause = !written.ends_with(char::is_alphanumeric);
        }
    }
    words
}

/// Taken after masking, so that it is the same whether or not a secret was kept, and tells not even its length.
struct Wording {
    title: Vec<Word>,
    text: Vec<Word>,
}

impl Wording {
    fn of(title: Option<&str>, summary: &str) -> Self {
        let title = secrets::mask(&one_line(title.unwrap_or_default()));
        let summary = secrets::replace(summary, &secrets::find_under(&title, summary), MASK);
        Self { title: words(&truncate(&title, MAX_LINE_CHARS)), text: words(&summary) }
    }
}

/// `WORDS:HASH`
fn run_of(title: &[Word], run: &[Word]) -> String {
    let outline = |words: &[Word]| words.iter().map(|word| word.outline.as_str()).collect::<Vec<_>>().join(" ");
    let both = format!("{}\n{}", outline(title), outline(run));
    format!("{}:{:.16}", run.len(), fingerprint(both.as_bytes()))
}

/// The runs of words that give a text away, with spaces between them: all of it, and each clause up to a code in it.
///
/// A plain sentence by itself is none, since other notes may have it too.
pub fn shape(title: Option<&str>, summary: &str) -> String {
    let Wording { title, text } = Wording::of(title, summary);
    if text.len() < MIN_RUN_WORDS {
        return run_of(&title, &text);
    }
    let mut runs = BTreeSet::from([run_of(&[], &text)]);
    let mut start = 0;
    for (place, word) in text.iter().enumerate() {
        if word.starts_clause {
            start = place;
        }
        let end = (place + 1).max(start + MIN_RUN_WORDS);
        if word.is_code && end <= text.len() {
            runs.insert(run_of(&[], &text[start..end]));
        }
    }
    Vec::from_iter(runs).join(" ")
}

#[derive(Default)]
pub struct PurgedShapes<'a> {
    ids_by_run: HashMap<String, &'a str>,
    run_lengths: BTreeSet<usize>,
}

impl PurgedShapes<'_> {
    pub fn is_empty(&self) -> bool {
        self.ids_by_run.is_empty()
    }

    /// The id of the purged import that this text seems to hold.
    pub fn find(&self, title: Option<&str>, summary: &str) -> Option<&str> {
        let Wording { title, text } = Wording::of(title, summary);
        let is_boundary = |place: usize| text.get(place).is_none_or(|word| word.starts_clause);
        for &length in self.run_lengths.range(..=text.len()) {
            let mut runs = Vec::new();
            if length >= MIN_RUN_WORDS {
                let windows = text.windows(length).filter(|window| window[0].starts_clause);
                runs.extend(windows.map(|window| run_of(&[], window)));
            } else if is_boundary(length) {
                runs.push(run_of(&title, &text[..length]));
            }
            if let Some(id) = runs.iter().find_map(|run| self.ids_by_run.get(run)) {
                return Some(id);
            }
        }
        None
    }
}

pub fn purged_shapes(memories: &Memories) -> PurgedShapes<'_> {
    let mut purged = PurgedShapes::default();
    for line in &memories.history {
        if !line.is_purged() {
            continue;
        }
        for run in fields::list(&line.fields, SHAPES).join(" ").split(' ') {
            if let Some((length, _)) = run.split_once(':')
                && let Ok(length) = length.parse()
            {
                purged.run_lengths.insert(length);
                purged.ids_by_run.insert(run.to_owned(), &line.id);
            }
        }
    }
    purged
}
