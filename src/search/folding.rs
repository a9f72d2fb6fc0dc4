//! Spells text without what a reader overlooks: case, accents, width and the way that it is encoded.

use std::ops::Range;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// `text` without case or accents, in Unicode's form NFKC.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded
}

pub fn push_folded(out: &mut String, text: &str) {
    if text.is_ascii() {
        push_ascii(out, text);
        return;
    }
    // One dash should not slow a whole page.
    for piece in text.split_inclusive(' ') {
        if piece.is_ascii() {
            push_ascii(out, piece);
        } else {
            out.extend(folded_chars(piece).map(|(_, c)| c));
        }
    }
}

fn push_ascii(out: &mut String, text: &str) {
    let start = out.len();
    out.push_str(text);
    out[start..].make_ascii_lowercase();
}

/// The first character that `c` folds to.
pub fn fold_char(c: char) -> char {
    if is_plain(c) {
        return c.to_ascii_lowercase();
    }
    fold_letter(c.encode_utf8(&mut [0; 4])).first().copied().unwrap_or(c)
}

/// The characters of the folded text, each with the place in `text` of the letter that it comes from.
pub fn folded_chars(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut chars = text.char_indices().peekable();
    let mut place = 0..0;
    let mut waiting = Vec::new().into_iter();
    std::iter::from_fn(move || {
        loop {
            if let Some(c) = waiting.next() {
                return Some((place.clone(), c));
            }
            let (start, first) = chars.next()?;
            place = start..start + first.len_utf8();
            while let Some((at, mark)) = chars.next_if(|&(_, c)| extends_letter(c)) {
                place.end = at + mark.len_utf8();
            }
            if place.len() == first.len_utf8() && is_plain(first) {
                return Some((place.clone(), first.to_ascii_lowercase()));
            }
            waiting = fold_letter(&text[place.clone()]).into_iter();
        }
    })
}

/// Whether a character is part of the letter before it: a mark, a half-width voicing sign, or the rest of a Korean syllable.
pub fn extends_letter(c: char) -> bool {
    !is_plain(c) && (is_combining_mark(c) || matches!(c, '\u{FF9E}' | '\u{FF9F}' | '\u{1160}'..='\u{11FF}'))
}

/// The commonest characters that need no table.
fn is_plain(c: char) -> bool {
    c.is_ascii() || matches!(c, 'а'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4E00}'..='\u{9FFF}' | '가'..='힣')
}

/// Folds one letter with its marks.
fn fold_letter(letter: &str) -> Vec<char> {
    let mut bare = String::new();
    for c in letter.nfkd().default_case_fold().nfkd() {
        // `й` is a letter of its own, which Russian endings depend on.
        let makes_short_i = c == '\u{0306}' && bare.ends_with('и');
        if let Some(plain) = without_stroke(c) {
            bare.push_str(plain);
        } else if !is_accent(c) || makes_short_i {
            bare.push(c);
        }
    }
    bare.nfc().collect()
}

/// The marks that people leave out: accents, Hebrew and Arabic vowels, and variation selectors. Those of Japanese, Thai
/// and the Indian scripts make another word.
fn is_accent(c: char) -> bool {
    is_combining_mark(c)
        && matches!(c, '\u{0300}'..='\u{06FF}' | '\u{1AB0}'..='\u{1DFF}' | '\u{FE00}'..='\u{FE2F}' | '\u{E0100}'..)
}

/// What people type for the Latin letters that Unicode does not take apart.
fn without_stroke(c: char) -> Option<&'static str> {
    match c {
        'æ' => Some("ae"),
        'đ' | 'ð' => Some("d"),
        'ħ' => Some("h"),
        'ı' => Some("i"),
        'ł' => Some("l"),
        'ø' => Some("o"),
        'œ' => Some("oe"),
        'ŧ' => Some("t"),
        'þ' => Some("th"),
        _ => None,
    }
}
