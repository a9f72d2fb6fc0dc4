//! Finding, through the word index, the few memories that are worth reading beside a given one.
//!
//! The work for one memory is bounded whatever the size of the store, so that for all of them it is linear.

use std::collections::HashMap;

use crate::model::memory::Memory;
use crate::model::memory::dispute::Disagreement;
use crate::model::memory::link::{is_id, linked_path};
use crate::search::disagreement::evidence::{Probe, USUAL_WEIGHT, have_one_subject, have_one_title};
use crate::search::disagreement::is_shorter;
use crate::search::disagreement::reading::Reading;
use crate::search::disagreement::signs::DISPUTE_POINTS;
use crate::search::index::WordIndex;
use crate::search::tokens::{TokenKind, for_each_token};
use crate::search::vocabulary::TermId;

/// Of a term's holders, so many of the latest are looked at.
const MAX_HOLDERS: usize = 400;
const MANY_HOLDERS: usize = 100;
const MAX_READ: usize = 8;
/// A memory that shares less than this of what the nearest shares has never been seen to reach enough points.
const LEAST_NEARNESS: f32 = 0.5;
/// A longer text is compared only with one that repeats it or has its title, which its rarest words suffice to find.
const SHORT_BYTES: usize = 600;
const RAREST_TERMS: usize = 16;
const REPEATED: f32 = 0.7;
/// A text of this length shares twice as much by chance.
const CHANCE_BYTES: f32 = 3000.0;
/// In a smaller store, counting would make common words look rare and rare ones common.
const FEWEST_COUNTED: usize = 20;

/// A memory that may disagree with the one that was asked about, whose side comes first.
#[derive(Clone)]
pub struct Finding {
    pub position: usize,
    pub points: f32,
    pub disagreement: Disagreement,
}

impl Finding {
    /// Otherwise they are on one subject, and differ in a way that is as often harmless.
    pub fn is_dispute(&self) -> bool {
        self.points >= DISPUTE_POINTS
    }
}

/// Memories, and an index that has them in the same order. Only live ones are found.
#[derive(Clone, Copy)]
pub struct Neighbourhood<'a> {
    pub memories: &'a [Memory],
    pub index: &'a WordIndex,
}

/// The weight that each memory shares with one.
type Shared = HashMap<usize, f32>;

impl Neighbourhood<'_> {
    /// The longer ones that disagree with it. `position` is its own, if the index has it as it is.
    pub fn longer_ones_against(self, memory: &Memory, position: Option<usize>) -> Vec<Finding> {
        if self.is_one_of_many(memory) {
            return Vec::new();
        }
        let mut shared = Shared::new();
        let mut probe = None;
        if memory.summary.len() <= SHORT_BYTES {
            let weigh = |spelling: &str| self.weight(&self.forms_of(spelling), position);
            probe = Some(Probe::new(memory, Reading::of(memory), weigh));
        }
        let short = probe.as_ref().filter(|probe| !probe.is_about_many_things());
        let is_short = short.is_some();
        let enough = if let Some(probe) = short {
            for spelling in probe.spellings() {
                self.add_holders(&self.forms_of(spelling), position, &mut shared);
            }
            probe.enough_shared()
        } else {
            let rarest = self.rarest_terms(&memory.titled_text(), RAREST_TERMS, position);
            rarest.iter().map(|&term| self.add_holders(&[term], position, &mut shared)).sum()
        };
        let mut near =
            self.ranked(
                memory,
                shared,
                |other| if is_short { 1.0 + other.summary.len() as f32 / CHANCE_BYTES } else { 1.0 },
            );
        let most = near.first().map_or(0.0, |(_, weight)| *weight).max(enough);
        let least = most * if is_short { LEAST_NEARNESS } else { REPEATED };
        let mut namesakes = self.namesakes(memory);
        namesakes.retain(|&other| is_short || have_one_title(memory, &self.memories[other]));
        near.retain(|&(other, weight)| {
            is_shorter(memory, &self.memories[other]) && (weight >= least || namesakes.contains(&other))
        });
        near.truncate(MAX_READ);
        for &other in namesakes.iter().filter(|&&other| is_shorter(memory, &self.memories[other])) {
            if near.len() < 2 * MAX_READ && near.iter().all(|(known, _)| *known != other) {
                near.push((other, 0.0));
            }
        }

        let mut found = Vec::new();
        for (other, weight) in near {
            let probe = probe.get_or_insert_with(|| {
                Probe::new(memory, Reading::of(memory), |spelling| self.weight(&self.forms_of(spelling), position))
            });
            let longer = &self.memories[other];
            if let Some((points, disagreement)) = probe.against(longer, &Reading::of(longer), weight / most) {
                found.push(Finding { position: other, points, disagreement });
            }
        }
        found
    }

    /// Whether each of its words is in very many others, as in lines from one template. Those name no one subject.
    fn is_one_of_many(self, memory: &Memory) -> bool {
        let vocabulary = &self.index.vocabulary;
        let mut is_common = self.memories.len() > MANY_HOLDERS;
        for_each_token(&memory.titled_text(), |token| {
            if is_common && token.kind == TokenKind::Word && !token.text.contains(char::is_numeric) {
                let holders = vocabulary.find(token.text).map_or(0, |term| vocabulary.term(term).postings.len());
                is_common = holders > MANY_HOLDERS;
            }
        });
        is_common
    }

    /// For a memory that the index does not have as it is.
    pub fn all_against(self, memory: &Memory) -> Vec<Finding> {
        let mut found = self.longer_ones_against(memory, None);
        let reading = Reading::of(memory);
        for position in self.shorter_ones_near(memory, None) {
            let shorter = &self.memories[position];
            let weigh = |spelling: &str| self.weight(&self.forms_of(spelling), None);
            let probe = Probe::new(shorter, Reading::of(shorter), weigh);
            if let Some((points, mut disagreement)) =
                probe.against(memory, &reading, probe.nearness_by_itself(&reading))
            {
                disagreement.sides.reverse();
                found.push(Finding { position, points, disagreement });
            }
        }
        found
    }

    /// The shorter ones that it is most likely to be found against.
    pub fn shorter_ones_near(self, memory: &Memory, position: Option<usize>) -> Vec<usize> {
        let mut shared = Shared::new();
        for term in self.rarest_terms(&memory.titled_text(), 8 * RAREST_TERMS, position) {
            self.add_holders(&[term], position, &mut shared);
        }
        shared.retain(|&other, _| is_shorter(&self.memories[other], memory));
        let near = self.ranked(memory, shared, |other| (other.summary.len().max(1) as f32).sqrt());
        let mut near: Vec<usize> = near.into_iter().take(2 * MAX_READ).map(|(other, _)| other).collect();
        let namesakes = self.namesakes(memory).into_iter();
        near.extend(namesakes.filter(|&other| is_shorter(&self.memories[other], memory)).take(2 * MAX_READ));
        near.sort_unstable();
        near.dedup();
        near
    }

    /// The live ones but itself, the nearest first.
    fn ranked(self, memory: &Memory, shared: Shared, discount: impl Fn(&Memory) -> f32) -> Vec<(usize, f32)> {
        let mut near = Vec::new();
        for (position, weight) in shared {
            let other = &self.memories[position];
            if other.is_live() && other.id != memory.id {
                near.push((position, weight / discount(other)));
            }
        }
        near.sort_unstable_by(|left, right| right.1.total_cmp(&left.1).then(right.0.cmp(&left.0)));
        near
    }

    /// Some of the live ones with its title or one of its files, the latest first. They need share no other word.
    fn namesakes(self, memory: &Memory) -> Vec<usize> {
        let files = memory.links.iter().filter(|link| !is_id(link)).map(|link| linked_path(link).0);
        let mut found = Vec::new();
        for name in memory.title.as_deref().into_iter().chain(files).take(MAX_READ) {
            let Some(&term) = self.rarest_terms(name, 1, None).first() else { continue };
            for posting in self.index.vocabulary.term(term).postings.iter().rev().take(4 * MAX_READ) {
                let position = posting.document as usize;
                let other = &self.memories[position];
                if other.is_live()
                    && other.id != memory.id
                    && !found.contains(&position)
                    && have_one_subject(memory, other)
                {
                    found.push(position);
                }
            }
        }
        found
    }

    /// Of those that some other memory holds.
    fn rarest_terms(self, text: &str, most: usize, position: Option<usize>) -> Vec<TermId> {
        let vocabulary = &self.index.vocabulary;
        let mut terms = Vec::new();
        for_each_token(text, |token| terms.extend(vocabulary.find(token.text)));
        terms.retain(|&term| !vocabulary.term(term).is_stop_word && self.holders(&[term], position) > 0);
        terms.sort_unstable_by_key(|&term| (vocabulary.term(term).postings.len(), term));
        terms.dedup();
        terms.truncate(most);
        terms
    }

    fn forms_of(self, spelling: &str) -> Vec<TermId> {
        let mut forms = self.index.vocabulary.forms_of(spelling);
        if forms.is_empty() {
            forms.extend(self.index.vocabulary.find(spelling));
        }
        forms
    }

    /// But for the memory at `position`. One that holds two forms counts twice, which is near enough.
    fn holders(self, forms: &[TermId], position: Option<usize>) -> usize {
        let mut holders = 0;
        for &form in forms {
            let postings = &self.index.vocabulary.term(form).postings;
            let is_own =
                |document: usize| postings.binary_search_by_key(&document, |posting| posting.document as usize).is_ok();
            holders += postings.len() - usize::from(position.is_some_and(is_own));
        }
        holders
    }

    fn weight(self, forms: &[TermId], position: Option<usize>) -> f32 {
        let all = self.memories.len().max(FEWEST_COUNTED) as f32;
        match self.holders(forms, position) {
            0 => USUAL_WEIGHT,
            others => (all / (others + 1) as f32).ln_1p() / (all / 2.0).ln_1p(),
        }
    }

    /// Credits a term to those that hold it, and gives its weight.
    fn add_holders(self, forms: &[TermId], position: Option<usize>, shared: &mut Shared) -> f32 {
        let weight = self.weight(forms, position);
        let mut holders: Vec<u32> = Vec::new();
        for &form in forms {
            let postings = self.index.vocabulary.term(form).postings.iter();
            holders.extend(postings.rev().take(MAX_HOLDERS).map(|posting| posting.document));
        }
        holders.sort_unstable();
        holders.dedup();
        for holder in holders {
            *shared.entry(holder as usize).or_default() += weight;
        }
        weight
    }
}
