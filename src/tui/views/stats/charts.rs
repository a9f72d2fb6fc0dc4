//! The charts, in as many columns as fit.

use ratatui::style::Style;

use crate::diagram::charts::{Ink, Line, charts};
use crate::model::activity::stats::Stats;
use crate::model::settings::Settings;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, fit, span};

const MIN_CHART_COLUMNS: usize = 48;
const MAX_CHARTS_ACROSS: usize = 3;
const GAP: usize = 4;

fn styled(line: &Line, theme: &Theme) -> Spans {
    let style = |ink: &Ink| match ink {
        Ink::Title => theme.heading,
        Ink::Plain => Style::new(),
        Ink::Muted => theme.muted,
        Ink::First => theme.accent,
        Ink::Second => theme.success,
        Ink::Failure => theme.error,
    };
    line.iter().map(|(ink, text)| span(text, style(ink))).collect()
}

pub fn page(stats: &Stats, settings: &Settings, width: usize, theme: &Theme) -> Page {
    let mut page = Page::default();
    if !settings.enable_log {
        page.text("enable_log is off, so nothing new is being counted.", theme.warning);
    }
    let across = ((width + GAP) / (MIN_CHART_COLUMNS + GAP)).clamp(1, MAX_CHARTS_ACROSS);
    let chart_width = ((width + GAP) / across).saturating_sub(GAP);
    for side_by_side in charts(stats, chart_width).chunks(across) {
        page.space();
        let height = side_by_side.iter().map(Vec::len).max().unwrap_or(0);
        for row in 0..height {
            let mut cells = Vec::new();
            for chart in side_by_side {
                let line = chart.get(row).map(|line| styled(line, theme)).unwrap_or_default();
                cells.extend(fit(spans::cut(line, chart_width), chart_width + GAP));
            }
            // The last chart needs no gap after it.
            cells.pop();
            // As a lead it is not wrapped, and keeps its spaces.
            page.indented(cells, Vec::new(), Vec::new());
        }
    }
    page
}
