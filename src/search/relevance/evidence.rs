//! What one memory shares with a message, in measures that mean the same in a store of any size.

use crate::model::memory::Memory;
use crate::search::index::WordIndex;
use crate::search::relevance::message::{Message, forms_of, is_english, novelty, rarity, start_of};
use crate::search::subject_terms;

/// A memory names its subject within so many bytes, and so many words that are neither grammar nor chatter.
const OPENING_BYTES: usize = 300;
const OPENING_WORDS: f32 = 16.0;
/// A word of the opening counts half after so many others.
const FADING_WORDS: f32 = 4.0;

/// What a word is worth there, beside one in a memory of average length.
const IN_A_SENTENCE: f32 = 0.75;

/// The measures, or what each is worth.
#[derive(Debug)]
pub struct Evidence {
    /// BM25 over the root of the message's weight, since a longer message matches more by accident.
    pub strength: f32,
    /// The share of the message's weight that the memory holds.
    pub of_message: f32,
    /// The share of the memory's opening that the message holds.
    pub of_opening: f32,
    /// The rarity of the rarest word that they share.
    pub rarest: f32,
    /// One if they share a rare name, such as `refresh_token`.
    pub name: f32,
    /// Grows with the weight of the message's words that no memory holds, which show it to be about something else.
    pub unknown: f32,
}

pub fn measure(index: &WordIndex, message: &Message<'_>, document: usize, memory: &Memory) -> Evidence {
    let (mut total, mut shared, mut unknown, mut rarest) = (0.0, 0.0, 0.0_f32, 0.0_f32);
    for word in &message.words {
        total += word.weight;
        if word.is_unknown() {
            unknown += word.weight;
        } else if word.is_in(document) {
            shared += word.weight;
            rarest = rarest.max(word.rarity);
        }
    }
    let mut strength = message.strengths[document];
    // BM25 discounts a long memory as a whole, though one sentence of it may be just what is asked.
    if index.is_long(document) {
        strength = strength.max(IN_A_SENTENCE * message.weight_in_a_sentence(document, &memory.summary));
    }
    Evidence {
        strength: strength / f32::sqrt(total),
        of_message: shared / total,
        of_opening: if message.shares_a_subject_with(document) {
            share_of_opening(index, message, memory)
        } else {
            0.0
        },
        rarest,
        name: f32::from(message.name_holders.contains(&document)),
        unknown: unknown.ln_1p(),
    }
}

fn share_of_opening(index: &WordIndex, message: &Message<'_>, memory: &Memory) -> f32 {
    let (mut total, mut shared, mut place) = (0.0_f32, 0.0, 0.0);
    let (mut previous, mut previous_shared) = (None, None);
    for term in subject_terms(&opening(memory)) {
        let literal = index.vocabulary.find(&term.text);
        let is_shared = literal.is_some_and(|id| message.words.iter().any(|word| word.forms.contains(&id)));
        // Its commonest form stands for all, which spares merging their lists.
        let holders = forms_of(index, &term.text).into_iter().map(|form| index.vocabulary.term(form).postings.len());
        let rarity = rarity(index, &term.text, holders.max().unwrap_or(0));
        let width = novelty(if is_shared { previous_shared.as_ref() } else { previous.as_ref() }, &term.range);
        let weight = width * rarity / (1.0 + place / FADING_WORDS);
        total += weight;
        if is_shared {
            shared += weight;
            previous_shared = Some(term.range.clone());
        }
        previous = Some(term.range);
        place += width;
        if place >= OPENING_WORDS {
            break;
        }
    }
    // An opening of everyday words alone says too little to be matched in full.
    shared / total.max(1.0)
}

/// The model knows only English, and finds any two texts of another language alike.
pub fn is_english_memory(index: &WordIndex, memory: &Memory) -> bool {
    is_english(index, &opening(memory)).unwrap_or(index.vocabulary.languages().is_empty())
}

fn opening(memory: &Memory) -> String {
    format!("{}\n{}", memory.title.as_deref().unwrap_or_default(), start_of(&memory.summary, OPENING_BYTES))
}
