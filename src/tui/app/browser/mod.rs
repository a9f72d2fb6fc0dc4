//! The views, which of them shows, and the detail pane beside it.
//!
//! Only the view that shows has its rows worked out. The others are marked stale, and wait until they show.

mod cursor;
mod jumps;
mod trail;

use crate::model::task::Task;
use crate::tui::action::Action;
use crate::tui::app::browser::trail::Trail;
use crate::tui::choices::Choices;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Detail, TabSet, TaskTab};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::Layout;
use crate::tui::state::pane::Pane;
use crate::tui::state::response::Response;
use crate::tui::state::scene::{Scene, Shared};
use crate::tui::view::View;
use crate::tui::views::Views;
use crate::tui::views::model::{RowSource, ViewModel};
use crate::tui::views::tasks::detail::plan_above;
use crate::tui::widgets::area::inset;
use crate::tui::widgets::list::List;

pub struct Browser {
    pub views: Views,
    pub detail: Detail,
    view: View,
    panes: [Pane; View::ALL.len()],
    trail: Trail,
    /// As they were last written down.
    kept: Choices,
    effects: Vec<Effect>,
}

impl Browser {
    pub fn new(view: View) -> Self {
        Self {
            views: Views::default(),
            detail: Detail::default(),
            view,
            panes: Default::default(),
            trail: Trail::default(),
            kept: Choices::default(),
            effects: Vec::new(),
        }
    }

    /// For before the first rows are worked out.
    pub fn restore(&mut self, choices: Choices) {
        self.kept = choices.clone();
        let Choices { backlog, search, graph_folds } = choices;
        self.views.backlog.choices = backlog;
        self.panes[View::Backlog as usize].search = search;
        self.views.graph.set_folds(graph_folds);
    }

    fn keep_choices(&mut self) {
        let choices = Choices {
            backlog: self.views.backlog.choices.clone(),
            search: self.panes[View::Backlog as usize].search.clone(),
            graph_folds: self.views.graph.folds().clone(),
        };
        if choices != self.kept {
            self.kept = choices.clone();
            self.effects.push(Effect::KeepChoices(Box::new(choices)));
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn model(&self) -> &dyn ViewModel {
        self.views.get(self.view)
    }

    pub fn pane(&self) -> &Pane {
        &self.panes[self.view as usize]
    }

    fn pane_mut(&mut self) -> &mut Pane {
        &mut self.panes[self.view as usize]
    }

    pub fn list_mut(&mut self) -> &mut List {
        &mut self.pane_mut().list
    }

    pub fn scene<'a>(&'a self, shared: &'a Shared) -> Scene<'a> {
        Scene::new(shared, self.pane(), &self.detail)
    }

    /// Whether every row is a task.
    pub fn shows_tasks(&self) -> bool {
        self.model().tabs() == TabSet::Task
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn selected_subject(&self) -> Option<Subject> {
        self.model().subject(self.pane().list.selected()?)
    }

    /// Stands for the text that a key in the inbox would decide on.
    pub fn selected_inbox_key(&self) -> Option<&str> {
        if self.view != View::Inbox {
            return None;
        }
        Some(&self.views.inbox.selected_item(&self.pane().list)?.key)
    }

    /// Of the marked rows, else of the selected one.
    pub fn chosen_ids(&self, data: &Data) -> Vec<String> {
        let subjects = self.pane().list.chosen().into_iter().filter_map(|position| self.model().subject(position));
        subjects.map(|subject| data.id_of(subject).to_owned()).collect()
    }

    pub fn text_to_copy(&self, shared: &Shared) -> String {
        match self.pane().list.selected() {
            Some(position) => self.model().text_to_copy(position, &self.scene(shared)),
            None => String::new(),
        }
    }

    pub fn follow(&self, shared: &Shared) -> Response {
        match self.pane().list.selected() {
            Some(position) => self.model().follow(position, &self.scene(shared)),
            None => Response::Nothing,
        }
    }

    /// Nothing if the view gives the action no meaning of its own.
    pub fn run_in_view(&mut self, action: Action, shared: &Shared) -> Option<Response> {
        let scene = Scene::new(shared, &self.panes[self.view as usize], &self.detail);
        self.views.get_mut(self.view).run(action, &scene)
    }

    pub fn take_in(&mut self, change: Change, data: &Data) {
        for view in View::ALL {
            if self.views.get_mut(view).take_in(change, data, &mut self.effects) {
                self.mark_stale(view);
            }
        }
        match change {
            Change::Tasks => self.detail.forget_files(),
            Change::Memories => self.detail.invalidate(),
            Change::Overview => {
                self.detail.forget_files();
                self.detail.invalidate();
            }
            Change::Audit | Change::Faults => {}
        }
    }

    pub fn mark_stale(&mut self, view: View) {
        self.panes[view as usize].is_stale = true;
    }

    /// Works out the rows of the view that shows, if they are stale.
    pub fn refresh_rows(&mut self, shared: &Shared) {
        let model = self.views.get_mut(self.view);
        let pane = &mut self.panes[self.view as usize];
        let width = usize::from(model.shape().list_width(shared.size.width));
        if !pane.is_stale && model.fits(width) {
            return;
        }
        let source = RowSource {
            data: &shared.data,
            now: shared.now,
            width,
            is_person_away: shared.read_tracker.is_away(shared.now),
            is_detail_focused: self.detail.is_focused,
        };
        model.refresh(pane, &source, &mut self.effects);
        pane.is_stale = false;
        self.detail.invalidate();
        self.keep_choices();
    }

    /// For after a change to what decides the rows.
    pub fn redo_rows(&mut self, shared: &Shared) {
        self.mark_stale(self.view);
        self.refresh_rows(shared);
    }

    /// Asks for what the detail pane or the review needs and has not got. Git is asked only while its tab is open.
    pub fn request_details(&mut self, data: &Data, task: Option<&Task>, is_reviewed: bool) -> Vec<Effect> {
        let mut effects = Vec::new();
        if let Some(task) = task {
            // A review can outlast the last row.
            let row = self.pane().list.selected_key().unwrap_or_default();
            let position = if is_reviewed { None } else { data.backlog().find(&task.id).ok() };
            let above = position.and_then(|position| plan_above(data.backlog(), position));
            self.detail.request_files(row, task, above, &mut effects);
        }
        let shows_git = self.shows_tasks() && self.detail.task_tab == TaskTab::Git && !is_reviewed;
        self.detail.request_code(if shows_git { task } else { None }, &mut effects);
        effects
    }

    /// Scrolls to the cursor, and builds the detail's text if that has changed.
    pub fn settle(&mut self, layout: &Layout, shared: &Shared) {
        self.views.get_mut(self.view).settle(&mut self.panes[self.view as usize].list, layout.list_size);
        self.detail.turn_to(self.pane().list.selected_key(), self.detail.tab(self.model().tabs()));
        let area = layout.detail;
        if area.is_empty() {
            return;
        }
        if !self.detail.is_built_for(area) {
            let description = self.model().describe(&self.scene(shared), inset(area).width.into());
            let highlighter = &self.panes[self.view as usize].highlighter;
            self.detail.build(description, area, highlighter, &shared.preferences.theme);
        }
        self.detail.clamp_scroll(area);
    }

    pub fn begin_search(&mut self) {
        self.detail.is_focused = false;
        let pane = self.pane_mut();
        pane.before_search = pane.list.selected_key();
    }

    pub fn set_search(&mut self, search: String, shared: &Shared) {
        if self.pane().search == search {
            return;
        }
        self.pane_mut().search = search;
        self.redo_rows(shared);
        if self.pane().has_search() {
            self.views.get(self.view).select_best_match(&mut self.panes[self.view as usize].list);
        }
    }

    pub fn cancel_search(&mut self, shared: &Shared) {
        self.set_search(String::new(), shared);
        if let Some(key) = self.pane().before_search {
            self.list_mut().select_key(key);
        }
    }

    pub fn toggle_archive(&mut self, shared: &Shared) {
        let pane = self.pane_mut();
        pane.shows_archive = !pane.shows_archive;
        self.redo_rows(shared);
    }

    pub fn has_something_to_leave(&self) -> bool {
        let pane = self.pane();
        self.detail.is_focused
            || pane.list.has_marks()
            || !pane.search.is_empty()
            || self.model().has_mode_to_leave()
            || pane.shows_archive
    }

    /// Leaves one thing at a time, the most recent kind first.
    pub fn leave(&mut self, shared: &Shared) {
        if self.detail.is_focused {
            self.detail.is_focused = false;
        } else if self.pane().list.has_marks() {
            self.list_mut().clear_marks();
        } else if !self.pane().search.is_empty() {
            self.set_search(String::new(), shared);
        } else if self.model().has_mode_to_leave() {
            self.views.get_mut(self.view).leave_mode(&shared.data);
            self.redo_rows(shared);
        } else if self.pane().shows_archive {
            self.toggle_archive(shared);
        }
    }
}
