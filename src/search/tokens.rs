//! Cuts text into words, the same way for documents, queries and highlighting.

use std::ops::Range;

pub use crate::search::folding::fold;
use crate::search::folding::{extends_letter, fold_char, folded_chars, push_folded};
use crate::search::unspaced::is_katakana;
pub use crate::search::unspaced::is_unspaced;

/// Marks that join words into one name, as in `refresh_token` and `next.js`.
const JOINERS: [&str; 4] = ["", "_", "-", "."];

/// Marks that make a word a flag, a variable or the like: `--force`, `.NET`, `$HOME`, `@types`.
const SIGILS: [&str; 6] = ["--", "-", ".", "$", "@", "/"];
/// Marks that tie a value to its key.
const TIES: [&str; 3] = [":", "::", "="];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    /// Made of several words, like `refreshtoken` from `refresh_token`.
    Compound,
    /// Spelt with its marks, like `--force` and `status:429`.
    Marked,
}

/// One searchable piece of a text.
pub struct Token<'a> {
    /// The folded spelling.
    pub text: &'a str,
    pub range: Range<usize>,
    pub kind: TokenKind,
}

/// Visits every word, every joined pair of words, every longer name as a whole, and what is written with marks.
///
/// In scripts without spaces each character is a word, so the pairs are bigrams.
pub fn for_each_token(text: &str, mut visit: impl FnMut(Token)) {
    let mut spelling = String::new();
    let mut emit = |range: Range<usize>, kind: TokenKind| {
        spelling.clear();
        match kind {
            TokenKind::Word => push_word(&mut spelling, &text[range.clone()]),
            TokenKind::Compound => push_compound(&mut spelling, &text[range.clone()]),
            TokenKind::Marked => push_folded(&mut spelling, &text[range.clone()]),
        }
        visit(Token { text: &spelling, range, kind });
    };
    let words: Vec<_> = word_ranges(text).collect();
    let mut previous: Option<&Range<usize>> = None;
    for name in words.chunk_by(|left, right| are_joined(text, left, right)) {
        let (first, last) = (&name[0], &name[name.len() - 1]);
        for word in name {
            emit(word.clone(), TokenKind::Word);
            if let Some(start) = version_start(&text[word.clone()]) {
                emit(word.start + start..word.end, TokenKind::Marked);
            }
        }
        for pair in name.windows(2) {
            emit(pair[0].start..pair[1].end, TokenKind::Compound);
        }
        if text[first.start..].starts_with(is_unspaced) {
            for loanword in loanwords(text, name) {
                emit(loanword, TokenKind::Compound);
            }
        } else {
            if name.len() > 2 {
                emit(first.start..last.end, TokenKind::Compound);
            }
            if let Some(key) = previous
                && is_one_of(&text[key.end..first.start], &TIES)
            {
                emit(key.start..first.end, TokenKind::Marked);
            } else if let Some(start) = sigil_start(text, previous, first) {
                emit(start..last.end, TokenKind::Marked);
            }
        }
        previous = Some(last);
    }
}

/// Where the `3.11` of `python3.11` starts. A lone `v` is dropped from the word itself.
fn version_start(word: &str) -> Option<usize> {
    let start = word.bytes().position(|byte| byte.is_ascii_digit())?;
    (start > 1 && word[start..].contains('.')).then_some(start)
}

/// The runs of katakana that are longer than a pair.
fn loanwords(text: &str, characters: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_kana = |character: &Range<usize>| text[character.start..].starts_with(is_katakana);
    let mut loanwords = Vec::new();
    for run in characters.chunk_by(|left, right| is_kana(left) && is_kana(right)) {
        if let [first, _, .., last] = run {
            loanwords.push(first.start..last.end);
        }
    }
    loanwords
}

/// Where the sigil before a word starts. The `.` of `run().await` is none, since it does not open anything.
fn sigil_start(text: &str, previous: Option<&Range<usize>>, word: &Range<usize>) -> Option<usize> {
    let gap = &text[previous.map_or(0, |previous| previous.end)..word.start];
    let opens = |c: char| c.is_whitespace() || "`'\"([|=,*“‘«「（".contains(c);
    let marks = gap.rsplit(opens).next()?;
    let follows_word =
        marks.len() == gap.len() && previous.is_some_and(|previous| !text[previous.start..].starts_with(is_unspaced));
    (!follows_word && is_one_of(marks, &SIGILS)).then_some(word.start - marks.len())
}

/// In either width.
fn is_one_of(written: &str, marks: &[&str]) -> bool {
    if written.is_ascii() { marks.contains(&written) } else { marks.contains(&fold(written).as_str()) }
}

/// The byte ranges of the words, split at punctuation and at camelCase humps.
pub fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|&(_, c)| c.is_alphanumeric() && !extends_letter(c))?;
        let mut previous = first;
        let mut end = start + first.len_utf8();
        while let Some((at, current)) =
            chars.next_if(|&(at, c)| continues_word(previous, c, &text[at + c.len_utf8()..]))
        {
            end = at + current.len_utf8();
            if !extends_letter(current) {
                previous = current;
            }
        }
        if end == start + first.len_utf8() && fold_char(first).is_ascii_alphabetic() {
            end += language_suffix(&text[end..]);
        }
        Some(start..end)
    })
}

/// The length of the `++` of `C++` or the `#` of `C#`, if `rest` starts with one.
fn language_suffix(rest: &str) -> usize {
    for suffix in ["++", "#", "＋＋", "＃"] {
        if let Some(after) = rest.strip_prefix(suffix)
            && !after.starts_with(|c: char| c.is_ascii_alphabetic())
        {
            return suffix.len();
        }
    }
    0
}

fn continues_word(previous: char, current: char, rest: &str) -> bool {
    if (current.is_ascii_lowercase() && previous.is_ascii()) || extends_letter(current) {
        true
    } else if is_unspaced(previous) || is_unspaced(current) {
        false
    } else if current.is_uppercase() {
        // `HTTPServer` splits before its last capital, but the plural `URLs` does not.
        let starts_word = rest.chars().take(2).filter(|c| c.is_lowercase()).count() == 2;
        !previous.is_lowercase() && !starts_word
    } else if current == '.' || current == '．' {
        previous.is_numeric() && rest.starts_with(char::is_numeric)
    } else {
        current.is_alphanumeric()
    }
}

/// Whether two neighbouring words belong to one name.
pub fn are_joined(text: &str, left: &Range<usize>, right: &Range<usize>) -> bool {
    let unspaced = |word: &Range<usize>| text[word.start..].starts_with(is_unspaced);
    let gap = &text[left.end..right.start];
    is_one_of(gap, &JOINERS) && unspaced(left) == unspaced(right) && (gap.is_empty() || !unspaced(left))
}

/// A word as the index spells it: folded, and a version without its `v`.
pub fn spell(word: &str) -> String {
    let mut spelling = String::with_capacity(word.len());
    push_word(&mut spelling, word);
    spelling
}

fn push_word(out: &mut String, word: &str) {
    let start = out.len();
    push_folded(out, word);
    if let Some(number) = out[start..].strip_prefix('v')
        && number.starts_with(|c: char| c.is_ascii_digit())
        && number.contains('.')
    {
        out.remove(start);
    }
}

/// A name without its punctuation and leading zeros: `TASK-014` and `task 14` are
/// both `task14`.
pub fn compound(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    push_compound(&mut joined, text);
    joined
}

fn push_compound(out: &mut String, text: &str) {
    let mut chars = folded_chars(text).map(|(_, c)| c).peekable();
    let mut in_number = false;
    while let Some(c) = chars.next() {
        let digit_follows = chars.peek().is_some_and(char::is_ascii_digit);
        if c == '0' && !in_number && digit_follows {
            continue;
        }
        if c.is_alphanumeric() || extends_letter(c) {
            out.push(c);
        } else if in_number && digit_follows {
            // Keeps task 1.2 apart from task 12.
            out.push('.');
        }
        in_number = c.is_ascii_digit();
    }
}
