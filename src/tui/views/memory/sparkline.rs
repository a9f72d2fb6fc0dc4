//! How many memories were saved, over time. It follows the search, and picks out the selected memory's bar.

use chrono::NaiveDate;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::time;
use crate::tui::state::scene::Scene;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::{gap, span};

const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// Over a longer time, the dates at the ends have their year.
const MAX_DAYS_WITHOUT_YEAR: i64 = 300;

pub fn draw(scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
    let theme = scene.theme;
    let day_of = |position: usize| scene.data.memory(position).day;
    let days: Vec<NaiveDate> = scene.pane.list.items().filter_map(|item| day_of(item.position)).collect();
    let (Some(&first), Some(&last)) = (days.iter().min(), days.iter().max()) else { return };
    let is_long = (time::local(scene.now).date() - first).num_days() > MAX_DAYS_WITHOUT_YEAR;
    let format = if is_long { "%-d %b %Y" } else { "%-d %b" };
    let from = first.format(format).to_string();
    let to = last.format(format).to_string();

    let room = usize::from(area.width).saturating_sub(from.len() + to.len() + 5).max(1);
    let days_per_bar = ((last - first).num_days() as usize + 1).div_ceil(room);
    let bar_of = |day: NaiveDate| (day - first).num_days() as usize / days_per_bar;
    let mut counts = vec![0_usize; bar_of(last) + 1];
    for day in days {
        counts[bar_of(day)] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(1);
    let selected_bar = scene.selected().and_then(day_of).map(bar_of);

    let mut line = vec![gap(2), span(from, theme.muted), gap(1)];
    for (bar, saved) in counts.into_iter().enumerate() {
        if saved == 0 {
            line.push(span(BARS[0], theme.muted));
            continue;
        }
        // The lowest bar is for none.
        let height = ((saved * BARS.len()).div_ceil(most) - 1).max(1);
        line.push(span(BARS[height], if selected_bar == Some(bar) { theme.warning } else { theme.accent }));
    }
    line.extend([gap(1), span(to, theme.muted)]);
    put(buffer, area, 0, line);
}
