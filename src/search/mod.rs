//! Ranked search over memories and tasks, fast enough to run on every key.
//!
//! `tokens` cuts text into words and `index` records where they occur. `query` and
//! `expansion` decide which indexed terms each typed word may stand for, and `rank`
//! scores the documents and drops those that match only by accident. `meaning` blends in
//! how near the vectors of `encoder` are.

mod bearing;
#[cfg(feature = "semantic")]
mod bert;
#[cfg(feature = "semantic")]
mod encoder;
mod english;
mod expansion;
mod fuzzy;
mod highlight;
mod ids;
mod index;
mod likeness;
mod meaning;
mod query;
mod rank;
mod spelling;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

#[cfg(feature = "semantic")]
pub use encoder::Encoder;
pub use fuzzy::{Folded, MOST_SCORED, fuzzy_ranges, fuzzy_rank, likeliest};
pub use highlight::Highlighter;
pub use index::{Document, WordIndex};
pub use likeness::{Words, twins};
pub use meaning::similarity;
pub use rank::{Hit, Ranking};
