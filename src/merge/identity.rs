//! Which entries of three versions are the same one. A plain id cannot tell: two clones give out the same.

use std::collections::HashMap;

use crate::merge::Three;
use crate::model::fields::Fields;
use crate::model::{fields, id};

/// The ids that an entry had before `doctor --fix` gave it another.
pub const FORMER_IDS: &str = "renumbered_from";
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
    pub born: Option<String>,
    pub fields: Fields,
}

impl Identity {
    pub fn of(fields: Fields) -> Option<Self> {
        let name = ["summary", "title", "name", "description"].into_iter().find_map(|key| fields::text(&fields, key));
        let born = fields::text(&fields, "timestamp");
        Some(Self {
            id: fields::text(&fields, "id")?.to_lowercase(),
            former_ids: fields::words(&fields, FORMER_IDS).iter().map(|id| id.to_lowercase()).collect(),
            // A task may have a summary as well, but goes by its title.
            names: fields::text(&fields, "title").filter(|_| born.is_none()).or(name).into_iter().collect(),
            born,
            fields,
        })
    }

    /// For what has no id: `name` tells it from others with the same text.
    pub fn of_text(text: &str, name: &str) -> Self {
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

    pub fn has_name_of(&self, other: &Self) -> bool {
        self.born == other.born
            && (self.names == other.names || self.names.iter().any(|name| other.names.contains(name)))
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.former_ids)
    }

    /// Higher for a likelier later version.
    fn likeness(&self, other: &Self) -> (bool, bool, bool, usize, bool) {
        let [own, others] = [self, other].map(|one| one.name().chars().take(COMPARED_CHARS).collect::<String>());
        let wording = if own == others { 1.0 } else { strsim::normalized_levenshtein(&own, &others) };
        let is_shared = |(key, value): &(&String, &serde_json::Value)| {
            !["id", "path"].contains(&key.as_str()) && other.fields.get(*key) == Some(value)
        };
        let score = (wording * 20.0) as usize + self.fields.iter().filter(is_shared).count();
        let has_id = self.id == other.id;
        let is_plainly_it = has_id && (self.is_unique() || self.has_name_of(other));
        (is_plainly_it, self.has_name_of(other), self.born == other.born, score, has_id)
    }
}

fn by_id<'a>(entries: &[&'a Identity]) -> HashMap<&'a String, Vec<usize>> {
    let mut positions: HashMap<&String, Vec<usize>> = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        entry.ids().for_each(|id| positions.entry(id).or_default().push(position));
    }
    positions
}

/// For each of the `old` entries, its position among the `new`.
fn pair(old: &[&Identity], new: &[&Identity]) -> Vec<Option<usize>> {
    let (old_ids, new_ids) = (by_id(old), by_id(new));
    let was_renumbered_before = |later: &Identity, id: &String| {
        let namesakes = old_ids.get(&later.id).into_iter().flatten().map(|&position| old[position]);
        namesakes.into_iter().any(|earlier| earlier.id == later.id && earlier.former_ids.contains(id))
    };
    let mut options = Vec::new();
    for (from, entry) in old.iter().enumerate() {
        let candidates: Vec<usize> = entry.ids().filter_map(|id| new_ids.get(id)).flatten().copied().collect();
        let is_contested = candidates.iter().any(|&to| new[to].id == entry.id);
        // Former ids are only ever added.
        let has_its_past = |later: &Identity| entry.former_ids.iter().all(|id| later.former_ids.contains(id));
        let may_be = |later: &Identity| match later.id == entry.id {
            true if entry.is_unique() => true,
            true => (later.born == entry.born && has_its_past(later)) || later.name() == entry.name(),
            false if !later.former_ids.contains(&entry.id) => later.has_name_of(entry),
            false => (is_contested || later.has_name_of(entry)) && !was_renumbered_before(later, &entry.id),
        };
        options.extend(candidates.iter().filter(|&&to| may_be(new[to])).map(|&to| (entry.likeness(new[to]), from, to)));
    }
    options.sort_by_key(|&(likeness, from, to)| (std::cmp::Reverse(likeness), from, to));
    let (mut paired, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for (_, from, to) in options {
        if paired[from].is_none() && !is_taken[to] {
            (paired[from], is_taken[to]) = (Some(to), true);
        }
    }
    // What is left may have been given another id by hand. A random suffix shows a new entry.
    let may_be_renamed = |&to: &usize| !is_taken[to] && !new[to].fields.is_empty() && !new[to].is_unique();
    let mut spare: Vec<usize> = (0..new.len()).filter(may_be_renamed).collect();
    for (entry, place) in
        old.iter().zip(&mut paired).filter(|(entry, place)| place.is_none() && !entry.names.is_empty())
    {
        *place = spare.iter().position(|&to| new[to].has_name_of(entry)).map(|found| spare.remove(found));
    }
    paired
}

/// Each entry once, with its position in each version that has it.
///
/// A task has no timestamp to tell it from another with its title. So with `numbers_can_collide`, two that the sides
/// added under one plain id are never the same.
pub fn align(versions: Three<&[&Identity]>, numbers_can_collide: bool) -> Vec<Three<Option<usize>>> {
    let Three { base, ours, theirs } = versions;
    let known = pair(base, ours).into_iter().zip(pair(base, theirs)).enumerate();
    let mut all: Vec<_> = known.map(|(base, (ours, theirs))| Three { base: Some(base), ours, theirs }).collect();
    let (mut is_new_here, mut is_new_there) = (vec![true; ours.len()], vec![true; theirs.len()]);
    for entry in &all {
        entry.ours.into_iter().for_each(|position| is_new_here[position] = false);
        entry.theirs.into_iter().for_each(|position| is_new_there[position] = false);
    }
    let their_ids = by_id(theirs);
    for (position, entry) in ours.iter().enumerate().filter(|(position, _)| is_new_here[*position]) {
        let mut candidates = entry.ids().filter_map(|id| their_ids.get(id)).flatten().copied();
        let is_same = |other: &Identity| {
            if entry.is_unique() || other.is_unique() {
                return other.id == entry.id;
            }
            let may_be_another = numbers_can_collide && !entry.fields.is_empty() && other.id == entry.id;
            !may_be_another && other.has_name_of(entry)
        };
        let counterpart = candidates.find(|&other| is_new_there[other] && is_same(theirs[other]));
        if let Some(other) = counterpart {
            is_new_there[other] = false;
        }
        all.push(Three { base: None, ours: Some(position), theirs: counterpart });
    }
    let theirs_alone = (0..theirs.len()).filter(|&position| is_new_there[position]);
    all.extend(theirs_alone.map(|position| Three { base: None, ours: None, theirs: Some(position) }));
    all
}
