//! What a look at the repository suggests to someone who has just arrived. `init` prints it, and the dashboard offers it.

use std::path::Path;

use crate::error::Result;
use crate::model::fields;
use crate::model::host::HostId;
use crate::model::settings::SettingsEdit;
use crate::model::task::checks::Check;
use crate::model::text::count;
use crate::project::opening::Project;
use crate::project::request::Request;
use crate::store::backlog::import::{read_found_tasks, task_sources_in};
use crate::store::config::keys_in;
use crate::store::names::CONFIG;
use crate::store::setup::instructions::{Mention, other_task_systems};
use crate::store::setup::manifests;

/// Paths are from the project's root.
#[derive(Clone, Debug)]
pub enum FirstStep {
    /// `sign` is the file which shows that it is used.
    AddHost {
        host: HostId,
        sign: Option<&'static str>,
    },
    /// The manifests suggest commands that `config.yaml` has no key for.
    AddChecks(SettingsEdit),
    /// It has no key for any, and nothing suggests one.
    NameChecks,
    ImportTasks {
        source: String,
        new: usize,
        request: Request,
    },
    ImportMemories {
        source: String,
        new: usize,
        request: Request,
    },
    /// A source that is there, and why it cannot be imported.
    Unreadable {
        source: String,
        cause: String,
    },
    /// The agent would be told of two places for its tasks.
    Reword(Mention),
}

impl FirstStep {
    /// What was seen. Each front end adds its own way of acting on it.
    pub fn finding(&self) -> String {
        match self {
            Self::AddHost { host, sign: Some(sign) } => format!("{sign} suggests that you use {}", host.name()),
            Self::AddHost { host, sign: None } => format!("{} does not have Meridian yet", host.name()),
            Self::AddChecks(edit) => {
                let commands: Vec<String> = edit.check_commands.values().map(|it| format!("`{it}`")).collect();
                format!("the checks could be {}", commands.join(", "))
            }
            Self::NameChecks => "no test, lint or build command was found".to_owned(),
            Self::ImportTasks { source, new, .. } => format!("{source} has {}", count(*new, "task")),
            Self::ImportMemories { source, new, .. } => format!("{source} has {}", count(*new, "memory")),
            Self::Unreadable { source, cause } => format!("{source} cannot be imported: {cause}"),
            Self::Reword(mention) => mention.describe(),
        }
    }
}

impl Project {
    /// It only looks, and runs nothing.
    pub fn first_steps(&self) -> Vec<FirstStep> {
        let mut steps = Vec::new();
        let others = self.installation().other_hosts();
        if !self.installation().has_plugin() && others.iter().all(|(host, _)| *host != HostId::OpenCode) {
            steps.push(FirstStep::AddHost { host: HostId::OpenCode, sign: None });
        }
        steps.extend(others.into_iter().map(|(host, sign)| FirstStep::AddHost { host, sign: Some(sign) }));
        steps.extend(self.step_for_checks());
        for path in task_sources_in(self.root()) {
            steps.extend(self.step_for_source(&path, Self::step_for_tasks));
        }
        for path in self.imports().usual_sources() {
            steps.extend(self.step_for_source(&path, Self::step_for_memories));
        }
        steps.extend(other_task_systems(&self.store).into_iter().map(FirstStep::Reword));
        steps
    }

    fn step_for_checks(&self) -> Option<FirstStep> {
        let config = self.store.read_or_empty(CONFIG).ok()?;
        let check_commands = manifests::missing_commands(&self.store, &config);
        if !check_commands.is_empty() {
            return Some(FirstStep::AddChecks(SettingsEdit { check_commands, ..SettingsEdit::default() }));
        }
        let present = keys_in(&config);
        let has_a_key = Check::ALL.into_iter().any(|check| fields::get(&present, check.setting()).is_some());
        if has_a_key { None } else { Some(FirstStep::NameChecks) }
    }

    fn step_for_source(
        &self,
        path: &Path,
        read: fn(&Self, &Path, String) -> Result<Option<FirstStep>>,
    ) -> Option<FirstStep> {
        let source = path.strip_prefix(self.root()).unwrap_or(path).display().to_string();
        read(self, path, source.clone())
            .unwrap_or_else(|error| Some(FirstStep::Unreadable { source, cause: error.cause }))
    }

    fn step_for_tasks(&self, path: &Path, source: String) -> Result<Option<FirstStep>> {
        let Some(found) = read_found_tasks(&self.store, path)? else { return Ok(None) };
        let new = self.preview_task_import(found.tasks.clone())?.0.new.len();
        if new == 0 {
            return Ok(None);
        }
        Ok(Some(FirstStep::ImportTasks { source, new, request: Request::ImportTasks(found.tasks) }))
    }

    fn step_for_memories(&self, path: &Path, source: String) -> Result<Option<FirstStep>> {
        let mut memories = self.imports().read_found(path)?.memories;
        self.mask_import(&mut memories)?;
        self.imports().leave_out_purged(&mut memories);
        let new = self.imports().preview(&memories).new.len();
        if new == 0 {
            return Ok(None);
        }
        Ok(Some(FirstStep::ImportMemories { source, new, request: Request::Import(memories) }))
    }
}
