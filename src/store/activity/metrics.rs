//! `metrics.jsonl`: the events behind the statistics.

use chrono::SubsecRound;

use crate::error::Result;
use crate::model::activity::metric::{Metric, MetricEvent};
use crate::model::time::Time;
use crate::store::Store;
use crate::store::activity::ignore::ignore_logs;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::names::METRICS;

/// About 250,000 events. Older ones stay in the file, and are not counted.
const WINDOW_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub struct Metrics<'a> {
    store: &'a Store,
}

impl<'a> Metrics<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn add(self, now: Time, events: Vec<MetricEvent>) -> Result<()> {
        let timestamp = now.trunc_subsecs(0);
        let lines: Vec<String> =
            events.into_iter().filter_map(|event| serde_json::to_string(&Metric { timestamp, event }).ok()).collect();
        if lines.is_empty() {
            return Ok(());
        }
        ignore_logs(self.store)?;
        disk::append_lines_quickly(&self.store.target(METRICS)?, &lines)
    }

    /// Lines of other tools and later versions are passed over.
    pub fn read(self) -> Result<Vec<Metric>> {
        let path = self.store.source(METRICS)?;
        let Some(size) = disk::size(&path)? else { return Ok(Vec::new()) };
        let bytes = disk::read_from(&path, size.saturating_sub(WINDOW_BYTES))?;
        Ok(json_line::lines(&bytes).filter_map(|line| serde_json::from_slice(line.bytes).ok()).collect())
    }
}
