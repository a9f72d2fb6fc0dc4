//! The search above a view's rows, and how much it found.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use unicode_width::UnicodeWidthStr;

use crate::model::text::count;
use crate::project::Obstacle;
use crate::tui::state::pane::Pane;
use crate::tui::state::scene::Scene;
use crate::tui::widgets::input::Input;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::{gap, span, spread};

/// For the prompt, the cursor and a gap.
const SEARCH_MARGIN: usize = 6;

/// `input` is there while the search is typed into. `obstacle` is why it goes by words only. Gives the caret.
pub fn draw(
    scene: &Scene<'_>,
    input: Option<&Input>,
    obstacle: Option<Obstacle>,
    area: Rect,
    buffer: &mut Buffer,
) -> Option<Position> {
    if area.is_empty() {
        return None;
    }
    let Scene { pane, theme, .. } = *scene;
    let result = if !pane.has_search() {
        gap(0)
    } else if pane.search_error.is_some() {
        span("unknown filter", theme.warning)
    } else {
        span(tally(pane, obstacle, area.width.into()), theme.muted)
    };
    let room = area.width.saturating_sub(result.width() as u16 + 3);
    let mut left = vec![span("/ ", theme.accent)];
    if input.is_none() {
        left.push(span(&pane.search, theme.accent));
    }
    put(buffer, area, 0, spread(left, vec![result], 0, area.width.into()));
    input?.draw(Rect { x: area.x + 2, width: room, ..area }, buffer)
}

/// The reason for a search by words only gives way to the query.
fn tally(pane: &Pane, obstacle: Option<Obstacle>, width: usize) -> String {
    let matches = count(pane.matches, "match");
    let Some(obstacle) = obstacle else { return matches };
    let short = format!("{matches}, words only");
    let long = format!("{short}: {}", obstacle.cause);
    let room = width.saturating_sub(pane.search.width() + SEARCH_MARGIN);
    if long.width() <= room { long } else { short }
}
