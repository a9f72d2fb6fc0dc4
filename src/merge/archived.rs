//! What one side changed while the other moved it to another file or folder, as archiving does.
//!
//! Here it is put in one place in every version, so that a merge of single files sees both sides' changes. An entry
//! that was archived and changed stays live, unless it was purged.

use std::collections::BTreeMap;

use crate::merge::entries::{Entry, Kind, List, aligned, subjects};
use crate::merge::three::{Numbering, Side, Three};
use crate::merge::values;
use crate::model::memory::without_archive_keys;
use crate::model::task::record::KEPT_BY_MERGE;
use crate::store::format::yaml::patch::Edit;
use crate::store::git::objects::Contents;
use crate::store::memory::memory_file;
use crate::store::memory::tombstones::Purges;
use crate::store::names::{ARCHIVED_TASKS, BACKLOG, MEMORY_ARCHIVE, TASK_ARCHIVE, TASKS};

/// What happens to one version's entry.
enum Step<'a> {
    Move(&'a Entry, &'static str),
    /// Out of the archive, and back into this list.
    Keep(&'a Entry, &'static str),
    Drop(&'a Entry),
}

/// A file in a task's folder.
pub struct TaskFile<'a> {
    /// The folder of live tasks, or that of archived ones.
    pub parent: &'static str,
    pub folder: &'a str,
    rest: &'a str,
}

impl<'a> TaskFile<'a> {
    pub fn of(file: &'a str) -> Option<Self> {
        let parent = if file.starts_with(&format!("{ARCHIVED_TASKS}/")) { ARCHIVED_TASKS } else { TASKS };
        let (folder, rest) = file.strip_prefix(parent)?.strip_prefix('/')?.split_once('/')?;
        Some(Self { parent, folder, rest })
    }
}

/// Gives a note for each entry that stays live. Nothing if a list is not understood, or would break.
pub(super) fn bring_together(versions: &mut Three<Contents>, kind: Kind) -> Option<Vec<String>> {
    let entries = versions.as_ref().map(|files| subjects(files, kind)).complete()?;
    let purges =
        versions.as_ref().map(|files| Purges::in_archive(files.get(MEMORY_ARCHIVE).map_or(&[], Vec::as_slice)));
    let mut steps: Three<Vec<Step<'_>>> = Three::default();
    let mut notes = Vec::new();
    for subject in aligned(&entries, Numbering::Shared) {
        let Some(base) = subject.base.filter(|base| base.file != MEMORY_ARCHIVE) else { continue };
        let is_purged_on = |side: &Side| purges.as_ref().side(*side).covers(&base.identity.fields);
        if let Some(purger) = Side::BOTH.into_iter().find(is_purged_on) {
            if let Some(entry) = subject.side(purger.other())
                && entry.file != MEMORY_ARCHIVE
            {
                steps.as_mut().side(purger.other()).push(Step::Drop(entry));
            }
            continue;
        }
        let Some(subject) = subject.complete() else { continue };
        let file = subject.map(|entry| entry.file).settle(Side::Ours);
        let is_as_it_was = |entry: &Entry| entry.file == base.file && entry.text == base.text;
        if file == base.file || is_as_it_was(subject.ours) || is_as_it_was(subject.theirs) {
            continue;
        }
        let changer = Side::BOTH.into_iter().find(|side| subject.side(*side).file == base.file);
        if let Some(changer) = changer
            && [TASK_ARCHIVE, MEMORY_ARCHIVE].contains(&file)
        {
            let archiver = changer.other();
            if adds_nothing(subject, changer) {
                steps.as_mut().side(changer).push(Step::Drop(subject.side(changer)));
            } else {
                steps.as_mut().side(archiver).push(Step::Keep(subject.side(archiver), base.file));
                let id = subject.side(changer).identity.label();
                notes.push(format!("{id} was archived on one side and changed on the other, so it stays live"));
            }
            continue;
        }
        // The memory archive keeps both sides' versions.
        if subject.ours.file == MEMORY_ARCHIVE || subject.theirs.file == MEMORY_ARCHIVE {
            continue;
        }
        for (entry, steps) in subject.zip(steps.as_mut()).all() {
            if entry.file != file {
                steps.push(Step::Move(entry, file));
            }
        }
    }
    for (files, steps) in versions.as_mut().zip(steps).all() {
        take_steps(files, &steps)?;
    }
    Some(notes)
}

/// Whether the archived version has everything that the other side changed.
fn adds_nothing(subject: Three<&Entry>, changer: Side) -> bool {
    let records = subject.map(|entry| match entry.file {
        MEMORY_ARCHIVE => without_archive_keys(&entry.identity.fields),
        _ => entry.identity.fields.clone(),
    });
    values::changes(records.as_ref(), records.as_ref().side(changer.other()), changer).is_empty()
}

fn take_steps(files: &mut Contents, steps: &[Step<'_>]) -> Option<()> {
    let mut lists: BTreeMap<&'static str, List> = BTreeMap::new();
    for step in steps {
        let (entry, to) = match *step {
            Step::Move(entry, to) | Step::Keep(entry, to) => (entry, Some(to)),
            Step::Drop(entry) => (entry, None),
        };
        for file in [Some(entry.file), to].into_iter().flatten() {
            if !lists.contains_key(file) {
                lists.insert(file, List::among(file, files)?);
            }
        }
        let source = lists.get_mut(entry.file)?;
        let value = source.checker.as_ref().map(|checker| checker.value(entry.text.as_bytes()));
        let mut text = entry.text.clone().into_bytes();
        // The memory archive only ever grows.
        if entry.file == MEMORY_ARCHIVE {
            text = memory_file::as_live(&entry.text).into_bytes();
        } else {
            source.remove(&entry.identity.id);
        }
        let Some(to) = to else { continue };
        let target = lists.get_mut(to)?;
        target.remove(&entry.identity.id);
        if let (Some(checker), Some(value)) = (&mut target.checker, value) {
            text = checker.adopt(&text, value, target.ledger.newline);
            if matches!(step, Step::Keep(_, BACKLOG)) {
                text = checker.edit(&text, &[(KEPT_BY_MERGE.to_owned(), Edit::Flag(true))]).ok()?;
            }
            if target.ledger.is_empty() {
                target.ledger.head.clone_from(&checker.opened_head);
            }
        }
        target.ledger.insert(&target.ledger.place_last(&entry.identity.label(), text));
    }
    for (file, list) in lists {
        files.insert(file.to_owned(), list.text()?);
    }
    Some(())
}

/// Puts each task's folder under one parent in every version.
pub(super) fn move_folders(versions: &mut Three<Contents>) {
    let parents = versions.as_ref().map(parents_by_folder);
    let moved = |file: &str| {
        let TaskFile { folder, rest, .. } = TaskFile::of(file)?;
        let parent = parents.as_ref().map(|parents| *parents.get(folder)?).complete()?.settle(Side::Ours);
        Some(format!("{parent}/{folder}/{rest}"))
    };
    for files in versions.as_mut().all() {
        for (file, content) in std::mem::take(files) {
            files.insert(moved(&file).unwrap_or(file), content);
        }
    }
}

/// One name under both parents is two folders, which stay apart, and so has none.
fn parents_by_folder(files: &Contents) -> BTreeMap<String, Option<&'static str>> {
    let mut parents = BTreeMap::new();
    for file in files.keys().filter_map(|file| TaskFile::of(file)) {
        let known = parents.entry(file.folder.to_owned()).or_insert(Some(file.parent));
        if *known != Some(file.parent) {
            *known = None;
        }
    }
    parents
}
