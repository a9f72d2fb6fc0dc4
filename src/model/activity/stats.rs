//! The figures of a period, worked out from the events in `metrics.jsonl`.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{NaiveDate, TimeDelta};
use serde::Serialize;

use crate::model::activity::metric::{Metric, MetricEvent};
use crate::model::memory::Memories;
use crate::model::task::Status;
use crate::model::time;
use crate::model::time::Time;

/// An agent that is silent for longer has been waiting for someone.
const LONGEST_STEP: TimeDelta = TimeDelta::minutes(10);
/// This tool's time is a person's.
pub const APPROVAL_TOOL: &str = "plan_exit";
const MAX_DAYS: usize = 3660;

/// Where a period such as `30d` starts. The charts show whole days, so it counts those, today among them.
pub fn period_start(text: &str, now: Time) -> Option<Time> {
    let start = time::parse_moment(text, now)?;
    if !text.ends_with(['d', 'w']) {
        return Some(start);
    }
    time::parse(&time::local(start).date().succ_opt()?.min(time::local(now).date()).to_string())
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Day {
    pub date: NaiveDate,
    pub opened: u64,
    pub closed: u64,
    /// Live at its end.
    pub memories: u64,
}

/// In seconds, shortest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Durations(pub Vec<u64>);

impl Durations {
    pub fn median(&self) -> Option<u64> {
        Some((self.0.get(self.0.len() / 2)? + self.0[(self.0.len() - 1) / 2]) / 2)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ToolUse {
    pub tool: String,
    pub calls: u64,
    pub failures: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// At least today.
    pub days: Vec<Day>,
    /// From opening a task, or from starting one whose opening is unknown, until it is done.
    pub completion: Durations,
    pub approval: Durations,
    pub planning_seconds: u64,
    pub building_seconds: u64,
    /// The most used first.
    pub tools: Vec<ToolUse>,
}

/// What the events say of one task.
#[derive(Default)]
struct TaskHistory {
    opened: Option<Time>,
    started: Option<Time>,
    closed: Option<Time>,
    /// Whether it was closed as done rather than cancelled.
    is_done: bool,
    /// Since when its plan has been waiting.
    submitted: Option<Time>,
}

/// One memory more or less.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MemoryChange {
    at: Time,
    by: i64,
}

fn seconds(from: Time, to: Time) -> u64 {
    (to - from).num_seconds().max(0).unsigned_abs()
}

fn date(time: Time) -> NaiveDate {
    time::local(time).date()
}

impl Stats {
    /// Without `since`, all that is known.
    pub fn of(metrics: &[Metric], memories: &Memories, since: Option<Time>, now: Time) -> Self {
        let is_within = |time: Time| since.is_none_or(|since| time >= since);
        let mut stats = Self::default();
        let histories = stats.follow_tasks(metrics, is_within);
        stats.follow_agents(metrics, is_within);
        let growth = memory_changes(metrics, memories);
        let earliest = metrics.iter().map(|metric| metric.timestamp).chain(growth.iter().map(|change| change.at)).min();
        let mut days = empty_days(date(since.or(earliest).unwrap_or(now)), date(now));

        for history in histories {
            if let Some(opened) = history.opened
                && is_within(opened)
                && let Some(day) = days.get_mut(&date(opened))
            {
                day.opened += 1;
            }
            let Some(closed) = history.closed.filter(|closed| is_within(*closed)) else { continue };
            if let Some(day) = days.get_mut(&date(closed)) {
                day.closed += 1;
            }
            if history.is_done
                && let Some(began) = history.opened.or(history.started)
            {
                stats.completion.0.push(seconds(began, closed));
            }
        }
        // Counted back from today, so the line ends on the true number whatever went unrecorded.
        let mut live = memories.live().count() as i64;
        let mut later = growth.iter().rev().peekable();
        for day in days.values_mut().rev() {
            while let Some(change) = later.next_if(|change| date(change.at) > day.date) {
                live -= change.by;
            }
            day.memories = live.max(0).unsigned_abs();
        }
        stats.completion.0.sort_unstable();
        stats.approval.0.sort_unstable();
        Self { days: days.into_values().collect(), ..stats }
    }

    fn follow_tasks(&mut self, metrics: &[Metric], is_within: impl Fn(Time) -> bool) -> Vec<TaskHistory> {
        let mut histories: HashMap<&str, TaskHistory> = HashMap::new();
        for metric in metrics {
            let at = metric.timestamp;
            match &metric.event {
                MetricEvent::TaskOpened { task } => histories.entry(task).or_default().opened = Some(at),
                MetricEvent::TaskStarted { task } => {
                    histories.entry(task).or_default().started.get_or_insert(at);
                }
                MetricEvent::TaskClosed { task, status } => {
                    let history = histories.entry(task).or_default();
                    history.closed = Some(at);
                    history.is_done = Status::read(status) == Status::Done;
                }
                MetricEvent::TaskReopened { task } => histories.entry(task).or_default().closed = None,
                MetricEvent::TaskRemoved { task } => {
                    histories.remove(task.as_str());
                }
                MetricEvent::Renumbered { from, to } => {
                    if let Some(history) = histories.remove(from.as_str()) {
                        histories.insert(to, history);
                    }
                }
                MetricEvent::PlanSubmitted { task } => {
                    histories.entry(task).or_default().submitted.get_or_insert(at);
                }
                MetricEvent::PlanDecided { task } => {
                    if let Some(submitted) = histories.entry(task).or_default().submitted.take()
                        && is_within(at)
                    {
                        self.approval.0.push(seconds(submitted, at));
                    }
                }
                MetricEvent::MemoryAdded { .. }
                | MetricEvent::MemoryRemoved { .. }
                | MetricEvent::Prompted { .. }
                | MetricEvent::ToolCalled { .. }
                | MetricEvent::BackgroundEnded { .. } => {}
            }
        }
        histories.into_values().collect()
    }

    /// The time up to each tool call goes to the agent that made it.
    fn follow_agents(&mut self, metrics: &[Metric], is_within: impl Fn(Time) -> bool) {
        let mut last_seen: HashMap<&str, Time> = HashMap::new();
        let mut tools: BTreeMap<&str, ToolUse> = BTreeMap::new();
        for metric in metrics.iter().filter(|metric| is_within(metric.timestamp)) {
            let at = metric.timestamp;
            if let MetricEvent::Prompted { session } = &metric.event {
                last_seen.insert(session, at);
            }
            if let MetricEvent::BackgroundEnded { tool, success: false, .. } = &metric.event
                && let Some(used) = tools.get_mut(tool.as_str())
            {
                used.failures += 1;
            }
            let MetricEvent::ToolCalled { session, agent, tool, success } = &metric.event else { continue };
            if let Some(last) = last_seen.insert(session, at)
                && at - last <= LONGEST_STEP
                && tool != APPROVAL_TOOL
            {
                if agent.contains("plan") {
                    self.planning_seconds += seconds(last, at);
                } else {
                    self.building_seconds += seconds(last, at);
                }
            }
            let used = tools.entry(tool).or_insert_with(|| ToolUse { tool: tool.clone(), calls: 0, failures: 0 });
            used.calls += 1;
            if *success == Some(false) {
                used.failures += 1;
            }
        }
        self.tools = tools.into_values().collect();
        self.tools.sort_by_key(|used| std::cmp::Reverse(used.calls));
    }
}

/// Today, and the days before it back to `first`.
fn empty_days(first: NaiveDate, today: NaiveDate) -> BTreeMap<NaiveDate, Day> {
    let mut days = BTreeMap::new();
    let mut date = today;
    days.insert(date, Day { date, ..Day::default() });
    while date > first && days.len() < MAX_DAYS {
        date -= TimeDelta::days(1);
        days.insert(date, Day { date, ..Day::default() });
    }
    days
}

/// Oldest first. A memory that came by git or by hand counts from its own timestamp.
fn memory_changes(metrics: &[Metric], memories: &Memories) -> Vec<MemoryChange> {
    let mut changes = Vec::new();
    let mut recorded: HashSet<&str> = HashSet::new();
    for metric in metrics {
        match &metric.event {
            MetricEvent::MemoryAdded { memory } => {
                recorded.insert(memory);
                changes.push(MemoryChange { at: metric.timestamp, by: 1 });
            }
            MetricEvent::MemoryRemoved { memory } => {
                let came_unrecorded = recorded.insert(memory);
                if came_unrecorded
                    && let Ok(memory) = memories.find(memory)
                    && let Some(saved) = memory.time
                {
                    changes.push(MemoryChange { at: saved, by: 1 });
                }
                changes.push(MemoryChange { at: metric.timestamp, by: -1 });
            }
            MetricEvent::Renumbered { from, to } if recorded.contains(from.as_str()) => {
                recorded.remove(from.as_str());
                recorded.insert(to);
            }
            _ => {}
        }
    }
    for memory in memories.live() {
        if !recorded.contains(memory.id.as_str())
            && let Some(saved) = memory.time
        {
            changes.push(MemoryChange { at: saved, by: 1 });
        }
    }
    changes.sort_unstable();
    changes
}
