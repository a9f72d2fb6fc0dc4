//! Where a host's requests enter.

use std::path::PathBuf;
use std::thread;

use crate::agent::calls::open::OpenCalls;
use crate::agent::guard::hold_review;
use crate::agent::host::Host;
use crate::agent::session::lineage::{Caller, Lineage};
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::{LastHold, Session};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::host::HostId;
use crate::project::{HostUndos, Project, SessionFile};

const MAX_RECENT_SESSIONS: usize = 50;

/// One run of a host on a project, from its start to its exit.
///
/// A host with one process for the whole run keeps this. One that starts a process for each request makes it anew,
/// with the same `id` and with `open_calls` as the last request left them, and gets the same replies.
pub struct HostRun {
    host: &'static Host,
    /// A session that is prompted under another id has been resumed. Its sessions count as running while the host
    /// gives a sign of life under this name.
    pub id: String,
    /// Where the host was opened, which the links of a new memory start from.
    pub directory: PathBuf,
    /// This binary, which upkeep is started from.
    pub program: Option<PathBuf>,
    pub open_calls: OpenCalls,
    pub(super) view: ProjectView,
    /// As they were last saved, the latest last. No rule needs them, unless their files are removed.
    recent_sessions: Vec<Session>,
}

impl HostRun {
    pub fn new(host: &'static Host, project: &Project, id: String) -> Self {
        let actor = Actor { agent: Some(host.builder.to_owned()), via: Via::Tool };
        Self {
            host,
            id,
            directory: project.root().to_owned(),
            program: None,
            open_calls: OpenCalls::default(),
            view: ProjectView::new(project.acting_as(actor)),
            recent_sessions: Vec::new(),
        }
    }

    pub(super) fn host_undos(&self) -> HostUndos<'_> {
        self.project().host_undos(self.host.id)
    }

    pub fn host(&self) -> HostId {
        self.host.id
    }

    pub fn project(&self) -> &Project {
        &self.view.project
    }

    /// For a process that lasts, while it waits for a prompt: builds the word index and loads the model in the background.
    pub fn prepare_recall(&self) {
        if self.view.settings().max_recall_chars == 0 {
            return;
        }
        let memories = self.view.memories();
        thread::spawn(move || memories.prepare_recall());
        self.project().semantic_search().warm_up();
    }

    /// For when `.state/` has been removed, as `git clean` does. Each session keeps its task, and so its hold.
    pub fn restore_sessions(&self) -> Result<()> {
        let project = self.project();
        for session in self.recent_sessions.iter().filter(|session| Session::read(project, &session.id).is_none()) {
            let last_hold = session.last_hold.as_ref().map(LastHold::after_cleaning);
            project.sessions().write(&session.id, SessionFile::State, &Session { last_hold, ..session.clone() })?;
            if let Some(task) = session.task.as_ref().and_then(|id| self.view.task(id)) {
                project.tracking().start_again(&task, &self.id, session.is_busy).ok();
            }
        }
        Ok(())
    }

    /// Runs `work` on a session, and saves whatever it changed there or in the session's ancestors.
    pub fn in_session<T>(
        &mut self,
        caller: Caller,
        work: impl FnOnce(&mut SessionRequest<'_>) -> Result<T>,
    ) -> Result<T> {
        let project = &self.view.project;
        let mut lineage = Lineage::load(project, caller, self.host, &self.id)?;
        let settings = self.view.settings();
        let followed = lineage.current.followed.clone();
        let known_renumberings = lineage.current.known_renumberings;
        hold_review::catch_up(&self.view, &settings, &self.open_calls, &mut lineage);

        let mut request = SessionRequest {
            host: self.host,
            run_id: &self.id,
            directory: &self.directory,
            program: self.program.as_deref(),
            open_calls: &mut self.open_calls,
            view: &self.view,
            lineage,
            settings,
        };
        let outcome = work(&mut request);

        let mut lineage = request.lineage;
        // A request that fails delivers nothing, so its news are still to be told.
        if outcome.is_err() {
            lineage.current.followed = followed;
            lineage.current.known_renumberings = known_renumberings;
        }
        lineage.save(project)?;
        self.recent_sessions.retain(|known| lineage.sessions().all(|session| session.id != known.id));
        self.recent_sessions.extend(lineage.ancestors);
        self.recent_sessions.push(lineage.current);
        self.recent_sessions.drain(..self.recent_sessions.len().saturating_sub(MAX_RECENT_SESSIONS));
        outcome
    }
}
