//! Word wrapping that keeps styles and a hanging indent.

use ratatui::style::Style;
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::tui::widgets::spans;
use crate::tui::widgets::spans::Spans;

struct Cell<'a> {
    text: &'a str,
    style: Style,
}

pub fn wrap(lead: &[Span<'static>], hang: &[Span<'static>], text: &[Span<'static>], width: usize) -> Vec<Spans> {
    if spans::width(lead) + spans::width(text) <= width {
        return vec![[lead, text].concat()];
    }
    // Deep nesting in a narrow pane must still leave room for words.
    let lead = spans::cut(lead.to_vec(), width * 2 / 3);
    let hang = narrowed(hang, width * 2 / 3);
    let cells: Vec<Cell<'_>> = text
        .iter()
        .flat_map(|piece| piece.content.graphemes(true).map(|text| Cell { text, style: piece.style }))
        .collect();
    let mut lines: Vec<Spans> = Vec::new();
    let mut rest = cells.as_slice();
    while !rest.is_empty() || lines.is_empty() {
        let mut line = if lines.is_empty() { lead.clone() } else { hang.clone() };
        let (taken, left) = rest.split_at(break_at(rest, width.saturating_sub(spans::width(&line))));
        for run in taken.chunk_by(|left, right| left.style == right.style) {
            line.push(Span::styled(run.iter().map(|cell| cell.text).collect::<String>(), run[0].style));
        }
        lines.push(line);
        rest = &left[left.iter().take_while(|cell| cell.text == " ").count()..];
    }
    lines
}

/// Its last piece may be a mark, which stays.
fn narrowed(hang: &[Span<'static>], width: usize) -> Spans {
    match hang.split_last() {
        Some((mark, indent)) if mark.width() < width => {
            [spans::cut(indent.to_vec(), width - mark.width()), vec![mark.clone()]].concat()
        }
        _ => spans::cut(hang.to_vec(), width),
    }
}

/// How many cells go on a line: up to a space, else just past a slash or dash, else all that fit.
fn break_at(cells: &[Cell<'_>], room: usize) -> usize {
    let Some(fitting) = first_overflow(cells, room) else { return cells.len() };
    if let Some(space) = cells[..=fitting].iter().rposition(|cell| cell.text == " ")
        && space > fitting / 3
    {
        return space;
    }
    if let Some(joint) = cells[..fitting].iter().rposition(|cell| matches!(cell.text, "/" | "-"))
        && joint + 1 > fitting / 2
    {
        return joint + 1;
    }
    fitting.max(1)
}

fn first_overflow(cells: &[Cell<'_>], room: usize) -> Option<usize> {
    let mut used = 0;
    for (position, cell) in cells.iter().enumerate() {
        used += cell.text.width();
        if used > room {
            return Some(position);
        }
    }
    None
}
