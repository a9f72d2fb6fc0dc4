//! The memory tools.

use super::{Arguments, RESULT_CHARS};
use crate::{
    agent::{Turn, capped, clipped, fitting, summary::memory_line},
    error::Result,
    model::{id, memory::Memory, query::Query, time},
    project::{ListEdit, MemoryEdit, NewMemory, Request},
};

const DEFAULT_LIMIT: f64 = 5.0;
const HIT_CHARS: usize = 700;
const LISTED_CHARS: usize = 140;
/// Leaves room in a result for what it says about the rest.
const BODY_CHARS: usize = RESULT_CHARS - 300;

fn heading(memory: &Memory) -> String {
    let facts = [
        memory.title.clone(),
        memory.time.map(|at| time::local(at).date().to_string()),
        Some(memory.tags.join(", ")),
        Some(memory.links.join(", ")),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect();
    clipped(&format!("{} | {}", memory.id, facts.join(" | ")), HIT_CHARS / 2)
}

impl Turn<'_> {
    pub(super) fn add_memory(
        &mut self,
        tool: &str,
        title: Option<String>,
        summary: String,
        arguments: &Arguments<'_>,
    ) -> Result<String> {
        let mut links = arguments.list("links")?.unwrap_or_default();
        links.extend(self.active_task().map(|task| task.id));
        let done = self.change(
            tool,
            &Request::AddMemory(NewMemory { summary, title, tags: arguments.list("tags")?.unwrap_or_default(), links }),
        )?;
        self.root().work.has_unsaved_lesson = false;
        let waits = if self.settings.reviews_memory_first {
            ", which other sessions get once the user has kept it"
        } else {
            ""
        };
        self.session.pending.extend(done.subjects.iter().filter(|_| self.settings.reviews_memory_first).cloned());
        Ok(format!("Saved as {}{waits}. Carry on; memory_update corrects it if need be.", done.subjects.join("")))
    }

    pub(super) fn update_memory(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let tags = ListEdit { set: arguments.list("tags")?, ..ListEdit::default() };
        let edit = MemoryEdit {
            summary: arguments.text("content")?,
            title: arguments.text("title")?,
            tags,
            ..MemoryEdit::default()
        };
        let done = self.change(tool, &Request::EditMemories { ids: vec![arguments.needed("id")?], edit })?;
        self.root().work.has_unsaved_lesson &= !done.changed;
        let is_proposal = self.settings.reviews_memory_first && done.summary.starts_with("Proposed");
        self.session.pending.extend(done.subjects.iter().filter(|_| is_proposal).cloned());
        Ok(format!(
            "{}. {}",
            done.summary,
            if done.changed && self.settings.reviews_memory_first {
                "Carry on."
            } else if done.changed {
                "Only the new version is used from now on."
            } else {
                "Give a new title, content or tags."
            }
        ))
    }

    pub(super) fn archive_memory(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let done = self.change(
            tool,
            &Request::ArchiveMemories { ids: vec![arguments.needed("id")?], reason: arguments.text("reason")? },
        )?;
        Ok(format!("{}. Stop relying on it; the user can restore it.", done.summary))
    }

    pub(super) fn read_memories(&mut self, arguments: &Arguments<'_>) -> Result<String> {
        let set = self.memories();
        let Some(query) = arguments.text("query")? else {
            let newest = set.memories().live().collect::<Vec<_>>().into_iter().rev();
            return Ok(match fitting(newest.map(|memory| memory_line(memory, LISTED_CHARS)), BODY_CHARS) {
                (none, 0) if none.is_empty() => "No memories yet. memory_add saves one.".to_owned(),
                (lines, 0) => format!("{}\nGive an id to read one in full.", lines.join("\n")),
                (lines, more) => {
                    format!("{}\n{more} older ones left out; give a query to find them.", lines.join("\n"))
                }
            });
        };
        if id::has_prefix(query.trim(), id::MEMORY_PREFIX) {
            let is_own = self.session.pending.iter().any(|id| id.eq_ignore_ascii_case(query.trim()));
            let set = if is_own { self.host.project.memories_with_pending().into() } else { set };
            let memory = set.memories().find(query.trim())?;
            return Ok(match &memory.record {
                Some(record) => {
                    format!("{} was {}. Do not rely on it.", memory.id, clipped(&record.describe(), HIT_CHARS))
                }
                None => format!(
                    "{}\n{}",
                    heading(memory),
                    capped(
                        &memory.summary,
                        BODY_CHARS - HIT_CHARS,
                        &format!("`meridian-tui memory show {}`", memory.id)
                    )
                ),
            });
        }
        let limit = arguments.number("limit", 1.0..=1000.0)?.unwrap_or(DEFAULT_LIMIT) as usize;
        let share = arguments.number("minScore", 0.0..=1.0)?.unwrap_or(0.0) as f32;
        let query = Query::parse(&format!("{query} "), self.host.project.now())?;
        let meaning = self.host.project.meaning_of(&query.words);
        let found = set.find_with_meaning(&query, &meaning, false, self.tasks().backlog());
        let remark = meaning.obstacle().map(|obstacle| format!("Searched by words only: {}.\n", obstacle.cause));
        let least = found.scores.first().map_or(0.0, |best| best * share);
        let total = if found.is_ranked {
            found.scores.iter().filter(|score| **score >= least).count()
        } else {
            found.positions.len()
        };
        let hits = found.positions.iter().take(limit.min(total)).map(|&position| &set.memories().all[position]);
        let (hits, _) = fitting(
            hits.map(|memory| format!("{}\n{}\n", heading(memory), clipped(&memory.summary, HIT_CHARS))),
            BODY_CHARS,
        );
        let answer = match total - hits.len() {
            _ if total == 0 => "No matches. Try other words, or go on without.".to_owned(),
            0 => format!("{}\nmemory_read with an id gives one in full.", hits.join("\n")),
            more => format!(
                "{}\n{more} weaker matches left out. memory_read with an id gives one in full.",
                hits.join("\n")
            ),
        };
        Ok(remark.unwrap_or_default() + &answer)
    }
}
