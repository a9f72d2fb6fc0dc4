//! The tools that change memories.

use crate::agent::context::cautions::Cautions;
use crate::agent::context::summary::memory_line;
use crate::agent::learning::survey;
use crate::agent::session::request::SessionRequest;
use crate::agent::text::clipped;
use crate::agent::tools::catalog::{AddMemory, ArchiveMemory, GiveFeedback, RecordDecision, UpdateMemory};
use crate::agent::tools::change::CallChange;
use crate::agent::tools::memory_search::{HIT_CHARS, LISTED_CHARS, visible_memory};
use crate::error::{Error, Result};
use crate::model::id::{EntryId, MemoryId, MemoryRef};
use crate::model::memory::link::is_id;
use crate::model::memory::usage::Use;
use crate::model::secrets;
use crate::model::text::squash;
use crate::project::{ListEdit, MemoryEdit, NewMemory, Objections, OperationReport, Request, doubt, vouch};

const MAX_LINK_WARNINGS: usize = 3;

pub fn record_decision(
    request: &mut SessionRequest<'_>,
    change: &mut CallChange,
    RecordDecision { summary, tags, links }: RecordDecision,
) -> Result<String> {
    save(request, change, NewMemory { summary, title: None, tags, links, is_correction: false })
}

pub fn add(request: &mut SessionRequest<'_>, change: &mut CallChange, arguments: AddMemory) -> Result<String> {
    let AddMemory { title, content, tags, links, correction } = arguments;
    save(request, change, NewMemory { summary: content, title: Some(title), tags, links, is_correction: correction })
}

fn save(request: &mut SessionRequest<'_>, change: &mut CallChange, mut memory: NewMemory) -> Result<String> {
    memory.links = request.view.project.links_typed_in(request.directory, &memory.links);
    // What `/learn` finds is about the repository, whichever task is active.
    if !survey::is_under_way(&request.lineage)
        && let Some(task) = request.active_task()
    {
        memory.links.push(task.id.to_string());
    }
    let report = write(request, change, &Request::AddMemory(memory))?;
    let id = match report.memory() {
        Some(id) if report.changed => id,
        _ => return Ok(format!("{}. Carry on.", report.summary)),
    };
    let waits = if report.is_pending { ", which other sessions get once the user has kept it" } else { "" };
    let unrecorded = unrecorded(&report);
    if let Some(notice) = dispute_notice(request, id) {
        return Ok(format!("Saved as {id}{waits}.{unrecorded} {notice}"));
    }
    if let Some(similar) = &report.similar
        && let Ok(similar) = request.view.memories().memories().find(similar)
    {
        return Ok(format!(
            "Saved as {id}{waits}.{unrecorded} It is much like this one:\n{}\nIf yours corrects it, call memory_update with id {id} and supersedes {}.",
            memory_line(similar, &Cautions::default(), HIT_CHARS),
            similar.id
        ));
    }
    Ok(format!("Saved as {id}{waits}.{unrecorded} Carry on; memory_update corrects it if need be."))
}

/// The citations that will not be checked, so that the agent can mend them.
fn unrecorded(report: &OperationReport) -> String {
    report
        .link_warnings
        .iter()
        .take(MAX_LINK_WARNINGS)
        .map(|why| format!(" But {}.", clipped(why, HIT_CHARS / 2)))
        .collect()
}

/// What disagrees with a memory that was just written, and what to do about it.
fn dispute_notice(request: &SessionRequest<'_>, id: &MemoryId) -> Option<String> {
    let memory = visible_memory(request, &MemoryRef::from(id)).ok()?;
    let set = request.view.memories();
    let (disputes, opening, ending) = match set.objections_to(&memory) {
        Objections::None => return None,
        Objections::Disputes(disputes) => (disputes, "It seems to disagree with", "; the user is asked"),
        Objections::Differences(differences) => (differences, "Compare it with", ""),
    };
    let mut lines = String::new();
    let mut others = Vec::new();
    for dispute in &disputes {
        let (other, side) = dispute.other(id);
        let day = set.memories().find(other).ok()?.day.map(|day| format!(" ({day})")).unwrap_or_default();
        lines += &format!("- {}{day} {}\n", clipped(other, LISTED_CHARS), side.quoted());
        others.push(clipped(other, LISTED_CHARS).to_string());
    }
    let other = others.first()?;
    Some(format!(
        "{opening}:\n{lines}If yours corrects all of one, call memory_update with id {id} and supersedes {other}; if only that sentence, update that memory instead. If both are true, carry on{ending}."
    ))
}

/// A session needs no reminder of what it saved, and may read it back while it is pending.
fn write(request: &mut SessionRequest<'_>, change: &mut CallChange, operation: &Request) -> Result<OperationReport> {
    let report = change.make(request, operation)?;
    let session = &mut request.lineage.current;
    session.known.extend(report.subject_names());
    for subject in &report.subjects {
        if report.is_pending
            && let EntryId::Memory(id) = subject
        {
            session.pending.insert(id.clone());
        }
    }
    let work = &mut request.lineage.root_mut().work;
    work.has_unsaved_lesson = false;
    work.turn_log.note_saved_memory();
    Ok(report)
}

fn rewrite(
    request: &mut SessionRequest<'_>,
    change: &mut CallChange,
    id: &MemoryId,
    edit: MemoryEdit,
) -> Result<String> {
    let has_new_text = edit.summary.is_some();
    let report = write(request, change, &Request::EditMemories { ids: vec![id.into()], edit })?;
    let next = if !report.changed {
        "Give a new title, content or tags."
    } else if report.is_pending {
        "Nothing changes for other sessions until the user agrees. Go by yours in this session."
    } else {
        "Only the new version is used from now on."
    };
    let mut answer = format!("{}.{} {next}", report.summary, unrecorded(&report));
    if report.changed
        && has_new_text
        && let Some(notice) = report.memory().and_then(|id| dispute_notice(request, id))
    {
        answer += &format!(" {notice}");
    }
    Ok(answer)
}

pub fn update(request: &mut SessionRequest<'_>, change: &mut CallChange, arguments: UpdateMemory) -> Result<String> {
    let UpdateMemory { id, title, content, tags, links, supersedes } = arguments;
    let mut replaced = Vec::new();
    for typed in &supersedes {
        replaced.push(MemoryRef::from(&visible_memory(request, typed)?.id));
    }
    let memory = visible_memory(request, &id)?;
    let keeps_title = title.is_none() && content.as_ref().is_some_and(|new| new.trim() != memory.summary);
    let tags = ListEdit { set: tags, ..ListEdit::default() };
    let links = links.filter(|links| !links.is_empty()).map(|typed| {
        // What ties it to tasks and memories stays.
        let ids = memory.links.iter().filter(|link| is_id(link)).cloned();
        request.view.project.links_typed_in(request.directory, &typed).into_iter().chain(ids).collect()
    });
    let links = ListEdit { set: links, ..ListEdit::default() };
    let edit = MemoryEdit { summary: content, title, tags, links, supersedes: replaced, ..MemoryEdit::default() };
    let mut answer = rewrite(request, change, &memory.id, edit)?;
    if keeps_title && let Some(title) = &memory.title {
        let title = clipped(title, LISTED_CHARS);
        answer += &format!(" The title is still \"{title}\"; update it if it no longer fits.");
    }
    Ok(answer)
}

pub fn archive(request: &mut SessionRequest<'_>, change: &mut CallChange, arguments: ArchiveMemory) -> Result<String> {
    let ids = vec![MemoryRef::from(&visible_memory(request, &arguments.id)?.id)];
    let report = change.make(request, &Request::ArchiveMemories { ids, reason: arguments.reason })?;
    for recalled in &mut request.lineage.current.recalled {
        if report.concerns(&recalled.id) {
            recalled.is_retracted = true;
        }
    }
    let why = if report.is_pending { "it stays until they agree" } else { "the user can restore it" };
    Ok(format!("{}. Stop relying on it; {why}.", report.summary))
}

#[derive(Clone, Copy)]
enum Verdict {
    Helped,
    Holds,
    Wrong,
}

impl Verdict {
    /// An agent that was asked to verify a memory means by "helped" that it holds.
    fn read(typed: &str, was_asked: bool) -> Option<Self> {
        match squash(typed).as_str() {
            "helped" if !was_asked => Some(Self::Helped),
            "helped" | "holds" | "stillholds" | "true" | "stilltrue" | "correct" | "valid" | "verified" => {
                Some(Self::Holds)
            }
            "wrong" | "false" | "incorrect" | "outdated" | "stale" => Some(Self::Wrong),
            _ => None,
        }
    }
}

pub fn take_feedback(
    request: &mut SessionRequest<'_>,
    change: &mut CallChange,
    GiveFeedback { id, verdict, correction, reason }: GiveFeedback,
) -> Result<String> {
    let view = request.view;
    let memory = visible_memory(request, &id)?;
    let id = &memory.id;
    if memory.is_archived() {
        return Err(Error::new(format!("{id} is archived")).hint("do not rely on it"));
    }
    // A mere use changes no stamp, and feedback has to change the ranking at once.
    view.forget();
    let agent = request.lineage.current.agent.clone();
    let reason = clipped(&secrets::mask(&reason.unwrap_or_default()), HIT_CHARS / 2);
    let was_asked = view.project.verifications().state_of(&memory).is_some();
    match (Verdict::read(&verdict, was_asked), correction) {
        // Models fill in every argument.
        (Some(Verdict::Holds), _) => {
            let code = view.project.code_state(view.memories().memories(), &memory);
            if !was_asked && !code.is_stale() {
                return Ok(format!("Noted; nothing speaks against {id}."));
            }
            view.project.suggest(
                vec![vouch(&memory, &code, &agent, &reason, view.project.now())],
                view.memories().memories(),
            )?;
            Ok(format!("Noted; the user is asked to confirm {id}."))
        }
        (Some(Verdict::Helped), None) => {
            view.project.note_use(std::slice::from_ref(id), Use::Helped)?;
            Ok(format!("Noted; {id} ranks higher now."))
        }
        (Some(Verdict::Wrong), Some(correction)) => {
            // The old title may say the very thing that was wrong.
            let edit = MemoryEdit { summary: Some(correction), title: Some(String::new()), ..MemoryEdit::default() };
            rewrite(request, change, id, edit)
        }
        (Some(Verdict::Wrong), None) => {
            view.project.note_use(std::slice::from_ref(id), Use::Wrong)?;
            let proposal = doubt(&memory, &agent, &reason);
            view.project.suggest(vec![proposal], view.memories().memories())?;
            Ok(format!(
                "Noted; the user is asked whether to archive {id}. If you know what is right, give it as correction."
            ))
        }
        _ => Err(Error::new("verdict must be helped, holds, or wrong with an optional correction")
            .hint("nothing was changed; call again")),
    }
}
