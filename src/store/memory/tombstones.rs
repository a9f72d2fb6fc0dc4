//! The records of purges. A purge wins every merge: no line of a purged memory stays beside its tombstone.

use std::collections::HashMap;

use crate::error::Result;
use crate::model::fields::Fields;
use crate::model::memory::{ArchiveRecord, RecordKind};
use crate::model::time::Time;
use crate::model::{fields, id, time};
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::names::{MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING};
use crate::store::{Lock, Store};

struct Tombstone {
    /// The memory's own timestamp. Version 0.1.0 did not keep it.
    created: Option<String>,
    purged_at: Option<Time>,
}

/// The tombstones of an archive, by id in lower case.
#[derive(Default)]
pub struct Purges(HashMap<String, Vec<Tombstone>>);

impl Purges {
    pub fn among<'a>(records: impl IntoIterator<Item = &'a Fields>) -> Self {
        let mut purges = Self::default();
        for fields in records {
            let record = ArchiveRecord::read(fields);
            if let (RecordKind::Purged, Some(id)) = (record.kind, fields::text(fields, "id")) {
                let tombstone = Tombstone { created: fields::text(fields, "timestamp"), purged_at: record.at };
                purges.0.entry(id.to_lowercase()).or_default().push(tombstone);
            }
        }
        purges
    }

    pub fn in_archive(archive: &[u8]) -> Self {
        let word = RecordKind::Purged.as_str().as_bytes();
        let lines = json_line::lines(archive).filter(|line| memchr::memmem::find(line.bytes, word).is_some());
        let records: Vec<Fields> = lines.filter_map(|line| json_line::parse(line.bytes).ok()).collect();
        Self::among(&records)
    }

    /// Whether the line is a version of a purged memory beyond doubt. Under a plain id it may be another clone's.
    pub fn surely_covers(&self, line: &Fields) -> bool {
        let created = fields::text(line, "timestamp");
        let is_unique = fields::text(line, "id").is_some_and(|id| id::without_random_suffix(&id).is_some());
        self.tombstones_for(line)
            .iter()
            .any(|tombstone| is_unique || (created.is_some() && tombstone.created == created))
    }

    /// Also where a tombstone does not say when its memory was made, and the line is from before the purge.
    pub fn covers(&self, line: &Fields) -> bool {
        let is_from_before = |tombstone: &Tombstone| {
            let created = fields::text(line, "timestamp").and_then(|text| time::parse(&text));
            tombstone.created.is_none()
                && created.zip(tombstone.purged_at).is_none_or(|(created, purged)| created <= purged)
        };
        self.surely_covers(line) || self.tombstones_for(line).iter().any(is_from_before)
    }

    /// None for a tombstone, which stays as it is.
    fn tombstones_for(&self, line: &Fields) -> &[Tombstone] {
        let found = fields::text(line, "id").and_then(|id| self.0.get(&id.to_lowercase()));
        match found {
            Some(tombstones) if ArchiveRecord::read(line).kind != RecordKind::Purged => tombstones,
            _ => &[],
        }
    }

    pub fn erased_from(&self, file: &[u8]) -> Vec<u8> {
        self.erased_where(file, Self::covers)
    }

    /// The file without the lines that `is_covered` picks, also between conflict markers.
    fn erased_where(&self, file: &[u8], is_covered: fn(&Self, &Fields) -> bool) -> Vec<u8> {
        if self.0.is_empty() {
            return file.to_vec();
        }
        json_line::without_lines(file, |line| {
            json_line::parse(line.bytes).is_ok_and(|fields| is_covered(self, &fields))
        })
    }
}

/// Erases what the archive's own tombstones cover, and says whether there was anything.
pub fn erase_purged_again(store: &Store, lock: &Lock) -> Result<bool> {
    let purges = Purges::in_archive(&store.read_or_empty(MEMORY_ARCHIVE)?);
    erase_purged(store, lock, &purges, Purges::surely_covers)
}

/// It goes past the transaction, whose backup and undo step would each keep a copy.
pub fn erase_purged(
    store: &Store,
    _lock: &Lock,
    purges: &Purges,
    covers_live: fn(&Purges, &Fields) -> bool,
) -> Result<bool> {
    let mut has_erased = false;
    for file in [MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE] {
        let old = store.read_or_empty(file)?;
        let new = purges.erased_where(&old, if file == MEMORY_ARCHIVE { Purges::covers } else { covers_live });
        if new != old {
            disk::replace(&store.target(file)?, &new)?;
            has_erased = true;
        }
    }
    Ok(has_erased)
}
