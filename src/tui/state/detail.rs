//! The detail pane: which tab shows, the files behind it, and its text.
//!
//! The text is built and wrapped once, and again only when the row, the tab, the area or the data has changed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use strum::VariantArray;

use crate::model::id::TaskId;
use crate::model::task::Task;
use crate::model::task::code::Code;
use crate::project::TaskFiles;
use crate::search::Highlighter;
use crate::tui::action::Target;
use crate::tui::state::event::{Effect, Question};
use crate::tui::state::layout::Layout;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::{inset, take_top};
use crate::tui::widgets::list::RowKey;
use crate::tui::widgets::page::{Page, PageLine, wrap_within};
use crate::tui::widgets::paint::{put, put_rule, put_scrolled};
use crate::tui::widgets::spans::{Spans, span};
use crate::tui::widgets::tabs::{tab_at, tab_row};

/// A lower pane has no room to spare for a second title line or a blank row.
const ROOMY_FROM_ROWS: u16 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray)]
pub enum TaskTab {
    #[default]
    Brief,
    Plan,
    Log,
    Memories,
    Git,
    Evidence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray)]
pub enum MemoryTab {
    #[default]
    Text,
    Raw,
    History,
}

/// Which tabs a view's detail has. Views with the same set stay on the same tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabSet {
    None,
    Task,
    Memory,
}

/// What a view puts in the pane.
pub enum Description {
    Row(RowDescription),
    /// Lines that are wrapped already, with no header.
    Lines(Vec<PageLine>),
}

impl Description {
    pub const EMPTY: Self = Self::Lines(Vec::new());
}

pub struct RowDescription {
    pub title: Spans,
    pub facts: Spans,
    pub tabs: Vec<String>,
    pub page: Page,
}

pub struct DetailAreas {
    pub header: Rect,
    pub tabs: Rect,
    pub text: Rect,
}

#[derive(Default)]
pub struct Detail {
    pub is_focused: bool,
    pub task_tab: TaskTab,
    pub memory_tab: MemoryTab,
    header: Vec<Spans>,
    tabs: Vec<String>,
    lines: Vec<PageLine>,
    scroll: usize,
    /// The row and the tab that `lines` show, and the area that they were made for.
    shown_row: Option<RowKey>,
    shown_tab: usize,
    built_for: Option<Rect>,
    /// Of the selected task, and the row that they were read for.
    files: TaskFiles,
    files_read_for: Option<RowKey>,
    /// Of the ancestor whose plan it stands under, if there is one.
    files_above: Option<TaskFiles>,
    /// What git last said, and about which task.
    code: Option<(TaskId, Code)>,
    code_asked_for: Option<TaskId>,
}

impl Detail {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }

    pub fn tab(&self, set: TabSet) -> usize {
        match set {
            TabSet::None => 0,
            TabSet::Task => self.task_tab as usize,
            TabSet::Memory => self.memory_tab as usize,
        }
    }

    /// Counts round in both directions.
    pub fn set_tab(&mut self, set: TabSet, tab: isize) {
        match set {
            TabSet::None => {}
            TabSet::Task => self.task_tab = counted_round(TaskTab::VARIANTS, tab),
            TabSet::Memory => self.memory_tab = counted_round(MemoryTab::VARIANTS, tab),
        }
    }

    pub fn files(&self) -> &TaskFiles {
        &self.files
    }

    pub fn set_files(&mut self, files: TaskFiles) {
        self.files = files;
        self.files_above = None;
        self.invalidate();
    }

    /// Those that have the plan that the selected task stands under.
    pub fn plan_files(&self) -> &TaskFiles {
        self.files_above.as_ref().unwrap_or(&self.files)
    }

    pub fn set_files_above(&mut self, files: TaskFiles) {
        self.files_above = Some(files);
        self.invalidate();
    }

    /// Has the files read, and git asked, again.
    pub fn forget_files(&mut self) {
        self.files_read_for = None;
        self.code_asked_for = None;
    }

    /// Asks for a task's files, and for those of an ancestor whose plan it stands under, once for each row.
    pub fn request_files(&mut self, row: RowKey, task: &Task, above: Option<&Task>, effects: &mut Vec<Effect>) {
        if self.files_read_for != Some(row) {
            self.files_read_for = Some(row);
            effects.push(Effect::ReadTask(Box::new(task.clone())));
            if let Some(above) = above {
                effects.push(Effect::ReadAbove(Box::new(above.clone())));
            }
        }
    }

    /// Asks git about the task whose Git tab is open, once each time that it opens.
    pub fn request_code(&mut self, task: Option<&Task>, effects: &mut Vec<Effect>) {
        let Some(task) = task else {
            self.code_asked_for = None;
            return;
        };
        if self.code_asked_for.as_ref() != Some(&task.id) {
            self.code_asked_for = Some(task.id.clone());
            effects.push(Effect::Ask(Question::Code(Box::new(task.clone()))));
        }
    }

    pub fn code_of(&self, task: &TaskId) -> Option<&Code> {
        let (answered_for, code) = self.code.as_ref()?;
        if answered_for == task { Some(code) } else { None }
    }

    pub fn set_code(&mut self, task: TaskId, code: Code) {
        self.code = Some((task, code));
        self.invalidate();
    }

    /// Another row or tab starts at its top.
    pub fn turn_to(&mut self, row: Option<RowKey>, tab: usize) {
        if self.shown_row != row || self.shown_tab != tab {
            self.shown_row = row;
            self.shown_tab = tab;
            self.scroll = 0;
            self.invalidate();
        }
    }

    pub fn is_built_for(&self, pane: Rect) -> bool {
        self.built_for == Some(pane)
    }

    pub fn build(&mut self, description: Description, pane: Rect, highlighter: &Highlighter, theme: &Theme) {
        self.built_for = Some(pane);
        match description {
            Description::Lines(lines) => {
                self.header.clear();
                self.tabs.clear();
                self.lines = lines;
            }
            Description::Row(RowDescription { title, facts, tabs, mut page }) => {
                let width = usize::from(inset(pane).width);
                let is_roomy = pane.height >= ROOMY_FROM_ROWS;
                self.header = wrap_within(&title, width, if is_roomy { 3 } else { 1 });
                self.header.extend(wrap_within(&facts, width, if is_roomy { 2 } else { 1 }));
                self.tabs = tabs;
                page.highlight(highlighter, theme);
                self.lines = page.wrap(width);
            }
        }
    }

    pub fn areas(&self, pane: Rect) -> DetailAreas {
        let mut text = inset(pane);
        let header = take_top(&mut text, self.header.len() as u16);
        let tabs = take_top(&mut text, u16::from(!self.tabs.is_empty()));
        if pane.height >= ROOMY_FROM_ROWS && !self.header.is_empty() {
            take_top(&mut text, 1);
        }
        DetailAreas { header, tabs, text }
    }

    #[cfg(test)]
    pub fn scroll(&self) -> usize {
        self.scroll
    }

    pub fn scroll_to(&mut self, line: usize) {
        self.scroll = line;
    }

    pub fn scroll_by(&mut self, lines: isize) {
        self.scroll = self.scroll.saturating_add_signed(lines);
    }

    pub fn scroll_half_pages(&mut self, half_pages: isize, pane: Rect) {
        let half_page = (self.areas(pane).text.height as isize / 2).max(1);
        self.scroll_by(half_pages * half_page);
    }

    /// Scrolling may overshoot, since the text's length is known only once it has been built.
    pub fn clamp_scroll(&mut self, pane: Rect) {
        let height = usize::from(self.areas(pane).text.height);
        self.scroll = self.scroll.min(self.lines.len().saturating_sub(height));
    }

    pub fn tab_in_column(&self, column: u16) -> Option<usize> {
        tab_at(self.tabs.iter().map(String::as_str), column)
    }

    /// Where this row of the text on screen leads.
    pub fn target_in_row(&self, row: u16) -> Option<Target> {
        self.lines.get(self.scroll + usize::from(row))?.target.clone()
    }

    pub fn draw(&self, set: TabSet, layout: &Layout, theme: &Theme, buffer: &mut Buffer) {
        let rule = if self.is_focused { theme.accent } else { theme.rule };
        if layout.divider.width == 1 {
            for row in 0..usize::from(layout.divider.height) {
                put(buffer, layout.divider, row, vec![span("│", rule)]);
            }
        } else {
            put_rule(buffer, inset(layout.divider), rule);
        }
        let areas = self.areas(layout.detail);
        for (row, line) in self.header.iter().enumerate() {
            put(buffer, areas.header, row, line.clone());
        }
        put(buffer, areas.tabs, 0, tab_row(self.tabs.iter().map(String::as_str), self.tab(set), theme));
        put_scrolled(buffer, areas.text, &self.lines, self.scroll, theme);
    }
}

fn counted_round<Tab: Copy>(tabs: &[Tab], number: isize) -> Tab {
    tabs[number.rem_euclid(tabs.len() as isize) as usize]
}
