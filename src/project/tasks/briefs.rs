//! Carrying a change over to a task's brief.

use crate::error::Result;
use crate::model::fields::Fields;
use crate::project::report::OperationReport;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::names::FOLDER;
use crate::store::transaction::Transaction;

pub fn brief_fields(tx: &mut Transaction<'_>, folder: &Folder) -> Option<Fields> {
    yaml::read_fields(&tx.read(&folder.brief()).ok()??).ok()
}

/// The backlog is the source of truth, so a brief that cannot follow only earns a warning.
pub fn mirror(
    tx: &mut Transaction<'_>,
    folder: &Folder,
    edits: &[(String, Edit)],
    report: &mut OperationReport,
) -> Result<()> {
    let file = folder.brief();
    let mirrored = match tx.read(&file) {
        Ok(Some(old)) => brief::mirror(&old, edits),
        Ok(None) => return Ok(()),
        Err(_) => None,
    };
    if mirrored.is_some() {
        return tx.write_mergeable(&file, mirrored);
    }
    report.warnings.push(format!("{FOLDER}/{file} could not be read or edited safely, and was left as it is"));
    Ok(())
}
