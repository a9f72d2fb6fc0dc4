//! What is stored for each session.
//!
//! Files that released versions wrote must still load whole, so no key changes its name and a new one has a default.
//! A host's plugin or hook reads `parent` and `last_hold` when it cannot reach Meridian, and a purge blanks some keys.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::agent::learning::turn_log::TurnLog;
use crate::agent::session::loose_edits::LooseEdits;
use crate::agent::session::prompts::OpenPrompts;
use crate::agent::view::find_open_task;
use crate::model::activity::presence::Recalled;
use crate::model::host::HostId;
use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::Plan;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::time::Time;
use crate::project::{Project, SessionFile};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub id: String,
    pub parent: Option<String>,
    /// The first of the sessions that it is a copy of.
    pub original: Option<String>,
    pub host: HostId,
    pub agent: String,
    /// Whether that is the host's agent that only plans.
    pub is_planning: bool,
    /// The host's run that last took a prompt for it.
    #[serde(rename = "instance")]
    pub prompted_in: String,
    /// The host's run that last heard of it, whose end is its end.
    #[serde(rename = "bridge")]
    pub running_in: String,
    pub is_busy: bool,
    pub last_action: Option<(Time, String)>,
    pub task: Option<TaskId>,
    /// Tasks that it started just before its active one, and so works on at the same time.
    pub alongside: Vec<TaskId>,
    /// Held tasks that it has switched away from, each with the last decision at that moment.
    pub left_held: Vec<(TaskId, Option<String>)>,
    pub last_hold: Option<LastHold>,
    /// Whether that hold stands although `hold_edits` is off, which an agent's command may have done.
    pub outlasts_setting: bool,
    /// A host need not say when such a command ends.
    pub has_left_a_command_running: bool,
    /// The latest news that were added to tools' results.
    pub told: Vec<Told>,
    /// The tasks whose plans it follows.
    pub followed: BTreeMap<TaskId, Followed>,
    /// The tasks whose reviews it follows, each with the ids of the records that it has heard of.
    pub heard_reviews: BTreeMap<TaskId, BTreeSet<String>>,
    /// The files that have changed past a hold, until the agent has been told.
    pub past_hold: BTreeSet<String>,
    pub loose_edits: LooseEdits,
    pub gate: Gate,
    /// `task path` for each file whose first edit is in that task's log.
    pub noted_edits: BTreeSet<String>,
    /// The kinds of check that this project turned out to have.
    pub known_checks: BTreeSet<Check>,
    /// Whether the planning agent's last reply was a plan that no task holds.
    pub has_loose_plan: bool,
    pub asking: Option<Asking>,
    /// The host's other prompts that it or its children have stopped at.
    #[serde(skip_serializing_if = "OpenPrompts::is_empty")]
    pub open_prompts: OpenPrompts,
    /// How its first message began, to tell it from others by.
    pub topic: String,
    /// The tasks that it created, which it may name by their title.
    pub created_tasks: BTreeSet<TaskId>,
    /// Since the last compaction.
    pub recalled: Vec<Recalled>,
    /// Since then too: the memories that it saved or read itself, and the files whose memories it was given.
    pub known: BTreeSet<String>,
    /// Those in a context that the host cannot replace, until the session has heard that they are archived.
    pub listed: BTreeSet<MemoryId>,
    /// The last few that it read or edited, the latest last.
    pub recent_files: Vec<String>,
    /// The memories that it saved while they need review first.
    pub pending: BTreeSet<MemoryId>,
    /// How many of this checkout's renumberings are no news to it.
    pub known_renumberings: usize,
    pub was_compacted: bool,
    pub work: Work,
}

/// What the host's prompt is asking the person about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asking {
    pub task: TaskId,
    /// The fingerprint of the plan with its subtasks.
    pub shown: String,
    pub last_decision: Option<String>,
    /// Whether the host was told to close the prompt, so that its answer is not a person's.
    pub is_withdrawn: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Followed {
    /// The last of a person's decisions that the session knows of.
    pub heard: Option<String>,
    /// Whether the plan was waiting then, so that a decision is worth waking the session for.
    pub is_awaited: bool,
    /// Whether the plan was approved with conditions before the session took it up, and it has yet to hear them.
    pub lacks_conditions: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    pub is_open: bool,
    /// Whether the flag file has named this session, so that its absence means something.
    pub is_flagged: bool,
    pub read: BTreeSet<String>,
    pub refusals: usize,
    /// Calls made in one message cannot learn from each other, so their refusals count as one.
    pub has_refused_this_message: bool,
}

/// What has happened since the user's last message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What the queue began this turn for.
    pub queued_task: Option<TaskId>,
    /// Whether a `/learn` command began it.
    pub is_survey: bool,
    pub has_changed_files: bool,
    pub has_unlogged_edits: bool,
    pub has_unsaved_lesson: bool,
    #[serde(alias = "checks", deserialize_with = "is_set")]
    pub has_edited_code: bool,
    /// What is changed after it was closed too early is still its.
    pub closed_task: Option<TaskId>,
    /// The calls under way, its children's too, that could change `.meridian/` unseen. Other runs read this.
    #[serde(rename = "open_calls")]
    pub writing_calls: BTreeSet<String>,
    pub was_reminded: bool,
    pub was_told_to_close: bool,
    pub was_told_of_pipes: bool,
    #[serde(rename = "story")]
    pub turn_log: TurnLog,
}

/// Version 0.1.0 stored a list once code had been edited.
fn is_set<'de, D: Deserializer<'de>>(stored: D) -> Result<bool, D::Error> {
    Ok(!matches!(Value::deserialize(stored)?, Value::Null | Value::Bool(false)))
}

/// The hold that a session was last seen under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastHold {
    pub task: TaskId,
    /// The one that the session was on, where that is part of `task`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subtask: Option<TaskId>,
    pub decision: Option<String>,
    /// What the journal holds past this came later.
    pub journal_length: u64,
    /// Why it stands although the files no longer show it.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    ChangedByAgent,
    Unreadable,
    /// `.state/` was removed, and `git clean` takes a plan that is not committed along with it.
    Cleaned,
}

impl LastHold {
    /// As it stands once `.state/` is gone, and the journal with it.
    pub fn after_cleaning(&self) -> Self {
        Self { journal_length: 0, doubt: Some(Doubt::Cleaned), ..self.clone() }
    }
}

/// News that belongs to a call's result. A host may cut or replace a result, so it can check each request for this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub call: String,
    pub text: String,
}

impl Session {
    pub fn read(project: &Project, id: &str) -> Option<Self> {
        project.sessions().read(id, SessionFile::State)
    }

    /// What a copy of the conversation starts with: the same task, under the same hold.
    pub fn fork(self) -> Self {
        Self {
            parent: None,
            original: self.original.or_else(|| Some(self.id.clone())),
            is_busy: false,
            asking: None,
            open_prompts: OpenPrompts::default(),
            // It may have been cut off before these were read.
            gate: Gate::default(),
            recalled: Vec::new(),
            known: BTreeSet::new(),
            work: Work::default(),
            ..self
        }
    }

    /// No more than it takes to go on under the same hold, and nothing that was said. Nothing unless it is held.
    pub fn hold_alone(&self) -> Option<Self> {
        Some(Self {
            last_hold: Some(self.last_hold.as_ref()?.after_cleaning()),
            id: self.id.clone(),
            parent: self.parent.clone(),
            agent: self.agent.clone(),
            task: self.task.clone(),
            left_held: self.left_held.clone(),
            followed: self.followed.clone(),
            ..Self::default()
        })
    }

    /// Whether the task is its active one, or one that it left without getting out of the hold.
    pub fn is_on(&self, task: &TaskId) -> bool {
        self.task.as_ref() == Some(task) || self.left_held.iter().any(|(id, _)| id == task)
    }

    pub fn knows(&self, memory_or_file: &str) -> bool {
        self.known.contains(memory_or_file) || self.recalled.iter().any(|recalled| recalled.id == memory_or_file)
    }

    pub fn open_task<'a>(&self, backlog: &'a Backlog) -> Option<&'a Task> {
        find_open_task(backlog, self.task.as_ref()?)
    }
}

impl Work {
    /// For a note that the agent added to a task's log.
    pub fn note_logged(&mut self, note: &str) {
        self.has_unlogged_edits = false;
        self.has_unsaved_lesson |= note.contains("MEMORY:");
    }
}

/// The id by which a session remembers how far a person had decided on a plan.
pub fn last_decision(plan: &Plan) -> Option<String> {
    plan.persons_decision().map(|record| record.id.clone())
}

/// For a command run in a session's shell.
pub fn agent_of(project: &Project, session: &str) -> Option<String> {
    Session::read(project, session).map(|session| session.agent)
}
