//! What an agent has to know of a memory before it relies on it. The code is checked as the memory is given.

use crate::agent::text::clipped;
use crate::model::memory::staleness::CodeState;
use crate::model::memory::{Memories, Memory};
use crate::project::{CodeStates, Project};

const REASON_CHARS: usize = 300;

#[derive(Default)]
pub struct Cautions {
    code: CodeStates,
}

impl Cautions {
    pub fn about(project: &Project, memories: &Memories, given: &[&Memory]) -> Self {
        Self { code: project.code_states(memories, given) }
    }

    pub fn code_of(&self, memory: &Memory) -> Option<&CodeState> {
        self.code.get(&memory.id)
    }

    /// For a list, where each memory has one line.
    pub fn words(&self, memory: &Memory) -> Vec<&'static str> {
        let mut words = Vec::new();
        if self.code_of(memory).is_some_and(CodeState::is_stale) {
            words.push("stale");
        }
        words
    }

    /// Lines to put under the memory, each after a line break.
    pub fn lines(&self, memory: &Memory) -> String {
        let mut lines = String::new();
        if let Some(code) = self.code_of(memory).filter(|code| code.is_stale()) {
            lines +=
                &format!("\n  Stale, so check it against the code first: {}.", clipped(&code.reason(), REASON_CHARS));
        }
        lines
    }

    /// As they lead now.
    pub fn links<'a>(&'a self, memory: &'a Memory) -> Vec<&'a str> {
        let code = self.code_of(memory);
        memory.links.iter().map(|link| code.map_or(link.as_str(), |code| code.followed(link))).collect()
    }
}
