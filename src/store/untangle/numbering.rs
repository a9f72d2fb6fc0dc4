//! The id that each task and memory has once two sides have met.

use std::collections::{BTreeMap, HashSet};

use super::{
    Renumbered,
    entries::{Entry, Kind, identities},
    renames::Renames,
};
use crate::{
    model::time,
    store::{
        git::Numbers,
        merge::{Side, Three, identity::align},
    },
};

/// One task or memory, as each version has it.
pub type Subject<'a> = Three<Option<&'a Entry>>;

pub fn aligned(versions: &Three<Vec<Entry>>) -> Vec<Subject<'_>> {
    let identities = versions.as_ref().map(|entries| identities(entries));
    let places = align(identities.as_ref().map(Vec::as_slice));
    places
        .into_iter()
        .map(|place| versions.as_ref().zip(place).map(|(entries, position)| Some(&entries[position?])))
        .collect()
}

fn latest<'a>(subject: &Subject<'a>) -> &'a Entry {
    subject.all().into_iter().flatten().next().expect("every subject is in some version")
}

/// The id that it has if nothing else wants the same. A side that renumbered it earlier has the say.
fn wanted_id(subject: &Subject<'_>) -> String {
    let labels = subject.map(|entry| entry.map(|entry| entry.identity.label()));
    let lowest = || labels.ours.iter().chain(&labels.theirs).min();
    let agreed = labels.as_ref().map(Option::as_ref).agreed().flatten();
    agreed.or_else(lowest).cloned().unwrap_or_else(|| latest(subject).identity.label())
}

pub struct Numbering<'a> {
    pub taken: &'a mut Numbers,
    /// When an entry was first committed on its side.
    pub committed: &'a dyn Fn(Side, &str) -> Option<i64>,
    /// What takes each version to the final ids.
    pub renames: Three<Renames>,
    pub renumbered: Vec<Renumbered>,
    /// Whether one side had renumbered something that the other still knows by its old id.
    pub follows_renumbering: bool,
}

impl Numbering<'_> {
    /// `present` is what the folder holds now, where someone may have parted a pair already.
    pub fn settle(&mut self, kind: Kind, subjects: &[Subject<'_>], present: &[Entry]) {
        let mut ids: Vec<String> = subjects.iter().map(wanted_id).collect();
        self.follows_renumbering |= subjects.iter().zip(&ids).any(|(subject, id)| {
            [subject.ours, subject.theirs]
                .into_iter()
                .flatten()
                .any(|entry| !entry.identity.id.eq_ignore_ascii_case(id))
        });
        let mut claims: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (number, subject) in subjects.iter().enumerate() {
            if subject.base.is_none() || subject.ours.and(subject.theirs).is_some() {
                claims.entry(ids[number].to_lowercase()).or_default().push(number);
            }
        }
        let known: HashSet<&String> =
            subjects.iter().flat_map(|subject| subject.all()).flatten().map(|entry| &entry.identity.id).collect();
        let crowded = crowded_ids(subjects);
        for (id, mut rivals) in claims.into_iter().filter(|(_, rivals)| rivals.len() > 1) {
            let is_named = |number: usize, entry: &Entry| {
                subjects[number].all().iter().flatten().any(|own| own.identity.has_name_of(&entry.identity))
            };
            let had_id =
                |number: usize, id: &String| subjects[number].all().iter().flatten().any(|own| own.identity.id == *id);
            let is_at_home = |number: usize| {
                present.iter().any(|entry| had_id(number, &entry.identity.id) && is_named(number, entry))
            };
            // Within a side that has the id twice, nothing says which of them a link means.
            let is_stuck = |number: usize| {
                subjects[number]
                    .zip(crowded.as_ref())
                    .all()
                    .iter()
                    .any(|(entry, ids)| entry.is_some_and(|own| ids.contains(&own.identity.id)))
            };
            rivals.sort_by_cached_key(|&number| {
                (!is_stuck(number), !is_at_home(number), self.seniority(&subjects[number]))
            });
            for number in rivals.into_iter().skip(1).filter(|&number| !is_stuck(number)) {
                let mut elsewhere = present.iter().filter(|entry| !known.contains(&entry.identity.id));
                let moved = elsewhere.clone().find(|entry| is_named(number, entry));
                let moved = moved
                    .or_else(|| elsewhere.find(|entry| !is_at_home(number) && entry.identity.former_ids.contains(&id)));
                match moved {
                    Some(entry) => ids[number] = entry.identity.label(),
                    None if is_at_home(number) => {
                        let old = std::mem::replace(&mut ids[number], kind.next_id(self.taken));
                        self.renumbered.push(Renumbered::of(latest(&subjects[number]), old, &ids[number]));
                    }
                    // Whoever resolved the conflict dropped it.
                    None => {}
                }
            }
        }
        for (subject, id) in subjects.iter().zip(ids) {
            let Three { base, ours, theirs } = &mut self.renames;
            for ((entry, crowded), renames) in subject.zip(crowded.as_ref()).zip(Three { base, ours, theirs }).all() {
                let old = entry
                    .filter(|own| !own.identity.id.eq_ignore_ascii_case(&id) && !crowded.contains(&own.identity.id));
                renames.0.extend(old.map(|own| (own.identity.label(), id.clone())));
            }
        }
    }

    /// The least keeps the id. The name decides a tie, so that the order of merging does not.
    fn seniority(&self, subject: &Subject<'_>) -> (bool, Option<time::Time>, i64, String) {
        let (identity, side) =
            (&latest(subject).identity, if subject.ours.is_some() { Side::Ours } else { Side::Theirs });
        let born = identity.born.as_deref().and_then(time::parse);
        (
            subject.ours.and(subject.theirs).is_none(),
            born,
            (self.committed)(side, &identity.label()).unwrap_or(i64::MAX),
            identity.name().to_owned(),
        )
    }
}

/// The ids that each version has more than once.
fn crowded_ids(subjects: &[Subject<'_>]) -> Three<HashSet<String>> {
    let crowded = |version: fn(&Subject<'_>) -> Option<String>| {
        let mut seen = HashSet::new();
        subjects.iter().filter_map(version).filter(|id| !seen.insert(id.clone())).collect()
    };
    Three {
        base: crowded(|subject| Some(subject.base?.identity.id.clone())),
        ours: crowded(|subject| Some(subject.ours?.identity.id.clone())),
        theirs: crowded(|subject| Some(subject.theirs?.identity.id.clone())),
    }
}
