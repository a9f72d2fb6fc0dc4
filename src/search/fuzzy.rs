//! Subsequence matching for short strings: commands, titles, tags and abbreviations.

use std::{cmp::Reverse, ops::Range};

use fuzzy_matcher::{FuzzyMatcher, skim::SkimMatcherV2};

use super::{highlight::tidy, tokens::fold_char};

/// Two letters are the initials of too many titles.
const SHORTEST_TITLE_ABBREVIATION: usize = 3;

/// Scoring is slow, and nobody scrolls further than this.
pub const MOST_SCORED: usize = 150;

/// The positions of the candidates that match each word of `pattern`, in any order and
/// ignoring case. Best first; ties, and everything for an empty pattern, stay in order.
pub fn fuzzy_rank<'a>(pattern: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
    let mut likeliest = likeliest(pattern, candidates);
    let mut scored = likeliest.clone();
    scored.truncate(MOST_SCORED);
    scored.sort_unstable();
    let rest = likeliest.drain(scored.len()..).map(|(position, _)| position);
    Matcher::new(pattern).rank(scored.into_iter()).into_iter().chain(rest).collect()
}

/// Those that can match, as they are, the ones with the earliest match first. It is quick enough for every key.
pub fn likeliest<'a>(pattern: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    let words: Vec<String> = pattern.split_whitespace().map(|word| word.chars().map(fold_char).collect()).collect();
    let (mut matches, mut folded) = (Vec::new(), String::new());
    // Most words are scattered somewhere in a long label, which is noise beside a label that spells them out.
    let mut is_spelt_out = false;
    for (position, label) in candidates.into_iter().enumerate() {
        label.clone_into(&mut folded);
        if label.is_ascii() {
            folded.make_ascii_lowercase();
        } else {
            folded = label.chars().map(fold_char).collect();
        }
        let is_scattered = |word: &String| {
            word.chars().try_fold(folded.as_str(), |rest, letter| Some(rest.split_once(letter)?.1)).is_some()
        };
        if words.iter().all(|word| folded.contains(word.as_str())) {
            is_spelt_out = pattern.trim().len() > SHORTEST_TITLE_ABBREVIATION;
            matches.push((words.first().and_then(|word| folded.find(word.as_str())).unwrap_or(0), position, label));
        } else if !is_spelt_out && words.iter().all(is_scattered) {
            matches.push((usize::MAX, position, label));
        }
    }
    matches.retain(|(start, ..)| !is_spelt_out || *start < usize::MAX);
    matches.sort_by_key(|(start, ..)| *start);
    matches.into_iter().map(|(_, position, label)| (position, label)).collect()
}

/// The sorted, disjoint byte ranges of `text` that the words of `pattern` match. A word
/// that does not match marks nothing.
pub fn fuzzy_ranges(pattern: &str, text: &str) -> Vec<Range<usize>> {
    let matcher = Matcher::new(pattern);
    let comparable = fold_beyond_ascii(text);
    let chars: Vec<_> = text.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect();
    let ranges = matcher
        .words
        .iter()
        .filter_map(|word| matcher.skim.fuzzy_indices(&comparable, word))
        .flat_map(|(_, positions)| positions)
        .filter_map(|position| chars.get(position).cloned());
    tidy(text, ranges.collect())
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
    pub fn rank<'a>(&self, candidates: impl Iterator<Item = (usize, &'a str)>) -> Vec<usize> {
        let mut scored: Vec<_> = candidates.filter_map(|(number, text)| Some((number, self.score(text)?))).collect();
        scored.sort_by_key(|&(_, score)| Reverse(score));
        scored.into_iter().map(|(number, _)| number).collect()
    }
}

/// fuzzy-matcher ignores only ASCII case, and needs ASCII capitals to see camelCase.
fn fold_beyond_ascii(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii() { c } else { fold_char(c) }).collect()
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
    let (mut unbroken, mut with_gap) = (0_u64, 0_u64);
    for (word, is_stop_word) in words {
        let extend = |mut spelt: u64| {
            let mut extended = 0;
            while spelt != 0 {
                let from = spelt.trailing_zeros() as usize;
                let pairs = short[from..].iter().zip(word.as_bytes());
                let shared = pairs.take_while(|(a, b)| a == b).count();
                extended |= ((1 << shared) - 1) << (from + 1);
                spelt &= spelt - 1;
            }
            extended
        };
        (unbroken, with_gap) = if is_stop_word {
            (extend(unbroken) | unbroken, extend(with_gap) | with_gap)
        } else {
            (extend(unbroken | 1), extend(with_gap) | unbroken)
        };
        if (unbroken | with_gap) >> short.len() != 0 {
            return true;
        }
    }
    false
}
