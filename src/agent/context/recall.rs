//! Giving a session the memories that bear on a prompt or a file, each once between compactions.

use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::agent::text::{clipped, fitting};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::presence::Recalled;
use crate::model::memory::Memory;
use crate::model::memory::link::linked_path;
use crate::model::memory::usage::Use;
use crate::project::MemorySet;

const FOR_A_PROMPT: usize = 3;
const FOR_A_FILE: usize = 2;
const MAX_PATHS: usize = 20;
/// How many times the room for one recall a session may use up before its next compaction.
const RECALLS_PER_CONVERSATION: usize = 8;
const WHY_CHARS: usize = 120;
const FEEDBACK: &str = "If one helps or proves wrong, say so with memory_feedback.";

struct Candidate<'a> {
    memory: &'a Memory,
    /// For the person, who can look up what a session was given.
    why: String,
}

impl<'a> Candidate<'a> {
    fn linking_to(memory: &'a Memory, path: &str) -> Self {
        Self { memory, why: format!("it links to {path}") }
    }
}

pub struct Recall<'a> {
    view: &'a ProjectView,
    session: &'a mut Session,
    /// The characters that one recall may take.
    budget: usize,
}

impl<'a> Recall<'a> {
    pub fn of(request: &'a mut SessionRequest<'_>) -> Self {
        Self { view: request.view, session: &mut request.lineage.current, budget: request.settings.max_recall_chars }
    }

    pub fn for_prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.budget == 0 {
            return Ok(None);
        }
        let set = self.view.memories();
        // The best are chosen first, or repeating a prompt would bring up ever weaker ones.
        let mut found = best_for_prompt(&set, prompt);
        found.retain(|candidate| self.is_news(candidate.memory));
        let Some(lines) = self.give(&found)? else { return Ok(None) };
        Ok(Some(format!("these memories may bear on this message. {FEEDBACK}\n{lines}")))
    }

    pub fn for_file(&mut self, path: &str) -> Result<Option<String>> {
        if self.budget == 0 || self.session.knows(path) {
            return Ok(None);
        }
        let set = self.view.memories();
        let mut linked = set.memories().linking_to(path);
        if linked.is_empty() {
            return Ok(None);
        }
        self.session.known.insert(path.to_owned());
        linked.retain(|memory| self.is_news(memory));
        let found: Vec<_> = linked.iter().take(FOR_A_FILE).map(|memory| Candidate::linking_to(memory, path)).collect();
        let Some(lines) = self.give(&found)? else { return Ok(None) };
        Ok(Some(format!("these memories link to {}. {FEEDBACK}\n{lines}", clipped(path, WHY_CHARS))))
    }

    /// What was recalled stays in the conversation, so the agent has to hear when it no longer holds.
    pub fn retractions(&mut self) -> Option<String> {
        if self.session.recalled.iter().all(|recalled| recalled.is_retracted) {
            return None;
        }
        let set = self.view.memories();
        let mut gone = Vec::new();
        for recalled in &mut self.session.recalled {
            if recalled.is_retracted || set.memories().find(&recalled.id).is_ok_and(|memory| !memory.is_archived()) {
                continue;
            }
            recalled.is_retracted = true;
            gone.push(recalled.id.as_str());
        }
        if gone.is_empty() {
            return None;
        }
        Some(format!("{} has been archived since you were given it; stop relying on it.", gone.join(", ")))
    }

    /// For a compaction, after which the conversation no longer holds them.
    pub fn forget_all(&mut self) {
        self.session.recalled.clear();
        self.session.known.clear();
    }

    fn is_news(&self, memory: &Memory) -> bool {
        !memory.is_archived() && !self.session.knows(&memory.id)
    }

    /// The lines for as many as there is room for.
    fn give(&mut self, found: &[Candidate<'_>]) -> Result<Option<String>> {
        let used: usize = self.session.recalled.iter().map(|recalled| recalled.chars).sum();
        let room = self.budget.min((self.budget * RECALLS_PER_CONVERSATION).saturating_sub(used));
        let share = (self.budget / found.len().max(1)).saturating_sub(1).max(1);
        let lines = fitting(found.iter().map(|candidate| clipped(&whole_text(candidate.memory), share)), room).lines;
        if lines.is_empty() {
            return Ok(None);
        }
        let mut ids = Vec::new();
        for (Candidate { memory, why }, line) in found.iter().zip(&lines) {
            ids.push(memory.id.clone());
            self.session.recalled.push(Recalled {
                id: memory.id.clone(),
                why: clipped(why, WHY_CHARS),
                chars: line.chars().count() + 1,
                is_retracted: false,
            });
        }
        self.view.project.note_use(&ids, Use::Recalled)?;
        Ok(Some(lines.join("\n")))
    }
}

/// Those that share the prompt's words, then those that link to a path in it.
fn best_for_prompt<'a>(set: &'a MemorySet, prompt: &str) -> Vec<Candidate<'a>> {
    let all = &set.memories().all;
    let mut hits = set.index().relevant_to(prompt, |position| !all[position].is_archived());
    hits.sort_by(|left, right| {
        right.score.total_cmp(&left.score).then(all[left.document].by_usefulness(&all[right.document]))
    });
    let by_words = hits
        .iter()
        .map(|hit| Candidate { memory: &all[hit.document], why: format!("the prompt has: {}", hit.words.join(", ")) });
    let by_paths = paths_in(prompt).flat_map(|path| {
        set.memories().linking_to(path).into_iter().map(move |memory| Candidate::linking_to(memory, path))
    });

    let mut best: Vec<Candidate<'a>> = Vec::new();
    for candidate in by_words.chain(by_paths) {
        if best.iter().all(|chosen| chosen.memory.id != candidate.memory.id) {
            best.push(candidate);
        }
        if best.len() == FOR_A_PROMPT {
            break;
        }
    }
    best
}

fn paths_in(prompt: &str) -> impl Iterator<Item = &str> {
    let words = prompt.split(|mark: char| mark.is_whitespace() || "`'\"(),@".contains(mark));
    let paths = words.map(|word| linked_path(word.trim_end_matches(['.', '?', '!'])).0);
    paths.filter(|path| path.contains(['/', '.'])).take(MAX_PATHS)
}

fn whole_text(memory: &Memory) -> String {
    match &memory.title {
        Some(title) => format!("- {} {title}: {}", memory.id, memory.summary),
        None => format!("- {} {}", memory.id, memory.summary),
    }
}
