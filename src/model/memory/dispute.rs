//! Two memories on one subject that cannot both be true, as far as their words show.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::fields;
use crate::model::id::MemoryId;
use crate::model::memory::collection::Memories;
use crate::model::memory::entry::{Memory, wording};
use crate::model::plan::fingerprint;
use crate::model::text::{one_line, truncate};

/// On a memory that a person has found true beside another: the [`Dispute::marks`] of the two.
pub const AGREES_WITH: &str = "agrees_with";
const QUOTED_COLUMNS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    /// Another number or name in the same place.
    Value,
    Opposite,
    Negation,
    Order,
    /// One tells of a change, and the other does not know of it.
    Change,
}

impl How {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Value => "They seem to give different values",
            Self::Opposite => "They use opposite words",
            Self::Negation => "One seems to deny what the other says",
            Self::Order => "They seem to give opposite orders",
            Self::Change => "One seems to say that this has changed",
        }
    }
}

/// What one memory says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// A sentence of its text, as it stands there.
    pub statement: String,
    /// The bytes of the statement that disagree, in order.
    pub words: Vec<Range<usize>>,
}

impl Side {
    pub fn quoted(&self) -> String {
        format!("\"{}\"", truncate(&one_line(&self.statement), QUOTED_COLUMNS))
    }

    pub fn disputed_words(&self) -> Vec<&str> {
        self.words.iter().filter_map(|range| self.statement.get(range.clone())).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    pub how: How,
    pub sides: [Side; 2],
}

/// Which of the two a person finds true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Newer,
    Older,
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dispute {
    /// It changes only with a statement.
    pub id: String,
    /// Older, then newer, as the sides are.
    pub memories: [MemoryId; 2],
    pub disagreement: Disagreement,
}

impl Dispute {
    /// The sides are in the order of the memories. Of two with one time, the later line is the newer.
    pub fn between(mut memories: [&Memory; 2], mut disagreement: Disagreement) -> Self {
        let age = |memory: &Memory| (memory.time, memory.is_pending(), memory.line);
        if age(memories[0]) > age(memories[1]) {
            memories.reverse();
            disagreement.sides.reverse();
        }
        let memories = memories.map(|memory| memory.id.clone());
        let content = format!("{} {} {}", memories[0], memories[1], statements_mark(&disagreement));
        Self { id: format!("d-{:.8}", fingerprint(content.as_bytes())), memories, disagreement }
    }

    /// The memory that disagrees with this one, and what it says.
    pub fn other(&self, id: &MemoryId) -> (&MemoryId, &Side) {
        let other = usize::from(self.memories[0] == *id);
        (&self.memories[other], &self.disagreement.sides[other])
    }

    /// What is stored once both are found true: one for the statements, which outlasts an edit elsewhere in a text, and
    /// one for the whole texts, since other memories have a say in which statements are picked.
    pub fn marks(&self, memories: [&Memory; 2]) -> [String; 2] {
        [statements_mark(&self.disagreement), texts_mark(memories)]
    }

    pub fn is_settled(&self, memories: [&Memory; 2]) -> bool {
        has_mark(memories, || statements_mark(&self.disagreement)) || are_both_true(memories)
    }

    /// The two, if both are live and still say it, and nobody has settled it.
    pub fn open_in<'a>(&self, memories: &'a Memories) -> Option<[&'a Memory; 2]> {
        let find = |side: usize| {
            let memory = memories.find_unique(&self.memories[side]).ok()?;
            (memory.is_live() && memory.summary.contains(&self.disagreement.sides[side].statement)).then_some(memory)
        };
        let pair = [find(0)?, find(1)?];
        (!self.is_settled(pair)).then_some(pair)
    }
}

/// Whether a person has said so of the texts as they are.
pub fn are_both_true(memories: [&Memory; 2]) -> bool {
    has_mark(memories, || texts_mark(memories))
}

fn has_mark(memories: [&Memory; 2], mark: impl FnOnce() -> String) -> bool {
    let stored = memories.map(|memory| fields::words(&memory.fields, AGREES_WITH)).concat();
    !stored.is_empty() && stored.contains(&mark())
}

fn statements_mark(disagreement: &Disagreement) -> String {
    mark(disagreement.sides.each_ref().map(|side| side.statement.as_str()))
}

fn texts_mark(memories: [&Memory; 2]) -> String {
    mark(memories.map(|memory| memory.summary.as_str()))
}

fn mark(texts: [&str; 2]) -> String {
    let mut texts = texts.map(wording);
    texts.sort();
    format!("{:.12}", fingerprint(texts.join("\n").as_bytes()))
}
