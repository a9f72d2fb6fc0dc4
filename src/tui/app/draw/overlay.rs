//! Prompts, pickers and dialogs: the only things with a full border.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};

use crate::model::task::quick_add::NewTask;
use crate::search::fuzzy_ranges;
use crate::tui::state::data::Data;
use crate::tui::state::overlay::Overlay;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::prompt::{Prompt, Purpose};
use crate::tui::state::scene::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::{dialog_area, dialog_inner, row_of, skip_columns};
use crate::tui::widgets::input::Input;
use crate::tui::widgets::page::{wrap_spans, wrap_within};
use crate::tui::widgets::paint::{clear, paint_selection, put, put_scrolled, scrollbar};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span, spread};

const PROMPT_COLUMNS: u16 = 80;
const MIN_MULTILINE_ROWS: usize = 4;
const MAX_MULTILINE_ROWS: usize = 16;
const MAX_NOTE_ROWS: usize = 4;

/// An item's label keeps this much before its note goes.
const LABEL_COLUMNS: usize = 24;

#[derive(Default)]
pub struct Drawn {
    /// What its box covers.
    pub area: Rect,
    pub caret: Option<Position>,
}

/// `selection` is the rows of a review that the cursor is on.
pub fn draw(overlay: &Overlay, selection: Option<Range<u16>>, shared: &Shared, buffer: &mut Buffer) -> Drawn {
    match overlay {
        // It is typed in the view's own search line.
        Overlay::Search(_) => Drawn::default(),
        Overlay::Prompt(prompt) => draw_prompt(prompt, selection, shared, buffer),
        Overlay::Picker(picker) => draw_picker(picker, shared, buffer),
        Overlay::Dialog(dialog) => {
            let area = dialog.area(shared.size);
            let inner = draw_frame(&dialog.title, area, shared, buffer);
            put_scrolled(buffer, inner, &dialog.lines, dialog.scroll, &shared.preferences.theme);
            Drawn { area, caret: None }
        }
    }
}

/// Dims what lies behind, draws the box, and gives its inside.
fn draw_frame(title: &str, area: Rect, shared: &Shared, buffer: &mut Buffer) -> Rect {
    let theme = &shared.preferences.theme;
    let above_footer = Rect { height: buffer.area.height - 1, ..buffer.area };
    let plain = Style::new().fg(theme.text.fg.unwrap_or_default()).bg(theme.text.bg.unwrap_or_default());
    buffer.set_style(above_footer, plain.remove_modifier(Modifier::all()).patch(theme.muted));
    clear(buffer, area, theme);
    let title = vec![gap(1), span(shared.data.with_shown_ids(title), theme.heading), gap(1)];
    let title = Line::from(spans::cut(title, usize::from(area.width) - 2));
    Block::bordered().border_type(BorderType::Rounded).border_style(theme.accent).title(title).render(area, buffer);
    dialog_inner(area)
}

fn draw_prompt(prompt: &Prompt, selection: Option<Range<u16>>, shared: &Shared, buffer: &mut Buffer) -> Drawn {
    let width = usize::from(dialog_inner(dialog_area(shared.size, PROMPT_COLUMNS, 3)).width);
    let note = prompt_note(prompt, &shared.data, &shared.preferences.theme);
    let note_lines = if note.content.is_empty() { Vec::new() } else { wrap_within(&vec![note], width, MAX_NOTE_ROWS) };
    let mut area = dialog_area(shared.size, PROMPT_COLUMNS, field_rows(&prompt.input, width) + note_lines.len() + 2);
    // A comment is written next to its lines, and never over them if there is room.
    if let (Purpose::Comment { .. } | Purpose::CodeComment { .. }, Some(rows)) = (&prompt.purpose, selection) {
        let fits_below = rows.end + area.height < shared.size.height;
        area.y = if fits_below { rows.end } else { rows.start.checked_sub(area.height).unwrap_or(area.y) };
    }
    let inner = draw_frame(&prompt.title, area, shared, buffer);
    let field = Rect { height: inner.height.saturating_sub(note_lines.len() as u16).max(1), ..inner };
    let caret = prompt.input.draw(field, buffer);
    for (row, line) in note_lines.into_iter().enumerate() {
        put(buffer, inner, usize::from(field.height) + row, line);
    }
    Drawn { area, caret }
}

/// A field of several lines grows with its text, and keeps a row to spare.
fn field_rows(input: &Input, width: usize) -> usize {
    if !input.is_multiline() {
        return 1;
    }
    let mut rows = 1;
    for line in input.lines().iter().take(MAX_MULTILINE_ROWS) {
        rows += wrap_spans(&vec![span(line, Style::new())], width).len();
    }
    rows.clamp(MIN_MULTILINE_ROWS, MAX_MULTILINE_ROWS)
}

/// What stands under the field.
fn prompt_note(prompt: &Prompt, data: &Data, theme: &Theme) -> Span<'static> {
    if let Some(error) = &prompt.error {
        return span(error, theme.error);
    }
    match prompt.purpose {
        Purpose::NewTask | Purpose::NewSubtask(_) => span(understood(&prompt.input.text(), data), theme.muted),
        Purpose::Purge(_) => span(prompt.purpose.help(), theme.warning),
        _ => span(prompt.purpose.help(), theme.muted),
    }
}

/// What the markers in a one-line task come to, as they are typed.
fn understood(line: &str, data: &Data) -> String {
    let NewTask { title: _, status: _, priority, kind, depends_on, parent, tags } = match NewTask::parse(line) {
        Ok(task) => task,
        Err(error) => return error.to_string(),
    };
    let mut parts = Vec::new();
    if let Some(word) = priority.word() {
        parts.push(word.to_owned());
    }
    if let Some(kind) = kind {
        parts.push(kind);
    }
    parts.extend(tags.iter().map(|tag| format!("#{tag}")));
    let links = depends_on.iter().map(|typed| ("after", typed)).chain(parent.iter().map(|typed| ("part of", typed)));
    for (link, typed) in links {
        match data.backlog().find(typed) {
            Ok(position) => {
                let other = data.task(position);
                parts.push(format!("{link} {} {}", data.shown_id(&other.id), other.title));
            }
            Err(error) => parts.push(error.cause),
        }
    }
    if parts.is_empty() {
        "Optional: !P1  after:12  parent:9  #tag  type:bugfix".to_owned()
    } else {
        parts.join(" · ")
    }
}

fn draw_picker(picker: &Picker, shared: &Shared, buffer: &mut Buffer) -> Drawn {
    let theme = &shared.preferences.theme;
    let area = picker.area(shared.size);
    let inner = draw_frame(&picker.title, area, shared, buffer);
    let mut caret = None;
    if let Some(input) = &picker.input {
        put(buffer, inner, 0, vec![span("› ", theme.accent)]);
        caret = input.draw(Rect { height: 1, ..skip_columns(inner, 2) }, buffer);
        put(buffer, inner, 1, vec![span("─".repeat(inner.width.into()), theme.rule)]);
    }
    let rows = picker.rows_area(shared.size);
    if picker.shown.is_empty() {
        put(buffer, rows, 0, vec![span("No matches", theme.muted)]);
    }
    let pattern = picker.pattern();
    // The cursor stands in the box's padding.
    let with_cursor = Rect { x: rows.x - 1, width: rows.width + 1, ..rows };
    for (row, &position) in picker.shown.iter().skip(picker.offset).take(rows.height.into()).enumerate() {
        let item = &picker.items[position];
        let is_selected = picker.offset + row == picker.cursor;
        let left = item_label(item, picker, &pattern, shared);
        let mut line = spread(left, item_note(item, picker, theme), LABEL_COLUMNS, rows.width.into());
        line.insert(0, if is_selected { span("▌", theme.accent) } else { gap(1) });
        put(buffer, with_cursor, row, line);
        if is_selected {
            paint_selection(buffer, row_of(with_cursor, row, with_cursor.width), theme);
        }
    }
    scrollbar(buffer, Rect { width: rows.width + 1, ..rows }, picker.offset, picker.shown.len(), theme);
    Drawn { area, caret }
}

fn item_label(item: &PickerItem, picker: &Picker, pattern: &str, shared: &Shared) -> Spans {
    let theme = &shared.preferences.theme;
    let mut line = Vec::new();
    if picker.is_tickable() {
        line.push(if item.is_ticked { span("[x] ", theme.accent) } else { span("[ ] ", theme.muted) });
    }
    if let Some(key) = item.hotkey {
        line.push(span(format!("{key}  "), theme.accent));
    }
    if let Some((glyph, style)) = item.glyph {
        line.push(span(format!("{glyph} "), style));
    }
    let label =
        span(shared.data.with_shown_ids(&item.label), if item.is_disabled { theme.muted } else { Style::new() });
    line.extend(spans::highlight(vec![label], theme.matched, |text| fuzzy_ranges(pattern, text)));
    line
}

fn item_note(item: &PickerItem, picker: &Picker, theme: &Theme) -> Spans {
    let mut parts = Vec::new();
    if item.is_ticked && !picker.is_tickable() {
        parts.push(vec![span("✓", theme.success)]);
    }
    if !item.note.is_empty() {
        parts.push(vec![span(&item.note, theme.muted)]);
    }
    spans::join(parts, &gap(1))
}
