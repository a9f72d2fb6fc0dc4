//! What a view has to answer. The defaults are those of a plain list.
//!
//! A `position` is the number that the view put in one of its rows. It is valid until the data changes, after which
//! the rows are worked out again before anything else is asked.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::model::activity::worktree::Site;
use crate::model::id::EntryId;
use crate::model::time::Time;
use crate::project::{Obstacle, OperationReport, Request};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TabSet};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::Filter;
use crate::tui::views::common::rows::position_in_line;
use crate::tui::widgets::list::{List, RowKey};

/// What rows are worked out from.
pub struct RowSource<'a> {
    pub data: &'a Data,
    pub now: Time,
    /// Of the list.
    pub width: usize,
    pub is_person_away: bool,
    pub is_detail_focused: bool,
}

/// The number on a view's tab.
pub enum TabCount {
    None,
    /// Shown where there is room.
    Total(usize),
    /// How much waits for the person, which shows at any width.
    Waiting(usize),
}

/// What the help says about a view, beside its keys.
pub struct ViewHelp {
    /// Each with its meaning.
    pub symbols: &'static [(&'static str, &'static str)],
    /// Examples, if the view can be searched.
    pub filters: Option<&'static str>,
}

pub trait ViewModel {
    // Rows.

    /// Says whether the change makes the rows stale. Every view is told, whether it shows or not.
    fn take_in(&mut self, change: Change, data: &Data, effects: &mut Vec<Effect>) -> bool;

    /// Works out the rows, and puts them in the pane. Only the view that shows is asked, and only if they are stale.
    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, effects: &mut Vec<Effect>);

    /// Whether rows that are otherwise fresh suit a list of this width.
    fn fits(&self, _width: usize) -> bool {
        true
    }

    /// The task or memory of this worktree that a row stands for.
    fn subject(&self, position: usize) -> Option<Subject>;

    /// Whose files a row is read from, and what it stands for among those.
    fn origin(&self, position: usize) -> (Site, Option<Subject>) {
        (Site::Here, self.subject(position))
    }

    /// Where a task or memory is among the view's own data, for a view that lists them.
    fn position_of(&self, _id: &EntryId, _data: &Data) -> Option<usize> {
        None
    }

    /// The tabs of its detail.
    fn tabs(&self) -> TabSet {
        TabSet::None
    }

    // Actions.

    /// `None` for an action that means the same in every view.
    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer>;

    /// For an action that was on offer. With `None`, the app gives it the meaning that it has in every view.
    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response>;

    /// Goes to what the row links to, or asks which.
    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response;

    /// The source of what the detail shows, for the clipboard.
    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String;

    /// The filters that make sense here.
    fn filters(&self, _scene: &Scene<'_>) -> Vec<Filter> {
        Vec::new()
    }

    /// Whether the view is in a mode of its own that Esc leaves.
    fn has_mode_to_leave(&self) -> bool {
        false
    }

    fn leave_mode(&mut self, _data: &Data) {}

    /// The row to go on to, where a change settles the selected one. It is asked before the rows are replaced.
    fn next_after(&self, _request: &Request, _report: &OperationReport, _scene: &Scene<'_>) -> Option<RowKey> {
        None
    }

    // The cursor.

    fn step(&self, list: &mut List, by: isize) {
        list.step(by);
    }

    /// For when the search has changed.
    fn select_best_match(&self, list: &mut List) {
        list.go_to_top();
    }

    /// The positions that match the search, in a view that only dims the others.
    fn undimmed(&self) -> Option<&HashSet<usize>> {
        None
    }

    /// What is drawn at a point of the list's area.
    fn position_at(&self, list: &List, at: Position, _width: usize) -> Option<usize> {
        position_in_line(list, at.y)
    }

    /// Scrolls to the cursor, before a frame.
    fn settle(&mut self, list: &mut List, size: Size) {
        list.settle(size.height.into());
    }

    // Drawing.

    fn shape(&self) -> Shape {
        Shape::LIST
    }

    /// Only while there are rows or matches, and the list has room.
    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer);

    /// The line that its shape asks for, with or without rows.
    fn draw_strip(&self, _scene: &Scene<'_>, _area: Rect, _buffer: &mut Buffer) {}

    /// The detail of the selected row, for a pane of this many columns.
    fn describe(&self, scene: &Scene<'_>, width: usize) -> Description;

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText;

    /// For the header: the switches that are not in their usual position.
    fn modes(&self, scene: &Scene<'_>) -> Vec<String>;

    fn tab_count(&self, _data: &Data) -> TabCount {
        TabCount::None
    }

    /// Why the search is by words only, in a project that asks for more.
    fn search_obstacle(&self, _pane: &Pane) -> Option<Obstacle> {
        None
    }

    fn help(&self) -> ViewHelp;
}
