//! Changing the settings that choose an agent's guides and the project's checks.

use crate::error::{Error, Result};
use crate::model::activity::audit::Actor;
use crate::model::settings::SettingsEdit;
use crate::project::report::OperationReport;
use crate::store::config::configured;
use crate::store::names::CONFIG;
use crate::store::transaction::Transaction;

pub(super) fn configure(tx: &mut Transaction<'_>, edit: &SettingsEdit) -> Result<OperationReport> {
    let config = configured(&tx.read(CONFIG)?.unwrap_or_default(), edit)?;
    tx.write_mergeable(CONFIG, Some(config))?;
    let SettingsEdit { project_type, tdd_mode, skip_sections, send_sections, check_commands } = edit;
    let mut changes = Vec::new();
    if let Some(project_type) = project_type {
        changes.push(format!("the project type to {project_type}"));
    }
    if let Some(is_on) = tdd_mode {
        changes.push(format!("TDD mode {}", if *is_on { "on" } else { "off" }));
    }
    changes.extend(skip_sections.iter().map(|heading| format!("the guide's {heading} section to off")));
    changes.extend(send_sections.iter().map(|heading| format!("the guide's {heading} section to on")));
    changes.extend(check_commands.iter().map(|(check, command)| format!("{} to `{command}`", check.setting())));
    Ok(OperationReport::general(format!("Set {}", changes.join(" and "))))
}

/// For the ways to change a setting that are no request.
pub(super) fn refuse_an_agent(actor: &Actor) -> Result<()> {
    if actor.agent.is_some() {
        return Err(Error::new("the settings are for a person to change").hint("tell the user what you would change"));
    }
    Ok(())
}
