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
    let start = (!since.eq_ignore_ascii_case("all")).then(|| period_start(since, project.now()).ok_or_else(mistake));
    let stats = project.stats(&project.memories(), start.transpose()?)?;
    if !project.store().settings().enable_log {
        note("note: enable_log is off, so nothing new is being counted");
    }
    let text = || {
        let line =
            |line: &Line| line.iter().map(|(_, text)| text.as_str()).collect::<String>().trim_end().to_owned() + "\n";
        let period = stats.days.first().map(|first| format!("Since {}\n", first.date));
        let drawn = charts(&stats, COLUMNS).map(|chart| chart.iter().map(line).collect::<String>());
        period.into_iter().chain(drawn).collect::<Vec<_>>().join("\n")
    };
    output.print(|| to_json(&stats), text)
}

/// A figure with no data behind it is null, not zero.
fn to_json(stats: &Stats) -> Value {
    let durations = |own: &Durations| {
        let total: u64 = own.0.iter().sum();
        own.median().map(|median| json!({"count": own.0.len(), "median_seconds": median, "longest_seconds": own.0.last(), "total_seconds": total}))
    };
    let (opened, closed) =
        stats.days.iter().fold((0, 0), |(opened, closed), day| (opened + day.opened, closed + day.closed));
    let work = json!({"planning_seconds": stats.planning_seconds, "building_seconds": stats.building_seconds});
    json!({
        "tasks": (opened + closed > 0).then(|| json!({"opened": opened, "closed": closed})),
        "completion": durations(&stats.completion),
        "work": (stats.planning_seconds + stats.building_seconds > 0).then_some(work),
        "approval": durations(&stats.approval),
        "tools": stats.tools,
        "days": stats.days,
    })
}
