//! Parting entries that share a plain id, where no merge is under way to say whose each link is.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::merge::decisions;
use crate::merge::entries::{Entry, Kind, List, entries};
use crate::merge::repair::Repair;
use crate::merge::repair::renames::Renames;
use crate::model::memory::{ArchiveRecord, RecordKind};
use crate::model::{fields, time};
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::git::Files;
use crate::store::{ARCHIVED_TASKS, FOLDER, MEMORY_ARCHIVE, Store, TASK_ARCHIVE, TASKS};

fn cannot_edit(file: &str) -> Error {
    Error::new(format!("{FOLDER}/{file} cannot be edited safely"))
        .hint("give the entries ids of their own in an editor")
}

impl Store {
    /// For each of `ids`, in lower case, the earliest entry keeps it and the others get a suffix.
    pub fn part_duplicates(&self, ids: &BTreeSet<String>) -> Result<Repair> {
        let mut repair = Repair::default();
        let (mut parted, mut all) = (Renames::default(), Vec::new());
        for kind in Kind::ALL {
            let mut files = Files::new();
            for file in kind.lists() {
                files.insert((*file).to_owned(), self.read_or_empty(file)?);
            }
            let Some(entries) = entries(&files, kind) else { continue };
            let mut renamed: Vec<(&Entry, Renames)> = Vec::new();
            for group in groups(&entries, ids) {
                let (first, old) = (group[0], group[0].identity.label());
                for &later in &group[1..] {
                    // Live memories with one timestamp are versions of one, and only a person can choose between them.
                    if kind == Kind::Memory
                        && later.file != MEMORY_ARCHIVE
                        && later.identity.born == first.identity.born
                    {
                        continue;
                    }
                    let new = later.suffixed_id();
                    repair.notes.push(format!(
                        "{} was {old} and is now {new}; {old} is {}",
                        later.quoted(),
                        first.quoted()
                    ));
                    let rename = Renames::one(later.identity.label(), new.clone());
                    if kind == Kind::Task {
                        self.hand_over_folder(first, later, &rename, &mut repair)?;
                    }
                    for version in entries.iter().filter(|entry| is_earlier_version(entry, later)) {
                        renamed.push((version, rename.clone()));
                    }
                    renamed.push((later, rename));
                    parted.0.insert(old.clone(), new);
                }
            }
            for file in kind.lists().iter().filter(|file| renamed.iter().any(|(entry, _)| entry.file == **file)) {
                let mut list = List::among(file, &files).ok_or_else(|| cannot_edit(file))?;
                for (entry, rename) in renamed.iter().filter(|(entry, _)| entry.file == *file) {
                    rename.entry(entry, &mut list).ok_or_else(|| cannot_edit(file))?;
                }
                repair.files.insert((*file).to_owned(), Some(list.text().ok_or_else(|| cannot_edit(file))?));
            }
            all.extend(entries);
        }
        for entry in all.iter().filter(|entry| entry.file != MEMORY_ARCHIVE) {
            for reference in parted.references_in(entry) {
                let name = entry.quoted();
                repair.notes.push(format!(
                    "Check {name}: it still refers to {reference}, and nothing tells which of the two it meant"
                ));
            }
        }
        Ok(repair)
    }

    /// A folder is never split. It goes with the later task if it is on that one's shelf alone, or its brief names it.
    fn hand_over_folder(&self, first: &Entry, later: &Entry, rename: &Renames, repair: &mut Repair) -> Result<()> {
        let name = later.identity.label();
        let [live, archived] = [TASKS, ARCHIVED_TASKS].map(|shelf| Folder(format!("{shelf}/{name}")));
        let is_there = |folder: &Folder| self.exists(&folder.0) && !repair.files.contains_key(&folder.brief());
        let folder = match (is_there(&live), is_there(&archived)) {
            (false, false) => return Ok(()),
            (true, true) if later.file == TASK_ARCHIVE => {
                place(self.folder_contents(&archived)?, rename, repair);
                return Ok(());
            }
            (true, _) => live,
            (false, true) => archived,
        };
        let mut files = self.folder_contents(&folder)?;
        let title = title_in(&files, &folder);
        let is_laters = title == later.identity.name() && title != first.identity.name();
        let (owner, other) = if is_laters { (later, first) } else { (first, later) };
        let stays = Renames::default();
        let (owners_rename, others_rename) = if is_laters { (rename, &stays) } else { (&stays, rename) };
        repair.notes.push(format!(
            "Check {}: it has the one folder of {name}, whose plan, log or decisions may be the other task's",
            owner.quoted()
        ));

        // `git stash pop` puts back only those untracked files whose names are free.
        let mut stashed = self.stashed_files(&folder.0)?;
        let stashed_title = title_in(&stashed, &folder);
        if stashed_title == other.identity.name() && stashed_title != title {
            repair.notes.push(format!("{} has its folder back from the stash", other.quoted()));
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
            repair.notes.push(format!("The plan of {} waits for a person to approve it again", owner.quoted()));
        }
        place(files, owners_rename, repair);
        for (file, content) in stashed {
            repair.files.insert(others_rename.paths(&file), Some(others_rename.content(&file, &content)));
        }
        Ok(())
    }

    fn folder_contents(&self, folder: &Folder) -> Result<Files> {
        let mut files = Files::new();
        for file in self.files_below(&folder.0) {
            let content = self.read_or_empty(&file)?;
            files.insert(file, content);
        }
        Ok(files)
    }
}

fn title_in(files: &Files, folder: &Folder) -> String {
    let brief = files.get(&folder.brief()).and_then(|bytes| yaml::read_fields(bytes).ok());
    fields::text(&brief.unwrap_or_default(), "title").unwrap_or_default()
}

/// Writes the files where the rename takes them, which may be where they are.
fn place(files: Files, rename: &Renames, repair: &mut Repair) {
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
            entry.identity.born != record.identity.born
                || (is_only_record && entry.identity.name() != record.identity.name())
        };
        if is_archiving && group.iter().all(is_another) {
            group.push(record);
        }
    }
    groups.retain(|_, group| group.len() > 1);
    for group in groups.values_mut() {
        group.sort_by_key(|entry| entry.identity.born.as_deref().and_then(time::parse));
    }
    groups.into_values().collect()
}

fn is_earlier_version(record: &Entry, memory: &Entry) -> bool {
    record.file == MEMORY_ARCHIVE
        && record.identity.id == memory.identity.id
        && record.identity.born == memory.identity.born
}
