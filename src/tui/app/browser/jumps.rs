//! Going from one view to another: by its key, along a link, and back. This is where views know of each other.

use crate::model::id::EntryId;
use crate::model::query::term;
use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::tui::action::Action;
use crate::tui::app::browser::Browser;
use crate::tui::app::browser::trail::Departure;
use crate::tui::commands;
use crate::tui::state::data::Data;
use crate::tui::state::detail::TabSet;
use crate::tui::state::event::Effect;
use crate::tui::state::scene::Shared;
use crate::tui::view::View;
use crate::tui::views::tasks;

/// Where a task or memory is at home.
struct Home {
    view: View,
    position: usize,
    is_in_archive: bool,
}

/// What may hide a row.
#[derive(Clone, Copy)]
enum Hindrance {
    OtherPart,
    Search,
    Folded,
    ClosedHidden,
}

/// In the order in which a jump lifts them. A search has folds of its own.
const LIFTED: [Hindrance; 5] =
    [Hindrance::OtherPart, Hindrance::Folded, Hindrance::Search, Hindrance::Folded, Hindrance::ClosedHidden];

impl Browser {
    /// For a view's own key. The inbox opens on what is most urgent.
    pub fn switch_to(&mut self, view: View, shared: &Shared) {
        self.show(view, shared);
        if view == View::Inbox {
            self.list_mut().go_to_top();
        }
    }

    fn show(&mut self, view: View, shared: &Shared) {
        let carried = self.task_to_carry(view, shared.data.backlog());
        if (self.view == View::Context) != (view == View::Context) {
            self.effects.push(Effect::FollowContexts(view == View::Context));
        }
        // The statistics are counted afresh each time that they show.
        if view == View::Stats {
            self.mark_stale(view);
        }
        self.view = view;
        self.detail.is_focused = false;
        self.detail.invalidate();
        self.detail.forget_files();
        self.refresh_rows(shared);
        if let Some(task) = carried {
            tasks::select_nearest(self.list_mut(), shared.data.backlog(), task);
        }
    }

    /// The backlog and the graph are two pictures of the same tasks, so the selection goes along.
    fn task_to_carry(&self, to: View, backlog: &Backlog) -> Option<usize> {
        if !self.shows_tasks() || self.views.get(to).tabs() != TabSet::Task {
            return None;
        }
        let list = &self.pane().list;
        let task = list.selected()?;
        // The first row was not chosen by anyone, and without edges it would open the graph at its dullest.
        let is_dull = to == View::Graph && list.is_at_top() && !backlog.graph.has_edges(task);
        if is_dull { None } else { Some(task) }
    }

    fn departure(&self) -> Option<Departure> {
        Some(Departure { view: self.view, row: self.pane().list.selected_key()?, task_tab: self.detail.task_tab })
    }

    /// Says whether it arrived.
    pub fn jump_to(&mut self, id: &EntryId, shared: &Shared) -> bool {
        let departure = self.departure();
        let has_arrived = self.reveal(id, shared);
        if has_arrived {
            self.trail.note(departure);
        }
        has_arrived
    }

    /// To the audit rows about a task or memory.
    pub fn jump_to_activity(&mut self, id: &str, shared: &Shared) {
        self.trail.note(self.departure());
        self.show(View::Audit, shared);
        let key = if shared.data.find_task(id).is_some() { "task" } else { "link" };
        self.set_search(format!("{} ", term(key, id)), shared);
    }

    /// Selects a task or memory, lifting only as many filters as it takes. Says whether it is there.
    pub(super) fn reveal(&mut self, id: &EntryId, shared: &Shared) -> bool {
        let Some(home) = self.home_of(id, &shared.data) else { return false };
        let was_focused = self.detail.is_focused;
        self.show(home.view, shared);
        self.detail.is_focused = was_focused;
        for hindrance in LIFTED {
            if self.list_mut().select(home.position) {
                return true;
            }
            match (hindrance, home.view == View::Graph) {
                (Hindrance::OtherPart, true) => self.views.graph.refocus(&shared.data.task(home.position).id),
                (Hindrance::OtherPart, false) => self.pane_mut().shows_archive = home.is_in_archive,
                (Hindrance::Search, _) => self.pane_mut().search.clear(),
                (Hindrance::Folded, _) => self.unfold_to(home.position, shared.data.backlog()),
                (Hindrance::ClosedHidden, true) => self.views.graph.show_closed(),
                (Hindrance::ClosedHidden, false) => self.views.backlog.show_closed(),
            }
            self.redo_rows(shared);
        }
        self.list_mut().select(home.position)
    }

    /// The rows have to be worked out again afterwards.
    pub(super) fn unfold_to(&mut self, task: usize, backlog: &Backlog) {
        if self.view == View::Graph {
            self.views.graph.unfold_to(backlog, task);
        } else if self.view == View::Backlog {
            self.views.backlog.unfold_to(backlog, task);
        }
    }

    /// From the graph, a jump stays there if the graph can show the task.
    fn home_of(&self, id: &EntryId, data: &Data) -> Option<Home> {
        match id {
            EntryId::Task(id) => {
                let position = data.backlog().find(id).ok()?;
                let is_in_archive = data.task(position).place == Place::Archive;
                let stays_in_graph = self.view == View::Graph && (!is_in_archive || self.views.graph.shows(position));
                Some(Home { view: if stays_in_graph { View::Graph } else { View::Backlog }, position, is_in_archive })
            }
            EntryId::Memory(id) => {
                let position = *data.memories().candidates(id).first()?;
                Some(Home { view: View::Memory, position, is_in_archive: data.memory(position).is_archived() })
            }
        }
    }

    pub fn can_go_back(&self) -> bool {
        !self.trail.is_empty()
    }

    pub fn go_back(&mut self, shared: &Shared) {
        let Some(Departure { view, row, task_tab }) = self.trail.step_back() else { return };
        self.detail.task_tab = task_tab;
        self.show(view, shared);
        if self.shows_tasks()
            && let Some(task) = tasks::position_of_row(row, shared.data.backlog())
        {
            self.unfold_to(task, shared.data.backlog());
            self.redo_rows(shared);
        }
        let has_archive = commands::of(view).any(|command| command.action == Action::ToggleArchived);
        if self.list_mut().select_key(row) || !has_archive {
            return;
        }
        // The jump may have crossed into the archive, or out of it.
        self.toggle_archive(shared);
        if !self.list_mut().select_key(row) {
            self.toggle_archive(shared);
        }
    }
}
