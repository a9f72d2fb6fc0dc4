//! A session with those that started it, from their files and back. Only a file whose session changed is written.

use crate::agent::host::Host;
use crate::agent::session::state::Session;
use crate::agent::text::clipped;
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::audit::PERSON;
use crate::model::id::TaskId;
use crate::model::review::log::Event;
use crate::model::task::{Status, Task};
use crate::model::text::one_line;
use crate::model::time::Time;
use crate::project::{Project, SessionFile};

/// Guards against a loop of parents in damaged state.
pub const MAX_ANCESTORS: usize = 16;
const ACTION_CHARS: usize = 120;

/// Whose request it is. What a host leaves out stays as the session's last request gave it.
#[derive(Clone, Default)]
pub struct Caller {
    pub session: String,
    pub agent: Option<String>,
    /// The session that started this one.
    pub parent: Option<String>,
    /// The sessions that this one is a copy of, nearest first.
    pub forked_from: Vec<String>,
}

pub struct Lineage {
    pub current: Session,
    /// Those that started it, nearest first. A child works under their task and their hold.
    pub ancestors: Vec<Session>,
    /// What the files hold, in the order of [`Self::sessions`].
    stored: Vec<Session>,
}

impl Lineage {
    /// Starts the session if it is new.
    pub fn load(project: &Project, caller: Caller, host: &Host, run_id: &str) -> Result<Self> {
        let stored = Session::read(project, &caller.session);
        let mut current = match &stored {
            Some(stored) => stored.clone(),
            None => new_session(project, &caller, host),
        };
        current.id = caller.session;
        run_id.clone_into(&mut current.running_in);
        if let Some(agent) = caller.agent {
            current.agent = agent_name(&agent);
        }
        current.host = host.id;
        current.is_planning = Some(current.agent.as_str()) == host.planner;
        if caller.parent.is_some() {
            current.parent = caller.parent;
        }
        // Changes by hand are noticed only once a session has a file.
        if stored.is_none() {
            write(project, &current)?;
        }
        let ancestors = read_ancestors(project, &current);
        let mut stored = vec![stored.unwrap_or_else(|| current.clone())];
        stored.extend_from_slice(&ancestors);
        Ok(Self { current, ancestors, stored })
    }

    /// Of a session that has no parent, and that is only looked at.
    pub fn detached(session: Session) -> Self {
        Self { current: session, ancestors: Vec::new(), stored: Vec::new() }
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        for (session, stored) in self.sessions().zip(&self.stored) {
            if session != stored {
                write(project, session)?;
            }
            let hold = session.hold_alone();
            if hold != stored.hold_alone() {
                // A sandbox may forbid it, and the session's own file has the same.
                project.held_sessions().keep(&session.id, hold.as_ref()).ok();
            }
        }
        Ok(())
    }

    /// This session, then those that started it.
    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        std::iter::once(&self.current).chain(&self.ancestors)
    }

    pub fn is_child(&self) -> bool {
        self.current.parent.is_some()
    }

    /// The session that the person talks to, which answers for its children's work.
    pub fn root(&self) -> &Session {
        self.ancestors.last().unwrap_or(&self.current)
    }

    pub fn root_mut(&mut self) -> &mut Session {
        self.ancestors.last_mut().unwrap_or(&mut self.current)
    }

    /// A task stops being active when it is closed, or when another has taken its id.
    pub fn active_task(&self, view: &ProjectView) -> Option<Task> {
        let id = self.sessions().find_map(|session| session.task.as_ref())?;
        view.open_task(id).filter(|task| !view.project.task_records().belong_to_another(task))
    }

    /// Those that its changes and checks count for.
    pub fn tasks_at_work(&self, view: &ProjectView) -> Vec<Task> {
        let mut tasks = Vec::from_iter(self.active_task(view));
        for id in self.sessions().flat_map(|session| &session.alongside) {
            if let Some(task) = view.open_task(id)
                && task.status == Status::InProgress
                && !tasks.iter().any(|known| known.id == task.id)
            {
                tasks.push(task);
            }
        }
        if tasks.is_empty()
            && let Some(closed) = &self.root().work.closed_task
            && let Some(task) = view.task(closed)
            && view.project.review_log(&task).last_event() == Some(Event::Closed)
        {
            tasks.push(task);
        }
        tasks
    }

    /// A child's work shows under the session that started it.
    pub fn note_action(&mut self, at: Time, action: &str) {
        if !self.is_child() {
            self.current.is_busy = true;
        }
        self.root_mut().last_action = Some((at, clipped(action, ACTION_CHARS)));
    }
}

/// The hold that a session or its parent was last seen under, for when a request of theirs has failed.
pub fn last_known_hold(project: &Project, caller: &Caller) -> Option<TaskId> {
    let mut ids = std::iter::once(&caller.session).chain(&caller.parent);
    ids.find_map(|id| match Session::read(project, id) {
        Some(session) => Some(session.last_hold?.task),
        None => project.held_sessions().read::<Session>(id)?.task,
    })
}

/// For a command run in a session's shell.
pub fn tasks_of_session(project: &Project, id: &str) -> Vec<Task> {
    let Some(current) = Session::read(project, id) else { return Vec::new() };
    let lineage = Lineage { ancestors: read_ancestors(project, &current), current, stored: Vec::new() };
    lineage.tasks_at_work(&ProjectView::new(project.clone()))
}

fn write(project: &Project, session: &Session) -> Result<()> {
    project.sessions().write(&session.id, SessionFile::State, session)
}

fn new_session(project: &Project, caller: &Caller, host: &Host) -> Session {
    if let Some(held) = project.held_sessions().read(&caller.session) {
        return held;
    }
    if let Some(origin) = caller.forked_from.iter().find_map(|origin| Session::read(project, origin)) {
        return origin.fork();
    }
    Session { agent: host.builder.to_owned(), known_renumberings: project.renumberings().len(), ..Session::default() }
}

/// An agent named `person` must not pass for one in the logs.
fn agent_name(given: &str) -> String {
    let name = one_line(given);
    if name == PERSON { format!("{name} (agent)") } else { name }
}

fn read_ancestors(project: &Project, session: &Session) -> Vec<Session> {
    let mut ancestors = Vec::new();
    let mut next = session.parent.clone();
    while ancestors.len() < MAX_ANCESTORS
        && let Some(id) = next
        && let Some(ancestor) = Session::read(project, &id)
    {
        next = ancestor.parent.clone();
        ancestors.push(Session { id, ..ancestor });
    }
    ancestors
}
