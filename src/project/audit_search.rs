//! Answering a query over audit lines.

use std::cmp::Reverse;

use crate::model::activity::audit::{AuditEntry, AuditOutcome};
use crate::model::query::{Filter, Flag, Query};
use crate::project::find::{Found, names_task};
use crate::search::Highlighter;

/// Newest first. A log is searched for literal text, so every free word has to occur.
pub fn find_audit(entries: &[AuditEntry], query: &Query) -> Found {
    let words: Vec<String> = query.words.split_whitespace().map(str::to_lowercase).collect();
    let admit = |entry: &AuditEntry| {
        query.admits(|filter| audit_matches(entry, filter)) && words.iter().all(|word| entry.mentions(word))
    };
    let mut positions: Vec<usize> = (0..entries.len()).rev().filter(|&position| admit(&entries[position])).collect();
    positions.sort_by_key(|&position| Reverse(entries[position].time));
    let highlighter = Highlighter::default().with_phrases(&[words, query.phrases()].concat());
    Found { positions, is_ranked: false, scores: Vec::new(), highlighter }
}

fn audit_matches(entry: &AuditEntry, filter: &Filter) -> bool {
    match filter {
        Filter::Phrase(phrase) | Filter::Link(phrase) => entry.mentions(phrase),
        Filter::Agent(agent) => entry.agent.eq_ignore_ascii_case(agent),
        // `tool:memory` takes in `memory.add` and `memory-curator`.
        Filter::Tool(tool) => {
            let family = entry.tool.split(['.', '-', '_']).next().unwrap_or_default();
            entry.tool.eq_ignore_ascii_case(tool) || family.eq_ignore_ascii_case(tool)
        }
        Filter::Task(typed) => entry.tasks.iter().any(|id| names_task(typed, id)),
        Filter::Since(since) => entry.time.is_some_and(|time| time >= *since),
        Filter::Is(Flag::Failed) => entry.outcome == AuditOutcome::Failed,
        Filter::Is(_)
        | Filter::Tag(_)
        | Filter::Status(_)
        | Filter::Priority(_)
        | Filter::Type(_)
        | Filter::Plan(_)
        | Filter::Parent(_) => false,
    }
}
