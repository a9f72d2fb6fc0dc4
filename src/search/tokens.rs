//! Cuts text into words, the same way for documents, queries and highlighting.

use std::ops::Range;

/// Marks that join words into one name, as in `refresh_token` and `next.js`.
const JOINERS: [&str; 4] = ["", "_", "-", "."];

/// Accented letters, and the plain letter that people type for them.
const ACCENTS: [(&str, char); 9] = [
    ("àáâãäåāăą", 'a'),
    ("çćč", 'c'),
    ("èéêëēėęě", 'e'),
    ("ìíîïīı", 'i'),
    ("ñńň", 'n'),
    ("òóôõöøōő", 'o'),
    ("śşš", 's'),
    ("ùúûüūůű", 'u'),
    ("ς", 'σ'),
];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    /// Made of several words, like `refreshtoken` from `refresh_token`.
    Compound,
}

/// One searchable piece of a text.
pub struct Token<'a> {
    /// The folded spelling.
    pub text: &'a str,
    pub range: Range<usize>,
    pub kind: TokenKind,
}

/// Visits every word, every joined pair of words, and every longer name as a whole.
///
/// In scripts without spaces each character is a word, so the pairs are bigrams.
pub fn for_each_token(text: &str, mut visit: impl FnMut(Token)) {
    let mut spelling = String::new();
    let mut emit = |range: Range<usize>, kind: TokenKind| {
        spelling.clear();
        match kind {
            TokenKind::Word => push_folded(&mut spelling, &text[range.clone()]),
            TokenKind::Compound => push_compound(&mut spelling, &text[range.clone()]),
        }
        visit(Token { text: &spelling, range, kind });
    };
    let words: Vec<_> = word_ranges(text).collect();
    for name in words.chunk_by(|left, right| are_joined(text, left, right)) {
        for word in name {
            emit(word.clone(), TokenKind::Word);
        }
        for pair in name.windows(2) {
            emit(pair[0].start..pair[1].end, TokenKind::Compound);
        }
        if let [first, _, .., last] = name
            && !text[first.start..].starts_with(is_unspaced)
        {
            emit(first.start..last.end, TokenKind::Compound);
        }
    }
}

/// The byte ranges of the words, split at punctuation and at camelCase humps.
pub fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, mut previous) = chars.find(|(_, c)| c.is_alphanumeric())?;
        let mut end = start + previous.len_utf8();
        while let Some((at, current)) =
            chars.next_if(|&(at, c)| continues_word(previous, c, &text[at + c.len_utf8()..]))
        {
            end = at + current.len_utf8();
            previous = current;
        }
        Some(start..end)
    })
}

fn continues_word(previous: char, current: char, rest: &str) -> bool {
    if current.is_ascii_lowercase() && previous.is_ascii() {
        true
    } else if is_unspaced(previous) || is_unspaced(current) {
        false
    } else if current.is_uppercase() {
        // `HTTPServer` splits before its last capital, but the plural `URLs` does not.
        let starts_word = rest.chars().take(2).filter(|c| c.is_lowercase()).count() == 2;
        !previous.is_lowercase() && !starts_word
    } else if current == '.' {
        previous.is_ascii_digit() && rest.starts_with(|c: char| c.is_ascii_digit())
    } else {
        current.is_alphanumeric() || is_combining_accent(current)
    }
}

/// Whether two neighbouring words belong to one name.
pub fn are_joined(text: &str, left: &Range<usize>, right: &Range<usize>) -> bool {
    let unspaced = |word: &Range<usize>| text[word.start..].starts_with(is_unspaced);
    JOINERS.contains(&&text[left.end..right.start]) && unspaced(left) == unspaced(right)
}

/// Whether a character is Chinese, Japanese, Korean or Thai, where spaces do not
/// separate every word.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && matches!(c,
            '\u{0E00}'..='\u{0E7F}'
            | '\u{3005}'..='\u{30FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{FF66}'..='\u{FF9F}'
            | '\u{20000}'..='\u{323AF}')
}

fn is_combining_accent(c: char) -> bool {
    ('\u{0300}'..='\u{036F}').contains(&c)
}

/// Lowercases one character to one character, so that positions carry over to the
/// original text. `str::to_lowercase` turns `İ` into two.
pub fn fold_char(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    let lower = c.to_lowercase().next().unwrap_or(c);
    for (accented, plain) in &ACCENTS {
        if accented.contains(lower) {
            return *plain;
        }
    }
    lower
}

/// The characters of `text` without case or accents, each with its place in `text`.
pub fn folded_chars(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let unaccented = text.char_indices().filter(|&(_, c)| !is_combining_accent(c));
    unaccented.map(|(at, c)| (at..at + c.len_utf8(), fold_char(c)))
}

/// `text` without case or accents.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded
}

fn push_folded(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(folded_chars(text).map(|(_, c)| c));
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
        if c.is_alphanumeric() {
            out.push(c);
        } else if in_number && digit_follows {
            // Keeps task 1.2 apart from task 12.
            out.push('.');
        }
        in_number = c.is_ascii_digit();
    }
}
