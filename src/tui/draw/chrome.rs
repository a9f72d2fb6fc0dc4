//! What stands between the header and a view: the warning banner and the search line.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use crate::model::text::count;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::draw::put;
use crate::tui::layout::{Layout, inset};
use crate::tui::overlay::Overlay;
use crate::tui::spans::{gap, span, spread};

/// For the prompt, the cursor and a gap.
const SEARCH_MARGIN: usize = 6;

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let (theme, width) = (app.theme(), usize::from(app.size.width) - 2);
    if let Some(fault) = app.damage().next() {
        let verb = if app.faults.iter().any(|fault| fault.fixable) { "repair" } else { "details" };
        let offer = vec![
            span(app.preferences.keymap.hint(Action::Problems), theme.heading.patch(theme.accent)),
            span(format!(" {verb}"), theme.muted),
        ];
        let whole = fault.to_string();
        let text = whole.strip_prefix(".meridian/").unwrap_or(&whole);
        put(buffer, inset(layout.banner), 0, spread(vec![span(text, theme.error)], offer, 0, width));
    }
    search_line(app, inset(layout.search), buffer);
}

/// The reason for a search by words only gives way to the query.
fn tally(app: &App, width: usize) -> String {
    let matches = count(app.pane().matches, "match");
    let Some(obstacle) = app.search_obstacle() else { return matches };
    let (short, room) =
        (format!("{matches}, words only"), width.saturating_sub(app.pane().search.width() + SEARCH_MARGIN));
    Some(format!("{short}: {}", obstacle.cause)).filter(|long| long.width() <= room).unwrap_or(short)
}

fn search_line(app: &App, area: Rect, buffer: &mut Buffer) {
    let (theme, pane) = (app.theme(), app.pane());
    let result = match &pane.search_error {
        _ if pane.search.trim().is_empty() => gap(0),
        Some(_) => span("unknown filter", theme.warning),
        None => span(tally(app, area.width.into()), theme.muted),
    };
    let room = area.width.saturating_sub(result.width() as u16 + 3);
    let typed = if let Some(Overlay::Search(_)) = app.overlay { gap(0) } else { span(&pane.search, theme.accent) };
    put(buffer, area, 0, spread(vec![span("/ ", theme.accent), typed], vec![result], 0, area.width.into()));
    if let (Some(Overlay::Search(input)), false) = (&app.overlay, area.is_empty()) {
        input.area.render(Rect { x: area.x + 2, width: room, ..area }, buffer);
    }
}
