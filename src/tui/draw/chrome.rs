//! What stands between the header and a view: the warning banner and the search line.

use ratatui::{buffer::Buffer, layout::Rect, widgets::Widget};

use super::put;
use crate::{
    model::text::count,
    tui::{
        action::Action,
        app::App,
        layout::{Layout, inset},
        overlay::Overlay,
        spans::{gap, span, spread},
    },
};

const ROOM_FOR_A_REASON: u16 = 100;

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let (theme, width) = (app.theme(), usize::from(app.size.width) - 2);
    if let Some(fault) = app.damage().next() {
        let verb = if app.faults.iter().any(|fault| fault.fixable) { "repair" } else { "details" };
        let offer = vec![
            span(app.preferences.keymap.hint(Action::Problems), theme.heading.patch(theme.accent)),
            span(format!(" {verb}"), theme.muted),
        ];
        let text = fault.to_string().replacen(".meridian/", "", 1);
        put(buffer, inset(layout.banner), 0, spread(vec![span(text, theme.error)], offer, 0, width));
    }
    search_line(app, inset(layout.search), buffer);
}

/// The reason for a search by words only gives way to the query in a narrow pane.
fn tally(app: &App, width: u16) -> String {
    let matches = count(app.pane().matches, "match");
    match app.search_obstacle() {
        Some(obstacle) if width >= ROOM_FOR_A_REASON => format!("{matches}, by words only: {}", obstacle.cause),
        Some(_) => format!("{matches}, by words only"),
        None => matches,
    }
}

fn search_line(app: &App, area: Rect, buffer: &mut Buffer) {
    let (theme, pane) = (app.theme(), app.pane());
    let result = match &pane.search_error {
        _ if pane.search.trim().is_empty() => gap(0),
        Some(_) => span("unknown filter", theme.warning),
        None => span(tally(app, area.width), theme.muted),
    };
    let room = area.width.saturating_sub(result.width() as u16 + 3);
    let typed = if let Some(Overlay::Search(_)) = app.overlay { gap(0) } else { span(&pane.search, theme.accent) };
    put(buffer, area, 0, spread(vec![span("/ ", theme.accent), typed], vec![result], 0, area.width.into()));
    if let (Some(Overlay::Search(input)), false) = (&app.overlay, area.is_empty()) {
        input.area.render(Rect { x: area.x + 2, width: room, ..area }, buffer);
    }
}
