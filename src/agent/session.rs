//! What is kept for each OpenCode session, and which task it works under.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::agent::hold::LastHold;
use crate::agent::lessons::TurnLog;
use crate::agent::unheard_decisions::Told;
use crate::agent::{BUILD_AGENT, Host, Turn};
use crate::error::Result;
use crate::model::activity::audit::PERSON;
use crate::model::activity::presence::Recalled;
use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::Plan;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::text;
use crate::model::time::Time;
use crate::project::Project;
use crate::store::{CONFIG, Store};

pub const STATE: &str = "state";
/// Guards against a loop of parents in damaged state.
pub const MAX_ANCESTORS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub id: String,
    pub parent: Option<String>,
    pub agent: String,
    /// The bridge that last took a prompt for it.
    pub instance: String,
    /// The bridge that last heard of it, whose end is its end.
    pub bridge: String,
    pub is_busy: bool,
    pub last_action: Option<(Time, String)>,
    pub task: Option<TaskId>,
    /// Held tasks that it has switched away from, each with the last decision at that moment.
    pub left_held: Vec<(TaskId, Option<String>)>,
    pub last_hold: Option<LastHold>,
    /// Whether that hold stands although `hold_edits` is off, which an agent's command may have done.
    pub outlasts_setting: bool,
    /// No host says when such a command ends.
    pub has_left_a_command_running: bool,
    /// The latest news that were added to tools' results.
    pub told: Vec<Told>,
    /// The tasks whose plans it follows.
    pub followed: BTreeMap<TaskId, Followed>,
    pub gate: Gate,
    /// `task path` for each file whose first edit is in that task's log.
    pub noted_edits: BTreeSet<String>,
    /// The kinds of check that this project turned out to have.
    pub known_checks: BTreeSet<Check>,
    /// Whether the planning agent's last reply was a plan that no task holds.
    pub has_loose_plan: bool,
    pub asking: Option<Asking>,
    /// How its first message began, to tell it from others by.
    pub topic: String,
    /// The tasks that it created, which it may name by their title.
    pub created_tasks: BTreeSet<TaskId>,
    /// Since the last compaction.
    pub recalled: Vec<Recalled>,
    /// Since then too: the memories that it saved or read itself, and the files whose memories it was given.
    pub known: BTreeSet<String>,
    /// The memories that it saved while they need review first.
    pub pending: BTreeSet<MemoryId>,
    /// How many of this checkout's renumberings are no news to it.
    pub known_renumberings: usize,
    pub was_compacted: bool,
    pub work: Work,
}

/// What OpenCode's prompt is asking the person about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asking {
    pub task: TaskId,
    /// The fingerprint of the plan.
    pub shown: String,
    pub last_decision: Option<String>,
    /// Whether the plugin was told to close the prompt, so that its answer is not a person's.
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
    pub has_unlogged_edits: bool,
    pub has_unsaved_lesson: bool,
    /// Present once code has been edited: the checks run since, and whether each did not fail.
    pub checks: Option<Vec<(Check, bool)>>,
    /// The calls under way, its children's too, that could change `.meridian/` unseen.
    pub open_calls: BTreeSet<String>,
    pub was_reminded: bool,
    pub was_told_to_close: bool,
    #[serde(rename = "story")]
    pub turn_log: TurnLog,
}

/// For a command run in a session's shell.
pub fn agent_of(project: &Project, session: &str) -> Option<String> {
    Session::read(project.store(), session).map(|session| session.agent)
}

impl Host {
    /// Runs `work` on a session, and saves whatever it changed there or in the session's ancestors.
    pub(super) fn in_session<T>(
        &mut self,
        id: &str,
        agent: Option<String>,
        parent: Option<String>,
        forked_from: &[String],
        work: impl FnOnce(&mut Turn<'_>) -> Result<T>,
    ) -> Result<T> {
        let store = self.project.store().clone();
        let stored: Option<Session> = store.read_session(id, STATE);
        let origin = || forked_from.iter().find_map(|origin| store.read_session(origin, STATE)).map(Session::fork);
        let mut session = stored.clone().or_else(origin).unwrap_or_else(|| Session {
            agent: BUILD_AGENT.to_owned(),
            known_renumberings: store.renumberings().len(),
            ..Session::default()
        });
        // An agent named `person` must not pass for one in the logs.
        let agent = agent
            .map(|name| text::one_line(&name))
            .map(|name| if name == PERSON { format!("{name} (agent)") } else { name });
        session.agent = agent.unwrap_or(session.agent);
        (session.id, session.parent) = (id.to_owned(), parent.or(session.parent));
        session.bridge.clone_from(&self.instance);
        if !self.sign_of_life.as_ref().is_some_and(|sign| sign.is_visible()) {
            self.sign_of_life = store.give_sign_of_life(&self.instance).ok();
        }
        let with_state = |id: &String| Some((id.clone(), store.read_session::<Session>(id, STATE)?));
        let lineage = std::iter::successors(session.parent.as_ref().and_then(with_state), |(_, own)| {
            own.parent.as_ref().and_then(with_state)
        });
        let ancestors: Vec<(String, Session)> = lineage.take(MAX_ANCESTORS).collect();

        let settings = match store.settled_stamp((), &[CONFIG]) {
            Some(stamp) => Settings::clone(&self.settings.get(stamp, || store.settings())),
            None => store.settings(),
        };
        let mut turn = Turn {
            host: self,
            id: id.to_owned(),
            session,
            ancestors: ancestors.clone(),
            settings,
            is_answering: false,
        };
        if stored.is_none() {
            store.write_session(id, STATE, &turn.session)?;
        }
        let heard = (turn.session.followed.clone(), turn.session.known_renumberings);
        turn.keep_holding();
        turn.review_hold();
        let outcome = work(&mut turn);
        // A request that fails delivers nothing, so its news are still to be told.
        if outcome.is_err() {
            (turn.session.followed, turn.session.known_renumberings) = heard;
        }
        if stored.as_ref() != Some(&turn.session) {
            store.write_session(id, STATE, &turn.session)?;
        }
        for (id, session) in turn.ancestors.iter().filter(|ancestor| !ancestors.contains(ancestor)) {
            store.write_session(id, STATE, session)?;
        }
        outcome
    }
}

pub fn last_decision(plan: &Plan) -> Option<String> {
    plan.persons_decision().map(|record| record.id.clone())
}

impl Turn<'_> {
    /// The agent's own switch of task. A plan that it leaves waiting still holds it, unless the new task is approved.
    pub(super) fn activate(&mut self, id: &TaskId) -> Result<()> {
        let left = self.session.task.replace(id.to_owned());
        self.session.left_held.retain(|(held, _)| held != id && Some(held) != left.as_ref());
        if let Some(left) = left.filter(|left| left != id).and_then(|left| self.task(&left)) {
            let plan = self.plan(&left);
            if plan.state().holds_edits() {
                self.session.left_held.push((left.id, last_decision(&plan)));
            }
        }
        self.session.has_loose_plan = false;
        if let Some(task) = self.task(id) {
            self.claim(&task)?;
            self.take_up(&task);
        }
        self.review_hold();
        if let Some(task) = self.task(id) {
            self.hold_ancestors(&task);
        }
        self.update_review_flag()
    }

    /// A person's choice of task.
    pub(super) fn choose(&mut self, id: &TaskId) -> Result<()> {
        self.end_holds()?;
        self.session.task = Some(id.to_owned());
        self.session.has_loose_plan = false;
        if let Some(task) = self.task(id) {
            self.claim(&task)?;
            self.follow(&task);
        }
        self.review_hold();
        Ok(())
    }

    fn claim(&self, task: &Task) -> Result<()> {
        let _lock = self.store().lock()?;
        self.store().claim_records(task)
    }

    /// This session, then those that started it.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Session> {
        std::iter::once(&self.session).chain(self.ancestors.iter().map(|(_, session)| session))
    }
}

impl Session {
    pub fn read(store: &Store, id: &str) -> Option<Self> {
        store.read_session(id, STATE)
    }

    /// What a copy of the conversation starts with: the same task, under the same hold.
    fn fork(self) -> Self {
        Self {
            parent: None,
            is_busy: false,
            asking: None,
            // It may have been cut off before these were read.
            gate: Gate::default(),
            recalled: Vec::new(),
            known: BTreeSet::new(),
            work: Work::default(),
            ..self
        }
    }

    /// Whether the task is its active one, or one that it left without getting out of the hold.
    pub fn is_on(&self, task: &str) -> bool {
        self.task.as_deref() == Some(task) || self.left_held.iter().any(|(id, _)| id == task)
    }

    pub fn knows(&self, memory_or_file: &str) -> bool {
        self.known.contains(memory_or_file) || self.recalled.iter().any(|own| own.id == memory_or_file)
    }

    pub fn open_task<'a>(&self, backlog: &'a Backlog) -> Option<&'a Task> {
        open_task(backlog, self.task.as_ref()?)
    }
}

pub fn open_task<'a>(backlog: &'a Backlog, id: &str) -> Option<&'a Task> {
    Some(&backlog.tasks[backlog.find(id).ok()?]).filter(|task| !task.is_closed())
}
