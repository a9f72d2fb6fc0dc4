//! Which language a text is in, which of its words say nothing of its subject, and what their stems are.
//!
//! Languages in Latin letters share spellings: "die" is German grammar and an English verb. So their lists apply only to a
//! text that shows itself to be in that language. English, which is mixed into all others, and the languages that a
//! script gives away, apply to every text.

mod lists;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::search::folding::fold;
use crate::search::language::lists::{LANGUAGES, Lists, PROGRAMMERS_WORDS, Script, TELLING_WORDS};

/// The stemmer rescans its input, so a pasted blob of letters is kept away from it.
const LONGEST_STEMMED_WORD: usize = 40;
/// One foreign stop word may be a name.
const FEWEST_CLUES: usize = 2;
/// A text shows its language long before it has this many different stop words.
const MOST_CLUES: usize = 24;

/// A position in [`LANGUAGES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Language(u8);

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..LANGUAGES.len() as u8).map(Self)
    }

    /// The earlier one on a tie, so English if there are none.
    pub fn commonest(languages: impl Iterator<Item = Self>) -> Self {
        let mut counts = [0; LANGUAGES.len()];
        for language in languages {
            counts[usize::from(language.0)] += 1;
        }
        Self::all().rev().max_by_key(|language| counts[usize::from(language.0)]).unwrap_or(Self::ENGLISH)
    }

    fn lists(self) -> &'static Lists {
        &LANGUAGES[usize::from(self.0)]
    }

    fn bit(self) -> u32 {
        1 << self.0
    }

    /// The stem of a folded word, or `None` if this language has no stemmer or no such letters.
    pub fn stem(self, word: &str) -> Option<String> {
        let Lists { stemmer, script, .. } = self.lists();
        if !word.chars().all(|c| script.has(c)) || word.chars().count() > LONGEST_STEMMED_WORD {
            return None;
        }
        Some(Stemmer::create((*stemmer)?).stem(word).into_owned())
    }

    /// A folded word's stems: in each of these languages, and last in those that apply to every text.
    pub fn stems(word: &str, languages: &[Self]) -> Vec<(Self, String)> {
        let mut stems = Vec::new();
        for language in languages.iter().copied().chain(Self::all().filter(|language| language.always_applies())) {
            if let Some(stem) = language.stem(word) {
                stems.push((language, stem));
            }
        }
        stems
    }

    pub fn runs_words_together(self) -> bool {
        matches!(self.lists().stemmer, Some(Algorithm::German | Algorithm::Dutch | Algorithm::Swedish))
    }

    fn always_applies(self) -> bool {
        self == Self::ENGLISH || self.lists().script != Script::Latin
    }
}

/// The languages whose lists have a word, as sets of bits.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Listing {
    grammar: u32,
    chatter: u32,
    /// It is as likely a command or a name, so it shows no language.
    is_ambiguous: bool,
    /// It names a subject, whatever the lists say of it or of its characters.
    pub is_telling: bool,
}

static LISTINGS: LazyLock<HashMap<String, Listing>> = LazyLock::new(|| {
    let mut listings: HashMap<String, Listing> = HashMap::new();
    for language in Language::all() {
        let lists = language.lists();
        for word in lists.stop_words.lines().chain(lists.more_stop_words.split_whitespace()) {
            listings.entry(fold(word)).or_default().grammar |= language.bit();
        }
        for word in lists.chatter.split_whitespace() {
            let listing = listings.entry(fold(word)).or_default();
            listing.chatter |= language.bit();
            listing.grammar &= !language.bit();
        }
    }
    for word in PROGRAMMERS_WORDS.split_whitespace() {
        listings.entry(word.to_owned()).or_default().is_ambiguous = true;
    }
    for word in TELLING_WORDS.split_whitespace() {
        listings.insert(word.to_owned(), Listing { is_telling: true, ..Listing::default() });
    }
    listings
});

/// The bits of these languages, and of those that apply to every text.
fn bits(languages: &[Language]) -> u32 {
    static ALWAYS: LazyLock<u32> =
        LazyLock::new(|| Language::all().filter(|language| language.always_applies()).map(Language::bit).sum());
    languages.iter().fold(*ALWAYS, |bits, language| bits | language.bit())
}

impl Listing {
    pub fn of(folded: &str) -> Self {
        LISTINGS.get(folded).copied().unwrap_or_default()
    }

    /// Whether it is a stop word in a text in these languages.
    pub fn is_grammar(self, languages: &[Language]) -> bool {
        self.grammar != 0 && self.grammar & bits(languages) != 0
    }

    /// Whether it is a word of conversation in a text in these languages.
    pub fn is_chatter(self, languages: &[Language]) -> bool {
        self.chatter != 0 && self.chatter & bits(languages) != 0
    }

    fn is_in(self, language: Language) -> bool {
        (self.grammar | self.chatter) & language.bit() != 0
    }
}

/// Whether a folded word is a stop word in any text.
pub fn is_stop_word(word: &str) -> bool {
    Listing::of(word).is_grammar(&[])
}

/// Whether a stem is that of a word of conversation. English has few forms, so its list spells them out, and "changes" can
/// be chatter where "changed" is not.
pub fn is_chatter_stem(language: Language, stem: &str) -> bool {
    static STEMS: LazyLock<Vec<HashSet<String>>> = LazyLock::new(|| {
        let stems = |language: Language| {
            language.lists().chatter.split_whitespace().filter_map(|word| language.stem(&fold(word))).collect()
        };
        Language::all().map(stems).collect()
    });
    language != Language::ENGLISH && STEMS[usize::from(language.0)].contains(stem)
}

/// What the words of a text show of its language.
#[derive(Default)]
pub struct Clues<'a> {
    /// Distinct.
    listed: Vec<(&'a str, Listing)>,
    has_other_words: bool,
}

impl<'a> Clues<'a> {
    pub fn add(&mut self, folded: &'a str, listing: Listing) {
        if listing.grammar | listing.chatter == 0 {
            self.has_other_words = true;
        } else if self.listed.len() < MOST_CLUES && self.listed.iter().all(|(word, _)| *word != folded) {
            self.listed.push((folded, listing));
        }
    }

    /// Among the languages in Latin letters.
    pub fn language(&self) -> Option<Language> {
        self.language_among(&[])
    }

    /// One clue is enough for a language that is `expected`, and where the text is nothing but listed words.
    pub fn language_among(&self, expected: &[Language]) -> Option<Language> {
        let mut best = None;
        let mut best_score = (0, 0);
        for language in Language::all().filter(|language| !language.always_applies()) {
            let (mut for_it, mut for_english, mut listed) = (0, 0, 0);
            for (word, listing) in &self.listed {
                if !listing.is_in(language) {
                    for_english += usize::from(listing.grammar & Language::ENGLISH.bit() != 0);
                    continue;
                }
                listed += 1;
                if !listing.is_in(Language::ENGLISH) && !listing.is_ambiguous && word.len() > 1 {
                    for_it += 1;
                }
            }
            let needed = if expected.contains(&language) || !self.has_other_words { 1 } else { FEWEST_CLUES };
            if for_it >= needed && for_it > for_english && (for_it, listed) > best_score {
                best = Some(language);
                best_score = (for_it, listed);
            }
        }
        let is_english = |(_, listing): &&(&str, Listing)| listing.grammar & Language::ENGLISH.bit() != 0;
        if best.is_none() && self.listed.iter().filter(is_english).count() >= FEWEST_CLUES {
            return Some(Language::ENGLISH);
        }
        best
    }
}
