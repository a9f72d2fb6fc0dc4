//! The backlog as cards in one column for each status.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::app::App;
use crate::tui::draw::{list, put, rows, scrollbar};
use crate::tui::pages::wrap_within;
use crate::tui::spans::{span, spread};
use crate::tui::views::{CARD_ROWS, Row};

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let (list, theme) = (&app.pane().list, app.theme());
    let board = app.backlog.board(list, area.width.into());
    let width = board.column_width.saturating_sub(3);
    for (place, column) in board.visible.clone().enumerate() {
        let column_area =
            Rect { x: area.x + (place * board.column_width) as u16, width: board.column_width as u16, ..area };
        let cards = &board.columns[column];
        if let Row::Heading { label, count } = &list.rows[cards.start - 1] {
            let is_last_shown = column + 1 == board.visible.end && column + 1 < board.columns.len();
            let more = is_last_shown
                .then(|| span(format!("{} more ›", board.columns.len() - column - 1), theme.accent))
                .into_iter()
                .collect();
            put(buffer, column_area, 0, spread(list::heading(app, label, *count), more, 0, width + 2));
            if place == 0 && column > 0 {
                put(buffer, column_area, 0, vec![span("‹", theme.accent)]);
            }
        }
        let cards_area = Rect { y: area.y + 1, height: area.height - 1, ..column_area };
        let shown = cards.clone().skip(board.first_cards[column]).take(usize::from(area.height).div_ceil(CARD_ROWS));
        for (number, (row, (position, key))) in shown.filter_map(|row| Some((row, list.item(row)?))).enumerate() {
            let task = &app.tasks().tasks[position];
            let title = rows::highlighted(app, &task.title, if task.is_closed() { theme.muted } else { Style::new() });
            let label = spread(rows::task_label(app, position), rows::task_remark(app, position), 0, width);
            for (line, text) in [label].into_iter().chain(wrap_within(&title, width, CARD_ROWS - 2)).enumerate() {
                let y = number * CARD_ROWS + line;
                put(
                    buffer,
                    cards_area,
                    y,
                    [
                        rows::margin(
                            app,
                            row == list.cursor,
                            line == 0 && list.marks.contains(&key),
                            Some(app.tasks().tasks[position].id.as_str()).filter(|_| line == 0),
                        ),
                        text,
                    ]
                    .concat(),
                );
                if row == list.cursor {
                    list::select(
                        app,
                        buffer,
                        Rect { y: cards_area.y + y as u16, height: 1, width: width as u16 + 2, ..cards_area }
                            .intersection(cards_area),
                    );
                }
            }
        }
        scrollbar(
            app,
            buffer,
            cards_area,
            board.first_cards[column] * CARD_ROWS,
            (cards.len() * CARD_ROWS).saturating_sub(1),
        );
    }
}
