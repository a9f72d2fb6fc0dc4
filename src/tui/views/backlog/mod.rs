//! The backlog: tasks grouped by stage in a list, or by status on a board. A row's position is a task's.

mod board;
mod commands;
mod rows;
mod sort;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};

use crate::model::id::EntryId;
use crate::model::query::Searched;
use crate::model::task::backlog::Stage;
use crate::project::{OperationReport, Request, TaskEdit};
use crate::tui::action::{Action, Motion, SortOrder};
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TabSet};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::backlog::board::{Board, CARD_ROWS};
use crate::tui::views::backlog::commands::BacklogCommand;
use crate::tui::views::backlog::rows::Grouping;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::Filter;
use crate::tui::views::common::rows::{ItemText, draw_list, position_in_line};
use crate::tui::views::model::{RowSource, TabCount, ViewHelp, ViewModel};
use crate::tui::views::tasks;
use crate::tui::views::tasks::commands::offer_on_live_task;
use crate::tui::views::tasks::rows::task_line;
use crate::tui::widgets::list::{List, ListItem, RowKey};

#[derive(Default)]
pub struct BacklogView {
    order: SortOrder,
    is_board: bool,
    hides_closed: bool,
    board: Board,
}

impl BacklogView {
    pub fn show_closed(&mut self) {
        self.hides_closed = false;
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
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        change == Change::Tasks
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let backlog = source.data.backlog();
        let query = pane.query(Searched::Tasks(backlog), source.now);
        let found = source.data.task_set.find(&query, pane.shows_archive);
        let mut positions = found.positions.clone();
        if !found.is_ranked {
            sort::apply(self.order, &mut positions, backlog);
        }
        let grouping = if self.is_board {
            Grouping::ByStatus
        } else if found.is_ranked {
            Grouping::None
        } else {
            Grouping::ByStage
        };
        let is_hidden = |stage| self.hides_closed && stage == Stage::Closed;
        pane.set_rows(rows::grouped(backlog, positions, grouping, is_hidden), found);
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
            | BacklogCommand::StepAcross(_) => Offer::Available,
            BacklogCommand::Reorder(_) => {
                let is_in_file_order = self.order == SortOrder::File && !scene.pane.is_ranked;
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
                self.hides_closed = !self.hides_closed;
                Response::Refresh
            }
            BacklogCommand::ChooseOrder => Response::picker(sort::menu(self.order)),
            BacklogCommand::SortBy(order) => {
                self.order = order;
                Response::Refresh
            }
            BacklogCommand::Reorder(by) => commands::reorder(by, scene),
            BacklogCommand::ShiftCard(by) => commands::shift_card(by, scene),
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
            item.row != list.cursor() && !list.is_marked(item.key) && !scene.data.task(item.position).is_closed()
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
        if self.is_board {
            Shape { list_percent_beside: None, detail_percent_below: 28, rows_per_item: CARD_ROWS, ..Shape::LIST }
        } else {
            Shape::LIST
        }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        if self.is_board {
            self.board.draw(scene, layout.list, buffer);
            return;
        }
        draw_list(scene, layout.list, buffer, |position, width| ItemText {
            subject: self.subject(position),
            spans: task_line(position, width, scene),
        });
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        tasks::detail::describe_selected(scene)
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if scene.pane.has_search() { EmptyText::no_matches(scene) } else { tasks::empty_text(scene) }
    }

    fn modes(&self, _: &Scene<'_>) -> Vec<String> {
        let mut modes = Vec::new();
        if self.order != SortOrder::File {
            modes.push(format!("by {}", sort::label(self.order)));
        }
        if self.hides_closed {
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
