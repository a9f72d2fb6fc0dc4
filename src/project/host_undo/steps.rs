//! Which of a session's operations a host's undo or redo reaches.

use crate::model::text::decode;
use crate::model::time::Time;
use crate::store::local::open_undos::OpenUndo;
use crate::store::local::operation::{Direction, Operation};
use crate::store::transaction::change::Change;

/// One change of the session's, through all its undoing and redoing.
pub(super) struct Step<'a> {
    pub at: Time,
    /// Its place in the journal.
    pub place: usize,
    /// The operation that made it, or last made it again.
    pub made: &'a Operation,
    /// The operation that has taken it back since.
    pub undone: Option<&'a Operation>,
}

impl Step<'_> {
    /// Whether an earlier undo took it back, which the session has gone on from.
    pub(super) fn is_gone_for_good(&self, undo: &OpenUndo) -> bool {
        self.undone.and_then(|operation| operation.origin.as_ref()).is_some_and(|origin| origin.at < undo.since)
    }
}

pub(super) fn is_by(operation: &Operation, works_for_it: &impl Fn(&str) -> bool) -> bool {
    operation.agent.is_some() && operation.origin.as_ref().is_some_and(|origin| works_for_it(&origin.session))
}

/// Oldest first.
pub(super) fn steps<'a>(journal: &'a [Operation], works_for_it: &impl Fn(&str) -> bool) -> Vec<Step<'a>> {
    let mut steps: Vec<Step<'_>> = Vec::new();
    for (place, operation) in journal.iter().enumerate() {
        let Some(origin) = &operation.origin else { continue };
        if !is_by(operation, works_for_it) {
            continue;
        }
        let Some((direction, reversed)) = &operation.reverses else {
            steps.push(Step { at: origin.at, place, made: operation, undone: None });
            continue;
        };
        for step in &mut steps {
            match direction {
                Direction::Undo if step.made.id == *reversed => step.undone = Some(operation),
                Direction::Redo if step.undone.is_some_and(|undone| undone.id == *reversed) => {
                    step.made = operation;
                    step.undone = None;
                }
                Direction::Undo | Direction::Redo => {}
            }
        }
    }
    steps
}

/// Whether `later` is about the same task or memory, or names it, as a link or a dependency does.
pub(super) fn builds_on(later: &Operation, earlier: &Operation) -> bool {
    // An edit of a whole list may be about anything in it.
    if earlier.subjects.is_empty() {
        return true;
    }
    if later.subjects.iter().any(|id| earlier.subjects.contains(id)) {
        return true;
    }
    for change in &later.changes {
        let (before, after): (&[u8], &[u8]) = match change {
            Change::Insert { entry, .. } => (&[], &entry.text),
            Change::Replace { before, after, .. } => (before, after),
            _ => continue,
        };
        let before = decode(before);
        let after = decode(after);
        if earlier.subjects.iter().any(|id| after.contains(id) && !before.contains(id)) {
            return true;
        }
    }
    false
}
