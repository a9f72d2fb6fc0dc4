//! Parting two entries with one id that did not meet in a merge that git can show.

use super::{
    Folder, Renumbered, Untangled,
    entries::{Entry, Kind, List, entries, identities},
    renames::Renames,
    short_name,
};
use crate::{
    model::{fields, time},
    store::{
        LISTS, MEMORY_ARCHIVE,
        git::{Files, Numbers},
        merge::{Format, identity::pair},
        yaml,
    },
};

/// With `before`, the last commit that had only one of them, whatever was not there yet belongs to the newcomer.
/// Without it nothing tells whose link is whose, so all stay with the older entry.
pub fn part(
    folder: &Folder<'_>,
    kind: Kind,
    group: &[&Entry],
    before: Option<&str>,
    taken: &mut Numbers,
) -> Option<Untangled> {
    let mut names = folder.briefs();
    names.extend(LISTS.map(str::to_owned));
    let label = group[0].identity.label();
    let own_files = folder.files_of(&Renames([(label.clone(), String::new())].into()));
    names.extend(own_files.iter().cloned());
    let (working, old) = (folder.read(&names)?, before.and_then(|commit| folder.store.files_at(commit, &names)));
    let old: Option<Files> =
        old.map(|old| old.into_iter().map(|(file, content)| (file, folder.with_line_feeds(content))).collect());
    let old_entries = old.as_ref().and_then(|old| entries(old, kind)).unwrap_or_default();
    let was_there = |entry: &Entry| {
        old_entries.iter().any(|old| old.identity.id == entry.identity.id && old.identity.has_name_of(&entry.identity))
    };
    let age = |entry: &&&Entry| (!was_there(entry), entry.identity.born.as_deref().and_then(time::parse));
    let (older, later) = (*group.iter().min_by_key(age)?, *group.iter().max_by_key(age)?);
    let is_one_age = kind == Kind::Memory && older.identity.born == later.identity.born && !was_there(older);
    // These are more likely two versions of one entry, and only a person can choose between them.
    if older.identity.name() == later.identity.name() || is_one_age {
        return None;
    }
    let id = kind.next_id(taken);
    let renames = Renames([(label.clone(), id.clone())].into());
    let mut untangled =
        Untangled { renumbered: vec![Renumbered::of(later, label.clone(), &id)], ..Untangled::default() };
    let old = old.filter(|_| was_there(older));
    for file in LISTS {
        let Some(list) = List::among(file, &working) else { continue };
        let all = list.entries();
        let is_new = old.as_ref().map(|old| newcomers(file, old, &all, &renames));
        let is_laters = |entry: &Entry| match (entry.identity.id == later.identity.id, &is_new) {
            (true, _) if file != MEMORY_ARCHIVE => (entry.file, entry.position) == (later.file, later.position),
            (_, Some(is_new)) => is_new.contains(&entry.position),
            (is_version, None) => is_version && entry.identity.born == later.identity.born,
        };
        let undecided = all.iter().filter(|entry| {
            old.is_none() && file != MEMORY_ARCHIVE && entry.identity.id != later.identity.id && renames.concerns(entry)
        });
        untangled.doubts.extend(undecided.map(|entry| (short_name(entry), label.clone())));
        untangled.set(file, renames.list(list, is_laters).filter(|_| working.contains_key(file)), &working);
    }
    let briefs = working.iter().filter(|(file, _)| Format::of(file) == Format::Brief);
    let (own, others): (Vec<_>, Vec<_>) = briefs.partition(|(file, _)| own_files.contains(file));
    for (file, brief) in others {
        if old.as_ref().is_some_and(|old| old.get(file).is_none_or(|then| renames.content(file, then) == *then)) {
            untangled.set(file, Some(renames.content(file, brief)), &working);
        }
    }
    let title = |brief: &[u8]| fields::text(&yaml::read_fields(brief).ok()?, "title");
    for (brief, _) in own.into_iter().filter(|(_, brief)| title(brief).as_deref() == Some(later.identity.name())) {
        for file in own_files.iter().filter(|file| file.rsplit_once('/').unzip().0 == brief.rsplit_once('/').unzip().0)
        {
            untangled.set(
                &renames.paths(file),
                working.get(file).map(|content| renames.content(file, content)),
                &working,
            );
            untangled.set(file, old.as_ref().and_then(|old| old.get(file)).cloned(), &working);
        }
    }
    Some(untangled)
}

/// The positions of the entries that did not refer to the id in `old`.
fn newcomers(file: &'static str, old: &Files, all: &[Entry], renames: &Renames) -> Vec<usize> {
    let then = List::among(file, old).map(|list| list.entries()).unwrap_or_default();
    let later = pair(&identities(&then), &identities(all));
    let kept: Vec<usize> =
        then.iter().zip(later).filter(|(entry, _)| renames.concerns(entry)).filter_map(|(_, place)| place).collect();
    (0..all.len()).filter(|place| !kept.contains(place)).map(|place| all[place].position).collect()
}
