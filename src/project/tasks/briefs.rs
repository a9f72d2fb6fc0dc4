//! Carrying a change over to a task's brief.

use crate::error::Result;
use crate::model::fields::Fields;
use crate::project::OperationReport;
use crate::store::FOLDER;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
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
    match tx.read(&file).map(|brief| brief.map(|bytes| brief::mirror(&bytes, edits))) {
        Ok(None) => {}
        Ok(Some(Some(mirrored))) => tx.write(&file, Some(mirrored), true)?,
        _ => report.warnings.push(format!("{FOLDER}/{file} could not be read or edited safely, and was left as it is")),
    }
    Ok(())
}
