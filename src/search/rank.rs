//! Scores documents with BM25 and decides which of them are worth showing.

use crate::search::expansion::{Reading, Relation, Trust};
use crate::search::fuzzy::{Matcher, abbreviates};
use crate::search::highlight::Highlighter;
use crate::search::hit::Hit;
use crate::search::index::{MOST_SATURATED, WordIndex};
use crate::search::query::{Word, parse};
use crate::search::semantic::meaning;
use crate::search::tokens::fold;

/// The part of a score that depends on the share of the query's words matched.
const COVERAGE_INFLUENCE: f32 = 0.3;
/// A partial match is dropped below this share of the best score.
const TAIL_CUTOFF: f32 = 0.35;
/// With this many stems indexed, a word that is absent marks a foreign subject. In a
/// small store, most everyday words are absent too.
const BROAD_VOCABULARY: usize = 1500;

/// The outcome of a search.
pub struct Ranking {
    /// Best first; ties stay in document order.
    pub hits: Vec<Hit>,
    pub highlighter: Highlighter,
}

/// What one word, or all the words together, found in one document.
#[derive(Clone, Copy, Default)]
struct Evidence {
    score: f32,
    words: usize,
    trust: Trust,
}

impl WordIndex {
    /// Ranks the documents for `words`. `admit` says which documents, by position,
    /// pass the query's filters; cut-offs apply among those only.
    pub fn search(&self, words: &str, admit: impl Fn(usize) -> bool) -> Ranking {
        let query = parse(self, words);
        let evidence = self.gather(&query);
        let mut hits = self.credible_hits(&query, &evidence, &admit);
        let mut highlighter = Highlighter::for_query(&self.vocabulary, &query);

        let only_guesses = hits.iter().all(|hit| evidence[hit.document].trust == Trust::Guess);
        if only_guesses {
            let abbreviated = self.abbreviated_headings(words, &admit);
            if !abbreviated.is_empty() {
                highlighter.mark_abbreviation(words);
                put_first(&mut hits, &abbreviated);
            }
        }

        let mut owners = self.ids.named_by(words);
        owners.retain(|&document| admit(document));
        for &document in &owners {
            highlighter.mark_term(self.ids.key(document));
        }
        put_first(&mut hits, &owners);
        Ranking { hits, highlighter }
    }

    /// Reorders the hits of [`Self::search`] and adds to them, but drops none. `similarities` has each document's
    /// similarity to the words, where it has a vector.
    pub fn search_with_meaning(
        &self,
        words: &str,
        similarities: &[Option<f32>],
        admit: impl Fn(usize) -> bool,
    ) -> Ranking {
        let mut ranking = self.search(words, &admit);
        if let Some(weight) = meaning::weight(self, words) {
            ranking.hits = meaning::blend(&ranking.hits, similarities, weight, admit);
        }
        ranking
    }

    /// The evidence for each document, in document order.
    fn gather(&self, query: &[Word]) -> Vec<Evidence> {
        let mut totals = vec![Evidence::default(); self.entries.len()];
        for word in query {
            for (total, found) in totals.iter_mut().zip(self.gather_word(word)) {
                total.score += found.score;
                if word.is_essential {
                    total.words += found.words;
                    total.trust = total.trust.max(found.trust);
                }
            }
        }
        totals
    }

    /// Gives each document the score of the word's best reading there.
    fn gather_word(&self, word: &Word) -> Vec<Evidence> {
        let mut evidence = vec![Evidence::default(); self.entries.len()];
        let mut reached = 0;
        for reading in &word.readings {
            let frequencies = self.frequencies(reading);
            reached += frequencies.iter().filter(|&&(document, _)| evidence[document].words == 0).count();
            // A loose reading is as common as all the closer ones together, or a rare
            // completion would outscore the very word that was typed.
            let rarity = self.rarity(reached);
            for (document, frequency) in frequencies {
                let mut score = reading.relation.weight() * rarity * self.saturate(document, frequency);
                if reading.relation == Relation::AsWritten {
                    // One `--force` counts for more than any number of "force".
                    score += rarity * MOST_SATURATED;
                }
                let found = &mut evidence[document];
                found.score = found.score.max(score);
                found.words = 1;
                found.trust = found.trust.max(reading.relation.trust());
            }
        }
        // An id earns its owner the score that no mention can reach.
        let ceiling = self.score_ceiling();
        for &document in &word.names {
            evidence[document] = Evidence { score: ceiling, words: 1, trust: Trust::Firm };
        }
        evidence
    }

    /// The documents that hold any of a reading's terms, and how often.
    fn frequencies(&self, reading: &Reading) -> Vec<(usize, f32)> {
        let mut sums = vec![0.0; self.entries.len()];
        for &term in &reading.terms {
            for posting in &self.vocabulary.term(term).postings {
                sums[posting.document as usize] += posting.frequency;
            }
        }
        let sums = sums.into_iter().enumerate();
        sums.filter(|&(_, sum)| sum > 0.0).collect()
    }

    /// Every full match, and the partial matches that rest on more than guesses and
    /// are not far behind the best.
    fn credible_hits(&self, query: &[Word], evidence: &[Evidence], admit: impl Fn(usize) -> bool) -> Vec<Hit> {
        let wanted = query.iter().filter(|word| word.is_essential).count();
        let is_foreign = self.is_foreign(query, wanted);
        let is_credible = |found: &Evidence| match found.trust {
            Trust::Firm if !is_foreign => true,
            Trust::Firm | Trust::Likely => found.words * 2 >= wanted,
            Trust::Guess => found.words == wanted,
        };
        let mut hits = Vec::new();
        for (document, found) in evidence.iter().enumerate() {
            if found.words == 0 || !is_credible(found) || !admit(document) {
                continue;
            }
            let missing = 1.0 - found.words as f32 / wanted as f32;
            let score = found.score * (1.0 - COVERAGE_INFLUENCE * missing);
            hits.push(Hit { document, score, has_every_word: found.words == wanted });
        }
        hits.sort_by(|left, right| right.score.total_cmp(&left.score));
        let floor = hits.first().map_or(0.0, |best| best.score * TAIL_CUTOFF);
        hits.retain(|hit| hit.has_every_word || hit.score >= floor);
        hits
    }

    /// Whether most of the query's words are missing from an index large enough to
    /// have them.
    fn is_foreign(&self, query: &[Word], wanted: usize) -> bool {
        let is_firm = |reading: &Reading| reading.relation.trust() == Trust::Firm;
        let is_familiar = |word: &Word| !word.names.is_empty() || word.readings.iter().any(is_firm);
        let familiar = query.iter().filter(|word| word.is_essential && is_familiar(word)).count();
        self.vocabulary.stem_count() >= BROAD_VOCABULARY && familiar * 2 < wanted
    }

    /// The documents whose title and tags each word of `pattern` abbreviates, best first.
    fn abbreviated_headings(&self, pattern: &str, admit: impl Fn(usize) -> bool) -> Vec<usize> {
        let pattern = fold(pattern);
        if pattern.trim().is_empty() {
            return Vec::new();
        }
        let mut candidates = Vec::new();
        for (document, entry) in self.entries.iter().enumerate() {
            let words = entry.heading_words.iter().map(|&id| {
                let term = self.vocabulary.term(id);
                (term.text.as_str(), term.is_stop_word)
            });
            if pattern.split_whitespace().all(|short| abbreviates(short, words.clone())) && admit(document) {
                candidates.push((document, entry.heading.as_str()));
            }
        }
        Matcher::new(&pattern).rank(candidates)
    }
}

/// Moves or adds `documents` to the front, with scores that keep the list in order.
fn put_first(hits: &mut Vec<Hit>, documents: &[usize]) {
    let mut sorted = documents.to_vec();
    sorted.sort_unstable();
    hits.retain(|hit| sorted.binary_search(&hit.document).is_err());
    let score = hits.first().map_or(0.0, |best| best.score) + 1.0;
    let promoted = documents.iter().map(|&document| Hit { document, score, has_every_word: true });
    hits.splice(..0, promoted);
}
