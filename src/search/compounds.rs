//! Words that are run together, as German does: "Rechnung" and "Nummer" are both in "Rechnungsnummern".

use serde::{Deserialize, Serialize};

use crate::search::vocabulary::TermId;

/// In bytes of a stem. A shorter part is in too many words by accident.
const SHORTEST_PART: usize = 5;
/// What is left of the longer word has to be more than an ending.
const SHORTEST_REST: usize = 3;

/// The stems of the terms in such a language, sorted from each end.
#[derive(Default, Serialize, Deserialize)]
pub struct Compounds {
    forwards: Vec<(String, TermId)>,
    backwards: Vec<(String, TermId)>,
}

impl Compounds {
    pub fn of(mut forwards: Vec<(String, TermId)>) -> Self {
        forwards.retain(|(stem, _)| stem.len() >= SHORTEST_PART);
        let mut backwards: Vec<_> = forwards.iter().map(|(stem, term)| (reversed(stem), *term)).collect();
        forwards.sort_unstable();
        backwards.sort_unstable();
        Self { forwards, backwards }
    }

    /// The terms that start or end with the stem, and those that it starts or ends with.
    pub fn akin_to(&self, stem: &str) -> Vec<TermId> {
        if self.forwards.is_empty() || stem.len() < SHORTEST_PART {
            return Vec::new();
        }
        [sharing_start(&self.forwards, stem), sharing_start(&self.backwards, &reversed(stem))].concat()
    }
}

fn sharing_start(sorted: &[(String, TermId)], stem: &str) -> Vec<TermId> {
    let start = &stem[..stem.floor_char_boundary(SHORTEST_PART)];
    let first = sorted.partition_point(|(other, _)| other.as_str() < start);
    let opens = |whole: &str, part: &str| whole.strip_prefix(part).is_some_and(|rest| rest.len() >= SHORTEST_REST);
    let near = sorted[first..].iter().take_while(|(other, _)| other.starts_with(start));
    near.filter(|(other, _)| opens(other, stem) || opens(stem, other)).map(|(_, term)| *term).collect()
}

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}
