//! The backlog as cards, in one column for each status. The list holds them column by column, each after its heading.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::tui::state::data::Subject;
use crate::tui::state::scene::Scene;
use crate::tui::views::backlog::rows::COLUMNS;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{cursor, heading, highlighted, mark, show_selected};
use crate::tui::views::tasks::rows::{card_remarks, task_label};
use crate::tui::widgets::area::{keep_in_view, row_of, take_top};
use crate::tui::widgets::list::{List, ListItem, Row};
use crate::tui::widgets::page::wrap_within;
use crate::tui::widgets::paint::{put, scrollbar};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{gap, span, spread};

pub const CARD_ROWS: usize = 4;
const MIN_COLUMN_WIDTH: usize = 28;

/// The cursor, the mark and the scrollbar.
const MARGIN_COLUMNS: usize = 3;

/// How far the board is scrolled.
#[derive(Default)]
pub struct Board {
    first_column: usize,
    first_cards: [usize; COLUMNS.len()],
}

/// The board at one width.
struct Columns {
    /// Each column's cards, as rows of the list.
    cards: Vec<Range<usize>>,
    visible: Range<usize>,
    width: usize,
}

fn cards_by_column(list: &List) -> Vec<Range<usize>> {
    let mut columns: Vec<Range<usize>> = Vec::new();
    for (row, content) in list.rows().iter().enumerate() {
        if let Row::Heading { .. } = content {
            columns.push(row + 1..row + 1);
        } else if let Some(column) = columns.last_mut() {
            column.end = row + 1;
        }
    }
    columns
}

fn column_of_cursor(columns: &[Range<usize>], list: &List) -> Option<usize> {
    columns.iter().position(|cards| cards.contains(&list.cursor()))
}

pub fn step_in_column(list: &mut List, by: isize) {
    let columns = cards_by_column(list);
    if let Some(column) = column_of_cursor(&columns, list) {
        let cards = &columns[column];
        list.select_row(list.cursor().saturating_add_signed(by).clamp(cards.start, cards.end - 1));
    }
}

impl Board {
    fn columns(&self, list: &List, width: usize) -> Columns {
        let cards = cards_by_column(list);
        let fitting = (width / MIN_COLUMN_WIDTH).clamp(1, COLUMNS.len());
        let current = column_of_cursor(&cards, list).unwrap_or(0);
        let first = keep_in_view(self.first_column, current..current + 1, fitting, cards.len());
        Columns { visible: first..(first + fitting).min(cards.len()), width: width / fitting, cards }
    }

    /// The task at the cursor's height in the next column that has cards.
    pub fn card_across(&self, list: &List, across: isize) -> Option<usize> {
        let columns = cards_by_column(list);
        let current = column_of_cursor(&columns, list)?;
        let has_cards = |column: &usize| !columns[*column].is_empty();
        let next =
            if across < 0 { (0..current).rfind(has_cards)? } else { (current + 1..columns.len()).find(has_cards)? };
        let height = (list.cursor() - columns[current].start).saturating_sub(self.first_cards[current]);
        let row = (columns[next].start + self.first_cards[next] + height).min(columns[next].end - 1);
        Some(list.item(row)?.position)
    }

    pub fn card_at(&self, list: &List, at: Position, width: usize) -> Option<usize> {
        let mut columns = self.columns(list, width);
        let column = columns.visible.nth(usize::from(at.x) / columns.width.max(1))?;
        let below_heading = usize::from(at.y.checked_sub(1)?);
        let row = columns.cards[column].nth(self.first_cards[column] + below_heading / CARD_ROWS)?;
        Some(list.item(row)?.position)
    }

    pub fn settle(&mut self, list: &List, size: Size) {
        let columns = self.columns(list, size.width.into());
        let cards_in_view = (usize::from(size.height) / CARD_ROWS).max(1);
        self.first_column = columns.visible.start;
        for (cards, first) in columns.cards.iter().zip(&mut self.first_cards) {
            let wanted = if cards.contains(&list.cursor()) { list.cursor() - cards.start } else { *first };
            *first = keep_in_view(*first, wanted..wanted + 1, cards_in_view, cards.len());
        }
    }

    pub fn draw(&self, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
        let list = &scene.pane.list;
        let columns = self.columns(list, area.width.into());
        let cards_in_view = usize::from(area.height).div_ceil(CARD_ROWS);
        for (place, column) in columns.visible.clone().enumerate() {
            let mut column_area =
                Rect { x: area.x + (place * columns.width) as u16, width: columns.width as u16, ..area };
            draw_heading(&columns, column, scene, take_top(&mut column_area, 1), buffer);
            let cards = &columns.cards[column];
            let first = self.first_cards[column];
            let mut rest = column_area;
            for card in cards.clone().skip(first).take(cards_in_view).filter_map(|row| list.item(row)) {
                draw_card(card, scene, take_top(&mut rest, CARD_ROWS as u16), buffer);
            }
            let total_rows = (cards.len() * CARD_ROWS).saturating_sub(1);
            scrollbar(buffer, column_area, first * CARD_ROWS, total_rows, scene.theme);
        }
    }
}

/// The outermost headings say that there are columns beyond them.
fn draw_heading(columns: &Columns, column: usize, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
    let theme = scene.theme;
    let Row::Heading { label, count } = &scene.pane.list.rows()[columns.cards[column].start - 1] else { return };
    let beyond = columns.cards.len() - columns.visible.end;
    let mut more = Vec::new();
    if column + 1 == columns.visible.end && beyond > 0 {
        more.push(span(format!("{beyond} more ›"), theme.accent));
    }
    put(buffer, area, 0, spread(heading(label, *count, theme), more, 0, columns.width.saturating_sub(1)));
    if column == columns.visible.start && column > 0 {
        put(buffer, area, 0, vec![span("‹", theme.accent)]);
    }
}

fn draw_card(card: ListItem, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
    let task = scene.data.task(card.position);
    let width = usize::from(area.width).saturating_sub(MARGIN_COLUMNS);
    let is_selected = card.row == scene.pane.list.cursor();
    let label = task_label(card.position, scene);
    let remark = card_remarks(card.position, width.saturating_sub(spans::width(&label) + 1), scene);
    let title = highlighted(&task.title, references::title_style(task, scene.theme), scene);
    let mut lines = vec![spread(label, remark, 0, width)];
    lines.extend(wrap_within(&title, width, CARD_ROWS - 2));
    for (row, text) in lines.into_iter().take(area.height.into()).enumerate() {
        let sign = if row == 0 { mark(card.key, Some(Subject::Task(card.position)), scene) } else { gap(1) };
        put(buffer, area, row, [vec![cursor(is_selected, scene), sign], text].concat());
        if is_selected {
            show_selected(row_of(area, row, area.width - 1), scene, buffer);
        }
    }
}
