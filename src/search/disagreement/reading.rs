//! A memory as statements, clauses and words. A word is what stands between spaces, so a path or a flag stays whole.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::model::memory::Memory;
use crate::search::disagreement::cues;
use crate::search::disagreement::cues::Dimension;
use crate::search::disagreement::denials::{Denial, mark_denials};
use crate::search::terms::{Role, TextTerm, terms};
use crate::search::tokens::{compound, fold};
use crate::search::unspaced::is_unspaced;

/// Comparing two statements takes the product of their lengths, and so does comparing two memories.
const MAX_WORDS: usize = 80;
const MAX_STATEMENTS: usize = 200;

/// A hashed stem.
pub type Term = u64;
pub type Terms = BTreeSet<Term>;

pub fn term_of(stem: &str) -> Term {
    let mut hasher = DefaultHasher::new();
    stem.hash(&mut hasher);
    hasher.finish()
}

/// What sets a word apart as a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Flag,
    Path,
    Code,
    /// It has a capital, a digit or quotes.
    Name,
    /// Such as `#412` or the 2 of "step 2". It tells which thing is meant, and is never its value.
    Label,
}

pub struct Number {
    pub digits: String,
    /// In the smallest unit of its dimension.
    pub measure: Option<(Dimension, f64)>,
    /// What is counted, if it has no measure.
    pub noun: Option<Term>,
}

pub struct Word {
    /// In the memory's text.
    pub range: Range<usize>,
    /// Folded.
    pub text: String,
    pub clause: usize,
    pub is_in_condition: bool,
    pub is_denied: bool,
    /// Those of its parts that say something, in order.
    pub parts: Vec<Term>,
    /// Of all its parts, and of the whole.
    pub stems: Vec<Term>,
    /// Stands for the whole. A word of grammar has none.
    pub key: Option<Term>,
    pub is_compound: bool,
    /// Whether it names something, rather than telling what became of it.
    pub is_topical: bool,
    pub is_unit: bool,
    pub has_opposite: bool,
    is_preposition: bool,
    is_use: bool,
    pub shape: Option<Shape>,
    pub number: Option<Number>,
}

impl Word {
    /// A name counts once more as a whole.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let whole = if self.is_compound && self.shape.is_some() { self.key } else { None };
        self.parts.iter().copied().chain(whole)
    }

    pub fn is_negation(&self) -> bool {
        cues::NEGATIONS.has(&self.text)
            || (!self.text.is_ascii() && cues::UNSPACED_NEGATIONS.iter().any(|negation| self.text.contains(negation)))
    }

    pub fn removes_or_refuses(&self) -> bool {
        cues::REMOVALS.has(&self.text) || cues::REFUSALS.has(&self.text)
    }

    /// How it leads to the next word: as a preposition, or as any form of "use".
    pub fn as_link(&self) -> Option<&str> {
        if self.is_use { Some("use") } else { self.is_preposition.then_some(&self.text) }
    }

    pub fn is_identifier(&self) -> bool {
        matches!(self.shape, Some(Shape::Flag | Shape::Path | Shape::Code))
    }
}

pub fn terms_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> Terms {
    words.into_iter().flat_map(Word::terms).collect()
}

pub struct Statement {
    pub range: Range<usize>,
    pub words: Vec<Word>,
    pub terms: Terms,
    /// Those of the words that are not denied.
    pub asserted: Terms,
    pub denied: Terms,
    pub denials: Vec<Denial>,
    pub names_a_default: bool,
}

impl Statement {
    fn new(range: Range<usize>, mut words: Vec<Word>) -> Self {
        let denials = mark_denials(&mut words);
        Self {
            range,
            terms: terms_of(&words),
            asserted: terms_of(words.iter().filter(|word| !word.is_denied)),
            denied: terms_of(words.iter().filter(|word| word.is_denied)),
            denials,
            names_a_default: words.iter().any(|word| word.text.starts_with("default")),
            words,
        }
    }

    pub fn has(&self, list: &cues::List) -> bool {
        self.words.iter().any(|word| list.has(&word.text))
    }

    pub fn opens_with(&self, list: &cues::List) -> bool {
        self.words.iter().take(2).any(|word| list.has(&word.text))
    }

    pub fn is_worded_as(&self, other: &Self) -> bool {
        self.words.iter().map(|word| &word.text).eq(other.words.iter().map(|word| &word.text))
    }

    /// The terms of so many telling words on each side of one.
    pub fn around(&self, at: usize, reach: usize) -> Terms {
        let tells = |word: &&Word| word.key.is_some() && word.number.is_none();
        let before = self.words[..at].iter().rev().filter(tells).take(reach);
        terms_of(before.chain(self.words[at + 1..].iter().filter(tells).take(reach)))
    }
}

pub struct Reading {
    pub statements: Vec<Statement>,
    /// The title's too.
    pub terms: Terms,
    /// How the index spells each term.
    pub spellings: HashMap<Term, String>,
}

impl Reading {
    pub fn of(memory: &Memory) -> Self {
        let text = &memory.summary;
        let pieces = terms(text);
        let mut reading = Self { statements: Vec::new(), terms: Terms::new(), spellings: HashMap::new() };
        let fences: Vec<usize> = text.match_indices("```").map(|(at, _)| at).collect();
        // Code and diagrams state nothing.
        let is_prose = |range: &Range<usize>| {
            fences.partition_point(|&fence| fence <= range.start) % 2 == 0
                && !text[range.clone()].contains(|mark| matches!(mark, '─'..='╿' | '↓' | '↑'))
        };
        for range in sentences(text).into_iter().filter(is_prose).take(MAX_STATEMENTS) {
            let start = pieces.partition_point(|piece| piece.range.start < range.start);
            let end = pieces.partition_point(|piece| piece.range.start < range.end);
            let words = reading.words(text, range.clone(), &pieces[start..end]);
            let statement = Statement::new(range, words);
            if !statement.terms.is_empty() {
                reading.terms.extend(&statement.terms);
                reading.statements.push(statement);
            }
        }
        for piece in terms(memory.title.as_deref().unwrap_or_default()) {
            if is_telling(&piece) {
                let term = reading.note(&piece.stem, &piece.text);
                reading.terms.insert(term);
            }
        }
        reading
    }

    pub fn asserts(&self, term: Term) -> bool {
        self.statements.iter().any(|statement| statement.asserted.contains(&term))
    }

    fn note(&mut self, stem: &str, spelling: &str) -> Term {
        let term = term_of(stem);
        self.spellings.entry(term).or_insert_with(|| spelling.to_owned());
        term
    }

    fn words(&mut self, text: &str, sentence: Range<usize>, pieces: &[TextTerm]) -> Vec<Word> {
        let mut words: Vec<Word> = Vec::new();
        let (mut clause, mut condition, mut previous_end) = (0, None, sentence.start);
        let are_one_word = |left: &TextTerm, right: &TextTerm| {
            let between = text.get(left.range.end..right.range.start).unwrap_or(" ");
            !between.contains(|mark: char| mark.is_whitespace() || mark == '—')
                && !left.text.starts_with(is_unspaced)
                && !right.text.starts_with(is_unspaced)
        };
        for parts in pieces.chunk_by(are_one_word).take(MAX_WORDS) {
            let end = parts[parts.len() - 1].range.end.min(sentence.end);
            let gap = text.get(previous_end..parts[0].range.start).unwrap_or_default();
            let marks = gap.len() - gap.trim_end_matches(['-', '/']).len();
            let is_marked = words.is_empty() || gap.contains(char::is_whitespace);
            let range = parts[0].range.start - if is_marked { marks } else { 0 }..end;
            let is_first = words.is_empty() || gap.contains(':');
            let mut word = self.word(text, range, parts, is_first, words.last());
            if ends_clause(gap, &text[previous_end.min(end)..sentence.end], words.last(), text)
                || cues::CLAUSE_OPENERS.has(&word.text)
            {
                clause += 1;
            }
            if cues::CONDITIONS.has(&word.text) {
                clause += 1;
                condition = Some(clause);
            }
            word.clause = clause;
            word.is_in_condition = condition == Some(clause);
            if let Some(previous) = words.last_mut().filter(|previous| previous.clause == clause) {
                give_unit(previous, &word);
            }
            previous_end = end;
            words.push(word);
        }
        words
    }

    fn word(
        &mut self,
        text: &str,
        range: Range<usize>,
        pieces: &[TextTerm],
        is_first: bool,
        previous: Option<&Word>,
    ) -> Word {
        let folded = fold(&text[range.clone()].replace('’', "'"));
        let is_contraction = folded.contains('\'') && pieces.len() == 2 && pieces[1].text.len() <= 2;
        let pieces = if is_contraction { &pieces[..1] } else { pieces };
        let mut word = Word {
            number: number(&folded),
            shape: None,
            is_topical: false,
            is_unit: cues::unit(&folded).is_some(),
            has_opposite: false,
            is_preposition: cues::PREPOSITIONS.has(&folded),
            is_use: cues::USES.has(&folded),
            text: folded,
            clause: 0,
            is_in_condition: false,
            is_denied: false,
            parts: Vec::new(),
            stems: pieces.iter().map(|piece| term_of(&piece.stem)).collect(),
            key: None,
            is_compound: pieces.len() > 1,
            range,
        };
        if word.is_negation() {
            return word;
        }
        let follows_label = previous.is_some_and(|previous| cues::LABELS.has(&previous.text));
        let is_bare = word.number.as_ref().is_some_and(|number| number.digits == word.text);
        if (is_bare && follows_label) || text[..word.range.start].ends_with('#') || is_ticket(&word.text) {
            word.number = None;
            word.shape = Some(Shape::Label);
        } else if word.number.is_none() {
            word.shape = shape(text, &word.range, is_first);
        }
        for piece in pieces.iter().filter(|piece| is_telling(piece)) {
            word.parts.push(self.note(&piece.stem, &piece.text));
        }
        word.key = word.parts.first().copied();
        if word.is_compound && word.key.is_some() {
            let whole = compound(&word.text);
            word.key = Some(self.note(&whole, &whole));
            word.stems.extend(word.key);
        }
        word.is_topical = word.key.is_some() && !word.removes_or_refuses() && !cues::CHANGES.has(&word.text);
        word.has_opposite = word.stems.iter().any(|&stem| !cues::opposites_of(stem).is_empty());
        word
    }
}

fn is_telling(piece: &TextTerm) -> bool {
    let is_number = piece.text.starts_with(|c: char| c.is_ascii_digit());
    is_number || (piece.role != Role::Grammar && !cues::FILLERS.has(&piece.text))
}

/// `gap` is what stands before a word, and `rest` the sentence from there on. One word in brackets is no clause.
fn ends_clause(gap: &str, rest: &str, previous: Option<&Word>, text: &str) -> bool {
    let opens = gap.contains(" (") && {
        let inside = rest.split_once('(').map_or("", |(_, inside)| inside);
        !inside.split_whitespace().next().is_some_and(|first| first.contains(')'))
    };
    let closes = gap.contains(')')
        && !gap.contains("()")
        && previous.is_some_and(|previous| {
            let before = text[..previous.range.end].rsplit(char::is_whitespace).next().unwrap_or_default();
            !before.contains('(')
        });
    opens || closes || gap.contains([',', ';', ':', '—', '–', '→', '，', '；', '、']) || gap.contains(" - ")
}

/// Such as `back-466`.
fn is_ticket(word: &str) -> bool {
    let Some((prefix, number)) = word.split_once('-') else { return false };
    ["task", "mem", "issue", "adr", "pr", "gh"].contains(&prefix) && number.starts_with(|c: char| c.is_ascii_digit())
}

fn number(word: &str) -> Option<Number> {
    if let Some(value) = cues::number_in_words(word) {
        return Some(Number { digits: value.to_string(), measure: None, noun: None });
    }
    let word = word.strip_prefix('v').unwrap_or(word);
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (digits, suffix) =
        word.split_at(word.find(|c: char| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(word.len()));
    let suffix = suffix.strip_prefix('-').unwrap_or(suffix);
    if !suffix.chars().all(char::is_alphabetic) {
        return None;
    }
    let mut number = Number { digits: digits.replace(',', ""), measure: None, noun: None };
    if !suffix.is_empty() {
        number.count(suffix, Some(term_of(suffix)));
    }
    Some(number)
}

impl Number {
    fn count(&mut self, unit: &str, noun: Option<Term>) {
        match (cues::unit(unit), self.digits.parse::<f64>()) {
            (Some((dimension, factor)), Ok(value)) => self.measure = Some((dimension, value * factor)),
            _ => self.noun = noun,
        }
    }
}

/// A number takes its unit from the next word, and "an hour" is one.
fn give_unit(word: &mut Word, next: &Word) {
    let is_time = cues::unit(&next.text).is_some_and(|(dimension, _)| dimension == Dimension::Time);
    if is_time && matches!(word.text.as_str(), "a" | "an") {
        word.number = number("1");
        word.key = Some(term_of("1"));
    }
    if let Some(number) = &mut word.number
        && number.measure.is_none()
        && number.noun.is_none()
    {
        number.count(&next.text, next.key);
    }
}

fn shape(text: &str, range: &Range<usize>, is_first: bool) -> Option<Shape> {
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_quoted = before.ends_with(['`', '"', '\'', '“']) || after.starts_with(['`', '"', '”']);
    let has_capital = word.contains(char::is_uppercase);
    let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has_extension = (2..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_path = word.contains('/') && (word.contains('.') || word.starts_with('/') || is_quoted || !has_capital);
    let is_capitalised =
        word.starts_with(char::is_uppercase) && (!is_first || word.chars().skip(1).any(char::is_uppercase));
    if word.starts_with('-') {
        Some(Shape::Flag)
    } else if is_path || has_extension {
        Some(Shape::Path)
    } else if word.contains(['_', '('])
        || after.starts_with('(')
        || (has_capital && word.starts_with(char::is_lowercase))
    {
        Some(Shape::Code)
    } else if is_quoted || is_capitalised || word.contains(|c: char| c.is_ascii_digit()) {
        Some(Shape::Name)
    } else {
        None
    }
}

/// A line that goes on in lower case was only wrapped. List marks are left out.
fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, mark) in text.char_indices() {
        let end = at + mark.len_utf8();
        let is_end = match mark {
            '\n' => {
                let is_after_stop = text[..at].trim_end_matches('\r').ends_with([':', '\n']);
                is_after_stop || !text[end..].trim_start_matches([' ', '\t']).starts_with(char::is_lowercase)
            }
            '.' | '!' | '?' => {
                text[end..].starts_with(char::is_whitespace)
                    && !text[..at].ends_with("e.g")
                    && !text[..at].ends_with("i.e")
            }
            _ => matches!(mark, '。' | '！' | '？'),
        };
        if is_end || end == text.len() {
            let sentence = text[start..end].trim_end();
            let unmarked = match sentence.trim_start().split_once(' ') {
                Some((marks, rest)) if marks.chars().all(|c| matches!(c, '-' | '*' | '#' | '>')) => rest.trim_start(),
                _ => sentence.trim_start(),
            };
            if unmarked.contains(char::is_alphabetic) {
                found.push(start + sentence.len() - unmarked.len()..start + sentence.len());
            }
            start = end;
        }
    }
    found
}
