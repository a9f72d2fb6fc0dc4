//! Bringing the sides of a merge to the same ids. Within one side an id means one thing, so every link is attributed.

use std::collections::HashMap;

use crate::merge::entries::{Entry, aligned, repeated_ids};
use crate::merge::repair::renames::Renames;
use crate::merge::three::{Numbering, Side, Three};

#[derive(Default)]
pub struct NewIds {
    /// What takes each version to the final ids.
    pub renames: Three<Renames>,
    pub notes: Vec<String>,
}

impl NewIds {
    /// Of two entries that the sides added under one id, that of the `later` side gets a suffix.
    /// `at_tip` are the entries at the end of a branch that is being rebased.
    pub fn settle(&mut self, versions: &Three<Vec<Entry>>, at_tip: &[Entry], later: Side, numbering: Numbering) {
        let subjects = aligned(versions, numbering);
        let mut earlier_ids: HashMap<&String, &Entry> = HashMap::new();
        for subject in subjects.iter().filter(|subject| subject.base.is_none() && subject.side(later).is_none()) {
            if let Some(entry) = subject.side(later.other()) {
                earlier_ids.insert(&entry.identity.id, entry);
            }
        }
        // Within a side that has an id twice, nothing says which of them a link means.
        let repeated = versions.as_ref().map(|entries| repeated_ids(entries));
        for subject in subjects {
            let new_id = match (subject.side(later), subject.side(later.other())) {
                (Some(entry), None) if subject.base.is_none() => {
                    let Some(earlier) = earlier_ids.get(&entry.identity.id) else { continue };
                    if repeated.as_ref().side(later).contains(&entry.identity.id) {
                        continue;
                    }
                    let old = entry.identity.label();
                    let new = id_at_tip(at_tip, entry, earlier).unwrap_or_else(|| entry.suffixed_id());
                    self.notes.push(format!(
                        "{} was {old} and is now {new}; {old} is {}",
                        entry.quoted(),
                        earlier.quoted()
                    ));
                    new
                }
                (Some(one), Some(other)) if one.identity.id != other.identity.id => {
                    let Some(renamed) = renamed_before(one, other) else { continue };
                    let new = renamed.identity.label();
                    self.notes
                        .push(format!("{} is {new}, and has the changes made under its former id", renamed.quoted()));
                    new
                }
                _ => continue,
            };
            for ((entry, repeated), renames) in subject.zip(repeated.as_ref()).zip(self.renames.as_mut()).all() {
                if let Some(entry) = entry
                    && !entry.identity.id.eq_ignore_ascii_case(&new_id)
                    && !repeated.contains(&entry.identity.id)
                {
                    renames.0.insert(entry.identity.label(), new_id.clone());
                }
            }
        }
    }
}

/// A rebase drops the merges in its branch. One of them may have given a suffix already, which later commits use.
fn id_at_tip(at_tip: &[Entry], entry: &Entry, earlier: &Entry) -> Option<String> {
    let had_its_id = |other: &&Entry| {
        other.identity.is_unique()
            && other.identity.former_ids.contains(&entry.identity.id)
            && other.identity.created == entry.identity.created
    };
    let candidates: Vec<&Entry> = at_tip.iter().filter(had_its_id).collect();
    if let Some(namesake) = candidates.iter().find(|other| other.identity.has_name_of(&entry.identity)) {
        return Some(namesake.identity.label());
    }
    match candidates[..] {
        [retitled] if !retitled.identity.has_name_of(&earlier.identity) => Some(retitled.identity.label()),
        _ => None,
    }
}

/// The version that an earlier repair gave another id, while the other side went on with the old one.
fn renamed_before<'a>(one: &'a Entry, other: &'a Entry) -> Option<&'a Entry> {
    if one.identity.former_ids.contains(&other.identity.id) {
        Some(one)
    } else if other.identity.former_ids.contains(&one.identity.id) {
        Some(other)
    } else {
        None
    }
}
