//! Which entries of three versions are the same one. A plain id cannot tell: two clones give out the same.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::merge::three::{Numbering, Three};
use crate::model::fields::Fields;
use crate::model::{fields, id};

/// The ids that an entry had before `doctor --fix` gave it another.
pub(super) const FORMER_IDS: &str = "renumbered_from";
/// Comparing longer texts letter by letter is slow, and tells no more.
const COMPARED_CHARS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// In lower case, as the former ids are.
    pub id: String,
    pub former_ids: Vec<String>,
    /// A task's title or a memory's summary, then those of its earlier versions.
    pub names: Vec<String>,
    /// A memory's timestamp, which no edit changes.
    pub created: Option<String>,
    pub fields: Fields,
}

impl Identity {
    pub fn of(fields: Fields) -> Option<Self> {
        let created = fields::text(&fields, "timestamp");
        // A task may have a summary as well, but goes by its title.
        let keys = match created {
            Some(_) => ["summary", "title", "name", "description"],
            None => ["title", "summary", "name", "description"],
        };
        let name = keys.into_iter().find_map(|key| fields::text(&fields, key));
        Some(Self {
            id: fields::text(&fields, "id")?.to_lowercase(),
            former_ids: fields::words(&fields, FORMER_IDS).iter().map(|id| id.to_lowercase()).collect(),
            names: Vec::from_iter(name),
            created,
            fields,
        })
    }

    /// For what has no id: `name` tells it from others with the same text.
    pub(super) fn of_text(text: &str, name: &str) -> Self {
        Self { id: text.trim().to_owned(), names: vec![name.to_owned()], ..Self::default() }
    }

    /// The id as it is written.
    pub fn label(&self) -> String {
        fields::text(&self.fields, "id").unwrap_or_else(|| self.id.clone())
    }

    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    /// Whether no other clone can have given out its id.
    pub fn is_unique(&self) -> bool {
        !self.fields.is_empty() && id::without_random_suffix(&self.id).is_some()
    }

    pub(super) fn has_name_of(&self, other: &Self) -> bool {
        self.created == other.created
            && (self.names == other.names || self.names.iter().any(|name| other.names.contains(name)))
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.former_ids)
    }

    /// How likely it is that `later` is a version of this one.
    fn likeness(&self, later: &Self) -> Likeness {
        let start = |entry: &Self| entry.name().chars().take(COMPARED_CHARS).collect::<String>();
        let old_name = start(self);
        let new_name = start(later);
        let wording = if old_name == new_name { 1.0 } else { strsim::normalized_levenshtein(&old_name, &new_name) };
        let is_shared = |(key, value): &(&String, &serde_json::Value)| {
            !["id", "path"].contains(&key.as_str()) && later.fields.get(*key) == Some(value)
        };
        let has_id = self.id == later.id;
        let has_name = self.has_name_of(later);
        Likeness {
            is_plainly_it: has_id && (self.is_unique() || has_name),
            has_name,
            has_timestamp: self.created == later.created,
            score: (wording * 20.0) as usize + self.fields.iter().filter(is_shared).count(),
            has_id,
        }
    }
}

/// Each field outweighs all those below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_plainly_it: bool,
    has_name: bool,
    has_timestamp: bool,
    /// For similar wording, and for each value that is the same.
    score: usize,
    has_id: bool,
}

/// One version's entries, with their positions by each id that they have or had.
struct Indexed<'a> {
    entries: &'a [&'a Identity],
    by_id: HashMap<&'a String, Vec<usize>>,
}

impl<'a> Indexed<'a> {
    fn new(entries: &'a [&'a Identity]) -> Self {
        let mut by_id: HashMap<&String, Vec<usize>> = HashMap::new();
        for (position, entry) in entries.iter().enumerate() {
            for id in entry.ids() {
                by_id.entry(id).or_default().push(position);
            }
        }
        Self { entries, by_id }
    }

    fn sharing_an_id_with(&self, entry: &Identity) -> Vec<usize> {
        entry.ids().filter_map(|id| self.by_id.get(id)).flatten().copied().collect()
    }

    /// Whether the entry with that id had `former_id` already in this version.
    fn was_renumbered(&self, id: &String, former_id: &String) -> bool {
        let Some(positions) = self.by_id.get(id) else { return false };
        positions
            .iter()
            .map(|&position| self.entries[position])
            .any(|entry| entry.id == *id && entry.former_ids.contains(former_id))
    }
}

struct Candidate {
    likeness: Likeness,
    from: usize,
    to: usize,
}

/// Every pair in which the new entry may be a later version of the old, the likeliest first.
fn candidates(old: &Indexed<'_>, new: &Indexed<'_>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (from, entry) in old.entries.iter().enumerate() {
        let positions = new.sharing_an_id_with(entry);
        let is_contested = positions.iter().any(|&to| new.entries[to].id == entry.id);
        for to in positions {
            let later = new.entries[to];
            let may_be_it = if later.id == entry.id {
                // Former ids are only ever added.
                let has_its_past = entry.former_ids.iter().all(|id| later.former_ids.contains(id));
                entry.is_unique() || (later.created == entry.created && has_its_past) || later.name() == entry.name()
            } else if later.former_ids.contains(&entry.id) {
                (is_contested || later.has_name_of(entry)) && !old.was_renumbered(&later.id, &entry.id)
            } else {
                later.has_name_of(entry)
            };
            if may_be_it {
                candidates.push(Candidate { likeness: entry.likeness(later), from, to });
            }
        }
    }
    candidates.sort_by_key(|candidate| (Reverse(candidate.likeness), candidate.from, candidate.to));
    candidates
}

/// For each of the `old` entries, its position among the `new`.
fn pair(old: &Indexed<'_>, new: &Indexed<'_>) -> Vec<Option<usize>> {
    let mut paired = vec![None; old.entries.len()];
    let mut is_taken = vec![false; new.entries.len()];
    for Candidate { from, to, .. } in candidates(old, new) {
        if paired[from].is_none() && !is_taken[to] {
            paired[from] = Some(to);
            is_taken[to] = true;
        }
    }
    // What is left may have been given another id by hand. A random suffix shows a new entry.
    let may_be_renamed =
        |&to: &usize| !is_taken[to] && !new.entries[to].fields.is_empty() && !new.entries[to].is_unique();
    let mut spare: Vec<usize> = (0..new.entries.len()).filter(may_be_renamed).collect();
    for (entry, place) in old.entries.iter().zip(&mut paired) {
        if place.is_none()
            && !entry.names.is_empty()
            && let Some(found) = spare.iter().position(|&to| new.entries[to].has_name_of(entry))
        {
            *place = Some(spare.remove(found));
        }
    }
    paired
}

/// For two entries that the base does not have.
fn is_added_by_both(ours: &Identity, theirs: &Identity, numbering: Numbering) -> bool {
    if ours.is_unique() || theirs.is_unique() {
        return theirs.id == ours.id;
    }
    let may_be_another = numbering == Numbering::CanCollide && !ours.fields.is_empty() && theirs.id == ours.id;
    !may_be_another && theirs.has_name_of(ours)
}

/// Each entry once, with its position in each version that has it.
pub fn align(versions: Three<&[&Identity]>, numbering: Numbering) -> Vec<Three<Option<usize>>> {
    let Three { base, ours, theirs } = versions.map(Indexed::new);
    let mut all = Vec::new();
    let mut is_new_here = vec![true; ours.entries.len()];
    let mut is_new_there = vec![true; theirs.entries.len()];
    for (position, (here, there)) in pair(&base, &ours).into_iter().zip(pair(&base, &theirs)).enumerate() {
        if let Some(here) = here {
            is_new_here[here] = false;
        }
        if let Some(there) = there {
            is_new_there[there] = false;
        }
        all.push(Three { base: Some(position), ours: here, theirs: there });
    }
    for (position, entry) in ours.entries.iter().enumerate() {
        if !is_new_here[position] {
            continue;
        }
        let is_counterpart =
            |&other: &usize| is_new_there[other] && is_added_by_both(entry, theirs.entries[other], numbering);
        let counterpart = theirs.sharing_an_id_with(entry).into_iter().find(is_counterpart);
        if let Some(other) = counterpart {
            is_new_there[other] = false;
        }
        all.push(Three { base: None, ours: Some(position), theirs: counterpart });
    }
    for (position, is_new) in is_new_there.into_iter().enumerate() {
        if is_new {
            all.push(Three { base: None, ours: None, theirs: Some(position) });
        }
    }
    all
}
