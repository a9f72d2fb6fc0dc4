//! Judges whether one word is a plausible slip or shorthand for another.
//!
//! Short words have many neighbours that are different words (`bake`, `make`, `base`),
//! so the shorter the word, the fewer kinds of slip are believed.

use serde::{Deserialize, Serialize};
use strsim::osa_distance;

/// Below this length the only slip believed is a swap of two letters.
const SHORTEST_WITH_ANY_SLIP: usize = 4;
/// Below this length a wrong letter must be a neighbour on the keyboard.
const SHORTEST_WITH_ANY_WRONG_LETTER: usize = 5;
const SHORTEST_WITH_WRONG_INITIAL: usize = 6;
const SHORTEST_WITH_TWO_SLIPS: usize = 8;
const SHORTEST_CORRECTED: usize = 3;

/// An abbreviation keeps at least one letter in this many.
const MOST_LETTERS_PER_KEPT_LETTER: usize = 4;
/// An abbreviation has at most one vowel in this many letters, its initial aside.
const LETTERS_PER_VOWEL: usize = 5;

const KEYBOARD_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// A word's length and set of letters, which rule out most of a vocabulary without
/// reading its text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outline {
    length: usize,
    letters: u32,
}

impl Outline {
    pub fn of(word: &str) -> Self {
        let mut letters = 0;
        for letter in word.chars() {
            letters |= 1 << (u32::from(letter) % u32::BITS);
        }
        Self { length: word.chars().count(), letters }
    }

    /// How many of this word's letters `other` lacks.
    pub fn letters_missing_from(self, other: Self) -> usize {
        (self.letters & !other.letters).count_ones() as usize
    }

    /// False if the words are certainly more than `edits` apart.
    pub fn may_be_within(self, edits: usize, other: Self) -> bool {
        self.length.abs_diff(other.length) <= edits
            && self.letters_missing_from(other) <= edits
            && other.letters_missing_from(self) <= edits
    }
}

/// How many slips a typed word may hold. Anything with a digit holds none: port 8081
/// is not a misspelling of port 8080.
pub fn slips_allowed(typed: &str) -> usize {
    if !typed.chars().all(char::is_alphabetic) {
        return 0;
    }
    match typed.chars().count() {
        ..SHORTEST_CORRECTED => 0,
        SHORTEST_CORRECTED..SHORTEST_WITH_TWO_SLIPS => 1,
        SHORTEST_WITH_TWO_SLIPS.. => 2,
    }
}

/// Whether `typed` is `meant` with at most `slips` believable slips.
pub fn is_misspelling(typed: &str, meant: &str, slips: usize) -> bool {
    if osa_distance(typed, meant) > slips {
        return false;
    }
    let length = typed.chars().count();
    let same_initial = typed.chars().next() == meant.chars().next();
    if slips > 1 {
        return same_initial;
    }
    if length == meant.chars().count() {
        let mut differences = typed.chars().zip(meant.chars()).filter(|(hit, aimed)| hit != aimed);
        if let Some((hit, aimed)) = differences.next() {
            // Two wrong letters that count as one slip are a swap.
            if differences.next().is_some() {
                return true;
            }
            if length < SHORTEST_WITH_ANY_WRONG_LETTER && !are_neighbours(hit, aimed) {
                return false;
            }
        }
    }
    length >= SHORTEST_WITH_ANY_SLIP && (same_initial || length >= SHORTEST_WITH_WRONG_INITIAL)
}

fn are_neighbours(left: char, right: char) -> bool {
    for row in KEYBOARD_ROWS {
        if let Some(left_key) = row.find(left)
            && let Some(right_key) = row.find(right)
        {
            return left_key.abs_diff(right_key) == 1;
        }
    }
    false
}

/// Whether a word is written the way abbreviations are, with few vowels. Without this
/// test, `bake` would be short for `backend`.
pub fn looks_abbreviated(typed: &str) -> bool {
    let vowels = typed.chars().skip(1).filter(|&c| "aeiou".contains(c));
    typed.len() >= SHORTEST_CORRECTED
        && typed.bytes().all(|byte| byte.is_ascii_lowercase())
        && vowels.count() * LETTERS_PER_VOWEL <= typed.len()
}

/// Whether `word` has the initial and the length to be what `typed` abbreviates.
pub fn may_abbreviate(typed: &str, word: &str) -> bool {
    typed.chars().next() == word.chars().next() && word.len() <= typed.len() * MOST_LETTERS_PER_KEPT_LETTER
}
