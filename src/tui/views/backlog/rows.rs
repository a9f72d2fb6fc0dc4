//! Puts the backlog's rows under their headings.

use crate::model::task::Status;
use crate::model::task::backlog::{Backlog, Stage};
use crate::tui::views::tasks::rows::task_row;
use crate::tui::widgets::list::Row;

/// Of the board.
pub const COLUMNS: [(&str, Status); 4] =
    [("TODO", Status::Todo), ("IN PROGRESS", Status::InProgress), ("BLOCKED", Status::Blocked), ("DONE", Status::Done)];

/// In the order of [`Stage`].
const STAGES: [&str; 5] = ["IN PROGRESS", "READY", "WAITING", "CLOSED", "ARCHIVED"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// For search results, which keep their rank and are never hidden.
    None,
    ByStage,
    /// For the board, where every column has its heading even when it is empty.
    ByStatus,
}

/// A status that has no column of its own counts as the first.
pub fn column_of(status: &Status) -> usize {
    let status = if status.is_closed() { &Status::Done } else { status };
    COLUMNS.iter().position(|(_, column)| column == status).unwrap_or(0)
}

#[derive(Clone, Default)]
struct Group {
    /// With the hidden tasks.
    size: usize,
    rows: Vec<Row>,
}

pub fn grouped(
    backlog: &Backlog,
    positions: Vec<usize>,
    grouping: Grouping,
    is_hidden: impl Fn(Stage) -> bool,
) -> Vec<Row> {
    let labels: &[&str] = match grouping {
        Grouping::None => return positions.into_iter().map(|position| task_row(backlog, position)).collect(),
        Grouping::ByStage => &STAGES,
        Grouping::ByStatus => &COLUMNS.map(|(label, _)| label),
    };
    let is_board = grouping == Grouping::ByStatus;
    let mut groups = vec![Group::default(); labels.len()];
    for position in positions {
        let stage = backlog.stage(position);
        let group = &mut groups[if is_board { column_of(&backlog.tasks[position].status) } else { stage as usize }];
        group.size += 1;
        if !is_hidden(stage) {
            group.rows.push(task_row(backlog, position));
        }
    }
    let mut rows = Vec::new();
    for (label, group) in labels.iter().zip(groups) {
        if is_board || group.size > 0 {
            rows.push(Row::heading(*label, group.size));
            rows.extend(group.rows);
        }
    }
    rows
}
