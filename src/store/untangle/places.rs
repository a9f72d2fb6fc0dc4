//! What one side changed in an entry that the other moved to another file, as archiving does.
//!
//! A merge of single files cannot carry such a change along.

use super::{
    entries::{Entry, Kind, List, subjects},
    numbering::{Subject, aligned},
};
use crate::{
    model::{
        fields,
        memory::{ARCHIVE_KEYS, ArchiveRecord, RecordKind},
    },
    store::{
        ARCHIVED_TASKS, BACKLOG, MEMORY_ARCHIVE, TASK_ARCHIVE, TASKS,
        git::Files,
        json_line, memory_file,
        merge::{Side, Three, merge_memory},
    },
};

#[derive(Default)]
pub struct Carried {
    pub ids: Vec<String>,
    /// For the end of the memory archive.
    pub records: String,
}

/// Moves such entries in the base and on the side that changed them too, so that they meet in one file.
pub fn carry(versions: &mut Three<Files>) -> Carried {
    let mut carried = Carried::default();
    for kind in Kind::ALL {
        let Some(entries) = versions.as_ref().map(|files| subjects(files, kind)).complete() else { continue };
        for (side, subject) in aligned(&entries).iter().filter_map(staying_side) {
            let (stayed, moved) =
                if side == Side::Ours { (subject.ours, subject.theirs) } else { (subject.theirs, subject.ours) };
            let id = moved.identity.label();
            let Three { base, ours, theirs } = versions;
            let staying = if side == Side::Ours { ours } else { theirs };
            let own_files = |files: &Files| {
                files
                    .iter()
                    .filter(|(file, _)| file.split('/').any(|part| part == id))
                    .map(|(_, content)| content.clone())
                    .collect::<Vec<_>>()
            };
            if stayed.identity.fields == subject.base.identity.fields && own_files(staying) == own_files(base) {
                continue;
            }
            match moved.file {
                MEMORY_ARCHIVE if ArchiveRecord::read(&moved.identity.fields).kind == RecordKind::Purged => continue,
                MEMORY_ARCHIVE => carried.records += &archived_version(subject.base, stayed, moved),
                to => [(base, subject.base), (staying, stayed)]
                    .into_iter()
                    .for_each(|(files, entry)| _ = relocate(files, entry, to)),
            }
            carried.ids.push(id);
        }
    }
    carried
}

/// Where exactly one side left the entry in its file.
fn staying_side<'a>(subject: &Subject<'a>) -> Option<(Side, Three<&'a Entry>)> {
    let subject =
        subject.complete().filter(|own| own.base.file != MEMORY_ARCHIVE && own.ours.file != own.theirs.file)?;
    Some((Side::BOTH.into_iter().find(|side| subject.side(*side).file == subject.base.file)?, subject))
}

/// The edited memory, as if it had been archived after the edit.
fn archived_version(base: &Entry, edited: &Entry, archived: &Entry) -> String {
    let bare = memory_file::as_live(&archived.text);
    let mut line = merge_memory(Three { base: &base.text, ours: &edited.text, theirs: &bare }, Side::Ours);
    for key in ARCHIVE_KEYS {
        json_line::push(&mut line, key, &fields::text(&archived.identity.fields, key).unwrap_or_default().into());
    }
    line
}

fn relocate(files: &mut Files, entry: &Entry, to: &'static str) -> Option<()> {
    let (mut source, mut target) = (List::among(entry.file, files)?, List::among(to, files)?);
    let (id, position) = (entry.identity.label(), source.ledger.positions(&entry.identity.id).next()?);
    let mut text = source.ledger.entry(position).to_vec();
    if let Some((old, new)) = source.checker.as_ref().zip(target.checker.as_mut()) {
        text = new.adopt(&text, old.value(&text), target.ledger.newline);
        if target.ledger.is_empty() {
            target.ledger.head.clone_from(&new.opened_head);
        }
    }
    target.ledger.insert(&target.ledger.place_last(&id, text));
    source.ledger.remove(position, &source.ledger.leaving(position, false));
    files.extend([(entry.file.to_owned(), source.text()?), (to.to_owned(), target.text()?)]);
    let [from, to] = match to {
        TASK_ARCHIVE => [TASKS, ARCHIVED_TASKS],
        BACKLOG => [ARCHIVED_TASKS, TASKS],
        _ => return Some(()),
    }
    .map(|parent| format!("{parent}/{id}/"));
    *files = std::mem::take(files).into_iter().map(|(file, content)| (file.replacen(&from, &to, 1), content)).collect();
    Some(())
}
