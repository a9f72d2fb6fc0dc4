//! Single words, judged as English.

pub use crate::search::language::is_stop_word;
use crate::search::language::{Language, Listing};

/// Whether a folded word is one of conversation.
pub fn is_chatter(word: &str) -> bool {
    Listing::of(word).is_chatter(&[])
}

/// The stem of a folded word, or `None` if it cannot be an English word.
pub fn stem(word: &str) -> Option<String> {
    Language::ENGLISH.stem(word)
}
