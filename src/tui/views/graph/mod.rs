//! The dependency graph, as boxes or as lanes. A row's position is a task's.
//!
//! A search only dims what does not match, so that the edges stay and nothing has to be laid out again.

mod arrangement;
mod commands;
mod draw;

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};

use crate::model::id::{EntryId, TaskId};
use crate::model::query::Searched;
use crate::model::task::backlog::Backlog;
use crate::tui::action::Action;
use crate::tui::choices::Folds;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TabSet};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape, Strip};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::Filter;
use crate::tui::views::graph::arrangement::{Arrangement, DEFAULT_REACH, Switches};
use crate::tui::views::graph::commands::GraphCommand;
use crate::tui::views::graph::draw::Picture;
use crate::tui::views::model::{RowSource, ViewHelp, ViewModel};
use crate::tui::views::tasks;
use crate::tui::views::tasks::commands::{Edge, follow_edge};
use crate::tui::widgets::list::List;

/// About as much as a box takes, for turning a page.
const BOX_ROWS: usize = 4;

#[derive(Default)]
pub struct GraphView {
    switches: Switches,
    arrangement: Arrangement,
    /// The switches that it was made with, unless the tasks have changed since.
    arranged_with: Option<Switches>,
    /// The first line in view.
    scroll: usize,
    /// Present while there is a search.
    matches: Option<HashSet<usize>>,
    best_match: Option<usize>,
}

impl GraphView {
    pub fn shows(&self, task: usize) -> bool {
        self.arrangement.slot(task).is_some()
    }

    pub fn show_closed(&mut self) {
        self.switches.hides_closed = false;
    }

    pub fn folds(&self) -> &Folds {
        &self.switches.folds
    }

    pub fn set_folds(&mut self, folds: Folds) {
        self.switches.folds = folds;
    }

    pub fn unfold_to(&mut self, backlog: &Backlog, task: usize) {
        self.switches.folds.reveal(backlog, task);
    }

    /// Moves the focus, if there is one.
    pub fn refocus(&mut self, id: &TaskId) {
        if self.switches.focus.is_some() {
            self.switches.focus = Some(id.clone());
        }
    }

    fn arrange(&mut self, backlog: &Backlog, width: usize) {
        if self.arranged_with.as_ref() == Some(&self.switches) && self.fits(width) {
            return;
        }
        if self.switches.focus.as_ref().is_some_and(|id| backlog.find(id).is_err()) {
            self.switches.focus = None;
        }
        if self.switches.reach == 0 && !self.is_on_feature(backlog) {
            self.switches.reach = DEFAULT_REACH;
        }
        self.arrangement = Arrangement::new(backlog, &self.switches, width);
        self.arranged_with = Some(self.switches.clone());
    }

    fn command(&self, action: Action, scene: &Scene<'_>) -> Option<GraphCommand> {
        match action {
            Action::Move(_) if scene.detail.is_focused => None,
            Action::Move(motion) if self.arrangement.is_boxes => GraphCommand::between_boxes(motion),
            Action::Move(motion) => GraphCommand::between_lanes(motion),
            other => GraphCommand::of(other),
        }
    }

    fn toggle_layout(&mut self, scene: &Scene<'_>) -> Response {
        self.switches.prefers_lanes = self.arrangement.is_boxes;
        self.arrange(scene.data.backlog(), self.arrangement.width);
        if self.switches.prefers_lanes || self.arrangement.is_boxes {
            return Response::Refresh;
        }
        let focus = scene.key(Action::Focus);
        let hide = scene.key(Action::ToggleClosed);
        let advice = format!("Boxes do not fit here; {focus} focuses, and {hide} hides closed tasks");
        Response::Several(vec![Response::Refresh, Response::info(advice)])
    }

    fn toggle_focus(&mut self, scene: &Scene<'_>) {
        let selected = scene.selected().map(|position| scene.data.task(position).id.clone());
        self.switches.focus = if selected == self.switches.focus { None } else { selected };
        // A feature shows alone at first, with its subtasks.
        if let Some(feature) = scene.selected()
            && self.is_on_feature(scene.data.backlog())
        {
            self.switches.reach = 0;
            self.switches.folds.unfold(scene.data.backlog(), feature);
        }
    }

    fn is_on_feature(&self, backlog: &Backlog) -> bool {
        let centre = self.switches.focus.as_ref().and_then(|id| backlog.find(id).ok());
        centre.is_some_and(|task| !backlog.tree.children(task).is_empty())
    }

    /// The focus moves to the feature, if it is on a task that goes out of sight.
    fn fold(&mut self, task: usize, backlog: &Backlog) {
        let centre = self.switches.focus.as_ref().and_then(|id| backlog.find(id).ok());
        if centre.is_some_and(|centre| backlog.tree.ancestors(centre).any(|above| above == task)) {
            self.refocus(&backlog.tasks[task].id);
            self.switches.folds.unfold(backlog, task);
        }
        self.switches.folds.toggle(backlog, task);
    }
}

/// The selected task, or for one without subtasks its parent.
fn task_to_fold(scene: &Scene<'_>) -> Option<usize> {
    let tree = &scene.data.backlog().tree;
    let task = scene.selected()?;
    if tree.children(task).is_empty() { tree.parent(task) } else { Some(task) }
}

impl ViewModel for GraphView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        if change != Change::Tasks {
            return false;
        }
        self.arranged_with = None;
        true
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let backlog = source.data.backlog();
        let is_first_time = self.arrangement.width == 0;
        self.arrange(backlog, source.width);
        let query = pane.query(Searched::Tasks(backlog), source.now);
        let found = source.data.task_set.find(&query, pane.shows_archive);
        // A folded feature matches for its subtasks.
        let drawn_as = &self.arrangement.subgraph.drawn_as;
        let matches = found.positions.iter().map(|&task| drawn_as[task]);
        self.matches = if pane.has_search() { Some(matches.clone().collect()) } else { None };
        self.best_match = matches.clone().find(|&task| self.shows(task));
        let selected = tasks::selected_in(&pane.list, backlog);
        pane.set_rows(self.arrangement.rows.clone(), found);
        if let Some(task) = selected {
            pane.list.select(drawn_as[task]);
        }
        if is_first_time {
            // It opens where there is most to see: on current work that has edges.
            let shown = pane.list.items().map(|item| item.position);
            if let Some(task) = shown.min_by_key(|&task| (!backlog.graph.has_edges(task), backlog.stage(task))) {
                pane.list.select(task);
            }
        }
    }

    fn fits(&self, width: usize) -> bool {
        self.arrangement.width == width
    }

    fn subject(&self, position: usize) -> Option<Subject> {
        Some(Subject::Task(position))
    }

    fn position_of(&self, id: &EntryId, data: &Data) -> Option<usize> {
        tasks::position_of(id, data.backlog())
    }

    fn tabs(&self) -> TabSet {
        TabSet::Task
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let has_focus = self.switches.focus.is_some();
        let offer = match self.command(action, scene)? {
            GraphCommand::Task(command) => command.offer(scene),
            GraphCommand::ToggleFocus if scene.selected().is_none() && !has_focus => Offer::nothing_selected(),
            GraphCommand::Reach(_) => Offer::only_if(has_focus, "focus on a task first"),
            GraphCommand::Fold => match task_to_fold(scene) {
                Some(task) if self.arrangement.subgraph.is_folded(scene.data.backlog(), task) => {
                    Offer::Worded("unfold")
                }
                Some(_) => Offer::Available,
                None => Offer::refused("there are no subtasks here"),
            },
            GraphCommand::FoldAll => Offer::only_if(!scene.data.backlog().tree.is_flat(), "there are no subtasks here"),
            GraphCommand::ToggleFocus
            | GraphCommand::ToggleLanes
            | GraphCommand::ToggleClosed
            | GraphCommand::StepToBox { .. }
            | GraphCommand::StepAlong(_) => Offer::Available,
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let response = match self.command(action, scene)? {
            GraphCommand::Task(command) => command.run(scene),
            GraphCommand::ToggleLanes => self.toggle_layout(scene),
            GraphCommand::ToggleClosed => {
                self.switches.hides_closed = !self.switches.hides_closed;
                Response::Refresh
            }
            GraphCommand::ToggleFocus => {
                self.toggle_focus(scene);
                Response::Refresh
            }
            GraphCommand::Fold => {
                self.fold(task_to_fold(scene)?, scene.data.backlog());
                Response::Refresh
            }
            GraphCommand::FoldAll => {
                let backlog = scene.data.backlog();
                let mut parents = self.arrangement.subgraph.tasks.clone();
                parents.retain(|&task| !backlog.tree.children(task).is_empty());
                self.switches.folds.toggle_all(backlog, &parents);
                Response::Refresh
            }
            GraphCommand::Reach(by) => {
                let least = usize::from(!self.is_on_feature(scene.data.backlog()));
                self.switches.reach = self.switches.reach.saturating_add_signed(by).max(least);
                Response::Refresh
            }
            GraphCommand::StepToBox { across, down } => {
                let next = scene.selected().and_then(|task| self.arrangement.neighbour(task, across, down));
                next.map_or(Response::Nothing, Response::Select)
            }
            GraphCommand::StepAlong(edge) => {
                let Some(task) = scene.selected() else { return Some(Response::Nothing) };
                let graph = &self.arrangement.subgraph.graph;
                let others = if edge == Edge::WaitsFor { &graph.waits_for[task] } else { &graph.unblocks[task] };
                follow_edge(edge, task, others, scene)
            }
        };
        Some(response)
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        tasks::detail::follow(position, scene)
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        tasks::detail::text_of_tab(scene.detail.task_tab, scene.data.task(position), scene)
    }

    fn filters(&self, scene: &Scene<'_>) -> Vec<Filter> {
        tasks::filters(scene.data.backlog())
    }

    fn has_mode_to_leave(&self) -> bool {
        self.switches.focus.is_some()
    }

    fn leave_mode(&mut self, _: &Data) {
        self.switches.focus = None;
    }

    fn select_best_match(&self, list: &mut List) {
        if let Some(task) = self.best_match {
            list.select(task);
        }
    }

    fn undimmed(&self) -> Option<&HashSet<usize>> {
        self.matches.as_ref()
    }

    fn position_at(&self, _: &List, at: Position, _: usize) -> Option<usize> {
        self.arrangement.task_at(at.x.into(), usize::from(at.y) + self.scroll)
    }

    fn settle(&mut self, list: &mut List, size: Size) {
        if let Some(task) = list.selected() {
            self.scroll = self.arrangement.scroll_to(task, self.scroll, size.height.into());
        }
    }

    fn shape(&self) -> Shape {
        Shape {
            is_plain_list: false,
            list_percent_beside: Some(66),
            detail_percent_below: 28,
            strip: Strip::BelowList,
            rows_per_item: if self.arrangement.is_boxes { BOX_ROWS } else { 1 },
            ..Shape::LIST
        }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        match scene.selected() {
            Some(selected) => {
                let picture =
                    Picture { arrangement: &self.arrangement, scroll: self.scroll, matches: self.undimmed(), selected };
                draw::draw(picture, scene, layout, buffer);
            }
            None => self.empty_text(scene).draw(layout.list, scene.theme, buffer),
        }
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        tasks::detail::describe_selected(scene)
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if self.switches.hides_closed && !scene.data.backlog().live().is_empty() {
            return EmptyText::new(
                "Every task is closed",
                format!("Press {} to show them", scene.key(Action::ToggleClosed)),
            );
        }
        tasks::empty_text(scene)
    }

    fn modes(&self, scene: &Scene<'_>) -> Vec<String> {
        let mut modes = Vec::new();
        if let Some(id) = &self.switches.focus {
            modes.push(format!("{} ± {}", scene.data.shown_id(id), self.switches.reach));
        }
        if self.switches.hides_closed {
            modes.push("closed hidden".to_owned());
        }
        modes
    }

    fn help(&self) -> ViewHelp {
        ViewHelp { symbols: &tasks::SYMBOLS, filters: Some(tasks::FILTER_EXAMPLES) }
    }
}
