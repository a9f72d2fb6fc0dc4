//! `meridian-tui stats`

use serde_json::{Value, json};

use crate::cli::output::{Output, note};
use crate::diagram::charts::{Line, charts};
use crate::error::{Error, Result};
use crate::model::activity::stats::{Durations, Stats, period_start};
use crate::project::Project;

const COLUMNS: usize = 72;

pub fn run(project: &Project, since: &str, output: Output) -> Result<()> {
    let mistake = || Error::new(format!("--since {since} is not a time")).hint("use 7d, 3w, today, 2026-01-31 or all");
    let start = if since.eq_ignore_ascii_case("all") {
        None
    } else {
        Some(period_start(since, project.now()).ok_or_else(mistake)?)
    };
    let stats = project.stats(&project.memories(), start)?;
    if !project.settings().enable_log {
        note("note: enable_log is off, so nothing new is being counted");
    }
    output.print(|| to_json(&stats), || to_text(&stats))
}

fn to_text(stats: &Stats) -> String {
    let mut paragraphs = Vec::new();
    if let Some(first) = stats.days.first() {
        paragraphs.push(format!("Since {}\n", first.date));
    }
    for chart in charts(stats, COLUMNS) {
        paragraphs.push(chart.iter().map(plain).collect());
    }
    paragraphs.join("\n")
}

fn plain(line: &Line) -> String {
    let text: String = line.iter().map(|(_, text)| text.as_str()).collect();
    format!("{}\n", text.trim_end())
}

/// A figure with no data behind it is null, not zero.
fn to_json(stats: &Stats) -> Value {
    let mut object = json!({
        "tasks": null,
        "completion": durations_json(&stats.completion),
        "work": null,
        "approval": durations_json(&stats.approval),
        "tools": stats.tools,
        "days": stats.days,
    });
    let opened: u64 = stats.days.iter().map(|day| day.opened).sum();
    let closed: u64 = stats.days.iter().map(|day| day.closed).sum();
    if opened + closed > 0 {
        object["tasks"] = json!({"opened": opened, "closed": closed});
    }
    if stats.planning_seconds + stats.building_seconds > 0 {
        object["work"] =
            json!({"planning_seconds": stats.planning_seconds, "building_seconds": stats.building_seconds});
    }
    object
}

fn durations_json(durations: &Durations) -> Value {
    let Some(median) = durations.median() else { return Value::Null };
    let seconds = &durations.0;
    json!({
        "count": seconds.len(),
        "median_seconds": median,
        "longest_seconds": seconds.last(),
        "total_seconds": seconds.iter().sum::<u64>(),
    })
}
