//! `metrics.jsonl`: the events behind the statistics.

use chrono::SubsecRound;

use crate::error::Result;
use crate::model::activity::metric::{Metric, MetricEvent};
use crate::model::time::Time;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::{METRICS, Store};

/// About 250,000 events. Older ones stay in the file, and are not counted.
const WINDOW_BYTES: u64 = 32 << 20;

impl Store {
    pub fn add_to_metrics(&self, now: Time, metric_events: Vec<MetricEvent>) -> Result<()> {
        let timestamp = now.trunc_subsecs(0);
        let lines: Vec<String> = metric_events
            .into_iter()
            .filter_map(|event| serde_json::to_string(&Metric { timestamp, event }).ok())
            .collect();
        if lines.is_empty() {
            return Ok(());
        }
        self.ignore_logs()?;
        disk::append_lines_quickly(&self.target(METRICS)?, &lines)
    }

    /// Lines of other tools and later versions are passed over.
    pub fn metrics(&self) -> Result<Vec<Metric>> {
        let path = self.source(METRICS)?;
        let Some(size) = disk::size(&path)? else { return Ok(Vec::new()) };
        let bytes = disk::read_from(&path, size.saturating_sub(WINDOW_BYTES))?;
        Ok(json_line::lines(&bytes).filter_map(|line| serde_json::from_slice(line.bytes).ok()).collect())
    }
}
