//! Paints a frame: what stands around the view, the view itself, and what is open above it. Drawing only reads.

mod banner;
pub(super) mod footer;
pub(super) mod header;
mod overlay;
mod search_line;
mod sessions;

use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use crate::tui::app::App;
use crate::tui::app::draw::overlay::Drawn;
use crate::tui::review::Review;
use crate::tui::state::layout::{Layout, MIN_SIZE};
use crate::tui::state::scene::Scene;
use crate::tui::views::model::ViewModel;
use crate::tui::widgets::area::inset;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::span;

/// Gives the caret, while something is being typed.
pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let scene = app.scene();
    let theme = scene.theme;
    let screen = buffer.area;
    buffer.set_style(screen, theme.text);
    if screen.width < MIN_SIZE.width || screen.height < MIN_SIZE.height {
        let complaint = format!("Too small: needs {}×{}", MIN_SIZE.width, MIN_SIZE.height);
        put(buffer, screen, 0, vec![span(complaint, theme.muted)]);
        return None;
    }
    let layout = app.layout();
    let view = app.browser.model();
    header::draw(app, &layout, buffer);
    banner::draw(&scene, inset(layout.banner), buffer);
    let obstacle = view.search_obstacle(scene.pane);
    let mut caret = search_line::draw(&scene, app.overlays.search(), obstacle, inset(layout.search), buffer);
    draw_view(view, &scene, &layout, buffer);
    if let Some(review) = &app.review {
        caret = review.draw(&app.review_scene(), app.overlays.search(), buffer);
    }
    scene.detail.draw(view.tabs(), &layout, theme, buffer);
    let overlay = match app.overlays.current() {
        Some(open) => overlay::draw(open, app.review.as_ref().and_then(Review::selection), &app.shared, buffer),
        None => Drawn::default(),
    };
    footer::draw(app, &layout, overlay.area, buffer);
    overlay.caret.or(caret)
}

fn draw_view(view: &dyn ViewModel, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
    if layout.list.is_empty() {
        return;
    }
    if scene.pane.list.has_items() || scene.pane.matches > 0 {
        view.draw(scene, layout, buffer);
    } else {
        view.empty_text(scene).draw(layout.list, scene.theme, buffer);
    }
    view.draw_strip(scene, layout.strip, buffer);
}
