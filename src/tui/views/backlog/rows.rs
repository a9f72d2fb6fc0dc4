//! Puts the backlog's rows under the headings of their stages, or into the board's columns.

use crate::model::task::Status;
use crate::model::task::backlog::Backlog;
use crate::tui::views::backlog::standing::{HEADINGS, Standing};
use crate::tui::views::tasks::rows::task_row;
use crate::tui::widgets::list::Row;

/// Of the board.
pub const COLUMNS: [(&str, Status); 4] =
    [("TODO", Status::Todo), ("IN PROGRESS", Status::InProgress), ("BLOCKED", Status::Blocked), ("DONE", Status::Done)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sections {
    Stages,
    /// For the board, where every column has its heading even when it is empty.
    Columns,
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

pub fn in_sections(
    backlog: &Backlog,
    tasks: &[usize],
    sections: Sections,
    standings: &[Standing],
    hides_closed: bool,
) -> Vec<Row> {
    let is_board = sections == Sections::Columns;
    let labels: &[&str] = if is_board { &COLUMNS.map(|(label, _)| label) } else { &HEADINGS };
    let mut groups = vec![Group::default(); labels.len()];
    for &task in tasks {
        let standing = standings[task];
        let group = &mut groups[if is_board { column_of(&backlog.tasks[task].status) } else { standing.section() }];
        group.size += 1;
        if !(hides_closed && standing == Standing::Closed) {
            group.rows.push(task_row(backlog, task));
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

pub fn without_headings(backlog: &Backlog, tasks: &[usize]) -> Vec<Row> {
    tasks.iter().map(|&task| task_row(backlog, task)).collect()
}
