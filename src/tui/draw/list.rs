//! A view's rows, or what to do when it has none.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::text::count;
use crate::project::FOLDER;
use crate::project::inbox::is_older;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::draw::{context, paint_selection, put, rows, scrollbar};
use crate::tui::pages::wrap_spans;
use crate::tui::spans::{Spans, gap, span};
use crate::tui::views::{Row, Subject};
use crate::tui::{View, spans};

pub fn heading(app: &App, label: &str, count: usize) -> Spans {
    vec![gap(2), span(label, app.theme().heading), span(format!(" {count}"), app.theme().muted)]
}

/// Shows which rows are selected, unless the detail has the keys.
pub fn select(app: &App, buffer: &mut Buffer, area: Rect) {
    if app.detail.is_focused {
        return;
    }
    paint_selection(app, buffer, area);
}

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let list = &app.pane().list;
    let width = usize::from(area.width).saturating_sub(3);
    for (line, (row, content)) in list.rows.iter().enumerate().skip(list.offset).take(area.height.into()).enumerate() {
        let is_selected =
            content.position().is_some() && content.position() == list.selected() && row.abs_diff(list.cursor) <= 1;
        let spans = match *content {
            Row::Heading { ref label, count } => heading(app, label, count),
            Row::Excerpt(position) => {
                [rows::margin(app, is_selected, false, None), rows::excerpt(app, position, width)].concat()
            }
            Row::Item { position, key } => {
                let subject = app.subject(position);
                let text = match subject {
                    _ if app.view == View::Inbox => rows::item(app, position, width),
                    Subject::Task(task) => rows::task(app, task, width),
                    Subject::Memory(memory) => rows::memory(app, memory, width),
                    Subject::Audit(entry) => rows::audit(app, entry, width),
                    Subject::Section(section) => context::section(app, section, width),
                    Subject::Item(item) => rows::item(app, item, width),
                };
                [rows::margin(app, is_selected, list.marks.contains(&key), app.id_of(subject)), text].concat()
            }
        };
        put(buffer, area, line, spans);
        if is_selected {
            select(app, buffer, Rect { y: area.y + line as u16, height: 1, width: area.width - 1, ..area });
        }
    }
    scrollbar(app, buffer, area, list.offset, list.rows.len());
}

/// Why a view is empty, and the next step.
fn emptiness(app: &App) -> (&'static str, String) {
    let key = |action| app.preferences.keymap.hint(action);
    let file = if app.view == View::Memory { "memory" } else { "task-backlog" };
    match app.view {
        View::Context if app.overview.contexts.is_none() => ("Reading the guides…", String::new()),
        View::Audit if !app.audit.is_loaded => ("Reading the log…", String::new()),
        View::Graph if app.graph.hides_closed && app.tasks().live().next().is_some() => {
            ("Every task is closed", format!("Press {} to show them", key(Action::ToggleClosed)))
        }
        _ if !app.pane().search.trim().is_empty() && app.view != View::Graph => {
            ("No matches", format!("Press {} to clear the search", key(Action::Back)))
        }
        View::Inbox => match app.memories().live().filter(|memory| is_older(memory)).count() {
            0 => ("Nothing needs you", "Plans, new memories and finished tasks will show here".to_owned()),
            older => (
                "Nothing needs you",
                format!(
                    "Press {} to walk through {} that nobody has reviewed",
                    key(Action::ToggleOlder),
                    count(older, "older memory")
                ),
            ),
        },
        View::Audit => ("Nothing has been recorded yet", "Each change, yours or an agent's, will show here".to_owned()),
        _ if app.pane().shows_archive => {
            ("Nothing is archived", format!("Press {} to go back", key(Action::ToggleArchived)))
        }
        _ if app.damage().any(|fault| fault.file == FOLDER) => {
            ("The project's files are gone", "They show again as soon as they are back".to_owned())
        }
        _ if app.damage().any(|fault| fault.file.contains(file)) => {
            ("The file cannot be read", format!("Press {} to see why", key(Action::Problems)))
        }
        View::Memory => ("No memories yet", format!("Press {} to save the first one", key(Action::New))),
        _ => ("No tasks yet", format!("Press {} to add one, such as: Fix login !P1", key(Action::New))),
    }
}

pub fn empty_state(app: &App, area: Rect, buffer: &mut Buffer) {
    let ((what, next), width) = (emptiness(app), usize::from(area.width));
    let lines = [span(what, app.theme().heading), span(next, app.theme().muted)]
        .into_iter()
        .flat_map(|text| wrap_spans(&vec![text], width - 2));
    for (row, line) in lines.enumerate() {
        put(
            buffer,
            area,
            usize::from(area.height) / 3 + row,
            [vec![gap(width.saturating_sub(spans::width(&line)) / 2)], line].concat(),
        );
    }
}
