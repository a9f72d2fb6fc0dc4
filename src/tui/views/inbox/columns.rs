//! Two memories side by side, the older on the left.

use crate::model::memory::Memory;
use crate::model::time;
use crate::tui::state::scene::Scene;
use crate::tui::widgets::page::{Page, PageLine};
use crate::tui::widgets::spans::{Spans, fit, span};

const DIVIDER: &str = " │ ";

pub fn side_by_side(left: &Page, right: &Page, width: usize, scene: &Scene<'_>) -> Page {
    let column_width = width.saturating_sub(DIVIDER.chars().count()) / 2;
    let left = left.wrap(column_width);
    let right = right.wrap(column_width);
    let cell = |column: &[PageLine], row: usize| column.get(row).map(|line| line.spans.clone()).unwrap_or_default();
    let mut page = Page::default();
    for row in 0..left.len().max(right.len()) {
        let divider = vec![span(DIVIDER, scene.theme.rule)];
        page.line([fit(cell(&left, row), column_width), divider, cell(&right, row)].concat());
    }
    page
}

/// Its id, its day and who wrote it.
pub fn origin(memory: &Memory, scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    let mut origin = vec![span(scene.data.shown_id(&memory.id), theme.link)];
    if let Some(saved) = memory.time {
        origin.push(span(format!(" {}", time::local(saved).date()), theme.muted));
    }
    if let Some(source) = memory.source() {
        origin.push(span(format!(" {source}"), theme.muted));
    }
    origin
}
