//! What a merge has left to put right: as faults, and as steps of a repair.
//!
//! The faults are judged from what is loaded already and from git's index, so a look costs no more after a merge.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::error::{NextStep, Remedy, Result};
use crate::merge::markers;
use crate::merge::repair::duplicates::separate_duplicates;
use crate::merge::repair::git_stop::{StoppedMerge, Unmerged};
use crate::merge::repair::outcome::Repair;
use crate::merge::repair::stopped::finish_merge;
use crate::model::fault::{Fault, FaultKind, conflicts};
use crate::model::memory::{Memories, Memory, RecordKind, without_archive_keys};
use crate::model::task::backlog::Backlog;
use crate::model::{fields, id};
use crate::project::doctor::entries::{at_entry, earlier_namesake};
use crate::project::report::OperationReport;
use crate::store::Store;
use crate::store::backlog::folders;
use crate::store::backlog::folders::Folder;
use crate::store::format::json_line;
use crate::store::local::files::StateFile;
use crate::store::local::operation::Renumbering;
use crate::store::memory::memory_file::load_memories;
use crate::store::memory::purge::leftovers::{purged_in_journal, unseen_successors};
use crate::store::memory::tombstones::Purges;
use crate::store::names::{BACKLOG, FOLDER, LISTS, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE, TASKS};
use crate::store::transaction::Transaction;

const MERGES_BY_ENTRY: &str = "merges the two sides by entry, and leaves what was changed two ways";
/// A look does not try out the merge of a larger file, which would make it slow.
const MAX_TRIED_BYTES: usize = 128 << 10;

/// Where git has stopped, unless that has been repaired.
fn open_stop(store: &Store) -> Option<(Unmerged, StoppedMerge)> {
    let unmerged = Unmerged::find(store.git())?;
    if store.read_or_empty(StateFile::RepairedMerge).ok()? == unmerged.key.to_string().as_bytes() {
        return None;
    }
    let merge = StoppedMerge::find(store.git(), &unmerged)?;
    Some((unmerged, merge))
}

/// Marks those of `faults` that a repair would mend, and adds the ones that only a merge brings about.
pub fn examine(store: &Store, backlog: &Backlog, memories: &Memories, faults: &mut Vec<Fault>) {
    if let Some((unmerged, _)) = open_stop(store) {
        return examine_stop(&unmerged, faults);
    }
    let mut repairs: HashMap<(String, Option<usize>), &str> = HashMap::new();
    for Duplicate { place, .. } in duplicates(store, backlog, memories) {
        repairs.insert((place.file, place.line), "gives the later one a suffix");
    }
    let mut added = purged_but_present(memories);
    added.extend(left_by_purges(store, memories));
    for memory in resurrected(memories) {
        let fault = at_memory(memory, format!("{} has come back as the archive has it", memory.id));
        repairs.insert((fault.file.clone(), fault.line), "takes the old line out");
        added.push(fault.fixed_by("takes the old line out"));
    }
    for memory in hidden_in_the_archive(memories) {
        let fault = at_memory(memory, format!("{} is also the id of another memory, which hides this one", memory.id));
        added.push(fault.fixed_by("gives the later one a suffix"));
    }
    let conflicted: HashSet<String> =
        faults.iter().filter(|fault| fault.kind == FaultKind::ConflictMarker).map(|fault| fault.file.clone()).collect();
    for fault in faults.iter_mut().filter(|fault| fault.kind == FaultKind::DuplicateId && !fault.fixable) {
        if conflicted.contains(&fault.file) {
            fault.hint = "resolve this file's conflicts first; these may be their two sides".into();
        } else if let Some(repair) = repairs.get(&(fault.file.clone(), fault.line)) {
            *fault = fault.clone().fixed_by(repair);
        }
    }
    for file in &conflicted {
        examine_markers(store, file, faults);
    }
    faults.extend(added);
}

/// `path` is given from the project's root.
fn examine_markers(store: &Store, path: &str, faults: &mut [Fault]) {
    let file = &path[FOLDER.len() + 1..];
    let is_large = store.read_or_empty(file).is_ok_and(|content| content.len() > MAX_TRIED_BYTES);
    let is_fixable = !is_large && merged_markers(store, file).is_some();
    for fault in faults.iter_mut().filter(|fault| fault.kind == FaultKind::ConflictMarker && fault.file == path) {
        if is_fixable {
            *fault = fault.clone().fixed_by(MERGES_BY_ENTRY);
        } else if is_large {
            fault.hint = Remedy::with_step("try ", NextStep::Repair, format!("; if they stay, {}", fault.hint));
        }
    }
}

fn examine_stop(unmerged: &Unmerged, faults: &mut Vec<Fault>) {
    for file in unmerged.files.iter().filter(|file| Repair::covers(file)) {
        let stop = Fault::new(FaultKind::Merge, file, None, "git has not finished merging this file");
        let mut is_explained = false;
        for fault in faults.iter_mut().filter(|fault| fault.file == stop.file && fault.kind.is_damage()) {
            // A merge goes by lines there, so it cannot have broken one.
            if fault.kind != FaultKind::Unreadable || !file.ends_with(".jsonl") {
                *fault = fault.clone().fixed_by(MERGES_BY_ENTRY);
                is_explained = true;
            }
        }
        if !is_explained {
            faults.push(stop.fixed_by(MERGES_BY_ENTRY));
        }
    }
}

fn at_memory(memory: &Memory, message: String) -> Fault {
    let file = match (memory.archive_record(), memory.is_pending()) {
        (Some(_), _) => MEMORY_ARCHIVE,
        (None, true) => MEMORY_PENDING,
        (None, false) => MEMORY,
    };
    Fault::new(FaultKind::Merge, file, Some(memory.line), message)
}

fn has_markers(store: &Store, file: &str) -> bool {
    !conflicts(file, &store.read_or_empty(file).unwrap_or_default()).is_empty()
}

/// An entry whose id a different, earlier entry has too.
struct Duplicate {
    /// In lower case.
    id: String,
    /// Only its file and line count.
    place: Fault,
}

fn duplicates(store: &Store, backlog: &Backlog, memories: &Memories) -> Vec<Duplicate> {
    let mut found = Vec::new();
    // The two sides of a conflict would pass for two entries.
    let of_tasks = duplicate_tasks(store, backlog);
    if !of_tasks.is_empty() && !has_markers(store, BACKLOG) && !has_markers(store, TASK_ARCHIVE) {
        found.extend(of_tasks);
    }
    let of_memories = duplicate_memories(memories);
    if !of_memories.is_empty() && !has_markers(store, MEMORY) {
        found.extend(of_memories);
    }
    found
}

fn duplicate_tasks(store: &Store, backlog: &Backlog) -> Vec<Duplicate> {
    let mut found = Vec::new();
    for (position, task) in backlog.tasks.iter().enumerate() {
        let Some(first) = earlier_namesake(backlog, position) else { continue };
        // With a random suffix, or in both lists with one title and one folder, they are versions of one task.
        let is_one_task = id::without_random_suffix(&task.id).is_some()
            || first.fields == task.fields
            || (first.place != task.place && first.title == task.title && first.folder == task.folder);
        let is_mixed = || Folder::existing(task).is_some_and(|folder| has_markers(store, &folder.brief()));
        if !is_one_task && !is_mixed() {
            found.push(Duplicate {
                id: task.id.to_lowercase(),
                place: at_entry(task, FaultKind::DuplicateId, String::new()),
            });
        }
    }
    found
}

fn duplicate_memories(memories: &Memories) -> Vec<Duplicate> {
    let created = |memory: &Memory| fields::text(&memory.fields, "timestamp");
    let mut found = Vec::new();
    for (position, memory) in memories.live().enumerate().filter(|(position, _)| memories.is_duplicate(*position)) {
        let first = memories.candidates(&memory.id)[0];
        if first != position && created(memory) != created(&memories.all[first]) {
            found.push(Duplicate { id: memory.id.to_lowercase(), place: at_memory(memory, String::new()) });
        }
    }
    found
}

/// Archived memories that pass for earlier versions of another with their id.
fn hidden_in_the_archive(memories: &Memories) -> Vec<&Memory> {
    let mut seen = HashSet::new();
    let mut hidden = Vec::new();
    for old in memories.history.iter().rev() {
        let is_last_version = seen.insert((&old.id, old.time));
        let is_archived = old.archive_record().is_some_and(|record| record.kind == RecordKind::Archived);
        if !is_last_version || !is_archived || old.time.is_none() {
            continue;
        }
        let shown = memories.candidates(&old.id).into_iter().map(|position| &memories.all[position]);
        let shown: Vec<&Memory> = shown.filter(|memory| memory.id == old.id).collect();
        // Two clones can make one in the same second. An edit or a restore would have left a second record.
        let is_another = |memory: &&Memory| {
            memory.time != old.time
                || (memory.summary != old.summary
                    && id::without_random_suffix(&old.id).is_none()
                    && memories.versions(&old.id).count() == 1)
        };
        if !shown.is_empty() && shown.iter().all(is_another) {
            hidden.push(old);
        }
    }
    hidden
}

/// Lines that a union merge brought back, and that the archive holds unchanged.
fn resurrected(memories: &Memories) -> Vec<&Memory> {
    let mut versions: HashMap<&str, Vec<&Memory>> = HashMap::new();
    for record in &memories.history {
        versions.entry(&record.id).or_default().push(record);
    }
    let mut found = Vec::new();
    for (position, memory) in memories.live().enumerate() {
        let Some(versions) = versions.get(memory.id.as_str()) else { continue };
        let is_copy = |old: &Memory, kind: RecordKind| {
            old.archive_record().is_some_and(|record| record.kind == kind)
                && without_archive_keys(&old.stored()) == memory.stored()
        };
        let last = versions.iter().rfind(|old| old.time == memory.time);
        let was_replaced = || versions.iter().any(|old| is_copy(old, RecordKind::Replaced));
        let has_successor = || {
            let others = memories.candidates(&memory.id).into_iter().map(|other| &memories.all[other]);
            others.filter(|other| other.time == memory.time).any(|other| {
                let is_old = |old: &&Memory| without_archive_keys(&old.stored()) == other.stored();
                !versions.iter().any(is_old)
            })
        };
        if last.is_some_and(|last| is_copy(last, RecordKind::Archived))
            || (memories.is_duplicate(position) && was_replaced() && has_successor())
        {
            found.push(memory);
        }
    }
    found
}

fn purged_but_present(memories: &Memories) -> Vec<Fault> {
    let purges = Purges::among(memories.history.iter().map(|record| &record.fields));
    let current = memories.all.iter().filter(|memory| !memory.is_archived());
    let mut faults = Vec::new();
    for memory in current.chain(&memories.history).filter(|memory| purges.covers(&memory.fields)) {
        let fault = at_memory(memory, format!("{} was purged, and has come back", memory.id));
        faults.push(if memory.is_archived() || purges.surely_covers(&memory.fields) {
            fault.fixed_by("erases it again")
        } else {
            fault.hint(format!(
                "if this is the same memory, run `meridian-tui memory purge {}`; if not, give it another id in an editor",
                memory.id
            ))
        });
    }
    faults
}

fn left_by_purges(store: &Store, memories: &Memories) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (memory, purged) in unseen_successors(memories) {
        let id = &memory.id;
        let message = format!("{id} may hold the text of {purged}, which was purged in a clone that did not have it");
        faults.push(at_memory(memory, message).hint(format!(
            "if it does, run `meridian-tui memory purge {id}`; if not, take {purged} out of its `supersedes` in an editor"
        )));
    }
    let versions = purged_in_journal(store, memories).unwrap_or_default();
    for id in versions.iter().map(|version| &version.id).collect::<BTreeSet<_>>() {
        let message = format!("{id} was purged, and this machine's undo history still has its text");
        faults.push(
            Fault::new(FaultKind::Merge, StateFile::Journal.path(), None, message)
                .fixed_by("scrubs this machine's records"),
        );
    }
    faults
}

/// The file with the two sides of its markers merged, if that settles anything.
fn merged_markers(store: &Store, file: &str) -> Option<Vec<u8>> {
    let merged = markers::merged(file, &store.read_or_empty(file).ok()?)?;
    // While git is stopped, its sides have a base, and the markers that a repair left are true conflicts.
    if Repair::covers(file) && Unmerged::find(store.git()).is_none() { Some(merged) } else { None }
}

pub(super) fn merge_marked_files(tx: &mut Transaction<'_>) -> Result<()> {
    let mut files = Vec::from(LISTS.map(str::to_owned));
    for folder in folders::names_in(tx.store, TASKS).iter().map(|name| Folder::live(name)) {
        files.extend([folder.brief(), folder.log(), folder.decisions(), folder.reviews()]);
    }
    for file in files {
        if let Some(merged) = merged_markers(tx.store, &file) {
            tx.write_mergeable(&file, Some(merged))?;
        }
    }
    Ok(())
}

fn stage(tx: &mut Transaction<'_>, repair: Repair, report: &mut OperationReport) -> Result<()> {
    report.warnings.extend(repair.notes);
    let mut files: Vec<_> = repair.files.into_iter().collect();
    // New files come first and removals last, so that a crash leaves a duplicate.
    files.sort_by_key(|(file, content)| (content.is_none(), tx.store.exists(file)));
    for (file, content) in files {
        tx.write_mergeable(&file, content)?;
    }
    Ok(())
}

/// Stages the end of the merge that git has stopped at. Gives the changes of id in this checkout's own work.
pub(super) fn finish_stopped_merge(tx: &mut Transaction<'_>, report: &mut OperationReport) -> Result<Vec<Renumbering>> {
    let Some((unmerged, merge)) = open_stop(tx.store) else { return Ok(Vec::new()) };
    let repair = finish_merge(tx.store, tx.lock(), &merge)?;
    let renames = repair.local_renames.clone();
    stage(tx, repair, report)?;
    tx.write_state(StateFile::RepairedMerge, &unmerged.key)?;
    let mut first = "";
    for file in &unmerged.files {
        if !conflicts(file, &tx.read(file)?.unwrap_or_default()).is_empty() {
            first = "resolve the conflicts that are left, then ";
        }
    }
    let then = merge.command.map(|command| format!(" and `git {command} --continue`")).unwrap_or_default();
    report.warnings.push(format!("Next, {first}`git add {FOLDER}`{then}"));
    Ok(renames)
}

pub(super) fn remove_resurrected(tx: &mut Transaction<'_>) -> Result<()> {
    let memories = load_memories(tx.store).memories;
    let by_line: HashMap<usize, &Memory> =
        resurrected(&memories).into_iter().map(|memory| (memory.line, memory)).collect();
    // Inside a conflict the line may be one side's only copy.
    if by_line.is_empty() || has_markers(tx.store, MEMORY) {
        return Ok(());
    }
    let is_resurrected = |line: &json_line::Line<'_>| {
        by_line.get(&line.number).is_some_and(|memory| json_line::parse(line.bytes) == Ok(memory.stored()))
    };
    let file = tx.read(MEMORY)?.unwrap_or_default();
    tx.write_mergeable(MEMORY, Some(json_line::without_lines(&file, is_resurrected)))
}

pub(super) fn separate_duplicate_ids(tx: &mut Transaction<'_>, report: &mut OperationReport) -> Result<()> {
    let memories = load_memories(tx.store).memories;
    let found = duplicates(tx.store, &tx.tasks().backlog, &memories);
    let mut ids: BTreeSet<String> = found.into_iter().map(|duplicate| duplicate.id).collect();
    if !has_markers(tx.store, MEMORY) {
        ids.extend(hidden_in_the_archive(&memories).iter().map(|memory| memory.id.to_lowercase()));
    }
    if ids.is_empty() {
        return Ok(());
    }
    let repair = separate_duplicates(tx.store, &ids)?;
    stage(tx, repair, report)
}
