//! `meridian-tui memory …`

use std::io;
use std::io::{IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::agent;
use crate::cli::args::memory::{Kept, ListFormat, MemoryCommand};
use crate::cli::input::long_text;
use crate::cli::output::{Output, facts, note};
use crate::cli::{disputes, supervise};
use crate::error::{Error, Result};
use crate::model::activity::worktree::Site;
use crate::model::id::MemoryRef;
use crate::model::memory::dispute::Verdict;
use crate::model::memory::staleness::CodeState;
use crate::model::memory::{ArchiveRecord, Memories, Memory, sections};
use crate::model::query::{Flag, Query, Searched};
use crate::model::text::{one_line, printable, truncate};
use crate::model::time;
use crate::project::{ListEdit, MemoryEdit, NewMemory, Project, Request, to_markdown};

const HEADLINE_COLUMNS: usize = 100;

pub fn run(project: &Project, directory: &Path, command: MemoryCommand, output: Output) -> Result<()> {
    let edit_all = |ids, edit| Request::EditMemories { ids, edit };
    let request = match command {
        MemoryCommand::List { query, archived, format } => {
            return list(project, &query.text(), archived, usize::MAX, format, output);
        }
        MemoryCommand::Accept { ids, summary: Some(_) } if ids.len() > 1 => {
            return Err(Error::new("--summary words one memory").hint("accept that proposal by itself"));
        }
        MemoryCommand::Accept { ids, summary } => {
            let summary = summary.map(long_text).transpose()?;
            Request::all_of(ids.into_iter().map(|id| Request::Accept { id, summary: summary.clone() }).collect())
        }
        MemoryCommand::Dismiss { ids } => {
            let report = project.perform(&Request::all_of(ids.iter().cloned().map(Request::Dismiss).collect()))?;
            return output.print(|| json!({"id": ids[0], "ids": ids}), || report.summary.clone());
        }
        MemoryCommand::Disputes { id } => return disputes::list(project, id.as_ref(), output),
        MemoryCommand::Settle { ids, keep } => {
            let verdict = match keep {
                Kept::Newer => Verdict::Newer,
                Kept::Older => Verdict::Older,
                Kept::Both => Verdict::Both,
            };
            disputes::settling(project, &ids, verdict)?
        }
        MemoryCommand::Search { query, limit, archived } => {
            return list(project, &query.text(), archived, limit, ListFormat::Text, output);
        }
        MemoryCommand::Show(memory) => return show(project, &memory.id, output),
        MemoryCommand::History(memory) => return history(project, &memory.id, output),
        MemoryCommand::Purge { memories, yes } => return purge(project, memories.ids, yes, output),
        MemoryCommand::Add { summary, fields } => Request::AddMemory(NewMemory {
            summary: long_text(summary)?,
            title: fields.title,
            tags: fields.tags,
            links: project.links_typed_in(directory, &fields.links),
            is_correction: false,
        }),
        MemoryCommand::Edit { memories, summary, fields, untag, unlink, supersedes } => {
            let edit = MemoryEdit {
                summary: summary.map(long_text).transpose()?,
                title: fields.title,
                tags: ListEdit { set: None, add: fields.tags, remove: untag },
                links: ListEdit {
                    set: None,
                    add: project.links_typed_in(directory, &fields.links),
                    // A link may also be named as it is stored.
                    remove: [project.links_typed_in(directory, &unlink), unlink].concat(),
                },
                supersedes,
                ..MemoryEdit::default()
            };
            edit_all(memories.ids, edit)
        }
        MemoryCommand::Archive { memories, reason } => Request::ArchiveMemories { ids: memories.ids, reason },
        MemoryCommand::Restore(memories) => Request::RestoreMemories(memories.ids),
        MemoryCommand::Pin(memories) => {
            edit_all(memories.ids, MemoryEdit { pinned: Some(true), ..MemoryEdit::default() })
        }
        MemoryCommand::Unpin(memories) => {
            edit_all(memories.ids, MemoryEdit { pinned: Some(false), ..MemoryEdit::default() })
        }
        MemoryCommand::Review { all: true, .. } => supervise::keeping_all(project)?,
        MemoryCommand::Review { ids, .. } => edit_all(ids, MemoryEdit { reviewed: true, ..MemoryEdit::default() }),
        MemoryCommand::Confirm(memories) => edit_all(memories.ids, MemoryEdit::still_true()),
        MemoryCommand::Verify { ids, session } => {
            project.checked_memories();
            let mut running = agent::worktrees::running(project);
            running.retain(|session| session.site == Site::Here);
            Request::VerifyMemories { ids, session: agent::recipient(&running, session.as_deref())? }
        }
        MemoryCommand::Merge { memories, summary } => {
            Request::MergeMemories { ids: memories.ids, summary: summary.map(long_text).transpose()? }
        }
    };
    let mut report = project.perform(&request)?;
    let has_new_text = matches!(
        request,
        Request::AddMemory(_) | Request::EditMemories { edit: MemoryEdit { summary: Some(_), .. }, .. }
    );
    if report.changed && has_new_text {
        disputes::warn(project, &mut report);
    }
    output.change(&report, |id| project.memories_with_pending().memories().find(id).map(to_json))
}

fn to_json(memory: &Memory) -> Value {
    let mut json = memory.to_json();
    if let Some(code) = &memory.code {
        json.insert("code".to_owned(), json!(code));
    }
    json.into()
}

fn headline(memory: &Memory) -> String {
    truncate(&memory.headline(), HEADLINE_COLUMNS).into_owned()
}

fn state_word(memory: &Memory) -> &'static str {
    if memory.is_pending() {
        "pending"
    } else if memory.is_stale() {
        "stale"
    } else if memory.pinned {
        "pinned"
    } else {
        ""
    }
}

fn list(
    project: &Project,
    query: &str,
    archived: bool,
    limit: usize,
    format: ListFormat,
    output: Output,
) -> Result<()> {
    let parsed = Query::parse_for(Searched::Memories, query, project.now())?;
    let set = if parsed.asks_about(Flag::Stale) {
        project.checked_memories()
    } else if parsed.words.is_empty() {
        project.memories()
    } else {
        project.memories_to_search()
    };
    // The process is about to end, and freeing a large index would be a tenth of its time.
    let set = ManuallyDrop::new(set);
    output.faults(set.faults());
    // Only a filter can name a task, so plain words are spared the reading of the backlog.
    let tasks = if query.contains(':') { project.tasks() } else { Default::default() };
    let meaning = project.meaning_of(&parsed.words);
    if let Some(obstacle) = meaning.obstacle() {
        note(&format!("note: searching by words only, because {}; {}", obstacle.cause, obstacle.remedy));
    }
    let found = set.find_with_meaning(&parsed, &meaning, archived, tasks.backlog());
    let memories: Vec<&Memory> =
        found.positions.iter().take(limit).map(|&position| &set.memories().all[position]).collect();
    if format == ListFormat::Markdown && !output.json {
        let kept: Vec<&Memory> = memories.into_iter().filter(|memory| !memory.is_pending()).collect();
        return output.print(|| Value::Null, || to_markdown(&kept, archived));
    }
    let row = |memory: &&Memory| {
        let day = memory.time.map(|time| time::local(time).date().to_string()).unwrap_or_default();
        vec![one_line(set.memories().shown(&memory.id)), day, state_word(memory).to_owned(), headline(memory)]
    };
    let empty = match (query.is_empty(), archived) {
        (false, _) => "No matches.",
        (true, true) => "No memory is archived.",
        (true, false) if set.memories().is_partial => "No memory could be read.",
        (true, false) => "No memories yet. Add one with `meridian-tui memory add SUMMARY`.",
    };
    output.list(&memories, |memory| to_json(memory), row, empty)
}

fn show(project: &Project, id: &MemoryRef, output: Output) -> Result<()> {
    let set = project.memories();
    output.faults(set.faults());
    let mut memory = set.memories().find(id)?.clone();
    if !memory.is_archived() {
        let state = project.code_state(set.memories(), &memory);
        memory.code = (state != CodeState::default()).then(|| Arc::new(state));
    }
    output.print(|| to_json(&memory), || format!("{}\n{}", memory_facts(set.memories(), &memory), body(&memory)))
}

fn memory_facts(memories: &Memories, memory: &Memory) -> String {
    let mut pairs = vec![
        ("id", memory.id.to_string()),
        ("title", memory.title.clone().unwrap_or_default()),
        ("saved", memory.time.map(time::short).unwrap_or_default()),
        ("state", memory.states().join(", ")),
        ("source", memory.source().unwrap_or_default()),
        ("tags", memory.tags.join(", ")),
    ];
    for link in &memory.links {
        let moved = memory.code.iter().flat_map(|code| &code.moved).find(|moved| moved.link == *link);
        pairs.push(("link", moved.map_or(link.clone(), |moved| format!("{link} (now {})", moved.to))));
    }
    for change in memory.code.iter().flat_map(|code| &code.changes) {
        let commit = change.commit.as_ref().map(|commit| format!(", in {commit}")).unwrap_or_default();
        pairs.push(("stale", format!("{}{commit}", change.describe())));
    }
    for record in memories.versions(&memory.id).filter_map(|old| old.archive_record()) {
        pairs.push(("history", record.describe()));
    }
    facts(pairs)
}

fn body(memory: &Memory) -> String {
    let mut paragraphs = Vec::new();
    for section in sections(&memory.summary) {
        paragraphs.push(match section.label {
            Some(label) => format!("**{label}:** {}", section.text),
            None => section.text.to_owned(),
        });
    }
    paragraphs.join("\n\n")
}

fn history(project: &Project, id: &MemoryRef, output: Output) -> Result<()> {
    let set = project.memories();
    let memory = set.memories().find(id)?;
    let mut versions: Vec<&Memory> = set.memories().versions(&memory.id).collect();
    if !memory.is_archived() {
        versions.push(memory);
    }
    let describe = |version: &&Memory| {
        format!(
            "{}\n    {}\n\n",
            version.archive_record().map_or("current".to_owned(), ArchiveRecord::describe),
            version.summary.replace('\n', "\n    ")
        )
    };
    output
        .print(|| versions.iter().map(|version| to_json(version)).collect(), || versions.iter().map(describe).collect())
}

fn purge(project: &Project, ids: Vec<MemoryRef>, yes: bool, output: Output) -> Result<()> {
    if !yes {
        confirm_purge(project, &ids)?;
    }
    output.change(&project.perform(&Request::PurgeMemories(ids))?, |id| Ok(json!({"id": id, "kind": "purged"})))
}

fn confirm_purge(project: &Project, ids: &[MemoryRef]) -> Result<()> {
    let set = project.memories();
    let mut listed = String::new();
    for id in ids {
        let memory = set.memories().find_unique(id)?;
        listed.push_str(&format!("{}  {}\n", memory.id, headline(memory)));
    }
    if !io::stdin().is_terminal() {
        return Err(Error::new("a purge cannot be undone, and there is no terminal to ask on").hint("add --yes"));
    }
    write!(io::stderr(), "{}Erase for good, with all history? [y/N] ", printable(&listed))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        return Err(Error::new("nothing was purged").hint("`meridian-tui memory archive` keeps a way back"));
    }
    Ok(())
}
