//! The memories and tasks that an agent is shown, one a line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::agent::text::{Fitted, clipped, fitting};
use crate::model::fault::{Fault, FaultKind};
use crate::model::memory::{Memories, Memory};
use crate::model::plan::PlanState;
use crate::model::review::log::Event;
use crate::model::task::Status;
use crate::model::task::backlog::{Backlog, Stage};
use crate::project::linked_memories;

const MEMORY_LINE_CHARS: usize = 180;
const TITLE_CHARS: usize = 90;
const REST_CHARS: usize = 200;
const FAULT_CHARS: usize = 400;
const MAX_TOPICS: usize = 8;
const MAX_BLOCKERS: usize = 4;

/// What an agent has to know when entries are out of sight, so that it does not take them for absent.
pub fn unread_warning(faults: &[Fault]) -> Option<String> {
    let fault = faults.iter().find(|fault| fault.kind == FaultKind::Unreadable && !fault.fixable)?;
    Some(format!("Some cannot be read: {}. Tell the user.", clipped(&fault.to_string(), FAULT_CHARS)))
}

pub fn memory_line(memory: &Memory, limit: usize) -> String {
    let text = match &memory.title {
        Some(title) => format!("{title}: {}", memory.opening()),
        None => memory.opening(),
    };
    let pin = if memory.pinned { " (pinned)" } else { "" };
    format!("- {}{pin} {}", clipped(&memory.id, TITLE_CHARS), clipped(&text, limit))
}

/// Pinned first, then those linked to the task, each by usefulness, which without any use means newest first.
fn by_importance<'a>(memories: &'a Memories, backlog: &Backlog, task: Option<usize>) -> Vec<&'a Memory> {
    let linked = task.map(|task| linked_memories(backlog, task, memories)).unwrap_or_default();
    let mut ranked: Vec<(usize, &Memory)> = memories.live().enumerate().collect();
    ranked.sort_by(|(left_position, left), (right_position, right)| {
        let pinned_first = right.pinned.cmp(&left.pinned);
        let linked_first = linked.contains(right_position).cmp(&linked.contains(left_position));
        let newest_first = (right.time, right_position).cmp(&(left.time, left_position));
        pinned_first.then(linked_first).then(left.by_usefulness(right)).then(newest_first)
    });
    ranked.into_iter().map(|(_, memory)| memory).collect()
}

pub struct MemorySummary<'a> {
    pub text: String,
    pub shown: Vec<&'a Memory>,
}

/// At most `limit` characters. `task` is the active one's position.
pub fn memory_summary<'a>(
    memories: &'a Memories,
    backlog: &Backlog,
    task: Option<usize>,
    limit: usize,
) -> MemorySummary<'a> {
    let mut ranked = by_importance(memories, backlog, task);
    let within = |room| fitting(ranked.iter().map(|memory| memory_line(memory, MEMORY_LINE_CHARS)), room).lines;
    let mut lines = within(limit);
    if lines.len() < ranked.len() {
        lines = within(limit.saturating_sub(REST_CHARS));
    }
    let rest = ranked.split_off(lines.len());
    if !rest.is_empty() && limit > 1 {
        let line = format!("{} more left out; memory-search finds them. By topic: {}", rest.len(), topics(&rest));
        lines.push(clipped(&line, REST_CHARS.min(limit)));
    }
    MemorySummary { text: lines.join("\n"), shown: ranked }
}

/// The commonest first tags, each with its count.
fn topics(memories: &[&Memory]) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for memory in memories {
        let topic = memory.tags.first().map_or("untagged".to_owned(), |tag| tag.to_lowercase());
        *counts.entry(topic).or_default() += 1;
    }
    let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let topics: Vec<String> = counts.iter().take(MAX_TOPICS).map(|(topic, count)| format!("{topic} {count}")).collect();
    topics.join(", ")
}

/// Whether a task can start, and why not.
pub fn task_facts(backlog: &Backlog, position: usize) -> String {
    let task = &backlog.tasks[position];
    let mut facts = Vec::new();
    if let Some(priority) = task.priority.word() {
        facts.push(priority.to_owned());
    }
    if backlog.stage(position) == Stage::Ready {
        facts.push("ready".to_owned());
    } else if task.status != Status::Todo {
        facts.push(task.status.to_string());
    }
    let blockers: Vec<&str> = backlog.blockers(position).collect();
    if !blockers.is_empty() && !task.is_closed() {
        let (named, rest) = blockers.split_at(blockers.len().min(MAX_BLOCKERS));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        facts.push(format!("waits for {}{more}", named.join(" ")));
    }
    match task.review() {
        Some(Event::SentBack) => facts.push("sent back by the user".to_owned()),
        Some(Event::Replied) => facts.push("the user has replied".to_owned()),
        Some(Event::Closed | Event::Accepted | Event::Blocked | Event::Withdrawn) | None => {}
    }
    if task.plan.state != PlanState::None {
        facts.push(format!("plan {}", task.plan.state.as_str()));
    }
    clipped(&facts.join(", "), 2 * TITLE_CHARS)
}

pub fn task_line(backlog: &Backlog, position: usize) -> String {
    let task = &backlog.tasks[position];
    let facts = task_facts(backlog, position);
    format!("- {} {} ({facts})", clipped(&task.id, TITLE_CHARS), clipped(&task.title, TITLE_CHARS))
}

/// In progress, then ready, then waiting, each by priority.
pub fn open_tasks(backlog: &Backlog) -> Vec<usize> {
    let mut open: Vec<usize> = backlog.live().filter(|&position| !backlog.tasks[position].is_closed()).collect();
    open.sort_by_key(|&position| (backlog.stage(position), &backlog.tasks[position].priority));
    open
}

pub fn task_lines(backlog: &Backlog, positions: &[usize], limit: usize) -> String {
    let Fitted { mut lines, left_out } = fitting(positions.iter().map(|&position| task_line(backlog, position)), limit);
    if left_out > 0 {
        lines.push(format!("{left_out} more left out; task-list with a query finds them."));
    }
    lines.join("\n")
}
