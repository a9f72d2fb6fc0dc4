//! Moving the cursor within a view: by keys, by the mouse, and after a change.

use std::collections::HashSet;

use ratatui::layout::{Position, Rect};

use crate::project::{OperationReport, Request, TaskEdit};
use crate::tui::action::{Motion, Target};
use crate::tui::app::browser::Browser;
use crate::tui::state::layout::Layout;
use crate::tui::state::scene::Shared;
use crate::tui::view::View;
use crate::tui::widgets::list::{ListItem, RowKey};

/// Where the cursor is to go once a change has replaced the rows.
pub enum CursorPlan {
    Stay,
    GoTo(RowKey),
    /// To the first row that is not among these.
    GoToNew(HashSet<RowKey>),
}

impl Browser {
    pub fn step(&mut self, by: isize) {
        self.views.get(self.view).step(&mut self.panes[self.view as usize].list, by);
    }

    /// While a search is typed, the arrows skip what a view only dims.
    pub fn step_through_matches(&mut self, by: isize) {
        self.views.memory.refinement.has_chosen = true;
        let Some(matches) = self.model().undimmed() else {
            self.step(by);
            return;
        };
        let list = &self.pane().list;
        let is_match = |item: &ListItem| matches.contains(&item.position);
        let next = if by < 0 {
            list.items().rfind(|item| item.row < list.cursor() && is_match(item))
        } else {
            list.items().find(|item| item.row > list.cursor() && is_match(item))
        };
        if let Some(item) = next {
            self.list_mut().select_row(item.row);
        }
    }

    pub fn cycle_tab(&mut self, by: isize) {
        let tabs = self.model().tabs();
        self.detail.set_tab(tabs, self.detail.tab(tabs) as isize + by);
    }

    pub fn move_by(&mut self, motion: Motion, layout: &Layout) {
        let shape = self.model().shape();
        if self.detail.is_focused || !shape.has_list {
            self.move_in_detail(motion, layout.detail);
            return;
        }
        let items_in_view = usize::from(layout.list_size.height) / shape.rows_per_item;
        let page = items_in_view.saturating_sub(1).max(1) as isize;
        match motion {
            Motion::Horizontal(by) => self.cycle_tab(by),
            Motion::Vertical(by) => self.step(by),
            Motion::Page(by) => self.step(by * page),
            Motion::Top => self.step(isize::MIN),
            Motion::Bottom => self.step(isize::MAX),
        }
    }

    fn move_in_detail(&mut self, motion: Motion, area: Rect) {
        match motion {
            Motion::Horizontal(by) => self.cycle_tab(by),
            Motion::Vertical(by) => self.detail.scroll_by(by),
            Motion::Page(by) => self.detail.scroll_half_pages(2 * by, area),
            Motion::Top => self.detail.scroll_to(0),
            Motion::Bottom => self.detail.scroll_to(usize::MAX),
        }
    }

    /// Gives the link that was clicked, if one was.
    pub fn click(&mut self, at: Position, layout: &Layout) -> Option<Target> {
        let areas = self.detail.areas(layout.detail);
        if areas.text.contains(at) {
            return self.detail.target_in_row(at.y - areas.text.y);
        }
        if areas.tabs.contains(at) {
            if let Some(tab) = self.detail.tab_in_column(at.x - areas.tabs.x) {
                self.detail.set_tab(self.model().tabs(), tab as isize);
            }
        } else if layout.list.contains(at) {
            self.click_list(Position::new(at.x - layout.list.x, at.y - layout.list.y), layout.list.width.into());
        }
        None
    }

    /// A click on the selected row gives the keys to its detail, or takes them back.
    fn click_list(&mut self, at: Position, width: usize) {
        let list = &self.pane().list;
        let Some(position) = self.model().position_at(list, at, width) else { return };
        let cursor = list.cursor();
        // A task may have several rows, and the nearest is the one that gets selected.
        let row = list.offset() + usize::from(at.y);
        self.list_mut().select_row(row);
        self.list_mut().select(position);
        self.detail.is_focused = self.pane().list.cursor() == cursor && !self.detail.is_focused;
    }

    pub fn toggle_mark(&mut self) {
        self.list_mut().toggle_mark();
        self.step(1);
    }

    /// "All" leaves out what a search has dimmed.
    pub fn mark_all_or_none(&mut self) {
        let list = &mut self.panes[self.view as usize].list;
        if !list.marked().is_empty() {
            list.clear_marks();
            return;
        }
        let undimmed = self.views.get(self.view).undimmed();
        list.mark_only(|position| undimmed.is_none_or(|matches| matches.contains(&position)));
    }

    /// For before the rows are replaced. There is no report if the change was refused.
    pub fn plan_cursor(&self, request: &Request, report: Option<&OperationReport>, shared: &Shared) -> CursorPlan {
        if let Some(report) = report
            && let Some(key) = self.model().next_after(request, report, &self.scene(shared))
        {
            return CursorPlan::GoTo(key);
        }
        // An undo brings an item back, which is then the one to decide on.
        if self.view == View::Inbox && matches!(request, Request::Reverse { .. }) {
            return CursorPlan::GoToNew(self.pane().list.items().map(|item| item.key).collect());
        }
        CursorPlan::Stay
    }

    pub fn place_cursor(&mut self, plan: CursorPlan) {
        let list = self.list_mut();
        let key = match plan {
            CursorPlan::Stay => None,
            CursorPlan::GoTo(key) => Some(key),
            CursorPlan::GoToNew(old_keys) => list.items().map(|item| item.key).find(|key| !old_keys.contains(key)),
        };
        if let Some(key) = key {
            list.select_key(key);
        }
    }

    /// Selects what a change made or brought back, and lets go of the marks and the focus that it has used up.
    pub fn show_result(&mut self, request: &Request, report: &OperationReport, shared: &Shared) {
        if let Some(id) = report.subjects.first() {
            if matches!(request, Request::AddTask { .. } | Request::AddMemory(_) | Request::MergeMemories { .. }) {
                self.reveal(id, shared);
            } else if matches!(
                request,
                Request::Reverse { .. } | Request::EditTasks { edit: TaskEdit { parent: Some(_), .. }, .. }
            ) && let Some(position) = self.model().position_of(id, &shared.data)
            {
                if self.shows_tasks() {
                    self.unfold_to(position, shared.data.backlog());
                    self.redo_rows(shared);
                }
                self.list_mut().select(position);
            }
        }
        // Several marks outlast a change to one entry alone.
        let is_bulk = self.view == View::Inbox && !matches!(request, Request::SaveDraft { .. });
        if is_bulk || report.subjects.len() > 1 || self.pane().list.marked().len() < 2 {
            self.list_mut().clear_marks();
        }
        if self.pane().list.selected().is_none() || self.view == View::Inbox {
            self.detail.is_focused = false;
        }
    }
}
