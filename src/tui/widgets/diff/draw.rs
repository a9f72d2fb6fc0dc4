//! Paints the lines of a diff that are on screen. Signs, weight and underlining say all that colour does.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;

use crate::model::text::count;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::skip_columns;
use crate::tui::widgets::diff::compare::{FileDiff, Pair};
use crate::tui::widgets::diff::glyphs::Glyph;
use crate::tui::widgets::diff::pane::{DiffPane, Spot};
use crate::tui::widgets::diff::rows::{Arrangement, Row, RowKind, Section};
use crate::tui::widgets::diff::shape::{CodeShape, Columns, Shape};
use crate::tui::widgets::diff::text::{Side, Sides};
use crate::tui::widgets::paint::{paint_selection, put, scrollbar};
use crate::tui::widgets::spans::{Spans, cut, gap, highlight, span};

/// How far above a change the line that it belongs under is looked for.
const MAX_ENCLOSING_DISTANCE: usize = 500;
const MAX_ENCLOSING_BYTES: usize = 200;

impl DiffPane {
    /// `heading` gives the line above a file, at a width. Without the focus, no cursor shows.
    pub fn draw(&self, heading: impl Fn(usize, usize) -> Spans, has_focus: bool, theme: &Theme, buffer: &mut Buffer) {
        let selected = if has_focus { self.selected_rows() } else { 0..0 };
        let selected_side = self.selected_lines().map_or(Side::New, |selection| selection.side);
        for (line, &spot) in self.on_screen.iter().enumerate() {
            let Row { file, kind } = self.rows[spot.row];
            let section = &self.sections[file];
            let painter = Painter {
                pane: self,
                section,
                columns: Columns::new(section, self.arrangement, self.width()),
                area: Rect { y: self.area.y + line as u16, height: 1, width: self.width() as u16, ..self.area },
                is_selected: selected.contains(&spot.row) && (line > 0 || kind == RowKind::Heading),
                theme,
            };
            // The first line always says which file this is.
            if kind == RowKind::Heading || line == 0 {
                painter.heading(heading(file, self.width().saturating_sub(3)), buffer);
            } else {
                painter.part(kind, spot, selected_side, buffer);
            }
        }
        if let (Some(first), Some(last)) = (self.on_screen.first(), self.on_screen.last()) {
            // Rows that are out of sight count as one line each.
            let below = self.rows.len() - 1 - last.row + self.shapes[&last.row].parts() - 1 - last.part;
            let above = first.row + first.part;
            scrollbar(buffer, self.area, above, above + self.height() + below, theme);
        }
    }
}

/// For one line of the screen.
struct Painter<'a> {
    pane: &'a DiffPane,
    section: &'a Section,
    columns: Columns,
    area: Rect,
    is_selected: bool,
    theme: &'a Theme,
}

impl Painter<'_> {
    fn cursor(&self, is_here: bool) -> Span<'static> {
        if is_here { span("▌", self.theme.accent) } else { gap(1) }
    }

    fn with_matches(&self, spans: Spans) -> Spans {
        match &self.pane.pattern {
            Some(pattern) => highlight(spans, self.theme.matched, |text| pattern.ranges(text)),
            None => spans,
        }
    }

    fn heading(&self, heading: Spans, buffer: &mut Buffer) {
        let fold = span(if self.section.is_folded { "▸ " } else { "▾ " }, self.theme.accent);
        put(buffer, self.area, 0, [vec![self.cursor(self.is_selected), fold], self.with_matches(heading)].concat());
        if self.is_selected {
            paint_selection(buffer, self.area, self.theme);
        }
    }

    fn part(&self, kind: RowKind, spot: Spot, selected_side: Side, buffer: &mut Buffer) {
        let theme = self.theme;
        match (&self.pane.shapes[&spot.row], kind) {
            (Shape::Code(sides), _) => self.code_row(kind, sides, spot.part, selected_side, buffer),
            (Shape::Prose(lines), _) => {
                let text = lines.get(spot.part).map_or("", String::as_str);
                match kind {
                    RowKind::Note(note) => self.note(note, text, buffer),
                    _ => self.beside_gutter(gap(1), vec![span(text, theme.muted)], buffer),
                }
            }
            (Shape::OneLine, RowKind::Gap { first, count: lines }) => {
                let mut text = vec![span(count(lines, "line"), theme.muted)];
                if let Some(enclosing) =
                    self.section.diff.as_ref().and_then(|diff| enclosing(diff, first..first + lines))
                {
                    text.push(span(format!(" · {enclosing}"), theme.muted));
                }
                self.beside_gutter(span("⋯", theme.accent), text, buffer);
            }
            (Shape::OneLine, _) => {}
        }
    }

    fn note_style(&self, note: usize) -> Style {
        if self.section.notes[note].is_sent { self.theme.link } else { self.theme.warning }
    }

    /// On the side of its lines.
    fn note(&self, note: usize, text: &str, buffer: &mut Buffer) {
        let style = self.note_style(note);
        let mut area = self.area;
        if let Some(about) = &self.section.notes[note].about
            && self.columns.arrangement == Arrangement::SideBySide
        {
            self.divider(buffer);
            area = self.half(about.side);
        }
        Self { area, ..*self }.beside_gutter(span("┃", style), self.with_matches(vec![span(text, style)]), buffer);
    }

    fn half(&self, side: Side) -> Rect {
        let skipped = if side == Side::Old { 0 } else { self.columns.side + 1 };
        Rect { width: self.columns.side as u16, ..skip_columns(self.area, skipped) }
    }

    fn divider(&self, buffer: &mut Buffer) {
        put(buffer, skip_columns(self.area, self.columns.side), 0, vec![span("│", self.theme.rule)]);
    }

    fn beside_gutter(&self, sign: Span<'static>, text: Spans, buffer: &mut Buffer) {
        let gutter = vec![self.cursor(self.is_selected), gap(self.columns.digits + 1), sign, gap(1)];
        put(buffer, self.area, 0, cut([gutter, text].concat(), self.area.width.into()));
        if self.is_selected {
            paint_selection(buffer, self.area, self.theme);
        }
    }

    fn code_row(
        &self,
        kind: RowKind,
        sides: &Sides<Option<CodeShape>>,
        part: usize,
        selected: Side,
        buffer: &mut Buffer,
    ) {
        let Some(diff) = &self.section.diff else { return };
        let is_changed = matches!(kind, RowKind::Changed(_));
        let mut paint = |side: Side, area: Rect, is_selected: bool| match &sides[side] {
            Some(shape) => {
                self.code(&CodePart { diff, kind, side, is_changed, shape, part }, is_selected, area, buffer)
            }
            None => put(buffer, area, 0, vec![self.cursor(is_selected)]),
        };
        match self.columns.arrangement {
            Arrangement::Unified => {
                paint(if sides.new.is_some() { Side::New } else { Side::Old }, self.area, self.is_selected);
            }
            Arrangement::SideBySide => {
                for side in Side::BOTH {
                    paint(side, self.half(side), self.is_selected && selected == side);
                }
                self.divider(buffer);
            }
        }
    }

    fn code(&self, code: &CodePart<'_>, is_selected: bool, area: Rect, buffer: &mut Buffer) {
        let theme = self.theme;
        let (sign, sign_style, line_style) = match code.side {
            _ if !code.is_changed => (" ", theme.muted, theme.unchanged_line),
            Side::Old => ("-", theme.removed, theme.removed_line),
            Side::New => ("+", theme.added, theme.added_line),
        };
        let digits = self.columns.digits;
        let bytes = code.shape.bytes(code.part);
        let number = match code.part {
            0 => format!("{:>digits$}", code.shape.line + 1),
            _ if bytes.is_some() => format!("{:>digits$}", "↪"),
            _ => " ".repeat(digits),
        };
        let number_style = if is_selected { theme.accent.add_modifier(Modifier::REVERSED) } else { sign_style };
        let mut line = vec![
            if is_selected { self.cursor(true) } else { self.note_mark(code) },
            span(number, number_style),
            gap(1),
        ];
        if let Some(bytes) = bytes {
            if let Some(tint) = line_style.bg {
                buffer.set_style(skip_columns(area, digits + 2), Style::new().bg(tint));
            }
            line.extend([span(sign, sign_style), gap(1)]);
            line.extend(self.code_text(code, bytes, line_style));
        } else if code.shape.lacks_newline && code.part == code.shape.wrapped.starts.len() {
            line.push(span("\\ no newline at the end", theme.muted));
        }
        put(buffer, area, 0, line);
    }

    /// Beside each line that a note is about.
    fn note_mark(&self, code: &CodePart<'_>) -> Span<'static> {
        let mut lines = Pair::default();
        lines[code.side] = Some(code.shape.line);
        if self.columns.arrangement == Arrangement::Unified {
            lines = code.kind.lines();
        }
        match self.section.note_on(lines) {
            Some(note) => span("▎", self.note_style(note)),
            None => gap(1),
        }
    }

    fn code_text(&self, code: &CodePart<'_>, bytes: Range<usize>, line_style: Style) -> Spans {
        let theme = self.theme;
        let text = &code.diff.texts[code.side];
        let line = text.line(code.shape.line);
        let start = text.start_of(code.shape.line);
        let words = code.diff.words_in(code.side, start + bytes.start..start + bytes.end);
        let word_style = if code.side == Side::Old { theme.removed_word } else { theme.added_word };
        let matches = self.pane.pattern.as_ref().map_or(Vec::new(), |pattern| pattern.ranges_around(line, &bytes));
        // An unchanged line is the same on both sides, and only the new one is sure to have its colours.
        let (colours, colours_start) = match code.kind {
            RowKind::Unchanged(lines) => (&self.section.colours.new, code.diff.texts.new.start_of(lines.new)),
            _ => (&self.section.colours[code.side], start),
        };

        let mut column = if code.part == 0 { 0 } else { code.shape.wrapped.hang };
        let mut spans = vec![gap(column)];
        for (offset, grapheme) in line[bytes.clone()].grapheme_indices(true) {
            let at = bytes.start + offset;
            let glyph = Glyph::of(grapheme);
            let word = words.iter().find(|word| word.contains(&(start + at)));
            let mut style = colours.role_at(colours_start + at).style(theme).patch(line_style);
            if word.is_some() {
                style = style.remove_modifier(Modifier::DIM).patch(word_style);
            }
            if matches!(glyph, Glyph::SpelledOut(_)) {
                style = theme.warning.add_modifier(Modifier::REVERSED);
            }
            if matches.iter().any(|found| found.contains(&at)) {
                style = style.remove_modifier(Modifier::DIM).patch(theme.matched);
            }
            let shows_blanks = word.is_some_and(|word| text.content()[word.clone()].trim_start().is_empty());
            let width = glyph.width(column);
            let shown = glyph.into_text(column, shows_blanks);
            column += width;
            match spans.last_mut() {
                Some(last) if last.style == style => last.content.to_mut().push_str(&shown),
                Some(_) | None => spans.push(Span::styled(shown.into_owned(), style)),
            }
        }
        spans
    }
}

/// One wrapped part of one side of a row.
struct CodePart<'a> {
    diff: &'a FileDiff,
    kind: RowKind,
    side: Side,
    is_changed: bool,
    shape: &'a CodeShape,
    part: usize,
}

/// The hidden line that opens what the lines after a gap belong to, as a function's first line does.
fn enclosing(diff: &FileDiff, hidden: Range<usize>) -> Option<&str> {
    let text = &diff.texts.new;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let next = (hidden.end..text.line_count()).map(|line| text.line(line)).find(|line| !line.trim().is_empty())?;
    let mut depth = indent(next);
    let mut found = None;
    for line in hidden.rev().take(MAX_ENCLOSING_DISTANCE).map(|line| text.line(line)) {
        if indent(line) < depth && line.trim_start().starts_with(char::is_alphabetic) {
            depth = indent(line);
            found = Some(line.trim());
            // A method says more than its class, and more than a loop inside it.
            if depth <= 4 && !is_control_flow(line) {
                break;
            }
        }
    }
    found.map(|line| &line[..line.floor_char_boundary(MAX_ENCLOSING_BYTES)])
}

fn is_control_flow(line: &str) -> bool {
    let first_word = line.trim_start().split(|character: char| !character.is_alphabetic()).next();
    matches!(
        first_word,
        Some(
            "if" | "else" | "elif" | "for" | "while" | "loop" | "match" | "switch" | "try" | "with" | "return" | "let"
        )
    )
}
