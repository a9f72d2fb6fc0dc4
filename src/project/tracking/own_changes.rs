//! Taking what a pull, a merge or a checkout brought out of the changes between two snapshots.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::review::changes::{Changes, Doubt, FileChange};
use crate::store::git::incoming::{Cause, Movement};
use crate::store::git::trees::{Blobs, Trees, differences};

#[derive(Default)]
pub struct OwnChanges {
    pub changes: Changes,
    /// These may only take back what a task did, so they count for a task that has changed the file already.
    pub retractions: BTreeSet<String>,
}

pub fn own_changes(trees: &Trees, seen: Changes, movements: &[Movement]) -> Result<OwnChanges> {
    let mut made = OwnChanges::default();
    if movements.iter().all(|movement| movement.cause == Cause::Commit) {
        return Ok(OwnChanges { changes: seen, ..made });
    }
    let mut brought = Changes::new();
    let mut committed = Changes::new();
    let mut reset = BTreeSet::new();
    let mut departed = Changes::new();
    for Movement { cause, from, to } in movements {
        let changes = differences(trees, from, to)?;
        match cause {
            Cause::Reset => reset.extend(changes.keys().cloned()),
            Cause::Departure => departed.clone_from(&changes),
            Cause::Commit | Cause::Arrival => {}
        }
        let so_far = if *cause == Cause::Commit { &mut committed } else { &mut brought };
        for (path, change) in changes {
            so_far.entry(path).and_modify(|earlier| earlier.after.clone_from(&change.after)).or_insert(change);
        }
    }
    // A commit on a branch that the same call has left again shows in neither snapshot.
    for (path, change) in committed {
        let is_out_of_sight = brought.get(&path).is_some_and(|arrival| arrival.after == change.before);
        if is_out_of_sight && !seen.contains_key(&path) && !reset.contains(&path) {
            made.changes.insert(path, change);
        }
    }
    brought.retain(|_, arrival| arrival.before != arrival.after);
    for (path, change) in seen {
        let change = match brought.get(&path) {
            None => change,
            Some(arrival) if arrival.after == change.after && reset.contains(&path) => {
                made.retractions.insert(path.clone());
                match departed.get(&path) {
                    Some(departure) => without(Blobs::of(trees), change, departure),
                    None => change,
                }
            }
            Some(arrival) => without(Blobs::of(trees), change, arrival),
        };
        if change.before != change.after {
            made.changes.insert(path, change);
        }
    }
    Ok(made)
}

fn without(blobs: Blobs<'_>, change: FileChange, arrival: &FileChange) -> FileChange {
    if change.after == arrival.after {
        return FileChange { after: arrival.before.clone(), ..change };
    }
    match blobs.replay(arrival.before.as_ref(), arrival.after.as_ref(), change.before.as_ref()) {
        Some(before) => FileChange { before, ..change },
        None => FileChange { doubt: Some(Doubt::Pull), ..change },
    }
}
