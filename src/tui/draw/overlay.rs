//! Prompts, pickers and dialogs: the only things with a full border.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use crate::model::task::quick_add::NewTask;
use crate::search::fuzzy_ranges;
use crate::tui::app::App;
use crate::tui::draw::{clear, paint_selection, put, scrollbar};
use crate::tui::layout::dialog_inner;
use crate::tui::overlay::{Overlay, Picker, Prompt, Purpose};
use crate::tui::pages::{wrap_spans, wrap_within};
use crate::tui::spans::{Spans, gap, span, spread};
use crate::tui::{layout, spans};

const PROMPT_COLUMNS: u16 = 80;
const MULTILINE_ROWS: std::ops::RangeInclusive<usize> = 4..=16;

pub fn area(app: &App) -> Rect {
    match &app.overlay {
        Some(Overlay::Prompt(prompt)) => prompt_parts(app, prompt).0,
        Some(Overlay::Picker(picker)) => picker.area(app.size),
        Some(Overlay::Dialog(dialog)) => dialog.area(app.size),
        Some(Overlay::Search(_)) | None => Rect::default(),
    }
}

pub fn draw(app: &App, buffer: &mut Buffer) {
    match &app.overlay {
        Some(Overlay::Prompt(prompt)) => {
            let (area, notes) = prompt_parts(app, prompt);
            let inner = frame(app, buffer, area, &prompt.title);
            let field = Rect { height: inner.height.saturating_sub(notes.len() as u16).max(1), ..inner };
            prompt.input.area.render(field, buffer);
            notes
                .into_iter()
                .enumerate()
                .for_each(|(row, line)| put(buffer, inner, usize::from(field.height) + row, line));
        }
        Some(Overlay::Picker(picker)) => draw_picker(app, picker, buffer),
        Some(Overlay::Dialog(dialog)) => {
            let inner = frame(app, buffer, dialog.area(app.size), &dialog.title);
            for (row, line) in dialog.lines.iter().skip(dialog.scroll).take(inner.height.into()).enumerate() {
                put(buffer, inner, row, line.line.spans.clone());
            }
            scrollbar(app, buffer, Rect { width: inner.width + 1, ..inner }, dialog.scroll, dialog.lines.len());
        }
        Some(Overlay::Search(_)) | None => {}
    }
}

/// Dims what lies behind, draws the box, and returns its inside.
fn frame(app: &App, buffer: &mut Buffer, area: Rect, title: &str) -> Rect {
    let theme = app.theme();
    let behind = Rect { height: buffer.area.height - 1, ..buffer.area };
    let plain = Style::new().fg(theme.text.fg.unwrap_or_default()).bg(theme.text.bg.unwrap_or_default());
    buffer.set_style(behind, plain.remove_modifier(ratatui::style::Modifier::all()).patch(theme.muted));
    clear(app, buffer, area);
    let title =
        spans::cut(vec![gap(1), span(app.with_shown_ids(title), theme.heading), gap(1)], usize::from(area.width) - 2);
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.accent)
        .title(Line::from(title))
        .render(area, buffer);
    dialog_inner(area)
}

/// The prompt's box, and the lines under its field.
fn prompt_parts(app: &App, prompt: &Prompt) -> (Rect, Vec<Spans>) {
    let theme = app.theme();
    let width = usize::from(dialog_inner(layout::dialog(app.size, PROMPT_COLUMNS, 3)).width);
    let note = match (&prompt.error, &prompt.purpose) {
        (Some(error), _) => span(error, theme.error),
        (_, Purpose::NewTask) => span(understood(app, &prompt.input.text()), theme.muted),
        (_, Purpose::Purge(_)) => span(&prompt.help, theme.warning),
        _ => span(&prompt.help, theme.muted),
    };
    let notes = if note.content.is_empty() { Vec::new() } else { wrap_within(&vec![note], width, 4) };
    let typed = || {
        prompt
            .input
            .area
            .lines()
            .iter()
            .take(*MULTILINE_ROWS.end())
            .map(|line| wrap_spans(&vec![span(line, Style::new())], width).len())
            .sum::<usize>()
    };
    let rows =
        if prompt.input.is_multiline { (typed() + 1).clamp(*MULTILINE_ROWS.start(), *MULTILINE_ROWS.end()) } else { 1 };
    (layout::dialog(app.size, PROMPT_COLUMNS, rows + notes.len() + 2), notes)
}

/// What the markers in a one-line task come to, as they are typed.
fn understood(app: &App, line: &str) -> String {
    let task = match NewTask::parse(line) {
        Ok(task) => task,
        Err(error) => return error.to_string(),
    };
    let after = task.depends_on.iter().map(|id| match app.tasks().find(id) {
        Ok(position) => {
            let task = &app.tasks().tasks[position];
            format!("after {} {}", app.shown_id(&task.id), task.title)
        }
        Err(error) => error.cause,
    });
    let parts: Vec<String> =
        task.priority.word().map(str::to_owned).into_iter().chain(task.kind).chain(after).collect();
    if parts.is_empty() { "Optional: !P1  after:12  type:bugfix".to_owned() } else { parts.join(" · ") }
}

fn draw_picker(app: &App, picker: &Picker, buffer: &mut Buffer) {
    let theme = app.theme();
    let inner = frame(app, buffer, picker.area(app.size), &picker.title);
    if let Some(input) = &picker.input {
        put(buffer, inner, 0, vec![span("› ", theme.accent)]);
        input.area.render(Rect { x: inner.x + 2, width: inner.width - 2, height: 1, ..inner }, buffer);
        put(buffer, inner, 1, vec![span("─".repeat(inner.width.into()), theme.rule)]);
    }
    let rows = picker.rows_area(app.size);
    if picker.shown.is_empty() {
        put(buffer, rows, 0, vec![span("No matches", theme.muted)]);
    }
    let (pattern, with_cursor) = (picker.pattern(), Rect { x: rows.x - 1, width: rows.width + 1, ..rows });
    for (row, &position) in picker.shown.iter().skip(picker.offset).take(rows.height.into()).enumerate() {
        let (item, is_selected) = (&picker.items[position], picker.offset + row == picker.cursor);
        let is_tickable = picker.dependencies.is_some();
        let lead = [
            is_tickable.then(|| if item.is_ticked { span("[x] ", theme.accent) } else { span("[ ] ", theme.muted) }),
            item.hotkey.map(|key| span(format!("{key}  "), theme.accent)),
            item.glyph.map(|(glyph, style)| span(format!("{glyph} "), style)),
        ];
        let label = spans::highlight(
            vec![span(app.with_shown_ids(&item.label), if item.is_disabled { theme.muted } else { Style::new() })],
            theme.matched,
            |text| fuzzy_ranges(&pattern, text),
        );
        let note = [
            (item.is_ticked && !is_tickable).then(|| span("✓", theme.success)),
            (!item.note.is_empty()).then(|| span(&item.note, theme.muted)),
        ];
        let note = spans::join(note.into_iter().flatten().map(|part| vec![part]), &gap(1));
        let line = spread(lead.into_iter().flatten().chain(label).collect(), note, 24, rows.width.into());
        put(
            buffer,
            with_cursor,
            row,
            [vec![if is_selected { span("▌", theme.accent) } else { gap(1) }], line].concat(),
        );
        if is_selected {
            paint_selection(app, buffer, Rect { y: rows.y + row as u16, height: 1, ..with_cursor });
        }
    }
    scrollbar(app, buffer, Rect { width: rows.width + 1, ..rows }, picker.offset, picker.shown.len());
}
