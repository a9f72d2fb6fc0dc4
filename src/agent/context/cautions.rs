//! What an agent has to know of a memory before it relies on it. It is checked as the memory is given.

use std::collections::HashMap;

use crate::agent::text::clipped;
use crate::model::id::MemoryId;
use crate::model::memory::Memory;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::staleness::CodeState;
use crate::project::{CodeStates, MemorySet, Project};

const REASON_CHARS: usize = 300;

#[derive(Default)]
pub struct Cautions {
    code: CodeStates,
    /// What the surest of those that disagree says.
    objections: HashMap<MemoryId, String>,
}

impl Cautions {
    pub fn about(project: &Project, set: &MemorySet, given: &[&Memory]) -> Self {
        let mut objections = HashMap::new();
        for memory in given {
            objections.extend(objection_to(memory, &set.disputes_of(memory)));
        }
        Self { code: project.code_states(set.memories(), given), objections }
    }

    /// For a list, which is too long to compare afresh. It has the disputes that upkeep found, and that are still open.
    pub fn about_many(project: &Project, set: &MemorySet, given: &[&Memory]) -> Self {
        let disputes = project.known_disputes(set.memories());
        let objections = given.iter().filter_map(|memory| objection_to(memory, &disputes)).collect();
        Self { code: project.code_states(set.memories(), given), objections }
    }

    pub fn is_stale(&self, memory: &Memory) -> bool {
        self.stale_code(memory).is_some()
    }

    fn stale_code(&self, memory: &Memory) -> Option<&CodeState> {
        self.code.get(&memory.id).filter(|code| code.is_stale())
    }

    /// For a list, where each memory has one line.
    pub fn words(&self, memory: &Memory) -> Vec<&'static str> {
        let mut words = Vec::new();
        if self.is_stale(memory) {
            words.push("stale");
        }
        if self.objections.contains_key(&memory.id) {
            words.push("disputed");
        }
        words
    }

    /// Lines to put under the memory, each after a line break.
    pub fn lines(&self, memory: &Memory) -> String {
        let mut lines = String::new();
        if let Some(code) = self.stale_code(memory) {
            lines +=
                &format!("\n  Stale, so check it against the code first: {}.", clipped(&code.reason(), REASON_CHARS));
        }
        if let Some(objection) = self.objections.get(&memory.id) {
            lines += &format!("\n  Disputed: {}", clipped(objection, REASON_CHARS));
        }
        lines
    }

    /// As they lead now.
    pub fn links<'a>(&'a self, memory: &'a Memory) -> Vec<&'a str> {
        let code = self.code.get(&memory.id);
        memory.links.iter().map(|link| code.map_or(link.as_str(), |code| code.followed(link))).collect()
    }
}

fn objection_to(memory: &Memory, disputes: &[Dispute]) -> Option<(MemoryId, String)> {
    let dispute = disputes.iter().find(|dispute| dispute.memories.contains(&memory.id))?;
    let (other, side) = dispute.other(&memory.id);
    let age = if *other == dispute.memories[0] { "older" } else { "newer" };
    Some((memory.id.clone(), format!("the {age} {other} seems to disagree, saying {}", side.quoted())))
}
