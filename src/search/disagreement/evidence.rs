//! How sure it is that a clash between two statements is a disagreement.
//!
//! Points are log-odds, fitted to model-written contradictions and near misses and then rounded. `benches/disputes.rs`
//! measures a change to them.

use std::collections::HashMap;

use crate::model::memory::dispute::{Disagreement, How, Side};
use crate::model::memory::link::{is_id, linked_path};
use crate::model::memory::{Memory, gist};
use crate::search::disagreement::conflicts::{
    Claim, Clash, HEAD_WORDS, clash, contested, differ_elsewhere, is_reversed, swapped,
};
use crate::search::disagreement::cues;
use crate::search::disagreement::denials::{Denial, Manner};
use crate::search::disagreement::reading::{Reading, Statement, Term, Terms, Word, terms_of};

/// A term that two memories hold weighs 1. This is for one whose rarity is not known, or that nothing else holds.
pub const USUAL_WEIGHT: f32 = 0.6;
/// The weight of a memory that states one fact, and of one that states too many to be about any of them.
const ONE_FACT: f32 = 7.0;
const MANY_FACTS: f32 = 30.0;
/// Statements that share this much of their words are too alike for a second difference to be mere wording.
const ALIKE: f32 = 0.3;
/// How many telling words on each side of a clash are its surroundings.
const REACH: usize = 4;
const LEAST_POINTS: f32 = 9.7;

/// Whether they have one title, or link to one file or page.
pub fn have_one_subject(memory: &Memory, other: &Memory) -> bool {
    let places = |memory: &'_ Memory| -> Vec<String> {
        let place = |link: &String| if link.contains("://") { link.clone() } else { linked_path(link).0.to_owned() };
        memory.links.iter().filter(|link| !is_id(link)).map(place).collect()
    };
    let title = memory.title.as_deref().map(gist);
    let theirs = places(other);
    (title.is_some() && title == other.title.as_deref().map(gist))
        || places(memory).iter().any(|place| theirs.contains(place))
}

/// The shorter memory of a pair.
pub struct Probe<'a> {
    memory: &'a Memory,
    reading: Reading,
    weights: HashMap<Term, f32>,
    size: f32,
}

/// One way in which two statements may disagree. Positions are among the words of the probe's statement, then the other's.
struct Conflict {
    how: How,
    points: f32,
    /// Where its surroundings are compared.
    centres: Option<[usize; 2]>,
    words: [Vec<usize>; 2],
}

fn when(holds: bool, points: f32) -> f32 {
    if holds { points } else { 0.0 }
}

impl<'a> Probe<'a> {
    /// `weigh` is given each term as the index spells it.
    pub fn new(memory: &'a Memory, reading: Reading, mut weigh: impl FnMut(&str) -> f32) -> Self {
        let weights: HashMap<Term, f32> =
            reading.terms.iter().map(|term| (*term, weigh(&reading.spellings[term]))).collect();
        let size = reading.terms.iter().map(|term| weights[term]).sum();
        Self { memory, reading, weights, size }
    }

    /// What a memory has to share with this one to count as near, however little any other does.
    pub fn enough_shared(&self) -> f32 {
        (0.4 * self.size).clamp(0.1, 2.5)
    }

    /// With no others to compare, only one that holds much of this one is near.
    pub fn nearness_by_itself(&self, other: &Reading) -> f32 {
        (self.shared(&self.reading.terms, &other.terms) / (0.5 * self.size).max(0.1)).min(1.0)
    }

    fn weight<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> f32 {
        terms.into_iter().map(|term| self.weights.get(term).copied().unwrap_or(USUAL_WEIGHT)).sum()
    }

    fn shared(&self, one: &Terms, other: &Terms) -> f32 {
        self.weight(one.intersection(other))
    }

    /// Of the terms, the share that the others hold.
    fn share(&self, terms: &Terms, others: &Terms) -> f32 {
        self.shared(terms, others) / self.weight(terms).max(f32::EPSILON)
    }

    /// The surest disagreement, with its points. `nearness` is 1 for the memory that shares most with this one.
    pub fn against(&self, memory: &Memory, other: &Reading, nearness: f32) -> Option<(f32, Disagreement)> {
        let reading = &self.reading;
        let has_one_subject = have_one_subject(self.memory, memory);
        let least_share = if self.size > MANY_FACTS { 0.6 } else { 0.15 };
        if !has_one_subject && self.share(&reading.terms, &other.terms) < least_share {
            return None;
        }
        let opening = terms_of(reading.statements.first()?.words.iter().filter(|word| word.is_topical()).take(3));
        let is_report =
            |statement: &&Statement| statement.opens_with(&cues::REPORTS) || statement.opens_with(&cues::CHECKS);
        let reports = reading.statements.iter().filter(is_report).count();
        let pair_points = 6.3 * if has_one_subject { 1.0 } else { nearness }
            + when(has_one_subject, 2.5)
            + 2.5 * self.share(&opening, &other.terms)
            - 1.4 * (self.size.clamp(ONE_FACT, MANY_FACTS) / ONE_FACT).ln()
            - 1.5 * reports.min(2) as f32;

        let mut best: Option<(f32, Disagreement)> = None;
        let their_claims = claims(other, reading);
        for claim in claims(reading, other) {
            for &theirs in &their_claims {
                if !has_one_subject && !share_a_topic(claim.statement, theirs.statement) {
                    continue;
                }
                for conflict in self.conflicts(claim, theirs) {
                    let Some(points) = self.points(claim, theirs, &conflict) else { continue };
                    let points = points + pair_points;
                    if points >= LEAST_POINTS && best.as_ref().is_none_or(|(most, _)| points > *most) {
                        let [words, their_words] = &conflict.words;
                        let sides = [side(self.memory, claim, words), side(memory, theirs, their_words)];
                        best = Some((points, Disagreement { how: conflict.how, sides }));
                    }
                }
            }
        }
        best
    }

    /// Nothing for statements that are about two things.
    fn points(&self, claim: Claim<'_>, theirs: Claim<'_>, conflict: &Conflict) -> Option<f32> {
        let (terms, their_terms) = (&claim.statement.terms, &theirs.statement.terms);
        let mut points =
            conflict.points + 0.9 * self.shared(terms, their_terms).ln_1p() + 1.5 * self.share(terms, their_terms)
                - when(claim.statement.has(&cues::ADDITIONS), 1.5);
        if let Some([at, their_at]) = conflict.centres {
            if differ_elsewhere(claim, at, theirs, their_at) {
                if self.share(terms, their_terms).min(self.share(their_terms, terms)) >= ALIKE {
                    return None;
                }
                points -= 0.8;
            }
            let surroundings = claim.statement.around(at, REACH);
            points += 1.5 * self.shared(&surroundings, &theirs.statement.around(their_at, REACH)).ln_1p();
            points -= when(claim.word(at).is_in_condition != theirs.word(their_at).is_in_condition, 0.8);
        }
        Some(points)
    }

    fn conflicts(&self, claim: Claim<'_>, theirs: Claim<'_>) -> Vec<Conflict> {
        let mut found = Vec::new();
        for denial in &claim.statement.denials {
            found.extend(self.denied(claim, denial, theirs));
        }
        for denial in &theirs.statement.denials {
            if let Some(mut conflict) = self.denied(theirs, denial, claim) {
                conflict.centres = conflict.centres.map(|[their_at, at]| [at, their_at]);
                conflict.words.reverse();
                found.push(conflict);
            }
        }
        for at in 0..claim.statement.words.len() {
            for their_at in 0..theirs.statement.words.len() {
                let Some(clash) = clash(claim, at, theirs, their_at) else { continue };
                let (how, points) = match clash {
                    Clash::Amounts => (How::Value, 1.9),
                    Clash::WordsInOnePlace => (How::Value, 1.6),
                    Clash::Opposites => (How::Opposite, 1.2),
                    Clash::Defaults => (How::Value, 0.5),
                    Clash::Extent => (How::Opposite, 0.3),
                    Clash::Numbers | Clash::Variants | Clash::NamesInOnePlace => (How::Value, 0.0),
                    Clash::Names => (How::Value, -1.7),
                };
                let is_said_elsewhere = claim.word(at).key.is_some_and(|key| theirs.memory.asserts(key));
                let points = points - when(is_said_elsewhere, 1.4);
                found.push(Conflict { how, points, centres: Some([at, their_at]), words: [vec![at], vec![their_at]] });
            }
        }
        if let Some(words) = swapped(claim, theirs) {
            found.push(Conflict { how: How::Order, points: 2.0, centres: None, words });
        }
        found.extend(changed(claim, theirs));
        found
    }

    fn denied(&self, claim: Claim<'_>, denial: &Denial, other: Claim<'_>) -> Option<Conflict> {
        let contested = contested(claim, denial, other);
        let &first = contested.first()?;
        let weight = |words: &[usize]| -> f32 {
            let rarest = |&at: &usize| claim.word(at).terms().map(|term| self.weight([&term])).fold(0.01, f32::max);
            words.iter().map(rarest).sum()
        };
        let head = &denial.words[..denial.words.len().min(HEAD_WORDS)];
        let in_head = &contested[..contested.partition_point(|at| head.contains(at))];
        let mut share = (weight(in_head) / weight(head)).max(weight(&contested) / weight(&denial.words));
        if in_head.iter().any(|&at| claim.word(at).is_identifier()) {
            share = share.max(0.7);
        }
        if share < if denial.manner == Manner::Negated { 0.3 } else { 0.45 } {
            return None;
        }

        let terms = terms_of(contested.iter().map(|&at| claim.word(at)));
        let asserts_it = |word: &Word| !word.is_denied && word.terms().any(|term| terms.contains(&term));
        let asserting: Vec<usize> = (0..other.statement.words.len()).filter(|&at| asserts_it(other.word(at))).collect();
        let surroundings = claim.statement.around(first, REACH);
        let fit = |at: usize| self.shared(&surroundings, &other.statement.around(at, REACH));
        let centre = asserting.iter().copied().max_by(|&left, &right| fit(left).total_cmp(&fit(right)))?;
        let clause = other.word(centre).clause;

        let all = terms_of(denial.words.iter().map(|&at| claim.word(at)));
        let agreement =
            other.memory.statements.iter().map(|statement| self.share(&all, &statement.denied)).fold(0.0, f32::max);
        let is_beside_a_denial = other.statement.denials.iter().any(|theirs| other.word(theirs.cue).clause == clause);
        let manner_points = match denial.manner {
            Manner::Replaced => 0.2,
            Manner::Negated => -1.4,
            Manner::Lacking => -1.6,
        };
        let points =
            manner_points + 0.9 * share + 0.8 * self.weight(&terms).min(2.0) + when(is_reversed(claim, other), 0.8)
                - 0.7 * agreement
                - when(is_beside_a_denial, 0.7);
        let asserting = asserting.into_iter().filter(|&at| other.word(at).clause == clause).collect();
        let words = [[vec![denial.cue], contested].concat(), asserting];
        Some(Conflict { how: How::Negation, points, centres: Some([first, centre]), words })
    }
}

/// The statements that the other memory does not make itself.
fn claims<'a>(memory: &'a Reading, other: &Reading) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for statement in &memory.statements {
        if !statement.opens_with(&cues::CHECKS) && !other.statements.iter().any(|theirs| theirs.is_worded_as(statement))
        {
            claims.push(Claim { statement, memory });
        }
    }
    claims
}

/// More than a number or its unit.
fn share_a_topic(statement: &Statement, other: &Statement) -> bool {
    let mut topical = statement.words.iter().filter(|word| word.number.is_none() && cues::unit(&word.text).is_none());
    topical.any(|word| word.terms().any(|term| other.terms.contains(&term)))
}

/// A statement with "now" or "renamed" that names something which the other memory lacks.
fn changed(claim: Claim<'_>, theirs: Claim<'_>) -> Option<Conflict> {
    let words = &claim.statement.words;
    let cue = words.iter().position(|word| word.shape.is_none() && cues::CHANGES.has(&word.text))?;
    let is_new = |word: &Word| word.is_topical() && word.terms().any(|term| !theirs.memory.terms.contains(&term));
    let mut new: Vec<usize> =
        (0..words.len()).filter(|&at| words[at].clause == words[cue].clause && is_new(&words[at])).collect();
    if new.is_empty() || claim.statement.has(&cues::ADDITIONS) {
        return None;
    }
    new.push(cue);
    Some(Conflict { how: How::Change, points: -0.4, centres: None, words: [new, Vec::new()] })
}

fn side(memory: &Memory, claim: Claim<'_>, words: &[usize]) -> Side {
    let sentence = &claim.statement.range;
    let within = |&at: &usize| claim.word(at).range.start - sentence.start..claim.word(at).range.end - sentence.start;
    let mut words: Vec<_> = words.iter().map(within).collect();
    words.sort_by_key(|range| range.start);
    // Pairs of characters overlap.
    words.dedup_by(|next, word| {
        let overlaps = next.start <= word.end;
        if overlaps {
            word.end = word.end.max(next.end);
        }
        overlaps
    });
    Side { statement: memory.summary[sentence.clone()].to_owned(), words }
}
