//! The line under the header that names a damaged file, in every view, for as long as it is damaged.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::tui::action::Action;
use crate::tui::state::scene::Scene;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::{span, spread};

pub fn draw(scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
    let theme = scene.theme;
    let Some(fault) = scene.data.damage().next() else { return };
    let verb = if scene.data.can_repair() { "repair" } else { "details" };
    let offer = vec![
        span(scene.key(Action::Problems), theme.heading.patch(theme.accent)),
        span(format!(" {verb}"), theme.muted),
    ];
    let whole = fault.to_string();
    let text = whole.strip_prefix(".meridian/").unwrap_or(&whole);
    put(buffer, area, 0, spread(vec![span(text, theme.error)], offer, 0, area.width.into()));
}
