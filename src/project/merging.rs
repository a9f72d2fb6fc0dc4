//! What a merge has left to put right: as faults, and as the first step of a repair.

use super::Done;
use crate::{
    error::Result,
    model::fault::{Fault, FaultKind, conflicts},
    store::{
        BACKLOG, FOLDER, MEMORY, Store,
        transaction::Transaction,
        untangle::{SETTLED_MEETINGS, Untangled},
    },
};

fn is_damaged(faults: &[Fault]) -> bool {
    faults.iter().any(|fault| fault.kind.is_damage())
}

/// Marks those of `faults` that the repair would mend, and adds the ones that only git's history shows.
pub(super) fn examine(store: &Store, faults: &mut Vec<Fault>) {
    let untangled = store.untangle(is_damaged(faults), || store.numbers_elsewhere());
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
            _ if conflicts("", content.as_deref().unwrap_or_default()).is_empty() => "merges the two sides by entry",
            _ => "merges the two sides by entry, and leaves what was changed two ways",
        };
        (*fault, is_explained) = (fault.clone().fixed_by(repair), true);
    }
    let list =
        |id: &str| if crate::model::id::has_prefix(id, crate::model::id::MEMORY_PREFIX) { MEMORY } else { BACKLOG };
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

fn report(untangled: &Untangled) -> Vec<String> {
    let renumbered =
        untangled.renumbered.iter().map(|own| format!("\"{}\" was {} and is now {}", own.name, own.from, own.to));
    let doubts = untangled.doubts.iter().map(|(holder, id)| {
        format!("{holder} still refers to {id}; git cannot tell which of the two it meant, so check it")
    });
    let followed =
        untangled.followed.iter().map(|(old, new)| format!("what was meant for {new} as {old} is with it now"));
    let carried =
        untangled.carried.iter().map(|id| format!("{id} stays where one side moved it, with the other side's change"));
    let back = untangled
        .revenants
        .iter()
        .map(|id| format!("an old line of {id} had come back, and is only in the archive again"));
    let next = untangled.unfinished.map(|command| match command {
        "rebase" if !untangled.renumbered.is_empty() || !untangled.followed.is_empty() => {
            format!("next, `git add {FOLDER}` and `git rebase --continue`; later commits may use the old ids, so run `meridian-tui doctor --fix` again at the end")
        }
        "merge" | "rebase" | "cherry-pick" => format!("next, `git add {FOLDER}` and `git {command} --continue`"),
        _ => format!("next, `git add {FOLDER}`"),
    });
    renumbered.chain(doubts).chain(followed).chain(carried).chain(back).chain(next).collect()
}

/// Stages what there is to put right, and gives the ids that this checkout's own work had and has now.
pub(super) fn repair(tx: &mut Transaction<'_>, faults: &[Fault], done: &mut Done) -> Result<Vec<(String, String)>> {
    let untangled = tx.store.untangle(is_damaged(faults), || tx.numbers_elsewhere());
    if untangled.files.is_empty() {
        return Ok(Vec::new());
    }
    done.warnings.extend(report(&untangled));
    let mut files: Vec<_> = untangled.files.into_iter().collect();
    // New files come first and removals last, so that a crash leaves a duplicate.
    files.sort_by_key(|(file, content)| (content.is_none(), tx.store.exists(file)));
    files.into_iter().try_for_each(|(file, content)| tx.write(&file, content, true))?;
    if !untangled.meetings.is_empty() {
        tx.write(SETTLED_MEETINGS, serde_json::to_vec(&untangled.meetings).ok(), false)?;
    }
    Ok(untangled.local.into_iter().collect())
}
