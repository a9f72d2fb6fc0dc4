//! A project, who acts in it, and the ways to get one. Each way takes the hosts, so that none lacks their faults.

use std::collections::HashSet;
use std::convert::Infallible;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use tempfile::TempDir;

use crate::error::Result;
use crate::model::activity::audit::Actor;
use crate::model::host::HostId;
use crate::model::time;
use crate::model::time::Time;
use crate::project::configure::refuse_an_agent;
use crate::project::masking::Masking;
use crate::store::local::operation::Origin;
use crate::store::personal::Personal;
use crate::store::setup::host::Hosts;
use crate::store::setup::install::{InitOptions, Installed};
use crate::store::setup::uninstall::Uninstalled;
use crate::store::setup::{demo, install, uninstall};
use crate::store::transaction::Transaction;
use crate::store::{Store, discovery};

const MAX_WAIT_FOR_SAMPLE: Duration = Duration::from_secs(5);

/// Deletes the sample project, once no thread has it that could write into the folder meanwhile.
pub struct SampleHome {
    _folder: TempDir,
    users: Receiver<Infallible>,
}

impl Drop for SampleHome {
    fn drop(&mut self) {
        self.users.recv_timeout(MAX_WAIT_FOR_SAMPLE).ok();
    }
}

#[derive(Clone, Debug)]
pub struct Project {
    pub(super) store: Store,
    pub(super) actor: Actor,
    pub(super) hosts: Hosts,
    pub(super) clock: fn() -> Time,
    pub(super) masking: Masking,
    /// The agent's, where an agent acts.
    session: Option<String>,
    only_proposes_memories: bool,
    personal: Personal,
    /// See [`SampleHome`].
    _sample_use: Option<Sender<Infallible>>,
}

impl Project {
    fn new(store: Store, actor: Actor, hosts: Hosts) -> Self {
        Self {
            store,
            actor,
            hosts,
            clock: time::now,
            masking: Masking::default(),
            session: None,
            only_proposes_memories: false,
            personal: Personal::default(),
            _sample_use: None,
        }
    }

    /// The one that `start` lies in.
    pub fn discover(start: &Path, actor: Actor, hosts: Hosts) -> Result<Self> {
        Ok(Self::new(discovery::discover(start)?, actor, hosts))
    }

    /// Completes the project that `start` lies in, or starts one there. Also says what that took.
    pub fn set_up(start: &Path, actor: Actor, hosts: Hosts, options: InitOptions<'_>) -> Result<(Self, Installed)> {
        if options.has_settings() {
            refuse_an_agent(&actor)?;
        }
        let (store, installed) = install::init(start, hosts, options, time::now())?;
        Ok((Self::new(store, actor, hosts), installed))
    }

    /// From the `chosen` hosts, or with none from all of them and from git.
    pub fn uninstall(&self, chosen: &[HostId]) -> Result<Uninstalled> {
        refuse_an_agent(&self.actor)?;
        uninstall::uninstall(&self.store, self.hosts, chosen)
    }

    pub fn sample(actor: Actor, hosts: Hosts) -> Result<(Self, SampleHome)> {
        let (store, folder) = demo::unpack(time::now())?;
        let (sample_use, users) = channel();
        let project = Self { _sample_use: Some(sample_use), ..Self::new(store, actor, hosts) };
        Ok((project, SampleHome { _folder: folder, users }))
    }

    /// `current`, then the same project in the other worktrees, then the person's recent ones that are still there.
    pub fn all_known(current: Option<&Self>, personal: &Personal, actor: &Actor, hosts: Hosts) -> Vec<Self> {
        let mut stores = Vec::new();
        if let Some(current) = current {
            stores.push(current.store.clone());
            stores.extend(discovery::other_worktrees(&current.store));
        }
        for root in personal.recent_projects() {
            if let Ok(store) = discovery::discover(&root)
                && store.root() == root
            {
                stores.push(store);
            }
        }
        let mut seen = HashSet::new();
        stores.retain(|store| seen.insert(store.path("").canonicalize().ok()));
        stores.into_iter().map(|store| Self::new(store, actor.clone(), hosts).used_by(personal.clone())).collect()
    }

    /// The same project in the repository's other worktrees.
    pub fn other_worktrees(&self) -> Vec<Self> {
        discovery::other_worktrees(&self.store).into_iter().map(|store| Self { store, ..self.clone() }).collect()
    }

    /// Those of them that have files of their own, one for each `.meridian/`, by their branches.
    pub fn other_sites(&self) -> Vec<Self> {
        let mut others = discovery::other_folders(&self.store);
        others.sort_by_cached_key(|store| store.git().branch());
        others.into_iter().map(|store| Self { store, ..self.clone() }).collect()
    }

    #[cfg(test)]
    pub fn with_clock(self, clock: fn() -> Time) -> Self {
        Self { clock, ..self }
    }

    pub fn with_masking(self, masking: Masking) -> Self {
        Self { masking, ..self }
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        Self { actor, ..self.clone() }
    }

    pub fn in_session(self, session: Option<String>) -> Self {
        Self { session, ..self }
    }

    /// Whether all that the agent does to the memories waits for a person, whatever the settings say.
    pub fn proposing_memories(self, only_proposes_memories: bool) -> Self {
        Self { only_proposes_memories, ..self }
    }

    /// From now on each change puts it first among this person's recent projects.
    pub fn used_by(self, personal: Personal) -> Self {
        Self { personal, ..self }
    }

    pub fn note_visit(&self) {
        self.personal.note_visit(self.root());
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The agent's, where an agent acts.
    pub fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    pub fn now(&self) -> Time {
        (self.clock)()
    }

    pub fn root(&self) -> &Path {
        self.store.root()
    }

    pub fn name(&self) -> String {
        self.root().file_name().unwrap_or(self.root().as_os_str()).to_string_lossy().into_owned()
    }

    /// Its name and, in git, its branch.
    pub fn label(&self) -> String {
        match self.store.git().branch() {
            Some(branch) => format!("{} ({branch})", self.name()),
            None => self.name(),
        }
    }

    pub(super) fn origin(&self, at: Time) -> Option<Origin> {
        Some(Origin { session: self.session.clone()?, at })
    }

    pub(super) fn begin(&self) -> Result<Transaction<'_>> {
        let mut tx = Transaction::begin(&self.store, &self.actor, self.clock)?;
        tx.only_proposes_memories = self.only_proposes_memories;
        Ok(tx)
    }
}
