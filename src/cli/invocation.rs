//! Who runs this command and where, from its flags and its environment.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::text;
use crate::project::{Masking, Personal, Project};
use crate::{agent, hosts};

/// Set in an agent's shell, to the agent's name.
const AGENT_VARIABLE: &str = "MERIDIAN_AGENT";
/// Likewise, to its session's id.
const SESSION_VARIABLE: &str = "MERIDIAN_SESSION";

pub struct Invocation {
    pub directory: PathBuf,
    pub masking: Masking,
}

impl Invocation {
    /// The process is about to end, and freeing a large project's caches would be a tenth of a command's time.
    pub fn project(&self) -> Result<&'static Project> {
        let project = Project::discover(&self.directory, self.actor(Via::CommandLine), hosts::ALL)?;
        let is_surveying = session().is_some_and(|session| agent::is_surveying(&project, &session));
        let project = project.proposing_memories(is_surveying);
        let project = project.in_session(session()).used_by(Personal::of_this_user()).with_masking(self.masking);
        Ok(Box::leak(Box::new(project)))
    }

    /// For a command that serves a host. Each request names its own session, whatever the environment says.
    pub fn project_of_host(directory: &Path) -> Result<Project> {
        let project =
            Project::discover(directory, Actor { agent: Some("agent".to_owned()), via: Via::Tool }, hosts::ALL)?;
        Ok(project.used_by(Personal::of_this_user()))
    }

    /// This one, if there is one, its other worktrees, and the person's recent ones.
    pub(super) fn all_projects(&self) -> Vec<Project> {
        Project::all_known(self.project().ok(), &Personal::of_this_user(), &self.actor(Via::CommandLine), hosts::ALL)
    }

    /// All hosts but OpenCode 1 mark an agent's shell by themselves, so there this holds without the plugin or the hooks.
    pub fn actor(&self, via: Via) -> Actor {
        let Some(session) = session() else { return Actor { agent: variable(AGENT_VARIABLE), via } };
        let project = Project::discover(&self.directory, Actor { agent: None, via }, hosts::ALL).ok();
        let on_record = project.and_then(|project| agent::agent_of(&project, &session));
        let name = on_record.or_else(|| variable(AGENT_VARIABLE)).unwrap_or_else(|| "agent".to_owned());
        Actor { agent: Some(name), via }
    }
}

fn session() -> Option<String> {
    variable(SESSION_VARIABLE).or_else(|| hosts::SESSION_VARIABLES.into_iter().find_map(variable))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| text::one_line(&value)).filter(|value| !value.is_empty())
}
