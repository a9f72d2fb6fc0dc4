//! Works out the current view's rows from the data and the search.

use std::collections::HashSet;

use crate::model::query::{Query, Searched};
use crate::project::{Found, find_audit};
use crate::tui::View;
use crate::tui::app::{App, Effect, Question};
use crate::tui::layout::Layout;
use crate::tui::views::{Row, Subject, audit_rows, memory_rows};

impl App {
    pub(super) fn refresh_rows(&mut self) {
        let width = usize::from(Layout::of(self).list_size.width);
        if !std::mem::take(&mut self.pane_mut().is_stale) && (self.view != View::Graph || self.graph.width == width) {
            return;
        }
        let searched = match self.view {
            View::Backlog | View::Graph => Searched::Tasks(self.task_set.backlog()),
            View::Memory => Searched::Memories,
            View::Audit => Searched::Audit,
            View::Inbox | View::Context | View::Stats => Searched::Mixed(self.task_set.backlog()),
        };
        let query = self.panes[self.view as usize].query(searched, self.now);
        if self.view == View::Memory {
            self.request_meaning(&query.words);
        }
        let (backlog, shows_archive) = (self.task_set.backlog(), self.pane().shows_archive);
        let is_first_fill = self.graph.width == 0;
        let (rows, found) = match self.view {
            View::Backlog => {
                let found = self.task_set.find(&query, shows_archive);
                (self.backlog.rows(backlog, &found), found)
            }
            View::Graph => (self.graph.rows(backlog, width), self.task_set.find(&query, shows_archive)),
            View::Memory => {
                let found = self.memory_set.find_with_meaning(&query, &self.refinement.meaning, shows_archive, backlog);
                (memory_rows(self.memory_set.memories(), &found, self.now), found)
            }
            View::Audit => {
                let found = find_audit(&self.audit.entries, &query);
                (audit_rows(&self.audit.entries, &found, self.now), found)
            }
            View::Inbox | View::Context => self.mixed_rows(&query),
            View::Stats => {
                return self
                    .effects
                    .push(Effect::Ask(Question::Stats(self.memory_set.clone(), self.stats.since(self.now))));
            }
        };
        let follows = self.view == View::Audit || (self.view == View::Inbox && self.read_tracker.is_away(self.now));
        let (backlog, pane) = (self.task_set.backlog(), &mut self.panes[self.view as usize]);
        let is_following = follows && pane.list.is_at_top() && !self.detail.is_focused;
        pane.list.replace(rows);
        if is_following {
            pane.list.go_to_top();
        }
        if self.view == View::Graph {
            self.graph.set_matches(&found, !pane.search.trim().is_empty());
            if is_first_fill
                && let Some(first) = pane
                    .list
                    .items()
                    .map(|(_, task, _)| task)
                    .min_by_key(|&task| (!backlog.graph.has_edges(task), backlog.stage(task)))
            {
                pane.list.select(first);
            }
        }
        (pane.matches, pane.is_ranked, pane.highlighter) = (found.positions.len(), found.is_ranked, found.highlighter);
        self.detail.invalidate();
    }

    /// For the views that mix tasks and memories with other things, which are searched for literal words.
    fn mixed_rows(&mut self, query: &Query) -> (Vec<Row>, Found) {
        let tasks = self.task_set.find(query, false);
        let memories = self.memory_set.find(query, false, self.task_set.backlog());
        let found = tasks.positions.iter().map(|&task| Subject::Task(task));
        let found: HashSet<Subject> =
            found.chain(memories.positions.iter().map(|&memory| Subject::Memory(memory))).collect();
        let block = self.context.block(&self.overview);
        let admit = |subject: Subject| match subject {
            Subject::Item(item) => query.admits_text(&self.inbox.items[item].title),
            Subject::Section(section) => {
                block.is_some_and(|block| query.admits_text(block.section_text(&block.sections[section])))
            }
            _ => found.contains(&subject),
        };
        let rows = match self.view {
            View::Inbox => {
                let shown: Vec<usize> =
                    (0..self.inbox.items.len()).filter(|&item| admit(self.inbox.subject(item))).collect();
                self.inbox.rows(&shown)
            }
            _ => self.context.rows(&self.overview, self.memory_set.memories(), admit),
        };
        let words: Vec<String> = query.words.split_whitespace().map(str::to_lowercase).collect();
        let highlighter = memories.highlighter.with_phrases(&[words, query.phrases()].concat());
        let positions = rows.iter().filter_map(Row::position).collect();
        (rows, Found { positions, highlighter, ..Found::default() })
    }
}
