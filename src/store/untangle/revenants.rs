//! Lines of `memory.jsonl` that a union merge brought back after they had gone to the archive.

use super::{
    Folder, Untangled,
    entries::{Entry, List},
};
use crate::{
    model::memory::{ArchiveRecord, RecordKind, without_archive_keys},
    store::{MEMORY, MEMORY_ARCHIVE},
};

/// Takes out those that the archive holds unchanged, so nothing has to be added there.
pub fn lay_to_rest(folder: &Folder<'_>) -> Option<Untangled> {
    let files = folder.read(&[MEMORY, MEMORY_ARCHIVE].map(str::to_owned))?;
    let records = List::among(MEMORY_ARCHIVE, &files)?.entries();
    // Inside a conflict the line may be one side's only copy.
    let is_sound = !records.is_empty() && crate::model::fault::conflicts(MEMORY, files.get(MEMORY)?).is_empty();
    let mut list = is_sound.then(|| List::among(MEMORY, &files))??;
    let mut versions: std::collections::HashMap<&String, Vec<&Entry>> = Default::default();
    records.iter().for_each(|record| versions.entry(&record.identity.id).or_default().push(record));
    let mut untangled = Untangled::default();
    for entry in list.entries().iter().rev() {
        let Some(versions) = versions.get(&entry.identity.id) else { continue };
        let is = |record: &&Entry, kind: RecordKind| {
            ArchiveRecord::read(&record.identity.fields).kind == kind
                && without_archive_keys(&record.identity.fields) == entry.identity.fields
        };
        let last = versions.iter().rfind(|record| record.identity.born == entry.identity.born);
        let has_successor = list.ledger.positions(&entry.identity.id).count() > 1;
        if last.is_some_and(|last| is(last, RecordKind::Archived))
            || (has_successor && versions.iter().any(|record| is(record, RecordKind::Replaced)))
        {
            list.ledger.remove(entry.position, &list.ledger.leaving_alone(entry.position));
            untangled.revenants.push(entry.identity.label());
        }
    }
    untangled.set(MEMORY, list.text(), &files);
    Some(untangled)
}
