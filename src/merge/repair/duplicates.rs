//! Separating entries that share a plain id, where no merge is under way to say whose each link is.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::merge::decisions;
use crate::merge::entries::{Entry, Kind, List, entries};
use crate::merge::repair::outcome::Repair;
use crate::merge::repair::renames::Renames;
use crate::model::memory::{ArchiveRecord, RecordKind};
use crate::model::{fields, time};
use crate::store::Store;
use crate::store::backlog::folders;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::git::objects::{Contents, stashed_files};
use crate::store::names::{ARCHIVED_TASKS, FOLDER, MEMORY_ARCHIVE, TASK_ARCHIVE};

fn cannot_edit(file: &str) -> Error {
    Error::new(format!("{FOLDER}/{file} cannot be edited safely"))
        .hint("give the entries ids of their own in an editor")
}

/// For each of `ids`, in lower case, the earliest entry keeps it and the others get a suffix.
pub fn separate_duplicates(store: &Store, ids: &BTreeSet<String>) -> Result<Repair> {
    let mut repair = Repair::default();
    let mut suffixed = Renames::default();
    let mut all = Vec::new();
    for kind in Kind::ALL {
        let mut files = Contents::new();
        for file in kind.lists() {
            files.insert((*file).to_owned(), store.read_or_empty(file)?);
        }
        let Some(entries) = entries(&files, kind) else { continue };
        let mut renamed: Vec<(&Entry, Renames)> = Vec::new();
        for Duplicate { first, later } in duplicates(&entries, kind, ids) {
            let old = first.identity.label();
            let new = later.suffixed_id();
            repair.notes.push(format!("{} was {old} and is now {new}; {old} is {}", later.quoted(), first.quoted()));
            let rename = Renames::one(later.identity.label(), new.clone());
            if kind == Kind::Task {
                hand_over_folder(store, first, later, &rename, &mut repair)?;
            }
            for version in entries.iter().filter(|entry| is_earlier_version(entry, later)) {
                renamed.push((version, rename.clone()));
            }
            renamed.push((later, rename));
            suffixed.0.insert(old, new);
        }
        for file in kind.lists() {
            if renamed.iter().any(|(entry, _)| entry.file == *file) {
                let text = renamed_list(file, &files, &renamed).ok_or_else(|| cannot_edit(file))?;
                repair.files.insert((*file).to_owned(), Some(text));
            }
        }
        all.extend(entries);
    }
    note_unclear_references(&all, &suffixed, &mut repair);
    Ok(repair)
}

/// An entry that has the id of an earlier one.
struct Duplicate<'a> {
    first: &'a Entry,
    later: &'a Entry,
}

fn duplicates<'a>(entries: &'a [Entry], kind: Kind, ids: &BTreeSet<String>) -> Vec<Duplicate<'a>> {
    let mut found = Vec::new();
    for group in groups(entries, ids) {
        let first = group[0];
        for &later in &group[1..] {
            // Live memories with one timestamp are versions of one, and only a person can choose between them.
            let is_live_memory = kind == Kind::Memory && later.file != MEMORY_ARCHIVE;
            let is_version_of_first = is_live_memory && later.identity.created == first.identity.created;
            if !is_version_of_first {
                found.push(Duplicate { first, later });
            }
        }
    }
    found
}

fn note_unclear_references(entries: &[Entry], suffixed: &Renames, repair: &mut Repair) {
    for entry in entries.iter().filter(|entry| entry.file != MEMORY_ARCHIVE) {
        for reference in suffixed.references_in(entry) {
            let name = entry.quoted();
            let note =
                format!("Check {name}: it still refers to {reference}, and nothing tells which of the two it meant");
            repair.notes.push(note);
        }
    }
}

fn renamed_list(file: &'static str, files: &Contents, renamed: &[(&Entry, Renames)]) -> Option<Vec<u8>> {
    let mut list = List::among(file, files)?;
    for (entry, rename) in renamed.iter().filter(|(entry, _)| entry.file == file) {
        rename.entry(entry, &mut list)?;
    }
    list.text()
}

/// A folder is never split. It goes with the later task if each has its own, or if its brief names that task.
fn hand_over_folder(store: &Store, first: &Entry, later: &Entry, rename: &Renames, repair: &mut Repair) -> Result<()> {
    let name = later.identity.label();
    let live = Folder::live(&name);
    let archived = Folder(format!("{ARCHIVED_TASKS}/{name}"));
    let is_there = |folder: &Folder| store.exists(&folder.0) && !repair.files.contains_key(&folder.brief());
    let has_live = is_there(&live);
    let has_archived = is_there(&archived);
    if !has_live && !has_archived {
        return Ok(());
    }
    if has_live && has_archived && later.file == TASK_ARCHIVE {
        place(folder_contents(store, &archived)?, rename, repair);
        return Ok(());
    }
    let folder = if has_live { live } else { archived };
    let mut files = folder_contents(store, &folder)?;
    let title = title_in(&files, &folder);
    let mut owner = Claimant { entry: first, rename: &Renames::default() };
    let mut other = Claimant { entry: later, rename };
    if title == later.identity.name() && title != first.identity.name() {
        std::mem::swap(&mut owner, &mut other);
    }
    let owners_name = owner.entry.quoted();
    repair.notes.push(format!(
        "Check {owners_name}: it has the one folder of {name}, whose plan, log or decisions may be the other task's"
    ));

    // `git stash pop` puts back only those untracked files whose names are free.
    let mut stashed = stashed_files(store.git(), &folder.0)?;
    let stashed_title = title_in(&stashed, &folder);
    if stashed_title == other.entry.identity.name() && stashed_title != title {
        repair.notes.push(format!("{} has its folder back from the stash", other.entry.quoted()));
    } else {
        stashed.clear();
    }
    let in_every_folder = [folder.brief(), folder.plan(), folder.log()];
    for (file, content) in &stashed {
        if !in_every_folder.contains(file) && files.get(file) == Some(content) {
            files.remove(file);
            repair.files.insert(file.clone(), None);
        }
    }
    if let Some(log) = files.get_mut(&folder.decisions())
        && let Some(held) = decisions::without_approval(log)
    {
        *log = held;
        repair.notes.push(format!("The plan of {owners_name} waits for a person to approve it again"));
    }
    place(files, owner.rename, repair);
    for (file, content) in stashed {
        repair.files.insert(other.rename.paths(&file), Some(other.rename.content(&file, &content)));
    }
    Ok(())
}

/// One of two tasks that shared a folder, and what takes files to its id.
struct Claimant<'a> {
    entry: &'a Entry,
    rename: &'a Renames,
}

fn folder_contents(store: &Store, folder: &Folder) -> Result<Contents> {
    let mut files = Contents::new();
    for file in folders::files_below(store, &folder.0) {
        let content = store.read_or_empty(&file)?;
        files.insert(file, content);
    }
    Ok(files)
}

fn title_in(files: &Contents, folder: &Folder) -> String {
    let brief = files.get(&folder.brief()).and_then(|bytes| yaml::read_fields(bytes).ok());
    fields::text(&brief.unwrap_or_default(), "title").unwrap_or_default()
}

/// Writes the files where the rename takes them, which may be where they are.
fn place(files: Contents, rename: &Renames, repair: &mut Repair) {
    for (file, content) in files {
        repair.files.insert(file.clone(), None);
        repair.files.insert(rename.paths(&file), Some(rename.content(&file, &content)));
    }
}

/// The entries with each of the ids, earliest first: memories by their timestamps, tasks as they stand in the files.
fn groups<'a>(entries: &'a [Entry], ids: &BTreeSet<String>) -> Vec<Vec<&'a Entry>> {
    let mut groups: BTreeMap<&String, Vec<&Entry>> = BTreeMap::new();
    let (records, current): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().filter(|entry| ids.contains(&entry.identity.id)).partition(|entry| entry.file == MEMORY_ARCHIVE);
    for entry in current {
        groups.entry(&entry.identity.id).or_default().push(entry);
    }
    for &record in records.iter().rev() {
        let group = groups.entry(&record.identity.id).or_default();
        let is_archiving = ArchiveRecord::read(&record.identity.fields).kind == RecordKind::Archived;
        let is_only_record = records.iter().filter(|other| other.identity.id == record.identity.id).count() == 1;
        let is_another = |entry: &&Entry| {
            entry.identity.created != record.identity.created
                || (is_only_record && entry.identity.name() != record.identity.name())
        };
        if is_archiving && group.iter().all(is_another) {
            group.push(record);
        }
    }
    groups.retain(|_, group| group.len() > 1);
    for group in groups.values_mut() {
        group.sort_by_key(|entry| entry.identity.created.as_deref().and_then(time::parse));
    }
    groups.into_values().collect()
}

fn is_earlier_version(record: &Entry, memory: &Entry) -> bool {
    record.file == MEMORY_ARCHIVE
        && record.identity.id == memory.identity.id
        && record.identity.created == memory.identity.created
}
