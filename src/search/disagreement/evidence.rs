//! Measuring the signs that a clash between two statements is a disagreement.

use std::collections::HashMap;

use crate::model::memory::dispute::{Disagreement, How, Side};
use crate::model::memory::link::{is_id, linked_path};
use crate::model::memory::{Memory, gist};
use crate::search::disagreement::conflicts::{Claim, HEAD_WORDS, clash, contested, differ_elsewhere, swapped};
use crate::search::disagreement::cues;
use crate::search::disagreement::denials::{Denial, Manner};
use crate::search::disagreement::reading::{Reading, Statement, Term, Terms, Word, terms_of};
use crate::search::disagreement::signs::{LEAST_POINTS, Sign, Signs};

/// A term that two memories hold weighs 1. This is for one whose rarity is not known, or that nothing else holds.
pub const USUAL_WEIGHT: f32 = 0.6;
/// The weight of a memory that states one fact, and of one that states too many to be about any of them.
const ONE_FACT: f32 = 10.0;
const MANY_FACTS: f32 = 30.0;
/// Statements that share this much of their words are too alike for a second difference to be mere wording.
const ALIKE: f32 = 0.45;
const ALIKE_BESIDE_NUMBERS: f32 = 0.3;
/// How many telling words on each side of a clash are its surroundings.
const REACH: usize = 4;
/// A statement is compared only with those that share this much of what the closest one does.
const CLOSE: f32 = 0.25;
const FEW_WORDS: usize = 4;
/// No other signs make up for a size that costs more.
const HOPELESS_POINTS: f32 = -3.5;

pub fn have_one_subject(memory: &Memory, other: &Memory) -> bool {
    have_one_title(memory, other) || have_one_link(memory, other)
}

pub fn have_one_title(memory: &Memory, other: &Memory) -> bool {
    memory.title.is_some() && memory.title.as_deref().map(gist) == other.title.as_deref().map(gist)
}

/// As "Backend: Deploy" and "Mobile app: Deploy" are, or two sections of one file.
fn are_filed_apart(memory: &Memory, other: &Memory) -> bool {
    [memory, other].iter().all(|memory| memory.title.as_deref().is_some_and(|title| title.contains(": ")))
}

/// To a file or a page.
fn have_one_link(memory: &Memory, other: &Memory) -> bool {
    fn places(memory: &Memory) -> impl Iterator<Item = &str> {
        let links = memory.links.iter().filter(|link| !is_id(link));
        links.map(|link| if link.contains("://") { link } else { linked_path(link).0 })
    }
    places(memory).any(|place| places(other).any(|theirs| theirs == place))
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
    signs: Signs,
    /// Where its surroundings are compared.
    centres: Option<[usize; 2]>,
    words: [Vec<usize>; 2],
}

impl<'a> Probe<'a> {
    /// `weigh` is given each term as the index spells it.
    pub fn new(memory: &'a Memory, reading: Reading, mut weigh: impl FnMut(&str) -> f32) -> Self {
        let weights: HashMap<Term, f32> =
            reading.terms.iter().map(|term| (*term, weigh(&reading.spellings[term]))).collect();
        let size = reading.terms.iter().map(|term| weights[term]).sum();
        Self { memory, reading, weights, size }
    }

    /// Of its terms, as the index has them.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.reading.terms.iter().map(|term| self.reading.spellings[term].as_str())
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
        if !has_one_subject
            && (self.share(&reading.terms, &other.terms) < least_share || are_filed_apart(self.memory, memory))
        {
            return None;
        }
        let own_claims = claims(reading, other);
        let mut of_pair = self.signs_of_pair(&own_claims, other, if has_one_subject { 1.0 } else { nearness })?;
        of_pair.set(Sign::OneSubject, has_one_subject);

        let mut best: Option<(f32, Disagreement)> = None;
        let their_claims = claims(other, reading);
        for (position, claim) in own_claims.into_iter().enumerate() {
            of_pair.set(Sign::Opens, position == 0);
            let shared = |theirs: &Claim<'_>| self.shared(&claim.statement.terms, &theirs.statement.terms);
            let most_shared = their_claims.iter().map(shared).fold(0.0, f32::max);
            for &theirs in &their_claims {
                let is_close = shared(&theirs) >= CLOSE * most_shared;
                if !is_close || !(has_one_subject || share_a_topic(claim.statement, theirs.statement)) {
                    continue;
                }
                let signs = self.with_statements(of_pair, claim, theirs);
                for conflict in self.conflicts(signs, claim, theirs) {
                    let Some(signs) = self.with_surroundings(&conflict, claim, theirs) else { continue };
                    let points = signs.points();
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

    /// Whether it says too much to disagree with any memory that does not repeat most of it.
    pub fn is_about_many_things(&self) -> bool {
        let statements: Vec<&Statement> = self.reading.statements.iter().collect();
        self.signs_of_size(&statements).points() < HOPELESS_POINTS
    }

    fn signs_of_size(&self, statements: &[&Statement]) -> Signs {
        let size = self.weight(&terms_of(statements.iter().flat_map(|statement| &statement.words)));
        let reports = statements.iter().filter(|statement| statement.opens_with(&cues::REPORTS));
        let mut signs = Signs::NONE;
        signs.set(Sign::ManyFacts, (size.clamp(ONE_FACT, MANY_FACTS) / ONE_FACT).ln());
        signs.set(Sign::Reports, reports.take(2).count() as f32);
        signs
    }

    fn signs_of_pair(&self, claims: &[Claim<'_>], other: &Reading, nearness: f32) -> Option<Signs> {
        let statements: Vec<&Statement> = claims.iter().map(|claim| claim.statement).collect();
        let opening = terms_of(statements.first()?.words.iter().filter(|word| word.is_topical).take(3));
        let mut signs = self.signs_of_size(&statements);
        if signs.points() < HOPELESS_POINTS {
            return None;
        }
        signs.set(Sign::Nearness, nearness);
        signs.set(Sign::OpeningShared, self.share(&opening, &other.terms));
        signs.set(Sign::AllShared, self.share(&self.reading.terms, &other.terms));
        Some(signs)
    }

    fn with_statements(&self, mut signs: Signs, claim: Claim<'_>, theirs: Claim<'_>) -> Signs {
        let (statement, other) = (claim.statement, theirs.statement);
        signs.set(Sign::Shared, self.shared(&statement.terms, &other.terms).ln_1p());
        signs.set(Sign::TheirsShared, self.share(&other.terms, &statement.terms));

        signs.set(Sign::Adds, statement.has(&cues::ADDITIONS));
        signs.set(Sign::AnyDenial, !statement.denials.is_empty() || !other.denials.is_empty());
        signs
    }

    /// Nothing for statements that are about two things.
    fn with_surroundings(&self, conflict: &Conflict, claim: Claim<'_>, theirs: Claim<'_>) -> Option<Signs> {
        let mut signs = conflict.signs;
        let Some([at, their_at]) = conflict.centres else { return Some(signs) };
        let (terms, their_terms) = (&claim.statement.terms, &theirs.statement.terms);
        let likeness = self.share(terms, their_terms).min(self.share(their_terms, terms));
        let alike = if claim.word(at).number.is_some() { ALIKE_BESIDE_NUMBERS } else { ALIKE };
        if likeness >= alike && differ_elsewhere(claim, at, theirs, their_at) {
            return None;
        }
        let shared = self.shared(&claim.statement.around(at, REACH), &theirs.statement.around(their_at, REACH));
        signs.set(Sign::Surroundings, shared.ln_1p());
        signs.set(Sign::OneInCondition, claim.word(at).is_in_condition != theirs.word(their_at).is_in_condition);
        Some(signs)
    }

    fn conflicts(&self, signs: Signs, claim: Claim<'_>, theirs: Claim<'_>) -> Vec<Conflict> {
        let mut found = Vec::new();
        for denial in &claim.statement.denials {
            found.extend(self.denied(signs, claim, denial, theirs));
        }
        for denial in &theirs.statement.denials {
            if let Some(mut conflict) = self.denied(signs, theirs, denial, claim) {
                conflict.centres = conflict.centres.map(|[their_at, at]| [at, their_at]);
                conflict.words.reverse();
                found.push(conflict);
            }
        }
        for at in 0..claim.statement.words.len() {
            for their_at in 0..theirs.statement.words.len() {
                let Some(clash) = clash(claim, at, theirs, their_at) else { continue };
                let how = if matches!(clash, Sign::Opposites | Sign::Extent) { How::Opposite } else { How::Value };
                let mut signs = signs.with(clash);
                signs.set(Sign::SaidElsewhere, claim.word(at).key.is_some_and(|key| theirs.memory.asserts(key)));
                found.push(Conflict { how, signs, centres: Some([at, their_at]), words: [vec![at], vec![their_at]] });
            }
        }
        if let Some(words) = swapped(claim, theirs) {
            found.push(Conflict { how: How::Order, signs: signs.with(Sign::Order), centres: None, words });
        }
        if let Some(words) = changed(claim, theirs) {
            found.push(Conflict {
                how: How::Change,
                signs: signs.with(Sign::Change),
                centres: None,
                words: [words, Vec::new()],
            });
        }
        found
    }

    fn denied(&self, mut signs: Signs, claim: Claim<'_>, denial: &Denial, other: Claim<'_>) -> Option<Conflict> {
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
        if share < if denial.manner == Manner::Negated { 0.15 } else { 0.3 } {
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
        let manner = match denial.manner {
            Manner::Replaced => Sign::Replaced,
            Manner::Negated => Sign::Negated,
            Manner::Lacking => Sign::Lacking,
        };
        signs.set(manner, true);
        signs.set(Sign::DeniedFirst, first == denial.words[0]);
        signs.set(Sign::DeniedAll, contested.len() == denial.words.len());
        signs.set(Sign::DeniedThereToo, agreement);
        let asserting = asserting.into_iter().filter(|&at| other.word(at).clause == clause).collect();
        let words = [[vec![denial.cue], contested].concat(), asserting];
        Some(Conflict { how: How::Negation, signs, centres: Some([first, centre]), words })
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

/// Two words, or in a very short statement one. A number or its unit is none.
fn share_a_topic(statement: &Statement, other: &Statement) -> bool {
    let topical = statement.words.iter().filter(|word| word.key.is_some() && word.number.is_none() && !word.is_unit);
    let shared: Vec<&Word> =
        topical.clone().filter(|word| word.terms().any(|term| other.terms.contains(&term))).collect();
    shared.len() >= 2
        || shared.iter().any(|word| word.is_identifier())
        || (!shared.is_empty() && topical.count() <= FEW_WORDS)
}

/// A statement with "now" or "renamed" that names something which the other memory lacks.
fn changed(claim: Claim<'_>, theirs: Claim<'_>) -> Option<Vec<usize>> {
    let words = &claim.statement.words;
    let cue = words.iter().position(|word| word.shape.is_none() && cues::CHANGES.has(&word.text))?;
    let is_new = |word: &Word| word.is_topical && word.terms().any(|term| !theirs.memory.terms.contains(&term));
    let mut new: Vec<usize> =
        (0..words.len()).filter(|&at| words[at].clause == words[cue].clause && is_new(&words[at])).collect();
    if new.is_empty() || claim.statement.has(&cues::ADDITIONS) {
        return None;
    }
    new.push(cue);
    Some(new)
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
