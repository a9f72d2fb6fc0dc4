//! Ranked search over memories and tasks, fast enough to run on every key.
//!
//! `tokens` cuts text into words and `index` records where they occur. `query` and
//! `expansion` decide which indexed terms each typed word may stand for, and `rank`
//! scores the documents and drops those that match only by accident. `semantic` blends in
//! how near their meanings are. `relevance` finds documents for a message that is no query,
//! `likeness` finds texts that say the same, and `fuzzy` matches short labels.
//!
//! Documents, queries and highlights all go through `tokens`, so they agree on what a word is. `folding` spells
//! a word, `language` knows its stem and whether it is a stop word, and `terms` gives the words of a whole message.

mod compounds;
mod disagreement;
mod expansion;
mod folding;
mod fuzzy;
mod highlight;
mod hit;
mod ids;
mod index;
mod language;
mod likeness;
mod query;
mod ranges;
mod rank;
pub mod relevance;
pub mod semantic;
mod spelling;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod unspaced;
mod vocabulary;

pub use crate::search::disagreement::{Finding, Neighbourhood, disagreement};
pub use crate::search::folding::fold;
pub use crate::search::fuzzy::{Folded, MOST_SCORED, fuzzy_ranges, fuzzy_rank, likeliest};
pub use crate::search::highlight::Highlighter;
pub use crate::search::hit::Hit;
pub use crate::search::index::{Document, WordIndex};
pub use crate::search::likeness::{Words, similar_pairs};
pub use crate::search::rank::Ranking;
#[cfg(feature = "semantic")]
pub use crate::search::semantic::encoder::Encoder;
pub use crate::search::semantic::meaning::similarity;
pub use crate::search::terms::{Role, TextTerm, has_content, subject_terms, terms};
