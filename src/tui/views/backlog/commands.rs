//! What the keys mean in the backlog, beside what they mean on any task.

use crate::tui::action::Action;
use crate::tui::choices::SortOrder;
use crate::tui::views::tasks::commands::TaskCommand;

#[derive(Clone, Copy)]
pub enum BacklogCommand {
    Task(TaskCommand),
    ToggleBoard,
    ToggleClosed,
    ChooseOrder,
    SortBy(SortOrder),
    ChooseGrouping,
    Fold,
    FoldAll,
    GoToNext,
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
            Action::Group => Some(Self::ChooseGrouping),
            Action::Fold => Some(Self::Fold),
            Action::FoldAll => Some(Self::FoldAll),
            Action::ToNext => Some(Self::GoToNext),
            Action::Reorder(by) => Some(Self::Reorder(by)),
            Action::ShiftColumn(by) => Some(Self::ShiftCard(by)),
            other => TaskCommand::of(other).map(Self::Task),
        }
    }
}
