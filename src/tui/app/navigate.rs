//! Moving the selection: within a view, and along edges.

use crate::tui::View;
use crate::tui::action::Motion;
use crate::tui::app::{App, Effect};
use crate::tui::layout::Layout;
use crate::tui::overlay::Item;
use crate::tui::views::CARD_ROWS;

impl App {
    pub(super) fn show(&mut self, view: View) {
        // The backlog and the graph are two pictures of the same tasks, so the selection goes along.
        let task = self.selected().filter(|_| self.view.shows_tasks() && view.shows_tasks());
        // The first row was not chosen by anyone, and without edges it would open the graph at its dullest.
        let task = task
            .filter(|&task| view != View::Graph || !self.pane().list.is_at_top() || self.tasks().graph.has_edges(task));
        if (self.view == View::Context) != (view == View::Context) {
            self.effects.push(Effect::FollowContexts(view == View::Context));
        }
        self.view = view;
        self.detail.is_focused = false;
        self.detail.invalidate();
        self.detail.forget_files();
        self.pane_mut().is_stale |= view == View::Stats;
        self.refresh_rows();
        if let Some(task) = task {
            self.pane_mut().list.select(task);
        }
    }

    /// The inbox opens on what is most urgent.
    pub(super) fn switch_to(&mut self, view: View) {
        self.show(view);
        if view == View::Inbox {
            self.pane_mut().list.go_to_top();
        }
    }

    pub(super) fn set_search(&mut self, search: String) {
        if self.pane().search == search {
            return;
        }
        let is_cleared = search.trim().is_empty();
        self.restale().search = search;
        self.refresh_rows();
        match (self.view, self.graph.best_match) {
            _ if is_cleared => {}
            (View::Graph, Some(best)) => _ = self.pane_mut().list.select(best),
            (View::Graph, None) => {}
            _ => self.pane_mut().list.go_to_top(),
        }
    }

    pub(super) fn toggle_term(&mut self, term: &str) {
        let search = self.pane().with_term_toggled(term);
        self.set_search(search);
    }

    /// The graph keeps what does not match, so there the arrows skip it while a search is typed.
    pub(super) fn step_through_matches(&mut self, by: isize) {
        let Some(matches) = self.graph.matches.as_ref().filter(|_| self.view == View::Graph) else {
            return self.step_selection(by);
        };
        let list = &self.pane().list;
        let rows = || list.items().filter(|(_, task, _)| matches.contains(task)).map(|(row, ..)| row);
        let next = if by < 0 { rows().rfind(|row| *row < list.cursor) } else { rows().find(|row| *row > list.cursor) };
        self.pane_mut().list.cursor = next.unwrap_or(list.cursor);
    }

    pub(super) fn step_selection(&mut self, by: isize) {
        match self.view {
            View::Backlog if self.backlog.is_board => self.step_on_board(0, by),
            _ => self.pane_mut().list.step(by),
        }
    }

    fn step_on_board(&mut self, across: isize, down: isize) {
        let list = &self.pane().list;
        self.pane_mut().list.cursor = self.backlog.board(list, self.size.width.into()).step(list.cursor, across, down);
    }

    pub(super) fn scroll_detail(&mut self, half_pages: isize) {
        let [.., text] = self.detail.areas(Layout::of(self).detail);
        self.detail.scroll = self.detail.scroll.saturating_add_signed(half_pages * (text.height as isize / 2).max(1));
    }

    pub(super) fn move_by(&mut self, motion: Motion) {
        if self.detail.is_focused || self.view == View::Stats {
            return match motion {
                Motion::Vertical(by) => self.detail.scroll = self.detail.scroll.saturating_add_signed(by),
                Motion::Horizontal(by) => self.set_tab(self.tab() as isize + by),
                Motion::Page(by) => self.scroll_detail(2 * by),
                Motion::Top => self.detail.scroll = 0,
                Motion::Bottom => self.detail.scroll = usize::MAX,
            };
        }
        let (is_board, is_boxes) =
            (self.view == View::Backlog && self.backlog.is_board, self.view == View::Graph && self.graph.is_boxes);
        let rows_per_item = if is_board || is_boxes { CARD_ROWS } else { 1 };
        let page = (usize::from(Layout::of(self).list_size.height) / rows_per_item).saturating_sub(1).max(1) as isize;
        match motion {
            Motion::Vertical(down) if is_boxes => self.step_between_boxes(0, down),
            Motion::Horizontal(across) if is_boxes => self.step_between_boxes(across, 0),
            Motion::Horizontal(across) if is_board => self.step_on_board(across, 0),
            Motion::Horizontal(across) if self.view == View::Graph => self.follow_edge(across < 0),
            Motion::Horizontal(by) => self.set_tab(self.tab() as isize + by),
            Motion::Vertical(by) => self.step_selection(by),
            Motion::Page(by) => self.step_selection(by * page),
            Motion::Top => self.step_selection(isize::MIN),
            Motion::Bottom => self.step_selection(isize::MAX),
        }
    }

    fn step_between_boxes(&mut self, across: isize, down: isize) {
        if let Some(next) = self.selected().and_then(|task| self.graph.neighbour(self.tasks(), task, across, down)) {
            self.pane_mut().list.select(next);
        }
    }

    pub(super) fn follow_edge(&mut self, to_prerequisite: bool) {
        let Some(task) = self.selected() else { return };
        let (backlog, id) = (self.tasks(), &self.tasks().tasks[task].id);
        let (others, verb) = match to_prerequisite {
            true => (&backlog.graph.waits_for[task], "waits for"),
            false => (&backlog.graph.unblocks[task], "unblocks"),
        };
        let items: Vec<Item> = others.iter().map(|&other| self.task_item(other)).collect();
        self.go_or_ask(format!("{id} {verb}"), items, format!("{id} {verb} no task"));
    }
}
