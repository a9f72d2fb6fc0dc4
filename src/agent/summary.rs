//! The memories and tasks that an agent is shown, one a line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::agent::{clipped, fitting};
use crate::model::memory::{Memories, Memory};
use crate::model::plan::PlanState;
use crate::model::task::Status;
use crate::model::task::backlog::{Backlog, Stage};
use crate::project::linked_memories;

const MEMORY_LINE_CHARS: usize = 180;
const TITLE_CHARS: usize = 90;
const REST_CHARS: usize = 200;
const MAX_TOPICS: usize = 8;
const MAX_BLOCKERS: usize = 4;

pub fn memory_line(memory: &Memory, limit: usize) -> String {
    let text = match &memory.title {
        Some(title) => format!("{title}: {}", memory.opening()),
        None => memory.opening(),
    };
    format!(
        "- {}{} {}",
        clipped(&memory.id, TITLE_CHARS),
        if memory.pinned { " (pinned)" } else { "" },
        clipped(&text, limit)
    )
}

/// All of it, to be cut to the room that there is.
pub fn memory_text(memory: &Memory) -> String {
    format!(
        "- {} {}{}",
        memory.id,
        memory.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default(),
        memory.summary
    )
}

/// Pinned first, then those linked to the task, each by usefulness, which without any use means newest first.
fn by_importance<'a>(memories: &'a Memories, backlog: &Backlog, task: Option<usize>) -> Vec<&'a Memory> {
    let linked = task.map(|task| linked_memories(backlog, task, memories)).unwrap_or_default();
    let mut ranked: Vec<(usize, &Memory)> = memories.live().enumerate().collect();
    let tier = |(position, memory): &(usize, &Memory)| Reverse((memory.pinned, linked.contains(position)));
    ranked.sort_by(|left, right| {
        tier(left)
            .cmp(&tier(right))
            .then(left.1.by_usefulness(right.1))
            .then((right.1.time, right.0).cmp(&(left.1.time, left.0)))
    });
    ranked.into_iter().map(|(_, memory)| memory).collect()
}

/// At most `limit` characters, and the memories that it shows.
pub fn memory_summary<'a>(
    memories: &'a Memories,
    backlog: &Backlog,
    task: Option<usize>,
    limit: usize,
) -> (String, Vec<&'a Memory>) {
    let mut ranked = by_importance(memories, backlog, task);
    let lines =
        |limit: usize| fitting(ranked.iter().take(limit).map(|memory| memory_line(memory, MEMORY_LINE_CHARS)), limit).0;
    let mut shown = lines(limit);
    if shown.len() < ranked.len() {
        shown = lines(limit.saturating_sub(REST_CHARS));
    }
    let rest = ranked.split_off(shown.len());
    if !rest.is_empty() && limit > 1 {
        let mut topics: BTreeMap<String, usize> = BTreeMap::new();
        rest.iter().for_each(|memory| {
            *topics.entry(memory.tags.first().map_or("untagged".to_owned(), |tag| tag.to_lowercase())).or_default() += 1
        });
        let mut topics: Vec<_> = topics.into_iter().collect();
        topics.sort_by_key(|(_, count)| Reverse(*count));
        let topics: Vec<String> =
            topics.iter().take(MAX_TOPICS).map(|(topic, count)| format!("{topic} {count}")).collect();
        shown.push(clipped(
            &format!("{} more left out; memory-search finds them. By topic: {}", rest.len(), topics.join(", ")),
            REST_CHARS.min(limit),
        ));
    }
    (shown.join("\n"), ranked)
}

/// Whether a task can start, and why not.
pub fn task_facts(backlog: &Backlog, position: usize) -> String {
    let task = &backlog.tasks[position];
    let blockers: Vec<&str> = backlog.blockers(position).collect();
    let more = if blockers.len() > MAX_BLOCKERS {
        format!(" and {} more", blockers.len() - MAX_BLOCKERS)
    } else {
        String::new()
    };
    let facts = [
        task.priority.word().map(str::to_owned),
        match backlog.stage(position) {
            Stage::Ready => Some("ready".to_owned()),
            _ => (task.status != Status::Todo).then(|| task.status.to_string()),
        },
        (!blockers.is_empty() && !task.is_closed())
            .then(|| format!("waits for {}{more}", blockers[..blockers.len().min(MAX_BLOCKERS)].join(" "))),
        (task.plan.state != PlanState::None).then(|| format!("plan {}", task.plan.state.as_str())),
    ];
    clipped(&facts.into_iter().flatten().collect::<Vec<_>>().join(", "), 2 * TITLE_CHARS)
}

pub fn task_line(backlog: &Backlog, position: usize) -> String {
    let task = &backlog.tasks[position];
    format!(
        "- {} {} ({})",
        clipped(&task.id, TITLE_CHARS),
        clipped(&task.title, TITLE_CHARS),
        task_facts(backlog, position)
    )
}

/// In progress, then ready, then waiting, each by priority.
pub fn open_tasks(backlog: &Backlog) -> Vec<usize> {
    let mut open: Vec<usize> = backlog.live().filter(|&position| !backlog.tasks[position].is_closed()).collect();
    open.sort_by_key(|&position| (backlog.stage(position), &backlog.tasks[position].priority));
    open
}

pub fn task_lines(backlog: &Backlog, positions: &[usize], limit: usize) -> String {
    let (mut lines, left_out) = fitting(positions.iter().map(|&position| task_line(backlog, position)), limit);
    lines.extend((left_out > 0).then(|| format!("{left_out} more left out; task-list with a query finds them.")));
    lines.join("\n")
}
