//! What the keys mean in the backlog, beside what they mean on any task.

use crate::model::id::TaskRef;
use crate::project::{Request, Side};
use crate::tui::action::{Action, SortOrder};
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;
use crate::tui::views::backlog::rows::{COLUMNS, column_of};
use crate::tui::views::tasks::commands::{TaskCommand, chosen_tasks, set_status};

#[derive(Clone, Copy)]
pub enum BacklogCommand {
    Task(TaskCommand),
    ToggleBoard,
    ToggleClosed,
    ChooseOrder,
    SortBy(SortOrder),
    Reorder(isize),
    ShiftCard(isize),
    /// Moves the cursor to another column of the board.
    StepAcross(isize),
}

impl BacklogCommand {
    pub fn of(action: Action) -> Option<Self> {
        match action {
            Action::ToggleLayout => Some(Self::ToggleBoard),
            Action::ToggleClosed => Some(Self::ToggleClosed),
            Action::Sort => Some(Self::ChooseOrder),
            Action::SortBy(order) => Some(Self::SortBy(order)),
            Action::Reorder(by) => Some(Self::Reorder(by)),
            Action::ShiftColumn(by) => Some(Self::ShiftCard(by)),
            other => TaskCommand::of(other).map(Self::Task),
        }
    }
}

/// Swaps with the neighbour on screen, which a heading between them rules out.
pub fn reorder(by: isize, scene: &Scene<'_>) -> Response {
    let list = &scene.pane.list;
    let Some(selected) = list.selected() else { return Response::Nothing };
    let Some(neighbour) = list.cursor().checked_add_signed(by).and_then(|row| list.item(row)) else {
        return Response::Nothing;
    };
    Response::perform(Request::MoveTask {
        id: TaskRef::from(&scene.data.task(selected).id),
        side: if by < 0 { Side::Before } else { Side::After },
        other: TaskRef::from(&scene.data.task(neighbour.position).id),
    })
}

pub fn shift_card(by: isize, scene: &Scene<'_>) -> Response {
    let Some(selected) = scene.selected() else { return Response::Nothing };
    let column = column_of(&scene.data.task(selected).status).checked_add_signed(by);
    match column.and_then(|column| COLUMNS.get(column)) {
        Some((_, status)) => set_status(chosen_tasks(scene), status.clone()),
        None => Response::Nothing,
    }
}
