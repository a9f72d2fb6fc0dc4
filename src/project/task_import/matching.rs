//! Knowing a task again that an earlier import brought.
//!
//! An id is not enough: tools give a freed id out again, and two projects share ids. Nor is a title, which may have been
//! changed on either side. So an entry keeps hashes of what its source said, and one of them has to agree as well.
//! A source may also have been renamed, and then the moment of creation has to agree too.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use crate::model::fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{MARKS_KEY, Origin, Tool};
use crate::model::text::one_line;
use crate::store::backlog::import::foreign::ForeignTask;

const ABSENT: &str = "-";

/// A short hash of each of these texts, or [`ABSENT`].
pub(super) struct Marks {
    title: String,
    description: String,
    created: String,
}

fn mark(text: &str) -> String {
    if text.is_empty() {
        return ABSENT.to_owned();
    }
    Sha256::digest(one_line(text)).iter().take(3).map(|byte| format!("{byte:02x}")).collect()
}

/// The same for one task of one source, in whichever clone and however often it is imported.
pub(super) fn fingerprint(task: &ForeignTask) -> u64 {
    let Marks { title, created, .. } = Marks::of(task);
    let digest = Sha256::digest(format!("{}\n{}\n{title} {created}", task.origin.source(), task.origin.id));
    digest.iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}

impl Marks {
    pub fn of(task: &ForeignTask) -> Self {
        let created = task.created.as_deref().unwrap_or_default();
        Self { title: mark(&task.title), description: mark(&task.description), created: mark(created) }
    }

    pub fn stored(&self) -> String {
        format!("{} {} {}", self.title, self.description, self.created)
    }

    fn read(stored: &str) -> Option<Self> {
        let [title, description, created] = stored.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(Self { title: title.to_owned(), description: description.to_owned(), created: created.to_owned() })
    }
}

/// Why two are the same task, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Everything,
    Words,
    Title,
    Description,
    Creation,
    /// Its project has another name now, or in beads another prefix.
    Renamed,
}

/// A task of the backlog that an import brought.
pub(super) struct Earlier {
    pub position: usize,
    pub origin: Origin,
    marks: Marks,
}

impl Earlier {
    fn likeness(&self, task: &ForeignTask, marks: &Marks) -> Option<Likeness> {
        let origin = &task.origin;
        let agree = |stored: &String, offered: &String| stored == offered && stored != ABSENT;
        let title = agree(&self.marks.title, &marks.title);
        let description = agree(&self.marks.description, &marks.description);
        let created = agree(&self.marks.created, &marks.created);
        if !self.origin.may_share_scope(origin) || self.origin.key() != origin.key() {
            let has_time_of_day = task.created.as_ref().is_some_and(|created| created.contains(':'));
            let is_same = created && if has_time_of_day { title || description } else { title && description };
            return is_same.then_some(Likeness::Renamed);
        }
        let is_dated_apart = !created && self.marks.created != ABSENT && marks.created != ABSENT;
        let date_tells = match origin.tool {
            Tool::Beads | Tool::GitHub => true,
            // It may be just a day, on which two projects can have begun.
            Tool::BacklogMd => origin.scope.is_some() && self.origin.scope.is_some(),
            Tool::TaskMaster => false,
        };
        // A repository never gives a number out twice.
        let is_same_issue = origin.tool == Tool::GitHub && origin.scope.is_some() && self.origin.scope.is_some();
        if title && description {
            Some(if created { Likeness::Everything } else { Likeness::Words })
        } else if title && !is_dated_apart {
            Some(Likeness::Title)
        } else if description && !is_dated_apart {
            Some(Likeness::Description)
        } else if (created && date_tells) || is_same_issue {
            Some(Likeness::Creation)
        } else {
            None
        }
    }
}

/// By [`Origin::key`], archived ones included.
pub(super) struct EarlierImports(HashMap<(Tool, String), Vec<Earlier>>);

impl EarlierImports {
    pub fn of(backlog: &Backlog) -> Self {
        let mut by_key: HashMap<_, Vec<Earlier>> = HashMap::new();
        for (position, task) in backlog.tasks.iter().enumerate() {
            let Some(origin) = Origin::of(&task.fields) else { continue };
            let stored = fields::text(&task.fields, MARKS_KEY).and_then(|stored| Marks::read(&stored));
            let marks =
                stored.unwrap_or_else(|| Marks { title: mark(&task.title), description: mark(""), created: mark("") });
            by_key.entry(origin.key()).or_default().push(Earlier { position, origin, marks });
        }
        Self(by_key)
    }

    pub fn with_id_of(&self, origin: &Origin) -> &[Earlier] {
        self.0.get(&origin.key()).map_or(&[], Vec::as_slice)
    }

    /// For each of `tasks`, where it is in the backlog already. No entry stands for two of them.
    pub fn positions_of(&self, tasks: &[ForeignTask]) -> Vec<Option<usize>> {
        // When beads changes its prefix, the rest of an id may change with it.
        let mut beads: HashMap<_, Vec<&Earlier>> = HashMap::new();
        for earlier in self.0.values().flatten().filter(|earlier| earlier.origin.tool == Tool::Beads) {
            beads.entry((earlier.marks.title.clone(), earlier.marks.created.clone())).or_default().push(earlier);
        }
        let mut pairs = Vec::new();
        for (index, task) in tasks.iter().enumerate() {
            let marks = Marks::of(task);
            let mut candidates: Vec<&Earlier> = self.with_id_of(&task.origin).iter().collect();
            if task.origin.tool == Tool::Beads
                && let Some(alike) = beads.get(&(marks.title.clone(), marks.created.clone()))
            {
                candidates.extend(alike.iter().filter(|earlier| earlier.origin.prefix() != task.origin.prefix()));
            }
            for earlier in candidates {
                if let Some(likeness) = earlier.likeness(task, &marks) {
                    pairs.push((likeness, index, earlier.position));
                }
            }
        }
        pairs.sort_unstable();
        let mut positions = vec![None; tasks.len()];
        let mut taken = HashSet::new();
        for (_, index, position) in pairs {
            if positions[index].is_none() && taken.insert(position) {
                positions[index] = Some(position);
            }
        }
        positions
    }
}
