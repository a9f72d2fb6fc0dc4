//! Merging two sides again, this time knowing which task is which.
//!
//! Both sides are brought to the same ids and merged. How that differs from the merge that git made is then carried
//! into the folder by one more merge, so that whatever a person has done since stays.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Folder, Untangled,
    entries::{Kind, entries, subjects, twins},
    numbering::{Numbering, aligned},
    places,
    renames::Renames,
};
use crate::{
    model::fault::conflicts,
    store::{
        LISTS, MEMORY_ARCHIVE, TASKS,
        git::{Files, Numbers, meetings::Meeting},
        merge::{Format, Policy, Side, Three, text},
    },
};

type Content<'a> = Option<&'a [u8]>;

fn content<'a>(files: &'a Files, file: &str) -> Content<'a> {
    files.get(file).map(Vec::as_slice)
}

fn is_marked(content: Content<'_>) -> bool {
    content.is_some_and(|bytes| !conflicts("", bytes).is_empty())
}

/// A file that one side removed and the other changed stays. A missing list is an empty one.
fn merge_file(file: &str, contents: Three<Content<'_>>, policy: Policy) -> Option<Vec<u8>> {
    match (contents.agreed(), contents.ours.xor(contents.theirs)) {
        (Some(agreed), _) => agreed.map(<[u8]>::to_vec),
        (None, Some(changed)) if matches!(Format::of(file), Format::Brief | Format::Text) => Some(changed.to_vec()),
        _ => Some(Format::of(file).merge(contents.map(Option::unwrap_or_default), policy)),
    }
}

fn merge_files(versions: &Three<Files>, prefer: Side) -> Files {
    let names: BTreeSet<&String> = versions.ours.keys().chain(versions.theirs.keys()).collect();
    let merged = |file: &String| {
        merge_file(file, versions.as_ref().map(|files| content(files, file)), Policy::preferring(prefer))
    };
    names.into_iter().filter_map(|file| Some((file.clone(), merged(file)?))).collect()
}

/// The lists, and those files of tasks that are not the same everywhere.
struct Versions {
    sides: Three<Files>,
    automatic: Option<Files>,
    /// The files of a stash that git does not merge, but only puts back where their names are free.
    untracked: BTreeSet<String>,
}

impl Versions {
    /// Nothing if git cannot be read, and no versions where only one side changed anything, since git cannot have erred.
    fn read(folder: &Folder<'_>, meeting: &Meeting) -> Option<Option<Self>> {
        let store = folder.store;
        let tree = |revision: &Option<String>| {
            revision.as_ref().map_or(Some(BTreeMap::new()), |revision| store.tree(revision))
        };
        let (mut trees, automatic) = (meeting.sides.as_ref().map(tree).complete()?, tree(&meeting.automatic)?);
        let untracked = tree(&meeting.untracked)?;
        trees.theirs.extend(untracked.clone());
        if trees.as_ref().agreed().is_some() {
            return Some(None);
        }
        let differs =
            |file: &str| trees.ours.get(file) != trees.base.get(file) || trees.theirs.get(file) != trees.base.get(file);
        let is_wanted = |file: &str| {
            LISTS.contains(&file)
                || (file.starts_with(&format!("{TASKS}/")) && (differs(file) || !trees.base.contains_key(file)))
        };
        let read = |tree: &BTreeMap<String, String>| {
            let (files, hashes): (Vec<String>, Vec<String>) =
                tree.clone().into_iter().filter(|(file, _)| is_wanted(file)).unzip();
            Some(
                files
                    .into_iter()
                    .zip(store.objects(&hashes, |content| folder.with_line_feeds(content))?)
                    .collect::<Files>(),
            )
        };
        Some(Some(Self {
            sides: trees.as_ref().map(read).complete()?,
            automatic: meeting.automatic.as_ref().and(read(&automatic)),
            untracked: untracked.into_keys().collect(),
        }))
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.sides.as_ref().all().into_iter().chain(&self.automatic).flat_map(Files::keys)
    }
}

/// The folder with each conflict settled for one side: as git left it, and as it is now.
struct Outlook {
    as_merged: Files,
    present: Files,
}

impl Outlook {
    fn of(versions: &Versions, working: &Files, prefer: Side) -> Self {
        let by_id = merge_files(&versions.sides, prefer);
        let (mut as_merged, mut present) = (Files::new(), Files::new());
        for file in versions.names().chain(working.keys()).collect::<BTreeSet<_>>() {
            let (now, automatic) =
                (content(working, file), versions.automatic.as_ref().map(|files| content(files, file)));
            // A union merge can leave a list that does not parse.
            let is_sound = |own: &Content<'_>| {
                !is_marked(*own) && (Format::of(file) != Format::Tasks || own.is_none_or(super::parses))
            };
            let then = automatic.filter(is_sound).unwrap_or(content(&by_id, file));
            let now = match now {
                _ if automatic == Some(now)
                    || (versions.untracked.contains(file) && now == content(&versions.sides.ours, file)) =>
                {
                    then.map(<[u8]>::to_vec)
                }
                Some(marked) if is_marked(now) => {
                    let [ours, theirs] = Side::BOTH.map(|side| text::side_of(marked, side));
                    let sides = Three {
                        base: content(&versions.sides.base, file),
                        ours: Some(&ours[..]),
                        theirs: Some(&theirs[..]),
                    };
                    // What looks like an archive may be a person's half-finished edit.
                    merge_file(file, sides, Policy { prefer, archives_hold: false })
                }
                _ => now.map(<[u8]>::to_vec),
            };
            as_merged.extend(then.map(|then| (file.clone(), then.to_vec())));
            present.extend(now.map(|now| (file.clone(), now)));
        }
        Self { as_merged, present }
    }

    /// The present files, changed as `right` differs from the merge that was made.
    fn corrected(&self, right: &Files, parting: &Parting<'_>) -> Files {
        const PRESENT_WINS: Policy = Policy { prefer: Side::Ours, archives_hold: false };
        let (mut corrected, mut handed_over) = (Files::new(), Files::new());
        for file in self.present.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
            let [base, ours, theirs] = [&self.as_merged, &self.present, right].map(|files| content(files, file));
            let is_appended_to = matches!(Format::of(file), Format::Log | Format::Records);
            let merged = match ours {
                _ if ours == base => theirs.map(<[u8]>::to_vec),
                // Whoever kept only one task's log or plan had no better choice.
                _ if parting.is_shared(file) && is_appended_to => {
                    let all = merge_file(file, Three { base: None, ours: base, theirs: ours }, PRESENT_WINS);
                    merge_file(file, Three { base, ours: all.as_deref(), theirs }, PRESENT_WINS)
                }
                _ if parting.is_shared(file) => {
                    handed_over.extend(ours.map(|edited| parting.to_its_owner(file, edited)));
                    theirs.map(<[u8]>::to_vec)
                }
                None => None,
                Some(own) if base.is_none() && !LISTS.contains(&file.as_str()) => Some(own.to_vec()),
                Some(_) => merge_file(file, Three { base, ours, theirs }, PRESENT_WINS),
            };
            corrected.extend(merged.map(|merged| (file.clone(), merged)));
        }
        corrected.extend(handed_over);
        corrected
    }
}

/// The folders that two tasks share until now.
struct Parting<'a> {
    ids: Renames,
    sides: &'a Three<Files>,
    renames: &'a Three<Renames>,
    local: Side,
}

impl Parting<'_> {
    fn is_shared(&self, file: &str) -> bool {
        self.ids.paths(file) != file
    }

    /// A file that was edited since the merge belongs to the side whose version it is more like.
    fn to_its_owner(&self, file: &str, edited: &[u8]) -> (String, Vec<u8>) {
        let likeness = |side: &Side| {
            let own = content(self.sides.as_ref().side(*side), file);
            (own.map(|own| (similar::TextDiff::from_lines(own, edited).ratio() * 1000.0) as u32), *side == self.local)
        };
        let renames = self.renames.as_ref().side(Side::BOTH.into_iter().max_by_key(likeness).unwrap_or(self.local));
        (renames.paths(file), renames.content(file, edited))
    }
}

/// With `only_damage`, it acts on shared ids and conflict markers alone. Nothing if git or a list cannot be read.
pub fn remerge(folder: &Folder<'_>, meeting: &Meeting, taken: &mut Numbers, only_damage: bool) -> Option<Untangled> {
    let Some(versions) = Versions::read(folder, meeting)? else { return Some(Untangled::default()) };
    let mut working = folder.read(versions.names())?;
    *taken = versions
        .sides
        .as_ref()
        .all()
        .into_iter()
        .flat_map(|files| LISTS.map(|list| content(files, list)))
        .flatten()
        .map(Numbers::in_list)
        .fold(*taken, Numbers::max);
    let outlook = Outlook::of(&versions, &working, Side::Ours);
    let committed = |side, id: &str| folder.store.first_written(meeting, side, id);
    let mut numbering = Numbering {
        taken,
        committed: &committed,
        renames: Three::default(),
        renumbered: Vec::new(),
        follows_renumbering: false,
    };
    let mut is_damaged = working.values().any(|content| is_marked(Some(content)));
    for kind in Kind::ALL {
        let Some(sides) = versions.sides.as_ref().map(|files| subjects(files, kind)).complete() else { continue };
        let present = entries(&outlook.present, kind)?;
        numbering.settle(kind, &aligned(&sides), &present);
        let doubled = |files: &Files| {
            entries(files, kind)
                .map(|all| twins(&all).iter().map(|group| group[0].identity.id.clone()).collect::<Vec<_>>())
        };
        is_damaged |=
            versions.automatic.as_ref().is_some_and(|automatic| match (doubled(automatic), doubled(&working)) {
                (Some(then), Some(now)) => now.iter().any(|id| then.contains(id)),
                (then, now) => then.is_none() && now.is_none(),
            });
    }
    let Numbering { renames, renumbered, follows_renumbering, .. } = numbering;
    let mut renamed = renames.as_ref().zip(versions.sides.as_ref()).map(|(renames, files)| renames.files(files));
    let carried = places::carry(&mut renamed);
    if renumbered.is_empty() && !is_damaged && (only_damage || (!follows_renumbering && carried.ids.is_empty())) {
        return Some(Untangled::default());
    }
    let ids = Renames(renumbered.iter().map(|own| (own.from.clone(), own.to.clone())).collect());
    working.extend(folder.read(renamed.ours.keys().chain(renamed.theirs.keys()).chain(&folder.files_of(&ids)))?);
    let parting =
        Parting { ids, sides: &versions.sides, renames: &renames, local: meeting.local.unwrap_or(Side::Ours) };
    let [ours, theirs] = Side::BOTH.map(|prefer| {
        let outlook = Outlook::of(&versions, &working, prefer);
        let mut right = merge_files(&renamed, prefer);
        right.entry(MEMORY_ARCHIVE.to_owned()).and_modify(|archive| archive.extend(carried.records.bytes()));
        outlook.corrected(&right, &parting)
    });
    let change = |file: &String| {
        let (now, sides) = (content(&working, file), [&ours, &theirs].map(|files| content(files, file)));
        let is_as_it_is = Side::BOTH
            .map(|side| now.map(|now| text::side_of(now, side)))
            .iter()
            .zip(sides)
            .all(|(now, side)| is_same(file, now.as_deref(), side));
        let [ours, theirs] = sides;
        (!is_as_it_is).then(|| {
            (file.clone(), ours.or(theirs).map(|_| text::marked(ours.unwrap_or_default(), theirs.unwrap_or_default())))
        })
    };
    let files: BTreeMap<_, _> = working.keys().chain(ours.keys()).chain(theirs.keys()).filter_map(change).collect();
    if files.is_empty() {
        return Some(Untangled::default());
    }
    let followed = renames
        .as_ref()
        .all()
        .into_iter()
        .flat_map(|own| own.0.clone())
        .filter(|(_, to)| renumbered.iter().all(|own| own.to != *to));
    Some(Untangled {
        followed: followed.collect(),
        local: meeting.local.map(|side| renames.side(side).0).unwrap_or_default(),
        carried: carried.ids,
        unfinished: meeting.unfinished,
        files,
        renumbered,
        ..Untangled::default()
    })
}

/// Git's merge may have put a list's entries in another order, which is nothing to correct.
fn is_same(file: &str, left: Content<'_>, right: Content<'_>) -> bool {
    let parts = |content: Content<'_>| {
        let list =
            super::entries::List::open(LISTS.into_iter().find(|list| *list == file)?, content.unwrap_or_default())?;
        let mut entries: Vec<Vec<u8>> = list.ledger.entries().map(<[u8]>::to_vec).collect();
        entries.sort();
        Some(entries)
    };
    left == right || parts(left).is_some_and(|left| Some(left) == parts(right))
}
