//! Word wrapping that keeps styles and a hanging indent.

use ratatui::style::Style;
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::tui::spans;
use crate::tui::spans::Spans;

struct Cell<'a> {
    text: &'a str,
    style: Style,
}

pub fn wrap(lead: &[Span<'static>], hang: &[Span<'static>], text: &[Span<'static>], width: usize) -> Vec<Spans> {
    if spans::width(lead) + spans::width(text) <= width {
        return vec![[lead, text].concat()];
    }
    // Deep nesting in a narrow pane must still leave room for words.
    let (lead, hang) = (spans::cut(lead.to_vec(), width * 2 / 3), spans::cut(hang.to_vec(), width * 2 / 3));
    let cells: Vec<Cell<'_>> = text
        .iter()
        .flat_map(|piece| piece.content.graphemes(true).map(|text| Cell { text, style: piece.style }))
        .collect();
    let (mut lines, mut rest): (Vec<Spans>, &[Cell<'_>]) = (Vec::new(), &cells);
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

/// How many cells go on a line: up to a space, else just past a slash or dash, else all that fit.
fn break_at(cells: &[Cell<'_>], room: usize) -> usize {
    let mut used = 0;
    let overflows = |cell: &Cell<'_>| {
        used += cell.text.width();
        used > room
    };
    let Some(fitting) = cells.iter().position(overflows) else { return cells.len() };
    let space = cells[..=fitting].iter().rposition(|cell| cell.text == " ").filter(|&space| space > fitting / 3);
    let joint = || {
        cells[..fitting]
            .iter()
            .rposition(|cell| matches!(cell.text, "/" | "-"))
            .map(|joint| joint + 1)
            .filter(|&end| end > fitting / 2)
    };
    space.or_else(joint).unwrap_or(fitting).max(1)
}
