//! Which memories bear on a message that was not written as a query.
//!
//! Nobody asked for these, so a miss costs less than a stray hit. `message` weighs the message's words, `evidence` measures
//! what a memory shares with them, and `score` decides. `excerpt` picks the passage that bears on the message, and
//! `wording` tells two wordings of one fact.

mod everyday;
mod evidence;
mod excerpt;
mod message;
mod score;
mod wording;

use crate::model::memory::Memory;
use crate::search::index::WordIndex;
use crate::search::relevance::evidence::{is_english_memory, measure};
pub use crate::search::relevance::excerpt::excerpt;
pub use crate::search::relevance::message::SharedWord;
use crate::search::relevance::message::{Message, ends_of};
pub use crate::search::relevance::wording::Wording;

/// So many are scored from each ranking: by words, by meaning, and within each group.
const SHORTLIST: usize = 8;
/// Each end of a long message is one more chance of an accident, so it has to score this much higher.
const END_HANDICAP: f32 = 1.5;
/// Beside a memory that scores this much higher, another is a distraction.
const MAX_LAG: f32 = 6.0;
/// From this similarity on, the meaning is named as a reason.
const NEAR: f32 = 0.35;

/// What a message is compared with.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    /// Those that the index was built from.
    pub memories: &'a [Memory],
    /// Positions of memories that are likelier than the rest, for reasons that the message does not show.
    pub groups: &'a [Vec<usize>],
    /// By position, for those that have a vector. Empty where words alone serve.
    pub similarities: &'a [Option<f32>],
}

impl Pool<'_> {
    /// How many others a memory has to stand out from, and the group that makes them fewer.
    fn rivals(&self, document: usize, current: usize) -> (usize, Option<usize>) {
        let mut fewest = (current, None);
        for (group, members) in self.groups.iter().enumerate() {
            let rivals = members.len() * self.groups.len();
            if rivals < fewest.0 && members.contains(&document) {
                fewest = (rivals, Some(group));
            }
        }
        fewest
    }

    fn similarity(&self, document: usize) -> Option<f32> {
        self.similarities.get(document).copied().flatten()
    }
}

/// A memory that bears on a message, and what showed it.
#[derive(Clone, Debug)]
pub struct Relevance {
    pub document: usize,
    /// Above zero.
    pub score: f32,
    pub words: Vec<SharedWord>,
    /// The one of [`Pool::groups`] that counted for it.
    pub group: Option<usize>,
    pub is_near_in_meaning: bool,
}

impl WordIndex {
    /// Best first, and none that is archived.
    pub fn relevant_to(&self, message: &str, pool: Pool<'_>) -> Vec<Relevance> {
        let mut found = self.relevant_to_part(message, pool, 0.0);
        for end in ends_of(message) {
            found.extend(self.relevant_to_part(end, Pool { similarities: &[], ..pool }, END_HANDICAP));
        }
        found.sort_by(|left, right| {
            let by_usefulness = || pool.memories[left.document].by_usefulness(&pool.memories[right.document]);
            right.score.total_cmp(&left.score).then_with(by_usefulness)
        });

        let least = found.first().map_or(0.0, |best| best.score - MAX_LAG);
        let mut distinct: Vec<Relevance> = Vec::new();
        for relevance in found {
            if relevance.score >= least && distinct.iter().all(|better| better.document != relevance.document) {
                distinct.push(relevance);
            }
        }
        distinct
    }

    /// The part of a message that the model should read. None of small talk, or of a language that it does not know.
    pub fn text_for_model<'a>(&self, message: &'a str) -> Option<&'a str> {
        message::text_for_model(self, message)
    }

    fn relevant_to_part(&self, text: &str, pool: Pool<'_>, handicap: f32) -> Vec<Relevance> {
        let message = Message::read(self, text);
        if message.words.is_empty() {
            return Vec::new();
        }
        let current: Vec<usize> = (0..pool.memories.len()).filter(|&at| !pool.memories[at].is_archived()).collect();
        let mut shortlist = highest(&current, |document| message.strengths[document]);
        shortlist.extend(highest(&current, |document| pool.similarity(document).unwrap_or(0.0)));
        for members in pool.groups {
            shortlist.extend(highest(members, |document| message.strengths[document]));
        }
        shortlist.sort_unstable();
        shortlist.dedup();

        let mut found = Vec::new();
        for document in shortlist {
            let memory = &pool.memories[document];
            let mut similarity = pool.similarity(document);
            if similarity.is_some() && !is_english_memory(self, memory) {
                similarity = None;
            }
            if similarity.is_none() && !message.shares_a_subject_with(document) {
                continue;
            }
            let (rivals, group) = pool.rivals(document, current.len());
            let evidence = measure(self, &message, document, memory);
            let score = score::score(&evidence, similarity, rivals, self.usual_length) - handicap;
            if score > 0.0 && !memory.is_archived() {
                let is_near_in_meaning = similarity.is_some_and(|similarity| similarity >= NEAR);
                found.push(Relevance {
                    document,
                    score,
                    words: message.shared_with(document),
                    group,
                    is_near_in_meaning,
                });
            }
        }
        found
    }
}

/// The shortlist of those whose measure is above zero. Of equals, the later ones.
fn highest(documents: &[usize], measure: impl Fn(usize) -> f32) -> Vec<usize> {
    let mut best: Vec<usize> = documents.iter().copied().filter(|&document| measure(document) > 0.0).collect();
    if best.len() > SHORTLIST {
        best.select_nth_unstable_by(SHORTLIST, |&left, &right| {
            measure(right).total_cmp(&measure(left)).then(right.cmp(&left))
        });
        best.truncate(SHORTLIST);
    }
    best
}
