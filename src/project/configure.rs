//! Changing the settings that choose an agent's guides.

use crate::error::{Error, Result};
use crate::model::activity::audit::Actor;
use crate::project::report::OperationReport;
use crate::store::config::configured;
use crate::store::names::CONFIG;
use crate::store::transaction::Transaction;

pub(super) fn configure(
    tx: &mut Transaction<'_>,
    project_type: Option<&str>,
    tdd_mode: Option<bool>,
) -> Result<OperationReport> {
    let config = configured(&tx.read(CONFIG)?.unwrap_or_default(), project_type, tdd_mode)?;
    tx.write_mergeable(CONFIG, Some(config))?;
    let mut changes = Vec::new();
    if let Some(project_type) = project_type {
        changes.push(format!("the project type to {project_type}"));
    }
    if let Some(is_on) = tdd_mode {
        changes.push(format!("TDD mode {}", if is_on { "on" } else { "off" }));
    }
    Ok(OperationReport::general(format!("Set {}", changes.join(" and "))))
}

/// For the ways to change a setting that are no request.
pub(super) fn refuse_an_agent(actor: &Actor) -> Result<()> {
    if actor.agent.is_some() {
        return Err(Error::new("the settings are for a person to change").hint("tell the user what you would change"));
    }
    Ok(())
}
