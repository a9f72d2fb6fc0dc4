//! What a merge has left to put right: as faults, and as the first step of a repair.

use std::collections::{BTreeSet, HashMap};

use super::{Done, Project};
use crate::{
    error::Result,
    model::{
        fault::{Fault, FaultKind, conflicts},
        id,
        memory::{ArchiveRecord, Memories, Memory, RecordKind},
        text::count,
    },
    store::{
        BACKLOG, FOLDER, MEMORY, Store,
        transaction::Transaction,
        untangle::{SETTLED_MEETINGS, Suspicion, Untangled},
    },
};

fn suspicion(faults: &[Fault], memories: &Memories) -> Suspicion {
    let is_archiving = |record: &ArchiveRecord| record.kind == RecordKind::Archived;
    let last: HashMap<&String, &Memory> = memories.history.iter().map(|old| (&old.id, old)).collect();
    Suspicion {
        is_damaged: faults.iter().any(|fault| fault.kind.is_damage()),
        is_haunted: memories.live().filter_map(|memory| last.get(&memory.id)?.record.as_ref()).any(is_archiving),
    }
}

/// Marks those of `faults` that the repair would mend, and adds the ones that only git's history shows.
pub(super) fn examine(store: &Store, memories: &Memories, faults: &mut Vec<Fault>) {
    let untangled = store.untangle(suspicion(faults, memories), || store.numbers_elsewhere());
    let mut is_explained = false;
    for fault in faults.iter_mut().filter(|fault| fault.kind.is_damage() && !fault.fixable) {
        let Some(content) = fault.file.strip_prefix(&format!("{FOLDER}/")).and_then(|file| untangled.files.get(file))
        else {
            continue;
        };
        let is_about = |id: &String| fault.message.to_lowercase().starts_with(&format!("{} ", id.to_lowercase()));
        let repair = match fault.kind {
            FaultKind::DuplicateId if untangled.renumbered.iter().any(|own| is_about(&own.from)) => {
                "gives the later one a new id"
            }
            FaultKind::DuplicateId if untangled.revenants.iter().any(is_about) => "drops the version that was replaced",
            // A merge goes by lines there, so it cannot have broken one.
            FaultKind::Unreadable if fault.file.ends_with(".jsonl") => continue,
            _ if conflicts("", content.as_deref().unwrap_or_default()).is_empty() => "merges the two sides by entry",
            _ => "merges the two sides by entry, and leaves what was changed two ways",
        };
        (*fault, is_explained) = (fault.clone().fixed_by(repair), true);
    }
    let conflicted: Vec<String> =
        faults.iter().filter(|fault| fault.kind == FaultKind::ConflictMarker).map(|fault| fault.file.clone()).collect();
    for fault in faults.iter_mut().filter(|fault| fault.kind == FaultKind::DuplicateId && !fault.fixable) {
        if conflicted.contains(&fault.file) {
            fault.hint = "resolve this file's conflicts first; these may be their two sides".to_owned();
        } else if store.lacks_history() {
            fault.hint = "a repair needs git and its history: install git, or run `git fetch --unshallow`".to_owned();
        }
    }
    let list = |id: &str| if id::has_prefix(id, id::MEMORY_PREFIX) { MEMORY } else { BACKLOG };
    let fault =
        |id: &String, message: String, repair| Fault::new(FaultKind::Merge, list(id), None, message).fixed_by(repair);
    let followed = untangled.followed.iter().map(|(old, new)| {
        fault(
            old,
            format!("{old} became {new} on one side of a merge, and the other went on with the old id"),
            "moves those changes and links over",
        )
    });
    let carried = untangled.carried.iter().map(|id| {
        fault(id, format!("{id} was changed on one side of a merge and moved on the other"), "carries the change along")
    });
    let hidden = untangled.renumbered.iter().map(|own| {
        fault(&own.from, format!("both sides of a merge added a {}", own.from), "gives the later one a new id")
    });
    let back = untangled
        .revenants
        .iter()
        .map(|id| fault(id, format!("{id} was archived, and has come back unchanged"), "archives it again"));
    if !is_explained {
        faults.extend(followed.chain(carried).chain(hidden).chain(back));
    }
}

fn report(store: &Store, untangled: &Untangled) -> Vec<String> {
    let renumbered = untangled.renumbered.iter().map(|own| {
        let comments =
            if id::has_prefix(&own.from, id::TASK_PREFIX) { store.comments_naming(&own.from).len() } else { 0 };
        let stale = (comments > 0).then(|| {
            format!(
                "; `meridian-tui task show {}` lists {} that may mean it",
                own.from,
                count(comments, "code comment")
            )
        });
        format!("\"{}\" was {} and is now {}{}", own.name, own.from, own.to, stale.unwrap_or_default())
    });
    let doubts: BTreeSet<_> = untangled.doubts.iter().collect();
    let doubts = doubts.into_iter().map(|(name, id)| {
        format!("Check \"{name}\": it still refers to {id}, and nothing tells which of the two it meant")
    });
    let followed = untangled
        .followed
        .iter()
        .map(|(old, new)| format!("{new} used to be {old}; changes and links made under that id now reach it"));
    let carried =
        untangled.carried.iter().map(|id| format!("{id} stays where one side moved it, with the other side's change"));
    let back = untangled
        .revenants
        .iter()
        .map(|id| format!("An old line of {id} had come back, and is only in the archive again"));
    let next = untangled.unfinished.map(|command| {
        let has_conflicts = untangled.files.values().flatten().any(|content| !conflicts("", content).is_empty());
        let first = if has_conflicts { "resolve the conflicts that are left, then " } else { "" };
        let then = if ["merge", "rebase", "cherry-pick"].contains(&command) {
            format!(" and `git {command} --continue`")
        } else {
            String::new()
        };
        let uses_old_ids = command == "rebase" && !(untangled.renumbered.is_empty() && untangled.followed.is_empty());
        let last = if uses_old_ids {
            ". Later commits may use the old ids, so run `meridian-tui doctor --fix` again at the end"
        } else {
            ""
        };
        format!("Next, {first}`git add {FOLDER}`{then}{last}")
    });
    renumbered.chain(doubts).chain(followed).chain(carried).chain(back).chain(next).collect()
}

/// Stages what there is to put right, and gives the ids that this checkout's own work had and has now.
pub(super) fn repair(tx: &mut Transaction<'_>, project: &Project, done: &mut Done) -> Result<Vec<(String, String)>> {
    let memories = project.memories();
    let suspicion = suspicion(&project.faults_in_files(&project.tasks(), &memories), memories.memories());
    let untangled = tx.store.untangle(suspicion, || tx.numbers_elsewhere());
    if untangled.files.is_empty() {
        return Ok(Vec::new());
    }
    done.warnings.extend(report(tx.store, &untangled));
    let mut files: Vec<_> = untangled.files.into_iter().collect();
    // New files come first and removals last, so that a crash leaves a duplicate.
    files.sort_by_key(|(file, content)| (content.is_none(), tx.store.exists(file)));
    files.into_iter().try_for_each(|(file, content)| tx.write(&file, content, true))?;
    if !untangled.meetings.is_empty() {
        tx.write(SETTLED_MEETINGS, serde_json::to_vec(&untangled.meetings).ok(), false)?;
    }
    Ok(untangled.local.into_iter().collect())
}
