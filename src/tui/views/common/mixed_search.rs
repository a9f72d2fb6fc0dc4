//! The search of a view that mixes tasks and memories with other things, which are searched for literal words.

use std::collections::HashSet;

use crate::model::query::{Query, Searched};
use crate::model::time::Time;
use crate::project::Found;
use crate::search::Highlighter;
use crate::tui::state::data::{Data, Subject};
use crate::tui::state::pane::Pane;
use crate::tui::widgets::list::Row;

pub struct MixedSearch {
    query: Query,
    tasks: HashSet<usize>,
    memories: HashSet<usize>,
    highlighter: Highlighter,
}

impl MixedSearch {
    pub fn of(pane: &mut Pane, data: &Data, now: Time) -> Self {
        let query = pane.query(Searched::Mixed(data.backlog()), now);
        let tasks = data.task_set.find(&query, false);
        let memories = data.memory_set.find(&query, false, data.backlog());
        let mut phrases: Vec<String> = query.words.split_whitespace().map(str::to_lowercase).collect();
        phrases.extend(query.phrases());
        Self {
            tasks: tasks.positions.into_iter().collect(),
            memories: memories.positions.into_iter().collect(),
            highlighter: memories.highlighter.with_phrases(&phrases),
            query,
        }
    }

    pub fn admits(&self, subject: Subject) -> bool {
        match subject {
            Subject::Task(position) => self.tasks.contains(&position),
            Subject::Memory(position) => self.memories.contains(&position),
        }
    }

    pub fn admits_text(&self, text: &str) -> bool {
        self.query.admits_text(text)
    }

    /// For the rows that it admitted.
    pub fn into_found(self, rows: &[Row]) -> Found {
        Found {
            positions: rows.iter().filter_map(Row::position).collect(),
            highlighter: self.highlighter,
            ..Found::default()
        }
    }
}
