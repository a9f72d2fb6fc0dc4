//! The places where two statements clash, if they are about one thing. Whether they are is for `evidence` to weigh.

use crate::search::disagreement::cues;
use crate::search::disagreement::denials::Denial;
use crate::search::disagreement::reading::{Number, Reading, Shape, Statement, Term, Terms, Word, terms_of};
use crate::search::disagreement::signs::Sign;

/// Most of a denial's force falls on its first words.
pub const HEAD_WORDS: usize = 3;

/// A statement, with the memory that makes it.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub statement: &'a Statement,
    pub memory: &'a Reading,
}

impl<'a> Claim<'a> {
    pub fn word(self, at: usize) -> &'a Word {
        &self.statement.words[at]
    }

    /// The telling word before this one in its clause, and the preposition or "use" between them.
    fn lead(self, at: usize) -> (Option<&'a Word>, Option<&'a str>) {
        let mut link = None;
        for word in self.statement.words[..at].iter().rev().take_while(|word| word.clause == self.word(at).clause) {
            if word.key.is_some() {
                return (Some(word), link);
            }
            link = link.or(word.as_link());
        }
        (None, link)
    }

    fn place(self, at: usize) -> (Option<Term>, Option<&'a str>) {
        let (word, link) = self.lead(at);
        (word.and_then(|word| word.key), link)
    }

    fn next_key(self, at: usize) -> Option<Term> {
        self.statement.words[at + 1..].iter().find_map(|word| word.key)
    }

    /// As in "defaults to X", "the default is X" and "X by default".
    fn is_default(self, at: usize) -> bool {
        if !self.statement.names_a_default {
            return false;
        }
        let text = |by: isize| {
            at.checked_add_signed(by).and_then(|at| self.statement.words.get(at)).map_or("", |word| word.text.as_str())
        };
        let is_named = |word: &str| matches!(word, "default" | "defaults");
        let follows = is_named(text(-1)) || (is_named(text(-2)) && matches!(text(-1), "to" | "is" | "of"));
        let (by_default, as_default) = (text(1) == "by" && is_named(text(2)), text(1) == "as" && is_named(text(2)));
        follows || by_default || as_default
    }

    /// What comes first and what comes later, each without what both name.
    fn order(self) -> Option<[Terms; 2]> {
        let words = &self.statement.words;
        let at = words
            .iter()
            .position(|word| !word.is_denied && (word.text == "after" || cues::PRECEDING.has(&word.text)))?;
        let (left, right) = (terms_of(&words[..at]), terms_of(&words[at + 1..]));
        let mut order = [&left - &right, &right - &left];
        if words[at].text == "after" {
            order.reverse();
        }
        Some(order)
    }

    fn gives(self, number: &Number) -> bool {
        let asserted = self.statement.words.iter().filter(|word| !word.is_denied);
        asserted.filter_map(|word| word.number.as_ref()).any(|given| match (given.measure, number.measure) {
            (Some(one), Some(other)) => one == other,
            _ => given.digits == number.digits,
        })
    }

    /// Whether a word of another statement stands in this one, denied or not.
    fn holds(self, word: &Word, is_denied: bool) -> bool {
        let mut loose_parts = Vec::new();
        for held in self.statement.words.iter().filter(|held| held.is_denied == is_denied && held.key.is_some()) {
            if word.shape == Some(Shape::Flag) && !word.is_compound && held.shape != word.shape {
                continue;
            }
            let may_be_part = word.shape != Some(Shape::Flag) && (word.shape.is_some() || !held.is_identifier());
            if held.key == word.key || (may_be_part && held.is_compound && has_run(&held.parts, &word.parts)) {
                return true;
            }
            if !held.is_compound {
                loose_parts.extend(held.key);
            }
        }
        word.is_compound && has_run(&loose_parts, &word.parts)
    }

    /// Whether a word of another statement is not to be found in this memory, not even as the end of a path.
    fn lacks(self, word: &Word) -> bool {
        let known = &self.memory.terms;
        if word.is_identifier() || (word.shape.is_some() && word.is_compound) {
            let mut words = self.memory.statements.iter().flat_map(|statement| &statement.words);
            return !words.any(|held| held.parts == word.parts || held.text.ends_with(&word.text));
        }
        !word.parts.iter().all(|part| known.contains(part))
    }

    /// The words in the clause of this one that the other memory has nothing of.
    fn own_words(self, at: usize, other: Self) -> impl Iterator<Item = usize> {
        (0..self.statement.words.len()).filter(move |&position| {
            let word = self.word(position);
            let is_known = |term: &Term| other.memory.terms.contains(term);
            position != at
                && word.clause == self.word(at).clause
                && word.is_topical
                && word.number.is_none()
                && !word.is_unit
                && !word.key.as_ref().is_some_and(is_known)
                && (word.shape.is_some() || !word.parts.iter().any(is_known))
        })
    }
}

fn has_run(terms: &[Term], run: &[Term]) -> bool {
    !run.is_empty() && terms.windows(run.len()).any(|window| window == run)
}

/// The words of a denial in `claim` that `other` asserts. Nothing where it denies the same itself.
pub fn contested(claim: Claim<'_>, denial: &Denial, other: Claim<'_>) -> Vec<usize> {
    let first = claim.word(denial.words[0]).key;
    let denies_it = |statement: &Statement| {
        let is_on_topic = statement.terms.intersection(&claim.statement.terms).count() > 1
            || std::ptr::eq(statement, other.statement);
        is_on_topic && statement.denials.iter().any(|theirs| statement.words[theirs.words[0]].key == first)
    };
    if other.memory.statements.iter().any(denies_it) {
        return Vec::new();
    }
    let is_contested = |&at: &usize| other.holds(claim.word(at), false) && !other.holds(claim.word(at), true);
    let mut words: Vec<usize> = denial.words.iter().copied().filter(is_contested).collect();
    // In "use the cache, not the disk cache" it is only the disk that is denied.
    let is_also_asserted =
        |at: usize| claim.statement.words.iter().any(|word| !word.is_denied && word.key == claim.word(at).key);
    if !denial.words.iter().all(|&at| is_also_asserted(at)) {
        words.retain(|&at| !is_also_asserted(at));
    }
    words
}

/// The words of each that name two things, if they put those in opposite orders.
pub fn swapped(claim: Claim<'_>, other: Claim<'_>) -> Option<[Vec<usize>; 2]> {
    let ([first, later], [their_first, their_later]) = (claim.order()?, other.order()?);
    let (demoted, promoted) = (&their_first & &later, &their_later & &first);
    let kept = first.intersection(&their_first).count() + later.intersection(&their_later).count();
    if demoted.is_empty() || promoted.is_empty() || kept > demoted.len() + promoted.len() {
        return None;
    }
    let moved = &demoted | &promoted;
    let naming = |claim: Claim<'_>| {
        (0..claim.statement.words.len())
            .filter(|&at| claim.word(at).terms().any(|term| moved.contains(&term)))
            .collect()
    };
    Some([naming(claim), naming(other)])
}

/// How two words clash, if they do.
pub fn clash(claim: Claim<'_>, at: usize, other: Claim<'_>, other_at: usize) -> Option<Sign> {
    let (word, theirs) = (claim.word(at), other.word(other_at));
    if word.is_denied || theirs.is_denied || (word.text == theirs.text && word.number.is_none()) {
        return None;
    }
    let are_near_one_word = || !claim.statement.around(at, 2).is_disjoint(&other.statement.around(other_at, 2));
    if let (Some(number), Some(their_number)) = (&word.number, &theirs.number) {
        if other.gives(number) || claim.gives(their_number) {
            return None;
        }
        return match (number.measure, their_number.measure) {
            (Some((dimension, _)), Some((their_dimension, _))) => {
                (dimension == their_dimension).then_some(Sign::Amounts)
            }
            (None, None) if number.noun.is_some() && number.noun == their_number.noun => Some(Sign::Amounts),
            (None, None) if word.text != "one" && theirs.text != "one" => {
                // Ports and versions are told by their form.
                let have_one_form = number.digits.len() > 3 && number.digits.len() == their_number.digits.len();
                Some(if have_one_form || are_near_one_word() { Sign::Numbers } else { Sign::FarNumbers })
            }
            _ if word.text != "one" && theirs.text != "one" => Some(Sign::FarNumbers),
            _ => None,
        };
    }
    if are_opposites(claim, word, other, theirs) {
        return Some(if word.text == "only" || theirs.text == "only" { Sign::Extent } else { Sign::Opposites });
    }
    let is_value = |word: &Word| word.is_topical && word.number.is_none() && word.shape != Some(Shape::Label);
    if !is_value(word) || !is_value(theirs) {
        return None;
    }
    if claim.is_default(at) && other.is_default(other_at) && other.lacks(word) && claim.lacks(theirs) {
        return Some(Sign::Defaults);
    }
    if word.shape.is_none() && theirs.shape.is_none() && claim.lead(at).1.is_none() {
        return None;
    }
    let place = claim.place(at);
    let is_one_place = place != (None, None) && place == other.place(other_at);
    let clash = match (word.shape, theirs.shape) {
        (Some(one), Some(their)) if one == their && are_variants(word, theirs) => Sign::Variants,
        _ if is_one_place => Sign::InOnePlace,
        (Some(one), Some(their)) if one == their => Sign::Names,
        // At the start of a sentence, a name looks like any other word.
        (Some(Shape::Name), None) if other_at == 0 => Sign::Names,
        (None, Some(Shape::Name)) if at == 0 => Sign::Names,
        _ => return None,
    };
    let is_one_of_many = claim.lead(at).0.is_some_and(|lead| cues::COLLECTING.has(&lead.text));
    let is_within = |whole: &Word, part: &Word| whole.shape == Some(Shape::Path) && whole.text.contains(&part.text);
    let is_one_file = is_within(word, theirs) || is_within(theirs, word);
    (!is_one_of_many && !is_one_file && other.lacks(word) && claim.lacks(theirs)).then_some(clash)
}

/// "Fuse-based" and "Fuse-backed" are mere wordings, and `default_assignee` is `defaultAssignee`.
fn are_variants(word: &Word, theirs: &Word) -> bool {
    let is_adjective =
        |word: &Word| word.shape == Some(Shape::Name) && word.text.contains('-') && word.text.ends_with("ed");
    word.parts != theirs.parts && !is_adjective(word) && word.parts.iter().any(|part| theirs.parts.contains(part))
}

/// A statement that has both, as "horizontal or vertical" does, takes no side.
fn are_opposites(claim: Claim<'_>, word: &Word, other: Claim<'_>, theirs: &Word) -> bool {
    let reverses = |one: &Word, plain: &Word| {
        let rest = one.text.strip_prefix("un").or(one.text.strip_prefix("non-"));
        plain.key.is_some() && rest == Some(plain.text.as_str())
    };
    let own_clause = || claim.statement.words.iter().filter(|neighbour| neighbour.clause == word.clause);
    if reverses(word, theirs) || reverses(theirs, word) {
        return !other.holds(word, false) && own_clause().all(|neighbour| neighbour.text != theirs.text);
    }
    // What is part of a function's name says nothing.
    let is_function = word.shape == Some(Shape::Code) && word.parts.len() > 2 && !word.text.contains('=');
    if is_function || !word.has_opposite || !theirs.has_opposite {
        return false;
    }
    word.stems.iter().any(|stem| {
        let opposites = cues::opposites_of(*stem);
        let is_opposite = |word: &Word| word.stems.iter().any(|stem| opposites.contains(stem));
        !opposites.is_empty()
            && is_opposite(theirs)
            && !own_clause().any(is_opposite)
            && other.statement.words.iter().all(|word| !word.stems.contains(stem))
    })
}

/// Whether they also differ in a second place, as "the billing worker retries 3 times" and "the email worker retries 5
/// times" do. Before a number a verb may differ, since one limit has many wordings.
pub fn differ_elsewhere(claim: Claim<'_>, at: usize, other: Claim<'_>, other_at: usize) -> bool {
    let is_before_number = |position: usize| claim.word(at).number.is_some() && position < at;
    for position in claim.own_words(at, other) {
        for theirs in other.own_words(other_at, claim) {
            let (place, their_place) = (claim.place(position), other.place(theirs));
            let go_on_alike = claim.next_key(position) == other.next_key(theirs);
            let differ = match place {
                (None, _) => {
                    position < at && go_on_alike && their_place.0.is_none_or(|key| !claim.memory.terms.contains(&key))
                }
                (Some(_), link) => {
                    let is_verb = link.is_none() && claim.word(position).shape.is_none() && !go_on_alike;
                    place == their_place && !(is_verb && is_before_number(position))
                }
            };
            if differ {
                return true;
            }
        }
    }
    false
}
