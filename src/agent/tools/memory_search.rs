//! The tools that read memories: the newest, one by its id, or those that match a query.

use std::sync::Arc;

use crate::agent::context::cautions::Cautions;
use crate::agent::context::summary::{memory_line, unread_warning};
use crate::agent::session::request::SessionRequest;
use crate::agent::text::{Fitted, capped, clipped, fitting};
use crate::agent::tools::catalog::{ReadMemories, SearchMemories};
use crate::agent::tools::reply::BODY_CHARS;
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::fault::PARTLY_READ;
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::Memory;
use crate::model::memory::usage::Use;
use crate::model::query::{Flag, Query, Searched};
use crate::model::{id, time};
use crate::project::{MemorySet, Project};

const DEFAULT_LIMIT: usize = 5;
pub const HIT_CHARS: usize = 700;
pub const LISTED_CHARS: usize = 140;

/// Another session's pending memory does not exist for this one.
pub fn visible_memory(request: &SessionRequest<'_>, typed: &MemoryRef) -> Result<Memory> {
    let pending = &request.lineage.current.pending;
    if !pending.is_empty() {
        let all = request.view.project.memories_with_pending();
        let memory = all.memories().find(typed.trim())?;
        if !memory.is_pending() || pending.contains(&memory.id) {
            return Ok(memory.clone());
        }
    }
    request.view.memories().memories().find(typed.trim()).cloned()
}

pub fn read(request: &mut SessionRequest<'_>, arguments: ReadMemories) -> Result<String> {
    match arguments.query {
        Some(query) => search(request, &SearchMemories { query, limit: None, min_score: None }),
        None => Ok(list_newest(&request.view.project, &request.view.memories())),
    }
}

pub fn search(request: &mut SessionRequest<'_>, arguments: &SearchMemories) -> Result<String> {
    let SearchMemories { query, limit, min_score } = arguments;
    if id::has_prefix(query.trim(), id::MEMORY_PREFIX) {
        return show(request, &MemoryRef::new(query));
    }
    let limit = match limit {
        Some(limit) => limit.within("limit", 1.0..=1000.0)? as usize,
        None => DEFAULT_LIMIT,
    };
    let share = match min_score {
        Some(share) => share.within("minScore", 0.0..=1.0)? as f32,
        None => 0.0,
    };

    let view = request.view;
    let tasks = view.tasks();
    let finds = |query: &Query| !set_for(view, query).find(query, false, tasks.backlog()).positions.is_empty();
    let query = Query::parse_text(Searched::Memories, query, view.project.now(), finds)?;
    let set = set_for(view, &query);
    let meaning = view.project.meaning_of(&query.words);
    let found = set.find_with_meaning(&query, &meaning, false, tasks.backlog());
    let total = if found.is_ranked {
        let least = found.scores.first().map_or(0.0, |best| best * share);
        found.scores.iter().filter(|score| **score >= least).count()
    } else {
        found.positions.len()
    };
    let all = &set.memories().all;
    let best: Vec<&Memory> = found.positions.iter().take(limit.min(total)).map(|&position| &all[position]).collect();
    let fitted = |cautions: &Cautions| fitting(best.iter().map(|memory| hit(memory, cautions)), BODY_CHARS).lines;
    let hits = fitted(&Cautions::about(&view.project, &set, &best[..fitted(&Cautions::default()).len()]));
    if !hits.is_empty() {
        note_read(request, &best[0].id)?;
    }

    let mut lines = Vec::new();
    if let Some(warning) = unread_warning(set.faults()) {
        lines.push(warning);
    }
    if let Some(obstacle) = meaning.obstacle() {
        lines.push(format!("Searched by words only: {}.", obstacle.cause));
    }
    let left_out = total - hits.len();
    lines.extend(hits);
    lines.push(if total == 0 {
        "No matches. Try other words, or go on without.".to_owned()
    } else if left_out == 0 {
        "memory_read with an id gives one in full.".to_owned()
    } else {
        format!("{left_out} weaker matches left out. memory_read with an id gives one in full.")
    });
    Ok(lines.join("\n"))
}

/// The view's reading is not renewed for a use, or for a change to the code.
fn set_for(view: &ProjectView, query: &Query) -> Arc<MemorySet> {
    let is_about_state = query.asks_about(Flag::Stale) || query.asks_about(Flag::Unused);
    if is_about_state { Arc::new(view.project.checked_memories()) } else { view.memories() }
}

fn list_newest(project: &Project, set: &MemorySet) -> String {
    let memories = set.memories();
    let live: Vec<&Memory> = memories.live().rev().collect();
    if live.is_empty() && memories.is_partial {
        return format!("None to show: {PARTLY_READ}.");
    }
    if live.is_empty() {
        return "No memories yet. memory_add saves one.".to_owned();
    }
    let listed = |cautions: &Cautions| {
        fitting(live.iter().map(|memory| memory_line(memory, cautions, LISTED_CHARS)), BODY_CHARS)
    };
    let Fitted { lines, left_out } =
        listed(&Cautions::about_many(project, set, &live[..listed(&Cautions::default()).lines.len()]));
    if left_out == 0 {
        return format!("{}\nGive an id to read one in full.", lines.join("\n"));
    }
    format!("{}\n{left_out} older ones left out; give a query to find them.", lines.join("\n"))
}

fn show(request: &mut SessionRequest<'_>, typed: &MemoryRef) -> Result<String> {
    let memory = visible_memory(request, typed)?;
    if !memory.is_archived() {
        note_read(request, &memory.id)?;
    }
    if let Some(record) = memory.archive_record() {
        return Ok(format!("{} was {}. Do not rely on it.", memory.id, clipped(&record.describe(), HIT_CHARS)));
    }
    let where_else = format!("`meridian-tui memory show {}`", memory.id);
    let cautions = Cautions::about(&request.view.project, &request.view.memories(), &[&memory]);
    Ok(format!("{}\n{}", heading(&memory, &cautions), capped(&memory.summary, BODY_CHARS - HIT_CHARS, &where_else)))
}

/// Counts as a use once between compactions.
fn note_read(request: &mut SessionRequest<'_>, id: &MemoryId) -> Result<()> {
    if request.lineage.current.known.insert(id.to_string()) {
        request.view.project.note_use(std::slice::from_ref(id), Use::Read)?;
    }
    Ok(())
}

fn hit(memory: &Memory, cautions: &Cautions) -> String {
    format!("{}\n{}\n", heading(memory, cautions), clipped(&memory.summary, HIT_CHARS))
}

fn heading(memory: &Memory, cautions: &Cautions) -> String {
    let mut facts = vec![
        memory.title.clone().unwrap_or_default(),
        memory.time.map(|at| time::local(at).date().to_string()).unwrap_or_default(),
        memory.tags.join(", "),
        cautions.links(memory).join(", "),
    ];
    facts.retain(|fact| !fact.is_empty());
    clipped(&format!("{} | {}", memory.id, facts.join(" | ")), HIT_CHARS / 2) + &cautions.lines(memory)
}
