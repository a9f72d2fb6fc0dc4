//! The statistics: charts for a period, worked out in the background. It has no rows, and is all detail.

mod charts;

use std::sync::Arc;

use ratatui::buffer::Buffer;

use crate::error::Result;
use crate::model::activity::stats::{Stats, period_start};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::Description;
use crate::tui::state::event::{Effect, Question};
use crate::tui::state::layout::{Layout, Shape};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::model::{RowSource, ViewHelp, ViewModel};
use crate::tui::widgets::page::Page;

/// Each one's name, and how far it reaches back.
const PERIODS: [(&str, Option<&str>); 4] =
    [("last 30 days", Some("30d")), ("last 90 days", Some("90d")), ("all time", None), ("last 7 days", Some("7d"))];

#[derive(Default)]
pub struct StatsView {
    period: usize,
    /// The last that arrived, which show until the next do.
    figures: Option<Result<Stats>>,
}

impl StatsView {
    pub fn set_figures(&mut self, figures: Result<Stats>) {
        self.figures = Some(figures);
    }
}

impl ViewModel for StatsView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        matches!(change, Change::Memories | Change::Audit)
    }

    fn refresh(&mut self, _: &mut Pane, source: &RowSource<'_>, effects: &mut Vec<Effect>) {
        let (_, reach) = PERIODS[self.period];
        let since = reach.and_then(|reach| period_start(reach, source.now));
        effects.push(Effect::Ask(Question::Stats { memories: Arc::clone(&source.data.memory_set), since }));
    }

    fn subject(&self, _: usize) -> Option<Subject> {
        None
    }

    fn offer(&self, action: Action, _: &Scene<'_>) -> Option<Offer> {
        if action == Action::ToggleLayout { Some(Offer::Available) } else { None }
    }

    fn run(&mut self, action: Action, _: &Scene<'_>) -> Option<Response> {
        if action != Action::ToggleLayout {
            return None;
        }
        self.period = (self.period + 1) % PERIODS.len();
        Some(Response::Refresh)
    }

    fn follow(&self, _: usize, _: &Scene<'_>) -> Response {
        Response::Nothing
    }

    fn text_to_copy(&self, _: usize, _: &Scene<'_>) -> String {
        String::new()
    }

    fn shape(&self) -> Shape {
        Shape { has_list: false, ..Shape::LIST }
    }

    fn draw(&self, _: &Scene<'_>, _: &Layout, _: &mut Buffer) {}

    fn describe(&self, scene: &Scene<'_>, width: usize) -> Description {
        let page = match &self.figures {
            None => Page::of("Counting…", scene.theme.muted),
            Some(Err(error)) => Page::of(&error.to_string(), scene.theme.error),
            Some(Ok(stats)) => charts::page(stats, &scene.data.overview.settings, width, scene.theme),
        };
        // A line of charts may be as wide as the pane, and must not be wrapped.
        Description::Lines(page.wrap(width + 1))
    }

    fn empty_text(&self, _: &Scene<'_>) -> EmptyText {
        EmptyText::new("", "")
    }

    fn modes(&self, _: &Scene<'_>) -> Vec<String> {
        let (name, _) = PERIODS[self.period];
        vec![name.to_owned()]
    }

    fn help(&self) -> ViewHelp {
        ViewHelp { symbols: &[("▇  ▒", "calls that succeeded, and that failed")], filters: None }
    }
}
