//! The period that the statistics cover, and their figures once they have been worked out.

use chrono::TimeDelta;

use crate::{
    error::Result,
    model::{
        stats::Stats,
        time::{self, Time},
    },
};

const PERIODS: [(&str, Option<i64>); 4] =
    [("last 30 days", Some(30)), ("last 90 days", Some(90)), ("all time", None), ("last 7 days", Some(7))];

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
        Some(time::parse_moment("today", now)? - TimeDelta::days(PERIODS[self.period].1? - 1))
    }
}
