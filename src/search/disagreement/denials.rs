//! What a statement denies: the words after "not" or "instead of", and those that it says were removed or are refused.

use crate::search::disagreement::cues;
use crate::search::disagreement::reading::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Negated,
    /// It was so once: "instead of", "removed", "moved from".
    Replaced,
    /// As often part of a description: "without", "skips", "no date".
    Lacking,
}

/// Positions are among the statement's words.
pub struct Denial {
    pub cue: usize,
    pub manner: Manner,
    /// Never empty.
    pub words: Vec<usize>,
}

/// A denial within a condition, as in "if it is not set", states nothing. Its words are neither asserted nor denied.
pub fn mark_denials(words: &mut [Word]) -> Vec<Denial> {
    let mut denials = Vec::new();
    for cue in 0..words.len() {
        let Some((manner, denied)) = (Cue { words, at: cue }).denies() else { continue };
        for &position in &denied {
            words[position].is_denied = true;
        }
        if !denied.is_empty() && !words[cue].is_in_condition {
            denials.push(Denial { cue, manner, words: denied });
        }
    }
    denials
}

#[derive(Clone, Copy)]
struct Cue<'a> {
    words: &'a [Word],
    at: usize,
}

impl<'a> Cue<'a> {
    fn denies(self) -> Option<(Manner, Vec<usize>)> {
        let word = &self.words[self.at];
        if word.is_negation() {
            return self.negation();
        }
        if word.removes_or_refuses() {
            return self.removal();
        }
        let after_next = Self { at: self.at + 1, ..self };
        let has_moved = || self.clause_before().any(|at| cues::MOVES.has(&self.words[at].text));
        let denied = match (self.neighbour(-1), word.text.as_str(), self.neighbour(1)) {
            (_, "instead", "of") | (_, "rather", "than") => after_next.phrase(),
            (_, "from" | "off", _) if has_moved() => self.following(|word| word == "to"),
            ("", "was" | "formerly" | "previously", _) => self.following(|word| cues::AUXILIARIES.has(word)),
            (previous, "used", "to") if !cues::AUXILIARIES.has(previous) => self.following(|_| false),
            _ => return None,
        };
        Some((Manner::Replaced, denied))
    }

    fn negation(self) -> Option<(Manner, Vec<usize>)> {
        let (previous, word, next) = (self.neighbour(-1), self.words[self.at].text.as_str(), self.neighbour(1));
        // "To avoid" gives a reason.
        if matches!(next, "only" | "just") || (previous, word) == ("to", "avoid") {
            return None;
        }
        let is_predicate = next == "longer" || previous == "needs" || cues::AUXILIARIES.has(previous);
        if matches!(word, "without" | "regardless") || (word == "no" && !is_predicate) {
            return Some((Manner::Lacking, self.phrase().into_iter().take(2).collect()));
        }
        let following = self.following(|_| false);
        let verb = self.neighbour(if next == "longer" { 2 } else { 1 });
        let has_subject = !matches!(previous, "" | "we" | "do" | "you");
        if has_subject && (following.is_empty() || cues::BEING.has(verb)) {
            return Some((Manner::Negated, self.subject()));
        }
        Some((Manner::Negated, following))
    }

    fn removal(self) -> Option<(Manner, Vec<usize>)> {
        let word = self.words[self.at].text.as_str();
        if self.clause_before().take(2).any(|at| self.words[at].is_negation()) {
            return None;
        }
        let manner = if cues::REMOVALS.has(word) { Manner::Replaced } else { Manner::Lacking };
        if cues::AUXILIARIES.has(self.neighbour(-1)) {
            Some((manner, self.subject()))
        } else if self.neighbour(1).is_empty() || cues::TRAILING.has(word) {
            Some((manner, self.preceding(2)))
        } else if cues::QUALIFIERS.has(word) {
            None
        } else {
            Some((manner, self.following(|word| matches!(word, "with" | "by" | "in" | "for" | "from" | "as"))))
        }
    }

    /// Empty beyond the clause.
    fn neighbour(self, by: isize) -> &'a str {
        match self.at.checked_add_signed(by).and_then(|at| self.words.get(at)) {
            Some(word) if word.clause == self.words[self.at].clause => &word.text,
            _ => "",
        }
    }

    /// Nearest first.
    fn clause_before(self) -> impl Iterator<Item = usize> {
        (0..self.at).rev().take_while(move |&at| self.words[at].clause == self.words[self.at].clause)
    }

    fn preceding(self, most: usize) -> Vec<usize> {
        let clause = self.clause_before().take_while(|&at| self.words[at].text != "and");
        let mut found: Vec<usize> = clause.filter(|&at| self.words[at].key.is_some()).take(most).collect();
        found.reverse();
        found
    }

    /// Without what only describes it, as "in the parser" does.
    fn subject(self) -> Vec<usize> {
        let mut found = self.preceding(usize::MAX);
        let Some(&first) = found.first() else { return found };
        if let Some(end) = (first..self.at).find(|&at| cues::PREPOSITIONS.has(&self.words[at].text)) {
            // In "support for tabs was dropped" it is the tabs that count.
            let is_mere_support = self.words[end].text == "for" && found.get(1).is_some_and(|&second| second > end);
            found.retain(|&at| (at > end) == is_mere_support);
        }
        found
    }

    /// To the end of the clause. "And" ends it too, unless it joins names.
    fn following(self, is_end: impl Fn(&str) -> bool) -> Vec<usize> {
        let mut found: Vec<usize> = Vec::new();
        for (at, word) in self.words.iter().enumerate().skip(self.at + 1) {
            let turns = found.last().is_some_and(|&last| match word.text.as_str() {
                "and" => self.words[last].shape.is_none(),
                text => matches!(text, "instead" | "rather"),
            });
            if word.clause != self.words[self.at].clause || turns || is_end(&word.text) {
                break;
            }
            if word.key.is_some() && !word.removes_or_refuses() {
                found.push(at);
            }
        }
        found
    }

    /// Up to a preposition, unless that only completes a verb, as in "jumping to the top".
    fn phrase(self) -> Vec<usize> {
        let mut found = self.following(|_| false);
        let Some(&first) = found.first() else { return found };
        let from = if self.words[first].text.ends_with("ing") { first + 2 } else { first };
        if let Some(end) = (from..self.words.len()).find(|&at| cues::PREPOSITIONS.has(&self.words[at].text)) {
            found.retain(|&at| at < end);
        }
        found
    }
}
