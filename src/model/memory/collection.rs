//! All memories together, and finding one from what was typed.

use foldhash::{HashMap, HashMapExt};

use crate::error::{Error, NextStep, Remedy, Result};
use crate::model::fault::PARTLY_READ;
use crate::model::id;
use crate::model::id::Directory;
use crate::model::memory::entry::{LABEL_COLUMNS, Memory};
use crate::model::memory::link::Backlinks;
use crate::model::task::Task;
use crate::model::text::truncate;

/// The live memories and the archive, read together.
#[derive(Debug, Default)]
pub struct Memories {
    /// Live memories in file order, then pending ones, then the last version of each archived one.
    pub all: Vec<Memory>,
    /// Every line of the archive, oldest first.
    pub history: Vec<Memory>,
    /// Beside `all`. See [`id::identities`].
    pub identities: Vec<u64>,
    /// Whether some of their files could not be read.
    pub is_partial: bool,
    directory: Directory,
    /// By the id, in lower case, that an imported memory had at its source.
    former_ids: HashMap<String, usize>,
    backlinks: Backlinks,
}

impl Memories {
    pub fn new(mut all: Vec<Memory>, history: Vec<Memory>) -> Self {
        let mut latest: HashMap<String, &Memory> = history.iter().map(|old| (old.id.to_lowercase(), old)).collect();
        for live in &all {
            latest.remove(&live.id.to_lowercase());
        }
        let mut archived: Vec<Memory> = latest.into_values().filter(|old| !old.is_purged()).cloned().collect();
        archived.sort_by_key(|old| old.line);
        all.extend(archived);
        let directory = Directory::new(id::MEMORY_PREFIX, all.iter().map(|memory| memory.id.as_str()).enumerate());
        // Of several, the last one that is live.
        let archived = all.iter().enumerate().filter(|(_, memory)| memory.is_archived());
        let current = all.iter().enumerate().filter(|(_, memory)| !memory.is_archived());
        let mut former_ids = HashMap::new();
        for (position, memory) in archived.chain(current) {
            if let Some(former) = &memory.imported_id {
                former_ids.insert(former.to_lowercase(), position);
            }
        }
        let identities =
            id::identities(all.iter().map(|memory| memory.id.as_str()), |position| directory.is_shared(position));
        Self { all, history, identities, is_partial: false, directory, former_ids, backlinks: Backlinks::default() }
    }

    pub fn live(&self) -> std::slice::Iter<'_, Memory> {
        self.all[..self.all.partition_point(|memory| memory.is_live())].iter()
    }

    /// The live ones that link to a file or to a folder above it, the most useful first.
    pub fn linking_to(&self, path: &str) -> Vec<&Memory> {
        let positions = self.positions_linking_to(path);
        let mut found: Vec<&Memory> = positions.into_iter().map(|position| &self.all[position]).collect();
        found.sort_by(|left, right| left.by_usefulness(right));
        found
    }

    /// See [`Backlinks::to_path`].
    pub fn positions_linking_to(&self, path: &str) -> Vec<usize> {
        self.backlinks.to_path(self.live().as_slice(), path)
    }

    /// See [`Backlinks::to_number_of`].
    pub fn maybe_linking_to(&self, task: &Task) -> Vec<usize> {
        self.backlinks.to_number_of(self.live().as_slice(), task)
    }

    pub fn is_duplicate(&self, position: usize) -> bool {
        self.directory.is_shared(position)
    }

    pub fn candidates(&self, typed: &str) -> Vec<usize> {
        let found = self.directory.find(typed);
        // `MEM-001` would otherwise be taken for a short way to write `mem-0001`.
        match self.former_ids.get(&typed.trim().to_lowercase()) {
            Some(&position) if !found.iter().any(|&other| self.all[other].id.eq_ignore_ascii_case(typed.trim())) => {
                vec![position]
            }
            _ => found,
        }
    }

    pub fn shows_suffixes(&self) -> bool {
        self.directory.needs_suffixes
    }

    /// An id as people see it: without its random suffix, unless another memory has its number.
    pub fn shown<'a>(&self, id: &'a str) -> &'a str {
        let Some(plain) = id::without_random_suffix(id) else { return id };
        match self.candidates(plain)[..] {
            [only] if self.all[only].id.eq_ignore_ascii_case(id) => plain,
            _ => id,
        }
    }

    /// The memory to show for an id; of two with that id, the first.
    pub fn find(&self, typed: &str) -> Result<&Memory> {
        let found: Vec<&Memory> = self.candidates(typed).into_iter().map(|position| &self.all[position]).collect();
        match found.as_slice() {
            [] if self.was_purged(typed) => Err(Error::new(format!("{typed} was purged"))
                .hint("`meridian-tui doctor` looks for what a purge in another clone has left here")),
            [] => Err(Error::new(format!("there is no memory {typed}")).hint(if self.is_partial {
                Remedy::from(PARTLY_READ)
            } else {
                Remedy::with_step("", NextStep::ListMemories, " shows the ids")
            })),
            [first, rest @ ..] if rest.iter().all(|other| other.id.eq_ignore_ascii_case(&first.id)) => Ok(first),
            several => {
                let label =
                    |memory: &&Memory| format!("{} ({})", memory.id, truncate(&memory.headline(), LABEL_COLUMNS));
                let labels: Vec<String> = several.iter().map(label).collect();
                Err(Error::new(format!("{typed} could be {}", labels.join(" or "))).hint("give the whole id"))
            }
        }
    }

    fn was_purged(&self, typed: &str) -> bool {
        let purged = self.history.iter().filter(|old| old.is_purged()).map(|old| old.id.as_str());
        !Directory::new(id::MEMORY_PREFIX, purged.enumerate()).find(typed).is_empty()
    }

    /// The memory to change. An id that two lines share is refused.
    pub fn find_unique(&self, typed: &str) -> Result<&Memory> {
        let memory = self.find(typed)?;
        if self.candidates(&memory.id).len() > 1 {
            return Err(Error::new(format!("two memories have the id {}", memory.id))
                .hint("give one of them another id; `meridian-tui doctor` shows their lines"));
        }
        Ok(memory)
    }

    /// The archive's lines for one id, oldest first.
    pub fn versions<'a>(&'a self, id: &'a str) -> impl DoubleEndedIterator<Item = &'a Memory> {
        self.history.iter().filter(move |old| old.id.eq_ignore_ascii_case(id))
    }
}
