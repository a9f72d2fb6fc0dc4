//! What a view says when it has no rows: why, and the next step.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::project::FOLDER;
use crate::tui::action::Action;
use crate::tui::state::first_steps::{self, FirstSteps};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::{Page, wrap_spans};
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{gap, span};

const TEXT_COLUMNS: u16 = 68;

pub struct EmptyText {
    reason: &'static str,
    next_step: String,
    /// Further steps, each with its keys.
    keyed: Vec<(String, String)>,
}

impl EmptyText {
    pub fn new(reason: &'static str, next_step: impl Into<String>) -> Self {
        Self { reason, next_step: next_step.into(), keyed: Vec::new() }
    }

    /// For a project without a task: how to get the first, and what the repository has that could come in.
    pub fn getting_started(scene: &Scene<'_>) -> Self {
        let Some(FirstSteps { host, steps }) = &scene.data.first_steps else { return Self::new("No tasks yet", "") };
        let next_step = match host {
            Some(host) => format!(
                "For a first plan, start {} in the next pane. There, {}. The plan comes to your inbox.",
                host.command(),
                host.way_to_a_plan()
            ),
            None => "No agent has Meridian in this project yet.".to_owned(),
        };
        let mut keyed = Vec::new();
        for (step, letter) in steps.iter().zip(first_steps::LETTERS) {
            keyed.push((format!("{} {letter}", scene.key(Action::SetUp)), first_steps::label(step)));
        }
        keyed.push((scene.key(Action::New), "Add a task yourself, such as: Fix login !P1".to_owned()));
        Self { reason: "No tasks yet", next_step, keyed }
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
        if !self.keyed.is_empty() {
            return self.draw_with_keys(area, theme, buffer);
        }
        let width = usize::from(area.width);
        let mut lines = wrap_spans(&vec![span(self.reason, theme.heading)], width - 2);
        lines.extend(wrap_spans(&vec![span(&self.next_step, theme.muted)], width - 2));
        let top = usize::from(area.height) / 3;
        for (row, mut line) in lines.into_iter().enumerate() {
            line.insert(0, gap(width.saturating_sub(spans::width(&line)) / 2));
            put(buffer, area, top + row, line);
        }
    }

    fn draw_with_keys(&self, area: Rect, theme: &Theme, buffer: &mut Buffer) {
        let mut page = Page::of(self.reason, theme.heading);
        page.text(&self.next_step, Style::new());
        page.space();
        let key_columns = self.keyed.iter().map(|(keys, _)| keys.chars().count()).max().unwrap_or(0);
        for (keys, step) in &self.keyed {
            page.hanging(vec![span(format!("{keys:key_columns$}  "), theme.accent)], vec![span(step, Style::new())]);
        }
        let width = TEXT_COLUMNS.min(area.width.saturating_sub(4));
        let lines = page.wrap(width.into());
        let top = usize::from(area.height).saturating_sub(lines.len()) / 3;
        let text_area = Rect { x: area.x + (area.width - width) / 2, width, ..area };
        for (row, line) in lines.into_iter().enumerate() {
            put(buffer, text_area, top + row, line.spans);
        }
    }
}
