//! The memories and tasks that an agent is shown, one a line.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crate::agent::context::cautions::Cautions;
use crate::agent::text::{Fitted, clipped, fitting};
use crate::model::fault::{Fault, FaultKind};
use crate::model::memory::{Memories, Memory};
use crate::model::plan::PlanState;
use crate::model::review::log::Event;
use crate::model::roster::assignments::Assignments;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::tree::indent;
use crate::model::task::{Status, next};
use crate::project::{MemorySet, Project, linked_memories};

const MEMORY_LINE_CHARS: usize = 180;
const TITLE_CHARS: usize = 90;
const REST_CHARS: usize = 200;
const FAULT_CHARS: usize = 400;
const MAX_TOPICS: usize = 8;
const TAG_CHARS: usize = 30;
const MAX_TAGS: usize = 3;
const MAX_BLOCKERS: usize = 4;

/// What an agent has to know when entries are out of sight, so that it does not take them for absent.
pub fn unread_warning(faults: &[Fault]) -> Option<String> {
    let fault = faults.iter().find(|fault| fault.kind == FaultKind::Unreadable && !fault.fixable)?;
    Some(format!("Some cannot be read: {}. Tell the user.", clipped(&fault.to_string(), FAULT_CHARS)))
}

pub fn memory_line(memory: &Memory, cautions: &Cautions, limit: usize) -> String {
    let text = match &memory.title {
        Some(title) => format!("{title}: {}", memory.opening()),
        None => memory.opening(),
    };
    let mut states = cautions.words(memory);
    if memory.pinned {
        states.insert(0, "pinned");
    }
    let states = if states.is_empty() { String::new() } else { format!(" ({})", states.join(", ")) };
    format!("- {}{states} {}", clipped(&memory.id, TITLE_CHARS), clipped(&text, limit))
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
    project: &Project,
    set: &'a MemorySet,
    backlog: &Backlog,
    task: Option<usize>,
    limit: usize,
) -> MemorySummary<'a> {
    let mut ranked = by_importance(set.memories(), backlog, task);
    let within = |room, cautions: &Cautions| {
        fitting(ranked.iter().map(|memory| memory_line(memory, cautions, MEMORY_LINE_CHARS)), room).lines
    };
    // Only those that may be shown are checked.
    let cautions = Cautions::about_many(project, set, &ranked[..within(limit, &Cautions::default()).len()]);
    let mut lines = within(limit, &cautions);
    if lines.len() < ranked.len() {
        lines = within(limit.saturating_sub(REST_CHARS), &cautions);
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
pub fn task_facts(backlog: &Backlog, assignments: &Assignments, position: usize) -> String {
    let task = &backlog.tasks[position];
    let mut facts = Vec::new();
    if let Some(priority) = task.priority.word() {
        facts.push(priority.to_owned());
    }
    if let Some(whereabouts) = assignments.whereabouts.get(&task.id) {
        facts.push(whereabouts.describe());
    } else if let Some(worktree) = assignments.plan_elsewhere(backlog, position) {
        facts.push(format!("its plan waits in {worktree}"));
    } else if next::can_be_built(backlog, position) {
        facts.push("ready".to_owned());
    } else if task.status != Status::Todo {
        facts.push(task.status.to_string());
    }
    facts.extend(next::feature_remarks(backlog, position));
    let blockers = next::awaited(backlog, position);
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
    if facts.is_empty() {
        facts.push(task.status.to_string());
    }
    clipped(&facts.join(", "), 2 * TITLE_CHARS)
}

fn task_line(backlog: &Backlog, assignments: &Assignments, position: usize) -> String {
    let task = &backlog.tasks[position];
    let facts = task_facts(backlog, assignments, position);
    let mut line = format!("- {} {} ({facts})", clipped(&task.id, TITLE_CHARS), clipped(&task.title, TITLE_CHARS));
    for tag in task.tags.iter().take(MAX_TAGS) {
        line += &format!(" #{}", clipped(tag, TAG_CHARS));
    }
    line
}

/// In progress, then what can be built, best first, then the rest by priority. A feature comes with its first subtask.
pub fn open_tasks(backlog: &Backlog, assignments: &Assignments) -> Vec<usize> {
    let mut by_stage: Vec<usize> = backlog.live().collect();
    by_stage.sort_by_key(|&position| (backlog.stage(position), &backlog.tasks[position].priority));
    let started = by_stage.partition_point(|&position| backlog.stage(position) == Stage::InProgress);
    let mut open = Vec::new();
    let mut is_seen = vec![false; backlog.tasks.len()];
    for &position in by_stage[..started].iter().chain(&next::order(backlog, assignments)).chain(&by_stage[started..]) {
        if backlog.tasks[position].is_closed() {
            continue;
        }
        let unseen: Vec<usize> = backlog.tree.lineage(position).take_while(|&task| !is_seen[task]).collect();
        for task in unseen.into_iter().rev() {
            is_seen[task] = true;
            if !backlog.tasks[task].is_closed() {
                open.push(task);
            }
        }
    }
    open
}

/// The task to start next, and why.
pub fn next_line(backlog: &Backlog, assignments: &Assignments) -> Option<String> {
    let &first = next::order(backlog, assignments).first()?;
    let line = format!("Next: {} ({}).", backlog.tasks[first].id, next::reason(backlog, assignments, first));
    Some(clipped(&line, REST_CHARS))
}

/// The first that fit, each below the feature that it is part of.
pub fn task_lines(backlog: &Backlog, assignments: &Assignments, positions: &[usize], limit: usize) -> String {
    let listed: HashSet<usize> = positions.iter().copied().collect();
    let line = |position: usize, depth: usize| {
        let mut line = indent(depth) + &task_line(backlog, assignments, position);
        if let Some(parent) = backlog.tree.parent(position).filter(|parent| !listed.contains(parent)) {
            line += &format!(" in {}", clipped(&backlog.tasks[parent].id, TITLE_CHARS));
        }
        line
    };
    let at_full_depth = positions.iter().map(|&position| line(position, backlog.tree.ancestors(position).count()));
    let Fitted { lines, left_out } = fitting(at_full_depth, limit);
    let nested = backlog.tree.nest(&positions[..lines.len()]);
    let mut lines: Vec<String> = nested.into_iter().map(|(position, depth)| line(position, depth)).collect();
    if left_out > 0 {
        lines.push(format!("{left_out} more left out; task-list with a query finds them."));
    }
    lines.join("\n")
}
