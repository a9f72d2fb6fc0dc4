//! The detail pane: which tab shows, and its text wrapped for the screen.

use ratatui::layout::Rect;

use crate::model::id::TaskId;
use crate::model::task::code::Code;
use crate::project::TaskFiles;
use crate::tui::app::{App, Effect, Question};
use crate::tui::layout::{inset, take_top};
use crate::tui::pages::{Page, PageLine};
use crate::tui::spans::Spans;
use crate::tui::{View, pages};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskTab {
    #[default]
    Brief,
    Plan,
    Log,
    Memories,
    Git,
    Evidence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryTab {
    #[default]
    Text,
    Raw,
    History,
}

const TASK_TABS: [TaskTab; 6] =
    [TaskTab::Brief, TaskTab::Plan, TaskTab::Log, TaskTab::Memories, TaskTab::Git, TaskTab::Evidence];
const MEMORY_TABS: [MemoryTab; 3] = [MemoryTab::Text, MemoryTab::Raw, MemoryTab::History];
/// A lower pane has no room to spare for a second title line or a blank row.
const ROOMY_FROM_ROWS: u16 = 16;

#[derive(Default)]
pub struct Detail {
    pub is_focused: bool,
    pub task_tab: TaskTab,
    pub memory_tab: MemoryTab,
    pub header: Vec<Spans>,
    pub tabs: Vec<String>,
    pub lines: Vec<PageLine>,
    pub scroll: usize,
    /// Of its text, for a page that is set in columns.
    pub width: usize,
    /// The selected task's files, and the key of its row.
    pub files: TaskFiles,
    files_of: Option<u64>,
    /// What git last said, and about which task.
    pub code: Option<(TaskId, Code)>,
    code_asked_for: Option<TaskId>,
    /// The row and tab that `lines` show, and the area they were made for.
    subject: Option<(Option<u64>, usize)>,
    built_for: Option<Rect>,
}

impl Detail {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }

    pub fn forget_files(&mut self) {
        (self.files_of, self.code_asked_for) = (None, None);
    }

    pub fn set_files(&mut self, files: TaskFiles) {
        self.files = files;
        self.invalidate();
    }

    /// The header, the row of tabs, and the text.
    pub fn areas(&self, pane: Rect) -> [Rect; 3] {
        let mut rest = inset(pane);
        let heights = [
            self.header.len() as u16,
            u16::from(!self.tabs.is_empty()),
            u16::from(pane.height >= ROOMY_FROM_ROWS && !self.header.is_empty()),
        ];
        let [header, tabs, _] = heights.map(|height| take_top(&mut rest, height));
        [header, tabs, rest]
    }
}

impl App {
    pub fn tab(&self) -> usize {
        match self.view {
            View::Backlog | View::Graph => self.detail.task_tab as usize,
            View::Memory => self.detail.memory_tab as usize,
            View::Audit | View::Inbox | View::Context | View::Stats => 0,
        }
    }

    /// Counts round in both directions.
    pub(super) fn set_tab(&mut self, tab: isize) {
        match self.view {
            View::Backlog | View::Graph => {
                self.detail.task_tab = TASK_TABS[tab.rem_euclid(TASK_TABS.len() as isize) as usize]
            }
            View::Memory => self.detail.memory_tab = MEMORY_TABS[tab.rem_euclid(MEMORY_TABS.len() as isize) as usize],
            View::Audit | View::Inbox | View::Context | View::Stats => {}
        }
    }

    pub(super) fn request_task_files(&mut self) {
        let key = self.pane().list.selected_key();
        let reviewed =
            self.review.as_ref().map(|review| self.tasks().find(&review.id).ok().map(|task| &self.tasks().tasks[task]));
        let key = key.or(reviewed.map(|_| 0));
        if let Some(task) = reviewed.unwrap_or(self.selected_task()).filter(|_| self.detail.files_of != key).cloned() {
            self.detail.files_of = key;
            self.effects.push(Effect::ReadTask(Box::new(task)));
        }
    }

    /// Git is asked only while its tab is open.
    pub(super) fn request_code(&mut self) {
        let task =
            self.selected_task().filter(|_| self.view.shows_tasks() && self.detail.task_tab == TaskTab::Git).cloned();
        let asked = std::mem::replace(&mut self.detail.code_asked_for, task.as_ref().map(|task| task.id.clone()));
        self.effects.extend(
            task.filter(|task| asked.as_ref() != Some(&task.id))
                .map(|task| Effect::Ask(Question::Code(Box::new(task)))),
        );
    }

    pub(super) fn settle_detail(&mut self, area: Rect) {
        let subject = Some((self.pane().list.selected_key(), self.tab()));
        if self.detail.subject != subject {
            (self.detail.subject, self.detail.scroll, self.detail.built_for) = (subject, 0, None);
        }
        if area.is_empty() {
            return;
        }
        if self.detail.built_for != Some(area) && self.view == View::Stats {
            let width = usize::from(inset(area).width);
            (self.detail.header, self.detail.tabs, self.detail.built_for) = (Vec::new(), Vec::new(), Some(area));
            self.detail.lines = pages::stats::page(self, width).wrap(width + 1);
        } else if self.detail.built_for != Some(area) {
            let width = usize::from(inset(area).width);
            self.detail.width = width;
            let (title, facts, tabs, text) =
                self.selected_subject().map(|subject| self.describe(subject)).unwrap_or_default();
            let mut page = Page::default();
            if let Some(unseen) = self.looked_at().filter(|_| self.view != View::Inbox).and_then(|id| self.unseen(&id))
            {
                pages::digest::unseen(&mut page, self, unseen);
                page.space();
            }
            page.append(text);
            let highlighter = &self.pane().highlighter;
            page.highlight(highlighter, self.theme());
            let mut header = pages::wrap_within(&title, width, if area.height >= ROOMY_FROM_ROWS { 3 } else { 1 });
            header.extend(pages::wrap_within(&facts, width, if area.height >= ROOMY_FROM_ROWS { 2 } else { 1 }));
            (self.detail.header, self.detail.tabs, self.detail.lines) = (header, tabs, page.wrap(width));
            self.detail.built_for = Some(area);
        }
        let [.., text] = self.detail.areas(area);
        self.detail.scroll = self.detail.scroll.min(self.detail.lines.len().saturating_sub(text.height.into()));
    }
}
