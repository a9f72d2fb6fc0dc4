//! How much of its budget the block and each of its sections take.

use ratatui::style::Style;

use crate::agent::Block;
use crate::model::guide::GuideSection;
use crate::model::settings::Settings;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::rows::highlighted;
use crate::tui::widgets::spans::{Spans, fit, gap, span, spread};

const BAR_CELLS: usize = 10;

/// A section's name keeps this much before its size goes.
const NAME_COLUMNS: usize = 12;

fn bar(chars: usize, budget: usize, theme: &Theme) -> Spans {
    let full = (chars * BAR_CELLS).div_ceil(budget.max(1)).min(BAR_CELLS);
    let style = if chars > budget { theme.error } else { theme.accent };
    vec![span("▰".repeat(full), style), span("▱".repeat(BAR_CELLS - full), theme.rule)]
}

/// With the settings that choose the guides.
pub fn total_line(block: &Block, settings: &Settings, width: usize, theme: &Theme) -> Spans {
    let chars = block.text.chars().count();
    let style = if chars > Block::BUDGET { theme.error } else { Style::new() };
    let size = span(format!(" {chars} of {} characters", Block::BUDGET), style);
    let tdd = if settings.tdd_mode { "on" } else { "off" };
    let modes = span(format!("{} · TDD {tdd}", settings.project_type), theme.muted);
    let left = [vec![gap(2)], bar(chars, Block::BUDGET, theme), vec![size]].concat();
    spread(left, vec![modes], usize::MAX, width)
}

/// Against its own budget where it has one, else against the whole block's.
pub fn section_line(block: &Block, position: usize, width: usize, scene: &Scene<'_>) -> Spans {
    let section = &block.sections[position];
    let (size, bar) = match section.budget {
        Some((used, room)) => (format!("{used} of {room}"), bar(used, room, scene.theme)),
        None => (section.chars.to_string(), bar(section.chars, Block::BUDGET, scene.theme)),
    };
    let right = [vec![span(size, scene.theme.muted), gap(1)], bar].concat();
    let name = section.name.rsplit('/').next().unwrap_or(&section.name);
    spread(highlighted(name, Style::new(), scene), right, NAME_COLUMNS, width)
}

pub fn guide_section_line(section: &GuideSection, width: usize, scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    let (state, style) = match section {
        _ if section.is_floor() => (span("always", theme.muted), Style::new()),
        _ if section.is_sent => (span("on", theme.success), Style::new()),
        _ => (span("off", theme.muted), theme.muted),
    };
    let size = span(section.text.chars().count().to_string(), theme.muted);
    let right = [vec![size, gap(1)], fit(vec![state], BAR_CELLS)].concat();
    spread(highlighted(&section.heading, style, scene), right, NAME_COLUMNS, width)
}
