//! What has happened since the user's last message, as far as a lesson could come of it.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::agent::learning::step::Step;
use crate::agent::text::clipped;
use crate::model::id::TaskId;
use crate::model::secrets;

const MAX_STEPS: usize = 200;
const MAX_FILES: usize = 5;
const WORDS_CHARS: usize = 600;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnLog {
    pub(super) prompt: String,
    /// Whether the agent had done anything before, which the message could be about.
    pub(super) is_reply: bool,
    pub(super) steps: Vec<Step>,
    edits: usize,
    /// The reads and searches before the first edit.
    pub(super) lookups: usize,
    /// The first few that were edited.
    pub(super) files: Vec<String>,
    /// The tasks in whose logs a lesson was marked.
    pub(super) logs: Vec<TaskId>,
    pub(super) has_saved: bool,
}

impl TurnLog {
    pub fn of_first_message(prompt: &str) -> Self {
        Self { prompt: masked_words(prompt), ..Self::default() }
    }

    pub fn of_reply(prompt: &str) -> Self {
        Self { is_reply: true, ..Self::of_first_message(prompt) }
    }

    /// Masked, and cut short.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    pub fn note_lookup(&mut self) {
        if self.edits == 0 {
            self.lookups += 1;
        }
    }

    pub fn note_command(&mut self, text: String, exit_code: i64) {
        let failure = if exit_code == 0 { None } else { Some(format!("exit {exit_code}")) };
        self.add(Step { text, is_command: true, failure, edits: self.edits });
    }

    pub fn note_failed_call(&mut self, text: String) {
        self.add(Step { text, is_command: false, failure: Some("failed".to_owned()), edits: self.edits });
    }

    pub fn note_edit(&mut self, path: &str) {
        self.edits += 1;
        if self.files.len() < MAX_FILES && !self.files.iter().any(|file| file == path) {
            self.files.push(path.to_owned());
        }
    }

    pub fn note_marked_lesson(&mut self, task: TaskId) {
        self.logs.push(task);
    }

    pub fn note_saved_memory(&mut self) {
        self.has_saved = true;
    }

    fn add(&mut self, step: Step) {
        self.steps.push(step);
        let excess = self.steps.len().saturating_sub(MAX_STEPS);
        self.steps.drain(..excess);
    }
}

/// Nobody chose to keep these words, so they are masked more eagerly than a memory's.
pub(super) fn masked_words(text: &str) -> String {
    static TOLD_SECRET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)(pass(?:word|phrase)|secret|api key)( is |: *|=)[!-~]+").expect("it is valid")
    });
    let start: String = text.chars().take(4 * WORDS_CHARS).collect();
    let masked = secrets::mask(&start);
    clipped(&TOLD_SECRET.replace_all(&masked, format!("$1${{2}}{}", secrets::MASK)), WORDS_CHARS)
}
