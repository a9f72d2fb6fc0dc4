//! Finds documents by id, however the id is padded or punctuated.

use serde::{Deserialize, Serialize};

use crate::model::id::without_random_suffix;
use crate::search::tokens::{compound, fold};

#[derive(Serialize, Deserialize)]
struct Id {
    /// Folded, but otherwise as written: `task-014`.
    written: String,
    /// As [`compound`] spells it: `task14`.
    key: String,
    suffixed: Option<Suffixed>,
}

/// The parts of an id that has a random suffix.
#[derive(Serialize, Deserialize)]
struct Suffixed {
    /// The key of the id without it.
    plain_key: String,
    suffix: String,
}

/// The ids of the documents, in document order, and the kinds of id they refer to.
#[derive(Default, Serialize, Deserialize)]
pub struct Ids {
    ids: Vec<Id>,
    kinds: Vec<String>,
}

impl Ids {
    pub fn push(&mut self, id: &str) {
        let plain = without_random_suffix(id);
        self.note_kind(plain.unwrap_or(id));
        let suffixed = plain.map(|plain| Suffixed { plain_key: compound(plain), suffix: fold(&id[plain.len() + 1..]) });
        self.ids.push(Id { written: fold(id), key: compound(id), suffixed });
    }

    /// `order` has the position that each document had before.
    pub fn reorder(&mut self, order: &[usize]) {
        self.ids = reordered(std::mem::take(&mut self.ids), order);
    }

    /// Learns from `TASK-014` that `task-` starts an id. Returns whether `text` has
    /// the shape of an id.
    pub fn note_kind(&mut self, text: &str) -> bool {
        let Some(kind) = kind_of(text) else {
            return false;
        };
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
        true
    }

    /// Whether `text` is an id, or the start of one, rather than words. An id that is
    /// a plain word or number is still searched for in the text.
    pub fn recognises(&self, text: &str) -> bool {
        // Zero padding marks an id even if no document has one of its kind.
        if let Some(kind) = kind_of(text)
            && (self.kinds.contains(&kind) || text.contains("-0"))
        {
            return true;
        }
        let is_plain = text.chars().all(char::is_alphabetic) || is_number(text);
        !is_plain && text.contains(char::is_numeric) && !self.named_by(text).is_empty()
    }

    /// The documents whose id is `text`, or whose id's number or suffix is.
    pub fn named_by(&self, text: &str) -> Vec<usize> {
        let key = compound(text);
        if key.is_empty() {
            return Vec::new();
        }
        let may_be_number = !key.starts_with(char::is_alphabetic);
        let is_key =
            |other: &str| other == key || (may_be_number && other.trim_start_matches(char::is_alphabetic) == key);
        let folded = fold(text);
        self.select(|id| match &id.suffixed {
            Some(parts) => is_key(&id.key) || is_key(&parts.plain_key) || parts.suffix == folded,
            None => is_key(&id.key),
        })
    }

    /// The documents whose id starts with `text`.
    pub fn starting_with(&self, text: &str) -> Vec<usize> {
        let start = fold(text);
        self.select(|id| id.written.starts_with(&start))
    }

    pub fn key(&self, document: usize) -> &str {
        &self.ids[document].key
    }

    fn select(&self, accept: impl Fn(&Id) -> bool) -> Vec<usize> {
        (0..self.ids.len()).filter(|&document| accept(&self.ids[document])).collect()
    }
}

/// `task` for `TASK-014`, `TASK-014.2` and the half-typed `TASK-`.
fn kind_of(text: &str) -> Option<String> {
    let (kind, number) = text.split_once('-')?;
    if kind.is_empty() || !kind.chars().all(char::is_alphabetic) || !is_number(number) {
        return None;
    }
    Some(fold(kind))
}

fn is_number(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c == '.')
}

pub fn reordered<T>(items: Vec<T>, order: &[usize]) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.iter().filter_map(|&position| items[position].take()).collect()
}
