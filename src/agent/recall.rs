//! Giving a session the memories that bear on a prompt or a file, each once between compactions.

use std::collections::HashSet;

use crate::agent::summary::memory_text;
use crate::agent::{Turn, clipped, fitting};
use crate::error::Result;
use crate::model::activity::presence::Recalled;
use crate::model::memory::Memory;
use crate::model::memory::link::linked_path;
use crate::model::memory::usage::Use;

const FOR_A_PROMPT: usize = 3;
const FOR_A_FILE: usize = 2;
const MAX_PATHS: usize = 20;
/// How many times the room for one recall a session may use up before its next compaction.
const RECALLS_PER_CONVERSATION: usize = 8;
const WHY_CHARS: usize = 120;
const FEEDBACK: &str = "If one helps or proves wrong, say so with memory_feedback.";

impl Turn<'_> {
    fn is_news(&self, memory: &Memory) -> bool {
        !memory.is_archived() && !self.session.knows(&memory.id)
    }

    pub(super) fn recall_for_prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.settings.max_recall_chars == 0 {
            return Ok(None);
        }
        let set = self.memories();
        let all = &set.memories().all;
        let mut found = set.index().bearing_on(prompt, |position| !all[position].is_archived());
        found.sort_by(|left, right| {
            right.score.total_cmp(&left.score).then(all[left.document].by_usefulness(&all[right.document]))
        });
        let by_words =
            found.into_iter().map(|own| (&all[own.document], format!("the prompt has: {}", own.words.join(", "))));
        let paths = prompt
            .split(|mark: char| mark.is_whitespace() || "`'\"(),@".contains(mark))
            .map(|word| linked_path(word.trim_end_matches(['.', '?', '!'])).0);
        let paths = paths.filter(|word| word.contains(['/', '.'])).take(MAX_PATHS);
        let by_paths = paths.flat_map(|path| {
            set.memories().linking_to(path).into_iter().map(move |memory| (memory, format!("it links to {path}")))
        });
        let mut seen = HashSet::new();
        // Cut first, or repeating a prompt would bring up ever weaker ones.
        let found = by_words.chain(by_paths).filter(|(memory, _)| seen.insert(&memory.id)).take(FOR_A_PROMPT);
        let found = found.filter(|(memory, _)| self.is_news(memory)).collect();
        Ok(self.give(found)?.map(|lines| format!("these memories may bear on this message. {FEEDBACK}\n{lines}")))
    }

    pub(super) fn recall_for_file(&mut self, path: &str) -> Result<Option<String>> {
        if self.settings.max_recall_chars == 0 || self.session.knows(path) {
            return Ok(None);
        }
        let set = self.memories();
        let mut found = set.memories().linking_to(path);
        if found.is_empty() {
            return Ok(None);
        }
        self.session.known.insert(path.to_owned());
        found.retain(|memory| self.is_news(memory));
        let found = found.into_iter().take(FOR_A_FILE).map(|memory| (memory, format!("it links to {path}"))).collect();
        Ok(self
            .give(found)?
            .map(|lines| format!("these memories link to {}. {FEEDBACK}\n{lines}", clipped(path, WHY_CHARS))))
    }

    /// The lines for as many as there is room for, each with why it was chosen.
    fn give(&mut self, found: Vec<(&Memory, String)>) -> Result<Option<String>> {
        let used: usize = self.session.recalled.iter().map(|own| own.chars).sum();
        let budget = self.settings.max_recall_chars;
        let room = budget.min((budget * RECALLS_PER_CONVERSATION).saturating_sub(used));
        let share = (budget / found.len().max(1)).saturating_sub(1).max(1);
        let (lines, _) = fitting(found.iter().map(|(memory, _)| clipped(&memory_text(memory), share)), room);
        if lines.is_empty() {
            return Ok(None);
        }
        let mut ids = Vec::new();
        for ((memory, why), line) in found.into_iter().zip(&lines) {
            let (id, why, chars) = (memory.id.clone(), clipped(&why, WHY_CHARS), line.chars().count() + 1);
            self.session.recalled.push(Recalled { id: id.clone(), why, chars, is_retracted: false });
            ids.push(id);
        }
        self.host.project.note_use(&ids, Use::Recalled)?;
        Ok(Some(lines.join("\n")))
    }

    /// What was recalled stays in the conversation, so the agent has to hear when it no longer holds.
    pub(super) fn retractions(&mut self) -> Option<String> {
        self.session.recalled.iter().find(|own| !own.is_retracted)?;
        let set = self.memories();
        let is_gone = |id: &str| !set.memories().find(id).is_ok_and(|memory| !memory.is_archived());
        let gone = self.session.recalled.iter_mut().filter(|own| !own.is_retracted && is_gone(&own.id));
        let ids: Vec<&str> = gone
            .map(|own| {
                own.is_retracted = true;
                own.id.as_str()
            })
            .collect();
        (!ids.is_empty())
            .then(|| format!("{} has been archived since you were given it; stop relying on it.", ids.join(", ")))
    }
}
