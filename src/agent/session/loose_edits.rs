//! The files that an agent changes while it is on no task. A task that it turns to gets them, or is told of them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::agent::session::request::SessionRequest;
use crate::error::Result;
use crate::model::review::log::Event;
use crate::model::task::Task;

const MAX_PATHS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LooseEdits {
    in_earlier_turns: BTreeSet<String>,
    in_turn: BTreeSet<String>,
    /// By the calls of the model's last message, which run in any order. Also those that a closed task was given.
    in_message: BTreeSet<String>,
}

impl LooseEdits {
    pub fn note(&mut self, paths: &BTreeSet<String>, is_for_no_task: bool) {
        self.in_message.extend(paths.iter().cloned());
        if is_for_no_task {
            self.in_turn.extend(paths.iter().take(MAX_PATHS.saturating_sub(self.in_turn.len())).cloned());
        }
    }

    pub fn note_new_message(&mut self) {
        self.in_message.clear();
    }
}

/// Comes before the look with which a task that the agent starts begins. Outside git there is nothing to give.
pub fn before_starting(request: &SessionRequest<'_>, task: &Task) {
    request.view.project.tracking().loose_changes(&request.lineage.root().id).turn_open_calls_to(&task.id).ok();
}

pub fn after_starting(request: &mut SessionRequest<'_>, task: &Task) {
    let root = request.lineage.root_mut();
    let LooseEdits { in_turn, in_message, .. } = std::mem::take(&mut root.loose_edits);
    let loose = request.view.project.tracking().loose_changes(&root.id);
    loose.give_to(&task.id, root.work.closed_task.as_ref(), |path| in_message.contains(path)).ok();
    loose.mention_to(&task.id, &(&in_turn - &in_message)).ok();
}

/// For a task that the agent closes without being on it.
pub fn after_closing_unstarted(request: &mut SessionRequest<'_>, task: &Task) -> Result<()> {
    let project = &request.view.project;
    let root = request.lineage.root_mut();
    let LooseEdits { in_earlier_turns, .. } = std::mem::take(&mut root.loose_edits);
    let loose = project.tracking().loose_changes(&root.id);
    if loose.give_to(&task.id, root.work.closed_task.as_ref(), |_| true).is_err() {
        return Ok(());
    }
    loose.mention_to(&task.id, &in_earlier_turns)?;
    // They ran for no task either.
    let results = project.checks().results();
    project.task_records().update_evidence(task, |evidence| evidence.results.clone_from(&results))
}

/// What an agent changes on a later word from the person may well belong to the work that waits for them.
pub fn end_turn(request: &mut SessionRequest<'_>) {
    let session = &mut request.lineage.current;
    let LooseEdits { in_earlier_turns, in_turn, in_message } = &mut session.loose_edits;
    in_message.clear();
    let in_turn = std::mem::take(in_turn);
    let project = &request.view.project;
    if !in_turn.is_empty()
        && let Some(task) = session.task.as_ref().and_then(|id| request.view.task(id))
        && project.review_log(&task).last_event() == Some(Event::Closed)
    {
        project.tracking().loose_changes(&session.id).mention_to(&task.id, &in_turn).ok();
    }
    in_earlier_turns.extend(in_turn.into_iter().take(MAX_PATHS.saturating_sub(in_earlier_turns.len())));
}
