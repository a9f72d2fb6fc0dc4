//! The memory tools.

use crate::agent::summary::memory_line;
use crate::agent::tools::{Arguments, RESULT_CHARS};
use crate::agent::{Turn, capped, clipped, fitting};
use crate::error::{Error, Result};
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::Memory;
use crate::model::memory::usage::Use;
use crate::model::query::{Query, Searched};
use crate::model::{id, time};
use crate::project::{ListEdit, MemoryEdit, NewMemory, OperationReport, Request, doubt};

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
        let links = arguments.list("links")?.unwrap_or_default();
        let mut links = self.host.project.links_typed_in(&self.host.directory, &links);
        links.extend(self.active_task().map(|task| task.id.to_string()));
        let (tags, is_correction) = (arguments.list("tags")?.unwrap_or_default(), arguments.flag("correction")?);
        let report =
            self.change_memories(tool, &Request::AddMemory(NewMemory { summary, title, tags, links, is_correction }))?;
        let (id, set) = (report.memory().cloned().unwrap_or_default(), self.memories());
        let waits = if report.is_pending { ", which other sessions get once the user has kept it" } else { "" };
        Ok(match report.similar.as_ref().and_then(|similar| set.memories().find(similar).ok()) {
            _ if !report.changed => format!("{}. Carry on.", report.summary),
            Some(similar) => format!(
                "Saved as {id}{waits}. It is much like this one:\n{}\nIf yours corrects it, call memory_update with id {id} and supersedes {}.",
                memory_line(similar, HIT_CHARS),
                similar.id
            ),
            None => format!("Saved as {id}{waits}. Carry on; memory_update corrects it if need be."),
        })
    }

    /// A session needs no reminder of what it saved, and may read it back while it is pending.
    fn change_memories(&mut self, tool: &str, request: &Request) -> Result<OperationReport> {
        let report = self.change(tool, request)?;
        self.session.known.extend(report.subject_names());
        if report.is_pending {
            self.session.pending.extend(report.subjects.iter().map(|id| MemoryId::new(id.as_str())));
        }
        let work = &mut self.root().work;
        (work.has_unsaved_lesson, work.turn_log.has_saved) = (false, true);
        Ok(report)
    }

    /// Another session's pending memory does not exist for this one.
    fn visible_memory(&mut self, typed: &str) -> Result<Memory> {
        let set = if self.session.pending.is_empty() {
            self.memories()
        } else {
            self.host.project.memories_with_pending().into()
        };
        match set.memories().find(typed.trim())? {
            other if other.is_pending() && !self.session.pending.contains(&other.id) => {
                self.memories().memories().find(typed.trim()).cloned()
            }
            memory => Ok(memory.clone()),
        }
    }

    fn edit_memory(&mut self, tool: &str, id: MemoryId, edit: MemoryEdit) -> Result<String> {
        let report = self.change_memories(tool, &Request::EditMemories { ids: vec![(&id).into()], edit })?;
        let next = match (report.changed, report.is_pending) {
            (false, _) => "Give a new title, content or tags.",
            (true, true) => "Nothing changes for other sessions until the user agrees. Go by yours in this session.",
            (true, false) => "Only the new version is used from now on.",
        };
        Ok(format!("{}. {next}", report.summary))
    }

    pub(super) fn update_memory(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let replaced = arguments.list("supersedes")?.unwrap_or_default();
        let edit = MemoryEdit {
            summary: arguments.text("content")?,
            title: arguments.text("title")?,
            tags: ListEdit { set: arguments.list("tags")?, ..ListEdit::default() },
            supersedes: replaced
                .iter()
                .map(|id| Ok(MemoryRef::from(&self.visible_memory(id)?.id)))
                .collect::<Result<_>>()?,
            ..MemoryEdit::default()
        };
        let memory = self.visible_memory(&arguments.needed("id")?)?;
        let keeps_title = edit.title.is_none() && edit.summary.as_ref().is_some_and(|new| new.trim() != memory.summary);
        let answer = self.edit_memory(tool, memory.id.clone(), edit)?;
        Ok(match &memory.title {
            Some(title) if keeps_title => {
                format!(
                    "{answer} The title is still \"{}\"; update it if it no longer fits.",
                    clipped(title, LISTED_CHARS)
                )
            }
            _ => answer,
        })
    }

    pub(super) fn archive_memory(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let ids = vec![MemoryRef::from(&self.visible_memory(&arguments.needed("id")?)?.id)];
        let report = self.change(tool, &Request::ArchiveMemories { ids, reason: arguments.text("reason")? })?;
        self.session.recalled.iter_mut().filter(|own| report.concerns(&own.id)).for_each(|own| own.is_retracted = true);
        let why =
            if report.is_pending { "it is theirs, so it stays until they agree" } else { "the user can restore it" };
        Ok(format!("{}. Stop relying on it; {why}.", report.summary))
    }

    pub(super) fn take_feedback(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let memory = self.visible_memory(&arguments.needed("id")?)?;
        let (id, project) = (std::slice::from_ref(&memory.id), self.host.project.clone());
        if memory.is_archived() {
            return Err(Error::new(format!("{} is archived", memory.id)).hint("do not rely on it"));
        }
        self.host.memories = Default::default();
        match (arguments.needed("verdict")?.trim().to_lowercase().as_str(), arguments.text("correction")?) {
            ("helped", None) => {
                project.note_use(id, Use::Helped).map(|()| format!("Noted; {} ranks higher now.", memory.id))
            }
            ("wrong", Some(correction)) => {
                // The old title may say the very thing that was wrong.
                let edit =
                    MemoryEdit { summary: Some(correction), title: Some(String::new()), ..MemoryEdit::default() };
                self.edit_memory(tool, memory.id.clone(), edit)
            }
            ("wrong", None) => {
                project.note_use(id, Use::Wrong)?;
                project.suggest(vec![doubt(&memory, &self.session.agent, "")], self.memories().memories())?;
                Ok(format!(
                    "Noted; the user is asked whether to archive {}. If you know what is right, give it as correction.",
                    memory.id
                ))
            }
            _ => Err(Error::new("verdict must be helped, or wrong with an optional correction")
                .hint("nothing was changed; call again")),
        }
    }

    pub(super) fn read_memories(&mut self, arguments: &Arguments<'_>) -> Result<String> {
        let set = self.memories();
        let Some(query) = arguments.text("query")? else {
            let newest = set.memories().live().collect::<Vec<_>>().into_iter().rev();
            return Ok(match fitting(newest.map(|memory| memory_line(memory, LISTED_CHARS)), BODY_CHARS) {
                (none, 0) if none.is_empty() && set.memories().is_partial => {
                    format!("None to show: {}.", crate::model::fault::PARTLY_READ)
                }
                (none, 0) if none.is_empty() => "No memories yet. memory_add saves one.".to_owned(),
                (lines, 0) => format!("{}\nGive an id to read one in full.", lines.join("\n")),
                (lines, more) => {
                    format!("{}\n{more} older ones left out; give a query to find them.", lines.join("\n"))
                }
            });
        };
        if id::has_prefix(query.trim(), id::MEMORY_PREFIX) {
            let memory = &self.visible_memory(&query)?;
            if !memory.is_archived() && self.session.known.insert(memory.id.to_string()) {
                self.host.project.note_use(std::slice::from_ref(&memory.id), Use::Read)?;
            }
            return Ok(match memory.archive_record() {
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
        let query = Query::parse_for(Searched::Memories, &format!("{query} "), self.host.project.now())?;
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
        let best =
            found.positions.iter().take(hits.len().min(1)).map(|&position| set.memories().all[position].id.clone());
        let best: Vec<MemoryId> = best.filter(|id| self.session.known.insert(id.to_string())).collect();
        if !best.is_empty() {
            self.host.project.note_use(&best, Use::Read)?;
        }
        let answer = match total - hits.len() {
            _ if total == 0 => "No matches. Try other words, or go on without.".to_owned(),
            0 => format!("{}\nmemory_read with an id gives one in full.", hits.join("\n")),
            more => format!(
                "{}\n{more} weaker matches left out. memory_read with an id gives one in full.",
                hits.join("\n")
            ),
        };
        let unread = crate::agent::context::unread_warning(set.faults()).map(|warning| format!("{warning}\n"));
        Ok(unread.unwrap_or_default() + &remark.unwrap_or_default() + &answer)
    }
}
