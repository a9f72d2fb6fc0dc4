//! Carrying a change over to a task's brief.

use super::Done;
use crate::{
    error::Result,
    model::fields::Fields,
    store::{FOLDER, brief, folders::Folder, transaction::Transaction, yaml, yaml_patch::Edit},
};

pub(super) fn brief_fields(tx: &mut Transaction<'_>, folder: &Folder) -> Option<Fields> {
    yaml::read_fields(&tx.read(&folder.brief()).ok()??).ok()
}

/// The backlog is the source of truth, so a brief that cannot follow only earns a warning.
pub(super) fn mirror(
    tx: &mut Transaction<'_>,
    folder: &Folder,
    edits: &[(String, Edit)],
    done: &mut Done,
) -> Result<()> {
    let file = folder.brief();
    match tx.read(&file).map(|brief| brief.map(|bytes| brief::mirror(&bytes, edits))) {
        Ok(None) => {}
        Ok(Some(Some(mirrored))) => tx.write(&file, Some(mirrored), true)?,
        _ => done.warnings.push(format!("{FOLDER}/{file} could not be read or edited safely, and was left as it is")),
    }
    Ok(())
}
