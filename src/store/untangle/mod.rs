//! Putting right what a merge or rebase did to tasks and memories: shared ids, mixed folders and misled links.

mod entries;
mod numbering;
mod places;
mod remerge;
mod renames;
mod revenants;
mod twins;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use entries::{Entry, Kind, List, entries};
use renames::Renames;

use super::{
    BACKLOG, LISTS, Store, disk,
    git::{Files, Numbers, meetings::Origin},
    merge::Format,
};
use crate::model::{
    fault::conflicts,
    text::{one_line, truncate},
};

/// The meetings that need no more looking at, by key.
pub const SETTLED_MEETINGS: &str = ".state/merges.json";
const NAME_COLUMNS: usize = 50;

#[derive(Clone, Debug)]
pub struct Renumbered {
    pub from: String,
    pub to: String,
    pub name: String,
}

impl Renumbered {
    fn of(entry: &Entry, from: String, to: &str) -> Self {
        Self { from, to: to.to_owned(), name: short_name(entry) }
    }
}

fn short_name(entry: &Entry) -> String {
    let name =
        Some(entry.identity.name()).filter(|name| !name.is_empty()).map_or_else(|| entry.identity.label(), one_line);
    truncate(&name, NAME_COLUMNS).into_owned()
}

/// What the loaded files show already, so that they need not be read again for nothing.
#[derive(Clone, Copy)]
pub struct Suspicion {
    /// Ids are shared or markers are left, which reopens settled meetings.
    pub is_damaged: bool,
    /// A live memory was archived.
    pub is_haunted: bool,
}

/// What a repair would do.
#[derive(Debug, Default)]
pub struct Untangled {
    /// New contents, or nothing for a file that goes.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
    pub renumbered: Vec<Renumbered>,
    /// Old and new ids of what was renumbered earlier, while the other side went on with the old one.
    pub followed: BTreeMap<String, String>,
    /// Old and new ids of what this checkout was working on.
    pub local: BTreeMap<String, String>,
    /// What one side changed and the other archived.
    pub carried: Vec<String>,
    /// Memories that came back from the archive.
    pub revenants: Vec<String>,
    /// The names of those that refer to an id, with that id, where nothing tells which of two entries that meant.
    pub doubts: Vec<(String, String)>,
    /// The git command that has yet to be continued.
    pub unfinished: Option<&'static str>,
    /// The keys of the meetings that this settles, with those that were settled before.
    pub meetings: BTreeSet<String>,
}

impl Untangled {
    fn set(&mut self, file: &str, content: Option<Vec<u8>>, present: &Files) {
        if content.as_ref() != present.get(file) {
            self.files.insert(file.to_owned(), content);
        }
    }
}

fn parses(list: &[u8]) -> bool {
    List::open(BACKLOG, list).is_some()
}

/// `.meridian/` with the repairs so far.
struct Folder<'a> {
    store: &'a Store,
    done: Untangled,
    /// Texts as they were written, by their form with line feeds, where the two differ.
    originals: RefCell<HashMap<String, String>>,
}

impl Folder<'_> {
    /// Git may convert line endings on checkout, so everything is compared with line feeds.
    fn with_line_feeds(&self, bytes: Vec<u8>) -> Vec<u8> {
        let Some(text) = str::from_utf8(&bytes).ok().filter(|text| text.contains("\r\n")) else { return bytes };
        let plain = text.replace("\r\n", "\n");
        self.originals.borrow_mut().insert(plain.clone(), text.to_owned());
        plain.into_bytes()
    }

    /// A text that only moved gets its own line endings back, and an edited one those of the file it comes from.
    fn finish(self) -> Untangled {
        let (mut done, originals) = (self.done, self.originals.into_inner());
        let back = Renames(done.renumbered.iter().map(|own| (own.to.clone(), own.from.clone())).collect());
        for (file, content) in &mut done.files {
            let Some(text) = content.as_ref().and_then(|bytes| str::from_utf8(bytes).ok()) else { continue };
            let source = [file.clone(), back.paths(file)].into_iter().find_map(|name| self.store.read(&name).ok()?);
            let like = source.filter(|_| Format::of(file) != Format::Text).unwrap_or_default();
            *content = Some(
                originals.get(text).cloned().unwrap_or_else(|| text.replace('\n', disk::newline(&like))).into_bytes(),
            );
        }
        done
    }

    fn read<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Option<Files> {
        let mut files = Files::new();
        for file in names.into_iter().collect::<BTreeSet<_>>() {
            let content = self.done.files.get(file).cloned().map_or_else(|| self.store.read(file).ok(), Some)?;
            files.extend(content.map(|content| (file.clone(), self.with_line_feeds(content))));
        }
        Some(files)
    }

    fn briefs(&self) -> Vec<String> {
        self.store.all_task_folders().map(|folder| folder.brief()).chain(self.done.files.keys().cloned()).collect()
    }

    /// Everything in the folders of the old ids.
    fn files_of(&self, ids: &Renames) -> Vec<String> {
        let mut pending: Vec<String> = self
            .store
            .all_task_folders()
            .filter(|folder| ids.new_id(folder.name()).is_some())
            .map(|folder| folder.0)
            .collect();
        let mut files = Vec::new();
        while let Some(folder) = pending.pop() {
            for (name, is_folder) in disk::list(&self.store.path(&folder)) {
                if is_folder { &mut pending } else { &mut files }.push(format!("{folder}/{name}"));
            }
        }
        files
    }

    /// None while a list has conflicts, whose two sides would pass for two entries.
    fn entries(&self, kind: Kind) -> Vec<Entry> {
        let lists: Vec<String> = kind.lists().iter().map(|list| (*list).to_owned()).collect();
        let files = self.read(&lists).filter(|files| files.values().all(|list| conflicts("", list).is_empty()));
        files.and_then(|files| entries(&files, kind)).unwrap_or_default()
    }

    fn has_twins(&self) -> bool {
        Kind::ALL.into_iter().any(|kind| !entries::twins(&self.entries(kind)).is_empty())
    }

    fn add(&mut self, more: Option<Untangled>) {
        let Some(more) = more.filter(|more| !more.files.is_empty()) else { return };
        let done = &mut self.done;
        done.files.extend(more.files);
        done.renumbered.extend(more.renumbered);
        done.followed.extend(more.followed);
        done.local.extend(more.local);
        done.carried.extend(more.carried);
        done.revenants.extend(more.revenants);
        done.doubts.extend(more.doubts);
        done.unfinished = done.unfinished.or(more.unfinished);
    }

    /// For markers that were committed with a merge, perhaps in another clone.
    fn resolve_markers(&mut self, taken: &mut Numbers) {
        let is_marked = |list: &[u8]| !conflicts("", list).is_empty();
        for file in LISTS.map(str::to_owned) {
            let origin = || self.store.origin(&[&file], |_, list| 1 + usize::from(is_marked(list)));
            let is_untouched =
                !self.done.files.contains_key(&file) && is_marked(&self.store.read_or_empty(&file).unwrap_or_default());
            if let Some(Origin::Merge(meeting)) = is_untouched.then(origin).flatten() {
                self.add(remerge::remerge(self, &meeting, taken, true));
            }
        }
    }

    /// The pairs that no recent meeting explains. Each round parts at least one, or gives up on an id.
    fn part_twins(&mut self, kind: Kind, taken: &mut Numbers) {
        let mut given_up: Vec<String> = Vec::new();
        loop {
            let all = self.entries(kind);
            let Some(group) = entries::twins(&all).into_iter().find(|group| !given_up.contains(&group[0].identity.id))
            else {
                return;
            };
            let id = &group[0].identity.id;
            let count = |file: &str, list: &[u8]| {
                let list = LISTS.into_iter().find(|own| *own == file).and_then(|file| List::open(file, list));
                list.map_or(0, |list| list.ledger.positions(id).count())
            };
            let origin = self.store.origin(kind.current_lists(), count);
            if let Some(Origin::Merge(meeting)) = &origin {
                self.add(remerge::remerge(self, meeting, taken, true).filter(|own| !own.renumbered.is_empty()));
            }
            let left = |folder: &Self| {
                folder
                    .entries(kind)
                    .iter()
                    .filter(|entry| entry.identity.id == *id && kind.current_lists().contains(&entry.file))
                    .count()
            };
            if left(self) == group.len() {
                let before = if let Some(Origin::After(commit)) = &origin { Some(commit.as_str()) } else { None };
                // A guess would stand in the way of the right answer, which git can give once it has its history.
                let is_safe = |own: &Untangled| own.doubts.is_empty() || !self.store.lacks_history();
                self.add(twins::part(self, kind, &group, before, taken).filter(is_safe));
            }
            given_up.extend((left(self) >= group.len()).then(|| id.clone()));
        }
    }
}

impl Store {
    /// What there is to put right. `elsewhere` gives the numbers that are taken outside this folder.
    pub fn untangle(
        &self,
        Suspicion { is_damaged, is_haunted }: Suspicion,
        elsewhere: impl FnOnce() -> Numbers,
    ) -> Untangled {
        let settled: BTreeSet<String> = self.read_state(SETTLED_MEETINGS).unwrap_or_default();
        let mut folder = Folder { store: self, done: Untangled::default(), originals: RefCell::default() };
        let is_wanted = |key: &str| is_damaged || !settled.contains(key);
        let mut meetings = self.unfinished_meetings(is_damaged).unwrap_or_default();
        meetings.retain(|meeting| is_wanted(&meeting.key));
        meetings.extend(self.finished_meetings(is_wanted, is_damaged));
        let mut taken =
            if is_damaged || !meetings.is_empty() { elsewhere().max(self.own_numbers()) } else { Numbers::default() };
        for meeting in &meetings {
            if !meeting.is_whole_rebase || folder.has_twins() {
                let only_damage =
                    meeting.is_whole_rebase || meeting.untracked.is_some() || settled.contains(&meeting.key);
                let outcome = remerge::remerge(&folder, meeting, &mut taken, only_damage);
                folder.done.meetings.extend(outcome.as_ref().map(|_| meeting.key.clone()));
                folder.add(outcome);
            }
        }
        // What is under way may yet be aborted and tried again.
        let is_harmless = folder.done.files.is_empty() && meetings.iter().all(|meeting| meeting.unfinished.is_none());
        let has_news = !folder.done.meetings.is_subset(&settled);
        folder.done.meetings.extend(settled);
        if is_harmless && has_news {
            self.write_state(SETTLED_MEETINGS, &folder.done.meetings).ok();
        }
        if is_damaged {
            folder.resolve_markers(&mut taken);
        }
        if is_damaged || is_haunted {
            folder.add(revenants::lay_to_rest(&folder));
        }
        if is_damaged {
            Kind::ALL.into_iter().for_each(|kind| folder.part_twins(kind, &mut taken));
        }
        folder.finish()
    }
}
