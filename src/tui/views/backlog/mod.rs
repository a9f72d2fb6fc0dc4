//! The backlog: tasks as a tree or in groups in a list, or by status on a board. A row's position is a task's.

mod board;
mod commands;
mod groups;
mod listing;
mod moving;
mod outline;
mod rows;
mod sort;
mod standing;

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::model::id::EntryId;
use crate::model::query::Searched;
use crate::model::task::backlog::Backlog;
use crate::project::{OperationReport, Request, TaskEdit};
use crate::tui::action::{Action, Motion, Target};
use crate::tui::choices::{Folds, Grouping, ListChoices, SortOrder};
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TabSet};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape, Strip};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::backlog::board::{Board, CARD_ROWS};
use crate::tui::views::backlog::commands::BacklogCommand;
use crate::tui::views::backlog::listing::{Listing, Matches};
use crate::tui::views::backlog::outline::{Outline, parent_in_list};
use crate::tui::views::backlog::standing::Standings;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::Filter;
use crate::tui::views::common::rows::{ItemText, draw_list, position_in_line};
use crate::tui::views::model::{RowSource, TabCount, ViewHelp, ViewModel};
use crate::tui::views::tasks;
use crate::tui::views::tasks::branch::Fold;
use crate::tui::views::tasks::commands::offer_on_live_task;
use crate::tui::views::tasks::rows::task_line;
use crate::tui::widgets::area::inset;
use crate::tui::widgets::list::{List, ListItem, RowKey};
use crate::tui::widgets::paint::put;

#[derive(Default)]
pub struct BacklogView {
    pub choices: ListChoices,
    is_board: bool,
    board: Board,
    standings: Standings,
    are_standings_stale: bool,
    outline: Outline,
    /// The search that the rows were made for. It is empty where there is none.
    search: String,
    matches: Option<Matches>,
    /// Each search starts unfolded, so that it hides no match, and leaves the usual folds alone.
    folds_in_search: Folds,
}

impl BacklogView {
    pub fn show_closed(&mut self) {
        self.choices.hides_closed = false;
    }

    /// The board has its own columns, so this leaves it.
    pub fn group_by(&mut self, grouping: Grouping) {
        self.choices.grouping = grouping;
        self.is_board = false;
    }

    pub fn unfold_to(&mut self, backlog: &Backlog, task: usize) {
        self.folds_mut().reveal(backlog, task);
    }

    fn folds_mut(&mut self) -> &mut Folds {
        if self.search.is_empty() { &mut self.choices.folds } else { &mut self.folds_in_search }
    }

    fn is_tree(&self) -> bool {
        !self.is_board && self.choices.grouping == Grouping::Parent
    }

    /// The selected task, or for one without subtasks its parent.
    fn task_to_fold(&self, scene: &Scene<'_>) -> Option<usize> {
        let task = scene.selected()?;
        if self.outline.can_fold(task) { Some(task) } else { parent_in_list(scene.data.backlog(), task) }
    }

    fn offer_to_fold(&self, scene: &Scene<'_>) -> Offer {
        match self.task_to_fold(scene).and_then(|task| self.outline.branch(task)) {
            Some(branch) if branch.fold == Fold::Closed => Offer::Worded("unfold"),
            Some(_) => Offer::Available,
            None => Offer::refused("there are no subtasks here"),
        }
    }

    fn fold_all(&mut self, scene: &Scene<'_>) -> Response {
        let shown = scene.pane.list.items().map(|item| item.position);
        let parents: Vec<usize> = shown.filter(|&task| self.outline.can_fold(task)).collect();
        if parents.is_empty() {
            return Response::info("there are no subtasks here");
        }
        self.folds_mut().toggle_all(scene.data.backlog(), &parents);
        Response::Refresh
    }

    fn command(&self, action: Action, scene: &Scene<'_>) -> Option<BacklogCommand> {
        if let Action::Move(Motion::Horizontal(across)) = action
            && self.is_board
            && !scene.detail.is_focused
        {
            return Some(BacklogCommand::StepAcross(across));
        }
        BacklogCommand::of(action)
    }
}

impl ViewModel for BacklogView {
    fn take_in(&mut self, change: Change, data: &Data, _: &mut Vec<Effect>) -> bool {
        let is_reassigned = change == Change::Overview && self.standings.assignments != data.overview.assignments;
        self.are_standings_stale |= change == Change::Tasks || is_reassigned;
        change == Change::Tasks || is_reassigned
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let backlog = source.data.backlog();
        if std::mem::take(&mut self.are_standings_stale) {
            self.standings = Standings::of(source.data);
        }
        if self.search != pane.search.trim() {
            self.search = pane.search.trim().to_owned();
            self.folds_in_search = Folds::default();
        }
        let query = pane.query(Searched::Tasks(backlog), source.now);
        let found = source.data.task_set.find(&query, pane.shows_archive);
        let listing = Listing { backlog, standings: &self.standings.all, found: &found, choices: &self.choices };
        let folds = if pane.has_search() { &self.folds_in_search } else { &self.choices.folds };
        let (outline, rows) = if self.is_board { (Outline::default(), listing.board()) } else { listing.list(folds) };
        self.outline = outline;
        let live = backlog.live().len();
        let searched = if pane.shows_archive { backlog.tasks.len() - live } else { live };
        self.matches = if pane.has_search() { Some(Matches::of(&found, &rows, searched)) } else { None };

        let selected = tasks::selected_in(&pane.list, backlog);
        pane.set_rows(rows, found);
        // A task that has gone into a fold leaves the cursor on that.
        let is_folded = |task: &usize| self.outline.branch(*task).is_some_and(|branch| branch.fold == Fold::Closed);
        if let Some(fold) = selected.and_then(|task| backlog.tree.ancestors(task).find(is_folded)) {
            pane.list.select(fold);
        }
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
        let offer = match self.command(action, scene)? {
            BacklogCommand::Task(command) => command.offer(scene),
            BacklogCommand::ToggleBoard if self.is_board => Offer::Worded("list"),
            BacklogCommand::ToggleBoard
            | BacklogCommand::ToggleClosed
            | BacklogCommand::ChooseOrder
            | BacklogCommand::SortBy(_)
            | BacklogCommand::ChooseGrouping
            | BacklogCommand::StepAcross(_) => Offer::in_footer_if(!scene.data.backlog().tasks.is_empty()),
            BacklogCommand::Fold | BacklogCommand::FoldAll if !self.is_tree() => {
                Offer::Refused(format!("only the tree folds; {} groups by parent", scene.key(Action::Group)))
            }
            BacklogCommand::Fold => self.offer_to_fold(scene),
            BacklogCommand::FoldAll => Offer::Available,
            BacklogCommand::GoToNext => Offer::only_if(self.standings.next.is_some(), "nothing can be started now"),
            BacklogCommand::Reorder(_) => {
                let is_in_file_order =
                    matches!(self.choices.order, SortOrder::Next | SortOrder::File) && !scene.pane.is_ranked;
                offer_on_live_task(scene, |_| Offer::only_if(is_in_file_order, "tasks move only in file order"))
            }
            BacklogCommand::ShiftCard(_) => {
                offer_on_live_task(scene, |_| Offer::only_if(self.is_board, "this moves cards on the board"))
            }
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let response = match self.command(action, scene)? {
            BacklogCommand::Task(command) => command.run(scene),
            BacklogCommand::ToggleBoard => {
                self.is_board = !self.is_board;
                Response::Refresh
            }
            BacklogCommand::ToggleClosed => {
                self.choices.hides_closed = !self.choices.hides_closed;
                Response::Refresh
            }
            BacklogCommand::ChooseOrder => Response::picker(sort::menu(self.choices.order)),
            BacklogCommand::SortBy(order) => {
                self.choices.order = order;
                Response::Refresh
            }
            BacklogCommand::ChooseGrouping => {
                Response::picker(groups::menu(&self.choices.grouping, scene.data.backlog()))
            }
            BacklogCommand::Fold => {
                let task = self.task_to_fold(scene)?;
                self.folds_mut().toggle(scene.data.backlog(), task);
                Response::Refresh
            }
            BacklogCommand::FoldAll => self.fold_all(scene),
            BacklogCommand::GoToNext => {
                let id = scene.data.task(self.standings.next?).id.clone();
                Response::Do(Box::new(Then::Go(Target::Task(id))))
            }
            BacklogCommand::Reorder(by) => {
                moving::reorder(by, self.choices.order, &self.outline, &self.standings.all, scene)
            }
            BacklogCommand::ShiftCard(by) => moving::shift_card(by, scene),
            BacklogCommand::StepAcross(across) => {
                self.board.card_across(&scene.pane.list, across).map_or(Response::Nothing, Response::Select)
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

    /// Closing a task sends it to the end of the list, so the cursor goes on to an open one rather than after it.
    fn next_after(&self, request: &Request, report: &OperationReport, scene: &Scene<'_>) -> Option<RowKey> {
        let Request::EditTasks { edit: TaskEdit { status: Some(status), .. }, .. } = request else { return None };
        let selected = scene.data.task(scene.selected()?);
        let closes_selected = status.is_closed() && !selected.is_closed() && report.concerns(&selected.id);
        if !closes_selected || self.is_board || scene.pane.is_ranked {
            return None;
        }
        let list = &scene.pane.list;
        let stays_open = |item: &ListItem| {
            Some(item.key) != list.selected_key()
                && !list.is_marked(item.key)
                && !scene.data.task(item.position).is_closed()
        };
        let next = list.items().find(|item| item.row > list.cursor() && stays_open(item));
        next.or_else(|| list.items().rfind(stays_open)).map(|item| item.key)
    }

    fn step(&self, list: &mut List, by: isize) {
        if self.is_board {
            board::step_in_column(list, by);
        } else {
            list.step(by);
        }
    }

    fn select_best_match(&self, list: &mut List) {
        list.go_to_top();
        if let Some(task) = self.matches.as_ref().and_then(|matches| matches.best)
            && self.is_tree()
        {
            list.select(task);
        }
    }

    fn undimmed(&self) -> Option<&HashSet<usize>> {
        if self.is_tree() { Some(&self.matches.as_ref()?.all) } else { None }
    }

    fn position_at(&self, list: &List, at: Position, width: usize) -> Option<usize> {
        if self.is_board { self.board.card_at(list, at, width) } else { position_in_line(list, at.y) }
    }

    fn settle(&mut self, list: &mut List, size: Size) {
        if self.is_board {
            self.board.settle(list, size);
        } else {
            list.settle(size.height.into());
        }
    }

    fn shape(&self) -> Shape {
        let list = Shape { strip: Strip::AboveList, ..Shape::LIST };
        if self.is_board {
            Shape {
                list_percent_beside: None,
                detail_percent_below: 28,
                rows_per_item: CARD_ROWS,
                is_plain_list: false,
                ..list
            }
        } else {
            list
        }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        if self.is_board {
            self.board.draw(scene, layout.list, buffer);
            return;
        }
        draw_list(scene, layout.list, buffer, |position, width| {
            let is_context = self.undimmed().is_some_and(|matches| !matches.contains(&position));
            let spans = task_line(position, self.outline.branch(position), is_context, width, scene);
            ItemText { subject: self.subject(position), spans }
        });
    }

    fn draw_strip(&self, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
        if !scene.data.backlog().live().is_empty() {
            let area = inset(area);
            put(buffer, area, 0, self.standings.line(area.width.into(), scene));
        }
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        tasks::detail::describe_selected(scene)
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if scene.pane.has_search() { EmptyText::no_matches(scene) } else { tasks::empty_text(scene) }
    }

    fn modes(&self, _: &Scene<'_>) -> Vec<String> {
        let mut modes = Vec::new();
        if let Some(Matches { hidden: hidden @ 1.., .. }) = self.matches {
            modes.push(format!("{hidden} filtered out"));
        }
        match &self.choices.grouping {
            _ if self.is_board => {}
            Grouping::Parent => {}
            Grouping::None => modes.push("no groups".to_owned()),
            other => modes.push(format!("{} groups", groups::label(other))),
        }
        if self.choices.order != SortOrder::Next {
            modes.push(format!("by {}", sort::label(self.choices.order)));
        }
        if self.choices.hides_closed {
            modes.push("closed hidden".to_owned());
        }
        modes
    }

    fn tab_count(&self, data: &Data) -> TabCount {
        TabCount::Total(data.backlog().live().len())
    }

    fn help(&self) -> ViewHelp {
        ViewHelp { symbols: &tasks::SYMBOLS[..tasks::LIST_SYMBOLS], filters: Some(tasks::FILTER_EXAMPLES) }
    }
}
