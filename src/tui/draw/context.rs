//! The sizes in the Context view.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::agent::Block;
use crate::tui::app::App;
use crate::tui::draw::put;
use crate::tui::draw::rows::highlighted;
use crate::tui::spans::{Spans, gap, span, spread};

const BAR_CELLS: usize = 10;

fn bar(app: &App, chars: usize, budget: usize) -> Spans {
    let (theme, full) = (app.theme(), (chars * BAR_CELLS).div_ceil(budget.max(1)).min(BAR_CELLS));
    vec![
        span("▰".repeat(full), if chars > budget { theme.error } else { theme.accent }),
        span("▱".repeat(BAR_CELLS - full), theme.rule),
    ]
}

pub fn total(app: &App, area: Rect, buffer: &mut Buffer) {
    let (Some(block), theme, settings) = (app.context.block(&app.overview), app.theme(), &app.overview.settings) else {
        return;
    };
    let chars = block.text.chars().count();
    let size =
        span(format!(" {chars} of {}", Block::BUDGET), if chars > Block::BUDGET { theme.error } else { Style::new() });
    let modes =
        span(format!("{} · TDD {}", settings.project_type, if settings.tdd_mode { "on" } else { "off" }), theme.muted);
    let line = [vec![gap(2)], bar(app, chars, Block::BUDGET), vec![size]].concat();
    put(buffer, area, 0, spread(line, vec![modes], usize::MAX, area.width.saturating_sub(1).into()));
}

/// Against its own budget where it has one, else against the whole block's.
pub fn section(app: &App, position: usize, width: usize) -> Spans {
    let Some(section) = app.context.block(&app.overview).map(|block| &block.sections[position]) else {
        return Vec::new();
    };
    let size = section.budget.map_or(section.chars.to_string(), |(used, room)| format!("{used} of {room}"));
    let (used, room) = section.budget.unwrap_or((section.chars, Block::BUDGET));
    let right = [vec![span(size, app.theme().muted), gap(1)], bar(app, used, room)].concat();
    let name = section.name.rsplit('/').next().unwrap_or(&section.name);
    spread(highlighted(app, name, Style::new()), right, 12, width)
}
