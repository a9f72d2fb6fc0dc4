//! How many memories were saved, over time.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::time;
use crate::tui::app::App;
use crate::tui::draw::put;
use crate::tui::spans::{gap, span};

const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// Follows the search, and picks out the selected memory's bar.
pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = app.theme();
    let day = |position: usize| app.memories().all[position].day;
    let days: Vec<_> = app.pane().list.items().filter_map(|(_, position, _)| day(position)).collect();
    let (Some(&first), Some(&last)) = (days.iter().min(), days.iter().max()) else { return };
    let format = if (time::local(app.now).date() - first).num_days() > 300 { "%-d %b %Y" } else { "%-d %b" };
    let (from, to) = (first.format(format).to_string(), last.format(format).to_string());
    let room = usize::from(area.width).saturating_sub(from.len() + to.len() + 5).max(1);
    let days_per_bar = ((last - first).num_days() as usize + 1).div_ceil(room);
    let bar_of = |day: chrono::NaiveDate| (day - first).num_days() as usize / days_per_bar;
    let mut counts = vec![0_usize; bar_of(last) + 1];
    days.iter().for_each(|&day| counts[bar_of(day)] += 1);
    let (most, selected) = (counts.iter().copied().max().unwrap_or(1), app.selected().and_then(day).map(bar_of));
    let bar = |(bar, &count): (usize, &usize)| match count {
        0 => span("▁", theme.muted),
        _ => span(
            BARS[((count * BARS.len()).div_ceil(most) - 1).max(1)],
            if selected == Some(bar) { theme.warning } else { theme.accent },
        ),
    };
    let line = [gap(2), span(from, theme.muted), gap(1)].into_iter().chain(counts.iter().enumerate().map(bar));
    put(buffer, area, 0, line.chain([gap(1), span(to, theme.muted)]).collect());
}
