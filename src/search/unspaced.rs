//! The scripts in which spaces do not separate every word: Chinese, Japanese, Korean and Thai.
//!
//! A dictionary to cut them into words would add megabytes to the binary. Instead the stop words and the changes of
//! script cut a sentence into pieces, and each pair of neighbouring characters in a piece is a term.

use std::ops::Range;

use crate::search::folding::fold;
use crate::search::language::Listing;
use crate::search::terms::Role;

/// In characters.
const LONGEST_LISTED_WORD: usize = 6;
/// The Chinese stop words of one character that are hardly ever part of a longer word, as the 用 of 用户 is.
const CHINESE_PARTICLES: &str = "的了吗嗎呢吧啊呀哦嗯是我你您他她它这這那哪们們很也都就把和在";
/// After a lone kanji these show a noun. Any other hiragana is the ending of a verb or an adjective.
const JAPANESE_PARTICLES: &str = "をはがのにでともへ";

pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && matches!(c,
            '\u{0E00}'..='\u{0E7F}'
            | '\u{1100}'..='\u{11FF}'
            | '\u{3005}'..='\u{30FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{FF66}'..='\u{FF9F}'
            | '\u{20000}'..='\u{323AF}')
}

pub fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー' | '\u{FF66}'..='\u{FF9F}')
}

/// Japanese writes its grammar in this script.
fn is_hiragana(c: char) -> bool {
    ('\u{3040}'..'\u{30A0}').contains(&c)
}

/// Whether a character is grammar, whatever stands beside it.
pub fn is_grammar(c: char) -> bool {
    is_hiragana(c) || (!c.is_ascii() && CHINESE_PARTICLES.contains(c))
}

/// The terms of an unbroken run of characters, each given by its place in `text`.
pub fn cut(text: &str, characters: &[Range<usize>]) -> Vec<(Range<usize>, Role)> {
    let script = |character: &Range<usize>| {
        let rest = &text[character.start..];
        (rest.starts_with(is_hiragana), rest.starts_with(is_katakana))
    };
    let is_japanese = characters.iter().any(|character| script(character) != (false, false));
    let mut terms = Vec::new();
    for run in characters.chunk_by(|left, right| script(left) == script(right)) {
        let whole = span(run);
        match script(&run[0]) {
            (true, _) => terms.push((whole, Role::Grammar)),
            (_, true) if run.len() == 1 => terms.push((whole, Role::Chatter)),
            (_, true) => terms.push((whole.clone(), listed_role(&text[whole]).unwrap_or(Role::Subject))),
            _ if is_japanese && run.len() == 1 => terms.push((whole.clone(), lone_kanji_role(text, whole))),
            _ => cut_at_listed_words(text, run, is_japanese, &mut terms),
        }
    }
    terms
}

fn span(characters: &[Range<usize>]) -> Range<usize> {
    characters[0].start..characters[characters.len() - 1].end
}

fn listed_role(word: &str) -> Option<Role> {
    Role::by_listing(Listing::of(&fold(word)), &[])
}

/// The verbs and adjectives of everyday speech are written with one kanji, and technical ones with two or in katakana.
fn lone_kanji_role(text: &str, kanji: Range<usize>) -> Role {
    let is_noun = text[kanji.end..].starts_with(|c| JAPANESE_PARTICLES.contains(c));
    match listed_role(&text[kanji]) {
        Some(role) => role,
        None if is_noun => Role::Subject,
        None => Role::Chatter,
    }
}

fn cut_at_listed_words(text: &str, run: &[Range<usize>], is_japanese: bool, terms: &mut Vec<(Range<usize>, Role)>) {
    let mut piece_start = 0;
    let mut at = 0;
    while at < run.len() {
        let Some((length, role)) = listed_word_at(text, &run[at..], is_japanese) else {
            at += 1;
            continue;
        };
        add_pairs(text, &run[piece_start..at], terms);
        terms.push((span(&run[at..at + length]), role));
        at += length;
        piece_start = at;
    }
    add_pairs(text, &run[piece_start..], terms);
}

/// The length and role of the longest listed word that the characters start with.
fn listed_word_at(text: &str, characters: &[Range<usize>], is_japanese: bool) -> Option<(usize, Role)> {
    for length in (2..=characters.len().min(LONGEST_LISTED_WORD)).rev() {
        if let Some(role) = listed_role(&text[span(&characters[..length])]) {
            return Some((length, role));
        }
    }
    let is_particle = !is_japanese && text[characters[0].start..].starts_with(is_grammar);
    is_particle.then_some((1, Role::Grammar))
}

fn add_pairs(text: &str, piece: &[Range<usize>], terms: &mut Vec<(Range<usize>, Role)>) {
    if let [lone] = piece {
        terms.push((lone.clone(), listed_role(&text[lone.clone()]).unwrap_or(Role::Chatter)));
    }
    for pair in piece.windows(2) {
        let is_two_words = !Listing::of(&text[span(pair)]).is_telling
            && pair.iter().all(|character| listed_role(&text[character.clone()]).is_some());
        terms.push((span(pair), if is_two_words { Role::Chatter } else { Role::Subject }));
    }
}
