//! What a view says when it has no rows: why, and the next step.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::project::FOLDER;
use crate::tui::action::Action;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::wrap_spans;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{gap, span};

pub struct EmptyText {
    reason: &'static str,
    next_step: String,
}

impl EmptyText {
    pub fn new(reason: &'static str, next_step: impl Into<String>) -> Self {
        Self { reason, next_step: next_step.into() }
    }

    pub fn no_matches(scene: &Scene<'_>) -> Self {
        Self::new("No matches", format!("Press {} to clear the search", scene.key(Action::Back)))
    }

    /// For a view of tasks or memories, unless there simply are none yet. `file` is part of their file's name.
    pub fn out_of_sight(file: &str, scene: &Scene<'_>) -> Option<Self> {
        if scene.pane.shows_archive {
            return Some(Self::new(
                "Nothing is archived",
                format!("Press {} to go back", scene.key(Action::ToggleArchived)),
            ));
        }
        if scene.data.damage().any(|fault| fault.file == FOLDER) {
            return Some(Self::new("The project's files are gone", "They show again as soon as they are back"));
        }
        if scene.data.damage().any(|fault| fault.file.contains(file)) {
            return Some(Self::new(
                "The file cannot be read",
                format!("Press {} to see why", scene.key(Action::Problems)),
            ));
        }
        None
    }

    pub fn draw(&self, area: Rect, theme: &Theme, buffer: &mut Buffer) {
        let width = usize::from(area.width);
        let mut lines = wrap_spans(&vec![span(self.reason, theme.heading)], width - 2);
        lines.extend(wrap_spans(&vec![span(&self.next_step, theme.muted)], width - 2));
        let top = usize::from(area.height) / 3;
        for (row, mut line) in lines.into_iter().enumerate() {
            line.insert(0, gap(width.saturating_sub(spans::width(&line)) / 2));
            put(buffer, area, top + row, line);
        }
    }
}
