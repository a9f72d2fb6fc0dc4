//! The statistics as charts of text, for the dashboard and the command line alike.

use unicode_width::UnicodeWidthStr;

use crate::model::activity::stats::{Day, Durations, Stats};
use crate::model::text::{count, one_line, truncate};
use crate::model::time::span;

const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const AXIS_COLUMNS: usize = 7;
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
        chart("Tasks opened and closed", tasks(&stats.days, width), "no task was opened or closed"),
        chart(
            "Time to completion",
            durations(&stats.completion, "task", COMPLETION_BANDS, width),
            "no task was followed until done",
        ),
        chart("Planning and building", work(stats, width), "no agent has been at work"),
        chart(
            "Waiting for approval",
            durations(&stats.approval, "decision", APPROVAL_BANDS, width),
            "no submitted plan was decided on",
        ),
        chart("Memory growth", memories(&stats.days, width), "there are no memories"),
        chart("Tool use and failures", tools(stats, width), "no tool was called"),
    ]
}

/// A body is a line of figures and the drawing under it.
fn chart(title: &str, body: Option<(String, Vec<Line>)>, absence: &str) -> Vec<Line> {
    let (figures, drawing) = body.unwrap_or_else(|| (format!("No data: {absence}."), Vec::new()));
    [vec![(Ink::Title, title.to_owned())], vec![(Ink::Muted, figures)]].into_iter().chain(drawing).collect()
}

/// Runs of days that get one column each, the last ending today, and how wide such a column is.
fn periods(days: &[Day], width: usize) -> (Vec<&[Day]>, usize) {
    let room = width.saturating_sub(AXIS_COLUMNS).max(1);
    let periods: Vec<&[Day]> = days.rchunks(days.len().div_ceil(room).max(1)).rev().collect();
    let each = (room / periods.len().max(1)).clamp(1, 6);
    (periods, each)
}

/// `name` stands at the foot of the axis, and `top` at its head.
fn columns(name: &str, values: &[u64], top: u64, (rows, each): (u64, usize), ink: Ink) -> Vec<Line> {
    let row = |row: u64| {
        let cell = |value: &u64| {
            let level = (value * rows * 8).div_ceil(top.max(1)).saturating_sub(row * 8).min(8);
            let filled = if each > 2 { each - 1 } else { each };
            LEVELS[level as usize].to_string().repeat(filled) + &" ".repeat(each - filled)
        };
        let label = if row + 1 == rows {
            top.to_string()
        } else if row == 0 {
            name.to_owned()
        } else {
            String::new()
        };
        vec![(Ink::Muted, format!("{label:>0$}│", AXIS_COLUMNS - 1)), (ink, values.iter().map(cell).collect())]
    };
    (0..rows).rev().map(row).collect()
}

fn dates(days: &[Day], width: usize) -> Option<Line> {
    let format = if days.len() > 300 { "%-d %b %Y" } else { "%-d %b" };
    let [first, last] = [days.first()?, days.last()?].map(|day| day.date.format(format).to_string());
    let rest =
        if days.len() > 1 { format!(" {last:>0$}", width.saturating_sub(first.len() + 1)) } else { String::new() };
    Some(vec![(Ink::Muted, format!("{}{first}{rest}", " ".repeat(AXIS_COLUMNS)))])
}

fn tasks(days: &[Day], width: usize) -> Option<(String, Vec<Line>)> {
    let (periods, each) = periods(days, width);
    let sums =
        |value: fn(&Day) -> u64| periods.iter().map(|period| period.iter().map(value).sum()).collect::<Vec<u64>>();
    let (opened, closed) = (sums(|day| day.opened), sums(|day| day.closed));
    let top = opened.iter().chain(&closed).copied().max().filter(|top| *top > 0)?;
    let mut lines = [
        columns("opened", &opened, top, (2, each), Ink::First),
        columns("closed", &closed, top, (2, each), Ink::Second),
    ]
    .concat();
    lines.extend(dates(days, periods.len() * each));
    let unit =
        periods.last().filter(|period| period.len() > 1).map(|period| format!(" · {} days a column", period.len()));
    Some((
        format!(
            "{} opened · {} closed{}",
            opened.iter().sum::<u64>(),
            closed.iter().sum::<u64>(),
            unit.unwrap_or_default()
        ),
        lines,
    ))
}

fn memories(days: &[Day], width: usize) -> Option<(String, Vec<Line>)> {
    let (periods, each) = periods(days, width);
    let live: Vec<u64> = periods.iter().filter_map(|period| Some(period.last()?.memories)).collect();
    let mut lines = columns("0", &live, live.iter().copied().max().filter(|top| *top > 0)?, (4, each), Ink::First);
    lines.extend(dates(days, periods.len() * each));
    let (first, last) = (days.first()?.memories, days.last()?.memories);
    Some((format!("{last} live · {:+} since the first day", last as i64 - first as i64), lines))
}

struct Bar {
    label: String,
    /// Each in its own glyph as well, for a terminal without colour.
    parts: Vec<(Ink, u64)>,
    figure: String,
}

fn bars(bars: Vec<Bar>, width: usize) -> Vec<Line> {
    let widest = |text: fn(&Bar) -> &String| bars.iter().map(|bar| text(bar).width()).max().unwrap_or(0);
    let labels = widest(|bar| &bar.label);
    let room = width.saturating_sub(labels + widest(|bar| &bar.figure) + 3).max(1) as u64;
    let top = bars.iter().map(|bar| bar.parts.iter().map(|(_, value)| value).sum()).max().unwrap_or(0_u64).max(1);
    let line = |bar: &Bar| {
        let part = |&(ink, value): &(Ink, u64)| {
            let cells = (value * room / top).max(value.min(1));
            (ink, if ink == Ink::Failure { "▒" } else { "▇" }.repeat(cells as usize))
        };
        let label = (Ink::Plain, format!("{}{} ", bar.label, " ".repeat(labels - bar.label.width())));
        let gap = if bar.parts.iter().any(|(_, value)| *value > 0) { " " } else { "" };
        [label]
            .into_iter()
            .chain(bar.parts.iter().map(part))
            .chain([(Ink::Muted, format!("{gap}{}", bar.figure))])
            .collect()
    };
    bars.iter().map(line).collect()
}

fn durations(durations: &Durations, noun: &str, bands: [(&str, u64); 4], width: usize) -> Option<(String, Vec<Line>)> {
    let figures = format!(
        "{} · median {} · longest {}",
        count(durations.0.len(), noun),
        span(durations.median()?),
        span(*durations.0.last()?)
    );
    let mut counted = 0;
    let bar = |(label, limit): (&str, u64)| {
        let number = durations.0.partition_point(|seconds| *seconds < limit) - counted;
        counted += number;
        Bar { label: label.to_owned(), parts: vec![(Ink::First, number as u64)], figure: number.to_string() }
    };
    Some((figures, bars(bands.map(bar).into(), width)))
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", part as f64 * 100.0 / whole as f64)
}

fn work(stats: &Stats, width: usize) -> Option<(String, Vec<Line>)> {
    let total = Some(stats.planning_seconds + stats.building_seconds).filter(|total| *total > 0)?;
    let bar = |(label, ink, seconds): (&str, Ink, u64)| Bar {
        label: label.to_owned(),
        parts: vec![(ink, seconds)],
        figure: span(seconds),
    };
    let both = [("planning", Ink::First, stats.planning_seconds), ("building", Ink::Second, stats.building_seconds)];
    let figures = format!("{} of agents' time · {} planning", span(total), percent(stats.planning_seconds, total));
    Some((figures, bars(both.map(bar).into(), width)))
}

fn tools(stats: &Stats, width: usize) -> Option<(String, Vec<Line>)> {
    let (calls, failures) =
        stats.tools.iter().map(|own| (own.calls, own.failures)).reduce(|sum, own| (sum.0 + own.0, sum.1 + own.1))?;
    let shown = stats.tools.iter().take(MAX_TOOLS).map(|own| Bar {
        label: truncate(&one_line(&own.tool), width / 4).into_owned(),
        parts: vec![(Ink::First, own.calls - own.failures), (Ink::Failure, own.failures)],
        figure: if own.failures == 0 {
            own.calls.to_string()
        } else {
            format!("{} · {} failed", own.calls, percent(own.failures, own.calls))
        },
    });
    let mut lines = bars(shown.collect(), width);
    let hidden = stats.tools.len().saturating_sub(MAX_TOOLS);
    lines.extend((hidden > 0).then(|| vec![(Ink::Muted, format!("and {}", count(hidden, "more tool")))]));
    Some((format!("{} · {} failed", count(calls as usize, "call"), percent(failures, calls)), lines))
}
