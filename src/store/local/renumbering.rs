//! Taking this machine's comments, evidence, marks and sessions along when a repair gives their task another id.

use crate::error::Result;
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::local::operation::Renumbering;
use crate::store::local::task_records::{RECORDS, record_file};
use crate::store::{Lock, Store, roster};

/// Of this checkout's own work, oldest first.
pub fn all(store: &Store) -> Vec<Renumbering> {
    store.read_state(StateFile::Renumbered).unwrap_or_default()
}

pub fn follow(store: &Store, _lock: &Lock, renumberings: &[Renumbering]) -> Result<()> {
    if renumberings.is_empty() {
        return Ok(());
    }
    let mut files_with_ids: Vec<String> =
        [StateFile::SentTasks, StateFile::Unread, StateFile::Usage].iter().map(|file| file.path().to_owned()).collect();
    files_with_ids.extend(store.files_in(StateFile::Sessions));
    // An id that another is about to take has to leave first, and stands later in the list.
    for renumbering in renumberings.iter().rev() {
        move_records(store, renumbering)?;
        for file in &files_with_ids {
            replace_id(store, file, renumbering)?;
        }
    }
    roster::follow(store, renumberings)?;
    let mut known = all(store);
    known.extend_from_slice(renumberings);
    store.write_state(StateFile::Renumbered, &known)
}

fn move_records(store: &Store, renumbering: &Renumbering) -> Result<()> {
    for folder in RECORDS {
        let from = record_file(folder, &renumbering.old);
        let to = record_file(folder, &renumbering.new);
        if store.exists(&from) && !store.exists(&to) {
            disk::rename(&store.target(&from)?, &store.target(&to)?)?;
        }
    }
    Ok(())
}

fn replace_id(store: &Store, file: &str, renumbering: &Renumbering) -> Result<()> {
    let text = decode(&store.read_or_empty(file)?);
    let old = format!("\"{}\"", renumbering.old);
    let new = format!("\"{}\"", renumbering.new);
    if text.contains(&old) && !text.contains(&new) {
        disk::replace_quickly(&store.target(file)?, text.replace(&old, &new).as_bytes())?;
    }
    Ok(())
}
