//! Giving a session the memories that bear on a prompt or a file, each once between compactions.

use crate::agent::context::cautions::Cautions;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::agent::text::{clipped, fitting};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::presence::Recalled;
use crate::model::id::MemoryId;
use crate::model::memory::Memory;
use crate::model::memory::usage::Use;
use crate::model::text::one_line;
use crate::project::{Meaning, MemorySet, Pick, Situation};

/// How many times the room for one recall a session may use up before its next compaction.
const RECALLS_PER_CONVERSATION: usize = 8;
const RECENT_FILES: usize = 8;
const WHY_CHARS: usize = 120;
const TITLE_CHARS: usize = 100;
const FEEDBACK: &str = "If one helps or proves wrong, say so with memory_feedback.";

pub struct Recall<'a> {
    view: &'a ProjectView,
    session: &'a mut Session,
    /// The characters that one recall may take.
    budget: usize,
    uses_meaning: bool,
}

impl<'a> Recall<'a> {
    pub fn of(request: &'a mut SessionRequest<'_>) -> Self {
        Self {
            view: request.view,
            session: &mut request.lineage.current,
            budget: request.settings.max_recall_chars,
            uses_meaning: request.settings.semantic_search,
        }
    }

    pub fn for_prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.budget == 0 {
            return Ok(None);
        }
        let set = self.view.memories();
        let mut meaning = Meaning::Unused;
        if self.uses_meaning
            && let Some(text) = set.text_for_model(prompt)
        {
            meaning = self.view.project.semantic_search().meaning_if_warm(text);
        }
        let tasks = self.view.tasks();
        let backlog = tasks.backlog();
        let active = self.session.open_task(backlog).and_then(|task| backlog.find(&task.id).ok());
        let task = active.map(|position| (backlog, position));
        let situation = Situation { prompt, meaning: &meaning, task, files: &self.session.recent_files };
        let picks = set.recall_for_prompt(&situation, |memory| self.session.knows(&memory.id));
        let Some(lines) = self.give(&set, &picks)? else { return Ok(None) };
        Ok(Some(format!("these memories may bear on this message. {FEEDBACK}\n{lines}")))
    }

    /// For each read or edit.
    pub fn for_file(&mut self, path: &str) -> Result<Option<String>> {
        self.note_file(path);
        if self.budget == 0 || self.session.knows(path) {
            return Ok(None);
        }
        let set = self.view.memories();
        if set.memories().positions_linking_to(path).is_empty() {
            return Ok(None);
        }
        self.session.known.insert(path.to_owned());
        let picks = set.recall_for_file(path, |memory| self.session.knows(&memory.id));
        let Some(lines) = self.give(&set, &picks)? else { return Ok(None) };
        Ok(Some(format!("these memories link to {}. {FEEDBACK}\n{lines}", clipped(path, WHY_CHARS))))
    }

    /// What was recalled stays in the conversation, so the agent has to hear when it no longer holds.
    pub fn retractions(&mut self) -> Option<String> {
        if self.session.listed.is_empty() && self.session.recalled.iter().all(|recalled| recalled.is_retracted) {
            return None;
        }
        let set = self.view.memories();
        let is_gone = |id: &MemoryId| !set.memories().find(id).is_ok_and(|memory| !memory.is_archived());
        let mut gone: Vec<MemoryId> = self.session.listed.extract_if(.., is_gone).collect();
        for recalled in &mut self.session.recalled {
            if !recalled.is_retracted && is_gone(&recalled.id) {
                recalled.is_retracted = true;
                if !gone.contains(&recalled.id) {
                    gone.push(recalled.id.clone());
                }
            }
        }
        let gone: Vec<&str> = gone.iter().map(MemoryId::as_str).collect();
        if gone.is_empty() {
            return None;
        }
        Some(format!("{} has been archived since you were given it; stop relying on it.", gone.join(", ")))
    }

    /// For a compaction, after which the conversation no longer holds them.
    pub fn forget_all(&mut self) {
        self.session.recalled.clear();
        self.session.known.clear();
        self.session.listed.clear();
    }

    fn note_file(&mut self, path: &str) {
        let files = &mut self.session.recent_files;
        files.retain(|file| file != path);
        files.push(path.to_owned());
        files.drain(..files.len().saturating_sub(RECENT_FILES));
    }

    /// The lines for as many as there is room for.
    fn give(&mut self, set: &MemorySet, picks: &[Pick<'_>]) -> Result<Option<String>> {
        if picks.is_empty() {
            return Ok(None);
        }
        let used: usize = self.session.recalled.iter().map(|recalled| recalled.chars).sum();
        let room = self.budget.min((self.budget * RECALLS_PER_CONVERSATION).saturating_sub(used));
        let share = (self.budget / picks.len().max(1)).saturating_sub(1).max(1);
        let memories: Vec<&Memory> = picks.iter().map(|pick| pick.memory).collect();
        let cautions = Cautions::about(&self.view.project, set, &memories);
        let lines = fitting(picks.iter().map(|pick| entry(pick, &cautions, share)), room).lines;
        if lines.is_empty() {
            return Ok(None);
        }
        let mut ids = Vec::new();
        for (Pick { memory, why, .. }, line) in picks.iter().zip(&lines) {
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

/// A memory and its warnings, in at most `limit` characters. Where their reasons would crowd it out, a word stands for each.
fn entry(pick: &Pick<'_>, cautions: &Cautions, limit: usize) -> String {
    let warnings = cautions.lines(pick.memory);
    let length = warnings.chars().count();
    if length > limit / 2 {
        return line(pick, &cautions.words(pick.memory), limit);
    }
    line(pick, &[], limit - length) + &warnings
}

/// Such as `- mem-0007 (2026-02-11, excerpt) Title: text`.
fn line(pick: &Pick<'_>, states: &[&str], limit: usize) -> String {
    let memory = pick.memory;
    let mut notes = vec![memory.day.map_or_else(|| "undated".to_owned(), |day| day.to_string())];
    notes.extend(states.iter().map(|&state| state.to_owned()));
    let title = memory.title.as_ref().map(|title| format!("{}: ", clipped(title, TITLE_CHARS))).unwrap_or_default();
    let head = |notes: &[String]| format!("- {} ({}) {title}", memory.id, notes.join(", "));

    let whole = head(&notes) + &one_line(&memory.summary);
    if whole.chars().count() <= limit {
        return clipped(&whole, limit);
    }
    notes.push("excerpt".to_owned());
    let head = head(&notes);
    let excerpt = pick.excerpt(limit.saturating_sub(head.chars().count()));
    clipped(&(head + &excerpt), limit)
}
