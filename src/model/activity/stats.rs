//! The figures of a period, worked out from the events in `metrics.jsonl`.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{NaiveDate, TimeDelta};
use serde::Serialize;

use crate::model::activity::metric::{Metric, MetricEvent};
use crate::model::id::TaskId;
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

#[derive(Default)]
struct Life {
    opened: Option<Time>,
    started: Option<Time>,
    /// With whether it was done rather than cancelled.
    closed: Option<(Time, bool)>,
    submitted: Option<Time>,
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
        let lives = stats.follow_tasks(metrics, is_within);
        stats.follow_agents(metrics, is_within);
        let growth = memory_changes(metrics, memories);
        let earliest = metrics.iter().map(|metric| metric.timestamp).chain(growth.iter().map(|(time, _)| *time)).min();
        let first = date(since.or(earliest).unwrap_or(now)).min(date(now));
        let dates =
            std::iter::successors(Some(date(now)), NaiveDate::pred_opt).take_while(|day| *day >= first).take(MAX_DAYS);
        let mut days: BTreeMap<NaiveDate, Day> = dates.map(|date| (date, Day { date, ..Day::default() })).collect();
        for life in lives {
            let mut count = |time: Option<Time>, counter: fn(&mut Day) -> &mut u64| {
                time.filter(|time| is_within(*time))
                    .and_then(|time| days.get_mut(&date(time)))
                    .into_iter()
                    .for_each(|day| *counter(day) += 1);
            };
            count(life.opened, |day| &mut day.opened);
            count(life.closed.map(|(time, _)| time), |day| &mut day.closed);
            let done = life.closed.filter(|(time, is_done)| *is_done && is_within(*time));
            stats.completion.0.extend(life.opened.or(life.started).zip(done).map(|(from, (to, _))| seconds(from, to)));
        }
        // Counted back from today, so the line ends on the true number whatever went unrecorded.
        let (mut live, mut later) = (memories.live().count() as i64, growth.iter().rev().peekable());
        for day in days.values_mut().rev() {
            while let Some((_, change)) = later.next_if(|(time, _)| date(*time) > day.date) {
                live -= change;
            }
            day.memories = live.max(0).unsigned_abs();
        }
        stats.completion.0.sort_unstable();
        stats.approval.0.sort_unstable();
        Self { days: days.into_values().collect(), ..stats }
    }

    fn follow_tasks(&mut self, metrics: &[Metric], is_within: impl Fn(Time) -> bool) -> Vec<Life> {
        let mut lives: HashMap<TaskId, Life> = HashMap::new();
        for &Metric { timestamp, ref event } in metrics {
            match event {
                MetricEvent::TaskOpened { task } => lives.entry(task.clone()).or_default().opened = Some(timestamp),
                MetricEvent::TaskStarted { task } => {
                    _ = lives.entry(task.clone()).or_default().started.get_or_insert(timestamp)
                }
                MetricEvent::TaskClosed { task, status } => {
                    lives.entry(task.clone()).or_default().closed =
                        Some((timestamp, Status::read(status) == Status::Done))
                }
                MetricEvent::TaskReopened { task } => lives.entry(task.clone()).or_default().closed = None,
                MetricEvent::TaskRemoved { task } => _ = lives.remove(task),
                MetricEvent::Renumbered { from, to } => {
                    if let Some(life) = lives.remove(from.as_str()) {
                        lives.insert(TaskId::new(to), life);
                    }
                }
                MetricEvent::PlanSubmitted { task } => {
                    _ = lives.entry(task.clone()).or_default().submitted.get_or_insert(timestamp)
                }
                MetricEvent::PlanDecided { task } => {
                    let submitted =
                        lives.entry(task.clone()).or_default().submitted.take().filter(|_| is_within(timestamp));
                    self.approval.0.extend(submitted.map(|from| seconds(from, timestamp)));
                }
                _ => {}
            }
        }
        lives.into_values().collect()
    }

    /// The time up to each tool call goes to the agent that made it.
    fn follow_agents(&mut self, metrics: &[Metric], is_within: impl Fn(Time) -> bool) {
        let (mut last_seen, mut tools) = (HashMap::new(), BTreeMap::<&String, (u64, u64)>::new());
        for &Metric { timestamp, ref event } in metrics.iter().filter(|metric| is_within(metric.timestamp)) {
            match event {
                MetricEvent::Prompted { session } => _ = last_seen.insert(session, timestamp),
                MetricEvent::ToolCalled { session, agent, tool, success } => {
                    let last = last_seen
                        .insert(session, timestamp)
                        .filter(|last| timestamp - *last <= LONGEST_STEP && tool != APPROVAL_TOOL);
                    let total =
                        if agent.contains("plan") { &mut self.planning_seconds } else { &mut self.building_seconds };
                    *total += last.map_or(0, |last| seconds(last, timestamp));
                    let (calls, failures) = tools.entry(tool).or_default();
                    (*calls, *failures) = (*calls + 1, *failures + u64::from(!success));
                }
                _ => {}
            }
        }
        self.tools = tools
            .into_iter()
            .map(|(tool, (calls, failures))| ToolUse { tool: tool.clone(), calls, failures })
            .collect();
        self.tools.sort_by_key(|own| std::cmp::Reverse(own.calls));
    }
}

/// Oldest first. A memory that came by git or by hand counts from its own timestamp.
fn memory_changes(metrics: &[Metric], memories: &Memories) -> Vec<(Time, i64)> {
    let (mut changes, mut recorded) = (Vec::new(), HashSet::new());
    for Metric { timestamp, event } in metrics {
        match event {
            MetricEvent::MemoryAdded { memory } => {
                recorded.insert(memory.as_str());
                changes.push((*timestamp, 1));
            }
            MetricEvent::MemoryRemoved { memory } => {
                let saved = recorded.insert(memory.as_str()).then(|| memories.find(memory).ok()?.time).flatten();
                changes.extend(saved.map(|time| (time, 1)).into_iter().chain([(*timestamp, -1)]));
            }
            MetricEvent::Renumbered { from, to } if recorded.remove(from.as_str()) => _ = recorded.insert(to.as_str()),
            _ => {}
        }
    }
    changes.extend(
        memories
            .live()
            .filter(|memory| !recorded.contains(memory.id.as_str()))
            .filter_map(|memory| Some((memory.time?, 1))),
    );
    changes.sort_unstable();
    changes
}
