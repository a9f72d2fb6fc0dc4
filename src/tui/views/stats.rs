//! The period that the statistics cover, and their figures once they have been worked out.

use crate::error::Result;
use crate::model::activity::stats::{Stats, period_start};
use crate::model::time::Time;

const PERIODS: [(&str, Option<&str>); 4] =
    [("last 30 days", Some("30d")), ("last 90 days", Some("90d")), ("all time", None), ("last 7 days", Some("7d"))];

#[derive(Default)]
pub struct StatsView {
    period: usize,
    pub figures: Option<Result<Stats>>,
}

impl StatsView {
    pub fn next_period(&mut self) {
        self.period = (self.period + 1) % PERIODS.len();
    }

    pub fn label(&self) -> &'static str {
        PERIODS[self.period].0
    }

    pub fn since(&self, now: Time) -> Option<Time> {
        period_start(PERIODS[self.period].1?, now)
    }
}
