//! Checking memories against the code. A check stands until a file that it looked at changes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use crate::model::id::MemoryId;
use crate::model::memory::code_names::NameKind;
use crate::model::memory::link::linked_path;
use crate::model::memory::staleness::{CodeState, Moved};
use crate::model::memory::{Memories, Memory};
use crate::project::memories::code::cited_lines::Finding;
use crate::project::memories::code::grounds::{Basis, Name};
use crate::project::memories::code::name_search::{Holders, NameSearch, holds_word};
use crate::project::memories::code::names::MissingNames;
use crate::project::memories::code::sources::Sources;
use crate::project::memories::code::{cited_lines, grounds};
use crate::store::Store;
use crate::store::fs::stamp::Stamp;
use crate::store::local::code_checks;
use crate::store::local::code_checks::{Absence, Checks, CodeCheck};
use crate::store::memory::memory_file::load_memories;

/// How long an agent waits for a check. One that takes longer goes on, and serves the next time.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub type CodeStates = HashMap<MemoryId, CodeState>;

/// Gives each memory what its last check found, unless it has been edited since.
pub fn attach_last_states(store: &Store, memories: &mut [Memory]) {
    let mut outcomes = code_checks::outcomes(store);
    for memory in memories.iter_mut().filter(|memory| !memory.is_archived()) {
        if let Some(outcome) = outcomes.remove(&memory.id)
            && outcome.version == grounds::version_of(memory)
        {
            memory.code = Some(Arc::new(outcome.state));
        }
    }
}

/// With `is_thorough`, it also looks whether a name that was missing has turned up in another file.
///
/// Says whether any memory's state differs from the one that it was loaded with.
pub fn check_all(store: &Store, memories: &Memories, is_thorough: bool) -> bool {
    let mut checker = Checker::open(store, memories);
    let count = checker.checks.len();
    let current: Vec<&Memory> = memories.all.iter().filter(|memory| !memory.is_archived()).collect();
    checker.checks.retain(|id, _| memories.find(id).is_ok_and(|memory| !memory.is_archived()));
    let mut due = current.clone();
    due.retain(|memory| checker.current(memory).is_none_or(|check| is_thorough && check.state.is_stale()));
    let has_changed = checker.check(&due) || checker.checks.len() != count;
    let differs = current.iter().any(|memory| {
        let found = checker.checks.get(&memory.id).map(|check| &check.state);
        found.filter(|state| **state != CodeState::default()) != memory.code.as_deref()
    });
    if has_changed || differs {
        // In a read-only folder, each process checks for itself.
        code_checks::keep(store, &checker.checks).ok();
    }
    differs
}

/// As the code is now. It writes nothing.
pub fn check_one(store: &Store, memories: &Memories, memory: &Memory) -> CodeState {
    let mut checker = Checker::open(store, memories);
    if checker.current(memory).is_none() {
        checker.check(&[memory]);
    }
    checker.checks.remove(&memory.id).map(|check| check.state).unwrap_or_default()
}

fn check_some(store: &Store, memories: &Memories, wanted: &[&Memory]) -> CodeStates {
    let mut checker = Checker::open(store, memories);
    let due: Vec<&Memory> = wanted.iter().copied().filter(|memory| checker.current(memory).is_none()).collect();
    if checker.check(&due) {
        code_checks::keep(store, &checker.checks).ok();
    }
    wanted.iter().filter_map(|memory| Some((memory.id.clone(), checker.checks.remove(&memory.id)?.state))).collect()
}

/// As the code is now, for someone who cannot wait long. A memory whose check is late is left out.
pub fn check_briefly(store: &Store, memories: &Memories, wanted: &[&Memory]) -> CodeStates {
    let mut checker = Checker::open(store, memories);
    let mut states = CodeStates::new();
    let mut due: Vec<Memory> = Vec::new();
    for &memory in wanted {
        match checker.current(memory) {
            Some(check) => states.extend([(memory.id.clone(), check.state.clone())]),
            None if grounds::are_none(memory) => {}
            None => due.push(memory.clone()),
        }
    }
    if due.is_empty() {
        return states;
    }
    let (sender, receiver) = channel();
    let store = store.clone();
    thread::spawn(move || sender.send(check_some(&store, &load_memories(&store).memories, &Vec::from_iter(&due))).ok());
    states.extend(receiver.recv_timeout(LONGEST_WAIT).unwrap_or_default());
    states
}

/// The stamps of files as they were first looked at in this round, which is before they are read.
struct Stamps<'a> {
    store: &'a Store,
    files: HashMap<String, Stamp>,
    history: Vec<Stamp>,
}

impl<'a> Stamps<'a> {
    fn of(store: &'a Store) -> Self {
        let git_folder: Option<PathBuf> = store.git().repository().map(|repository| repository.git_folder);
        let mut history = Vec::new();
        if let Some(folder) = git_folder {
            // One of these changes with each commit and each switch, however the repository keeps its references.
            history.extend(["HEAD", "logs/HEAD", "reftable"].map(|file| Stamp::of(&folder.join(file))));
        }
        Self { store, files: HashMap::new(), history }
    }

    fn file(&mut self, path: &str) -> Stamp {
        *self.files.entry(path.to_owned()).or_insert_with(|| Stamp::of(&self.store.root().join(path)))
    }

    fn key(&mut self, check: &CodeCheck) -> Option<u64> {
        let mut stamps: Vec<Stamp> = check.watched.iter().map(|path| self.file(path)).collect();
        if check.needs_history {
            stamps.extend(&self.history);
        }
        Stamp::key((), &stamps)
    }
}

struct Checker<'a> {
    store: &'a Store,
    memories: &'a Memories,
    checks: Checks,
    stamps: Stamps<'a>,
}

/// A memory whose check is under way.
struct Pending<'a> {
    memory: &'a Memory,
    check: CodeCheck,
    /// Those that have not been found yet.
    missing: Vec<Name>,
}

impl<'a> Checker<'a> {
    fn open(store: &'a Store, memories: &'a Memories) -> Self {
        Self { store, memories, checks: code_checks::checks(store), stamps: Stamps::of(store) }
    }

    fn current(&mut self, memory: &Memory) -> Option<&CodeCheck> {
        let check = self.checks.get(&memory.id)?;
        let is_current = check.version == grounds::version_of(memory)
            && check.stamp.is_some()
            && check.stamp == self.stamps.key(check);
        if is_current { Some(check) } else { None }
    }

    /// Says whether any check came out differently.
    fn check(&mut self, due: &[&'a Memory]) -> bool {
        let sources = Sources::of(self.store);
        let mut pending: Vec<Pending<'a>> = due.iter().map(|memory| self.begin(&sources, memory)).collect();
        if pending.iter().any(|one| !one.missing.is_empty()) {
            let holders = NameSearch::new(missing_names(&pending)).in_working_tree(&sources, &[], usize::MAX);
            for one in &mut pending {
                one.take_found(&holders, &sources);
            }
        }
        let mut missing = MissingNames::new(&sources, missing_names(&pending));
        let mut has_changed = false;
        for one in pending {
            let id = one.memory.id.clone();
            let check = self.finish(&sources, &mut missing, one);
            has_changed |= self.checks.get(&id) != Some(&check);
            self.checks.insert(id, check);
        }
        has_changed
    }

    fn last(&self, memory: &Memory) -> Option<&CodeCheck> {
        self.checks.get(&memory.id).filter(|last| last.version == grounds::version_of(memory))
    }

    /// Most names are still in the file that had them last time, which takes no git to see.
    fn begin(&mut self, sources: &Sources<'_>, memory: &'a Memory) -> Pending<'a> {
        let mut check = CodeCheck { version: grounds::version_of(memory), ..CodeCheck::default() };
        let last = self.last(memory).map(|last| last.holders.clone()).unwrap_or_default();
        let mut missing = Vec::new();
        for name in grounds::names(self.memories, memory) {
            let file = last.get(&name.name).unwrap_or(&name.name);
            self.stamps.file(file);
            let is_there = match NameKind::of(&name.name) {
                NameKind::Code if *file == name.name => false,
                NameKind::Code => sources.read(file).is_some_and(|text| holds_word(&text, &name.name)),
                NameKind::FileName | NameKind::Path => sources.exists(file),
            };
            if is_there {
                check.holders.insert(name.name.clone(), file.clone());
            } else {
                missing.push(name);
            }
        }
        Pending { memory, check, missing }
    }

    fn finish(&mut self, sources: &Sources<'_>, names: &mut MissingNames<'_>, pending: Pending<'_>) -> CodeCheck {
        let Pending { memory, mut check, missing } = pending;
        for link in grounds::cited_links(self.memories, memory) {
            self.stamps.file(link.citation.path);
            check.watched.push(link.citation.path.to_owned());
            let finding = cited_lines::look_for(sources, &memory.id, &link);
            check.needs_history |= link.record.is_none() || finding.may_change_with_a_commit();
            match finding {
                Finding::Moved(to) => check.state.moved.push(Moved { link: link.link.to_owned(), to }),
                Finding::Changed(change) => check.state.changes.push(change),
                Finding::InPlace | Finding::Unknown => {}
            }
        }
        let last = self.last(memory);
        for name in missing {
            check.needs_history = true;
            // Outside git, nothing shows that it ever was there.
            if sources.files().is_none() {
                continue;
            }
            let fate = names.fate(&name, last.and_then(|last| last.absent.get(&name.name)));
            // It may come back where it was.
            if let Some(Absence::Gone { file, .. }) = &fate.absence {
                check.watched.push(file.clone());
            } else if fate.change.is_some() {
                check.watched.extend(last.iter().flat_map(|last| last.watched.clone()));
            }
            check.state.changes.extend(fate.change);
            check.absent.extend(fate.absence.map(|absence| (name.name, absence)));
        }
        check.watched.extend(check.holders.values().cloned());
        let places = check.state.changes.iter().flat_map(|change| &change.now_at);
        let places = places.chain(check.state.moved.iter().map(|moved| &moved.to));
        check.watched.extend(places.map(|link| linked_path(link).0.to_owned()));
        check.watched.sort();
        check.watched.dedup();
        check.stamp = self.stamps.key(&check);
        check
    }
}

impl Pending<'_> {
    fn take_found(&mut self, holders: &Holders, sources: &Sources<'_>) {
        for name in std::mem::take(&mut self.missing) {
            // A link gives a whole path, so a file that merely ends so is another.
            let holder =
                holders.get(&name.name).filter(|file| name.basis != Basis::Linked || sources.is_left_out(file));
            match holder {
                Some(file) => self.check.holders.extend([(name.name, file.clone())]),
                None => self.missing.push(name),
            }
        }
    }
}

fn missing_names<'a>(pending: &'a [Pending<'_>]) -> Vec<&'a str> {
    pending.iter().flat_map(|one| &one.missing).map(|name| name.name.as_str()).collect()
}
