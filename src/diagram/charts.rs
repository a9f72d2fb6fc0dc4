//! The statistics as charts of text, for the dashboard and the command line alike.

use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use crate::model::activity::stats::{Day, Durations, Stats};
use crate::model::text::{count, one_line, truncate};
use crate::model::time::span;

const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const AXIS_COLUMNS: usize = 7;
const MAX_COLUMN_WIDTH: usize = 6;
const MAX_TOOLS: usize = 10;
const HOUR: u64 = 3600;
const COMPLETION_BANDS: [(&str, u64); 4] =
    [("under 1 h", HOUR), ("under 1 d", 24 * HOUR), ("under 1 wk", 7 * 24 * HOUR), ("longer", u64::MAX)];
const APPROVAL_BANDS: [(&str, u64); 4] =
    [("under 5 min", 300), ("under 1 h", HOUR), ("under 1 d", 24 * HOUR), ("longer", u64::MAX)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Title,
    Plain,
    Muted,
    First,
    Second,
    Failure,
}

pub type Line = Vec<(Ink, String)>;

/// Each chart's lines, about `width` columns wide at most.
pub fn charts(stats: &Stats, width: usize) -> [Vec<Line>; 6] {
    [
        chart("Tasks opened and closed", tasks(&stats.days, width), "none is on record here"),
        chart(
            "Time to completion",
            durations(&stats.completion, "task", COMPLETION_BANDS, width),
            "no task was followed until done",
        ),
        chart("Planning and building", work(stats, width), "no agent's work is on record here"),
        chart(
            "Waiting for approval",
            durations(&stats.approval, "decision", APPROVAL_BANDS, width),
            "no submitted plan was decided on",
        ),
        chart("Memory growth", memories(&stats.days, width), "there are no memories"),
        chart("Tool use and failures", tools(stats, width), "no tool was called"),
    ]
}

/// What a chart shows when it has data.
struct Body {
    figures: String,
    drawing: Vec<Line>,
}

/// `absence` says why there may be no body.
fn chart(title: &str, body: Option<Body>, absence: &str) -> Vec<Line> {
    let body = body.unwrap_or_else(|| Body { figures: format!("No data: {absence}."), drawing: Vec::new() });
    let mut lines = vec![vec![(Ink::Title, title.to_owned())], vec![(Ink::Muted, body.figures)]];
    lines.extend(body.drawing);
    lines
}

/// The horizontal axis of a chart of columns.
struct Timeline<'a> {
    days: &'a [Day],
    /// Runs of days that get one column each. The last ends today.
    periods: Vec<&'a [Day]>,
    column_width: usize,
}

impl<'a> Timeline<'a> {
    fn new(days: &'a [Day], width: usize) -> Self {
        let room = width.saturating_sub(AXIS_COLUMNS).max(1);
        let days_per_period = days.len().div_ceil(room).max(1);
        let periods: Vec<&[Day]> = days.rchunks(days_per_period).rev().collect();
        let column_width = (room / periods.len().max(1)).clamp(1, MAX_COLUMN_WIDTH);
        Self { days, periods, column_width }
    }

    /// By period.
    fn sums(&self, value: fn(&Day) -> u64) -> Vec<u64> {
        self.periods.iter().map(|period| period.iter().map(value).sum()).collect()
    }

    /// A column for each value. `name` stands at the foot of the axis, and `top`, which is above zero, at its head.
    fn columns(&self, name: &str, values: &[u64], top: u64, rows: u64, ink: Ink) -> Vec<Line> {
        let gap = if self.column_width > 2 { 1 } else { 0 };
        let mut lines = Vec::new();
        for row in (0..rows).rev() {
            let label = if row + 1 == rows {
                top.to_string()
            } else if row == 0 {
                name.to_owned()
            } else {
                String::new()
            };
            let mut cells = String::new();
            for value in values {
                let eighths = (value * rows * 8).div_ceil(top);
                let eighths_in_row = eighths.saturating_sub(row * 8).min(8);
                cells.extend(repeat_n(LEVELS[eighths_in_row as usize], self.column_width - gap));
                cells.extend(repeat_n(' ', gap));
            }
            let axis = format!("{label:>width$}│", width = AXIS_COLUMNS - 1);
            lines.push(vec![(Ink::Muted, axis), (ink, cells)]);
        }
        lines
    }

    /// The first and the last day, to stand under the columns. `None` if there are no days.
    fn dates(&self) -> Option<Line> {
        let format = if self.days.len() > 300 { "%-d %b %Y" } else { "%-d %b" };
        let first = self.days.first()?.date.format(format).to_string();
        let mut text = format!("{}{first}", " ".repeat(AXIS_COLUMNS));
        if let [_, .., last_day] = self.days {
            let last = last_day.date.format(format).to_string();
            let room = (self.periods.len() * self.column_width).saturating_sub(first.len() + 1);
            text.push_str(&format!(" {last:>room$}"));
        }
        Some(vec![(Ink::Muted, text)])
    }
}

fn tasks(days: &[Day], width: usize) -> Option<Body> {
    let timeline = Timeline::new(days, width);
    let opened = timeline.sums(|day| day.opened);
    let closed = timeline.sums(|day| day.closed);
    let top = opened.iter().chain(&closed).copied().max()?;
    if top == 0 {
        return None;
    }
    let mut drawing = timeline.columns("opened", &opened, top, 2, Ink::First);
    drawing.extend(timeline.columns("closed", &closed, top, 2, Ink::Second));
    drawing.push(timeline.dates()?);

    let mut figures = format!("{} opened · {} closed", opened.iter().sum::<u64>(), closed.iter().sum::<u64>());
    let days_per_column = timeline.periods.last()?.len();
    if days_per_column > 1 {
        figures.push_str(&format!(" · {days_per_column} days a column"));
    }
    Some(Body { figures, drawing })
}

fn memories(days: &[Day], width: usize) -> Option<Body> {
    let timeline = Timeline::new(days, width);
    let last_days = timeline.periods.iter().filter_map(|period| period.last());
    let live: Vec<u64> = last_days.map(|day| day.memories).collect();
    let top = live.iter().copied().max()?;
    if top == 0 {
        return None;
    }
    let mut drawing = timeline.columns("0", &live, top, 4, Ink::First);
    drawing.push(timeline.dates()?);

    let today = days.last()?.memories;
    let growth = today as i64 - days.first()?.memories as i64;
    Some(Body { figures: format!("{today} live · {growth:+} since the first day"), drawing })
}

struct Bar {
    label: String,
    /// Each in its own glyph as well, for a terminal without colour.
    parts: Vec<(Ink, u64)>,
    figure: String,
}

impl Bar {
    fn total(&self) -> u64 {
        self.parts.iter().map(|(_, value)| value).sum()
    }
}

fn draw_bars(bars: &[Bar], width: usize) -> Vec<Line> {
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let figure_width = bars.iter().map(|bar| bar.figure.width()).max().unwrap_or(0);
    let room = width.saturating_sub(label_width + figure_width + 3).max(1) as u64;
    let top = bars.iter().map(Bar::total).max().unwrap_or(0).max(1);
    let mut lines = Vec::new();
    for bar in bars {
        let padding = " ".repeat(label_width - bar.label.width());
        let mut line = vec![(Ink::Plain, format!("{}{padding} ", bar.label))];
        for &(ink, value) in &bar.parts {
            // However small a part is, it shows.
            let cells = if value == 0 { 0 } else { (value * room / top).max(1) };
            let glyph = if ink == Ink::Failure { "▒" } else { "▇" };
            line.push((ink, glyph.repeat(cells as usize)));
        }
        let gap = if bar.total() > 0 { " " } else { "" };
        line.push((Ink::Muted, format!("{gap}{}", bar.figure)));
        lines.push(line);
    }
    lines
}

/// Each band has a label, and the seconds at which it ends.
fn durations(durations: &Durations, noun: &str, bands: [(&str, u64); 4], width: usize) -> Option<Body> {
    let sorted = &durations.0;
    let median = span(durations.median()?);
    let longest = span(*sorted.last()?);
    let figures = format!("{} · median {median} · longest {longest}", count(sorted.len(), noun));
    let mut bars = Vec::new();
    let mut counted = 0;
    for (label, limit) in bands {
        let number = sorted.partition_point(|seconds| *seconds < limit) - counted;
        counted += number;
        bars.push(Bar {
            label: label.to_owned(),
            parts: vec![(Ink::First, number as u64)],
            figure: number.to_string(),
        });
    }
    Some(Body { figures, drawing: draw_bars(&bars, width) })
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", part as f64 * 100.0 / whole as f64)
}

fn work(stats: &Stats, width: usize) -> Option<Body> {
    let total = stats.planning_seconds + stats.building_seconds;
    if total == 0 {
        return None;
    }
    let bar =
        |label: &str, ink, seconds| Bar { label: label.to_owned(), parts: vec![(ink, seconds)], figure: span(seconds) };
    let bars =
        [bar("planning", Ink::First, stats.planning_seconds), bar("building", Ink::Second, stats.building_seconds)];
    let figures = format!("{} of agents' time · {} planning", span(total), percent(stats.planning_seconds, total));
    Some(Body { figures, drawing: draw_bars(&bars, width) })
}

fn tools(stats: &Stats, width: usize) -> Option<Body> {
    if stats.tools.is_empty() {
        return None;
    }
    let mut bars = Vec::new();
    for usage in stats.tools.iter().take(MAX_TOOLS) {
        let mut figure = usage.calls.to_string();
        if usage.failures > 0 {
            figure.push_str(&format!(" · {} failed", percent(usage.failures, usage.calls)));
        }
        bars.push(Bar {
            label: truncate(&one_line(&usage.tool), width / 4).into_owned(),
            parts: vec![(Ink::First, usage.calls - usage.failures), (Ink::Failure, usage.failures)],
            figure,
        });
    }
    let mut drawing = draw_bars(&bars, width);
    let hidden = stats.tools.len() - bars.len();
    if hidden > 0 {
        drawing.push(vec![(Ink::Muted, format!("and {}", count(hidden, "more tool")))]);
    }

    let calls: u64 = stats.tools.iter().map(|usage| usage.calls).sum();
    let failures = stats.tools.iter().map(|usage| usage.failures).sum();
    let figures = format!("{} · {} failed", count(calls as usize, "call"), percent(failures, calls));
    Some(Body { figures, drawing })
}
