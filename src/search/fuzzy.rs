//! Subsequence matching for short strings: commands, titles, tags and abbreviations.

use std::cmp::Reverse;
use std::ops::Range;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use memchr::memmem::Finder;

use crate::search::folding::{fold, folded_chars};
use crate::search::ranges::tidy;

/// Two letters are the initials of too many titles.
const SHORTEST_TITLE_ABBREVIATION: usize = 3;

/// Scoring is slow, and nobody scrolls further than this.
pub const MOST_SCORED: usize = 150;

/// The positions of the candidates that match each word of `pattern`, in any order and
/// ignoring case. Best first; ties, and everything for an empty pattern, stay in order.
pub fn fuzzy_rank<'a>(pattern: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
    let labels: Vec<&str> = candidates.into_iter().collect();
    let folded: Vec<Folded> = labels.iter().map(|label| Folded::of(label)).collect();
    let mut scored = likeliest(pattern, &folded);
    let rest = scored.split_off(MOST_SCORED.min(scored.len()));
    scored.sort_unstable();
    let mut ranked = Matcher::new(pattern).rank(scored.into_iter().map(|position| (position, labels[position])));
    ranked.extend(rest);
    ranked
}

/// A label without case or accents.
pub struct Folded(Box<str>);

impl Folded {
    pub fn of(label: &str) -> Self {
        Self(fold(label).into())
    }
}

/// The positions of those that can match, the ones with the earliest match first. It is quick enough for every key.
pub fn likeliest<'a>(pattern: &str, candidates: impl IntoIterator<Item = &'a Folded>) -> Vec<usize> {
    let words: Vec<String> = pattern.split_whitespace().map(fold).collect();
    let finders: Vec<Finder<'_>> = words.iter().map(Finder::new).collect();
    // Most words are scattered somewhere in a long label, which is noise beside a label that spells them out.
    let is_long_pattern = pattern.trim().len() > SHORTEST_TITLE_ABBREVIATION;
    let mut wants_scattered = true;
    let mut spelt_out = Vec::new();
    let mut scattered = Vec::new();
    for (position, Folded(label)) in candidates.into_iter().enumerate() {
        if let Some(start) = start_if_spelt_out(&finders, label) {
            spelt_out.push((start, position));
            wants_scattered = !is_long_pattern;
        } else if wants_scattered && words.iter().all(|word| is_subsequence(word, label)) {
            scattered.push(position);
        }
    }
    spelt_out.sort_by_key(|&(start, _)| start);
    let mut positions: Vec<usize> = spelt_out.into_iter().map(|(_, position)| position).collect();
    if wants_scattered {
        positions.extend(scattered);
    }
    positions
}

/// Where the first word starts in the label, if it holds every word in one piece.
fn start_if_spelt_out(words: &[Finder<'_>], label: &str) -> Option<usize> {
    let Some((first, others)) = words.split_first() else { return Some(0) };
    let start = first.find(label.as_bytes())?;
    others.iter().all(|word| word.find(label.as_bytes()).is_some()).then_some(start)
}

fn is_subsequence(word: &str, label: &str) -> bool {
    let mut rest = label.chars();
    word.chars().all(|wanted| rest.any(|letter| letter == wanted))
}

/// The sorted, disjoint byte ranges of `text` that the words of `pattern` match. A word
/// that does not match marks nothing.
pub fn fuzzy_ranges(pattern: &str, text: &str) -> Vec<Range<usize>> {
    let matcher = Matcher::new(pattern);
    let comparable = fold_beyond_ascii(text);
    let chars: Vec<_> = folded_chars(text).map(|(place, _)| place).collect();
    let mut ranges = Vec::new();
    for word in &matcher.words {
        let Some((_, positions)) = matcher.skim.fuzzy_indices(&comparable, word) else { continue };
        for position in positions {
            if let Some(range) = chars.get(position) {
                ranges.push(range.clone());
            }
        }
    }
    tidy(text, ranges)
}

/// A pattern, ready to be tried on many strings.
pub struct Matcher {
    skim: SkimMatcherV2,
    words: Vec<String>,
}

impl Matcher {
    pub fn new(pattern: &str) -> Self {
        Self {
            skim: SkimMatcherV2::default().ignore_case(),
            words: pattern.split_whitespace().map(fold_beyond_ascii).collect(),
        }
    }

    /// `None` unless every word matches.
    pub fn score(&self, text: &str) -> Option<i64> {
        let text = fold_beyond_ascii(text);
        self.words.iter().map(|word| self.skim.fuzzy_match(&text, word)).sum()
    }

    /// The numbers of the matching candidates, best first.
    pub fn rank<'a>(&self, candidates: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<usize> {
        let mut scored = Vec::new();
        for (number, text) in candidates {
            if let Some(score) = self.score(text) {
                scored.push((number, score));
            }
        }
        scored.sort_by_key(|&(_, score)| Reverse(score));
        scored.into_iter().map(|(number, _)| number).collect()
    }
}

/// fuzzy-matcher ignores only ASCII case, and needs ASCII capitals to see camelCase.
fn fold_beyond_ascii(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let comparable = |(place, folded): (Range<usize>, char)| match text.as_bytes()[place] {
        [ascii] => char::from(ascii),
        _ => folded,
    };
    folded_chars(text).map(comparable).collect()
}

/// Whether `short` can be spelt from the starts of consecutive words, as `rlle` and
/// `ratelim` can from "rate limit the login endpoint". Each word comes folded, with
/// whether it is a stop word. Those may be passed over, and so may one other word.
///
/// fuzzy-matcher cannot decide this: almost any word is a subsequence of some title.
pub fn abbreviates<'a>(short: &str, words: impl Iterator<Item = (&'a str, bool)>) -> bool {
    let short = short.as_bytes();
    if !(SHORTEST_TITLE_ABBREVIATION..u64::BITS as usize).contains(&short.len()) {
        return false;
    }
    // Bit `n` is set if the words so far can spell the first `n` bytes.
    let mut unbroken = 0;
    let mut with_gap = 0;
    for (word, is_stop_word) in words {
        if is_stop_word {
            with_gap |= spell_on(short, with_gap, word);
            unbroken |= spell_on(short, unbroken, word);
        } else {
            // Passing over this word is the one gap.
            with_gap = spell_on(short, with_gap, word) | unbroken;
            // The spelling may also begin here, with nothing spelt so far.
            unbroken = spell_on(short, unbroken | 1, word);
        }
        if (unbroken | with_gap) >> short.len() != 0 {
            return true;
        }
    }
    false
}

/// The lengths of `short` that are spelt once a start of `word` follows one of the lengths in `spelt`. Both are sets
/// of bits.
fn spell_on(short: &[u8], mut spelt: u64, word: &str) -> u64 {
    let mut extended = 0;
    while spelt != 0 {
        let from = spelt.trailing_zeros() as usize;
        let pairs = short[from..].iter().zip(word.as_bytes());
        let shared = pairs.take_while(|(wanted, letter)| wanted == letter).count();
        extended |= ((1 << shared) - 1) << (from + 1);
        // Clears the lowest bit.
        spelt &= spelt - 1;
    }
    extended
}
