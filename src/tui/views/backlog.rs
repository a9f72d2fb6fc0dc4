//! The backlog's rows: grouped by stage in the list, and by status on the board.

use std::cmp::Reverse;
use std::ops::Range;

use crate::model::id;
use crate::model::task::Status;
use crate::model::task::backlog::{Backlog, Stage};
use crate::project::Found;
use crate::tui::views::{List, Row, keep_in_view};

pub const BOARD_COLUMNS: [(&str, Status); 4] =
    [("TODO", Status::Todo), ("IN PROGRESS", Status::InProgress), ("BLOCKED", Status::Blocked), ("DONE", Status::Done)];
/// In the order of [`Stage`].
const STAGES: [&str; 5] = ["IN PROGRESS", "READY", "WAITING", "CLOSED", "ARCHIVED"];
pub const CARD_ROWS: usize = 4;
const MIN_COLUMN_WIDTH: usize = 28;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    File,
    Priority,
    Newest,
    Title,
    Unblocks,
}

impl Sort {
    pub const ALL: [(Self, char, &str); 5] = [
        (Self::File, 'f', "file order"),
        (Self::Priority, 'p', "priority"),
        (Self::Newest, 'n', "newest first"),
        (Self::Title, 't', "title"),
        (Self::Unblocks, 'u', "unblocks most"),
    ];

    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    fn apply(self, positions: &mut [usize], backlog: &Backlog) {
        let tasks = &backlog.tasks;
        match self {
            Self::File => {}
            Self::Priority => positions.sort_by_key(|&task| &tasks[task].priority),
            Self::Newest => {
                positions.sort_by_cached_key(|&task| Reverse(id::parts(&tasks[task].id).map(|parts| parts.number)))
            }
            Self::Title => positions.sort_by_cached_key(|&task| tasks[task].title.to_lowercase()),
            Self::Unblocks => positions.sort_by_key(|&task| Reverse(backlog.graph.unblocks[task].len())),
        }
    }
}

#[derive(Debug, Default)]
pub struct BacklogView {
    pub sort: Sort,
    pub is_board: bool,
    pub hides_closed: bool,
    /// The board's first column in view, and each column's first card.
    first_column: usize,
    first_cards: [usize; BOARD_COLUMNS.len()],
}

pub(super) fn task_row(backlog: &Backlog, position: usize) -> Row {
    Row::Item { position, key: backlog.identities[position] }
}

/// The part of the board that is in view.
pub struct Board {
    /// Each column's cards, as rows of the list. Its heading is the row before them.
    pub columns: Vec<Range<usize>>,
    pub visible: Range<usize>,
    pub column_width: usize,
    pub first_cards: [usize; BOARD_COLUMNS.len()],
}

impl BacklogView {
    pub fn column_of(status: &Status) -> usize {
        let status = if status.is_closed() { &Status::Done } else { status };
        BOARD_COLUMNS.iter().position(|(_, own)| own == status).unwrap_or(0)
    }

    pub fn rows(&self, backlog: &Backlog, found: &Found) -> Vec<Row> {
        let mut positions = found.positions.clone();
        if found.is_ranked && !self.is_board {
            return positions.into_iter().map(|position| task_row(backlog, position)).collect();
        }
        if !found.is_ranked {
            self.sort.apply(&mut positions, backlog);
        }
        let labels: &[&str] = if self.is_board { &BOARD_COLUMNS.map(|(label, _)| label) } else { &STAGES };
        // Each group's size, and the rows of those in it that show.
        let mut groups = vec![(0, Vec::new()); labels.len()];
        for position in positions {
            let stage = backlog.stage(position);
            let group = if self.is_board { Self::column_of(&backlog.tasks[position].status) } else { stage as usize };
            groups[group].0 += 1;
            groups[group].1.extend((!self.hides_closed || stage != Stage::Closed).then(|| task_row(backlog, position)));
        }
        let mut rows = Vec::new();
        for (label, (count, members)) in labels.iter().zip(groups).filter(|(_, (count, _))| self.is_board || *count > 0)
        {
            rows.push(Row::Heading { label: (*label).to_owned(), count });
            rows.extend(members);
        }
        rows
    }

    pub fn board(&self, list: &List, width: usize) -> Board {
        let headings =
            list.rows.iter().enumerate().filter(|(_, row)| matches!(row, Row::Heading { .. })).map(|(row, _)| row);
        let bounds: Vec<usize> = headings.chain([list.rows.len()]).collect();
        let columns: Vec<Range<usize>> = bounds.windows(2).map(|pair| pair[0] + 1..pair[1]).collect();
        let fitting = (width / MIN_COLUMN_WIDTH).clamp(1, BOARD_COLUMNS.len());
        let current = columns.iter().position(|cards| cards.contains(&list.cursor)).unwrap_or(0);
        let first = keep_in_view(self.first_column, current..current + 1, fitting, columns.len());
        Board {
            visible: first..(first + fitting).min(columns.len()),
            column_width: width / fitting,
            first_cards: self.first_cards,
            columns,
        }
    }

    pub fn settle_board(&mut self, list: &List, width: usize, height: usize) {
        let board = self.board(list, width);
        self.first_column = board.visible.start;
        for (cards, first) in board.columns.iter().zip(&mut self.first_cards) {
            let wanted = if cards.contains(&list.cursor) { list.cursor - cards.start } else { *first };
            *first = keep_in_view(*first, wanted..wanted + 1, (height / CARD_ROWS).max(1), cards.len());
        }
    }
}

impl Board {
    /// The row of the card reached by moving across columns that have cards, then down.
    pub fn step(&self, cursor: usize, across: isize, down: isize) -> usize {
        let Some(column) = self.columns.iter().position(|cards| cards.contains(&cursor)) else { return cursor };
        let height = (cursor - self.columns[column].start).saturating_sub(self.first_cards[column]);
        let has_cards = |other: &usize| !self.columns[*other].is_empty();
        let next = match across {
            0 => None,
            ..0 => (0..column).rev().find(has_cards),
            1.. => (column + 1..self.columns.len()).find(has_cards),
        };
        let (cards, row) = match next {
            Some(next) => (&self.columns[next], self.columns[next].start + self.first_cards[next] + height),
            None => (&self.columns[column], cursor.saturating_add_signed(down)),
        };
        row.clamp(cards.start, cards.end - 1)
    }
}
