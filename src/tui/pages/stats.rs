//! The charts, in as many columns as fit.

use ratatui::style::Style;

use crate::diagram::charts::{Ink, Line, charts};
use crate::tui::app::App;
use crate::tui::pages::Page;
use crate::tui::spans::{Spans, cut, fit, span};
use crate::tui::theme::Theme;

const MIN_CHART_COLUMNS: usize = 48;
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

pub fn page(app: &App, width: usize) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    let stats = match &app.stats.figures {
        None => return Page::of("Counting…", theme.muted),
        Some(Err(error)) => return Page::of(&error.to_string(), theme.error),
        Some(Ok(stats)) => stats,
    };
    if !app.overview.settings.enable_log {
        page.text("enable_log is off, so nothing new is being counted.", theme.warning);
    }
    let across = ((width + GAP) / (MIN_CHART_COLUMNS + GAP)).clamp(1, 3);
    let each = ((width + GAP) / across).saturating_sub(GAP);
    for row in charts(stats, each).chunks(across) {
        page.space();
        for line in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
            let cell = |chart: &Vec<Line>| {
                fit(cut(chart.get(line).map(|own| styled(own, theme)).unwrap_or_default(), each), each + GAP)
            };
            let mut cells: Spans = row.iter().flat_map(cell).collect();
            cells.pop();
            // As a lead it is not wrapped, and keeps its spaces.
            page.indented(cells, Vec::new(), Vec::new());
        }
    }
    page
}
